//! Whether a host's command applies to one server or to its whole fleet.

/// The servers that a host's command applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ThisServer,
    Fleet,
}
