//! Congestion control for a connection that carries both real-time datagrams and downloads.
//!
//! The stream of messages obeys NewReno. Datagrams have a fixed allowance on top of NewReno's window,
//! because random loss would otherwise shrink the window until snapshots had to queue. In return,
//! the game must limit the rate of its own datagrams.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::congestion::{Controller, ControllerFactory, ControllerMetrics, NewReno};
use quinn_proto::{Connection, RttEstimator};

const DATAGRAM_ALLOWANCE_BYTES: u64 = 64 * 1024;
/// Bounds the memory that a connection's unacknowledged messages hold.
const MAX_STREAM_WINDOW_BYTES: u64 = 128 * 1024;

/// Limits the stream's unacknowledged bytes to NewReno's window. Call this before each write.
pub(crate) fn limit_stream(connection: &mut Connection) {
    let window = connection.congestion_state().metrics().congestion_window;
    connection.set_send_window(window.min(MAX_STREAM_WINDOW_BYTES));
}

/// Whether the peer has proved that it receives packets at the connection's current address.
///
/// quinn has no method for this. But it builds a new controller for each new address, and reports no
/// acknowledgement to that controller until the peer has answered the path challenge.
pub(crate) fn is_path_validated(connection: &Connection) -> bool {
    let controller = connection.congestion_state().clone_box().into_any();
    controller.downcast_ref::<GameController>().is_some_and(|controller| controller.has_seen_ack)
}

pub(crate) struct GameControllerFactory;

impl ControllerFactory for GameControllerFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let new_reno = NewReno::new(Arc::default(), now, mtu);
        Box::new(GameController { new_reno, in_flight_bytes: 0, has_seen_ack: false })
    }
}

/// NewReno, with the allowance for datagrams added to the window that quinn sends by.
struct GameController {
    new_reno: NewReno,
    /// The bytes in flight before the batch of acknowledgements that is being handled.
    in_flight_bytes: u64,
    has_seen_ack: bool,
}

impl Controller for GameController {
    fn on_sent(&mut self, _: Instant, bytes: u64, _: u64) {
        self.in_flight_bytes += bytes;
    }

    /// quinn compares the bytes in flight with the enlarged window, so it always reports that the
    /// sender is application-limited, and NewReno's window would never grow. This decides afresh.
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, _: bool, rtt: &RttEstimator) {
        let is_app_limited = 2 * self.in_flight_bytes < self.new_reno.window();
        self.new_reno.on_ack(now, sent, bytes, is_app_limited, rtt);
        self.has_seen_ack = true;
    }

    fn on_end_acks(&mut self, _: Instant, in_flight_bytes: u64, _: bool, _: Option<u64>) {
        self.in_flight_bytes = in_flight_bytes;
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        is_persistent: bool,
        bytes: u64,
    ) {
        self.new_reno.on_congestion_event(now, sent, is_persistent, bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.new_reno.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.new_reno.window() + DATAGRAM_ALLOWANCE_BYTES
    }

    /// Reports NewReno's own window, without the allowance. [`limit_stream`] relies on that.
    fn metrics(&self) -> ControllerMetrics {
        self.new_reno.metrics()
    }

    fn initial_window(&self) -> u64 {
        self.new_reno.initial_window() + DATAGRAM_ALLOWANCE_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { new_reno: self.new_reno.clone(), ..*self })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
