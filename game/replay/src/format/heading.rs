//! The first record of a file, which says whose round it holds.

use std::time::UNIX_EPOCH;

use gloam_protocol::{Mode, Roster};
use gloam_rules::Seat;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// The mode's name on the command line.
    pub mode: String,
    pub player: String,
    /// The version of the program that recorded the file.
    pub release: String,
    pub recorded_at_unix_s: u64,
    pub is_from_host: bool,
    /// The number of the first frame on the client's clock, which animations follow.
    pub first_frame: u32,
}

impl Heading {
    /// The heading for a recording that the player in `seat` begins now.
    pub(crate) fn new(mode: Mode, roster: &Roster, seat: Seat) -> Self {
        let player = roster.get(seat.index()).and_then(Option::as_ref);
        Self {
            mode: mode.key().to_owned(),
            player: player.map(|player| player.name.clone()).unwrap_or_default(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            recorded_at_unix_s: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            is_from_host: false,
            first_frame: 0,
        }
    }
}
