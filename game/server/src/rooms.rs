//! Runs every room, knows who has a seat in which, and keeps one room's failure from the rest.

mod game_mode;
mod look_alikes;
mod mode_rooms;
mod modes;
mod participant;
mod pending_room;
mod queries;
mod room;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::IndexMut;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{Identity, MAX_SILENCE, PathState, PeerId};
use gloam_netcode::{InputProgress, Malformed, Tick};
use gloam_protocol::{ChatLine, Mode, ModeRequest, ModeSight, Reply};
use gloam_rules::Vec2;
use rand::RngExt;
use rand::rngs::StdRng;
use slotmap::SlotMap;

use self::mode_rooms::AnyModeRooms;
use self::modes::Modes;
pub use self::modes::RunningGames;
pub(crate) use self::participant::InputDatagram;
pub use self::pending_room::MapWorker;
use self::room::RoomCommand;
use crate::Config;
use crate::entrant::{Entrant, Exit};
use crate::seat_address::{RoomKey, SeatAddress};
use crate::vacancies::RoomId;

const ROOM_FAILED: &str = "The server failed in that round. It is void, and you have lost nothing.";
const OUT_OF_TIME: &str = "The server had to stop. That round is void, and you have lost nothing.";
const NOT_THEIR_FAULT: &str = "That run is void, and you have lost nothing.";

/// Sends one snapshot on a connection.
pub(crate) type SendSnapshot<'a> = dyn FnMut(PeerId, &[u8], &SnapshotSource) + 'a;
/// Returns what a snapshot was made from. It is called only if the connection is being recorded.
pub(crate) type SnapshotSource<'a> = dyn Fn() -> (ModeSight<'a>, InputProgress) + 'a;

#[derive(Debug, PartialEq)]
pub(crate) enum RoomEvent {
    Send(Identity, Reply),
    /// The seat waits for [`Rooms::connect`]. In a run, the character is at stake.
    Seated {
        player: Identity,
        mode: Mode,
        is_run: bool,
    },
    /// A follower now sees from another seat, or a room is ready at last. Either waits for
    /// [`Rooms::connect`].
    NeedsLink(Identity),
    Exited(Identity, Exit),
    BotSaid(Vec<Identity>, ChatLine),
    /// A room was voided. Its exits follow.
    Voided,
}

/// The rooms of every mode.
///
/// Seat players with [`open`](Self::open), [`backfill`](Self::backfill) or [`follow`](Self::follow), then
/// [`connect`](Self::connect) each. Feed it with [`input`](Self::input) and
/// [`request`](Self::request), call [`tick`](Self::tick) on each tick and [`update`](Self::update)
/// for the deadlines. After any call drain [`poll_event`](Self::poll_event).
///
/// Each `Seated` is followed by exactly one `Exited`, and a room closes with its last. All that
/// changes a room goes through [`guard`](Self::guard), so a panic voids that room alone.
pub(crate) struct Rooms<M = Modes> {
    config: Arc<Config>,
    seeds: StdRng,
    modes: M,
    /// Without one, a game is made at once.
    map_worker: Option<MapWorker>,
    running: SlotMap<RoomKey, RunningRoom>,
    /// The running rooms, oldest first.
    keys: BTreeMap<RoomId, RoomKey>,
    next_id: RoomId,
    /// Older rooms run by rules that players in camp no longer have.
    first_to_backfill: RoomId,
    seats: BTreeMap<Identity, Seating>,
    /// When each seat that is kept for a dropped link is given up.
    kept_seats: BTreeSet<(Duration, Identity)>,
    /// A kept seat that is given up by this time was lost through a freeze of the server.
    excused_until: Option<Duration>,
    /// When the rooms still running are cut short.
    deadline: Option<Duration>,
    events: VecDeque<RoomEvent>,
}

#[derive(Clone, Copy)]
struct RunningRoom {
    id: RoomId,
    mode: Mode,
}

struct Seating {
    room: RoomKey,
    is_following: bool,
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

    /// For a server that has opened none.
    pub fn number_from(&mut self, first: RoomId) {
        self.next_id = first;
    }

    /// Whether the mode takes this character, or the refusal that its player reads.
    pub fn check_entry(&self, mode: Mode, entrant: &Entrant) -> Result<(), String> {
        self.modes[mode].check_entry(entrant, &self.config)
    }

    /// Bots make up for a queue that gave up waiting for the least number.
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

    /// If the room that had the vacancy has failed since, a new one takes its place.
    pub fn backfill(&mut self, mode: Mode, id: RoomId, entrants: &[Entrant]) {
        let Some(&key) = self.keys.get(&id) else {
            self.open(mode, entrants);
            return;
        };
        for entrant in entrants {
            self.seat(entrant.player, key, false);
        }
        _ = self.command(key, RoomCommand::Admit(entrants));
    }

