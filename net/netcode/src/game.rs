//! All that the netcode needs to know of a game.

use crate::course::Rounding;
use crate::view::View;

/// An input as it travels. Bytes that stay the same from one tick to the next cost nothing.
pub type PackedInput = [u8; 8];

/// What a player does in one tick. The default does nothing.
pub trait Input: Copy + Default + PartialEq {
    fn pack(self) -> PackedInput;

    /// Any bytes must give a legal input, since they come from the network.
    fn unpack(packed: PackedInput) -> Self;

    /// This input with every button let go, and its counts of presses kept.
    fn released(self) -> Self;

    /// One input for a tick in which `self` was followed by `later`, such that a tap is not lost.
    fn followed_by(self, later: Self) -> Self;
}

pub trait Game {
    const TICK_HZ: u32;
    /// How other things' motion was rounded for sending.
    const ROUNDING: Rounding;
    /// Exact units of position in one pixel.
    const UNITS_PER_PX: i32;

    type Input: Input;
    /// What a client predicts of its own player.
    type State: Copy + PartialEq;
    /// Something that a step sets off and that the player should see at once, such as a throw.
    type Effect;

    /// Runs one tick, exactly as the server does.
    fn step(&self, state: &mut Self::State, input: Self::Input) -> Option<Self::Effect>;

    /// The server's word on the player's state.
    fn state_in(&self, view: &View) -> Self::State;

    fn position(state: &Self::State) -> [i32; 2];

    /// A count that the server raises when it changes the state in a way no client could foresee.
    fn interruptions(state: &Self::State) -> u8;

    fn in_px(exact: [i32; 2]) -> [f32; 2] {
        exact.map(|units| units as f32 / Self::UNITS_PER_PX as f32)
    }
}
