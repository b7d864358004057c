//! The trait that connects a mode's rules to the netcode.

use gloam_netcode::{Command, Entity, FieldBits, Game, Tick, View};
use gloam_rules::Input;
use gloam_rules::timeline::{MAX_LATE_TICKS, StepOf};

use crate::Controls;

// The rules and the netcode do not depend on each other, so each has its own copy of this limit.
const _: () = assert!(MAX_LATE_TICKS == gloam_netcode::MAX_LATE_TICKS);

/// A mode that the netcode can carry.
///
/// The rules describe what a player may know as a *sight*, and the netcode carries a [`View`] of
/// plain numbers. This trait converts between the two. A view comes from the network, so every
/// method that reads one accepts any numbers, and returns only values that are safe to use with
/// this game's map and content.
pub trait Synced: Game<Input = Controls> + Clone {
    /// All that one player may know at one tick.
    type Sight;
    /// An entity, as the rules describe it.
    type Thing;
    /// The part of a snapshot that a step depends on, such as where the enemies stood.
    type Seen;

    /// Overwrites `view` with the numbers for the sight at `tick`, and reuses the view's memory.
    fn fill_view(sight: &Self::Sight, tick: Tick, view: &mut View);

    /// Does the same as [`fill_view`](Self::fill_view), into a new view.
    fn view_of(sight: &Self::Sight, tick: Tick) -> View {
        let mut view = View::EMPTY;
        Self::fill_view(sight, tick, &mut view);
        view
    }

    /// Reads the sight from the view of `tick`. `own` replaces the player's state in the view, so
    /// that a client can put in its prediction.
    fn sight_in(&self, view: &View, tick: Tick, own: Self::State) -> Self::Sight;

    /// Reads one entity. Returns `None` if its kind, or something that it names, does not exist.
    fn thing(&self, entity: &Entity) -> Option<Self::Thing>;

    /// Reads what a step depends on from the view that its command names.
    fn seen_in(&self, view: &View) -> Self::Seen;

    /// Returns the name of each of the mode's fields, with the bits that the field took.
    fn name_bits(bits: &FieldBits<u64>) -> Vec<(String, u64)>;

    /// Converts a command into a step of the rules. `None` stands for a forfeited tick.
    fn step_of(&self, command: Option<Command<Controls>>) -> StepOf<Self::Seen> {
        let Some(Command { input: Controls(input), seen, view_lag_quarter_ticks }) = command else {
            return StepOf::Forfeited;
        };
        let input = Input { view_lag_quarter_ticks, ..input };
        StepOf::Taken { input, seen: Some(self.seen_in(&seen)) }
    }
}
