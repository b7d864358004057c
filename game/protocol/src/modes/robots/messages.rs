//! The reliable messages of Robot Destruction.

use gloam_rules::Seat;
use gloam_rules::robots::{Deed, DeedCounts, Kit, Team};
use serde::{Deserialize, Serialize};

/// What a player is told on entering a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSetup {
    /// The text of the arena file.
    pub arena: String,
    pub seat: Seat,
}

/// A player's request to their match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomRequest {
    /// Chooses the kit that the player gets when they are next in their spawn room.
    ChooseKit(Kit),
    /// Moves the player to the other team, together with their party.
    ChangeTeam,
    /// Asks for a [`RoomReply::Scoreboard`].
    Scoreboard,
}

/// A match's reliable message to a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomReply {
    /// Something that a player has done, to be shown in the feed of events.
    News(Deed),
    Scoreboard(Vec<ScoreRow>),
    /// The match has ended, and the player has left the room.
    MatchOver(MatchResult),
}

/// One player's row of the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreRow {
    pub seat: Seat,
    pub team: Team,
    pub counts: DeedCounts,
    /// `None` for a bot, and for a person whose link is down.
    pub round_trip_ms: Option<u16>,
}

/// The outcome of a match, as one player is told it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// `None` for a draw, which happens only when the server cuts a match short.
    pub winner: Option<Team>,
    pub own_team: Team,
    /// The points of each team.
    pub scores: [u16; 2],
    pub length_ticks: u32,
    pub own_seat: Seat,
    pub scoreboard: Vec<ScoreRow>,
}

impl MatchResult {
    pub fn is_victory(&self) -> bool {
        self.winner == Some(self.own_team)
    }

    /// Returns the result in one word, from this player's point of view.
    pub fn verdict(&self) -> &'static str {
        match self.winner {
            None => "Draw",
            Some(_) if self.is_victory() => "Victory",
            Some(_) => "Defeat",
        }
    }
}
