//! Runs every room, tracks who is in which, and keeps a failure in one room from reaching the
//! others.

mod deadlines;
mod game_mode;
mod isolation;
mod link;
mod look_alikes;
mod mode_rooms;
mod modes;
mod participant;
mod pending_room;
mod queries;
mod room;
mod room_event;
mod seat_steps;
mod seats;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::IndexMut;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{Identity, PeerId};
use gloam_netcode::{InputProgress, Tick};
use gloam_protocol::{Mode, ModeRequest, ModeSight, Reply};
use gloam_rules::Vec2;
use rand::RngExt;
use rand::rngs::StdRng;
use slotmap::SlotMap;

pub(crate) use self::link::InputDatagram;
use self::mode_rooms::AnyModeRooms;
use self::modes::Modes;
pub use self::modes::RunningGames;
pub use self::pending_room::MapWorker;
use self::room::RoomCommand;
pub(crate) use self::room_event::RoomEvent;
use crate::Config;
use crate::entrant::Entrant;
use crate::room_id::RoomId;
use crate::seat_address::RoomKey;

/// Sends one snapshot on a connection.
pub(crate) type SendSnapshot<'a> = dyn FnMut(PeerId, &[u8], &SnapshotSource) + 'a;
/// Returns what a snapshot was made from. It is called only if the connection is being recorded.
pub(crate) type SnapshotSource<'a> = dyn Fn() -> (ModeSight<'a>, InputProgress) + 'a;

/// The rooms of every mode.
///
/// Put players in a room with [`open`](Self::open), [`backfill`](Self::backfill) or
/// [`follow`](Self::follow), and then [`connect`](Self::connect) each of them. Pass on what they
/// send with [`input`](Self::input) and [`request`](Self::request). Call [`tick`](Self::tick) on
/// each tick, and [`update`](Self::update) for the deadlines. After any call drain
/// [`poll_event`](Self::poll_event).
///
/// Each `Seated` event is followed by exactly one `Exited`, and a room closes when its last player
/// exits. Every call that changes a room catches a panic, which voids only that room.
pub(crate) struct Rooms<M = Modes> {
    config: Arc<Config>,
    seeds: StdRng,
    modes: M,
    /// Generates maps on another thread. Without a worker, a map is generated when its room opens.
    map_worker: Option<MapWorker>,
    running: SlotMap<RoomKey, RunningRoom>,
    /// The running rooms, oldest first.
    keys: BTreeMap<RoomId, RoomKey>,
    next_id: RoomId,
    /// The oldest room that takes latecomers. Older rooms use tuning or content that has since been
    /// reloaded, which players in camp no longer have.
    first_to_backfill: RoomId,
    /// Every player who is in a room, whether they play or follow.
    seats: BTreeMap<Identity, Seating>,
    /// The seats that are kept for disconnected players, by the time at which each is given up.
    kept_seats: BTreeSet<(Duration, Identity)>,
    /// A kept seat that expires by this time was lost because the server froze, so its run is void.
    excused_until: Option<Duration>,
    /// During a drain, the time at which the remaining rooms are ended.
    deadline: Option<Duration>,
    events: VecDeque<RoomEvent>,
}

#[derive(Clone, Copy)]
struct RunningRoom {
    id: RoomId,
    mode: Mode,
}

