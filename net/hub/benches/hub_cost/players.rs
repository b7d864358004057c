//! Hosts and guests that use the real routers, and send packets of a game's sizes at a game's rate.
//!
//! Each guest's input leaves at its own moment of a tick, and each host's snapshots leave together.
//! A packet's delay runs from just before it is sent until the kernel stamps its arrival.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use gloam_hub::{
    GuestRouter, HostKey, HostRouter, HubTarget, InviteToken, RELAY_HEADER_BYTES, relayed_payload,
};
use gloam_netcode::transport::Identity;
use gloam_udp::{ListeningSocket, Poller, ReceiveBuffer, ReceivedPacket, Route};
use ring::digest::{SHA256, digest};
use ring::signature::Ed25519KeyPair;

use crate::Result;

pub const PLAYERS: usize = 640;
const PLAYERS_PER_HOST: usize = 16;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
const INPUT_BYTES: usize = 50;
const SNAPSHOT_BYTES: usize = 80;
const JOIN_TIME: Duration = Duration::from_secs(2);
/// How long the last packets of a turn are waited for.
const DRAIN_TIME: Duration = Duration::from_millis(100);

struct End<R> {
    router: R,
    socket: ListeningSocket,
}

pub struct Players {
    hub: SocketAddr,
    /// A socket's token is its guest's index, or the number of guests plus its host's index.
    guests: Vec<End<GuestRouter>>,
    hosts: Vec<End<HostRouter>>,
    poller: Poller,
    buffer: ReceiveBuffer,
    start: Instant,
}

/// Returns the router of the host with this number, and the fingerprint of its key.
pub fn host_router(number: u32, hub: SocketAddr) -> Result<(HostRouter, Identity)> {
    let seed: [u8; 32] = digest(&SHA256, &number.to_be_bytes()).as_ref().try_into()?;
    let key = Ed25519KeyPair::from_seed_unchecked(&seed).map_err(|error| error.to_string())?;
    let fingerprint = Identity(digest(&SHA256, &key.public_key()).as_ref().try_into()?);
    Ok((HostRouter::new(Arc::new(vec![hub]), Box::new(key), 0, hub, seed), fingerprint))
}

impl Players {
    /// Registers the hosts, and has every guest join one.
    pub fn join(hub: SocketAddr) -> Result<Self> {
        let poller = Poller::new()?;
        let bind = |token| {
            ListeningSocket::bind((Ipv4Addr::LOCALHOST, 0).into(), poller.registry(), token)
        };
        let token = InviteToken::of_secret(b"benchmark");
        let mut guests = Vec::new();
        let mut hosts = Vec::new();
        for number in 0..PLAYERS / PLAYERS_PER_HOST {
            let (mut router, key) = host_router(number as u32, hub)?;
            router.set_token(token);
            hosts.push(End { router, socket: bind(PLAYERS + number)? });
            for _ in 0..PLAYERS_PER_HOST {
                let target = HubTarget { hub: Arc::new(vec![hub]), key, token: Some(token) };
                let router = GuestRouter::new(target, Arc::new(Vec::new()), guests.len() as u64);
                guests.push(End { router, socket: bind(guests.len())? });
            }
        }
        let buffer = ReceiveBuffer::default();
        let mut players = Self { hub, guests, hosts, poller, buffer, start: Instant::now() };
        while players.start.elapsed() < JOIN_TIME {
            for index in 0..PLAYERS {
                players.update_routers(index);
            }
            players.receive(TICK, &mut Vec::new())?;
        }
        if players.guests.iter().any(|guest| guest.router.kind().is_none()) {
            return Err("not every guest got a route".into());
        }
        Ok(players)
    }

