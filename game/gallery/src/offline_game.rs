//! The whole game without a socket: a real client and server in virtual time.

use std::time::Duration;

use glam::Vec2;
use gloam_client::{Client, ClientFrame, Raid, Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_engine::{Audio, Frame, InputState};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_quic::{ClientId, VirtualNetwork};
use gloam_rules::taming::Profile;
use gloam_rules::{Seat, extraction, robots};
use gloam_server::storage::{MemoryStore, Query};
use gloam_server::{Config, Server};

use gloam_frontend::{MenuState, PlayerSettings, Presenter};

use crate::autopilot::Autopilot;
use crate::window_frame::begin_frame;

const SEED: u64 = 7;

/// One player in a round with 15 bots, for pictures, tests and benchmarks.
pub struct OfflineGame {
    pub input: InputState,
    pub(crate) autopilot: Option<Autopilot>,
    pub(crate) presenter: Presenter,
    net: VirtualNetwork<Server, Client>,
    id: ClientId,
    frame: Option<ClientFrame>,
    store: MemoryStore,
    prepare_profile: fn(&mut Profile),
}

impl OfflineGame {
    pub const FRAME: Duration = Duration::from_millis(20);

    pub fn new(mode: Mode, link: LinkSpec, egui: &egui::Context) -> Self {
        Self::on_server(Self::config(), mode, link, egui)
    }

    /// The server's usual settings.
    pub fn config() -> Config {
        Config { countdown: Duration::ZERO, fill: 16, ..Config::new(SEED) }
    }

    pub fn on_server(config: Config, mode: Mode, link: LinkSpec, egui: &egui::Context) -> Self {
        Self::in_camp(config, link, egui).enter(mode)
    }

    pub fn in_camp(config: Config, link: LinkSpec, egui: &egui::Context) -> Self {
        Self::in_camp_as(|_| {}, config, link, egui)
    }

    /// `prepare_profile` changes what the new character starts with.
    pub fn in_camp_as(
        prepare_profile: fn(&mut Profile),
        config: Config,
        link: LinkSpec,
        egui: &egui::Context,
    ) -> Self {
        let mut net = VirtualNetwork::new(&GLOAMRUN, Server::new(config), SEED);
        let settings = PlayerSettings { hints: false, ..PlayerSettings::default() };
        let mut game = Self {
            input: InputState::default(),
            autopilot: None,
            presenter: Presenter::new(egui, Audio::silent(), settings),
            id: net.add_client(Client::new(), link),
            net,
            frame: None,
            store: MemoryStore::default(),
            prepare_profile,
        };
        game.play_until(|client| client.stage() == &Stage::Characters).client().play_as("Wren");
        game.play_until(|client| client.stage() == &Stage::Camp);
        game
    }

    pub fn enter(mut self, mode: Mode) -> Self {
        self.client().queue(mode);
        self.play_until(|client| client.stage() == &Stage::Round);
        self
    }

    /// The time on the client's clock.
    pub fn now(&self) -> Duration {
        self.net.client_now(self.id)
    }

    pub fn client(&mut self) -> &mut Client {
        self.net.client_mut(self.id)
    }

    pub fn settings(&mut self) -> &mut PlayerSettings {
        &mut self.presenter.settings
    }

    /// # Panics
    ///
    /// If ten minutes of play go by first.
    pub fn play_until(&mut self, mut is_done: impl FnMut(&mut Client) -> bool) -> &mut Self {
        assert!((0..30_000).any(|_| is_done(self.play(1).client())), "the game never got there");
        self
    }

    pub fn play(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.run_network(Self::FRAME);
            self.update();
        }
        self
    }

    pub fn run_network(&mut self, length: Duration) {
        self.net.run(length);
        let now = self.net.now();
        while let Some(mut request) = self.net.server_mut().poll_store() {
            if let Query::Open { starting_profile, .. } = &mut request.query {
                (self.prepare_profile)(starting_profile);
            }
            self.net.server_mut().handle_store(now, self.store.serve(request));
        }
        if let Some(autopilot) = &mut self.autopilot {
            autopilot.steer(self.net.client_mut(self.id), &mut self.input);
        }
    }

    /// Does what a window does at the start of a frame.
    pub fn update(&mut self) {
        let now = self.net.client_now(self.id);
        let client = self.net.client_mut(self.id);
        self.frame = Some(begin_frame(&mut self.presenter, &mut self.input, client, now));
    }

    pub fn menus(&mut self, ui: &mut egui::Ui) {
        let Some(client) = &self.frame else { return };
        let lag = &mut { LinkSpec::PERFECT };
        self.presenter.menus(ui, MenuState::Playing { client, server: None, hosted: None, lag });
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        self.presenter.draw(frame);
    }

    /// Arranges the round of Extraction, given the player's seat.
    pub fn stage_round<R>(
        &mut self,
        arrange: impl FnOnce(extraction::Staging<'_>, Seat) -> R,
    ) -> R {
        let seat = self.client().round::<Run>().expect("the mode is Extraction").briefing.seat;
        let round = self.net.server_mut().staging().rounds().next().expect("the round has begun");
        arrange(round.stage(), seat)
    }

    /// Arranges the match of Robot Destruction, given the player's seat.
    pub fn stage_match<R>(&mut self, arrange: impl FnOnce(robots::Staging<'_>, Seat) -> R) -> R {
        let seat = self.client().round::<Raid>().expect("the mode is Robot Destruction").seat;
        let game = self.net.server_mut().staging().matches().next().expect("the match has begun");
        arrange(game.stage(), seat)
    }

    /// Where the player of Extraction is drawn.
    pub fn position(&mut self) -> Option<Vec2> {
        let now = self.net.client_now(self.id);
        self.client().scene::<Run>(now).map(|scene| scene.position_px.into())
    }
}
