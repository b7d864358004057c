//! Runs transactions on one connection to SQLite or PostgreSQL, and reconnects after a failure.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gloam_server::storage::StoreError;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, AssertSqlSafe, Connection as _};
use tokio::time::timeout;

use crate::database_url::DatabaseUrl;
use crate::lock_file::LockFile;
use crate::open_error::OpenError;
use crate::sql_failure::{SqlFailure, is_duplicate_key, unavailable};
use crate::sqlite::file_watch::FileWatch;
use crate::tables::schema;
use crate::{files, postgres, sqlite};

/// The limit for one transaction, including any connecting that it needs.
const TIMEOUT: Duration = Duration::from_secs(10);
/// After a timeout, requests are refused for this long. Otherwise every request in the queue would
/// wait for a timeout of its own.
const BACKOFF_AFTER_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a statement waits for a lock that another program holds.
const LOCK_WAIT: Duration = Duration::from_secs(2);
/// After one request has waited for a lock in vain, requests wait only this long, for
/// [`SHORT_LOCK_WAIT_PERIOD`]. Otherwise every request in the queue would wait the full time.
const SHORT_LOCK_WAIT: Duration = Duration::from_millis(1);
const SHORT_LOCK_WAIT_PERIOD: Duration = Duration::from_secs(3);
/// An outage is over once nothing has failed for this long, which is longer than the server takes
/// to retry a failed save.
const RECOVERY_TIME: Duration = Duration::from_millis(1500);
/// While an outage lasts, it is logged once in this time.
const ERROR_LOG_PERIOD: Duration = Duration::from_secs(10);
/// How often a transaction is attempted if it keeps losing races with other servers.
const MAX_ATTEMPTS: usize = 5;

/// What other threads can see of the database's state. Clones share their values.
#[derive(Clone)]
pub(crate) struct Health {
    pub transaction_seconds: Histogram,
    /// 1 if the last transaction succeeded, and otherwise 0.
    pub up: Gauge,
    /// The Unix time of the last backup, or 0 if there has been none.
    pub last_backup_s: Gauge,
    /// Set once the SQLite file has been removed or replaced.
    pub is_lost: Arc<AtomicBool>,
}

pub(crate) struct Database {
    pub url: DatabaseUrl,
    pub health: Health,
    /// `None` after a failure, until the next request connects again.
    connection: Option<AnyConnection>,
    /// The wait for locks that is set on the connection, if one has been set.
    lock_wait: Option<Duration>,
    /// Whether the last attempt got as far as its commit. If that failed, the outcome is unknown.
    is_committing: bool,
    backoff_until: Instant,
    short_lock_wait_until: Instant,
    last_error_log: Option<Instant>,
    outage_start: Option<Instant>,
    last_failure: Instant,
    /// Only a server's SQLite database is watched.
    file_watch: Option<FileWatch>,
    /// Keeps other servers from opening a SQLite database.
    file_lock: Option<LockFile>,
}

