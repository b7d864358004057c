//! Describes this server to its siblings.

use std::time::Duration;

use gloam_protocol::{Mode, PlayerId};

use super::Fleet;
use crate::fleet_protocol::{Heartbeat, ModeStatus};
use crate::matchmaker::Group;
use crate::population::Population;

impl Fleet {
    /// Publishes this server's heartbeat. `queued` gives the groups in a mode's queue.
    pub fn publish_heartbeat(
        &mut self,
        now: Duration,
        population: &Population,
        mut queued: impl FnMut(Mode) -> Vec<Group>,
    ) {
        let Population { config, connections, accounts, lobby, rooms, .. } = population;
        let offered_modes = Mode::ALL.into_iter().filter(|mode| config.modes.contains(mode));
        let modes = offered_modes.map(|mode| {
            let sides = rooms.vacancies(mode).running.into_iter().flat_map(|(_, sides)| sides);
            let free_seats = sides.map(|side| side.free_seats as u32).max().unwrap_or(0);
            let seats_wanted = queued(mode).iter().map(|group| group.seats() as u32).sum();
            ModeStatus { mode, seats_wanted, free_seats }
        });
        let anchored = lobby.parties().filter(|(_, _, members)| self.recent.is_anchored(members));
        let free_places = population.free_places(connections.player_count());
        let heartbeat = Heartbeat {
            is_draining: population.is_draining(),
            free_places: free_places.try_into().unwrap_or(u32::MAX),
            may_open_rooms: population.may_open_rooms(),
            content_hash: accounts.content_hash().0,
            modes: modes.collect(),
            online: lobby.own_online().clone(),
            parties: lobby.parties().map(|(code, ..)| code.clone()).collect(),
            anchored_parties: anchored.map(|(code, ..)| code.clone()).collect(),
            seated: rooms.seated().map(PlayerId::from).collect(),
            ..Heartbeat::default()
        };
        let players = self.is_player_list_due().then(|| population.describe());
        self.publish(now, heartbeat, players);
    }
}
