//! Seats, and a player's controls for one tick.

use serde::{Deserialize, Serialize};

use crate::geometry::Angle;

/// The most players in a room.
pub const MAX_SEATS: usize = 16;

/// A player's place in a room, below [`MAX_SEATS`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Seat(pub u8);

impl Seat {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A player's controls for one tick. Every value is legal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Where to walk, or `None` to stand.
    pub heading: Option<Angle>,
    pub sprint: bool,
    pub aim: Angle,
    /// Presses of the throw or fire button since the round began, wrapping. Unlike a flag, a
    /// count survives a lost or repeated input.
    pub primary_presses: u8,
    /// Whether the fire button is held, which keeps firing bolts. Holding it throws no chain.
    pub primary_held: bool,
    pub ability_presses: u8,
    pub drop_presses: u8,
    /// How far behind this input's tick the player's screen showed other things. The netcode fills
    /// this in on the client, and checks it on the server.
    pub view_lag_quarter_ticks: u8,
}

impl Input {
    /// This input with every button released. It is used for a player whose inputs have stopped
    /// arriving.
    pub fn released(self) -> Self {
        Self { heading: None, sprint: false, primary_held: false, ..self }
    }
}

/// Sets `seen` to a press counter, and returns whether the counter had moved forward.
///
/// A counter that moved back belongs to a client that has restarted its count, and is not read as
/// some 200 presses in one tick.
pub fn take_press(seen: &mut u8, counter: u8) -> bool {
    let ahead = counter.wrapping_sub(*seen) as i8;
    *seen = counter;
    ahead > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_counts_once_even_across_the_wrap() {
        let mut seen = 255;
        assert!(take_press(&mut seen, 0));
        assert!(!take_press(&mut seen, 0));
        assert!(!take_press(&mut seen, 250));
        assert!(take_press(&mut seen, 251));
    }
}
