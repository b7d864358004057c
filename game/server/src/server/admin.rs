//! The queries and commands that a host can give to a running server.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, Reply};
use gloam_rules::taming::Name;

use super::{Occupancy, Reach, Server};
use crate::access_list::Sanctions;
use crate::counters::Refusal;
use crate::fleet::{Membership, SiblingInfo};
use crate::fleet_protocol::{FleetMessage, PlayerInfo};
use crate::storage::CharacterId;
use crate::{Config, Counters};

impl Server {
    pub fn status(&self) -> Occupancy {
        Occupancy {
            players: self.population.connections.player_count(),
            rooms: self.population.rooms.count(),
            queued: Mode::ALL.map(|mode| self.matchmaker.waiting(mode)),
        }
    }

    /// Returns how many saves the store has yet to confirm.
    pub fn pending_saves(&self) -> usize {
        self.population.accounts.pending_saves()
    }

    pub fn fleet(&self) -> Option<&Membership> {
        self.fleet.membership()
    }

    /// Returns the siblings that are alive.
    pub fn siblings(&self, now: Duration) -> Vec<SiblingInfo> {
        self.fleet.siblings(now)
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// Returns the players who are connected.
    pub fn players(&self) -> Vec<PlayerInfo> {
        self.population.describe()
    }

    /// Returns the settings that are in force.
    pub fn config(&self) -> &Config {
        &self.population.config
    }

    /// Counts a status query, and says whether it is within the rate limit.
    pub fn admit_query(&mut self, now: Duration, from: IpAddr) -> bool {
        let is_allowed = self.population.connections.allows_query(now, from);
        if !is_allowed {
            self.counters.refuse(Refusal::QueryRate);
        }
        is_allowed
    }

    /// Closes an identity's connection and voids its run.
    pub fn expel(&mut self, now: Duration, identity: Identity, reason: &str, reach: Reach) {
        self.order(now, FleetMessage::Expel(identity, reason.to_owned()), reach);
    }

    pub fn announce(&mut self, now: Duration, text: &str, reach: Reach) {
        self.order(now, FleetMessage::Announcement(text.to_owned()), reach);
    }

    /// Tells the fleet of a character's new name, which the store has already saved.
    pub fn rename(&mut self, now: Duration, owner: Identity, id: CharacterId, name: Name) {
        self.order(now, FleetMessage::Renamed(owner, id, name), Reach::Fleet);
    }

    /// Disconnects the player of a character that has been changed in the store, wherever in the
    /// fleet they are.
    pub fn withdraw(&mut self, now: Duration, owner: Identity, id: CharacterId, reason: &str) {
        self.order(now, FleetMessage::Withdraw(owner, id, reason.to_owned()), Reach::Fleet);
    }

    fn order(&mut self, now: Duration, message: FleetMessage, reach: Reach) {
        match reach {
            Reach::ThisServer => self.route_fleet_message(now, message),
            Reach::Fleet => self.broadcast(now, message),
        }
        self.route(now);
    }

    /// Replaces the bans and mutes, and removes the players who are banned.
    pub fn set_sanctions(&mut self, now: Duration, Sanctions { banned, muted }: Sanctions) {
        self.population.set_bans(banned);
        self.chat.muted = muted;
        self.route(now);
    }

    /// Shows a line of plain text to every player.
    pub fn say(&mut self, text: &str) {
        self.population.connections.broadcast(&Reply::Announcement(text.to_owned()));
    }

    /// Applies all of `config` except `seed`, `nonce`, `solo` and `first_tick`. Nobody is
    /// disconnected, and a room keeps the tuning and content that it began with.
    pub fn reload(&mut self, now: Duration, config: Config) {
        let config = Arc::new(self.population.config.reloaded(config));
        self.population.reload(config.clone());
        self.matchmaker.reload(config);
        for (player, ..) in self.population.connections.players() {
            self.moderation.review_player(player, &self.population);
        }
        self.route(now);
    }

    /// Whether the store has yet to answer a request.
    pub fn is_saving(&self) -> bool {
        self.population.accounts.is_saving() || self.moderation.is_saving()
    }
}
