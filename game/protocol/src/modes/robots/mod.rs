//! Robot Destruction's messages.

mod fields;
mod snapshot;

use gloam_rules::Seat;
use gloam_rules::robots::{Deed, DeedCounts, Kit, Team};
use serde::{Deserialize, Serialize};

pub use self::snapshot::Robots;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSetup {
    /// The text of the arena file.
    pub arena: String,
    pub seat: Seat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomRequest {
    ChooseKit(Kit),
    /// With their party, if they have one.
    ChangeTeam,
    Scoreboard,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomReply {
    /// For the feed.
    News(Deed),
    Scoreboard(Vec<ScoreRow>),
    /// The player is out of the room.
    MatchOver(MatchResult),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreRow {
    pub seat: Seat,
    pub team: Team,
    pub counts: DeedCounts,
    /// `None` for a bot, and while a link is down.
    pub round_trip_ms: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// `None` for a draw, which only a match that the server cuts short can be.
    pub winner: Option<Team>,
    pub own_team: Team,
    /// By team.
    pub scores: [u16; 2],
    pub length_ticks: u32,
    pub own_seat: Seat,
    pub scoreboard: Vec<ScoreRow>,
}

impl MatchResult {
    pub fn is_victory(&self) -> bool {
        self.winner == Some(self.own_team)
    }

    /// The result in one word, for the player whose result it is.
    pub fn verdict(&self) -> &'static str {
        match self.winner {
            None => "Draw",
            Some(_) if self.is_victory() => "Victory",
            Some(_) => "Defeat",
        }
    }
}
