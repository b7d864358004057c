//! What a database's error says about trying again.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SqlFailure {
    /// The transaction lost a race with another server's, and may be tried again at once.
    Race,
    /// Another program holds a lock.
    Locked,
    /// A stored value makes no sense.
    BadRow,
    /// The database works, and would refuse the same statement again.
    Permanent,
    /// It may pass. Whatever is not known counts as this, since a retry loses nothing.
    Outage,
}