impl Database {
    /// Connects, and creates or migrates the tables.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, OpenError> {
        let (connection, file_lock) = match url {
            DatabaseUrl::Sqlite(path) => {
                let (connection, lock) = sqlite::open(path).await?;
                (connection, Some(lock))
            }
            DatabaseUrl::Postgres(options) => (open_postgres(url, options).await?, None),
        };
        let health = Health {
            transaction_seconds: Histogram::new(exponential_buckets(0.001, 2.0, 14)),
            up: Gauge::default(),
            last_backup_s: Gauge::default(),
            is_lost: Arc::default(),
        };
        health.up.set(1);
        Ok(Self {
            url: url.clone(),
            health,
            connection: Some(connection),
            lock_wait: None,
            is_committing: false,
            backoff_until: Instant::now(),
            short_lock_wait_until: Instant::now(),
            last_error_log: None,
            outage_start: None,
            last_failure: Instant::now(),
            file_watch: None,
            file_lock,
        })
    }

    /// Like [`Database::open`], and also watches a SQLite file for being removed or replaced.
    pub async fn open_watched(url: &DatabaseUrl) -> Result<Self, OpenError> {
        let mut database = Self::open(url).await?;
        if let DatabaseUrl::Sqlite(path) = url
            && let Some(connection) = &mut database.connection
            && let Some(lock) = &mut database.file_lock
        {
            let watch = FileWatch::start(path, connection, lock).await;
            database.file_watch = Some(watch.map_err(|error| OpenError::unusable(path, error))?);
        }
        Ok(database)
    }

    /// Runs `work` in one transaction, and commits it. `work` runs again if the transaction loses
    /// a race with another server's.
    pub async fn transact<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        self.check_file().await?;
        let start = Instant::now();
        if start < self.backoff_until {
            return Err(unavailable(timed_out()));
        }
        let result =
            timeout(TIMEOUT, self.transact_with_retries(work)).await.unwrap_or_else(|_| {
                self.backoff_until = Instant::now() + BACKOFF_AFTER_TIMEOUT;
                Err(timed_out())
            });
        self.health.transaction_seconds.observe(start.elapsed().as_secs_f64());
        // If the file was removed during the transaction, the commit must not be confirmed.
        self.check_file().await?;
        match result {
            Ok(value) => {
                self.note_success();
                Ok(value)
            }
            Err(error) => Err(self.handle_failure(error).await),
        }
    }

    /// Fails if a watched SQLite file has been removed or replaced. That failure is permanent.
    pub async fn check_file(&mut self) -> Result<(), StoreError> {
        let Some(watch) = &mut self.file_watch else { return Ok(()) };
        let Err(cause) = watch.check(&mut self.connection).await else { return Ok(()) };
        self.health.is_lost.store(watch.is_lost(), Ordering::Relaxed);
        self.note_outage(&cause);
        Err(unavailable(cause))
    }

    /// The database that holds every confirmed save. That is this one, unless its file has been
    /// lost, and then it is the rescued copy.
    pub async fn backup_source(&mut self) -> Result<DatabaseUrl, StoreError> {
        let _ = self.check_file().await;
        match &mut self.file_watch {
            Some(watch) if watch.is_lost() => {
                watch.rescue().await.map(DatabaseUrl::Sqlite).map_err(unavailable)
            }
            _ => Ok(self.url.clone()),
        }
    }

    /// Closes the connections, which makes SQLite move its write-ahead log into the main file.
    /// Returns the lock on a SQLite database, for a caller that must keep servers out for longer.
    pub async fn close(mut self) -> Option<LockFile> {
        let _ = self.check_file().await;
        let _open_until_disconnected = match self.file_watch.take() {
            Some(watch) => Some(watch.stop().await),
            None => None,
        };
        self.disconnect().await;
        // The stamp in the lock file is needed only while there is a log to match with the file.
        if let DatabaseUrl::Sqlite(path) = &self.url
            && let Some(lock) = &mut self.file_lock
            && !files::has_wal(path)
        {
            let _ = lock.write_note("");
        }
        self.file_lock
    }

    async fn transact_with_retries<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> sqlx::Result<T> {
        self.is_committing = false;
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => connect(&self.url).await?,
        };
        let connection = self.connection.insert(connection);

        let is_lock_likely = Instant::now() < self.short_lock_wait_until;
        let lock_wait = if is_lock_likely { SHORT_LOCK_WAIT } else { LOCK_WAIT };
        if self.lock_wait != Some(lock_wait) {
            self.lock_wait = Some(lock_wait);
            set_lock_wait(connection, &self.url, lock_wait).await?;
        }

        let mut attempt = async || {
            self.is_committing = false;
            let mut transaction = connection.begin().await?;
            let value = work(&mut transaction).await?;
            self.is_committing = true;
            transaction.commit().await?;
            Ok(value)
        };
        for _ in 1..MAX_ATTEMPTS {
            match attempt().await {
                Err(error) if SqlFailure::of(&error, &self.url) == SqlFailure::Race => continue,
                result => return result,
            }
        }
        attempt().await
    }

    /// Logs a failed transaction, drops the connection if it may be broken, and returns the error
    /// for the server.
    async fn handle_failure(&mut self, error: sqlx::Error) -> StoreError {
        let failure = match SqlFailure::of(&error, &self.url) {
            // Connecting failed, so whatever the error's code is, the request is not at fault.
            _ if self.connection.is_none() => SqlFailure::Outage,
            // A key that was still taken after every attempt was not lost in a race.
            SqlFailure::Race if is_duplicate_key(&error) => SqlFailure::Permanent,
            failure => failure,
        };
        if self.is_committing || failure == SqlFailure::Outage {
            // A new connection is sure to have nothing left of the failed transaction.
            self.disconnect().await;
        }
        let cause = match failure {
            SqlFailure::BadRow => {
                tracing::error!(%error, "a saved character is damaged");
                return StoreError::Unreadable;
            }
            SqlFailure::Permanent => {
                tracing::error!(%error, "the database refused a request, which is not retried");
                let cause = match error.as_database_error() {
                    Some(refusal) => refusal.message().to_owned(),
                    None => error.to_string(),
                };
                return StoreError::Rejected { cause };
            }
            SqlFailure::Locked => {
                self.short_lock_wait_until = Instant::now() + SHORT_LOCK_WAIT_PERIOD;
                "another program has locked the database, and nothing was changed".to_owned()
            }
            SqlFailure::Outage if self.is_committing => {
                format!("{error}, during a commit that may or may not have been stored")
            }
            SqlFailure::Outage | SqlFailure::Race => format!("{error}, and nothing was changed"),
        };
        self.note_outage(&cause);
        unavailable(cause)
    }

    fn note_success(&mut self) {
        self.health.up.set(1);
        // One success does not end an outage: while a disk is full, reads succeed and writes fail.
        if self.last_failure.elapsed() >= RECOVERY_TIME
            && let Some(start) = self.outage_start.take()
        {
            let outage_s = (self.last_failure - start).as_secs() + 1;
            tracing::info!(outage_s, "the database answers again");
        }
    }

    fn note_outage(&mut self, error: &str) {
        self.health.up.set(0);
        self.last_failure = Instant::now();
        self.outage_start.get_or_insert(self.last_failure);
        if self.last_error_log.is_none_or(|last| last.elapsed() >= ERROR_LOG_PERIOD) {
            self.last_error_log = Some(Instant::now());
            tracing::error!(error, "the database failed; play goes on, and saves are retried");
        }
    }

    async fn disconnect(&mut self) {
        self.lock_wait = None;
        if let Some(connection) = self.connection.take()
            && let Ok(Err(error)) = timeout(TIMEOUT, connection.close()).await
        {
            tracing::debug!(%error, "the database did not close cleanly");
        }
    }
}

