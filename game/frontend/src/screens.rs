//! Every menu, from the title to the results of a run.
//!
//! Screens keep only what the player is in the middle of, such as a half-typed name. All else is
//! read from a [`ClientFrame`], and every choice goes back as a request.

mod camp;
mod characters;
mod chat;
mod components;
mod effects;
mod fight;
mod finding;
mod hints;
mod hosting;
mod match_over;
mod modes;
mod monster_text;
mod move_effects;
pub mod netgraph;
mod pack;
mod party;
mod password;
mod pause;
mod phrase_wheel;
mod portraits;
mod reconnecting;
mod replays;
mod results;
mod rows;
mod scoreboard;
mod server_label;
mod settings;
pub mod theme;
mod title;
mod toast;
mod waiting;

use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;

use egui::Ui;
use gloam_client::{ClientFrame, Intents, Run, Stage};
use gloam_engine::InputState;
use gloam_link::LinkSpec;
use gloam_protocol::{HOST_ENDED, Request};
use gloam_replay::{Playhead, ReplayPage};

use crate::art::sound::Cue;
use crate::controls::{InputAction, LocalControls};
use crate::settings::PlayerSettings;
pub use finding::FoundGames;
pub use hosting::{HostedGame, Hosting};
use modes::Loadout;
use netgraph::{Knobs, NetGraph};
use portraits::Portraits;
pub use replays::playback::PlaybackControls;
use server_label::server_label;
pub use settings::{IdentityPage, KeyTask};
use theme::MenuInput;
pub use title::HeldSeat;
use toast::ToastKind;

/// After a round ends, its last picture stays for this long, so that presses meant for the round do
/// not reach the results.
const LAST_MOMENT_S: f32 = 0.8;

/// The state that the menus show.
pub enum MenuState<'a> {
    Title {
        /// The servers that were last joined, newest first.
        recent_servers: &'a [String],
        /// The seat that a server may still hold for the player.
        held_seat: Option<&'a HeldSeat>,
    },
    Finding(FoundGames<'a>),
    /// There is no client yet, and the game is waiting for what the text names.
    Waiting(&'a str),
    /// Starting a client failed, for this reason.
    Failed(&'a str),
    Playing {
        client: &'a ClientFrame,
        /// The server's address, or `None` on the player's own server.
        server: Option<&'a str>,
        hosted: Option<&'a HostedGame>,
        /// The link conditions that are simulated on top of the real link.
        lag: &'a mut LinkSpec,
    },
    Replays {
        /// `None` while the list is being read.
        page: Option<&'a ReplayPage>,
        now_unix_s: u64,
    },
    Watching {
        client: &'a ClientFrame,
        playhead: &'a Playhead,
        controls: &'a mut PlaybackControls,
    },
}

/// What the player asks of the shell, as opposed to requests for the client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MenuCommand {
    PlaySolo,
    Host(Hosting),
    /// Revokes the hosted game's invite, and makes a new one.
    ReplaceInvite,
    Find,
    /// Adds the server to the favourites, or removes it.
    Favourite(String),
    Connect(String),
    Replays,
    /// Shows this page of the replays, counted from 0.
    ReplayPage(usize),
    /// Stars the replay, or removes its star.
    Star(PathBuf),
    Watch(PathBuf),
    Retry,
    /// Leaves any server, and returns to the title.
    Disconnect,
    Quit,
}

/// The local player's settings and input, in this frame.
pub struct User<'a> {
    pub settings: &'a mut PlayerSettings,
    pub identity: &'a mut IdentityPage,
    pub input: &'a InputState,
    pub controls: &'a LocalControls,
    /// The names of this machine's GPUs.
    pub gpus: &'a [String],
    /// The time since the window opened.
    pub now_s: f32,
}

#[derive(Default)]
pub struct Screens {
    pub net_graph: NetGraph,
    pub portraits: Portraits,
    input: MenuInput,
    toasts: toast::Toasts,
    title: title::Title,
    finding: finding::FindingScreen,
    loadout: Loadout,
    seen_moves: camp::SeenMoves,
    chat: chat::Chat,
    fight: fight::FightScreen,
    /// Whether a host has been shown the address to share.
    has_shown_address: bool,
    end_game: hosting::EndGameQuestion,
    is_solo: bool,
    /// The length of a turn that the solo server has, as far as this window knows.
    turn_ticks: Option<u32>,
    stage: Option<Discriminant<Stage>>,
    stage_state: StageState,
}

