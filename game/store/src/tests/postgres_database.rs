//! Gives each test a PostgreSQL database of its own.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use gloam_mocks::postgres::Cluster;
use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::*;
use crate::OpenError;
use crate::runtime::runtime;

/// A new, empty database. Tests that run at the same time share one cluster, which stops when the
/// last of its databases is dropped.
pub struct PostgresDatabase {
    pub url: String,
    _cluster: Arc<Cluster>,
}

impl PostgresDatabase {
    pub fn new() -> Self {
        static CLUSTER: Mutex<Weak<Cluster>> = Mutex::new(Weak::new());
        static DATABASES_MADE: AtomicU32 = AtomicU32::new(0);
        let mut running = CLUSTER.lock();
        let cluster = running.upgrade().unwrap_or_else(|| Arc::new(Cluster::new()));
        *running = Arc::downgrade(&cluster);
        let name = format!("test_{}", DATABASES_MADE.fetch_add(1, Ordering::Relaxed));
        execute(&cluster.url("postgres"), &format!("CREATE DATABASE {name}"));
        Self { url: cluster.url(&name), _cluster: cluster }
    }

    pub fn open(&self, data_dir: &Path) -> Store {
        open_url(data_dir, &self.url).unwrap()
    }

    /// Two stores on this database, and their data folders.
    pub fn two_servers(&self) -> ([Store; 2], [TempDir; 2]) {
        let folders = [tempdir().unwrap(), tempdir().unwrap()];
        (folders.each_ref().map(|folder| self.open(folder.path())), folders)
    }
}

pub fn open_url(data_dir: &Path, url: &str) -> Result<Store, OpenError> {
    Store::open_at(data_dir, &url.parse().unwrap(), || ())
}

/// Runs SQL on a connection of its own, as another program would.
pub fn execute(url: &str, sql: &str) {
    runtime().unwrap().block_on(async {
        let mut connection = PgConnection::connect(url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
    });
}
