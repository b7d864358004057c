//! All that the netcode needs to know of a game.

use std::sync::Arc;
use std::time::Duration;

use crate::motion::Polar;
use crate::view::{Entity, View};

/// An input as it travels. Bytes that stay the same from one tick to the next cost nothing.
pub type PackedInput = [u8; 6];

/// What a player does in one tick. The default does nothing.
pub trait PlayerInput: Copy + Default + PartialEq {
    fn pack(self) -> PackedInput;

    /// Any bytes must give a legal input, since they come from the network.
    fn unpack(packed: PackedInput) -> Self;

    /// One input for a tick in which `self` was followed by `later`, such that a tap is not lost.
    fn followed_by(self, later: Self) -> Self;
}

/// One step of a player: an input, and what its player knew then. Both ends run the step from the
/// same command, so the prediction holds however late the command arrives.
#[derive(Clone, Debug, PartialEq)]
pub struct Command<I> {
    pub input: I,
    /// The newest snapshot that the client had as the step began.
    pub seen: Arc<View>,
    /// How far behind the step's own tick the screen showed other things.
    pub view_lag_quarter_ticks: u8,
}

pub trait Game {
    const TICK_HZ: u32;
    /// Units of position in one pixel.
    const UNITS_PER_PX: i32;
    const POLAR: Polar;

    type Input: PlayerInput;
    /// What a client predicts of its own player.
    type State: Copy + PartialEq;
    /// Something that a step sets off and that the player should see at once, such as a throw.
    type Effect;

    /// Runs one step, exactly as the server does.
    fn step(&self, state: &mut Self::State, command: &Command<Self::Input>)
    -> Option<Self::Effect>;

    /// The server's word on the player's state.
    fn state_in(&self, view: &View) -> Self::State;

    /// Where an entity ends up if it tries to move by `stride`, for dead reckoning.
    fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2];

    /// Whether someone steers the entity, so that it may turn at any tick.
    fn is_steered(_entity: &Entity) -> bool {
        false
    }

    fn position(state: &Self::State) -> [i32; 2];

    /// A count that the server raises when it changes the state in a way no client could foresee.
    fn interruptions(state: &Self::State) -> u8;

    /// Whether the player has come back to life, and so is meant to be somewhere else.
    fn is_respawn(_before: &Self::State, _after: &Self::State) -> bool {
        false
    }

    /// The oldest view that the server judges a hit against, in ticks behind the player's own
    /// time. On a link slower than that, others are extrapolated. `None` never extrapolates them.
    fn max_view_lag_ticks(&self) -> Option<f64> {
        None
    }

    fn in_px(position: [i32; 2]) -> [f32; 2] {
        position.map(|units| units as f32 / Self::UNITS_PER_PX as f32)
    }

    fn in_ticks(time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(Self::TICK_HZ)
    }

    fn in_time(ticks: f64) -> Duration {
        Duration::from_secs_f64(ticks.max(0.0) / f64::from(Self::TICK_HZ))
    }
}
