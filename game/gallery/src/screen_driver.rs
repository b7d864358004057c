//! A player in front of the screens: a real client and server, joined by QUIC in virtual time.

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use glam::UVec2;
use gloam_client::{Client, ClientFrame, Run, Stage};
use gloam_connect::{GLOAMRUN, HubAddress};
use gloam_engine::{
    Audio, Error, InputState, KeyCode, Offscreen, PadButton, PadEvent, PhysicalButton,
};
use gloam_link::LinkSpec;
use gloam_protocol::Request;
use gloam_quic::{ClientId, VirtualNetwork};
use gloam_replay::{Recorder, ReplayPage};
use gloam_rules::Tuning;
use gloam_rules::extraction::{Round, Temper};
use gloam_rules::taming::{Profile, Wild};
use gloam_server::storage::{MemoryStore, Query};
use gloam_server::{Config, Server};

use gloam_discovery::{HubList, Listing};
use gloam_frontend::{
    FoundGames, HeldSeat, HostedGame, MenuCommand, MenuState, PlayerSettings, Presenter,
    ReplayPlayer,
};

use crate::painted_text::PaintedText;
use crate::window_frame::begin_frame;

const SEED: u64 = 7;
const MAP_TILES: u32 = 40;
const FRAME: Duration = Duration::from_millis(100);
/// A button that is out of sight is looked for on this many further pages.
const MAX_PAGES: u32 = 5;
const PATIENCE_FRAMES: u32 = 300;
/// A taller window is treated as being on a display with two pixels to a point.
const TALLEST_PLAIN_PX: u32 = 1440;

/// Presses keys and buttons, and reads what the screens show.
pub struct ScreenDriver {
    pub net: VirtualNetwork<Server, Client>,
    pub presenter: Presenter,
    pub input: InputState,
    pub link: LinkSpec,
    /// The title is shown in place of the client's screens while this is `Some`.
    pub recent_servers: Option<Vec<String>>,
    pub held_seat: Option<HeldSeat>,
    /// The list of games is shown in place of the title while this is `Some`.
    pub listings: Option<Vec<Listing>>,
    pub hub_lists: Vec<(HubAddress, HubList)>,
    pub hosted: Option<HostedGame>,
    /// While this or `watching` is `Some`, it is shown in place of everything else.
    pub replays: Option<ReplayPage>,
    pub watching: Option<ReplayPlayer>,
    /// Changes what a new character starts with.
    pub prepare_profile: fn(&mut Profile),
    pub command: Option<MenuCommand>,
    pub window: Offscreen,
    /// All the text that the last frame painted, from back to front.
    pub painted: Vec<PaintedText>,
    /// The part of that text which is not scrolled out of sight, and where it is.
    pub texts: Vec<(String, Rect)>,
    pub id: ClientId,
    store: MemoryStore,
}

impl ScreenDriver {
    /// A small cave with nobody else in it.
    pub fn config() -> Config {
        let tuning = Tuning::default().with_map_tiles(MAP_TILES).expect("the size is in bounds");
        let tuning = tuning.with_cave("plain");
        Config { countdown: Duration::from_secs(2), tuning: tuning.into(), ..Config::new(SEED) }
    }

    pub fn new(size: UVec2, config: Config) -> Result<Self, Error> {
        let mut net = VirtualNetwork::new(&GLOAMRUN, Server::new(config), SEED);
        let density = if size.y > TALLEST_PLAIN_PX { 2.0 } else { 1.0 };
        let window = Offscreen::new(size.x, size.y)?.with_density(density);
        Ok(Self {
            id: net.add_client(Client::new(), LinkSpec::PERFECT),
            net,
            presenter: Presenter::new(window.egui(), Audio::silent(), PlayerSettings::default()),
            input: InputState::default(),
            link: LinkSpec::PERFECT,
            recent_servers: None,
            held_seat: None,
            listings: None,
            hub_lists: Vec::new(),
            hosted: None,
            replays: None,
            watching: None,
            prepare_profile: |_| {},
            command: None,
            window,
            painted: Vec::new(),
            texts: Vec::new(),
            store: MemoryStore::default(),
        })
    }

