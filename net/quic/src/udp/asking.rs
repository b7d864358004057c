//! Asks a server for its status.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::query::{self, QUESTION_BYTES};

const PATIENCE: Duration = Duration::from_secs(1);
const TRIES: usize = 4;

/// Tries the addresses in turn, and blocks for up to 4 s. Gives the answer and the round trip.
pub fn ask(addresses: &[SocketAddr]) -> io::Result<(Vec<u8>, Duration)> {
    let mut result = Err(io::ErrorKind::AddrNotAvailable.into());
    for &address in addresses.iter().cycle().take(TRIES) {
        result = result.or_else(|_| ask_once(address));
    }
    result
}

fn ask_once(address: SocketAddr) -> io::Result<(Vec<u8>, Duration)> {
    let anywhere: IpAddr =
        if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((anywhere, 0))?;
    let nonce = rand::random();
    socket.connect(address)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    let start = Instant::now();
    let mut packet = [0; QUESTION_BYTES];
    socket.send(&query::question(nonce))?;
    let length = socket.recv(&mut packet)?;
    let body = query::body_of(&packet[..length], nonce).ok_or(io::ErrorKind::InvalidData)?;
    Ok((body.to_vec(), start.elapsed()))
}
