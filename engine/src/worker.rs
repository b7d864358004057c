//! Makes pictures, sounds and the like on a thread, so that no frame waits for one.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

/// The most pending jobs. Further requests are dropped, and a later frame makes them again.
const MAX_PENDING: usize = 128;

/// Whether a frame waits for pictures and sounds that have not been made yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A frame never waits, and shows an older picture or nothing meanwhile.
    RealTime,
    /// A frame waits however long they take, so the same frames always give the same pictures.
    Blocking,
}

type Job<K, V> = (K, Box<dyn FnOnce() -> V + Send>);

enum Source<K, V> {
    Thread(Receiver<(K, V)>),
    /// Each job runs when its result is taken.
    Caller(Receiver<Job<K, V>>),
}

/// Runs jobs in the order of their requests. Its thread ends when it is dropped.
pub struct FrameWorker<K, V> {
    jobs: Sender<Job<K, V>>,
    results: Source<K, V>,
    pending: HashSet<K>,
}

impl<K: Copy + Eq + Hash + Send + 'static, V: Send + 'static> FrameWorker<K, V> {
    pub fn start(pace: Pace) -> Self {
        let (jobs, queue) = channel::<Job<K, V>>();
        let results = match pace {
            Pace::Blocking => Source::Caller(queue),
            Pace::RealTime => {
                let (deliver, made) = channel();
                thread::spawn(move || {
                    queue.iter().try_for_each(|(key, job)| deliver.send((key, job())))
                });
                Source::Thread(made)
            }
        };
        Self { jobs, results, pending: HashSet::new() }
    }

    /// Does nothing if `key` has been requested, and its result has not been taken.
    pub fn request(&mut self, key: K, job: impl FnOnce() -> V + Send + 'static) {
        if self.pending.len() < MAX_PENDING && self.pending.insert(key) {
            // Sending fails only if the thread has panicked, and the panic has already been
            // reported.
            _ = self.jobs.send((key, Box::new(job)));
        }
    }

    pub fn take_result(&mut self) -> Option<(K, V)> {
        let (key, value) = match &self.results {
            Source::Thread(made) => made.try_recv().ok()?,
            Source::Caller(queue) => queue.try_recv().ok().map(|(key, job)| (key, job()))?,
        };
        self.pending.remove(&key);
        Some((key, value))
    }
}
