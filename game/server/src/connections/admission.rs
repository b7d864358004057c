//! Decides who may join, by the bans, the allow-list, the password and invites. It also limits the
//! rate of status queries.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Rate, Request, TokenBucket};
use subtle::ConstantTimeEq;

use super::connection::Connection;
use super::violation::Violation;
use crate::Config;
use crate::access_list::AccessList;
use crate::counters::Refusal;
use crate::guest_policy::GuestPolicy;
use crate::rate_limiter::RateLimiter;

const WRONG_PASSWORDS: Rate = Rate::new(30, Duration::from_secs(600));
const QUERIES_FROM_ONE_ADDRESS: Rate = Rate::new(20, Duration::from_secs(4));
/// The limit on all status queries together. It is needed because a query's address can be forged.
const QUERIES: Rate = Rate::new(200, Duration::from_secs(1));

/// What a player has answered when asked for the password.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PasswordAnswer {
    Wrong,
    Password,
    InviteSecret,
}

pub(super) struct Admission {
    pub banned: AccessList,
    /// This is set only in a game that a player hosts.
    pub guests: Option<GuestPolicy>,
    /// The secret of the current invite, which is accepted in place of the password.
    pub invite_secret: Option<String>,
    wrong_passwords: RateLimiter,
    queries_by_address: RateLimiter,
    queries: TokenBucket,
}

impl Admission {
    pub fn new() -> Self {
        Self {
            banned: AccessList::default(),
            guests: None,
            invite_secret: None,
            wrong_passwords: RateLimiter::new(WRONG_PASSWORDS),
            queries_by_address: RateLimiter::new(QUERIES_FROM_ONE_ADDRESS),
            queries: TokenBucket::default(),
        }
    }

    /// Whether a status query is answered. An address that is over its own limit takes no token
    /// from the shared limit, so it cannot crowd out other addresses.
    pub fn allows_query(&mut self, now: Duration, address: IpAddr) -> bool {
        !self.queries_by_address.is_exhausted(now, address)
            && self.queries.take(QUERIES, now)
            && self.queries_by_address.allows(now, address)
    }

    pub fn check_bans(&self, identity: Identity, address: IpAddr) -> Result<(), Violation> {
        let Some(how_long) = self.banned.find(identity, address) else { return Ok(()) };
        Err(Violation::fatal(
            Refusal::Banned,
            format!("You are banned from this server{how_long}."),
        ))
    }

    /// Checks a player against the allow-list, if there is one. The list's private networks are the
    /// server's own, which a player who came by a hub is never on.
    pub fn check_allowed(config: &Config, connection: &Connection) -> Result<(), Violation> {
        let identity = connection.identity;
        let claims_to_be_local = connection.is_by_hub && is_private(connection.address);
        let address =
            if claims_to_be_local { Ipv4Addr::UNSPECIFIED.into() } else { connection.address };
        let is_listed =
            config.allowed.as_ref().is_none_or(|allowed| allowed.find(identity, address).is_some());
        if is_listed || config.moderators.contains(&identity) {
            return Ok(());
        }
        let reason = format!(
            "This server lets in only those on its list. Give its host your identity, which is \
             also under Settings: {identity}"
        );
        Err(Violation::fatal(Refusal::NotAllowed, reason))
    }

    /// Whether a player hosts the game, and this address may be outside that player's networks.
    pub fn is_stranger(&self, address: IpAddr) -> bool {
        self.guests.as_ref().is_some_and(|guests| guests.is_stranger(address))
    }

    pub fn needs_password(&self, address: IpAddr, password: Option<&str>) -> bool {
        password.is_some() || self.is_stranger(address)
    }

    /// Whether a connection is asked for the password. The player who hosts never is.
    pub fn asks_for_password(&self, connection: &Connection, password: Option<&str>) -> bool {
        match &self.guests {
            Some(guests) if guests.host_player == connection.identity => false,
            Some(_) if connection.is_by_hub => true,
            _ => self.needs_password(connection.address, password),
        }
    }

    /// Says whether `request` gives the password or the invite's secret. If a reload has removed
    /// the password since it was asked for, any answer is right.
    pub fn check_password(
        &mut self,
        now: Duration,
        address: IpAddr,
        request: &Request,
        password: Option<&str>,
    ) -> Result<PasswordAnswer, Violation> {
        let Request::Password(given) = request else {
            let reason = "This server needs its password first.";
            return Err(Violation::fatal(Refusal::Password, reason));
        };
        // Over the limit, even the right password is refused. Otherwise the limit would not slow
        // guessing.
        if self.wrong_passwords.is_exhausted(now, address) {
            let reason = "Too many wrong passwords came from your address. Try again in a minute.";
            return Err(Violation::temporary(Refusal::Password, reason));
        }
        if self.is_invite_secret(given) {
            return Ok(PasswordAnswer::InviteSecret);
        }
        if password.map_or(self.guests.is_none(), |password| is_same(given, password)) {
            return Ok(PasswordAnswer::Password);
        }
        // This takes a token, and the next attempt finds out whether any are left.
        self.wrong_passwords.allows(now, address);
        Ok(PasswordAnswer::Wrong)
    }

    pub fn is_invite_secret(&self, given: &str) -> bool {
        self.invite_secret.as_deref().is_some_and(|secret| is_same(given, secret))
    }
}

fn is_same(given: &str, secret: &str) -> bool {
    given.trim().as_bytes().ct_eq(secret.trim().as_bytes()).into()
}

/// Whether an address means something only on a local network or on one machine.
fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}
