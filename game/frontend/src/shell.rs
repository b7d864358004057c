//! The shell, which connects the window to the network and the data folder.

mod content_cache;
mod key_tasks;
mod own_server;
mod presenter;
mod replay_player;
mod replays;
mod seat_file;
mod server_list;
mod session;

use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::time::Instant;

use gloam_client::{ClientFrame, Run, Stage};
use gloam_discovery::Finder;
use gloam_engine::{Audio, Display, Frame, InputState, WindowApp};
use gloam_replay::{Recorder, ReplayShelf};

use self::key_tasks::KeyTasks;
pub use self::own_server::{OpenHome, OwnServer, StartServer};
pub use self::presenter::Presenter;
pub use self::replay_player::ReplayPlayer;
use self::replays::Replays;
use self::seat_file::SeatFile;
use self::server_list::ServerList;
use self::session::{Connection, Session};
use crate::screens::netgraph::NetGraph;
use crate::screens::{FoundGames, HeldSeat, MenuCommand, MenuState};
use crate::settings::SettingsFile;
use crate::{LaunchOptions, TITLE};

pub struct Shell {
    session: Session,
    presenter: Presenter,
    /// The client's frame that is being shown, while there is a client.
    client: Option<ClientFrame>,
    recent: ServerList,
    favourites: ServerList,
    seat_file: SeatFile,
    /// Is set while the Find games screen is open.
    finder: Option<Finder>,
    shelf: ReplayShelf,
    /// Is set while the list of replays is open, or a replay is playing.
    replays: Option<Replays>,
    /// Whether `--record` was given, which overrides the settings.
    must_record: bool,
    settings_file: SettingsFile,
    key_tasks: KeyTasks,
    /// The current screen's name, for the window's title.
    screen_name: &'static str,
    /// Whether the player has chosen to close the game.
    quitting: bool,
    opened: Instant,
}

impl Shell {
    pub fn new(mut options: LaunchOptions, egui: &egui::Context) -> Self {
        let (settings_file, problem) = SettingsFile::open(&options.data_dir);
        let settings = settings_file.settings().clone();
        let mut presenter = Presenter::new(egui, Audio::open(), settings);
        presenter.screens.net_graph = NetGraph::new(options.lag.is_some());
        for warning in [problem, options.notice.take()].into_iter().flatten() {
            presenter.screens.warn(warning);
        }
        let shelf = ReplayShelf::in_data_dir(&options.data_dir);
        let must_record = options.record.is_some();
        let recorder = Recorder::start(options.record.take().unwrap_or_else(|| shelf.folder()));
        let recorder =
            recorder.map_err(|error| presenter.screens.warn(format!("Cannot record: {error}.")));
        Self {
            replays: options.watch.take().map(|replay| Replays::watch(shelf.clone(), replay)),
            shelf,
            must_record,
            recent: ServerList::recent(&options.data_dir),
            favourites: ServerList::favourites(&options.data_dir),
            seat_file: SeatFile::open(&options.data_dir),
            finder: None,
            key_tasks: KeyTasks::new(&options.data_dir, &mut presenter.identity),
            session: Session::new(options, recorder.ok()),
            presenter,
            client: None,
            settings_file,
            screen_name: "Title",
            quitting: false,
            opened: Instant::now(),
        }
    }

    fn execute(&mut self, command: MenuCommand) {
        self.finder.take_if(|_| !matches!(command, MenuCommand::Favourite(_)));
        self.replays.take_if(|_| {
            !matches!(
                command,
                MenuCommand::Star(_) | MenuCommand::Watch(_) | MenuCommand::ReplayPage(_)
            )
        });
        match command {
            MenuCommand::Replays => self.replays = Some(Replays::list(self.shelf.clone())),
            MenuCommand::ReplayPage(index) => {
                if let Some(replays) = &self.replays {
                    replays.turn_to(index);
                }
            }
            MenuCommand::Star(path) => {
                if let Some(replays) = &mut self.replays {
                    replays.toggle_star(&path);
                }
            }
            MenuCommand::Watch(path) => {
                if let Some(replays) = &mut self.replays {
                    replays.open(path);
                }
            }
            MenuCommand::PlaySolo => self.session.join(None),
            MenuCommand::Host(hosting) => self.session.host(hosting),
            MenuCommand::ReplaceInvite => self.session.own_servers.replace_invite(),
            MenuCommand::Find => {
                let mut saved = self.favourites.addresses.clone();
                saved.extend(
                    self.recent
                        .addresses
                        .iter()
                        .filter(|address| !self.favourites.addresses.contains(address))
                        .cloned(),
                );
                self.finder = Some(Finder::start(&saved));
            }
            MenuCommand::Favourite(address) => {
                if !self.favourites.toggle(&address) {
                    self.presenter
                        .screens
                        .warn("You have all the favourites that fit. Drop one first.".to_owned());
                }
            }
            MenuCommand::Connect(address) => self.session.join(Some(address)),
            MenuCommand::Retry => self.session.connect(),
            MenuCommand::Disconnect => self.session.disconnect(),
            MenuCommand::Quit => self.quitting = true,
        }
    }

    fn update_recorder(&mut self) {
        let (Some(recorder), settings) = (&self.session.recorder, &self.presenter.settings) else {
            return;
        };
        recorder.choose(self.must_record || settings.record_replays, settings.chat_in_replays);
        if let Some(problem) = recorder.take_problem() {
            self.presenter.screens.warn(format!("This round is not being recorded: {problem}."));
        }
    }

