//! All that is particular to PostgreSQL: its sessions, and the leases of the servers that share it.
//!
//! A character in a run names the lease of its server, and no other server may open or save it
//! while that lease is renewed. Only the database's clock is used. A lease spares players a lost
//! run; it is the revision of each save that keeps anything from being duplicated.
//!
//! A lease ages only while some server renews its own. When none has for a while, the database may
//! have been out of reach, whether it restarted, failed over or was cut off, and every lease starts
//! afresh.

use std::time::Duration;

use gloam_server::storage::{CharacterId, LEASE_LIFE, LEASE_RENEWAL_PERIOD};
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, ConnectOptions, Connection, Result, Row, query, query_scalar, raw_sql};
use tokio::time::{Instant, sleep, timeout};

use super::failure::SqlFailure;

const LEASE_SECONDS: i64 = LEASE_LIFE.as_secs().cast_signed();
/// A longer time with no renewal by any server counts as an outage.
const OUTAGE_SECONDS: i64 = 2 * LEASE_RENEWAL_PERIOD.as_secs().cast_signed();
/// After an outage, a live server renews within this time: a timeout, and a period of renewal.
const RETURN_WAIT: Duration = Duration::from_secs(15);
const RETURN_POLL_PERIOD: Duration = Duration::from_millis(200);

/// A pool that gives out whole sessions may have no second one.
const SECOND_SESSION_WAIT: Duration = Duration::from_secs(2);
const UNIQUE_VIOLATION: &str = "23505";

/// Each transaction sees one snapshot, as in SQLite. A frozen server cannot keep rows locked.
const SESSION: &str = "SET default_transaction_isolation = 'repeatable read';
                       SET idle_in_transaction_session_timeout = '30s';
                       SET client_min_messages = warning";

pub async fn connect(options: &AnyConnectOptions) -> Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let mut connection = options.connect().await?;
    raw_sql(SESSION).execute(&mut connection).await?;
    Ok(connection)
}

/// Whether a connection keeps one backend to itself. Behind a pooler that lends them by the
/// transaction, its settings and prepared statements would be mixed up with those of others.
pub async fn keeps_sessions(options: &AnyConnectOptions) -> Result<bool> {
    async fn backend(db: &mut AnyConnection) -> Result<i32> {
        raw_sql("SELECT pg_backend_pid()").fetch_one(db).await?.try_get(0)
    }
    sqlx::any::install_default_drivers();
    let mut first = options.connect().await?;
    let own = backend(&mut first).await?;
    let other = timeout(SECOND_SESSION_WAIT, async {
        let mut second = options.connect().await?;
        let other = backend(&mut second).await?;
        second.close().await.map(|()| other)
    });
    let is_shared = matches!(other.await, Ok(Ok(other)) if other == own);
    let is_kept = backend(&mut first).await? == own;
    first.close().await.map(|()| is_kept && !is_shared)
}

/// By SQLSTATE, whose first two characters are its class.
pub fn failure(code: &str) -> SqlFailure {
    const SERIALIZATION_FAILURE: &str = "40001";
    const DEADLOCK: &str = "40P01";
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    /// A new session is rid of it.
    const DUPLICATE_STATEMENT: &str = "42P05";
    /// Bad data, a constraint, bad or forbidden SQL, a limit, and an error that a trigger raised.
    const PERMANENT_CLASSES: [&str; 5] = ["22", "23", "42", "54", "P0"];
    match code {
        SERIALIZATION_FAILURE | DEADLOCK | UNIQUE_VIOLATION => SqlFailure::Race,
        LOCK_NOT_AVAILABLE => SqlFailure::Locked,
        DUPLICATE_STATEMENT => SqlFailure::Outage,
        _ if PERMANENT_CLASSES.iter().any(|class| code.starts_with(class)) => SqlFailure::Permanent,
        _ => SqlFailure::Outage,
    }
}

