//! One connection to either kind of database, made again whenever it fails.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gloam_server::storage::StoreError;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use sqlx::{AnyConnection, AssertSqlSafe, Connection as _};
use tokio::time::timeout;

use super::failure::SqlFailure;
use super::lock::LockFile;
use super::watch::FileWatch;
use super::{DatabaseUrl, OpenError, files, postgres, read, schema, sqlite, unavailable};

/// For one transaction, with any connecting that it needs.
const TIMEOUT: Duration = Duration::from_secs(10);
/// After a timeout, requests are refused for this long. Else each in the queue would wait its own.
const REST: Duration = Duration::from_secs(1);
const LOCK_WAIT: Duration = Duration::from_secs(2);
/// Once a request has waited for a lock in vain, the next ones hardly wait, for the same reason.
const BRIEF_LOCK_WAIT: Duration = Duration::from_millis(1);
const BRIEF_WAIT_PERIOD: Duration = Duration::from_secs(3);
/// Longer than a retry takes to come.
const CALM: Duration = Duration::from_millis(1500);
const TRIES_IN_A_RACE: usize = 5;

#[derive(Clone)]
pub struct Health {
    pub transaction_seconds: Histogram,
    /// 1 if the last transaction succeeded.
    pub up: Gauge,
    /// Unix time, or 0.
    pub last_backup: Gauge,
    /// Set once the file is gone from under the server.
    pub is_lost: Arc<AtomicBool>,
}

pub struct Database {
    pub url: DatabaseUrl,
    pub health: Health,
    /// `None` after a failure, until the next request connects again.
    connection: Option<AnyConnection>,
    /// What the connection was last told.
    lock_wait: Option<Duration>,
    is_committing: bool,
    resting_until: Instant,
    brief_waits_until: Instant,
    /// So that a failure that lasts is not logged for each request.
    last_complaint: Option<Instant>,
    down_since: Option<Instant>,
    failed_at: Instant,
    watch: Option<FileWatch>,
    file_lock: Option<LockFile>,
}

