//! The server's list of modes. Only this module and its children name a particular mode.

mod extraction;
mod robots;

use std::ops::{Index, IndexMut};

use gloam_protocol::Mode;
use gloam_rules::MAX_SEATS;
use gloam_rules::extraction::Round;
use gloam_rules::robots::Match;
use gloam_rules::taming::Resolver;

use super::Rooms;
use super::mode_rooms::{AnyModeRooms, ModeRooms};

const BOT_NAMES: [&str; MAX_SEATS] = [
    "Tallow", "Wick", "Wisp", "Flint", "Soot", "Taper", "Cinder", "Moth", "Tinder", "Glim",
    "Sconce", "Ash", "Spark", "Dusk", "Snuff", "Rush",
];

/// Declares `Modes`, which holds the rooms of each mode and is indexed by [`Mode`].
macro_rules! modes {
    ($($mode:ident: $folder:ident :: $game:ident,)*) => {
        #[derive(Default)]
        pub(crate) struct Modes {
            $($folder: ModeRooms<$folder::$game>,)*
        }

        impl Index<Mode> for Modes {
            type Output = dyn AnyModeRooms;

            fn index(&self, mode: Mode) -> &Self::Output {
                match mode {
                    $(Mode::$mode => &self.$folder,)*
                }
            }
        }

        impl IndexMut<Mode> for Modes {
            fn index_mut(&mut self, mode: Mode) -> &mut Self::Output {
                match mode {
                    $(Mode::$mode => &mut self.$folder,)*
                }
            }
        }
    };
}

modes! {
    Extraction: extraction::ExtractionMode,
    Robots: robots::RobotsMode,
}

impl Rooms {
    pub fn set_judge(&mut self, judge: Box<dyn Resolver + Send>) {
        self.modes.extraction.shared = extraction::Judge(judge);
    }

    pub fn staging(&mut self) -> RunningGames<'_> {
        RunningGames(&mut self.modes)
    }
}

/// The games that are running. They are listed in the order in which they opened, until a room
/// closes and a later one reuses its slot.
pub struct RunningGames<'a>(&'a mut Modes);

impl<'a> RunningGames<'a> {
    pub fn rounds(self) -> impl Iterator<Item = &'a mut Round> {
        self.0.extraction.games_mut().map(extraction::ExtractionMode::round_mut)
    }

    /// Returns the rounds that opened in the last tick, and have not yet sent a snapshot.
    pub fn new_rounds(self) -> impl Iterator<Item = &'a mut Round> {
        self.rounds().filter(|round| round.elapsed_ticks() == 0)
    }

    pub fn matches(self) -> impl Iterator<Item = &'a mut Match> {
        self.0.robots.games_mut().map(robots::RobotsMode::match_mut)
    }
}