/// Whether a key was taken, other than a new character's, for which servers race.
pub fn is_duplicate(error: &sqlx::Error) -> bool {
    let Some(error) = error.as_database_error() else { return false };
    error.code().as_deref() == Some(UNIQUE_VIOLATION)
        && error.constraint() != Some("characters_pkey")
}

/// Gives the servers whose leases seem to have expired the time to come back from an outage.
pub async fn wait_for_returning_servers(db: &mut AnyConnection) -> Result<()> {
    let deadline = Instant::now() + RETURN_WAIT;
    while Instant::now() < deadline
        && silence_s(db).await?.is_some_and(|silence_s| silence_s >= LEASE_SECONDS)
    {
        sleep(RETURN_POLL_PERIOD).await;
    }
    Ok(())
}

/// Keeps servers from starting until the transaction ends. False if one is alive.
pub async fn shut_out_servers(db: &mut AnyConnection) -> Result<bool> {
    raw_sql("SET LOCAL lock_timeout = '10s'; LOCK TABLE leases").execute(&mut *db).await?;
    Ok(silence_s(db).await?.is_none_or(|silence_s| silence_s >= LEASE_SECONDS))
}

/// The time since any server renewed its lease, or `None` if there are no leases.
async fn silence_s(db: &mut AnyConnection) -> Result<Option<i64>> {
    let sql = "SELECT CAST(EXTRACT(EPOCH FROM now()) AS BIGINT) - MAX(renewed_s) FROM leases";
    query_scalar(sql).fetch_one(db).await
}

async fn follows_an_outage(db: &mut AnyConnection) -> Result<bool> {
    Ok(silence_s(db).await?.is_some_and(|silence_s| silence_s > OUTAGE_SECONDS))
}

/// Random for each life of a server.
#[derive(Clone, Copy)]
pub struct Lease(pub i64);

impl Lease {
    /// Also forgets the leases that have expired, and their servers' postings.
    pub async fn renew(self, db: &mut AnyConnection) -> Result<()> {
        if follows_an_outage(db).await? {
            query("UPDATE leases SET renewed_s = EXTRACT(EPOCH FROM now())")
                .execute(&mut *db)
                .await?;
        }
        let sql = "INSERT INTO leases (id, renewed_s) VALUES ($1, EXTRACT(EPOCH FROM now()))
                   ON CONFLICT (id) DO UPDATE SET renewed_s = excluded.renewed_s";
        query(sql).bind(self.0).execute(&mut *db).await?;
        let sql = "DELETE FROM leases WHERE EXTRACT(EPOCH FROM now()) - renewed_s >= $1";
        query(sql).bind(LEASE_SECONDS).execute(&mut *db).await?;
        query("DELETE FROM postings WHERE lease_id NOT IN (SELECT id FROM leases)")
            .execute(db)
            .await
            .map(drop)
    }

    pub async fn release(self, db: &mut AnyConnection) -> Result<()> {
        query("DELETE FROM postings WHERE lease_id = $1").bind(self.0).execute(&mut *db).await?;
        query("DELETE FROM leases WHERE id = $1").bind(self.0).execute(db).await.map(drop)
    }

    /// Whether the character is in a run on another server that is still alive.
    pub async fn is_shut_out_of(self, db: &mut AnyConnection, id: CharacterId) -> Result<bool> {
        let sql = "SELECT CAST(EXTRACT(EPOCH FROM now()) AS BIGINT) - renewed_s
                   FROM characters JOIN leases ON leases.id = characters.lease_id
                   WHERE characters.id = $1 AND in_run <> 0 AND leases.id <> $2";
        let age = query_scalar(sql).bind(i64::from(id.0)).bind(self.0);
        let Some(age_s): Option<i64> = age.fetch_optional(&mut *db).await? else {
            return Ok(false);
        };
        Ok(age_s < LEASE_SECONDS || follows_an_outage(db).await?)
    }
}
