//! Paints new pictures on a thread, so that no frame waits for one.

use std::collections::HashSet;
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use crate::Image;

/// Further pictures are asked for again by a later frame.
const MAX_PENDING: usize = 64;

type Job = (u64, Box<dyn FnOnce() -> Image + Send>);

/// Its thread ends when it is dropped. Pictures go by their keys in the atlas.
pub(crate) struct PictureWorker {
    jobs: Sender<Job>,
    painted: Receiver<(u64, Image)>,
    pending: HashSet<u64>,
}

impl PictureWorker {
    pub fn start() -> io::Result<Self> {
        let (jobs, queue) = channel::<Job>();
        let (deliver, painted) = channel();
        let work = move || queue.iter().try_for_each(|(key, draw)| deliver.send((key, draw())));
        thread::Builder::new().name("pictures".to_owned()).spawn(work)?;
        Ok(Self { jobs, painted, pending: HashSet::new() })
    }

    /// Does nothing if the picture has been asked for and not yet taken.
    pub fn request(&mut self, key: u64, draw: impl FnOnce() -> Image + Send + 'static) {
        if self.pending.len() < MAX_PENDING && self.pending.insert(key) {
            // It fails only if the thread has panicked, which it has reported itself.
            _ = self.jobs.send((key, Box::new(draw)));
        }
    }

    pub fn take_painted(&mut self) -> Option<(u64, Image)> {
        let (key, image) = self.painted.try_recv().ok()?;
        self.pending.remove(&key);
        Some((key, image))
    }
}
