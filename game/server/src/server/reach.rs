//! How far a host's command reaches.

/// The servers that a host's command applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ThisServer,
    Fleet,
}
