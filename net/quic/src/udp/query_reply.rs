//! Sends status queries to servers, and waits for the replies.

use std::collections::HashMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use gloam_hub::{GuestRouter, RouteProblem};
use gloam_udp::{BlockingSocket, time_until};

use super::client_socket::any_local_address;
use crate::application::Application;
use crate::query::{self, QUERY_BYTES};
use crate::timers::earliest;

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

/// Queries a server on whichever route `router` finds first. Blocks for up to 4 s. The error holds
/// the hub's part in the failure, if it had one.
pub fn send_query_by_hub(
    application: &Application,
    mut router: GuestRouter,
    socket: &mut BlockingSocket,
) -> Result<QueryReply, Option<RouteProblem>> {
    let start = Instant::now();
    let deadline = REPLY_TIMEOUT * MAX_TRIES as u32;
    let mut nonce = rand::random();
    let mut sent_at: Option<Duration> = None;
    while start.elapsed() < deadline {
        let now = start.elapsed();
        router.update(now);
        if router.kind().is_some() && sent_at.is_none_or(|at| now >= at + REPLY_TIMEOUT) {
            nonce = rand::random();
            sent_at = Some(now);
            if let Some((destination, packet)) =
                router.route(query::encode_query(application, nonce))
            {
                socket.send(destination, &packet);
            }
        }
        while let Some((destination, packet)) = router.poll_transmit() {
            socket.send(destination, &packet);
        }
        let wake = earliest([router.next_wake(), sent_at.map(|at| at + REPLY_TIMEOUT)]);
        if let Some((sender, packet)) =
            socket.receive(time_until(now, wake, deadline.saturating_sub(now)))
            && let Some(payload) = router.receive(start.elapsed(), sender, packet)
            && let Some(body) = query::decode_reply(application, payload, nonce)
        {
            let round_trip = start.elapsed() - sent_at.unwrap_or_default();
            return Ok(QueryReply { body: body.to_vec(), round_trip });
        }
    }
    Err(router.problem(deadline))
}

/// Queries each address once, all at the same time, and returns the round trip to each that replies
/// within `timeout`.
pub fn measure_round_trips(
    application: &Application,
    addresses: impl Iterator<Item = SocketAddr>,
    timeout: Duration,
    socket: &mut BlockingSocket,
) -> HashMap<SocketAddr, Duration> {
    let nonce = rand::random();
    let query = query::encode_query(application, nonce);
    let mut sent_at = HashMap::new();
    for address in addresses {
        sent_at.insert(address, Instant::now());
        socket.send(address, &query);
    }
    let deadline = Instant::now() + timeout;
    let mut round_trips = HashMap::new();
    while !sent_at.is_empty()
        && let Some(time_left) = deadline.checked_duration_since(Instant::now())
    {
        if let Some((sender, packet)) = socket.receive(time_left)
            && query::decode_reply(application, packet, nonce).is_some()
            && let Some(sent_at) = sent_at.remove(&sender)
        {
            round_trips.insert(sender, sent_at.elapsed());
        }
    }
    round_trips
}
