//! The store's thread: it serves jobs in order, and between them keeps up with other servers.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use gloam_server::storage::{Answer, LEASE_RENEWAL_PERIOD, Query, StoreError};
use gloam_server::{AccessList, Sanctions};
use parking_lot::Mutex;
use sqlx::AnyConnection;
use tokio::runtime::Runtime;

use super::bans::AllBans;
use super::database::Database;
use super::marks::Watermark;
use super::postgres::Lease;
use super::{DatabaseUrl, cause_of, kept_copies, serve, sqlite, unavailable};

/// Short, so that a replaced file is rid of the old one's log before anyone opens it.
const WATCH_PERIOD: Duration = Duration::from_millis(100);
/// How often a scrub that failed is tried again, and expired copies are removed.
const SCRUB_PERIOD: Duration = Duration::from_secs(60);

/// `None` stops the worker.
pub type Job = Option<Box<dyn FnOnce(&mut Worker) + Send>>;

pub struct Worker {
    pub runtime: Runtime,
    pub database: Database,
    pub data_dir: PathBuf,
    /// Only in a database that other servers may share.
    pub lease: Option<Lease>,
    pub bans: AllBans,
    /// Those whom `bans` keep from playing.
    pub banned: Arc<AccessList>,
    /// Set when they change, until the server takes them.
    pub fresh_bans: Arc<Mutex<Option<Sanctions>>>,
}

impl Worker {
    pub fn run(mut self, jobs: &Receiver<Job>) {
        let mut last_upkeep = Instant::now();
        let mut last_expiry = Instant::now();
        let mut next_scrub = Instant::now();
        loop {
            if Instant::now() >= next_scrub {
                if let Err(error) = self.scrub() {
                    let error = cause_of(&error);
                    tracing::warn!(error, "cannot yet clear deleted rows from the database's file");
                }
                kept_copies::remove_expired(&self.data_dir, &self.database.url);
                next_scrub = Instant::now() + SCRUB_PERIOD;
            }
            match jobs.recv_timeout(WATCH_PERIOD) {
                Ok(Some(job)) => job(&mut self),
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    _ = self.runtime.block_on(self.database.check_file())
                }
            }
            if last_expiry.elapsed() >= WATCH_PERIOD {
                last_expiry = Instant::now();
                if self.bans.drop_ended() {
                    self.publish_bans();
                }
            }
            if last_upkeep.elapsed() >= LEASE_RENEWAL_PERIOD {
                // A failure has been logged, and the next period tries again.
                let _ = self.keep_up();
                last_upkeep = Instant::now();
            }
        }
        if let Some(lease) = self.lease {
            // If this fails, the lease expires.
            let _ = self.transact(async |db| lease.release(db).await);
        }
        self.runtime.block_on(self.database.close());
    }

    pub fn transact<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        self.runtime.block_on(self.database.transact(work))
    }

    pub fn answer(&mut self, query: &Query) -> Result<Answer, StoreError> {
        let lease = self.lease;
        let banned = self.banned.clone();
        let work = async |db: &mut AnyConnection| serve::answer(db, lease, &banned, query).await;
        if let Query::Act(_) = query {
            let answer = self.transact_on_bans(work)?;
            // The server has already acted on it, which a refusal must undo.
            self.publish_bans();
            return answer;
        }
        self.transact(work)?
    }

    /// Clears a SQLite file and its log of deleted characters, if there have been any.
    pub fn scrub(&mut self) -> Result<(), StoreError> {
        let DatabaseUrl::Sqlite(path) = self.database.url.clone() else { return Ok(()) };
        if self.transact(async |db| Watermark::ScrubDue.read(db).await)? == 0 {
            return Ok(());
        }
        self.runtime.block_on(sqlite::scrub(&path)).map_err(unavailable)
    }

    fn publish_bans(&mut self) {
        let sanctions = self.bans.sanctions();
        self.banned = Arc::new(sanctions.banned.clone());
        *self.fresh_bans.lock() = Some(sanctions);
    }

    /// Renews the lease and reads the bans.
    pub fn keep_up(&mut self) -> Result<(), StoreError> {
        let lease = self.lease;
        self.transact_on_bans(async |db| match lease {
            Some(lease) => lease.renew(db).await,
            None => Ok(()),
        })
    }

    /// Reads the bans in the same transaction, after `work`.
    pub fn transact_on_bans<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        let (value, bans, last_backup_s) = self.transact(async |db| {
            Ok((work(db).await?, AllBans::read(db).await?, Watermark::LastBackup.read(db).await?))
        })?;
        self.database.health.last_backup.set(last_backup_s);
        if bans != self.bans {
            self.bans = bans;
            self.publish_bans();
        }
        Ok(value)
    }
}