/// Where one player is.
struct Seating {
    room: RoomKey,
    is_following: bool,
    /// When the seat is given up, if the player is disconnected.
    kept_until: Option<Duration>,
}

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    pub fn new(config: Arc<Config>, seeds: StdRng) -> Self {
        Self {
            config,
            seeds,
            modes: M::default(),
            map_worker: None,
            running: SlotMap::with_key(),
            keys: BTreeMap::new(),
            next_id: RoomId(1),
            first_to_backfill: RoomId(1),
            seats: BTreeMap::new(),
            kept_seats: BTreeSet::new(),
            excused_until: None,
            deadline: None,
            events: VecDeque::new(),
        }
    }

    pub fn set_map_worker(&mut self, map_worker: MapWorker) {
        self.map_worker = Some(map_worker);
    }

    /// Sets the id of the first room. Call it before any room opens.
    pub fn set_first_id(&mut self, first: RoomId) {
        self.next_id = first;
    }

    /// Checks that a character may play the mode. An error is the refusal.
    pub fn check_entry(&self, mode: Mode, entrant: &Entrant) -> Result<(), String> {
        self.modes[mode].check_entry(entrant, &self.config)
    }

    /// Opens a room. If the queue gave up waiting for `min_players`, bots make up that number.
    pub fn open(&mut self, mode: Mode, entrants: &[Entrant]) {
        let id = self.next_id;
        let seed = self.seeds.random();
        let mut config = self.config.clone();
        if config.fill < config.min_players && entrants.len() < config.min_players.into() {
            Arc::make_mut(&mut config).fill = config.min_players;
        }
        tracing::info!(room = id.0, %mode, players = entrants.len(), "room opened");
        self.next_id = RoomId(id.0 + 1);
        let key = self.running.insert(RunningRoom { id, mode });
        self.keys.insert(id, key);
        for entrant in entrants {
            self.seat(entrant.player, key, false);
        }
        let map_worker = self.map_worker.take();
        self.guard(key, |rooms, events| {
            rooms.open(key, &config, seed, entrants, map_worker.as_ref(), events)
        });
        self.map_worker = map_worker;
    }

    /// Adds latecomers to a running room. If that room has closed, they get a new room instead.
    pub fn backfill(&mut self, mode: Mode, id: RoomId, entrants: &[Entrant]) {
        let Some(&key) = self.keys.get(&id) else {
            self.open(mode, entrants);
            return;
        };
        for entrant in entrants {
            self.seat(entrant.player, key, false);
        }
        self.command(key, RoomCommand::Admit(entrants));
    }

    /// Lets a player who is in no room watch from a friend's seat. Ask
    /// [`check_followable`](Self::check_followable) first.
    pub fn follow(&mut self, player: Identity, friend: Identity) {
        let Some(&Seating { room, .. }) = self.seats.get(&friend) else { return };
        self.seat(player, room, true);
        self.command(room, RoomCommand::Follow { player, friend });
    }

    /// Whether the mode puts the character at stake.
    pub fn is_run(&self, mode: Mode) -> bool {
        self.modes[mode].is_run()
    }

    pub fn leave_party(&mut self, player: Identity) {
        self.command_room_of(player, RoomCommand::LeaveParty(player));
    }

    /// Pauses or resumes a solo game, and never pauses any other. A new connection also resumes it.
    pub fn pause(&mut self, player: Identity, is_paused: bool) {
        self.command_room_of(player, RoomCommand::Pause(is_paused && self.config.solo));
    }

    pub fn rename(&mut self, player: Identity, name: &str) {
        self.command_room_of(player, RoomCommand::Rename(player, name));
    }

    pub fn ping(&mut self, player: Identity, place: Vec2) {
        self.command_room_of(player, RoomCommand::Ping(player, place));
    }

    /// Passes a request to the player's room, and sends the answer.
    pub fn request(&mut self, player: Identity, request: ModeRequest) {
        let room = self.seats.get(&player).map(|seating| seating.room);
        let outcome = room.and_then(|key| {
            self.guard(key, |rooms, events| rooms.request(key, player, request, events))
        });
        let result = outcome.unwrap_or(Ok(()));
        self.events.push_back(RoomEvent::Send(player, Reply::answer(result)));
    }

    /// Advances every room by one tick. Snapshots are made only if there is a way to `send` them.
    pub fn tick(&mut self, tick: Tick, mut send: Option<&mut SendSnapshot>) {
        for key in self.oldest_first() {
            self.guard(key, |rooms, events| rooms.tick(key, tick, send.as_deref_mut(), events));
        }
        for mode in Mode::ALL {
            self.modes[mode].tick_shared();
        }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.events.pop_front()
    }

    /// Takes new settings. A room that is running keeps the settings that it opened with.
    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
    }

    /// Stops the rooms that are running now from taking latecomers and followers.
    pub fn end_backfill(&mut self) {
        self.first_to_backfill = self.next_id;
    }

    pub fn count(&self) -> usize {
        self.running.len()
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty() && Mode::ALL.into_iter().all(|mode| self.modes[mode].is_idle())
    }

    fn oldest_first(&self) -> Vec<RoomKey> {
        self.keys.values().copied().collect()
    }

    /// Gives a command to the room that a player is in, if there is one.
    fn command_room_of(&mut self, player: Identity, command: RoomCommand) {
        if let Some(seating) = self.seats.get(&player) {
            self.command(seating.room, command);
        }
    }

    fn command(&mut self, key: RoomKey, command: RoomCommand) {
        self.guard(key, |rooms, events| rooms.handle(key, command, events));
    }
}
