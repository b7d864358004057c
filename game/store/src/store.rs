//! The store as the server's loop uses it: requests go in, replies come out, and nothing waits.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_server::Sanctions;
use gloam_server::storage::{StoreReply, StoreRequest};
use parking_lot::Mutex;
use prometheus_client::registry::Registry;

use crate::admin_store::AdminStore;
use crate::data_folder::DataFolder;
use crate::database::Health;
use crate::database_url::DatabaseUrl;
use crate::open_error::OpenError;
use crate::store_handle::StoreHandle;
use crate::worker::Worker;

/// How many requests may wait for the database. Any further request is refused at once.
pub(crate) const MAX_QUEUED_REQUESTS: usize = 4096;

/// An open database, and the thread that reads and writes it.
///
/// While a store exists, no other store can open the same data folder. Dropping it waits until
/// the queued requests have been served.
pub struct Store {
    url: DatabaseUrl,
    handle: StoreHandle,
    reply_sender: Sender<StoreReply>,
    replies: Receiver<StoreReply>,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// The replies to requests that found the queue full.
    refusals: VecDeque<StoreReply>,
    changed_sanctions: Arc<Mutex<Option<Sanctions>>>,
    pub(crate) health: Health,
    /// `None` only while the store is being dropped.
    thread: Option<JoinHandle<()>>,
    folder: DataFolder,
}

impl Store {
    /// Opens or creates the SQLite database in `data_dir`. Fails if the last server in that folder
    /// used another database.
    ///
    /// The store's thread calls `wake` whenever [`Store::poll`] has a new reply.
    pub fn open(
        data_dir: &Path,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        Self::start(data_dir, None, Arc::new(wake))
    }

    /// Like [`Store::open`], but opens the database at `url`.
    pub fn open_at(
        data_dir: &Path,
        url: &DatabaseUrl,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        Self::start(data_dir, Some(url.clone()), Arc::new(wake))
    }

    fn start(
        data_dir: &Path,
        given_url: Option<DatabaseUrl>,
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> Result<Self, OpenError> {
        let mut folder = DataFolder::lock(data_dir)?;
        let url = folder.choose_database(given_url)?;
        let worker = Worker::open(&mut folder, &url)?;
        let health = worker.database.health.clone();
        let changed_sanctions = worker.changed_sanctions.clone();

        let (job_sender, jobs) = mpsc::sync_channel(MAX_QUEUED_REQUESTS);
        let (reply_sender, replies) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("store".into())
            .spawn(move || worker.run(&jobs))
            .map_err(|error| OpenError::folder(data_dir, error))?;
        Ok(Self {
            url,
            handle: StoreHandle::new(job_sender),
            reply_sender,
            replies,
            wake,
            refusals: VecDeque::new(),
            changed_sanctions,
            health,
            thread: Some(thread),
            folder,
        })
    }

    /// Queues a request. If the queue is full, the reply is an error that asks for a retry.
    pub fn submit(&mut self, StoreRequest { id, query }: StoreRequest) {
        let reply_sender = self.reply_sender.clone();
        let wake = self.wake.clone();
        let queued = self.handle.enqueue(move |worker| {
            // Sending fails only if the store is gone, and then nobody wants the reply.
            let _ = reply_sender.send(StoreReply { id, result: worker.answer(&query) });
            wake();
        });
        if let Err(error) = queued {
            self.refusals.push_back(StoreReply { id, result: Err(error) });
        }
    }

    /// Returns the next reply, if there is one. Call this after [`Store::submit`] too, because
    /// `wake` is not called for a request that found the queue full.
    pub fn poll(&mut self) -> Option<StoreReply> {
        self.replies.try_recv().ok().or_else(|| self.refusals.pop_front())
    }

    /// Returns all bans and mutes, if they have changed since the last call.
    pub fn take_bans(&self) -> Option<Sanctions> {
        self.changed_sanctions.lock().take()
    }

    /// Whether the SQLite file has been removed or replaced, so that this store will never save
    /// again.
    pub fn is_lost(&self) -> bool {
        self.health.is_lost.load(Ordering::Relaxed)
    }

    pub fn url(&self) -> &DatabaseUrl {
        &self.url
    }

    pub fn handle(&self) -> StoreHandle {
        self.handle.clone()
    }

    /// Gives access to the host's operations. Each waits up to `timeout` for its turn.
    pub fn admin(&self, timeout: Duration) -> AdminStore {
        AdminStore {
            handle: self.handle(),
            timeout,
            url: self.url.clone(),
            data_dir: self.folder.path().to_owned(),
        }
    }

    pub fn register_metrics(&self, registry: &mut Registry) {
        let Health { transaction_seconds, up, last_backup_s, .. } = self.health.clone();
        registry.register("last_backup_seconds", "Unix time, or 0", last_backup_s);
        registry.register("database_seconds", "Time of one transaction", transaction_seconds);
        registry.register("database_up", "Whether the last transaction succeeded", up);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.handle.stop_worker();
        if let Some(thread) = self.thread.take() {
            // Joining fails only if the thread has panicked, which it has already reported.
            let _ = thread.join();
        }
    }
}
