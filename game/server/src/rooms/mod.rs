//! Runs every room, knows who has a seat in which, and keeps one room's failure from the rest.

mod game_mode;
mod look_alikes;
mod mode_rooms;
mod modes;
mod participant;
mod queries;
mod room;
mod site;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::IndexMut;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::Tick;
use gloam_netcode::transport::{Identity, PathState};
use gloam_protocol::{ChatLine, Mode, ModeRequest, Reply};
use gloam_rules::Vec2;
use rand::RngExt;
use rand::rngs::StdRng;

use self::mode_rooms::AnyModeRooms;
use self::modes::Modes;
pub use self::modes::RunningGames;
use self::room::RoomCommand;
pub use self::site::MapWorker;
use crate::Config;
use crate::entrant::{Entrant, Exit};
use crate::vacancies::RoomId;

const ROOM_FAILED: &str = "The server failed in that round. It is void, and you have lost nothing.";
const OUT_OF_TIME: &str = "The server had to stop. That round is void, and you have lost nothing.";
const NOT_THEIR_FAULT: &str = "That run is void, and you have lost nothing.";
/// The longest that the transport takes to call a silent link lost.
const MAX_SILENCE: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub(crate) enum RoomEvent {
    Send(Identity, Reply),
    Snapshot(Identity, Vec<u8>),
    /// The seat waits for [`Rooms::connect`]. In a run, the character is at stake.
    Seated {
        player: Identity,
        mode: Mode,
        is_run: bool,
    },
    /// A follower now sees from another seat, or a room is ready at last. Either waits for
    /// [`Rooms::connect`].
    Redirected(Identity),
    Exited(Identity, Exit),
    BotSaid(Vec<Identity>, ChatLine),
    /// The player sent a datagram that cannot be read, for this reason.
    BadInput(Identity, String),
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
    workshop: Option<MapWorker>,
    running: BTreeMap<RoomId, Mode>,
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

struct Seating {
    room: RoomId,
    is_following: bool,
    kept_until: Option<Duration>,
}

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    pub fn new(config: Arc<Config>, seeds: StdRng) -> Self {
        Self {
            config,
            seeds,
            modes: M::default(),
            workshop: None,
            running: BTreeMap::new(),
            next_id: RoomId(1),
            first_to_backfill: RoomId(1),
            seats: BTreeMap::new(),
            kept_seats: BTreeSet::new(),
            excused_until: None,
            deadline: None,
            events: VecDeque::new(),
        }
    }

    pub fn set_workshop(&mut self, workshop: MapWorker) {
        self.workshop = Some(workshop);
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
        self.running.insert(id, mode);
        entrants.iter().for_each(|entrant| self.seat(entrant.player, id, mode, false));
        let workshop = self.workshop.take();
        self.guard(id, |rooms, events| {
            rooms.open(id, &config, seed, entrants, workshop.as_ref(), events)
        });
        self.workshop = workshop;
    }

    /// If the room that had the vacancy has failed since, a new one takes its place.
    pub fn backfill(&mut self, mode: Mode, id: RoomId, entrants: &[Entrant]) {
        if !self.running.contains_key(&id) {
            return self.open(mode, entrants);
        }
        entrants.iter().for_each(|entrant| self.seat(entrant.player, id, mode, false));
        _ = self.command(id, RoomCommand::Admit(entrants));
    }

    /// For a player who is in no room. An error is the refusal that they read.
    pub fn follow(&mut self, player: Identity, friend: Identity) -> Result<(), &'static str> {
        let room = self.room_and_mode(friend).filter(|_| self.seat_info(friend).is_some());
        let (id, mode) = room.ok_or("They are not playing in a round.")?;
        if id < self.first_to_backfill {
            return Err(
                "That round runs by the server's older settings, so it cannot be followed.",
            );
        }
        self.seat(player, id, mode, true);
        _ = self.command(id, RoomCommand::Follow { player, friend });
        Ok(())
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

    /// Hands a player's seat to their newest connection, from the tick after `start`.
    pub fn connect(&mut self, player: Identity, path: PathState, start: Tick) {
        self.keep_seat(player, None);
        _ = self.command_room_of(player, RoomCommand::Connect { player, path, start });
    }

    /// Their seat is kept for `grace`.
    pub fn disconnect(&mut self, now: Duration, player: Identity, grace: Duration) {
        if grace.is_zero() {
            return self.leave(player);
        }
        self.keep_seat(player, Some(now + grace));
        _ = self.command_room_of(player, RoomCommand::Disconnect(player));
    }

    /// A player without a seat is ignored, since inputs still arrive after a run has ended.
    pub fn input(
        &mut self,
        player: Identity,
        path: PathState,
        datagram: &[u8],
        ticks_since_tick: f32,
    ) {
        let input = RoomCommand::Input { player, path, datagram, ticks_since_tick };
        if let Err(error) = self.command_room_of(player, input) {
            self.events.push_back(RoomEvent::BadInput(player, error));
        }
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

    pub fn tick(&mut self, tick: Tick, sends_snapshots: bool) {
        for id in Vec::from_iter(self.running.keys().copied()) {
            _ = self.command(id, RoomCommand::Tick { tick, sends_snapshots });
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
            while let Some(&id) = self.running.keys().next() {
                self.void(id, OUT_OF_TIME);
            }
        }
    }

    /// For a server that must stop. Ends each match on its score, and logs every room that is cut
    /// short. The rooms that remain are those whose runs will be void.
    pub fn end_early(&mut self) {
        for (id, mode) in self.running.clone() {
            let players = self.seats.values().filter(|seating| seating.room == id).count();
            _ = self.command(id, RoomCommand::EndEarly);
            let outcome =
                if self.running.contains_key(&id) { "void" } else { "ended on its score" };
            tracing::warn!(room = id.0, %mode, players, outcome, "a stop cut a room short");
        }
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
        Vec::from_iter(self.running.keys().copied()).into_iter().for_each(|id| self.close(id));
        self.seats.clear();
        self.kept_seats.clear();
    }

    pub fn count(&self) -> usize {
        self.running.len()
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty() && Mode::ALL.into_iter().all(|mode| self.modes[mode].is_idle())
    }

    fn seat(&mut self, player: Identity, room: RoomId, mode: Mode, is_following: bool) {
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

    fn command(&mut self, id: RoomId, command: RoomCommand) -> Result<(), String> {
        self.guard(id, |rooms, events| rooms.handle(id, command, events)).unwrap_or(Ok(()))
    }

    /// Runs `work` for a room, which a panic voids.
    fn guard<T>(
        &mut self,
        id: RoomId,
        work: impl FnOnce(&mut dyn AnyModeRooms, &mut VecDeque<RoomEvent>) -> T,
    ) -> Option<T> {
        let mode = *self.running.get(&id)?;
        let first_event = self.events.len();
        let result =
            catch_unwind(AssertUnwindSafe(|| work(&mut self.modes[mode], &mut self.events)));
        for index in first_event..self.events.len() {
            if let RoomEvent::Exited(player, _) = self.events[index] {
                self.unseat(player);
            }
        }
        if result.is_err() {
            tracing::error!(room = id.0, "a room failed, and its runs are void");
            self.void(id, ROOM_FAILED);
        } else if self.modes[mode].is_deserted(id) {
            tracing::info!(room = id.0, "room closed");
            self.close(id);
        }
        result.ok()
    }

    /// Ends a room as if it had never begun. The room itself may be past asking.
    fn void(&mut self, id: RoomId, reason: &'static str) {
        self.close(id);
        self.events.push_back(RoomEvent::Voided);
        let inside = self.seats.iter().filter(|(_, seating)| seating.room == id);
        for player in Vec::from_iter(inside.map(|(&player, _)| player)) {
            self.unseat(player);
            self.events.push_back(RoomEvent::Exited(player, Exit::Void { reason }));
        }
    }

    fn close(&mut self, id: RoomId) {
        if let Some(mode) = self.running.remove(&id) {
            self.modes[mode].remove(id);
        }
    }
}
