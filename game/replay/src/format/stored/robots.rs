//! The stored types of Robot Destruction: the feed, the scoreboard and the result.

use gloam_protocol::robots as protocol;
use gloam_rules::robots as rules;

use super::common::Seat;
use super::{stored_enum, stored_struct};

stored_enum!(Team for rules::Team { Ember, Frost });
stored_struct!(Deed for rules::Deed { by: Seat, feat: Feat, #[serde(default)] team: Option<Team> });
stored_enum!(Feat for rules::Feat {
    Killed(victim: Seat),
    Stole,
    Captured(points: u16),
    Collected,
    Wrecked,
});
stored_struct!(DeedCounts for rules::DeedCounts {
    cores: u16,
    captures: u16,
    robots: u16,
    kills: u16,
    deaths: u16,
});
stored_struct!(ScoreRow for protocol::ScoreRow {
    seat: Seat,
    team: Team,
    counts: DeedCounts,
    round_trip_ms: Option<u16>,
});
stored_struct!(MatchResult for protocol::MatchResult {
    winner: Option<Team>,
    own_team: Team,
    scores: [u16; 2],
    length_ticks: u32,
    own_seat: Seat,
    scoreboard: Vec<ScoreRow>,
});