    /// Lets a player who is in no room watch from a friend's seat. Ask
    /// [`check_followable`](Self::check_followable) first.
    pub fn follow(&mut self, player: Identity, friend: Identity) {
        let Some(&Seating { room, .. }) = self.seats.get(&friend) else { return };
        self.seat(player, room, true);
        _ = self.command(room, RoomCommand::Follow { player, friend });
    }

    pub fn is_run(&self, mode: Mode) -> bool {
        self.modes[mode].is_run()
    }

    pub fn leave_party(&mut self, player: Identity) {
        _ = self.command_room_of(player, RoomCommand::LeaveParty(player));
    }

    /// It lasts until the player says otherwise, or comes on a new connection.
    pub fn pause(&mut self, player: Identity, is_paused: bool) {
        _ = self.command_room_of(player, RoomCommand::Pause(is_paused));
    }

    pub fn rename(&mut self, player: Identity, name: &str) {
        _ = self.command_room_of(player, RoomCommand::Rename(player, name));
    }

    pub fn ping(&mut self, player: Identity, place: Vec2) {
        _ = self.command_room_of(player, RoomCommand::Ping(player, place));
    }

    /// Links a player's seat to their newest connection, from the tick after `start`. Returns the
    /// address for that connection's inputs.
    pub fn connect(
        &mut self,
        player: Identity,
        peer: PeerId,
        path: PathState,
        start: Tick,
    ) -> Option<SeatAddress> {
        self.keep_seat(player, None);
        _ = self.command_room_of(player, RoomCommand::Connect { player, peer, path, start });
        let (room, mode) = self.room_and_mode(player)?;
        Some(SeatAddress { mode, room, seat: self.modes[mode].seat_of(room, player) })
    }

    /// Their seat is kept for `grace`.
    pub fn disconnect(&mut self, now: Duration, player: Identity, grace: Duration) {
        if grace.is_zero() {
            return self.leave(player);
        }
        self.keep_seat(player, Some(now + grace));
        _ = self.command_room_of(player, RoomCommand::Disconnect(player));
    }

    /// Gives an input to its seat, and returns an error if the input cannot be read.
    ///
    /// Inputs still arrive after a run has ended, and those are ignored. A panic voids the room,
    /// which is the only way for an input to cause an event.
    pub fn input(&mut self, to: SeatAddress, input: &InputDatagram) -> Result<(), Malformed> {
        let rooms = &mut self.modes[to.mode];
        catch_unwind(AssertUnwindSafe(|| rooms.input(to, input))).unwrap_or_else(|_| {
            self.void_failed(to.room);
            Ok(())
        })
    }

    pub fn request(&mut self, player: Identity, request: ModeRequest) {
        let result = self.command_room_of(player, RoomCommand::Request(player, request));
        self.events.push_back(RoomEvent::Send(player, Reply::answer(result)));
    }

    pub fn request_leave(&mut self, player: Identity) {
        self.leave(player);
        self.events.push_back(RoomEvent::Send(player, Reply::Done));
    }

    pub fn leave(&mut self, player: Identity) {
        _ = self.command_room_of(player, RoomCommand::Leave(player));
    }

    /// Takes a player out of their room against their will. A run is then void, and no defeat.
    pub fn release(&mut self, player: Identity) {
        let is_in_run = self.room_and_mode(player).is_some_and(|(_, mode)| self.is_run(mode));
        if !is_in_run || !self.has_seat(player) {
            return self.leave(player);
        }
        _ = self.command_room_of(player, RoomCommand::Forget(player));
        // The room may have failed in that, and so have voided the run already.
        if self.is_inside(player) {
            self.unseat(player);
            self.events
                .push_back(RoomEvent::Exited(player, Exit::Void { reason: NOT_THEIR_FAULT }));
        }
    }

    /// The server has been frozen for so long that its players' links have timed out. Those who do
    /// not come back from that lose nothing.
    pub fn excuse_absences(&mut self, now: Duration) {
        if !self.running.is_empty() {
            self.excused_until = Some(now + MAX_SILENCE + self.config.grace);
        }
    }

    /// Advances every room by one tick. Snapshots are made only if there is a way to `send` them.
    pub fn tick(&mut self, tick: Tick, mut send: Option<&mut SendSnapshot>) {
        for key in self.oldest_first() {
            self.guard(key, |rooms, events| rooms.tick(key, tick, send.as_deref_mut(), events));
        }
        Mode::ALL.into_iter().for_each(|mode| self.modes[mode].tick_shared());
    }

