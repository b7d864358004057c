//! Which games the player wants to see, and in what order.

use std::cmp::Reverse;

use gloam_discovery::{Listing, ServerStatus};
use gloam_protocol::Mode;

/// Round trips are compared in steps of this size, so that jitter seldom reorders the list.
const ROUND_TRIP_STEP_MS: f64 = 10.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum GameOrder {
    #[default]
    Nearest,
    Busiest,
    Name,
}

impl GameOrder {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Nearest => "Nearest first",
            Self::Busiest => "Busiest first",
            Self::Name => "By name",
        }
    }

    pub fn next(self) -> Self {
        match self {
            Self::Nearest => Self::Busiest,
            Self::Busiest => Self::Name,
            Self::Name => Self::Nearest,
        }
    }

    /// The value by which a game is sorted. Games that have not answered come last.
    pub fn rank(self, listing: &Listing) -> impl Ord + use<> {
        let rank = listing.answered().map(|answer| {
            let players = if self == Self::Busiest { answer.status.players } else { 0 };
            let round_trip_ms = if self == Self::Name { 0.0 } else { answer.rtt_ms };
            let steps = (round_trip_ms / ROUND_TRIP_STEP_MS) as u32;
            (Reverse(players), steps, answer.status.name.to_lowercase())
        });
        (rank.is_none(), rank)
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct GameFilter {
    /// A game's name must contain this, in any case.
    pub words: String,
    pub mode: Option<Mode>,
    /// Whether to hide games that have a password, are full or stopping, or need another release.
    pub is_open_only: bool,
    pub order: GameOrder,
}

impl GameFilter {
    /// Steps through each mode, and then back to any mode.
    pub fn next_mode(&mut self) {
        let place = Mode::ALL.iter().position(|&mode| Some(mode) == self.mode);
        self.mode = Mode::ALL.get(place.map_or(0, |place| place + 1)).copied();
    }

    /// A game that has not answered passes only while nothing is asked of it.
    pub fn lets_through(&self, listing: &Listing) -> bool {
        let words = self.words.trim().to_lowercase();
        let Some(answer) = listing.answered() else {
            return words.is_empty() && self.mode.is_none() && !self.is_open_only;
        };
        let status = &answer.status;
        status.name.to_lowercase().contains(&words)
            && self.mode.is_none_or(|mode| offers(status, mode))
            && (!self.is_open_only || is_open(status))
    }
}

pub fn offers(status: &ServerStatus, mode: Mode) -> bool {
    status.modes.iter().any(|key| key == mode.key())
}

pub fn is_full(status: &ServerStatus) -> bool {
    (1..=status.players).contains(&status.max_players)
}

fn is_open(status: &ServerStatus) -> bool {
    status.is_compatible() && !status.password && !status.draining && !is_full(status)
}
