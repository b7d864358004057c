//! A player in front of the screens: a real client and server, joined by QUIC in virtual time.

use std::time::Duration;

use egui::{Context, Event, Key, LayerId, Modifiers, PointerButton, Pos2, Rect, Shape};
use gloam_client::{Client, Stage};
use gloam_engine::Offscreen;
use gloam_netcode::link::LinkSpec;
use gloam_quic::{ClientId, VirtualNetwork};
use gloam_rules::extraction::Round;
use gloam_rules::taming::Profile;
use gloam_server::storage::{MemoryStore, Query};
use gloam_server::{Config, Server};

use crate::netgraph::Wire;
use crate::screens::{Screens, Situation, Wish};
use crate::theme;

const FRAME: Duration = Duration::from_millis(100);

pub struct Seat {
    pub net: VirtualNetwork<Server, Client>,
    pub screens: Screens,
    pub link: LinkSpec,
    /// Shown in place of the client's screens while it is `Some`.
    pub recent_servers: Option<Vec<String>>,
    /// Changes what a new character starts with.
    pub endow: fn(&mut Profile),
    pub wish: Option<Wish>,
    pub window: Offscreen,
    id: ClientId,
    store: MemoryStore,
    /// All the text that the last frame painted, from back to front.
    texts: Vec<(String, Rect)>,
}

impl Seat {
    pub fn new(width: u32, height: u32) -> Self {
        let config = Config { countdown: Duration::from_secs(2), ..Config::new(7) };
        let mut net = VirtualNetwork::new(Server::new(config), 7);
        let window = Offscreen::new(width, height).unwrap();
        theme::install(window.egui());
        let mut seat = Self {
            id: net.add_client(Client::new(), LinkSpec::PERFECT),
            net,
            screens: Screens::default(),
            link: LinkSpec::PERFECT,
            recent_servers: None,
            endow: |_| {},
            wish: None,
            window,
            store: MemoryStore::default(),
            texts: Vec::new(),
        };
        seat.settle();
        seat
    }

    pub fn in_camp(mut self, endow: fn(&mut Profile)) -> Self {
        self.endow = endow;
        self.type_text("Ísafold").press(Key::Enter);
        assert_eq!(self.client().stage(), &Stage::Camp);
        self
    }

    pub fn enter_empty_cave(&mut self) -> &mut Self {
        self.net.server_mut().set_staging(Box::new(|round| _ = round.stage().clear()));
        self.press(Key::G).wait_for(|stage| *stage == Stage::Round)
    }

    pub fn client(&self) -> &Client {
        self.net.client(self.id)
    }

    pub fn profile(&self) -> &Profile {
        self.client().profile().unwrap()
    }

    pub fn round(&mut self) -> &mut Round {
        self.net.server_mut().rounds_mut().next().unwrap()
    }

    pub fn sees(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    /// Text that is painted beyond the window's edge.
    pub fn overflow(&self) -> Vec<&str> {
        let window = self.window.egui().content_rect();
        let outside = self.texts.iter().filter(|(_, rect)| !window.contains_rect(*rect));
        outside.map(|(text, _)| text.as_str()).collect()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        let event = |pressed| Event::Key {
            key,
            physical_key: Some(key),
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true), event(false)]);
        self.settle()
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.frame(vec![Event::Text(text.to_owned())]);
        self
    }

    /// Where the frontmost text that starts with `label` is.
    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        let found = self.texts.iter().rev().find(|(text, _)| text.starts_with(label));
        found.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.texts)).1.center()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.click_at(self.place_of(label))
    }

    pub fn click_at(&mut self, pos: Pos2) -> &mut Self {
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.settle()
    }

    #[track_caller]
    pub fn wait_for(&mut self, reached: impl Fn(&Stage) -> bool) -> &mut Self {
        for _ in 0..50 {
            if reached(self.client().stage()) {
                return self.settle();
            }
            self.frame(Vec::new());
        }
        panic!("stuck in {:?}", self.client().stage());
    }

    pub fn settle(&mut self) -> &mut Self {
        self.idle(5)
    }

    pub fn idle(&mut self, frames: u32) -> &mut Self {
        (0..frames).for_each(|_| self.frame(Vec::new()));
        self
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        let (now, totals) = (self.net.client_now(self.id), self.net.stats(self.id));
        let client = self.net.client_mut(self.id);
        self.window.run_menus(events, |ui| {
            let situation = match &self.recent_servers {
                Some(recent_servers) => Situation::Title { recent_servers },
                None => Situation::Playing {
                    client,
                    server: None,
                    wire: Wire { now, lag: &mut self.link, totals },
                },
            };
            self.wish = self.screens.show(ui, situation).or(self.wish.take());
            self.texts = painted_texts(ui.ctx());
        });
        self.net.set_link(self.id, self.link);
        self.net.run(FRAME);
        let now = self.net.now();
        while let Some(mut request) = self.net.server_mut().poll_store() {
            if let Query::Open { fresh, .. } = &mut request.query {
                (self.endow)(fresh);
            }
            self.net.server_mut().handle_store(now, self.store.serve(request));
        }
    }
}

fn painted_texts(context: &Context) -> Vec<(String, Rect)> {
    let mut layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().collect());
    layers.retain(|layer| *layer != LayerId::background());
    layers.insert(0, LayerId::background());
    context.graphics(|graphics| {
        let shapes = layers
            .iter()
            .filter_map(|&layer| graphics.get(layer))
            .flat_map(|list| list.all_entries());
        let texts = shapes.filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some((
                text.galley.text().to_owned(),
                text.visual_bounding_rect().intersect(clipped.clip_rect.expand(1.0)),
            )),
            _ => None,
        });
        texts.filter(|(text, rect)| !text.is_empty() && rect.is_positive()).collect()
    })
}