    pub fn update(&mut self, now: Duration) {
        while let Some(&(_, player)) = self.kept_seats.first().filter(|it| it.0 <= now) {
            self.kept_seats.pop_first();
            match self.excused_until {
                Some(until) if now <= until => self.release(player),
                _ => self.leave(player),
            }
        }
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.end_early();
            for key in self.oldest_first() {
                self.void(key, OUT_OF_TIME);
            }
        }
    }

    /// For a server that must stop. Ends each match on its score, and logs every room that is cut
    /// short. The rooms that remain are those whose runs will be void.
    pub fn end_early(&mut self) {
        let mut players_by_room = BTreeMap::<RoomKey, usize>::new();
        for seating in self.seats.values() {
            *players_by_room.entry(seating.room).or_default() += 1;
        }
        for (key, players) in players_by_room {
            let RunningRoom { id, mode } = self.running[key];
            _ = self.command(key, RoomCommand::EndEarly);
            let outcome =
                if self.running.contains_key(key) { "void" } else { "ended on its score" };
            tracing::warn!(room = id.0, %mode, players, outcome, "a stop cut a room short");
        }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.events.pop_front()
    }

    /// For the rooms that open from now on.
    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
    }

    /// The rooms that are running now take no more latecomers.
    pub fn end_backfill(&mut self) {
        self.first_to_backfill = self.next_id;
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    pub fn set_deadline(&mut self, deadline: Option<Duration>) {
        self.deadline = deadline;
    }

    /// Forgets every room, with no events.
    pub fn shut_down(&mut self) {
        for key in self.oldest_first() {
            self.close(key);
        }
        self.seats.clear();
        self.kept_seats.clear();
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

    fn seat(&mut self, player: Identity, room: RoomKey, is_following: bool) {
        let mode = self.running[room].mode;
        self.seats.insert(player, Seating { room, is_following, kept_until: None });
        let is_run = self.modes[mode].is_run() && !is_following;
        self.events.push_back(RoomEvent::Seated { player, mode, is_run });
    }

    fn unseat(&mut self, player: Identity) {
        self.keep_seat(player, None);
        self.seats.remove(&player);
    }

    fn keep_seat(&mut self, player: Identity, until: Option<Duration>) {
        let Some(seating) = self.seats.get_mut(&player) else { return };
        if let Some(earlier) = std::mem::replace(&mut seating.kept_until, until) {
            self.kept_seats.remove(&(earlier, player));
        }
        self.kept_seats.extend(until.map(|until| (until, player)));
    }

    fn command_room_of(&mut self, player: Identity, command: RoomCommand) -> Result<(), String> {
        let Some(seating) = self.seats.get(&player) else { return Ok(()) };
        self.command(seating.room, command)
    }

    fn command(&mut self, key: RoomKey, command: RoomCommand) -> Result<(), String> {
        self.guard(key, |rooms, events| rooms.handle(key, command, events)).unwrap_or(Ok(()))
    }

    /// Runs `work` for a room, and closes the room if its last player has left. A panic voids it.
    fn guard<T>(
        &mut self,
        key: RoomKey,
        work: impl FnOnce(&mut dyn AnyModeRooms, &mut VecDeque<RoomEvent>) -> T,
    ) -> Option<T> {
        let RunningRoom { id, mode } = *self.running.get(key)?;
        let first_event = self.events.len();
        let result =
            catch_unwind(AssertUnwindSafe(|| work(&mut self.modes[mode], &mut self.events)));
        for index in first_event..self.events.len() {
            if let RoomEvent::Exited(player, _) = self.events[index] {
                self.unseat(player);
            }
        }
        if result.is_err() {
            self.void_failed(key);
        } else if self.modes[mode].is_deserted(key) {
            tracing::info!(room = id.0, "room closed");
            self.close(key);
        }
        result.ok()
    }

    fn void_failed(&mut self, key: RoomKey) {
        tracing::error!(room = self.running[key].id.0, "a room failed, and its runs are void");
        self.void(key, ROOM_FAILED);
    }

    /// Ends a room as if it had never begun. It asks the room nothing, since that may have panicked.
    fn void(&mut self, key: RoomKey, reason: &'static str) {
        self.close(key);
        self.events.push_back(RoomEvent::Voided);
        let inside = self.seats.iter().filter(|(_, seating)| seating.room == key);
        for player in Vec::from_iter(inside.map(|(&player, _)| player)) {
            self.unseat(player);
            self.events.push_back(RoomEvent::Exited(player, Exit::Void { reason }));
        }
    }

    fn close(&mut self, key: RoomKey) {
        if let Some(RunningRoom { id, mode }) = self.running.remove(key) {
            self.keys.remove(&id);
            self.modes[mode].remove(key);
        }
    }
}
