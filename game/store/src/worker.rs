//! The store's thread. It serves jobs in order, and between them does the periodic upkeep: it
//! renews the lease, reads the bans, watches the SQLite file and cleans up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use gloam_server::storage::{Answer, LEASE_RENEWAL_PERIOD, Query, StoreError};
use gloam_server::{AccessList, Sanctions};
use parking_lot::Mutex;
use sqlx::AnyConnection;
use tokio::runtime::Runtime;

use crate::calendar::now_s;
use crate::data_folder::DataFolder;
use crate::database::Database;
use crate::database_url::DatabaseUrl;
use crate::maintenance::kept_copies;
use crate::open_error::OpenError;
use crate::runtime::runtime;
use crate::sql_failure::{cause_of, unavailable};
use crate::tables::lease::Lease;
use crate::tables::marker::Marker;
use crate::tables::sanctions::ActiveSanctions;
use crate::tables::visits;
use crate::{queries, sqlite};

/// How often an idle worker checks its SQLite file, and how often ended sanctions are dropped. It
/// is short, so that when the file is replaced, the old file's write-ahead log is moved away before
/// anyone opens the new file.
const CHECK_PERIOD: Duration = Duration::from_millis(100);
/// How often a failed scrub is tried again, and expired copies of the database are removed.
const CLEANUP_PERIOD: Duration = Duration::from_secs(60);

pub(crate) enum Job {
    Run(Box<dyn FnOnce(&mut Worker) + Send>),
    Stop,
}

pub(crate) struct Worker {
    runtime: Runtime,
    pub database: Database,
    data_dir: PathBuf,
    /// `None` on SQLite, which no other server can share.
    lease: Option<Lease>,
    sanctions: ActiveSanctions,
    /// The bans in `sanctions`, as a list in which the leaderboards look players up.
    banned: Arc<AccessList>,
    /// Holds the sanctions from when they change until the server takes them.
    pub changed_sanctions: Arc<Mutex<Option<Sanctions>>>,
}

impl Worker {
    /// Opens the database, tidies up after the folder's last server, takes a lease and reads the
    /// sanctions.
    pub fn open(folder: &mut DataFolder, url: &DatabaseUrl) -> Result<Self, OpenError> {
        let runtime = runtime().map_err(|error| OpenError::folder(folder.path(), error))?;
        let database = runtime.block_on(Database::open_watched(url))?;
        let lease = match url {
            DatabaseUrl::Sqlite(_) => None,
            DatabaseUrl::Postgres(_) => Some(Lease { id: rand::random() }),
        };
        let mut worker = Self {
            runtime,
            database,
            data_dir: folder.path().to_owned(),
            lease,
            sanctions: ActiveSanctions::default(),
            banned: Arc::default(),
            changed_sanctions: Arc::default(),
        };
        folder.record_server(lease, url)?;

        // The folder's last server is gone, so its players need not wait for its lease to expire.
        if lease.is_some()
            && let Some(last_lease) = folder.last_lease
        {
            let _ = worker.transact(async |db| last_lease.release(db).await);
        }
        // If this fails, the next start tries again.
        let _ = worker.transact(async |db| {
            if Marker::VisitsTrackedSince.read(db).await? == 0 {
                Marker::VisitsTrackedSince.raise_to(db, now_s()).await?;
            }
            Ok(())
        });
        // If this fails, some characters still count as open, and a prune merely spares them.
        let _ = worker.transact(visits::forget_stale);

        worker.renew_and_refresh().map_err(|error| OpenError::Unreachable {
            database: url.to_string(),
            cause: cause_of(&error),
        })?;
        Ok(worker)
    }