/// Makes a plain connection, without the checks, lock and migrations of [`Database::open`].
pub(crate) async fn connect(url: &DatabaseUrl) -> sqlx::Result<AnyConnection> {
    match url {
        DatabaseUrl::Sqlite(path) => sqlite::connect(path).await,
        DatabaseUrl::Postgres(options) => with_timeout(postgres::connect(options)).await,
    }
}

async fn open_postgres(
    url: &DatabaseUrl,
    options: &AnyConnectOptions,
) -> Result<AnyConnection, OpenError> {
    let database = url.to_string();
    let cannot_open = |error| postgres::open_error(&database, &error);
    if !with_timeout(postgres::has_own_session(options)).await.map_err(cannot_open)? {
        return Err(OpenError::PoolMode { database });
    }
    let mut connection = connect(url).await.map_err(cannot_open)?;
    // Reading the format refuses a newer or foreign database before anything is changed in it.
    schema::stored_format(&mut connection, &database).await?;
    schema::migrate(&mut connection).await.map_err(|error| cannot_open(error.into()))?;
    Ok(connection)
}

async fn set_lock_wait(
    db: &mut AnyConnection,
    url: &DatabaseUrl,
    wait: Duration,
) -> sqlx::Result<()> {
    let wait_ms = wait.as_millis();
    let sql = match url {
        DatabaseUrl::Sqlite(_) => format!("PRAGMA busy_timeout = {wait_ms}"),
        DatabaseUrl::Postgres(_) => format!("SET lock_timeout = {wait_ms}"),
    };
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(db).await?;
    Ok(())
}

async fn with_timeout<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(TIMEOUT, work).await.unwrap_or_else(|_| Err(timed_out()))
}

fn timed_out() -> sqlx::Error {
    io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {TIMEOUT:?}")).into()
}
