//! The traits through which the netcode sees a game.

use std::sync::Arc;
use std::time::Duration;

use crate::motion::Polar;
use crate::view::{Entity, View};

/// An input as it travels. A byte that stays the same from one tick to the next is not sent again.
pub type PackedInput = [u8; 6];

/// The state of a player's controls during one tick. The default input does nothing.
pub trait PlayerInput: Copy + Default + PartialEq {
    /// Converts the input to the bytes that are sent.
    fn pack(self) -> PackedInput;

    /// Undoes [`pack`](Self::pack). The bytes come from the network, so any bytes must give a legal
    /// input.
    fn unpack(packed: PackedInput) -> Self;

    /// Merges two states of the controls that occurred within one tick, first `self` and then
    /// `later`. The result should keep a tap that began and ended within the tick.
    fn followed_by(self, later: Self) -> Self;
}

/// All that one step of a player depends on: an input, and what the player knew at the time.
///
/// Both ends run the step from the same command, so the prediction holds however late the command
/// reaches the server.
#[derive(Clone, Debug, PartialEq)]
pub struct Command<I> {
    /// The player's controls during the step.
    pub input: I,
    /// The view in the newest snapshot that the client had when the step began.
    pub seen: Arc<View>,
    /// How far behind the step's own tick the screen showed other entities. The server rewinds
    /// targets by this much to judge a shot.
    pub view_lag_quarter_ticks: u8,
}

/// The rules that a client needs in order to predict its own player and to extrapolate the others.
pub trait Game {
    /// How many ticks the game runs in a second.
    const TICK_HZ: u32;
    /// How many units of position make one pixel.
    const UNITS_PER_PX: i32;
    /// How the game makes a velocity from a heading and a speed.
    const POLAR: Polar;

    /// The player's controls.
    type Input: PlayerInput;
    /// What a client predicts of its own player. It is compared exactly, so it should hold no
    /// float.
    type State: Copy + PartialEq;
    /// Something that a step causes and that the player should see at once, such as a shot.
    type Effect;

    /// Runs one step, exactly as the server does. A step can be run many times, so it must depend
    /// on nothing but its arguments.
    fn step(&self, state: &mut Self::State, command: &Command<Self::Input>)
    -> Option<Self::Effect>;

    /// Reads the player's authoritative state from a snapshot's view.
    fn state_in(&self, view: &View) -> Self::State;

    /// Returns where an entity ends up if it tries to move by `stride`, given the game's walls.
    /// Dead reckoning uses it when snapshots have run out.
    fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2];

    /// Returns whether a player steers the entity, so that it may turn at any tick. Dead reckoning
    /// moves such an entity more cautiously.
    fn is_steered(_entity: &Entity) -> bool {
        false
    }

    /// Returns the player's position.
    fn position(state: &Self::State) -> [i32; 2];

    /// Returns a counter that the server raises whenever it changes the state in a way that no
    /// client could foresee. It tells an interruption from a prediction error.
    fn interruptions(state: &Self::State) -> u8;

    /// Returns whether the player has come back to life between the two states. A respawn is drawn
    /// at the new position at once, without easing.
    fn is_respawn(_before: &Self::State, _after: &Self::State) -> bool {
        false
    }

    /// Returns the furthest that the server rewinds to judge a hit, in ticks behind the player's
    /// own time. On a link that is slower than this, the client extrapolates other entities to stay
    /// within the limit. With `None`, it never does.
    fn max_view_lag_ticks(&self) -> Option<f64> {
        None
    }

    /// Converts a position or a velocity from the game's units to pixels.
    fn in_px(position: [i32; 2]) -> [f32; 2] {
        position.map(|units| units as f32 / Self::UNITS_PER_PX as f32)
    }

    /// Converts a time to ticks.
    fn in_ticks(time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(Self::TICK_HZ)
    }

    /// Converts ticks to a time. A negative number of ticks becomes zero.
    fn in_time(ticks: f64) -> Duration {
        Duration::from_secs_f64(ticks.max(0.0) / f64::from(Self::TICK_HZ))
    }
}
