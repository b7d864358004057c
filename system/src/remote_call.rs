//! Work that one thread asks of another. If the asker gives up, the work is never done.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

/// Goes to the thread that works.
pub struct PendingCall<T> {
    claimed: Arc<AtomicBool>,
    answer: SyncSender<T>,
}

/// Stays with the thread that asks.
pub struct CallHandle<T> {
    claimed: Arc<AtomicBool>,
    answer: Receiver<T>,
}

pub fn remote_call<T>() -> (PendingCall<T>, CallHandle<T>) {
    let claimed = Arc::<AtomicBool>::default();
    let (sender, receiver) = mpsc::sync_channel(1);
    (
        PendingCall { claimed: claimed.clone(), answer: sender },
        CallHandle { claimed, answer: receiver },
    )
}

impl<T> PendingCall<T> {
    pub fn run(self, work: impl FnOnce() -> T) {
        if !self.claimed.swap(true, Ordering::AcqRel) {
            let _ = self.answer.send(work());
        }
    }
}

impl<T> CallHandle<T> {
    /// `None` if the work has not begun within `timeout`. Once it has, this waits for its end.
    pub fn wait(self, timeout: Duration) -> Option<T> {
        let has_begun = || self.claimed.swap(true, Ordering::AcqRel);
        let early = self.answer.recv_timeout(timeout).ok();
        early.or_else(|| has_begun().then(|| self.answer.recv().ok())?)
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn work_that_was_given_up_is_never_done_and_work_that_has_begun_is_waited_for() {
        let (call, handle) = remote_call::<()>();
        assert_eq!(handle.wait(Duration::ZERO), None);
        call.run(|| panic!("it was done all the same"));

        let (call, handle) = remote_call();
        let (begin, began) = mpsc::channel();
        thread::spawn(move || {
            call.run(|| begin.send(()).map(|()| thread::sleep(Duration::from_millis(50))))
        });
        began.recv().unwrap();
        assert_eq!(handle.wait(Duration::ZERO), Some(Ok(())));
    }
}
