//! All that is particular to PostgreSQL: its sessions, and the leases of the servers that share it.
//!
//! A character in a run names the lease of its server, and no other server may open or save it
//! while that lease is renewed. Only the database's clock is used. A lease spares players a lost
//! run; it is the revision of each save that keeps anything from being duplicated.

use gloam_server::storage::CharacterId;
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, ConnectOptions, Result, query};

/// A lease that has not been renewed for this long has expired.
pub const LEASE_SECONDS: i64 = 30;

/// Each transaction sees one snapshot, as in SQLite. A frozen server cannot keep rows locked.
const SESSION: &str = "SET default_transaction_isolation = 'repeatable read';
                       SET idle_in_transaction_session_timeout = '30s';
                       SET client_min_messages = warning";

pub async fn connect(options: &AnyConnectOptions) -> Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let mut connection = options.connect().await?;
    sqlx::raw_sql(SESSION).execute(&mut connection).await?;
    Ok(connection)
}

/// Whether a transaction lost a race with another server's, and may be tried again at once.
pub fn lost_a_race(error: &sqlx::Error) -> bool {
    const SERIALIZATION_FAILURE: &str = "40001";
    const DEADLOCK: &str = "40P01";
    const UNIQUE_VIOLATION: &str = "23505";
    let code = error.as_database_error().and_then(|error| error.code());
    matches!(code.as_deref(), Some(SERIALIZATION_FAILURE | DEADLOCK | UNIQUE_VIOLATION))
}

/// Random for each life of a server.
#[derive(Clone, Copy)]
pub struct Lease(pub i64);

/// No lease could be renewed while the database was down, so each counts afresh from its start.
macro_rules! age_s {
    () => {
        "EXTRACT(EPOCH FROM now())
         - GREATEST(leases.renewed_s, EXTRACT(EPOCH FROM pg_postmaster_start_time()))"
    };
}

impl Lease {
    /// Also forgets the leases that have expired.
    pub async fn renew(self, db: &mut AnyConnection) -> Result<()> {
        let sql = "INSERT INTO leases (id, renewed_s) VALUES ($1, EXTRACT(EPOCH FROM now()))
                   ON CONFLICT (id) DO UPDATE SET renewed_s = excluded.renewed_s";
        query(sql).bind(self.0).execute(&mut *db).await?;
        let sql = concat!("DELETE FROM leases WHERE ", age_s!(), " >= $1");
        query(sql).bind(LEASE_SECONDS).execute(db).await.map(drop)
    }

    pub async fn release(self, db: &mut AnyConnection) -> Result<()> {
        query("DELETE FROM leases WHERE id = $1").bind(self.0).execute(db).await.map(drop)
    }

    /// Whether the character is in a run on another server that is still alive.
    pub async fn is_shut_out_of(self, db: &mut AnyConnection, id: CharacterId) -> Result<bool> {
        let sql = concat!(
            "SELECT leases.id FROM characters JOIN leases ON leases.id = characters.lease_id
             WHERE characters.id = $1 AND in_run <> 0 AND leases.id <> $2 AND ",
            age_s!(),
            " < $3"
        );
        let held = query(sql).bind(i64::from(id.0)).bind(self.0).bind(LEASE_SECONDS);
        Ok(held.fetch_optional(db).await?.is_some())
    }
}
