//! Lets other threads have the serve loop do something. They wait for it, and it never for them.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use gloam_quic::ServerEnd;
use gloam_quic::udp::Waker;

use crate::hosted_server::HostedServer;
use gloam_system::remote_call;

const TIMEOUT: Duration = Duration::from_secs(10);

type LoopCall = Box<dyn FnOnce(&mut ServerEnd<HostedServer>, Duration) + Send>;

/// The loop's side.
pub struct LoopQueue(Receiver<LoopCall>);

#[derive(Clone)]
pub struct LoopHandle {
    calls: Sender<LoopCall>,
    waker: Waker,
}

pub fn channel(waker: Waker) -> (LoopHandle, LoopQueue) {
    let (calls, queue) = mpsc::channel();
    (LoopHandle { calls, waker }, LoopQueue(queue))
}

impl LoopQueue {
    pub fn run(&self, end: &mut ServerEnd<HostedServer>, now: Duration) {
        self.0.try_iter().for_each(|call| call(end, now));
    }
}

impl LoopHandle {
    /// Does not wait. If the loop has ended, the call is dropped.
    pub fn post(&self, call: impl FnOnce(&mut ServerEnd<HostedServer>, Duration) + Send + 'static) {
        let _ = self.calls.send(Box::new(call));
        self.waker.wake();
    }

    pub fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut ServerEnd<HostedServer>, Duration) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (pending, handle) = remote_call();
        self.post(move |end, now| pending.run(|| call(end, now)));
        let given_up = || "the server is stopping or stuck, and nothing was changed".to_owned();
        handle.wait(TIMEOUT).ok_or_else(given_up)
    }
}
