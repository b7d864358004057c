//! One connection to either kind of database, made again whenever it fails.

use std::io;
use std::time::{Duration, Instant};

use gloam_server::storage::StoreError;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use sqlx::{AnyConnection, Connection as _};
use tokio::time::timeout;

use super::lock::Lock;
use super::{DatabaseUrl, OpenError, postgres, read, schema, sqlite, unavailable};

/// For one transaction, with any connecting that it needs.
const TIMEOUT: Duration = Duration::from_secs(10);
/// After a timeout, requests are refused for this long. Else each in the queue would wait its own.
const REST: Duration = Duration::from_secs(1);
const TRIES_IN_A_RACE: usize = 5;

#[derive(Clone)]
pub struct Health {
    pub transaction_seconds: Histogram,
    /// 1 if the last transaction succeeded.
    pub up: Gauge,
}

pub struct Database {
    pub url: DatabaseUrl,
    pub health: Health,
    /// `None` after a failure, until the next request connects again.
    connection: Option<AnyConnection>,
    resting_until: Instant,
    /// So that a failure that lasts is not logged for each request.
    last_complaint: Option<Instant>,
    _file_lock: Option<Lock>,
}

impl Database {
    /// Creates or migrates the tables.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, OpenError> {
        let (connection, file_lock) = match url {
            DatabaseUrl::Sqlite(path) => sqlite::open(path).await.map(|it| (it.0, Some(it.1)))?,
            DatabaseUrl::Postgres(_) => (open_postgres(url).await?, None),
        };
        let transaction_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        let health = Health { transaction_seconds, up: Gauge::default() };
        health.up.set(1);
        Ok(Self {
            url: url.clone(),
            health,
            connection: Some(connection),
            resting_until: Instant::now(),
            last_complaint: None,
            _file_lock: file_lock,
        })
    }

    /// Runs `work` in one transaction, perhaps more than once, and commits it.
    pub async fn transact<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        let start = Instant::now();
        if start < self.resting_until {
            return Err(unavailable(timed_out()));
        }
        let result = timeout(TIMEOUT, self.race(work)).await.unwrap_or_else(|_| {
            self.resting_until = Instant::now() + REST;
            Err(timed_out())
        });
        self.health.transaction_seconds.observe(start.elapsed().as_secs_f64());
        match result {
            Ok(value) => {
                self.health.up.set(1);
                Ok(value)
            }
            Err(error) if read::is_bad_row(&error) => {
                tracing::error!(%error, "a saved character is damaged");
                Err(StoreError::Unreadable)
            }
            Err(error) => {
                self.complain(&error);
                // A new connection holds nothing over from the failed transaction.
                self.disconnect().await;
                Err(unavailable(error))
            }
        }
    }

    async fn race<T>(
        &mut self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> sqlx::Result<T> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => connect(&self.url).await?,
        };
        let connection = self.connection.insert(connection);
        let mut attempt = async || {
            let mut transaction = connection.begin().await?;
            let value = work(&mut transaction).await?;
            transaction.commit().await.map(|()| value)
        };
        for _ in 1..TRIES_IN_A_RACE {
            match attempt().await {
                Err(error) if postgres::lost_a_race(&error) => {}
                result => return result,
            }
        }
        attempt().await
    }

    fn complain(&mut self, error: &sqlx::Error) {
        self.health.up.set(0);
        if self.last_complaint.is_none_or(|last| last.elapsed() >= TIMEOUT) {
            self.last_complaint = Some(Instant::now());
            tracing::error!(%error, "the database failed; play goes on, and saves are retried");
        }
    }

    /// Also folds SQLite's write-ahead log into the main file.
    pub async fn disconnect(&mut self) {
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
    let unreachable = |cause| OpenError::Unreachable { database: url.to_string(), cause };
    let mut connection = connect(url).await.map_err(|error| unreachable(error.to_string()))?;
    schema::stored_format(&mut connection, &url.to_string()).await?;
    schema::migrate(&mut connection).await.map_err(|error| unreachable(error.to_string()))?;
    Ok(connection)
}

fn timed_out() -> sqlx::Error {
    io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {TIMEOUT:?}")).into()
}
