//! The ways in which a connection ends: a goodbye, a timeout, a kick, a ban, a redirect or a
//! shutdown.

use std::time::Duration;

use gloam_netcode::transport::{CloseKind, Identity, PeerId, ServerAction};
use gloam_protocol::{HOST_ENDED, Reply, Ticket};

use super::connection::{Connection, Login};
use super::violation::Violation;
use super::{ConnectionEvent, Connections};
use crate::access_list::{AccessList, Subject};
use crate::counters::Refusal;

const FULL: &str = "The server is full. Try again later.";

/// How long a redirected connection stays open, so that QUIC can retransmit its ticket.
const TICKET_TIMEOUT: Duration = Duration::from_secs(5);

impl Connections {
    /// A player who said goodbye gives up their seat at once. Any other keeps it for the grace.
    pub fn on_closed(&mut self, peer: PeerId, reason: &str, kind: CloseKind) {
        let grace = if kind == CloseKind::Final { Duration::ZERO } else { self.config.grace };
        self.forget(peer, grace, reason);
    }

    /// Closes the connections that are too slow to log in.
    pub fn update(&mut self, now: Duration) {
        while let Some(&(due, peer)) = self.login_deadlines.first()
            && due <= now
        {
            self.login_deadlines.pop_first();
            let violation = match self.by_peer.get(peer).map(|connection| connection.login) {
                Some(Login::AwaitingHello { deadline }) if deadline == due => {
                    let reason = "Your game did not greet the server in time.";
                    Violation::temporary(Refusal::LoginTime, reason)
                }
                Some(Login::AwaitingPassword { deadline }) if deadline == due => {
                    Violation::fatal(Refusal::LoginTime, "The password was not given in time.")
                }
                Some(Login::Redirected { deadline }) if deadline == due => {
                    self.close(peer, "You were sent on to another server.".to_owned(), true);
                    continue;
                }
                _ => continue,
            };
            self.refuse(peer, violation);
        }
    }

    /// Closes a player's connection for good, so that no seat is kept. Returns whether the player
    /// was connected.
    pub fn kick(&mut self, player: Identity, reason: String) -> bool {
        let Some(&peer) = self.welcomed.get(&player) else { return false };
        self.close(peer, reason, false);
        true
    }

    /// Closes a player's connection, and tells their game to connect again.
    pub fn force_reconnect(&mut self, player: Identity, reason: String) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.close(peer, reason, true);
        }
    }

    /// Redirects a player to another server, and ignores their further requests.
    pub fn redirect(&mut self, now: Duration, player: Identity, ticket: Ticket) {
        let Some(peer) = self.welcomed.remove(&player) else { return };
        let Some(connection) = self.by_peer.get_mut(peer) else { return };
        let deadline = now + TICKET_TIMEOUT;
        let address = connection.address;
        connection.login = Login::Redirected { deadline };
        self.login_deadlines.insert((deadline, peer));
        let reason = format!("sent on to {}", ticket.to.address);
        self.events.push_back(ConnectionEvent::Left {
            player,
            address,
            grace: Duration::ZERO,
            reason,
        });
        self.outbox.push_reply(peer, &Reply::SentOn(ticket));
    }

    /// Closes a player's connection because the server is full. Their game may try again.
    pub fn refuse_as_full(&mut self, player: Identity) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.refuse(peer, Violation::temporary(Refusal::NoPlace, FULL));
        }
    }

    /// Replaces the bans, and closes the connections that the new ones cover.
    pub fn set_bans(&mut self, banned: AccessList) {
        self.admission.banned = banned;
        self.close_banned();
    }

    /// Bans an identity. `how_long`, such as " for 3 days", completes the refusal that it reads. A
    /// ban that is already in force stays, because only the store knows which of the two ends later.
    pub fn ban(&mut self, player: Identity, how_long: String) {
        if !self.admission.banned.lists(player) {
            self.admission.banned.insert(Subject::Identity(player), how_long);
        }
        self.close_banned();
    }

    pub fn unban(&mut self, player: Identity) {
        self.admission.banned.remove(player);
    }

    fn close_banned(&mut self) {
        let banned = self.by_peer.iter().filter_map(|(peer, connection)| {
            let violation =
                self.admission.check_bans(connection.identity, connection.address).err()?;
            Some((peer, violation))
        });
        for (peer, violation) in Vec::from_iter(banned) {
            self.close(peer, violation.reason, false);
        }
    }

    /// Closes every connection, and reports no events. A game that a player hosts will not restart,
    /// so its guests are told that it has ended instead of `reason`.
    pub fn shut_down(&mut self, reason: &str) {
        self.welcomed.clear();
        let close = match self.admission.guests {
            Some(_) => ServerAction::Close { reason: HOST_ENDED.to_owned(), may_return: false },
            None => ServerAction::Close { reason: reason.to_owned(), may_return: true },
        };
        for (peer, _) in self.by_peer.drain() {
            self.outbox.push(peer, close.clone());
        }
    }

    pub(super) fn refuse(&mut self, peer: PeerId, violation: Violation) {
        self.events.push_back(ConnectionEvent::Refused(violation.cause));
        self.close(peer, violation.reason, violation.may_return);
    }

    fn close(&mut self, peer: PeerId, reason: String, may_return: bool) {
        tracing::debug!(?peer, reason, "closing a connection");
        let grace = if may_return { self.config.grace } else { Duration::ZERO };
        self.forget(peer, grace, &reason);
        self.outbox.push(peer, ServerAction::Close { reason, may_return });
    }

    /// Drops a connection's state, and reports `Left` if its player was logged in.
    pub(super) fn forget(&mut self, peer: PeerId, grace: Duration, reason: &str) {
        if let Some(Connection { identity: player, address, login: Login::Welcomed, .. }) =
            self.by_peer.remove(peer)
        {
            self.welcomed.remove(&player);
            let reason = reason.to_owned();
            self.events.push_back(ConnectionEvent::Left { player, address, grace, reason });
        }
    }
}
