//! A player who looks at a round: a real client and server in virtual time, drawn offscreen.

use std::time::Duration;

use glam::Vec2;
use gloam_client::{Client, Stage};
use gloam_engine::{Audio, Image, Input, Offscreen};
use gloam_netcode::link::LinkSpec;
use gloam_protocol::Mode;
use gloam_quic::{ClientId, VirtualNetwork};
use gloam_server::storage::MemoryStore;
use gloam_server::{Config, Server};

use crate::controls::{Controls, Taken};
use crate::round::{Beat, RoundView};
use crate::settings::Settings;
use crate::sound::Sounds;
use crate::world::World;

const FRAME: Duration = Duration::from_millis(20);

pub struct Viewer {
    pub net: VirtualNetwork<Server, Client>,
    pub keys: Input,
    pub settings: Settings,
    pub draw_calls: usize,
    id: ClientId,
    store: MemoryStore,
    window: Offscreen,
    world: World,
    view: Option<RoundView>,
    controls: Controls,
    sounds: Sounds,
}

impl Viewer {
    /// In a round with 15 bots.
    pub fn new(mode: Mode, link: &str, (width, height): (u32, u32)) -> Self {
        let config = Config { countdown: Duration::ZERO, fill: 16, ..Config::new(7) };
        let mut net = VirtualNetwork::new(Server::new(config), 7);
        let window = Offscreen::new(width, height).unwrap();
        let mut viewer = Self {
            id: net.add_client(Client::new(), link.parse::<LinkSpec>().unwrap()),
            net,
            keys: Input::default(),
            settings: Settings::default(),
            draw_calls: 0,
            store: MemoryStore::default(),
            world: World::new(window.gpu()),
            window,
            view: None,
            controls: Controls::default(),
            sounds: Sounds::new(Audio::silent()),
        };
        viewer.wait_for(&Stage::Characters).client().play_as("Wren");
        viewer.wait_for(&Stage::Camp).client().queue(mode);
        viewer.wait_for(&Stage::Round);
        viewer
    }

    pub fn client(&mut self) -> &mut Client {
        self.net.client_mut(self.id)
    }

    pub fn now(&self) -> Duration {
        self.net.client_now(self.id)
    }

    fn wait_for(&mut self, stage: &Stage) -> &mut Self {
        assert!((0..1000).any(|_| self.frames(1).client().stage() == stage), "never in {stage:?}");
        self
    }

    pub fn frames(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.net.run(FRAME);
            let now = self.net.now();
            while let Some(request) = self.net.server_mut().poll_store() {
                self.net.server_mut().handle_store(now, self.store.serve(request));
            }
            self.controls.read(&self.keys, &self.settings.bindings, Vec2::ZERO, Taken::default());
            self.keys.end_frame();
            let now = self.now();
            let (seconds, frame_seconds) = (now.as_secs_f32(), FRAME.as_secs_f32());
            let beat = Beat {
                now,
                seconds,
                frame_seconds,
                controls: &self.controls,
                settings: &self.settings,
            };
            RoundView::follow(
                &mut self.view,
                self.net.client_mut(self.id),
                &beat,
                &mut self.sounds,
            );
        }
        self
    }

    pub fn draw(&mut self) -> Image {
        let picture = self.window.draw(|frame| {
            self.view.as_mut().unwrap().draw(frame, &mut self.world, false);
            self.draw_calls = frame.draw_calls();
        });
        picture.unwrap()
    }

    /// Draws once the terrain is baked and has faded in.
    pub fn look(&mut self) -> Image {
        (0..8).for_each(|_| drop(self.draw()));
        self.frames(25).draw()
    }
}