/// The screens' state that is reset whenever the client's stage changes.
#[derive(Default)]
struct StageState {
    began_s: f32,
    settings: settings::SettingsScreen,
    password: password::PasswordScreen,
    characters: characters::Characters,
    camp: camp::CampScreen,
    queue: waiting::Queue,
    hints: hints::Hints,
    pack: pack::PackPanel,
    results: results::ResultsScreen,
    pause: pause::Pause,
    /// Whether the solo server was last told to pause.
    has_paused: bool,
    phrases: phrase_wheel::PhraseWheel,
    scoreboard: scoreboard::Overlay,
}

impl Screens {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: MenuState<'_>,
        mut user: User<'_>,
        intents: &mut Intents,
    ) -> Option<MenuCommand> {
        let stage = match &state {
            MenuState::Playing { client, .. } | MenuState::Watching { client, .. } => {
                Some(discriminant(client.stage()))
            }
            _ => None,
        };
        self.enter(stage, user.now_s);
        if stage.is_none() {
            self.chat = chat::Chat::default();
            self.fight = fight::FightScreen::default();
            self.has_shown_address = false;
            self.turn_ticks = None;
            self.end_game = hosting::EndGameQuestion::default();
        }
        let is_menu_up = !self.is_in_round()
            || self.holds_controls()
            || matches!(state, MenuState::Watching { .. });
        self.input.offer(ui.ctx(), user.input, &user.settings.bindings, user.now_s, is_menu_up);
        theme::steer_scrolling(ui.ctx());
        theme::fit_window(ui.ctx(), user.settings.text_scale());

        self.portraits.collect(ui.ctx());

        // A round and the camp have a clock or tabs at the top. Other screens are a panel in the middle.
        let has_top_bar = [Stage::Round, Stage::Camp]
            .iter()
            .any(|with_bar| stage == Some(discriminant(with_bar)));
        let mut notices_top = if has_top_bar { toast::TOP } else { theme::GAP };
        let command = match state {
            MenuState::Title { .. } if self.stage_state.settings.is_open() => {
                self.stage_state.settings.show(ui, &mut user, None);
                None
            }
            MenuState::Title { recent_servers, held_seat } => self.title.show(
                ui,
                &mut self.portraits,
                recent_servers,
                held_seat,
                &mut self.stage_state.settings,
                &user.settings.hubs,
            ),
            MenuState::Finding(found) => self.finding.show(ui, found, &mut user.settings.hubs),
            MenuState::Waiting(what) => {
                waiting::wait(ui, what, "Cancel").then_some(MenuCommand::Disconnect)
            }
            MenuState::Failed(reason) => waiting::failure(ui, "Could not start", reason),
            MenuState::Playing { hosted: Some(hosted), .. } if self.end_game.is_open() => {
                self.end_game.show(ui, hosted)
            }
            MenuState::Playing { client, server, hosted, lag } => {
                self.loadout.follow(client, &mut intents.requests);
                let gave_up = reconnecting::show(ui, client, &mut notices_top);
                if !self.stage_state.settings.is_open() {
                    let opens = user.controls.opens_chat
                        && !(is_menu_up && user.controls.chat_button_works_menus);
                    self.chat.show(ui, client, intents, opens);
                }
                let command = self.show_stage(ui, client, intents, (server, hosted), &mut user);
                self.net_graph.show(
                    ui,
                    client,
                    Some(Knobs { lag, switches: &mut intents.switches }),
                    self.stage_state.pause.is_open(),
                );
                gave_up.or(command).and_then(|command| self.end_game.intercept(command, hosted))
            }
            MenuState::Replays { page, now_unix_s } => {
                replays::list::show(ui, page, now_unix_s, user.settings)
            }
            MenuState::Watching { client, playhead, controls } => {
                reconnecting::show(ui, client, &mut notices_top);
                self.chat.show(ui, client, intents, false);
                if *client.stage() != Stage::Loading {
                    self.show_stage(ui, client, intents, (None, None), &mut user);
                }
                self.net_graph.show(ui, client, None, false);
                let replay = playhead.replay();
                let frame = playhead.index();
                let leaves = controls.show(ui, replay, frame, &mut self.net_graph, user.now_s);
                leaves.then_some(MenuCommand::Replays)
            }
        };
        user.settings.full_screen ^= theme::pressed_anywhere(ui.ctx(), InputAction::FullScreen);
        let notices_bottom = self.toasts.show(ui, notices_top, user.now_s);
        theme::keep_panels_below(ui, if has_top_bar { 0.0 } else { notices_bottom });
        command
    }

    /// Shows a problem for as long as it takes to read.
    pub fn warn(&mut self, problem: String) {
        self.toasts.say(ToastKind::Problem, &problem);
    }

    /// Whether a menu has the keys and the mouse, which then must not move or throw.
    pub fn holds_controls(&self) -> bool {
        self.stage_state.pause.is_open()
            || self.stage_state.pack.is_open()
            || self.fight.is_showing()
            || self.chat.is_open()
            || self.end_game.is_open()
    }

    pub fn is_in_round(&self) -> bool {
        self.stage == Some(discriminant(&Stage::Round))
    }

    /// Returns whether the window may close. During a run or a hosted game, the first attempt opens
    /// a question instead, and a second attempt closes the window.
    pub fn may_quit(&mut self, client: &ClientFrame, hosted: Option<&HostedGame>) -> bool {
        if hosted.is_some() {
            return self.end_game.is_open()
                || self.end_game.intercept(MenuCommand::Quit, hosted).is_some();
        }
        let is_at_stake = *client.stage() == Stage::Round
            && client.round::<Run>().is_some()
            && !client.is_only_watching();
        if is_at_stake {
            self.stage_state.settings = settings::SettingsScreen::default();
        }
        !is_at_stake
            || std::mem::replace(&mut self.stage_state.pause, pause::Pause::Quitting)
                == pause::Pause::Quitting
    }

    /// Whether a fight fills the window, so that the cave need not be drawn.
    pub fn covers_cave(&self) -> bool {
        self.fight.is_showing() && !self.stage_state.settings.is_open() && !self.end_game.is_open()
    }

    /// Forgets earlier frames. Call it when a replay seeks.
    pub fn start_over(&mut self) {
        self.fight = fight::FightScreen::default();
        self.net_graph.forget();
    }

    /// Handles a frame's refusals, announcements and fight events, and returns the sound to play.
    /// Call it once for each frame.
    pub fn handle_events(&mut self, client: &ClientFrame) -> Option<Cue> {
        if let Some(refusal) = &client.refusal {
            self.toasts.say(ToastKind::Problem, refusal);
        }
        client.announcements.iter().for_each(|text| self.toasts.say(ToastKind::News, text));
        self.net_graph.note(client);
        self.fight.follow(client)
    }

    /// Returns the request that pauses or resumes a solo run as its menu opens or closes. The menu
    /// also opens when the window loses the focus. This is separate from [`show`](Self::show),
    /// which a hidden window never calls.
    pub fn update_pause(
        &mut self,
        client: &ClientFrame,
        has_focus: bool,
        now_s: f32,
    ) -> Option<Request> {
        if !self.is_solo || *client.stage() != Stage::Round {
            return None;
        }
        self.enter(Some(discriminant(client.stage())), now_s);
        let StageState { pause, has_paused, .. } = &mut self.stage_state;
        if !has_focus && !pause.is_open() {
            *pause = pause::Pause::Open;
        }
        // A new connection resumes the game, so the pause is sent again after a reconnect.
        let wants_pause = pause.is_open() && client.reconnecting.is_none();
        (std::mem::replace(has_paused, wants_pause) != wants_pause)
            .then_some(Request::Pause(wants_pause))
    }

    /// Returns the request that gives the solo server the player's turn timer, if it has another.
    fn update_turn_timer(
        &mut self,
        client: &ClientFrame,
        settings: &PlayerSettings,
    ) -> Option<Request> {
        let known = self.turn_ticks.or(Some(client.tuning()?.taming.combat.turn_ticks));
        let wanted = settings.turn_timer.ticks();
        self.turn_ticks = Some(wanted);
        (known != self.turn_ticks).then_some(Request::TurnTicks(wanted))
    }

    fn enter(&mut self, stage: Option<Discriminant<Stage>>, now_s: f32) {
        if stage != self.stage {
            self.stage = stage;
            self.stage_state = StageState { began_s: now_s, ..StageState::default() };
        }
    }

    fn show_stage(
        &mut self,
        ui: &mut Ui,
        client: &ClientFrame,
        intents: &mut Intents,
        (server, hosted): (Option<&str>, Option<&HostedGame>),
        user: &mut User<'_>,
    ) -> Option<MenuCommand> {
        let is_solo = server.is_none() && hosted.is_none() && !client.is_only_watching();
        self.is_solo = is_solo;
        if is_solo {
            intents.requests.extend(self.update_turn_timer(client, user.settings));
        }
        let Self { portraits, stage_state, loadout, seen_moves, chat, fight, toasts, .. } = self;
        if stage_state.settings.is_open() {
            let reminder =
                (stage_state.pause.is_open() && !is_solo).then_some("The round goes on meanwhile.");
            stage_state.settings.show(ui, user, reminder);
            return None;
        }
        // An invitation waits for the chat to close, or a typed letter would answer it.
        if !chat.is_open()
            && matches!(
                client.stage(),
                Stage::Camp | Stage::Queue(_) | Stage::Results(_) | Stage::MatchOver(_)
            )
        {
            stage_state.camp.shows_friends |= party::offer_invitation(ui, client, intents);
        }
        let requests = &mut intents.requests;
        match client.stage().clone() {
            Stage::Connecting => {
                let what = server.map_or("Opening your cave".to_owned(), |server| {
                    format!("Connecting to {}", server_label(server))
                });
                return waiting::wait(ui, &what, "Cancel").then_some(MenuCommand::Disconnect);
            }
            Stage::Password { wrong } => {
                return stage_state.password.show(ui, client, requests, wrong);
            }
            Stage::Characters => {
                *seen_moves = camp::SeenMoves::default();
                let home = characters::where_saved(server, hosted.is_some());
                return stage_state.characters.show(ui, portraits, client, requests, &home);
            }
            Stage::Camp => {
                stage_state.camp.shows_friends |=
                    hosted.is_some() && !std::mem::replace(&mut self.has_shown_address, true);
                let camp_context = camp::CampContext {
                    portraits,
                    loadout,
                    seen_moves,
                    settings: &mut stage_state.settings,
                    hosted,
                    controls: user.controls,
                };
                stage_state.camp.show(ui, client, requests, camp_context);
                if std::mem::take(&mut stage_state.camp.friends.invite.wants_new_invite) {
                    return Some(MenuCommand::ReplaceInvite);
                }
            }
            Stage::Queue(status) => {
                stage_state.queue.show(ui, portraits, client, requests, &status, loadout.kit)
            }
            Stage::Loading => {
                if waiting::wait(ui, "Waiting for the round’s first snapshot", "Leave the round")
                {
                    stage_state.pause = pause::Pause::Confirming;
                }
            }
            Stage::Round if client.is_replay() => {
                stage_state.scoreboard.show(ui, client, requests, user);
                fight.show(ui, portraits, client, requests, user, None);
            }
            Stage::Round if client.is_following() => {
                fight.show(ui, portraits, client, requests, user, None);
                party::following_banner(ui, client, requests);
            }
            Stage::Round => {
                stage_state.phrases.show(ui, requests, user.controls);
                stage_state.scoreboard.show(ui, client, requests, user);
                if fight.is_showing() || stage_state.pause.is_open() {
                    stage_state.pack = pack::PackPanel::Closed;
                } else if !chat.is_open() {
                    stage_state.pack.show(ui, portraits, client, requests, toasts);
                }
                let is_cave_covered = fight.is_showing() || stage_state.pack.is_open();
                let hint = stage_state.hints.advise(client, user, is_cave_covered);
                fight.show(ui, portraits, client, requests, user, hint.as_ref());
                if let Some(hint) = hint.filter(|_| !fight.is_showing()) {
                    hint.show_in_cave(ui);
                }
            }
            Stage::Saving | Stage::Results(_) | Stage::MatchOver(_)
                if user.now_s < stage_state.began_s + LAST_MOMENT_S => {}
            Stage::Saving => {
                let what = "Waiting for the server to save your run";
                return waiting::wait(ui, what, "Disconnect").then_some(MenuCommand::Disconnect);
            }
            Stage::Results(report) => {
                stage_state.results.show(ui, portraits, client, requests, &report)
            }
            Stage::MatchOver(result) => {
                match_over::show(ui, portraits, client, requests, &result, loadout)
            }
            Stage::Closed(reason) => {
                let heading =
                    if reason == HOST_ENDED { "The game has ended" } else { "Not connected" };
                let is_traveller_home = reason == HOST_ENDED && client.is_travelling();
                let reason = if is_traveller_home { characters::TRAVELLER_HOME } else { &reason };
                return waiting::failure(ui, heading, reason);
            }
        }
        let has_menu = match client.stage() {
            Stage::Loading => true,
            Stage::Round => !client.is_only_watching(),
            _ => false,
        };
        let StageState { pause, settings, .. } = stage_state;
        has_menu.then(|| pause.show(ui, client, requests, user.controls, settings, is_solo))?
    }
}
