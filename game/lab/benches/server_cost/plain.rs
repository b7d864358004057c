//! The floor: plain UDP sockets that trade packets at 30 Hz, and do nothing else.
//!
//! Its server wakes once a tick, and both reads and writes in batches.

use std::collections::BTreeSet;
use std::io::{IoSlice, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use rustix::net::addr::SocketAddrArg;
use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, sendmmsg};

use crate::{LISTEN, Result};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
const LARGEST_PACKET_BYTES: usize = 1200;

pub fn serve(packet_bytes: usize) -> Result<()> {
    let socket = gloam_quic::udp::bind(LISTEN.parse()?)?;
    let state = UdpSocketState::new((&socket).into())?;
    println!("{}", socket.local_addr()?);
    let mut clients = BTreeSet::new();
    let packet = vec![0; packet_bytes];
    let mut due = Instant::now();
    let mut slots = [[0; LARGEST_PACKET_BYTES]; BATCH_SIZE];
    let mut details = [RecvMeta::default(); BATCH_SIZE];
    loop {
        due += TICK;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        while let Ok(count) = state.recv(
            (&socket).into(),
            &mut slots.each_mut().map(|it| IoSliceMut::new(it)),
            &mut details,
        ) {
            clients.extend(details[..count].iter().map(|detail| detail.addr));
        }
        let addresses = Vec::from_iter(clients.iter().map(SocketAddrArg::as_any));
        let contents = [IoSlice::new(&packet)];
        let mut controls = Vec::from_iter(clients.iter().map(|_| SendAncillaryBuffer::default()));
        let messages = addresses.iter().zip(&mut controls);
        let mut messages = Vec::from_iter(
            messages.map(|(to, control)| MMsgHdr::new_with_addr(to, &contents, control)),
        );
        let mut sent = 0;
        while sent < messages.len() {
            sent += sendmmsg(&socket, &mut messages[sent..], SendFlags::empty())?;
        }
    }
}

/// Runs `count` clients until `stop`. Like players' games they wait on their sockets, and do not send
/// in step. Gives the packets that each received in a second.
pub fn trade(
    server: SocketAddr,
    count: usize,
    packet_bytes: usize,
    stop: &AtomicBool,
) -> Result<f64> {
    let mut poller = gloam_quic::udp::Poller::new()?;
    let connect =
        |token| Ok(UdpSocket::from(gloam_quic::udp::connect(server, poller.registry(), token)?));
    let sockets = (0..count).map(connect).collect::<Result<Vec<_>>>()?;
    let start = Instant::now();
    let mut buffer = [0; LARGEST_PACKET_BYTES];
    let mut sent = 0;
    let mut received = 0;
    while !stop.load(Ordering::Relaxed) {
        for index in poller.wait(Duration::from_millis(1))? {
            received += std::iter::from_fn(|| sockets[index].recv(&mut buffer).ok()).count();
        }
        while TICK * sent / (count as u32) < start.elapsed() {
            sockets[sent as usize % count].send(&buffer[..packet_bytes])?;
            sent += 1;
        }
    }
    Ok(received as f64 / start.elapsed().as_secs_f64() / count as f64)
}
