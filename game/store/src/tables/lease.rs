//! The leases by which servers that share a PostgreSQL database show that they are alive.
//!
//! A character in a run names the lease of its server, and no other server may open or save the
//! character until that lease ends. Only the database's clock is used. Leases merely spare players
//! a lost run: it is the revision in each save that keeps anything from being duplicated.
//!
//! An outage of the database must not expire every lease. So if no server at all has renewed its
//! lease for a while, the first one to return renews the leases of all.

use std::time::Duration;

use gloam_server::storage::{CharacterId, LEASE_LIFE, LEASE_RENEWAL_PERIOD};
use sqlx::{AnyConnection, Result, query, query_scalar, raw_sql};
use tokio::time::{Instant, sleep};

const LEASE_LIFE_S: i64 = LEASE_LIFE.as_secs().cast_signed();
/// If no server has renewed its lease for longer than this, the database has had an outage.
const OUTAGE_THRESHOLD_S: i64 = 2 * LEASE_RENEWAL_PERIOD.as_secs().cast_signed();
/// After an outage, a live server renews its lease within this time, which is the timeout of one
/// transaction plus one renewal period.
const RETURN_WAIT: Duration = Duration::from_secs(15);
const RETURN_POLL_PERIOD: Duration = Duration::from_millis(200);

/// A server draws a new id for its lease each time that it starts.
#[derive(Clone, Copy)]
pub(crate) struct Lease {
    pub id: i64,
}

impl Lease {
    /// The value for a `lease_id` column. A server on SQLite has no lease, and stores 0.
    pub fn stored_id(lease: Option<Self>) -> i64 {
        lease.map_or(0, |lease| lease.id)
    }

    /// Creates or renews the lease. Also deletes the leases that have expired, and the heartbeats
    /// of their servers.
    pub async fn renew(self, db: &mut AnyConnection) -> Result<()> {
        if follows_an_outage(db).await? {
            let renew_all = "UPDATE leases SET renewed_s = EXTRACT(EPOCH FROM now())";
            query(renew_all).execute(&mut *db).await?;
        }
        let renew_own = "INSERT INTO leases (id, renewed_s) VALUES ($1, EXTRACT(EPOCH FROM now()))
                         ON CONFLICT (id) DO UPDATE SET renewed_s = excluded.renewed_s";
        query(renew_own).bind(self.id).execute(&mut *db).await?;
        let delete_expired = "DELETE FROM leases WHERE EXTRACT(EPOCH FROM now()) - renewed_s >= $1";
        query(delete_expired).bind(LEASE_LIFE_S).execute(&mut *db).await?;
        let delete_heartbeats =
            "DELETE FROM postings WHERE lease_id NOT IN (SELECT id FROM leases)";
        query(delete_heartbeats).execute(db).await?;
        Ok(())
    }

    /// Deletes the lease and its server's heartbeat, which frees that server's characters at once.
    pub async fn release(self, db: &mut AnyConnection) -> Result<()> {
        query("DELETE FROM postings WHERE lease_id = $1").bind(self.id).execute(&mut *db).await?;
        query("DELETE FROM leases WHERE id = $1").bind(self.id).execute(db).await?;
        Ok(())
    }

    /// Whether the character is in a run on another server, whose lease has not expired.
    pub async fn is_in_run_elsewhere(
        self,
        db: &mut AnyConnection,
        CharacterId(character_id): CharacterId,
    ) -> Result<bool> {
        let sql = "SELECT CAST(EXTRACT(EPOCH FROM now()) AS BIGINT) - renewed_s
                   FROM characters JOIN leases ON leases.id = characters.lease_id
                   WHERE characters.id = $1 AND in_run <> 0 AND leases.id <> $2";
        let other_lease_age_s: Option<i64> = query_scalar(sql)
            .bind(i64::from(character_id))
            .bind(self.id)
            .fetch_optional(&mut *db)
            .await?;
        match other_lease_age_s {
            Some(age_s) => Ok(age_s < LEASE_LIFE_S || follows_an_outage(db).await?),
            None => Ok(false),
        }
    }
}

/// If there are leases and all of them look expired, their servers may only have been cut off by
/// an outage. Waits until one of them renews its lease, or for [`RETURN_WAIT`] at most.
pub(crate) async fn wait_for_returning_servers(db: &mut AnyConnection) -> Result<()> {
    let deadline = Instant::now() + RETURN_WAIT;
    while Instant::now() < deadline
        && newest_lease_age_s(db).await?.is_some_and(|age_s| age_s >= LEASE_LIFE_S)
    {
        sleep(RETURN_POLL_PERIOD).await;
    }
    Ok(())
}

/// Locks the table of leases, so that no server can start until the transaction ends.
pub(crate) async fn lock_out_servers(db: &mut AnyConnection) -> Result<()> {
    raw_sql("SET LOCAL lock_timeout = '10s'; LOCK TABLE leases").execute(db).await?;
    Ok(())
}

pub(crate) async fn has_live_server(db: &mut AnyConnection) -> Result<bool> {
    Ok(newest_lease_age_s(db).await?.is_some_and(|age_s| age_s < LEASE_LIFE_S))
}

async fn follows_an_outage(db: &mut AnyConnection) -> Result<bool> {
    Ok(newest_lease_age_s(db).await?.is_some_and(|age_s| age_s > OUTAGE_THRESHOLD_S))
}

/// The time since any server renewed its lease, or `None` if there are no leases.
async fn newest_lease_age_s(db: &mut AnyConnection) -> Result<Option<i64>> {
    let sql = "SELECT CAST(EXTRACT(EPOCH FROM now()) AS BIGINT) - MAX(renewed_s) FROM leases";
    query_scalar(sql).fetch_one(db).await
}
