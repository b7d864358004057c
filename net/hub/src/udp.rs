//! Drivers that run a hub or fetch its list on real UDP sockets, in real time.

mod udp_hub;

use std::time::Instant;

use gloam_udp::BlockingSocket;

pub use self::udp_hub::UdpHub;
use crate::lister::Lister;

/// Runs `lister` until it is done, which takes 3 s if the hub is down.
pub fn fetch_list(lister: &mut Lister, socket: &mut BlockingSocket) {
    let start = Instant::now();
    while !lister.is_done() {
        lister.update(start.elapsed());
        while let Some((destination, packet)) = lister.poll_transmit() {
            socket.send(destination, &packet);
        }
        let timeout = lister.next_wake().saturating_sub(start.elapsed());
        if let Some((sender, packet)) = socket.receive(timeout) {
            lister.receive(start.elapsed(), sender, packet);
        }
    }
}
