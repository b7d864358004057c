//! Connects to PostgreSQL, and refuses a set-up that a server cannot work with.

use std::time::Duration;

use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, ConnectOptions, Connection, Result, Row, raw_sql};
use tokio::time::timeout;

use crate::open_error::OpenError;

/// How long [`has_own_session`] waits for its second connection. A pooler in session mode makes it
/// wait forever if the pool has only one session.
const SECOND_CONNECTION_WAIT: Duration = Duration::from_secs(2);

/// Each transaction sees one snapshot, as it does in SQLite. The timeout keeps a frozen server from
/// holding locks on rows.
const SESSION_SETTINGS: &str = "SET default_transaction_isolation = 'repeatable read';
                                SET idle_in_transaction_session_timeout = '30s';
                                SET client_min_messages = warning";

pub(crate) async fn connect(options: &AnyConnectOptions) -> Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let mut connection = options.connect().await?;
    raw_sql(SESSION_SETTINGS).execute(&mut connection).await?;
    Ok(connection)
}

/// Whether a connection has one backend process to itself. Behind a pooler in transaction or
/// statement mode it does not, and its settings and prepared statements get mixed up with those of
/// other connections.
///
/// Such a pooler shows in one of two ways: a second connection gets the same backend, or the first
/// connection's backend changes between two statements.
pub(crate) async fn has_own_session(options: &AnyConnectOptions) -> Result<bool> {
    sqlx::any::install_default_drivers();
    let mut first = options.connect().await?;
    let first_pid = backend_pid(&mut first).await?;
    let second_pid = timeout(SECOND_CONNECTION_WAIT, backend_pid_of_new_connection(options)).await;
    let is_shared = matches!(second_pid, Ok(Ok(pid)) if pid == first_pid);
    let has_changed = backend_pid(&mut first).await? != first_pid;
    first.close().await?;
    Ok(!is_shared && !has_changed)
}

async fn backend_pid_of_new_connection(options: &AnyConnectOptions) -> Result<i32> {
    let mut connection = options.connect().await?;
    let pid = backend_pid(&mut connection).await?;
    connection.close().await?;
    Ok(pid)
}

async fn backend_pid(db: &mut AnyConnection) -> Result<i32> {
    raw_sql("SELECT pg_backend_pid()").fetch_one(db).await?.try_get(0)
}

/// Turns a failure to open `database` into the error whose advice fits it.
pub(crate) fn open_error(database: &str, error: &sqlx::Error) -> OpenError {
    let database = database.to_owned();
    let cause = error.to_string();
    if cause.contains("unsupported startup parameter") {
        OpenError::StartupParameter { database, cause }
    } else if matches!(error, sqlx::Error::Tls(_)) || cause.contains("invalid peer certificate") {
        OpenError::Tls { database, cause }
    } else {
        OpenError::Unreachable { database, cause }
    }
}