    pub fn client(&self) -> &Client {
        self.net.client(self.id)
    }

    pub fn record_with(&mut self, recorder: &Recorder) {
        self.net.client_mut(self.id).record_to(recorder.blocking_sink());
    }

    /// Connects another player, who is steered through [`net`](Self::net).
    pub fn add_friend(&mut self, name: &str, password: Option<String>) -> ClientId {
        let id = self.net.add_client(Client::new().with_password(password), LinkSpec::PERFECT);
        self.settle().net.client_mut(id).play_as(name);
        self.idle(15);
        id
    }

    /// Opens a character, or makes it, without the screen that lists them.
    pub fn play_as(&mut self, name: &str) -> &mut Self {
        self.net.client_mut(self.id).play_as(name);
        self.wait_for(|stage| *stage == Stage::Camp)
    }

    pub fn ask_as(&mut self, friend: ClientId, request: Request) -> &mut Self {
        self.net.client_mut(friend).request(request);
        self.settle()
    }

    pub fn round(&mut self) -> Option<&mut Round> {
        self.net.server_mut().staging().rounds().next()
    }

    /// Walks into a wild monster of level 2 that has at most this much health left.
    pub fn meet(&mut self, species: &str, hp: u16) -> &mut Self {
        let client = self.client();
        let staged = client.content().zip(client.sight::<Run>()).and_then(|(content, sight)| {
            let species = content.species_id(&species.into())?;
            let wounds = content[species].stats.health.at(2).saturating_sub(hp);
            Some((Wild { wounds, ..Wild::new(species, 2) }, sight.runner.body.position))
        });
        let seat = client.round::<Run>().map(|run| run.briefing.seat);
        if let (Some((wild, here)), Some(seat), Some(round)) = (staged, seat, self.round()) {
            // A player who is placed has moved on, so the last fight's grace runs out.
            round.stage().place(seat, here).add_monster(wild, Temper::Placid, here);
        }
        self.wait_to_see("Flee: ").idle(25)
    }

    /// Asks to close the window, and returns whether it would close.
    pub fn close_window(&mut self) -> bool {
        let now = self.net.client_now(self.id);
        let frame = self.net.client_mut(self.id).take_frame(now);
        self.presenter.screens.may_quit(&frame, self.hosted.as_ref())
    }

    /// Whether the screen has these words, even if it must be scrolled to show them.
    pub fn sees(&self, words: &str) -> bool {
        self.painted.iter().any(|label| label.text.contains(words))
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.strike(key).settle()
    }

    /// Presses a key, and lets only one frame go by.
    pub fn strike(&mut self, key: Key) -> &mut Self {
        self.frame(Self::key_events(key))
    }

    pub fn key_events(key: Key) -> Vec<Event> {
        let physical_key = Some(key);
        let modifiers = Modifiers::NONE;
        let event = |pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
        vec![event(true), event(false)]
    }

    /// Taps a key that a text field does not see.
    pub fn tap_key(&mut self, key: KeyCode) -> &mut Self {
        [true, false].into_iter().for_each(|is_down| self.input.set(key, is_down));
        self.settle()
    }

    /// The middle of the frontmost text that begins with `label`.
    pub fn find(&self, label: &str) -> Option<Pos2> {
        self.texts
            .iter()
            .rev()
            .find(|(text, _)| text.starts_with(label))
            .map(|(_, rect)| rect.center())
    }

    pub fn click_if_shown(&mut self, label: &str) -> &mut Self {
        for _ in 0..MAX_PAGES {
            if self.find(label).is_none() && self.sees(label) {
                self.press(Key::PageDown);
            }
        }
        if let Some(place) = self.find(label) {
            self.click_at(place);
        }
        self
    }

    pub fn click_at(&mut self, pos: Pos2) -> &mut Self {
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let button = PointerButton::Primary;
            let modifiers = Modifiers::NONE;
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.settle()
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.frame(vec![Event::Text(text.to_owned())])
    }

    pub fn tap(&mut self, button: PadButton) -> &mut Self {
        self.input.handle_pad(PadEvent::Pressed(button));
        self.input.handle_pad(PadEvent::Released(button));
        self.idle(3)
    }

