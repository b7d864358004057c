//! The thread that digs caves, so that no tick waits for one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::{io, thread};

use gloam_server::MapWorker;

/// It ends when the server does. The server's limit on rooms bounds its queue.
pub fn start() -> io::Result<MapWorker> {
    let (jobs, queue) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
    let work = move || queue.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
    thread::Builder::new().name("workshop".into()).spawn(work)?;
    Ok(Box::new(move |job| _ = jobs.send(job)))
}
