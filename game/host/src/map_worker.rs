//! The thread that generates maps, so that no tick has to wait for one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::{io, thread};

use gloam_server::MapWorker;

/// Starts the thread, which ends when the server drops the worker. Each job is for a new room, so
/// the server's limit on rooms also bounds the queue.
pub fn start() -> io::Result<MapWorker> {
    let (sender, jobs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
    thread::Builder::new().name("map worker".into()).spawn(move || {
        for job in jobs {
            // A job that panics costs only its own room, which the server then voids.
            let _ = catch_unwind(AssertUnwindSafe(job));
        }
    })?;
    Ok(Box::new(move |job| {
        // The thread outlives every sender, so this cannot fail.
        let _ = sender.send(job);
    }))
}
