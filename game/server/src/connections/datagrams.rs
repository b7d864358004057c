//! The path of inputs and snapshots through a connection. It runs for every packet, and so finds
//! the connection by index and routes no event.

use std::time::Duration;

use gloam_netcode::transport::{PathState, PeerId};
use gloam_netcode::{Stamp, Tick};
use gloam_protocol::{Reply, SentSnapshot};

use super::Connections;
use super::connection::Login;
use super::violation::Violation;
use crate::counters::Refusal;
use crate::rooms::SnapshotSource;
use crate::seat_address::SeatAddress;

impl Connections {
    pub fn on_path(&mut self, peer: PeerId, path: PathState) {
        if let Some(connection) = self.by_peer.get_mut(peer) {
            connection.path = path;
        }
    }

    /// Returns the seat that an input is for, and the path that it came by.
    ///
    /// An input from a player who has not been in a room returns `Ok(None)`, and one that is over
    /// the rate limit returns an error. `tick` is the server's current tick.
    pub fn on_datagram(
        &mut self,
        now: Duration,
        peer: PeerId,
        datagram: &[u8],
        tick: Tick,
    ) -> Result<Option<(SeatAddress, PathState)>, Refusal> {
        let Some(connection) = self.by_peer.get_mut(peer) else { return Ok(None) };
        if !connection.allows_datagram(now) {
            return Err(Refusal::DatagramRate);
        }
        if connection.login != Login::Welcomed {
            return Ok(None);
        }
        let is_recorded = connection.stamps.is_some() || connection.observer.is_some();
        if is_recorded && let Some(stamp) = Stamp::of_input(datagram, tick, now) {
            if let Some(observer) = &mut connection.observer {
                observer.on_input(stamp);
            }
            if let Some(stamps) = &mut connection.stamps
                && let Some(batch) = stamps.note_arrived(stamp)
            {
                self.outbox.push_reply(peer, &Reply::Stamps(batch.encode()));
            }
        }
        Ok(connection.seat.map(|seat| (seat, connection.path)))
    }

    /// Sends a snapshot, and notes it for a client or a host that records.
    pub fn send_snapshot(
        &mut self,
        peer: PeerId,
        datagram: &[u8],
        stamp: Stamp,
        source: &SnapshotSource,
    ) {
        let Some(connection) = self.by_peer.get_mut(peer) else { return };
        self.outbox.push_datagram(peer, datagram);
        if let Some(observer) = &mut connection.observer {
            let (sight, inputs) = source();
            let path = connection.path;
            let datagram_bytes = datagram.len();
            observer.on_snapshot(&SentSnapshot { stamp, datagram_bytes, path, inputs, sight });
        }
        if let Some(stamps) = &mut connection.stamps
            && let Some(batch) = stamps.note_sent(stamp)
        {
            self.outbox.push_reply(peer, &Reply::Stamps(batch.encode()));
        }
    }

    /// Makes a connection's inputs go to `seat` from now on.
    pub fn set_seat(&mut self, peer: PeerId, seat: Option<SeatAddress>) {
        if let Some(connection) = self.by_peer.get_mut(peer) {
            connection.seat = seat;
        }
    }

    /// Closes a connection that has sent an input which cannot be read.
    pub fn refuse_input(&mut self, peer: PeerId, error: &str) {
        let reason = format!("Your game sent an input that cannot be read: {error}.");
        self.refuse(peer, Violation::fatal(Refusal::Unreadable, reason));
    }
}