    /// Runs frames until `is_done` holds, or for at most half a minute.
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..PATIENCE_FRAMES {
            if is_done(self) {
                break;
            }
            self.frame(Vec::new());
        }
        self
    }

    pub fn wait_to_see(&mut self, words: &str) -> &mut Self {
        self.wait_until(|driver| driver.sees(words))
    }

    pub fn wait_for(&mut self, is_reached: impl Fn(&Stage) -> bool) -> &mut Self {
        self.wait_until(|driver| is_reached(driver.client().stage())).settle()
    }

    pub fn settle(&mut self) -> &mut Self {
        self.idle(5)
    }

    pub fn idle(&mut self, frames: u32) -> &mut Self {
        (0..frames).for_each(|_| _ = self.frame(Vec::new()));
        self
    }

    pub fn frame(&mut self, events: Vec<Event>) -> &mut Self {
        self.net.set_link(self.id, self.link.clone());
        // The network runs in steps shorter than a tick, so that a new cave is emptied before its
        // first tick.
        for _ in 0..4 {
            self.net.run(FRAME / 4);
            self.net
                .server_mut()
                .staging()
                .new_rounds()
                .for_each(|round| _ = round.stage().clear());
        }
        let now = self.net.now();
        while let Some(mut request) = self.net.server_mut().poll_store() {
            if let Query::Open { starting_profile: fresh, .. } = &mut request.query {
                (self.prepare_profile)(fresh);
            }
            self.net.server_mut().handle_store(now, self.store.serve(request));
        }
        self.show(events)
    }

    /// Shows a frame in which no time passes in the game.
    pub fn show(&mut self, events: Vec<Event>) -> &mut Self {
        // A window reports each key to both the game and egui.
        for event in &events {
            if let Event::Key { key, pressed, .. } = event
                && let Some(button) = physical_button(*key)
            {
                self.input.set(button, *pressed);
            }
        }
        let now = self.net.client_now(self.id);
        let client = self.net.client_mut(self.id);
        let frame = match &mut self.watching {
            Some(watching) => {
                watching.update(self.presenter.read_controls(&self.input), now.as_secs_f32());
                self.input.end_frame();
                client.take_frame(now)
            }
            None => begin_frame(&mut self.presenter, &mut self.input, client, now),
        };
        self.lay_out(&frame, events);
        self.net.client_mut(self.id).apply(now, self.presenter.take_intents());
        self
    }

    /// Shows the menus again with every portrait in place.
    pub fn finish_portraits(&mut self) -> &mut Self {
        self.presenter.screens.portraits.finish(self.window.egui());
        self.show(Vec::new())
    }

    fn lay_out(&mut self, client: &ClientFrame, events: Vec<Event>) {
        self.window.run_menus(events, |ui| {
            let lag = &mut self.link;
            let state = match &self.recent_servers {
                _ if let Some(watching) = &mut self.watching => watching.menu_state(),
                _ if let Some(replays) = &self.replays => {
                    MenuState::Replays { page: Some(replays), now_unix_s: 0 }
                }
                Some(favourites) if let Some(listings) = self.listings.clone() => {
                    let hubs = self.hub_lists.clone();
                    MenuState::Finding(FoundGames { listings, hubs, favourites, lan_problem: None })
                }
                Some(recent_servers) => {
                    MenuState::Title { recent_servers, held_seat: self.held_seat.as_ref() }
                }
                None => {
                    MenuState::Playing { client, server: None, hosted: self.hosted.as_ref(), lag }
                }
            };
            self.command = self.presenter.menus(ui, state).or(self.command.take());
            self.painted = PaintedText::all(ui.ctx());
        });
        let visible =
            self.painted.iter().filter_map(|label| Some((label.text.clone(), label.visible()?)));
        self.texts = visible.collect();
    }
}

fn physical_button(key: Key) -> Option<PhysicalButton> {
    let name = key.name();
    let spellings = [format!("Key{name}"), format!("Digit{name}"), format!("{key:?}")];
    spellings.iter().find_map(|spelling| PhysicalButton::named(spelling))
}
