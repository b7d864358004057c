//! Joins the window to the client: controls go in, and a round or a menu comes out.

mod recent;
mod session;
mod solo;

use std::ops::ControlFlow;
use std::time::Instant;

use glam::Vec2;
use gloam_client::{Client, Stage};
use gloam_engine::{Audio, Frame, Game, Gpu, Input};
use gloam_rules::Biome;

use self::recent::RecentServers;
use self::session::{Link, Session};
pub use self::solo::{SoloServer, StartSolo};
use crate::backdrop::Backdrop;
use crate::controls::{Controls, Taken};
use crate::netgraph::NetGraph;
use crate::round::{Beat, RoundView};
use crate::screens::{Screens, Situation, Wish};
use crate::sound::Sounds;
use crate::world::World;
use crate::{Options, TITLE, theme};

pub struct Shell {
    session: Session,
    recent: RecentServers,
    screens: Screens,
    net_graph: NetGraph,
    /// For the window's title.
    screen_name: &'static str,
    quitting: bool,

    controls: Controls,
    taken: Taken,
    window_centre: Vec2,

    world: World,
    backdrop: Backdrop,
    round: Option<RoundView>,
    sounds: Sounds,
    opened: Instant,
    seconds: f32,
}

impl Shell {
    pub fn new(options: Options, gpu: &Gpu, egui: &egui::Context) -> Self {
        theme::install(egui);
        Self {
            recent: RecentServers::load(&options.data_dir),
            net_graph: NetGraph::new(options.lag.is_some()),
            session: Session::new(options),
            screens: Screens::default(),
            screen_name: "Title",
            quitting: false,
            controls: Controls::default(),
            taken: Taken::default(),
            window_centre: Vec2::ZERO,
            world: World::new(gpu),
            backdrop: Backdrop::new([Biome::Forest, Biome::Crystal]),
            round: None,
            sounds: Sounds::new(Audio::open()),
            opened: Instant::now(),
            seconds: 0.0,
        }
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::PlaySolo => self.session.join(None),
            Wish::Connect(address) => self.session.join(Some(address)),
            Wish::Retry => self.session.connect(),
            Wish::Disconnect => self.session.disconnect(),
            Wish::Quit => self.quitting = true,
        }
    }
}

impl Game for Shell {
    fn title(&self) -> String {
        format!("{TITLE} - {}", self.screen_name)
    }

    fn update(&mut self, input: &Input) -> ControlFlow<()> {
        let seconds = self.opened.elapsed().as_secs_f32();
        let frame_seconds = seconds - std::mem::replace(&mut self.seconds, seconds);
        self.controls.read(input, self.window_centre, self.taken);
        self.session.update();
        self.screen_name = match &self.session.link {
            Link::None => "Title",
            Link::StartingSolo => "Connecting",
            Link::Failed(_) => "Disconnected",
            Link::Open(handle) => {
                let mut client = handle.lock();
                let now = client.now();
                let beat = Beat { now, seconds, frame_seconds, controls: &self.controls };
                RoundView::follow(&mut self.round, &mut client, &beat, &mut self.sounds);
                let screen_name = screen_name(&client);
                let is_welcomed = client.rules().is_some();
                drop(client);
                if let Some(address) = self.session.server.as_ref().filter(|_| is_welcomed) {
                    self.recent.note(address);
                }
                screen_name
            }
        };
        if !matches!(self.session.link, Link::Open(_)) {
            self.round = None;
        }
        if self.quitting { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn menus(&mut self, ui: &mut egui::Ui) {
        let Session { link, server, lag, .. } = &mut self.session;
        let wish = match link {
            Link::None => {
                self.screens.show(ui, Situation::Title { recent_servers: &self.recent.addresses })
            }
            Link::StartingSolo => {
                self.screens.show(ui, Situation::Waiting("Starting your own server"))
            }
            Link::Failed(reason) => self.screens.show(ui, Situation::Failed(reason)),
            Link::Open(handle) => {
                let (traffic, lag_before) = (handle.stats(), *lag);
                let mut client = handle.lock();
                let now = client.now();
                let wish = self.screens.show(
                    ui,
                    Situation::Playing { client: &mut client, server: server.as_deref() },
                );
                self.net_graph.show(ui, &mut client, now, lag, traffic);
                drop(client);
                if *lag != lag_before {
                    handle.set_link(*lag);
                }
                wish
            }
        };
        self.taken = Taken {
            keys: self.screens.holds_controls(),
            pointer: ui.ctx().egui_wants_pointer_input(),
        };
        if let Some(wish) = wish {
            self.grant(wish);
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        self.window_centre = frame.size().as_vec2() / 2.0;
        match &mut self.round {
            Some(round) => round.draw(frame, &mut self.world, self.net_graph.shows_ghosts()),
            None => self.backdrop.draw(frame, &mut self.world, self.seconds),
        }
    }
}

fn screen_name(client: &Client) -> &'static str {
    let fight = client.run().and_then(|run| run.fight.as_ref());
    match client.stage() {
        Stage::Connecting => "Connecting",
        Stage::Characters => "Characters",
        Stage::Camp => "Camp",
        Stage::Queue(_) => "Queue",
        Stage::Loading => "Loading",
        Stage::Round if fight.is_some_and(|fight| fight.outcome.is_none()) => "Fight",
        Stage::Round => "Round",
        Stage::Saving => "Saving",
        Stage::Results(report) => match report.end {
            gloam_rules::taming::RunEnd::Extracted => "Extracted",
            gloam_rules::taming::RunEnd::Zone => "Lost to the storm",
            _ => "Defeated",
        },
        Stage::Closed(_) => "Disconnected",
    }
}
