//! The kinds of moment that a replay's timeline marks.

/// A file stores no marks. They are found as it is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// A fight began, or the player killed an enemy.
    Fight,
    Catch,
    /// Chains were taken in a duel, or a reactor core was stolen or captured.
    Theft,
    Death,
    /// The link stalled.
    Stall,
    /// A correction moved the player visibly.
    Jump,
}
