//! What the server ruled when a hazard met a player. The lab compares it with that player's screen.

use crate::input::Seat;
use crate::thing::ThingId;

/// A thing that harms a player, or starts a fight with them, by reaching them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    Bolt,
    Chain,
    Monster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The hazard reached the player, and hurt them or started a fight.
    Struck,
    /// A heavy bolt burst near the player, and hurt them.
    Splashed,
    /// The hazard reached the player but had no effect, because the player was already dead or
    /// safe, or attacked first.
    Harmless,
    /// Someone else stopped the bolt.
    Blocked,
    /// The player's input was late, so the bolt was tested against an extrapolated position, and
    /// passed near it.
    Guessed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub player: Seat,
    pub hazard: ThingId,
    pub kind: HazardKind,
    pub judgement: Judgement,
}
