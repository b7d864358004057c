//! Runs a whole exchange between a hub, a host, a guest and a lister, with one packet replaced.
//!
//! The input's first byte says which packet, and the rest replaces it. The exchange is the same each
//! time, so an input can hold valid cookies and reach the code behind them.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gloam_connect::GLOAMRUN;
use gloam_hub::{GuestRouter, HostRouter, Hub, HubLimits, HubTarget, InviteToken, Lister};
use gloam_netcode::transport::RouteKind;
use gloam_quic::{Credentials, Route};

const HUB: SocketAddr = address(1);
const HOST: SocketAddr = address(2);
const GUEST: SocketAddr = address(3);
const LISTER: SocketAddr = address(4);
const FORGED: SocketAddr = address(5);
const STEP: Duration = Duration::from_millis(10);
const STEPS: u32 = 10;

static KEY: LazyLock<Credentials> = LazyLock::new(|| Credentials::from_seed(&GLOAMRUN, [1; 32]));

const fn address(number: u8) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, number)), 1)
}

struct InFlight {
    source: SocketAddr,
    destination: SocketAddr,
    contents: Vec<u8>,
}

struct Exchange {
    /// Every packet, as it was before any was replaced.
    packets: Vec<Vec<u8>>,
    /// Whether the guest ended up on a direct path, and the lister with the host.
    has_succeeded: bool,
}

pub fn run(input: &[u8]) -> bool {
    let Some((index, replacement)) = input.split_first() else { return false };
    exchange(Some((usize::from(*index), replacement))).has_succeeded
}

pub fn seeds() -> Vec<Vec<u8>> {
    let packets = (0..=u8::MAX).zip(exchange(None).packets);
    packets.map(|(index, packet)| [vec![index], packet].concat()).collect()
}

fn exchange(replaced: Option<(usize, &[u8])>) -> Exchange {
    let hub_addresses = Arc::new(vec![HUB]);
    let token = InviteToken::of_secret(b"secret");
    let mut hub = Hub::new(HubLimits::default(), [2; 32]);
    let mut host = HostRouter::new(hub_addresses.clone(), Box::new(KEY.clone()), 3, HOST, [4; 32]);
    host.set_token(token);
    host.set_status(Some(b"{}".to_vec()));
    let target =
        HubTarget { hub: hub_addresses.clone(), key: KEY.fingerprint().0, token: Some(token) };
    let mut guest = GuestRouter::new(target, Arc::new(Vec::new()), 5);
    let mut lister = Lister::new(hub_addresses, 6);

    let mut packets = Vec::new();
    let mut in_flight = VecDeque::new();
    for now in (0..STEPS).map(|step| STEP * step) {
        let mut sent = Vec::new();
        let mut send = |source, destination, contents: &[u8]| {
            sent.push(InFlight { source, destination, contents: contents.to_vec() });
        };
        host.update(now, &mut |route, packet| send(HOST, route.remote, packet));
        guest.update(now);
        lister.update(now);
        for InFlight { source, destination, mut contents } in in_flight.drain(..) {
            packets.push(contents.clone());
            if let Some((_, replacement)) = replaced.filter(|(index, _)| index + 1 == packets.len())
            {
                contents = replacement.to_vec();
                hub.receive(now, FORGED.into(), &contents, |route, reply| {
                    assert!(route.remote == FORGED && reply.len() <= replacement.len());
                });
            }
            let mut reply = |route: Route, packet: &[u8]| send(destination, route.remote, packet);
            match destination {
                HUB => hub.receive(now, source.into(), &contents, reply),
                HOST => {
                    if let Some((route, payload)) =
                        host.receive(now, source.into(), &contents, &mut reply)
                    {
                        host.send(route, payload, &mut reply);
                    }
                }
                GUEST => _ = guest.receive(now, source, &contents),
                LISTER => lister.receive(now, source, &contents),
                _ => {}
            }
        }
        let payload = guest.route(b"a packet of the game".to_vec());
        for (destination, packet) in std::iter::from_fn(|| guest.poll_transmit()).chain(payload) {
            send(GUEST, destination, &packet);
        }
        while let Some((destination, packet)) = lister.poll_transmit() {
            send(LISTER, destination, &packet);
        }
        in_flight.extend(sent);
    }
    let is_listed = lister.finish().is_ok_and(|servers| servers.len() == 1);
    Exchange { packets, has_succeeded: is_listed && guest.kind() == Some(RouteKind::Direct) }
}