    /// Sends every packet by way of `forwarder` for `length`. Returns how many were sent, and adds
    /// the delay of each that arrived to `delays`.
    pub fn play(
        &mut self,
        forwarder: SocketAddr,
        length: Duration,
        delays: &mut Vec<Duration>,
    ) -> Result<usize> {
        let began = Instant::now();
        let spacing = TICK / PLAYERS as u32;
        let mut slots = 0;
        let mut sent = 0;
        while began.elapsed() < length {
            let due = began.elapsed();
            while spacing * slots <= due {
                sent += self.send_slot(slots as usize % PLAYERS, forwarder);
                slots += 1;
            }
            self.receive((spacing * slots).saturating_sub(began.elapsed()), delays)?;
        }
        while began.elapsed() < length + DRAIN_TIME {
            self.receive(TICK, delays)?;
        }
        Ok(sent)
    }

    /// Sends one guest's input, and at every sixteenth guest their host's snapshots.
    fn send_slot(&mut self, index: usize, forwarder: SocketAddr) -> usize {
        self.update_routers(index);
        let host = &self.hosts[index / PLAYERS_PER_HOST].socket;
        let guest = &self.guests[index];
        guest.socket.send(forwarder.into(), &stamped(&guest.router, host, INPUT_BYTES));
        if !index.is_multiple_of(PLAYERS_PER_HOST) {
            return 1;
        }
        for guest in &self.guests[index..][..PLAYERS_PER_HOST] {
            host.send(forwarder.into(), &stamped(&guest.router, &guest.socket, SNAPSHOT_BYTES));
        }
        1 + PLAYERS_PER_HOST
    }

    /// Only packets for the hub are sent, as if no direct path could be punched.
    fn update_routers(&mut self, index: usize) {
        let now = self.start.elapsed();
        let End { router, socket } = &mut self.hosts[index / PLAYERS_PER_HOST];
        router.update(now, &mut |route, packet| socket.send(route, packet));
        let End { router, socket } = &mut self.guests[index];
        router.update(now);
        while let Some((destination, packet)) = router.poll_transmit() {
            if destination == self.hub {
                socket.send(destination.into(), &packet);
            }
        }
    }

    fn receive(&mut self, timeout: Duration, delays: &mut Vec<Duration>) -> Result<()> {
        let hub = self.hub;
        for token in self.poller.wait(timeout)? {
            let now = self.start.elapsed();
            if let Some(End { router, socket }) = self.guests.get_mut(token) {
                drain(socket, &mut self.buffer, delays, |packet| {
                    _ = router.receive(now, hub, packet)
                });
            } else {
                let End { router, socket } = &mut self.hosts[token - PLAYERS];
                let mut reply = |route: Route, packet: &[u8]| {
                    if route.remote == hub {
                        socket.send(route, packet);
                    }
                };
                drain(socket, &mut self.buffer, delays, |packet| {
                    router.receive(now, hub.into(), packet, &mut reply);
                });
            }
        }
        Ok(())
    }
}

/// Returns a relayed packet of a guest's session, which holds its receiver's port and the time.
fn stamped(guest: &GuestRouter, receiver: &ListeningSocket, payload_bytes: usize) -> Vec<u8> {
    let (_, mut packet) = guest.route(vec![0; payload_bytes]).expect("every guest has a route");
    let payload = &mut packet[RELAY_HEADER_BYTES..];
    payload[..2].copy_from_slice(&receiver.address().port().to_be_bytes());
    payload[2..10].copy_from_slice(&unix_ns(SystemTime::now()).to_be_bytes());
    packet
}

fn drain(
    socket: &ListeningSocket,
    buffer: &mut ReceiveBuffer,
    delays: &mut Vec<Duration>,
    mut give_to_router: impl FnMut(&[u8]),
) {
    while let Ok(packets) = socket.receive(buffer) {
        for ReceivedPacket { contents, arrived_at, .. } in packets {
            give_to_router(contents);
            if let Some(stamp) = relayed_payload(contents).and_then(|data| data[2..].first_chunk())
            {
                let arrived_ns = unix_ns(arrived_at.unwrap_or_else(SystemTime::now));
                let delay_ns = arrived_ns.saturating_sub(u64::from_be_bytes(*stamp));
                delays.push(Duration::from_nanos(delay_ns));
            }
        }
    }
}

fn unix_ns(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64
}
