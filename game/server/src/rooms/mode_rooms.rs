//! The rooms of one mode, and a trait that lets [`Rooms`](super::Rooms) treat all modes alike.

use std::collections::VecDeque;
use std::sync::Arc;

use gloam_netcode::transport::Identity;
use gloam_netcode::{Malformed, Tick};
use gloam_protocol::ModeRequest;
use gloam_rules::Seat;
use slotmap::SecondaryMap;

use super::game_mode::{GameMode, Opening, SeatInfo, SharedState};
use super::link::InputDatagram;
use super::pending_room::{MapWorker, PendingRoom};
use super::room::{Room, RoomCommand, SnapshotBuffers};
use super::{RoomEvent, SendSnapshot};
use crate::Config;
use crate::entrant::Entrant;
use crate::seat_address::{RoomKey, SeatAddress};
use crate::vacancies::Side;

pub(crate) struct ModeRooms<G: GameMode> {
    rooms: SecondaryMap<RoomKey, Room<G>>,
    /// The rooms whose games are still being built.
    pending: SecondaryMap<RoomKey, PendingRoom<G>>,
    pub shared: G::Shared,
    snapshot_buffers: SnapshotBuffers,
}

impl<G: GameMode> Default for ModeRooms<G> {
    fn default() -> Self {
        Self {
            rooms: SecondaryMap::new(),
            pending: SecondaryMap::new(),
            shared: G::Shared::default(),
            snapshot_buffers: SnapshotBuffers::default(),
        }
    }
}

impl<G: GameMode> ModeRooms<G> {
    pub fn games_mut(&mut self) -> impl Iterator<Item = &mut G> {
        self.rooms.values_mut().map(Room::game_mut)
    }
}

/// A [`ModeRooms`] without its type parameter. Most methods call the [`Room`] method of the same
/// name, and do nothing if `key` names no open room.
pub(crate) trait AnyModeRooms {
    fn is_run(&self) -> bool;
    fn check_entry(&self, entrant: &Entrant, config: &Config) -> Result<(), String>;
    fn open(
        &mut self,
        key: RoomKey,
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        map_worker: Option<&MapWorker>,
        events: &mut VecDeque<RoomEvent>,
    );
    fn handle(&mut self, key: RoomKey, command: RoomCommand, events: &mut VecDeque<RoomEvent>);
    fn request(
        &mut self,
        key: RoomKey,
        player: Identity,
        request: ModeRequest,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String>;
    fn input(&mut self, to: SeatAddress, input: &InputDatagram) -> Result<(), Malformed>;
    fn tick(
        &mut self,
        key: RoomKey,
        tick: Tick,
        send: Option<&mut SendSnapshot>,
        events: &mut VecDeque<RoomEvent>,
    );
    fn seat_of(&self, key: RoomKey, player: Identity) -> Option<Seat>;
    fn empty_sides(&self) -> Vec<Side>;
    fn sides(&self, key: RoomKey) -> Vec<Side>;
    fn seat_info(&self, key: RoomKey, player: Identity) -> Option<SeatInfo>;
    fn followed_by(&self, key: RoomKey, player: Identity) -> Option<Identity>;
    fn audience(&self, key: RoomKey, player: Identity, allies_only: bool) -> Vec<Identity>;
    fn is_deserted(&self, key: RoomKey) -> bool;
    fn remove(&mut self, key: RoomKey);
    fn tick_shared(&mut self);
    fn is_idle(&self) -> bool;
}

impl<G: GameMode> AnyModeRooms for ModeRooms<G> {
    fn is_run(&self) -> bool {
        G::IS_RUN
    }

    fn check_entry(&self, entrant: &Entrant, config: &Config) -> Result<(), String> {
        G::check_entry(entrant, config)
    }

    fn open(
        &mut self,
        key: RoomKey,
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        map_worker: Option<&MapWorker>,
        events: &mut VecDeque<RoomEvent>,
    ) {
        let game = match (G::open(config, seed, entrants, &self.shared), map_worker) {
            (Opening::Now(game), _) => game,
            (Opening::Slowly(make), None) => make(),
            (Opening::Slowly(make), Some(map_worker)) => {
                self.pending.insert(key, PendingRoom::begin(make, entrants, map_worker));
                return;
            }
        };
        self.rooms.insert(key, Room::open(game, entrants, events));
    }

    fn handle(&mut self, key: RoomKey, command: RoomCommand, events: &mut VecDeque<RoomEvent>) {
        if let Some(room) = self.rooms.get_mut(key) {
            room.handle(command, &mut self.shared, events);
        } else if let Some(pending) = self.pending.get_mut(key) {
            pending.defer(&command, events);
        }
    }

    fn request(
        &mut self,
        key: RoomKey,
        player: Identity,
        request: ModeRequest,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String> {
        match self.rooms.get_mut(key) {
            Some(room) => room.request(player, request, events),
            None => Ok(()),
        }
    }

    fn input(&mut self, to: SeatAddress, input: &InputDatagram) -> Result<(), Malformed> {
        match self.rooms.get_mut(to.room).and_then(|room| room.link(to.seat, input.peer)) {
            Some(link) => link.receive(input),
            None => Ok(()),
        }
    }

    fn tick(
        &mut self,
        key: RoomKey,
        tick: Tick,
        send: Option<&mut SendSnapshot>,
        events: &mut VecDeque<RoomEvent>,
    ) {
        if let Some(room) = self.rooms.get_mut(key) {
            room.tick(tick, send, &mut self.snapshot_buffers, &mut self.shared, events);
        } else if let Some(pending) = self.pending.get_mut(key)
            && let Some(room) = pending.try_open(&mut self.shared, events)
        {
            self.pending.remove(key);
            self.rooms.insert(key, room);
        }
    }

    fn seat_of(&self, key: RoomKey, player: Identity) -> Option<Seat> {
        self.rooms.get(key)?.seat_of(player)
    }

    fn empty_sides(&self) -> Vec<Side> {
        G::empty_sides()
    }

    fn sides(&self, key: RoomKey) -> Vec<Side> {
        self.rooms.get(key).map(Room::sides).unwrap_or_default()
    }

    fn seat_info(&self, key: RoomKey, player: Identity) -> Option<SeatInfo> {
        self.rooms.get(key)?.seat_info(player)
    }

    fn followed_by(&self, key: RoomKey, player: Identity) -> Option<Identity> {
        self.rooms.get(key)?.followed_by(player)
    }

    fn audience(&self, key: RoomKey, player: Identity, allies_only: bool) -> Vec<Identity> {
        self.rooms.get(key).map(|room| room.audience(player, allies_only)).unwrap_or_default()
    }

    fn is_deserted(&self, key: RoomKey) -> bool {
        match self.rooms.get(key) {
            Some(room) => room.is_deserted(),
            None => !self.pending.contains_key(key),
        }
    }

    fn remove(&mut self, key: RoomKey) {
        self.rooms.remove(key);
        self.pending.remove(key);
    }

    fn tick_shared(&mut self) {
        self.shared.tick();
    }

    fn is_idle(&self) -> bool {
        self.shared.is_idle()
    }
}
