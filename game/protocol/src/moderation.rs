//! The messages of moderation: a moderator's requests, and what their screen shows.

use serde::{Deserialize, Serialize};

use crate::party::{PlayerId, Presence};

/// The most reports, and the most search results, that a [`Desk`] holds.
pub const MAX_ON_DESK: usize = 32;

/// A request that only a moderator may make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModeratorRequest {
    /// Searches for the players whose names contain this text.
    Find(String),
    /// Takes a measure against a player.
    Order(ModeratorOrder),
}

/// A measure, with the player whom it concerns and the reason for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModeratorOrder {
    pub target: PlayerId,
    pub measure: Measure,
    pub reason: String,
}

/// What a moderator can do to a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Mute {
        minutes: u32,
    },
    Unmute,
    Kick,
    /// Bans the player for this long, or permanently with `None`.
    Ban {
        minutes: Option<u32>,
    },
    /// Gives the player's character this name.
    Rename(String),
    /// Watches the game as the player sees it.
    Follow,
    Unban,
}

impl Measure {
    /// Returns the word for the measure in the log of moderators' actions.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Mute { .. } => "mute",
            Self::Unmute => "unmute",
            Self::Kick => "kick",
            Self::Ban { .. } => "ban",
            Self::Unban => "unban",
            Self::Rename(_) => "rename",
            Self::Follow => "follow",
        }
    }
}

/// What a moderator's screen shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Desk {
    /// Players' reports of each other, oldest first.
    pub reports: Vec<PlayerReport>,
    /// The online players whom the moderator's last search found.
    pub found: Vec<Presence>,
    /// The stored characters that the search found, and that are not online.
    pub offline: Vec<OfflinePlayer>,
}

/// A stored character that a search found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfflinePlayer {
    pub id: PlayerId,
    pub name: String,
    pub is_banned: bool,
    pub is_muted: bool,
}

/// One player's complaint about another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerReport {
    /// The player who was reported.
    pub of: PlayerId,
    /// The name of the player who was reported.
    pub name: String,
    /// The name of the player who made the report.
    pub by_name: String,
    /// The reported player's last lines of chat.
    pub lines: Vec<String>,
}
