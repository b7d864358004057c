//! Takes a connection through its login, and then reads its requests.
//!
//! A player who still has a seat was let in before, so they need no password and no place on the
//! allow-list. Otherwise a change of those settings would cost them their team when their link drops.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::Stamps;
use gloam_netcode::transport::{Identity, PeerId, ServerAction};
use gloam_protocol::{Message, Reply, Request, check_hello};

use super::admission::{Admission, PasswordAnswer};
use super::connection::{Connection, Login};
use super::violation::Violation;
use super::{ConnectionEvent, Connections};
use crate::counters::Refusal;

pub(super) const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// This is long enough for a player to ask a friend for the password.
pub(super) const PASSWORD_TIMEOUT: Duration = Duration::from_secs(120);

impl Connections {
    pub fn on_connected(
        &mut self,
        now: Duration,
        peer: PeerId,
        identity: Identity,
        address: IpAddr,
        is_by_hub: bool,
        has_seat: bool,
    ) {
        let result = self.begin_login(now, peer, identity, address, is_by_hub, has_seat);
        self.close_on_violation(now, peer, result);
    }

    pub fn on_moved(&mut self, now: Duration, peer: PeerId, address: IpAddr) {
        let result = self.check_move(peer, address);
        self.close_on_violation(now, peer, result);
    }

    pub fn on_message(
        &mut self,
        now: Duration,
        peer: PeerId,
        message: &[u8],
        has_seat: impl Fn(Identity) -> bool,
    ) {
        let result = self.read_message(now, peer, message, has_seat);
        self.close_on_violation(now, peer, result);
    }

    fn close_on_violation(&mut self, now: Duration, peer: PeerId, result: Result<(), Violation>) {
        let Err(violation) = result else { return };
        if let Some(connection) = self.by_peer.get(peer) {
            self.refusal_log.note(now, connection, &violation);
        }
        self.refuse(peer, violation);
    }

    /// Checks a connection's new address. A guest who needed no password on the host's network must
    /// log in again after leaving it.
    fn check_move(&mut self, peer: PeerId, address: IpAddr) -> Result<(), Violation> {
        let Some(connection) = self.by_peer.get_mut(peer) else { return Ok(()) };
        let previous = std::mem::replace(&mut connection.address, address);
        let joined_from_own_network = connection.login == Login::Welcomed
            && !connection.gave_password
            && !connection.is_by_hub
            && !self.admission.is_stranger(previous);
        if joined_from_own_network && self.admission.is_stranger(address) {
            let reason = "You have left the host's network, so you must join again.";
            return Err(Violation::temporary(Refusal::Password, reason));
        }
        self.admission.check_bans(connection.identity, address)
    }

    fn begin_login(
        &mut self,
        now: Duration,
        peer: PeerId,
        identity: Identity,
        address: IpAddr,
        is_by_hub: bool,
        has_seat: bool,
    ) -> Result<(), Violation> {
        let deadline = now + HELLO_TIMEOUT;
        let login = Login::AwaitingHello { deadline };
        let connection = Connection::new(identity, address, is_by_hub, login);
        let is_allowed = Admission::check_allowed(&self.config, &connection);
        self.by_peer.insert(peer, connection);
        self.login_deadlines.insert((deadline, peer));
        if self.admission.guests.is_some() {
            self.outbox.push_reply(peer, &Reply::HostedByPlayer);
        }
        self.admission.check_bans(identity, address)?;
        if has_seat { Ok(()) } else { is_allowed }
    }

    fn read_message(
        &mut self,
        now: Duration,
        peer: PeerId,
        message: &[u8],
        has_seat: impl Fn(Identity) -> bool,
    ) -> Result<(), Violation> {
        let Some(connection) = self.by_peer.get_mut(peer) else { return Ok(()) };
        if !connection.allows_message(now) {
            let reason = "Your game sent too many messages at once.";
            return Err(Violation::temporary(Refusal::MessageRate, reason));
        }
        let player = connection.identity;
        let address = connection.address;
        let request = || {
            Request::decode(message).map_err(|error| Violation::fatal(Refusal::Unreadable, error))
        };
        match connection.login {
            Login::AwaitingHello { .. } => {
                connection.greeting = check_hello(message)
                    .map_err(|error| Violation::fatal(Refusal::Greeting, error))?;
                let password = self.config.password.as_deref();
                if self.admission.asks_for_password(connection, password) && !has_seat(player) {
                    let deadline = now + PASSWORD_TIMEOUT;
                    connection.login = Login::AwaitingPassword { deadline };
                    self.login_deadlines.insert((deadline, peer));
                    self.outbox.push_reply(peer, &Reply::PasswordNeeded { wrong: false });
                } else {
                    self.admit(peer);
                }
            }
            Login::AwaitingPassword { .. } => {
                let password = self.config.password.as_deref();
                let answer = self.admission.check_password(now, address, &request()?, password)?;
                if answer != PasswordAnswer::Wrong {
                    connection.gave_password = true;
                    self.admit(peer);
                    self.events.push_back(ConnectionEvent::PasswordAccepted(player));
                    if answer == PasswordAnswer::InviteSecret {
                        self.note_invited(player);
                    }
                } else {
                    self.events.push_back(ConnectionEvent::Refused(Refusal::Password));
                    self.outbox.push_reply(peer, &Reply::PasswordNeeded { wrong: true });
                    self.outbox.push_reply(peer, &Reply::Done);
                }
            }
            Login::Redirected { .. } => {}
            Login::Welcomed => match request()? {
                Request::WantStamps(is_wanted) => {
                    connection.stamps = is_wanted.then(Stamps::default)
                }
                Request::Stamps(encoded) => {
                    if let Some(observer) = &mut connection.observer
                        && let Ok(stamps) = Stamps::decode(&encoded)
                    {
                        observer.on_client_stamps(&stamps);
                    }
                }
                // A guest on the host's network is not asked for the invite, but gives it anyway.
                Request::Password(given) => {
                    if self.admission.is_invite_secret(&given) {
                        connection.gave_password = true;
                        self.note_invited(player);
                    }
                    self.outbox.push_reply(peer, &Reply::Done);
                }
                request => {
                    self.events.push_back(ConnectionEvent::Request { player, address, request })
                }
            },
        }
        Ok(())
    }

    fn note_invited(&mut self, guest: Identity) {
        if let Some(guests) = &self.admission.guests
            && guests.host_player != guest
        {
            self.events.push_back(ConnectionEvent::Invited { guest, host: guests.host_player });
        }
    }

    /// Completes a login. If the identity is connected already, the older connection is closed, and
    /// the new one takes over its seat.
    fn admit(&mut self, peer: PeerId) {
        let Some(connection) = self.by_peer.get_mut(peer) else { return };
        connection.login = Login::Welcomed;
        let player = connection.identity;
        let address = connection.address;
        if let Some(&older) = self.welcomed.get(&player) {
            let reason = "You connected again from another window or machine.".to_owned();
            self.forget(older, HELLO_TIMEOUT, &reason);
            self.outbox.push(older, ServerAction::Close { reason, may_return: false });
        }
        self.welcomed.insert(player, peer);
        self.events.push_back(ConnectionEvent::Joined { player, address });
    }
}