impl Database {
    /// Creates or migrates the tables.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, OpenError> {
        let (connection, file_lock) = match url {
            DatabaseUrl::Sqlite(path) => sqlite::open(path).await.map(|it| (it.0, Some(it.1)))?,
            DatabaseUrl::Postgres(_) => (open_postgres(url).await?, None),
        };
        let transaction_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        let health = Health {
            transaction_seconds,
            up: Gauge::default(),
            last_backup: Gauge::default(),
            is_lost: Arc::default(),
        };
        health.up.set(1);
        Ok(Self {
            url: url.clone(),
            health,
            connection: Some(connection),
            lock_wait: None,
            is_committing: false,
            resting_until: Instant::now(),
            brief_waits_until: Instant::now(),
            last_complaint: None,
            down_since: None,
            failed_at: Instant::now(),
            watch: None,
            file_lock,
        })
    }

    /// The same, for as long as a server runs.
    pub async fn open_watched(url: &DatabaseUrl) -> Result<Self, OpenError> {
        let mut database = Self::open(url).await?;
        if let (DatabaseUrl::Sqlite(path), Some(connection), Some(lock)) =
            (url, &mut database.connection, &mut database.file_lock)
        {
            let watch = FileWatch::start(path, connection, lock).await;
            database.watch = Some(watch.map_err(|error| sqlite::unusable(path, error))?);
        }
        Ok(database)
    }

    /// Runs `work` in one transaction, perhaps more than once, and commits it.
    pub async fn transact<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        self.check_file().await?;
        let start = Instant::now();
        if start < self.resting_until {
            return Err(unavailable(timed_out()));
        }
        let result = timeout(TIMEOUT, self.race(work)).await.unwrap_or_else(|_| {
            self.resting_until = Instant::now() + REST;
            Err(timed_out())
        });
        self.health.transaction_seconds.observe(start.elapsed().as_secs_f64());
        // A commit to a file that has just lost its name must not be confirmed.
        self.check_file().await?;
        match result {
            Ok(value) => {
                self.health.up.set(1);
                // Reads go on while a disk is full, and that is no end of it.
                let is_quiet = |_: &mut _| self.failed_at.elapsed() >= CALM;
                if let Some(since) = self.down_since.take_if(is_quiet) {
                    let outage_s = (self.failed_at - since).as_secs() + 1;
                    tracing::info!(outage_s, "the database answers again");
                }
                Ok(value)
            }
            Err(error) => Err(self.on_failure(error).await),
        }
    }

    /// Fails for good once a SQLite file has been removed or replaced.
    pub async fn check_file(&mut self) -> Result<(), StoreError> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let Err(cause) = watch.check(&mut self.connection).await else { return Ok(()) };
        self.health.is_lost.store(watch.is_lost(), Ordering::Relaxed);
        self.complain(&cause);
        Err(unavailable(cause))
    }

    /// Where all that has been confirmed can be read.
    pub async fn backup_source(&mut self) -> Result<DatabaseUrl, StoreError> {
        let _ = self.check_file().await;
        let rescued: PathBuf = match self.watch.as_mut().filter(|watch| watch.is_lost()) {
            Some(watch) => watch.rescue().await.map_err(unavailable)?,
            None => return Ok(self.url.clone()),
        };
        Ok(DatabaseUrl::Sqlite(rescued))
    }

    /// Also folds SQLite's write-ahead log into the main file. Gives back the lock on that.
    pub async fn close(mut self) -> Option<LockFile> {
        let _ = self.check_file().await;
        let _file = match self.watch.take() {
            Some(watch) => Some(watch.stop().await),
            None => None,
        };
        self.disconnect().await;
        if let (DatabaseUrl::Sqlite(path), Some(lock)) = (&self.url, &mut self.file_lock)
            && !files::has_log(path)
        {
            let _ = lock.leave_note("");
        }
        self.file_lock
    }

    async fn race<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> sqlx::Result<T> {
        self.is_committing = false;
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => connect(&self.url).await?,
        };
        let connection = self.connection.insert(connection);
        let wait =
            if Instant::now() < self.brief_waits_until { BRIEF_LOCK_WAIT } else { LOCK_WAIT };
        if self.lock_wait.replace(wait) != Some(wait) {
            let sql = match self.url {
                DatabaseUrl::Sqlite(_) => format!("PRAGMA busy_timeout = {}", wait.as_millis()),
                DatabaseUrl::Postgres(_) => format!("SET lock_timeout = {}", wait.as_millis()),
            };
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut *connection).await?;
        }
        let mut attempt = async || {
            self.is_committing = false;
            let mut transaction = connection.begin().await?;
            let value = work(&mut transaction).await?;
            self.is_committing = true;
            transaction.commit().await.map(|()| value)
        };
        for _ in 1..TRIES_IN_A_RACE {
            match attempt().await {
                Err(error) if classify(&error, &self.url) == SqlFailure::Race => {}
                result => return result,
            }
        }
        attempt().await
    }

    async fn on_failure(&mut self, error: sqlx::Error) -> StoreError {
        let failure = match classify(&error, &self.url) {
            // A refusal to connect says nothing of the request.
            _ if self.connection.is_none() => SqlFailure::Outage,
            SqlFailure::Race if postgres::is_duplicate(&error) => SqlFailure::Permanent,
            failure => failure,
        };
        if self.is_committing || failure == SqlFailure::Outage {
            // A new connection holds nothing over from the failed transaction.
            self.disconnect().await;
        }
        let cause = match failure {
            SqlFailure::BadRow => {
                tracing::error!(%error, "a saved character is damaged");
                return StoreError::Unreadable;
            }
            SqlFailure::Permanent => {
                tracing::error!(%error, "the database refused a request, which is not retried");
                let message = error.as_database_error().map(|it| it.message().to_owned());
                return StoreError::Rejected {
                    cause: message.unwrap_or_else(|| error.to_string()),
                };
            }
            SqlFailure::Locked => {
                self.brief_waits_until = Instant::now() + BRIEF_WAIT_PERIOD;
                "another program has locked the database, and nothing was changed".to_owned()
            }
            SqlFailure::Outage if self.is_committing => {
                format!("{error}, during a commit that may or may not have been stored")
            }
            SqlFailure::Outage | SqlFailure::Race => format!("{error}, and nothing was changed"),
        };
        self.complain(&cause);
        unavailable(cause)
    }

    fn complain(&mut self, error: &str) {
        self.health.up.set(0);
        self.failed_at = Instant::now();
        self.down_since.get_or_insert(self.failed_at);
        if self.last_complaint.is_none_or(|last| last.elapsed() >= TIMEOUT) {
            self.last_complaint = Some(Instant::now());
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

/// A further connection to a database that is open.
pub async fn connect(url: &DatabaseUrl) -> sqlx::Result<AnyConnection> {
    match url {
        DatabaseUrl::Sqlite(path) => sqlite::connect(path).await,
        DatabaseUrl::Postgres(options) => {
            timeout(TIMEOUT, postgres::connect(options)).await.unwrap_or_else(|_| Err(timed_out()))
        }
    }
}

async fn open_postgres(url: &DatabaseUrl) -> Result<AnyConnection, OpenError> {
    let database = url.to_string();
    let refused = |error| postgres_refusal(url, &error);
    if let DatabaseUrl::Postgres(options) = url {
        let probe = timeout(TIMEOUT, postgres::keeps_sessions(options)).await;
        if !probe.unwrap_or_else(|_| Err(timed_out())).map_err(refused)? {
            return Err(OpenError::PoolMode { database });
        }
    }
    let mut connection = connect(url).await.map_err(refused)?;
    schema::stored_format(&mut connection, &database).await?;
    schema::migrate(&mut connection).await.map_err(|error| refused(error.into()))?;
    Ok(connection)
}

/// Why PostgreSQL could not be opened, with the advice that fits.
pub fn postgres_refusal(url: &DatabaseUrl, error: &sqlx::Error) -> OpenError {
    let database = url.to_string();
    let cause = error.to_string();
    if cause.contains("unsupported startup parameter") {
        OpenError::StartupParameter { database, cause }
    } else if matches!(error, sqlx::Error::Tls(_)) || cause.contains("invalid peer certificate") {
        OpenError::Tls { database, cause }
    } else {
        OpenError::Unreachable { database, cause }
    }
}

fn classify(error: &sqlx::Error, url: &DatabaseUrl) -> SqlFailure {
    use sqlx::Error::{AnyDriverError, ColumnNotFound, Database, Encode, RowNotFound};
    match (error, url) {
        _ if read::is_bad_row(error) => SqlFailure::BadRow,
        (Database(error), DatabaseUrl::Sqlite(_)) => {
            sqlite::failure(&error.code().unwrap_or_default())
        }
        (Database(error), DatabaseUrl::Postgres(_)) => {
            postgres::failure(&error.code().unwrap_or_default())
        }
        (Encode(_) | RowNotFound | ColumnNotFound(_) | AnyDriverError(_), _) => {
            SqlFailure::Permanent
        }
        _ => SqlFailure::Outage,
    }
}

fn timed_out() -> sqlx::Error {
    io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {TIMEOUT:?}")).into()
}
