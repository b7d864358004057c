//! The sending end of the queue to the store's thread.

use std::sync::mpsc::SyncSender;
use std::time::Duration;

use gloam_server::storage::{Answer, Query, StoreError};
use gloam_system::remote_call;
use sqlx::AnyConnection;

use crate::sql_failure::unavailable;
use crate::tables::marker::Marker;
use crate::worker::{Job, Worker};

/// Lets any thread ask the store and wait for the answer.
///
/// A request that has not had its turn within its `timeout` is withdrawn, and changes nothing. One
/// that has begun is never withdrawn, so the caller waits until it finishes.
#[derive(Clone)]
pub struct StoreHandle {
    jobs: SyncSender<Job>,
}

impl StoreHandle {
    pub(crate) fn new(jobs: SyncSender<Job>) -> Self {
        Self { jobs }
    }

    pub fn ask(&self, query: Query, timeout: Duration) -> Result<Answer, StoreError> {
        self.call(timeout, move |worker| worker.answer(&query))
    }

    /// Allocates the number of a server that joins a fleet. It is higher than any before it.
    pub fn next_server_number(&self, timeout: Duration) -> Result<u64, StoreError> {
        let number =
            self.transact(timeout, async |db| Marker::ServersStarted.increment(db).await)?;
        Ok(number.cast_unsigned())
    }

    /// Runs `work` in one transaction on the store's thread.
    pub(crate) fn transact<T: Send + 'static>(
        &self,
        timeout: Duration,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.call(timeout, |worker| worker.transact(work))
    }

    /// Runs [`Worker::transact_and_refresh`] on the store's thread.
    pub(crate) fn transact_and_refresh<T: Send + 'static>(
        &self,
        timeout: Duration,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.call(timeout, |worker| worker.transact_and_refresh(work))
    }

    /// Runs `job` on the store's thread, and waits for its result.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        timeout: Duration,
        job: impl FnOnce(&mut Worker) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (call, handle) = remote_call();
        self.enqueue(move |worker| call.run(|| job(worker)))?;
        match handle.wait(timeout) {
            Some(result) => result,
            None => Err(unavailable("it is busy with earlier requests, and nothing was changed")),
        }
    }

    /// Queues `job` without waiting. Fails if the queue is full.
    pub(crate) fn enqueue(
        &self,
        job: impl FnOnce(&mut Worker) + Send + 'static,
    ) -> Result<(), StoreError> {
        self.jobs
            .try_send(Job::Run(Box::new(job)))
            .map_err(|_| unavailable("too many requests are waiting, and nothing was changed"))
    }

    /// Tells the store's thread to stop once it has served the jobs that are queued now.
    pub(crate) fn stop_worker(&self) {
        // Sending fails only if the thread has panicked, which it has already reported.
        let _ = self.jobs.send(Job::Stop);
    }
}
