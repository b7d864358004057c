//! Saved characters, in a SQLite database that a thread of its own reads and writes.

mod file;
mod read;
mod serve;
#[cfg(test)]
mod tests;
mod write;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_server::storage::{Answer, Query, StoreError, StoreReply, StoreRequest};
use tokio::runtime;

use self::file::Database;
pub use self::file::{DATABASE_FILE, OpenError};

/// Requests that may wait for the database. One more is refused at once.
pub const MAX_QUEUED_REQUESTS: usize = 4096;

enum Job {
    /// From the server's loop, which is woken for the reply.
    Request(StoreRequest),
    /// From a thread that waits for the result.
    Inquiry(Query, SyncSender<Result<Answer, StoreError>>),
    Stop,
}

/// While it lives, no other store can open the same folder. Dropping it finishes the queue.
pub struct Store {
    jobs: SyncSender<Job>,
    replies: Receiver<StoreReply>,
    refusals: VecDeque<StoreReply>,
    worker: Option<JoinHandle<()>>,
}

impl Store {
    /// Opens or creates the database in `data_dir`. `wake` is called, from another thread,
    /// whenever [`Store::poll`] has a new reply.
    pub fn open(data_dir: &Path, wake: impl Fn() + Send + 'static) -> Result<Self, OpenError> {
        let cannot_start = |source| OpenError::Folder { path: data_dir.to_owned(), source };
        let runtime = runtime::Builder::new_current_thread().enable_time().build();
        let runtime = runtime.map_err(cannot_start)?;
        let mut database = runtime.block_on(Database::open(data_dir))?;
        let (jobs, queue) = mpsc::sync_channel(MAX_QUEUED_REQUESTS);
        let (reply, replies) = mpsc::channel();

        let work = move || {
            // A send fails only when nobody wants the answer any more.
            for job in queue {
                match job {
                    Job::Request(StoreRequest { id, query }) => {
                        let result = runtime.block_on(database.serve(query));
                        let _ = reply.send(StoreReply { id, result });
                        wake();
                    }
                    Job::Inquiry(query, asker) => {
                        let _ = asker.send(runtime.block_on(database.serve(query)));
                    }
                    Job::Stop => break,
                }
            }
            runtime.block_on(database.disconnect());
        };
        let worker =
            thread::Builder::new().name("store".into()).spawn(work).map_err(cannot_start)?;
        Ok(Self { jobs, replies, refusals: VecDeque::new(), worker: Some(worker) })
    }

    /// Never waits.
    pub fn submit(&mut self, request: StoreRequest) {
        let id = request.id;
        if let Err(error) = self.jobs.try_send(Job::Request(request)) {
            self.refusals.push_back(StoreReply { id, result: Err(unavailable(error)) });
        }
    }

    /// Never waits. Call it after `submit` too, since a refusal wakes nobody.
    pub fn poll(&mut self) -> Option<StoreReply> {
        self.replies.try_recv().ok().or_else(|| self.refusals.pop_front())
    }

    pub fn inquirer(&self) -> Inquirer {
        Inquirer(self.jobs.clone())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Both fail only if the worker has panicked, which it has reported itself.
        let _ = self.jobs.send(Job::Stop);
        let _ = self.worker.take().map(JoinHandle::join);
    }
}

/// Lets a thread other than the server's ask the store and wait for the answer.
#[derive(Clone)]
pub struct Inquirer(SyncSender<Job>);

impl Inquirer {
    pub fn ask(&self, query: Query, patience: Duration) -> Result<Answer, StoreError> {
        let (asker, answer) = mpsc::sync_channel(1);
        self.0.try_send(Job::Inquiry(query, asker)).map_err(unavailable)?;
        answer.recv_timeout(patience).map_err(unavailable)?
    }
}

fn unavailable(cause: impl ToString) -> StoreError {
    StoreError::Unavailable { cause: cause.to_string() }
}