    /// Serves jobs until [`Job::Stop`], and then releases the lease and closes the database.
    pub fn run(mut self, jobs: &Receiver<Job>) {
        let mut last_renewal = Instant::now();
        let mut last_sanction_check = Instant::now();
        let mut next_cleanup = Instant::now();
        loop {
            if Instant::now() >= next_cleanup {
                self.clean_up();
                next_cleanup = Instant::now() + CLEANUP_PERIOD;
            }
            match jobs.recv_timeout(CHECK_PERIOD) {
                Ok(Job::Run(job)) => job(&mut self),
                Ok(Job::Stop) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    // The check logs a failure itself.
                    let _ = self.runtime.block_on(self.database.check_file());
                }
            }
            if last_sanction_check.elapsed() >= CHECK_PERIOD {
                last_sanction_check = Instant::now();
                if self.sanctions.drop_ended() {
                    self.publish_sanctions();
                }
            }
            if last_renewal.elapsed() >= LEASE_RENEWAL_PERIOD {
                // A failure has been logged, and the next period tries again.
                let _ = self.renew_and_refresh();
                last_renewal = Instant::now();
            }
        }
        if let Some(lease) = self.lease {
            // If this fails, the lease expires by itself.
            let _ = self.transact(async |db| lease.release(db).await);
        }
        self.runtime.block_on(self.database.close());
    }

    /// Answers one of the server's queries, in one transaction.
    pub fn answer(&mut self, query: &Query) -> Result<Answer, StoreError> {
        let lease = self.lease;
        let banned = self.banned.clone();
        let work = async |db: &mut AnyConnection| queries::answer(db, lease, &banned, query).await;
        if !matches!(query, Query::RecordAction(_)) {
            return self.transact(work)?;
        }
        let answer = self.transact_and_refresh(work)?;
        // The server applies a moderator's action before it is stored. If the store has refused the
        // action, the server needs the stored sanctions again, although they have not changed.
        self.publish_sanctions();
        answer
    }

    pub fn transact<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        self.runtime.block_on(self.database.transact(work))
    }

    /// Runs `work`, and in the same transaction reads again what the worker keeps in memory: the
    /// sanctions and the time of the last backup.
    pub fn transact_and_refresh<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        let (value, sanctions, last_backup_s) = self.transact(async |db| {
            let value = work(db).await?;
            let sanctions = ActiveSanctions::read(db).await?;
            let last_backup_s = Marker::LastBackup.read(db).await?;
            Ok((value, sanctions, last_backup_s))
        })?;
        self.database.health.last_backup_s.set(last_backup_s);
        if sanctions != self.sanctions {
            self.sanctions = sanctions;
            self.publish_sanctions();
        }
        Ok(value)
    }

    /// Renews the lease, if there is one, and picks up the sanctions that other servers have made.
    pub fn renew_and_refresh(&mut self) -> Result<(), StoreError> {
        let lease = self.lease;
        self.transact_and_refresh(async |db| match lease {
            Some(lease) => lease.renew(db).await,
            None => Ok(()),
        })
    }

    /// Runs [`sqlite::scrub`], if the database is SQLite and a character has been deleted since the
    /// last scrub.
    pub fn scrub(&mut self) -> Result<(), StoreError> {
        let DatabaseUrl::Sqlite(path) = self.database.url.clone() else { return Ok(()) };
        if self.transact(async |db| Marker::ScrubDue.read(db).await)? == 0 {
            return Ok(());
        }
        self.runtime.block_on(sqlite::scrub(&path)).map_err(unavailable)
    }

    /// See [`Database::backup_source`].
    pub fn backup_source(&mut self) -> Result<DatabaseUrl, StoreError> {
        self.runtime.block_on(self.database.backup_source())
    }

    fn clean_up(&mut self) {
        if let Err(error) = self.scrub() {
            let error = cause_of(&error);
            tracing::warn!(error, "cannot yet clear deleted rows from the database's file");
        }
        kept_copies::remove_expired(&self.data_dir, &self.database.url);
    }

    fn publish_sanctions(&mut self) {
        let sanctions = self.sanctions.for_server();
        self.banned = Arc::new(sanctions.banned.clone());
        *self.changed_sanctions.lock() = Some(sanctions);
    }
}
