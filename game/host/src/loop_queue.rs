//! Lets other threads run a closure on the server's loop. They may wait for the loop, but the loop
//! never waits for them.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use gloam_quic::ServerEnd;
use gloam_quic::udp::Waker;
use gloam_system::remote_call;

use crate::hosted_server::HostedServer;

/// A call that the loop has not begun within this time is withdrawn.
const TIMEOUT: Duration = Duration::from_secs(10);

/// A closure that is given the server's end of the transport, and the loop's time.
type LoopCall = Box<dyn FnOnce(&mut ServerEnd<HostedServer>, Duration) + Send>;

/// The receiving side, which the loop holds.
pub struct LoopQueue {
    calls: Receiver<LoopCall>,
}

/// The sending side, which other threads hold.
#[derive(Clone)]
pub struct LoopHandle {
    calls: Sender<LoopCall>,
    waker: Waker,
}

/// `waker` interrupts the loop's wait for its socket whenever a call is queued.
pub fn channel(waker: Waker) -> (LoopHandle, LoopQueue) {
    let (sender, receiver) = mpsc::channel();
    (LoopHandle { calls: sender, waker }, LoopQueue { calls: receiver })
}

impl LoopQueue {
    /// Runs every call that is queued.
    pub fn run(&self, end: &mut ServerEnd<HostedServer>, now: Duration) {
        for call in self.calls.try_iter() {
            call(end, now);
        }
    }
}

impl LoopHandle {
    /// Queues a call without waiting for it. If the loop has ended, the call is dropped.
    pub fn post(&self, call: impl FnOnce(&mut ServerEnd<HostedServer>, Duration) + Send + 'static) {
        let _ = self.calls.send(Box::new(call));
        self.waker.wake();
    }

    /// Queues a call and waits for its result. After an error, the call has not run and never will.
    pub fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut ServerEnd<HostedServer>, Duration) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (pending, handle) = remote_call();
        self.post(move |end, now| pending.run(|| call(end, now)));
        let error = || "the server is stopping or stuck, and nothing was changed".to_owned();
        handle.wait(TIMEOUT).ok_or_else(error)
    }
}
