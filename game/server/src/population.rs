//! The parts that know who is on this server and where, and the rules that span several of them.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, Online, PlayerId, Presence, Reply, Whereabouts};
use gloam_rules::TICK_HZ;

use crate::Config;
use crate::access_list::AccessList;
use crate::accounts::Accounts;
use crate::connections::Connections;
use crate::fleet_protocol::PlayerInfo;
use crate::load::Load;
use crate::lobby::{Lobby, PlayerLocation};
use crate::matchmaker::PartyReadiness;
use crate::rooms::Rooms;
use crate::storage::CharacterId;
use crate::vacancies::Vacancies;

/// Who is on this server, and where.
///
/// Chat, moderation and the fleet read it to make their decisions. They change it only through
/// their events, which the [`Server`](crate::Server) routes.
pub(crate) struct Population {
    pub config: Arc<Config>,
    pub connections: Connections,
    pub accounts: Accounts,
    pub lobby: Lobby,
    pub rooms: Rooms,
    pub load: Load,
}

impl Population {
    /// Returns how a player appears to others, or the refusal for a player who has no character.
    pub fn presence(&self, player: Identity) -> Result<Presence, &'static str> {
        let location = locate(&self.accounts, &self.rooms, player);
        Ok(location.ok_or("Choose a character first.")?.presence)
    }

    /// Returns the connected players who are in no room.
    pub fn in_camp(&self) -> Vec<Identity> {
        let connected = self.connections.players().map(|(player, ..)| player);
        connected.filter(|&player| !self.rooms.is_in_room(player)).collect()
    }

    /// Describes each connected player, for the host.
    pub fn describe(&self) -> Vec<PlayerInfo> {
        let players = self.connections.players().filter_map(|(identity, address, path)| {
            let (name, whereabouts) = self.accounts.name_and_whereabouts(identity)?;
            let place = match whereabouts {
                Whereabouts::Playing(mode) => mode.key(),
                Whereabouts::Ready(_) => "queue",
                _ => "camp",
            };
            let team = self.rooms.seat_info(identity).and_then(|seat| seat.team);
            Some(PlayerInfo {
                identity,
                name: name.map(str::to_owned),
                address,
                place: place.to_owned(),
                round_trip: path.round_trip,
                route: path.route,
                room: self.rooms.room_of(identity).map(|room| room.0),
                team: team.map(str::to_owned),
                party: self.lobby.code_of(identity).map(ToString::to_string),
            })
        });
        players.collect()
    }

    pub fn is_moderator(&self, player: Identity) -> bool {
        self.config.moderators.contains(&player)
    }

    /// Whether a player may send no requests without being removed as idle.
    pub fn is_exempt_from_idle_limit(&self, player: Identity) -> bool {
        self.rooms.is_in_room(player) || self.is_moderator(player)
    }

    /// Whether this is the character that the player has chosen.
    pub fn is_playing_as(&self, player: Identity, character: CharacterId) -> bool {
        self.accounts.character(player).is_some_and(|(chosen, _)| chosen == character)
    }

    /// Returns the seats that a mode's queue may fill now. A busy server offers no new room.
    pub fn vacancies(&self, now: Duration, mode: Mode) -> Vacancies {
        let mut vacancies = self.rooms.vacancies(mode);
        if !self.load.allows_a_room(now) {
            vacancies.new_room = None;
        }
        vacancies
    }

    /// Shows the message of the day to a player who has logged in, unless they are returning to a room.
    pub fn send_motd(&mut self, player: Identity) {
        if !self.config.motd.is_empty() && !self.rooms.is_in_room(player) {
            self.connections.send(player, &Reply::Announcement(self.config.motd.clone()));
        }
    }

    /// Removes a player from the server and from their party. A run in progress is void.
    pub fn eject(&mut self, player: Identity, reason: String) {
        self.rooms.evict(player);
        let was_connected = self.connections.kick(player, reason);
        if !was_connected {
            self.lobby.forget(player);
        }
    }

    /// Replaces the bans, and removes the players whom they cover. A banned player's run is void,
    /// even if the player is disconnected at the time.
    pub fn set_bans(&mut self, banned: AccessList) {
        for player in Vec::from_iter(self.rooms.seated()) {
            let address = self.connections.address(player).or(self.accounts.last_address(player));
            if address.is_some_and(|address| banned.find(player, address).is_some()) {
                self.rooms.evict(player);
            }
        }
        self.connections.set_bans(banned);
    }

    /// Gives new settings to each part.
    pub fn reload(&mut self, config: Arc<Config>) {
        self.connections.reload(config.clone());
        self.accounts.reload(config.clone());
        self.lobby.reload(config.clone());
        self.rooms.reload(config.clone());
        self.config = config;
    }

    pub fn is_draining(&self) -> bool {
        self.rooms.deadline().is_some()
    }

    pub fn may_open_rooms(&self) -> bool {
        self.rooms.may_open() && !self.load.is_at_capacity()
    }

    /// Returns how many more players the server would take if it had `players` now.
    pub fn free_places(&self, players: usize) -> usize {
        if !self.load.takes_newcomers() {
            return 0;
        }
        self.config.max_players.unwrap_or(usize::MAX).saturating_sub(players)
    }

    /// Describes a player's party for a mode's queue. A party's bots come along only on a run.
    pub fn readiness(&self, mode: Mode, player: Identity) -> Option<PartyReadiness> {
        let readiness = self.lobby.readiness(player, |member| self.rooms.has_seat(member))?;
        let bots = if self.rooms.is_run(mode) { readiness.bots } else { 0 };
        Some(PartyReadiness { bots, ..readiness })
    }

    /// Lets a player watch a member of their party who is on a run. An error is the refusal.
    pub fn follow_friend(&mut self, player: Identity, friend: PlayerId) -> Result<(), String> {
        let mut members = self.lobby.members_with(player).into_iter();
        let friend = members.find(|&member| PlayerId::from(member) == friend);
        let friend = friend.ok_or("Only a member of your party can be followed.")?;
        let is_on_a_run = match self.presence(friend)?.whereabouts {
            Whereabouts::Playing(mode) => self.rooms.is_run(mode) && self.rooms.has_seat(friend),
            _ => false,
        };
        if !is_on_a_run {
            return Err("They are not in the cave.".to_owned());
        }
        self.rooms.check_followable(friend)?;
        self.rooms.follow(player, friend);
        Ok(())
    }

    /// Sends back to camp each follower who is no longer in the party of the player they watch.
    /// Moderators may watch anyone.
    pub fn dismiss_stray_followers(&mut self) {
        for (follower, followed) in self.rooms.followers() {
            let is_friend = self.lobby.members_with(follower).contains(&followed);
            if !is_friend && !self.is_moderator(follower) {
                self.rooms.leave(follower);
            }
        }
    }

    /// Sends the state of a player's party to its members, if that state has changed.
    pub fn publish_party(&mut self, player: Identity) {
        self.lobby.publish_party(player, &|member| locate(&self.accounts, &self.rooms, member));
    }

    /// Brings every party and every follower up to date.
    pub fn review_parties(&mut self, now: Duration) {
        self.lobby.end_reunions(now);
        let presence_of = |player| Some(locate(&self.accounts, &self.rooms, player)?.presence);
        self.lobby.seat_invited_guests(now, &presence_of);
        for leader in self.lobby.leaders() {
            self.publish_party(leader);
        }
        self.dismiss_stray_followers();
    }

    /// Tells the players in camp who is online, here and on the fleet's other servers.
    pub fn publish_online<'a>(&mut self, elsewhere: impl Iterator<Item = &'a Online>) {
        self.lobby.publish_online(&|player| locate(&self.accounts, &self.rooms, player), elsewhere);
    }
}

/// Finds out where a player is. Returns `None` for a player who has no character.
fn locate(accounts: &Accounts, rooms: &Rooms, player: Identity) -> Option<PlayerLocation> {
    let (name, mut whereabouts) = accounts.name_and_whereabouts(player)?;
    let seat = rooms.seat_info(player);
    if seat.is_none() && rooms.is_in_room(player) {
        whereabouts = Whereabouts::Following;
    }
    let ticks_left = seat.and_then(|seat| seat.ticks_left);
    Some(PlayerLocation {
        presence: Presence { id: player.into(), name: name?.to_owned(), whereabouts },
        round_ends_in_s: ticks_left.map(|ticks| ticks.div_ceil(TICK_HZ)),
    })
}
