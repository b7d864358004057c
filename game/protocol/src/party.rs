//! Who is online, and parties.

use std::fmt;
use std::str::FromStr;

use gloam_netcode::transport::Identity;
use gloam_rules::taming::RunEnd;
use serde::{Deserialize, Serialize};

use crate::modes::Mode;

/// Bots that are taken along count too.
pub const MAX_PARTY: usize = 4;
/// The most of those online that a player is told of.
pub const MAX_LISTED: usize = 32;

/// The start of an identity, by which players name each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub [u8; 8]);

impl From<Identity> for PlayerId {
    fn from(identity: Identity) -> Self {
        Self(std::array::from_fn(|index| identity.0[index]))
    }
}

/// Capital letters and digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PartyCode(String);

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
        let code = typed.replace(|c: char| c.is_whitespace() || c == '-' || c == '_', "");
        let is_plain = code.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let fits = is_plain && (1..=Self::MAX_CHARS).contains(&code.len());
        fits.then(|| Self(code.to_ascii_uppercase())).ok_or(BadPartyCode)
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartyRequest {
    /// With a code of the server's choice.
    Create,
    /// Makes the party if there is none, and leaves any other.
    Join(PartyCode),
    /// The same, after a hand-over.
    Rejoin(Reunion),
    /// Makes a party if the player has none.
    Invite(PlayerId),
    Remove(PlayerId),
    /// How many bots come along into the cave.
    SetBots(u8),
    Leave,
}

/// A party that forms again, and waits a moment for those who are still on their way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reunion {
    pub code: PartyCode,
    /// The first leads.
    pub members: Vec<PlayerId>,
    pub bots: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    pub id: PlayerId,
    pub name: String,
    pub whereabouts: Whereabouts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Whereabouts {
    Camp,
    Ready(Mode),
    Playing(Mode),
    Following,
    /// Their link has dropped, and their place is kept.
    Away,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Online {
    pub count: u32,
    /// Those in camp come first.
    pub listed: Vec<Presence>,
    /// Whether a party may take bots along.
    pub offers_bots: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub code: PartyCode,
    /// The first leads, and so may remove the others.
    pub members: Vec<PartyMember>,
    pub bots: u8,
    /// Of the round that other members are in, for one who has no seat in it.
    pub round_ends_in_s: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMember {
    pub presence: Presence,
    /// Until the party's next run begins.
    pub last_run: Option<RunSummary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunSummary {
    pub end: RunEnd,
    pub gold: u32,
    pub catches: u16,
}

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
