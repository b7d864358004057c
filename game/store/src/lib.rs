//! Saved characters, in SQLite or PostgreSQL, which a thread of its own reads and writes.

pub mod acts;
pub mod backup_key;
pub mod bans;
pub mod calendar;
mod carry_over;
pub mod characters;
mod copy;
mod copy_database;
mod database;
pub mod erasure;
mod error;
pub mod export;
mod failure;
mod files;
mod folder;
pub mod kept_copies;
mod lock;
pub mod marks;
mod postgres;
pub mod postings;
pub mod pruning;
pub mod read;
pub mod records;
mod restore;
mod rows;
mod schema;
mod serve;
mod sqlite;
mod target;
#[cfg(test)]
mod tests;
mod url;
mod url_options;
pub mod visits;
mod watch;
mod worker;
mod write;

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_server::Sanctions;
use gloam_server::storage::{Answer, Query, StoreError, StoreReply, StoreRequest};
use parking_lot::Mutex;
use prometheus_client::registry::Registry;
use sqlx::AnyConnection;
use tokio::runtime::{Builder, Runtime};

pub use self::carry_over::CarriedOver;
pub use self::copy::back_up;
pub use self::copy_database::{CopyError, copy};
use self::database::{Database, Health};
pub use self::error::OpenError;
use self::folder::DataFolder;
use self::marks::Watermark;
use self::postgres::Lease;
pub use self::restore::read_backup;
pub use self::restore::{RestoreError, Restored, restore, restore_key};
pub use self::target::Target;
pub use self::url::{DATABASE_FILE, DatabaseUrl, UrlError};
use self::worker::{Job, Worker};
use crate::calendar::now_s;
use gloam_system::remote_call;

/// Requests that may wait for the database. One more is refused at once.
pub const MAX_QUEUED_REQUESTS: usize = 4096;

/// While it lives, no other store can open the same folder. Dropping it finishes the queue.
pub struct Store {
    url: DatabaseUrl,
    handle: StoreHandle,
    reply: Arc<dyn Fn(StoreReply) + Send + Sync>,
    replies: Receiver<StoreReply>,
    refusals: VecDeque<StoreReply>,
    fresh_bans: Arc<Mutex<Option<Sanctions>>>,
    health: Health,
    worker: Option<JoinHandle<()>>,
    _folder: DataFolder,
}

impl Store {
    /// Opens or creates the SQLite database in `data_dir`, unless its last server used another.
    pub fn open(
        data_dir: &Path,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        Self::start(data_dir, None, wake)
    }

    /// `wake` is called, from another thread, whenever [`Store::poll`] has a new reply.
    pub fn open_at(
        data_dir: &Path,
        url: &DatabaseUrl,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        Self::start(data_dir, Some(url.clone()), wake)
    }

    fn start(
        data_dir: &Path,
        named: Option<DatabaseUrl>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        let cannot_start = |source| OpenError::Folder { path: data_dir.to_owned(), source };
        let mut folder = DataFolder::take(data_dir)?;
        let url = &folder.database(named)?;
        let runtime = runtime().map_err(cannot_start)?;
        let database = runtime.block_on(Database::open_watched(url))?;
        let health = database.health.clone();
        let fresh_bans = Arc::default();
        let lease = matches!(url, DatabaseUrl::Postgres(_)).then(|| Lease(rand::random()));
        let mut worker = Worker {
            runtime,
            database,
            data_dir: data_dir.to_owned(),
            lease,
            bans: Default::default(),
            banned: Arc::default(),
            fresh_bans: Arc::clone(&fresh_bans),
        };

        // The last server in this folder is gone, so its players need not wait out its lease.
        folder.sign(lease, url)?;
        if let Some(last) = folder.last_lease.filter(|_| lease.is_some()) {
            let _ = worker.transact(async |db| last.release(db).await);
        }
        // If this fails, the next start tries again.
        let _ = worker.transact(async |db| match Watermark::WatchedSince.read(db).await? {
            0 => Watermark::WatchedSince.raise_to(db, now_s()).await,
            _ => Ok(()),
        });
        // If this fails, a prune spares some characters that it could take.
        let _ = worker.transact(visits::forget_stale);
        worker.keep_up().map_err(|error| OpenError::Unreachable {
            database: url.to_string(),
            cause: cause_of(&error),
        })?;

        let (jobs, queue) = mpsc::sync_channel(MAX_QUEUED_REQUESTS);
        let (sender, replies) = mpsc::channel();
        let worker = thread::Builder::new().name("store".into()).spawn(move || worker.run(&queue));
        Ok(Self {
            url: url.clone(),
            handle: StoreHandle(jobs),
            reply: Arc::new(move |reply| {
                // It fails only when nobody wants the answer any more.
                let _ = sender.send(reply);
                wake();
            }),
            replies,
            refusals: VecDeque::new(),
            fresh_bans,
            health,
            worker: Some(worker.map_err(cannot_start)?),
            _folder: folder,
        })
    }

