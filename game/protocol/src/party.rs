//! The messages about parties, and about who is online.

use std::fmt;
use std::str::FromStr;

use gloam_netcode::transport::Identity;
use gloam_rules::taming::RunEnd;
use serde::{Deserialize, Serialize};

use crate::modes::Mode;

/// The most members of a party, including any bots that it takes along.
pub const MAX_PARTY: usize = 4;
/// The most players in the list of who is online.
pub const MAX_LISTED: usize = 32;

/// The first eight bytes of a player's [`Identity`]. Players refer to each other by this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub [u8; 8]);

impl From<Identity> for PlayerId {
    fn from(identity: Identity) -> Self {
        Self(std::array::from_fn(|index| identity.0[index]))
    }
}

/// The code by which players join a party. It consists of capital letters and digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PartyCode(String);

/// The error for text that is not a party's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a party's code has 1 to {} letters from A to Z or digits", PartyCode::MAX_CHARS)]
pub struct BadPartyCode;

impl PartyCode {
    pub const MAX_CHARS: usize = 32;
}

/// Letter case, spaces, dashes and underscores make no difference.
impl FromStr for PartyCode {
    type Err = BadPartyCode;

    fn from_str(typed: &str) -> Result<Self, BadPartyCode> {
        let code = typed
            .replace(|letter: char| letter.is_whitespace() || ['-', '_'].contains(&letter), "");
        let is_alphanumeric = code.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_alphanumeric || !(1..=Self::MAX_CHARS).contains(&code.len()) {
            return Err(BadPartyCode);
        }
        Ok(Self(code.to_ascii_uppercase()))
    }
}

impl TryFrom<String> for PartyCode {
    type Error = BadPartyCode;

    fn try_from(typed: String) -> Result<Self, BadPartyCode> {
        typed.parse()
    }
}

impl fmt::Display for PartyCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A request about the player's party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartyRequest {
    /// Creates a party, with a code that the server chooses.
    Create,
    /// Leaves the player's party and joins the party with this code, which is created if it does
    /// not exist.
    Join(PartyCode),
    /// Joins a party again on the new server, after a hand-over.
    Rejoin(Reunion),
    /// Invites a player. If the inviter has no party, one is created.
    Invite(PlayerId),
    /// Removes a member. Only the leader may do so.
    Remove(PlayerId),
    /// Sets how many bots come along into the cave.
    SetBots(u8),
    /// Leaves the party.
    Leave,
}

/// A party that forms again after a hand-over. It waits briefly for the members who are still on
/// their way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reunion {
    pub code: PartyCode,
    /// The members, with the leader first.
    pub members: Vec<PlayerId>,
    pub bots: u8,
}

/// An online player, as others see them in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    pub id: PlayerId,
    pub name: String,
    pub whereabouts: Whereabouts,
}

/// What an online player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Whereabouts {
    Camp,
    /// The player is queueing for this mode, or waiting for their party to do so.
    Ready(Mode),
    Playing(Mode),
    /// The player is watching someone else play.
    Following,
    /// The player's link has dropped, and the server is keeping their place.
    Away,
}

/// Who is online.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Online {
    /// How many players are online, including those who are not listed.
    pub count: u32,
    /// Up to [`MAX_LISTED`] players, with those in camp first.
    pub listed: Vec<Presence>,
    /// Whether a party may take bots along.
    pub offers_bots: bool,
}

/// A party, as its members see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub code: PartyCode,
    /// The members, with the leader first. The leader may remove the others.
    pub members: Vec<PartyMember>,
    pub bots: u8,
    /// The time left in the round that other members are playing. It is sent only to a member who
    /// has no seat in that round.
    pub round_ends_in_s: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMember {
    pub presence: Presence,
    /// How the member's last run ended. It is cleared when the party's next run begins.
    pub last_run: Option<RunSummary>,
}

/// The outcome of a run, as the rest of the party sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunSummary {
    pub end: RunEnd,
    pub gold: u32,
    pub catches: u16,
}

/// An invitation to join a party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub from: Presence,
    pub code: PartyCode,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_the_same_however_it_is_typed() {
        for typed in ["AB12", " ab-12\r\n", "a b_1 2"] {
            assert_eq!(typed.parse(), Ok(PartyCode("AB12".into())));
        }
        for typed in ["", " - ", "ÄB12", "a\0", &"x".repeat(33)] {
            assert_eq!(typed.parse::<PartyCode>(), Err(BadPartyCode));
        }
    }
}
