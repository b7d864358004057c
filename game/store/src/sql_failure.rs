//! Sorts the errors of both databases by whether a retry can help.

use gloam_server::storage::StoreError;

use crate::database_url::DatabaseUrl;

/// PostgreSQL's code for a key that is taken.
const UNIQUE_VIOLATION: &str = "23505";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SqlFailure {
    /// The transaction lost a race with another server's, and may be retried at once.
    Race,
    /// Another program holds a lock that the transaction needs.
    Locked,
    /// The database works, but holds a value that no character can have.
    BadRow,
    /// The database works, and would refuse the same statement again.
    Permanent,
    /// The database cannot be used now, but may recover. An unknown error counts as an outage,
    /// because a needless retry loses nothing.
    Outage,
}

impl SqlFailure {
    pub fn of(error: &sqlx::Error, url: &DatabaseUrl) -> Self {
        use sqlx::Error::{AnyDriverError, ColumnNotFound, Database, Encode, RowNotFound};
        match error {
            error if is_bad_row(error) => Self::BadRow,
            Database(error) => {
                let code = error.code().unwrap_or_default();
                match url {
                    DatabaseUrl::Sqlite(_) => Self::of_sqlite_code(&code),
                    DatabaseUrl::Postgres(_) => Self::of_postgres_code(&code),
                }
            }
            Encode(_) | RowNotFound | ColumnNotFound(_) | AnyDriverError(_) => Self::Permanent,
            _ => Self::Outage,
        }
    }

    /// `code` is an extended result code, whose low byte is the primary result code.
    fn of_sqlite_code(code: &str) -> Self {
        const ERROR: u32 = 1;
        const BUSY: u32 = 5;
        const CORRUPT: u32 = 11;
        const TOO_BIG: u32 = 18;
        const CONSTRAINT: u32 = 19;
        const MISMATCH: u32 = 20;
        match code.parse().map(|code: u32| code & 0xFF) {
            Ok(BUSY) => Self::Locked,
            Ok(ERROR | CORRUPT | TOO_BIG | CONSTRAINT | MISMATCH) => Self::Permanent,
            _ => Self::Outage,
        }
    }

    /// `code` is a SQLSTATE, whose first two characters are its class.
    fn of_postgres_code(code: &str) -> Self {
        const SERIALIZATION_FAILURE: &str = "40001";
        const DEADLOCK: &str = "40P01";
        const LOCK_NOT_AVAILABLE: &str = "55P03";
        /// Its class is permanent, but a new connection cures it.
        const DUPLICATE_PREPARED_STATEMENT: &str = "42P05";
        /// Bad data, a broken constraint, bad or forbidden SQL, an exceeded limit, and an error that
        /// a trigger raised.
        const PERMANENT_CLASSES: [&str; 5] = ["22", "23", "42", "54", "P0"];
        match code {
            SERIALIZATION_FAILURE | DEADLOCK | UNIQUE_VIOLATION => Self::Race,
            LOCK_NOT_AVAILABLE => Self::Locked,
            DUPLICATE_PREPARED_STATEMENT => Self::Outage,
            _ if PERMANENT_CLASSES.iter().any(|class| code.starts_with(class)) => Self::Permanent,
            _ => Self::Outage,
        }
    }
}

/// Whether the error is a [`SqlFailure::BadRow`].
pub(crate) fn is_bad_row(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. })
}

/// Whether PostgreSQL refused a duplicate key. A new character's id does not count, because servers
/// race for the next id, and the loser succeeds with another.
pub(crate) fn is_duplicate_key(error: &sqlx::Error) -> bool {
    let Some(error) = error.as_database_error() else { return false };
    error.code().as_deref() == Some(UNIQUE_VIOLATION)
        && error.constraint() != Some("characters_pkey")
}

/// The error that asks the server to send its request again later.
pub(crate) fn unavailable(cause: impl ToString) -> StoreError {
    StoreError::Unavailable { cause: cause.to_string() }
}

/// Describes an error for the host. The error's own `Display` is for players, and hides the cause
/// of an outage.
pub fn cause_of(error: &StoreError) -> String {
    match error {
        StoreError::Unavailable { cause } => cause.clone(),
        other => other.to_string(),
    }
}
