//! Each character's lifetime totals, and the leaderboards.

use serde::{Deserialize, Serialize};

/// How many characters a leaderboard lists.
pub const LEADERS: usize = 10;

/// A character's lifetime totals, or the amounts that one run or match adds to them. The first four
/// fields count Extraction, and the others count Robot Destruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub runs: u64,
    pub extractions: u64,
    pub catches: u64,
    pub gold: u64,
    pub matches: u64,
    pub wins: u64,
    pub cores: u64,
    pub captures: u64,
    pub robots: u64,
    pub kills: u64,
    pub deaths: u64,
}

impl Record {
    /// Returns each total with the name of its column in the database.
    pub fn fields(&mut self) -> [(&'static str, &mut u64); 11] {
        macro_rules! named {
            ($($field:ident)*) => {{
                let Self { $($field),* } = self;
                [$((stringify!($field), $field)),*]
            }};
        }
        named!(runs extractions catches gold matches wins cores captures robots kills deaths)
    }

    /// Returns the totals with `gain` added.
    pub fn plus(mut self, mut gain: Self) -> Self {
        for ((_, total), (_, more)) in self.fields().into_iter().zip(gain.fields()) {
            *total = total.saturating_add(*more);
        }
        self
    }
}

/// A player's own totals, and the leaderboard of each mode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Records {
    pub own: Record,
    /// The leaders of Extraction, ranked by extractions and then by catches.
    pub tamers: Vec<Leader>,
    /// The leaders of Robot Destruction, ranked by wins and then by kills.
    pub raiders: Vec<Leader>,
}

/// One row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leader {
    pub name: String,
    pub record: Record,
}
