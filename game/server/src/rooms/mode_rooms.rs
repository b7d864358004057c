//! The rooms of one mode, behind a trait that hides which.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use gloam_netcode::transport::Identity;

use super::RoomEvent;
use super::game_mode::{GameMode, Opening, SeatInfo, SharedState};
use super::room::{Room, RoomCommand};
use super::site::{MapWorker, PendingRoom};
use crate::Config;
use crate::entrant::Entrant;
use crate::vacancies::{RoomId, Side};

pub(crate) struct ModeRooms<G: GameMode> {
    rooms: BTreeMap<RoomId, Room<G>>,
    sites: BTreeMap<RoomId, PendingRoom<G>>,
    pub shared: G::Shared,
}

impl<G: GameMode> Default for ModeRooms<G> {
    fn default() -> Self {
        Self { rooms: BTreeMap::new(), sites: BTreeMap::new(), shared: G::Shared::default() }
    }
}

impl<G: GameMode> ModeRooms<G> {
    pub fn games_mut(&mut self) -> impl Iterator<Item = &mut G> {
        self.rooms.values_mut().map(Room::game_mut)
    }
}

pub(crate) trait AnyModeRooms {
    fn is_run(&self) -> bool;
    fn check_entry(&self, entrant: &Entrant, config: &Config) -> Result<(), String>;
    fn open(
        &mut self,
        id: RoomId,
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        workshop: Option<&MapWorker>,
        events: &mut VecDeque<RoomEvent>,
    );
    fn handle(
        &mut self,
        id: RoomId,
        command: RoomCommand,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String>;
    fn empty_sides(&self) -> Vec<Side>;
    fn sides(&self, id: RoomId) -> Vec<Side>;
    fn seat_info(&self, id: RoomId, player: Identity) -> Option<SeatInfo>;
    fn followed_by(&self, id: RoomId, player: Identity) -> Option<Identity>;
    fn audience(&self, id: RoomId, player: Identity, allies_only: bool) -> Vec<Identity>;
    fn is_deserted(&self, id: RoomId) -> bool;
    fn remove(&mut self, id: RoomId);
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
        id: RoomId,
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        workshop: Option<&MapWorker>,
        events: &mut VecDeque<RoomEvent>,
    ) {
        let game = match (G::open(config, seed, entrants, &self.shared), workshop) {
            (Opening::Now(game), _) => game,
            (Opening::Slowly(make), None) => make(),
            (Opening::Slowly(make), Some(workshop)) => {
                self.sites.insert(id, PendingRoom::begin(make, entrants, workshop));
                return;
            }
        };
        self.rooms.insert(id, Room::open(game, entrants, events));
    }

    fn handle(
        &mut self,
        id: RoomId,
        command: RoomCommand,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String> {
        let Some(room) = self.rooms.get_mut(&id) else {
            let site = self.sites.get_mut(&id);
            if let Some(room) = site.and_then(|it| it.handle(&command, &mut self.shared, events)) {
                self.sites.remove(&id);
                self.rooms.insert(id, room);
            }
            return Ok(());
        };
        room.handle(command, &mut self.shared, events)
    }

    fn empty_sides(&self) -> Vec<Side> {
        G::empty_sides()
    }

    fn sides(&self, id: RoomId) -> Vec<Side> {
        self.rooms.get(&id).map(Room::sides).unwrap_or_default()
    }

    fn seat_info(&self, id: RoomId, player: Identity) -> Option<SeatInfo> {
        self.rooms.get(&id)?.seat_info(player)
    }

    fn followed_by(&self, id: RoomId, player: Identity) -> Option<Identity> {
        self.rooms.get(&id)?.followed_by(player)
    }

    fn audience(&self, id: RoomId, player: Identity, allies_only: bool) -> Vec<Identity> {
        self.rooms.get(&id).map(|room| room.audience(player, allies_only)).unwrap_or_default()
    }

    fn is_deserted(&self, id: RoomId) -> bool {
        self.rooms.get(&id).map_or_else(|| !self.sites.contains_key(&id), Room::is_deserted)
    }

    fn remove(&mut self, id: RoomId) {
        self.rooms.remove(&id);
        self.sites.remove(&id);
    }

    fn tick_shared(&mut self) {
        self.shared.tick();
    }

    fn is_idle(&self) -> bool {
        self.shared.is_idle()
    }
}