    /// Never waits.
    pub fn submit(&mut self, StoreRequest { id, query }: StoreRequest) {
        let reply = self.reply.clone();
        let job =
            move |worker: &mut Worker| reply(StoreReply { id, result: worker.answer(&query) });
        if let Err(error) = self.handle.send(job) {
            self.refusals.push_back(StoreReply { id, result: Err(error) });
        }
    }

    /// Never waits. Call it after `submit` too, since a refusal wakes nobody.
    pub fn poll(&mut self) -> Option<StoreReply> {
        self.replies.try_recv().ok().or_else(|| self.refusals.pop_front())
    }

    pub fn url(&self) -> &DatabaseUrl {
        &self.url
    }

    pub fn handle(&self) -> StoreHandle {
        self.handle.clone()
    }

    /// All bans and mutes, if they have changed since the last call.
    pub fn take_bans(&self) -> Option<Sanctions> {
        self.fresh_bans.lock().take()
    }

    /// Whether its file has been removed or replaced, so that it will never save again.
    pub fn is_lost(&self) -> bool {
        self.health.is_lost.load(Ordering::Relaxed)
    }

    pub fn register_metrics(&self, registry: &mut Registry) {
        let Health { transaction_seconds, up, last_backup, .. } = self.health.clone();
        registry.register("last_backup_seconds", "Unix time, or 0", last_backup);
        registry.register("database_seconds", "Time of one transaction", transaction_seconds);
        registry.register("database_up", "Whether the last transaction succeeded", up);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Both fail only if the worker has panicked, which it has reported itself.
        let _ = self.handle.0.send(None);
        let _ = self.worker.take().map(JoinHandle::join);
    }
}

/// Lets a thread other than the server's ask the store and wait for the answer. A request that
/// has not had its turn within `timeout` is withdrawn.
#[derive(Clone)]
pub struct StoreHandle(SyncSender<Job>);

impl StoreHandle {
    pub fn ask(&self, query: Query, timeout: Duration) -> Result<Answer, StoreError> {
        self.wait_for(timeout, move |worker| worker.answer(&query))
    }

    /// Counts one more start of a server of a fleet, and returns the count.
    pub fn next_server_number(&self, timeout: Duration) -> Result<u64, StoreError> {
        let number = self.transact(timeout, async |db| Watermark::ServersStarted.next(db).await)?;
        Ok(number.cast_unsigned())
    }

    /// Runs one transaction. [`Store::take_bans`] has any change to the bans once it returns.
    pub fn transact_on_bans<T: Send + 'static>(
        &self,
        timeout: Duration,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.wait_for(timeout, |worker| worker.transact_on_bans(work))
    }

    /// The same, for work that leaves the bans alone.
    pub fn transact<T: Send + 'static>(
        &self,
        timeout: Duration,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.wait_for(timeout, |worker| worker.transact(work))
    }

    /// Clears a SQLite file and its log of deleted characters. Saves wait meanwhile.
    pub fn scrub(&self, timeout: Duration) -> Result<(), StoreError> {
        self.wait_for(timeout, Worker::scrub)
    }

    /// The database, or the file that was rescued from it.
    pub fn backup_source(&self, timeout: Duration) -> Result<DatabaseUrl, StoreError> {
        self.wait_for(timeout, |worker| worker.runtime.block_on(worker.database.backup_source()))
    }

    fn wait_for<T: Send + 'static>(
        &self,
        timeout: Duration,
        job: impl FnOnce(&mut Worker) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (call, handle) = remote_call();
        self.send(move |worker| call.run(|| job(worker)))?;
        let withdrawn = || unavailable("it is busy with earlier requests, and nothing was changed");
        handle.wait(timeout).ok_or_else(withdrawn)?
    }

    fn send(&self, job: impl FnOnce(&mut Worker) + Send + 'static) -> Result<(), StoreError> {
        let full = |_| unavailable("too many requests are waiting, and nothing was changed");
        self.0.try_send(Some(Box::new(job))).map_err(full)
    }
}

/// What to tell a host. The error's own text is for players.
pub fn cause_of(error: &StoreError) -> String {
    match error {
        StoreError::Unavailable { cause } => cause.clone(),
        other => other.to_string(),
    }
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

fn unavailable(cause: impl ToString) -> StoreError {
    StoreError::Unavailable { cause: cause.to_string() }
}
