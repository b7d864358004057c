//! What a host can ask of a running server.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, Reply};
use gloam_rules::taming::Name;

use super::Server;
use crate::access_list::Sanctions;
use crate::counters::Refusal;
use crate::fleet::{Membership, SiblingInfo};
use crate::fleet_protocol::{FleetMessage, PlayerInfo};
use crate::storage::CharacterId;
use crate::{Config, Counters};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    pub players: usize,
    pub rooms: usize,
    /// By mode.
    pub queued: [usize; Mode::ALL.len()],
}

/// Whom a host's command concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ThisServer,
    Fleet,
}

impl Server {
    pub fn status(&self) -> Occupancy {
        Occupancy {
            players: self.population.connections.player_count(),
            rooms: self.population.rooms.count(),
            queued: Mode::ALL.map(|mode| self.matchmaker.waiting(mode)),
        }
    }

    pub fn pending_saves(&self) -> usize {
        self.population.accounts.pending_saves()
    }

    pub fn fleet(&self) -> Option<&Membership> {
        self.fleet.membership()
    }

    /// Those that are alive.
    pub fn siblings(&self, now: Duration) -> Vec<SiblingInfo> {
        self.fleet.siblings(now)
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// Those who are connected now.
    pub fn players(&self) -> Vec<PlayerInfo> {
        self.population.describe()
    }

    /// The settings, for the answer to a status query, unless too many have been asked.
    pub fn admit_query(&mut self, now: Duration, from: IpAddr) -> Option<&Config> {
        if !self.population.connections.allows_query(now, from) {
            self.counters.refuse(Refusal::QueryRate);
            return None;
        }
        Some(&self.population.config)
    }

    /// Closes an identity's connection and voids its run.
    pub fn expel(&mut self, now: Duration, identity: Identity, reason: &str, reach: Reach) {
        self.order(now, FleetMessage::Expel(identity, reason.to_owned()), reach);
    }

    pub fn announce(&mut self, now: Duration, text: &str, reach: Reach) {
        self.order(now, FleetMessage::Announcement(text.to_owned()), reach);
    }

    /// For a name that the store has already.
    pub fn rename(&mut self, now: Duration, owner: Identity, id: CharacterId, name: Name) {
        self.order(now, FleetMessage::Renamed(owner, id, name), Reach::Fleet);
    }

    /// Disconnects whoever plays a character that has been changed in the store.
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

    /// Replaces the bans and mutes, and closes the connections that are banned. A banned player's run
    /// is void, also while their link is down.
    pub fn set_sanctions(&mut self, now: Duration, Sanctions { banned, muted }: Sanctions) {
        for player in Vec::from_iter(self.population.rooms.seated()) {
            let address = self
                .population
                .connections
                .address(player)
                .or(self.population.accounts.last_address(player));
            if address.is_some_and(|address| banned.find(player, address).is_some()) {
                self.population.rooms.release(player);
            }
        }
        self.population.connections.change_bans(|bans| *bans = banned);
        self.chat.muted = muted;
        self.route(now);
    }

    /// Shows a line of plain text to every player.
    pub fn say(&mut self, text: &str) {
        self.population.connections.broadcast(&Reply::Announcement(text.to_owned()));
    }

    /// Takes all of `config` but its `seed`, `solo` and `first_tick`. Nobody is disconnected, and a
    /// room keeps the tuning and content that it began with.
    pub fn reload(&mut self, now: Duration, config: Config) {
        let Config { seed, nonce, solo, first_tick, .. } = *self.population.config;
        self.population.config = Arc::new(Config { seed, nonce, solo, first_tick, ..config });
        self.population.connections.reload(self.population.config.clone());
        self.population.accounts.reload(self.population.config.clone());
        self.population.lobby.reload(self.population.config.clone());
        self.matchmaker.reload(self.population.config.clone());
        self.population.rooms.reload(self.population.config.clone());
        for player in Vec::from_iter(self.population.connections.players().map(|it| it.0)) {
            self.moderation.review_player(player, &self.population);
        }
        self.route(now);
    }

    /// Whether the store has yet to answer a request.
    pub fn is_saving(&self) -> bool {
        self.population.accounts.is_saving() || self.moderation.is_saving()
    }
}
