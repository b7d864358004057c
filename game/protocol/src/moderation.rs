//! What a moderator does and sees.

use serde::{Deserialize, Serialize};

use crate::party::{PlayerId, Presence};

/// How many reports, and how many of those found, a desk holds.
pub const MAX_ON_DESK: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModeratorRequest {
    /// Looks for those whose names hold this text.
    Find(String),
    Order(ModeratorOrder),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModeratorOrder {
    pub target: PlayerId,
    pub measure: Measure,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Mute {
        minutes: u32,
    },
    Unmute,
    Kick,
    /// For good, unless it says.
    Ban {
        minutes: Option<u32>,
    },
    Rename(String),
    Follow,
    Unban,
}

impl Measure {
    /// Its word in the record of acts.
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Desk {
    /// Oldest first.
    pub reports: Vec<PlayerReport>,
    /// Those online whom the moderator's last search found.
    pub found: Vec<Presence>,
    /// The other stored characters that it found.
    pub offline: Vec<OfflinePlayer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfflinePlayer {
    pub id: PlayerId,
    pub name: String,
    pub is_banned: bool,
    pub is_muted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerReport {
    pub of: PlayerId,
    pub name: String,
    pub by_name: String,
    /// The last that they said.
    pub lines: Vec<String>,
}
