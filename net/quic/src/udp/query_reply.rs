//! Sends a status query to a server, and waits for the reply.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use super::client_socket::any_local_address;
use crate::application::Application;
use crate::query::{self, QUERY_BYTES};

const REPLY_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_TRIES: usize = 4;

/// A server's reply to a status query.
#[derive(Debug)]
pub struct QueryReply {
    /// The bytes that the game's `answer_query` returned.
    pub body: Vec<u8>,
    /// The time from sending the query to receiving the reply.
    pub round_trip: Duration,
}

/// Queries a server at each of its addresses in turn until one replies. Blocks for up to 4 s.
pub fn send_query(application: &Application, addresses: &[SocketAddr]) -> io::Result<QueryReply> {
    let mut last_error = io::ErrorKind::AddrNotAvailable.into();
    for &address in addresses.iter().cycle().take(MAX_TRIES) {
        match query_once(application, address) {
            Ok(reply) => return Ok(reply),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

fn query_once(application: &Application, address: SocketAddr) -> io::Result<QueryReply> {
    let socket = UdpSocket::bind(any_local_address(address))?;
    socket.connect(address)?;
    socket.set_read_timeout(Some(REPLY_TIMEOUT))?;

    let nonce = rand::random();
    let sent_at = Instant::now();
    socket.send(&query::encode_query(application, nonce))?;
    let mut packet = [0; QUERY_BYTES];
    let length = socket.recv(&mut packet)?;
    let body = query::decode_reply(application, &packet[..length], nonce)
        .ok_or(io::ErrorKind::InvalidData)?;
    Ok(QueryReply { body: body.to_vec(), round_trip: sent_at.elapsed() })
}