    /// Remembers a seat on another machine's server for as long as the player has not given it up.
    fn update_seat_file(&mut self) {
        let (Some(client), Some(address)) = (&self.client, &self.session.server) else { return };
        match (client.stage(), client.mode()) {
            _ if client.reconnecting.is_some() => {}
            (Stage::Connecting | Stage::Password { .. } | Stage::Loading | Stage::Closed(_), _) => {
            }
            (Stage::Round, Some(mode)) if !client.is_following() && !self.quitting => {
                self.seat_file.keep(HeldSeat { mode, address: address.clone() });
            }
            _ => self.seat_file.forget(address),
        }
    }

    fn name_of_live_screen(&self) -> &'static str {
        match (&self.client, &self.session.connection) {
            (Some(client), _) => screen_name(client),
            (_, Connection::None) if self.finder.is_some() => "Find games",
            (_, Connection::None) => "Title",
            (_, Connection::Failed(_)) => "Disconnected",
            _ => "Connecting",
        }
    }
}

impl WindowApp for Shell {
    const ICON: Option<&'static [u8]> =
        Some(include_bytes!("../../../deploy/desktop/gloamrun.png"));

    fn title(&self) -> String {
        format!("{TITLE} - {}", self.screen_name)
    }

    fn display(&self) -> Display {
        let settings = &self.presenter.settings;
        Display {
            vsync: settings.vsync,
            full_screen: settings.full_screen,
            max_fps: NonZeroU16::new(settings.max_fps),
            slow_when_unfocused: settings.slow_when_unfocused,
            gpu: Some(settings.gpu.clone()).filter(|name| !name.is_empty()),
        }
    }

    fn update(&mut self, input: &InputState) -> ControlFlow<()> {
        let seconds = self.opened.elapsed().as_secs_f32();
        self.client = self.session.exchange(self.presenter.read_controls(input).take_intents());
        self.screen_name = match &mut self.replays {
            Some(replays) => replays.update(&mut self.presenter, seconds),
            None => {
                self.presenter.update(seconds, self.client.as_ref());
                self.name_of_live_screen()
            }
        };
        self.update_recorder();
        self.update_seat_file();
        self.key_tasks.update(&mut self.presenter.identity);
        let is_welcomed = self.client.as_ref().is_some_and(|client| client.rules().is_some());
        if let Some(address) = self.session.server.as_ref().filter(|_| is_welcomed) {
            self.recent.note(address);
        }
        if let Err(problem) = self.settings_file.save(&self.presenter.settings) {
            self.presenter.screens.warn(problem);
        }
        if self.quitting { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn may_close(&mut self) -> bool {
        let hosted = self.session.own_servers.hosted();
        let screens = &mut self.presenter.screens;
        self.quitting |=
            self.client.as_ref().is_none_or(|client| screens.may_quit(client, hosted.as_ref()));
        self.quitting
    }

    fn menus(&mut self, ui: &mut egui::Ui) {
        let Session { connection, server, lag, own_servers, .. } = &mut self.session;
        let hosted = own_servers.hosted();
        let state = match (connection, &self.client) {
            (Connection::None, _) if let Some(replays) = &mut self.replays => replays.menu_state(),
            (Connection::None, _) => match &mut self.finder {
                Some(finder) => MenuState::Finding(FoundGames {
                    listings: finder.listings(),
                    hubs: finder.hub_lists(self.presenter.settings.hubs.all()),
                    favourites: &self.favourites.addresses,
                    lan_problem: finder.problem.as_deref(),
                }),
                None => MenuState::Title {
                    recent_servers: &self.recent.addresses,
                    held_seat: self.seat_file.seat(),
                },
            },
            (Connection::StartingOwnServer, _) => MenuState::Waiting("Opening your saves"),
            (Connection::Failed(reason), _) => MenuState::Failed(reason),
            (Connection::Open(_), Some(client)) => MenuState::Playing {
                client,
                server: server.as_deref(),
                hosted: hosted.as_ref(),
                lag,
            },
            _ => MenuState::Waiting("Connecting"),
        };
        let command = self.presenter.menus(ui, state);
        self.session.send(self.presenter.take_intents());
        if let Some(command) = command {
            self.execute(command);
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        self.presenter.draw(frame);
    }
}

impl Drop for Shell {
    /// A panic, or the loss of the GPU or the display, must not count as leaving a run.
    fn drop(&mut self) {
        self.update_seat_file();
        if let Connection::Open(handle) = &self.session.connection
            && !self.quitting
        {
            handle.note_failure();
            self.session.has_failed = true;
        }
    }
}

fn screen_name(client: &ClientFrame) -> &'static str {
    match client.stage() {
        Stage::Connecting => "Connecting",
        Stage::Password { .. } => "Password",
        Stage::Characters => "Characters",
        Stage::Camp => "Camp",
        Stage::Queue(_) => "Queue",
        Stage::Loading => "Loading",
        Stage::Round if client.is_following() => "Following",
        Stage::Round if client.round::<Run>().is_some_and(Run::is_fighting) => "Fight",
        Stage::Round => "Round",
        Stage::Saving => "Saving",
        Stage::Results(report) => report.end.label(),
        Stage::MatchOver(result) => result.verdict(),
        Stage::Closed(_) => "Disconnected",
    }
}
