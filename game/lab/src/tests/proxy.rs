//! Tests of the proxy, on loopback sockets.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use gloam_quic::Addresses;

use super::{link, secs};
use crate::{Proxy, ProxyError};

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(secs(60))).unwrap();
    socket
}

fn receive(socket: &UdpSocket) -> (Vec<u8>, SocketAddr) {
    let mut packet = vec![0; 65_536];
    let (length, from) = socket.recv_from(&mut packet).unwrap();
    (packet[..length].to_vec(), from)
}

#[test]
fn each_sender_gets_its_own_replies_through_the_link() {
    static STOP: AtomicBool = AtomicBool::new(false);
    let server = socket();
    let spec = link("rtt=80ms,down.dup=100%");
    let mut proxy =
        Proxy::bind("127.0.0.1:0".parse().unwrap(), vec![server.local_addr().unwrap()], spec)
            .unwrap();
    let address = proxy.address();
    let relay = thread::spawn(move || proxy.run(&STOP).unwrap());

    for payload in [vec![], vec![1; 10], vec![2; 8000]] {
        let client = socket();
        let sent_at = Instant::now();
        client.send_to(&payload, address).unwrap();
        let (request, from) = receive(&server);
        server.send_to(&request, from).unwrap();
        assert_eq!(
            [receive(&client), receive(&client)],
            [(); 2].map(|()| (payload.clone(), address))
        );
        assert!(sent_at.elapsed() >= Duration::from_millis(80));
    }
    STOP.store(true, Ordering::Relaxed);
    relay.join().unwrap();
}

#[test]
fn a_proxy_will_not_relay_to_itself() {
    let free = socket().local_addr().unwrap();
    assert!(matches!(Proxy::bind(free, vec![free], link("lan")), Err(ProxyError::Loop(_))));
}

/// Runs `test` with the address of a proxy to `target`.
fn with_proxy(target: impl Addresses + 'static, test: impl FnOnce(SocketAddr)) {
    let mut proxy = Proxy::bind("127.0.0.1:0".parse().unwrap(), target, link("none")).unwrap();
    let address = proxy.address();
    let stop = Arc::new(AtomicBool::new(false));
    let relay = thread::spawn({
        let stop = stop.clone();
        move || proxy.run(&stop).unwrap()
    });
    test(address);
    stop.store(true, Ordering::Relaxed);
    relay.join().unwrap();
}

/// Sends one packet through the proxy to the server, and one back.
fn echo(client: &UdpSocket, proxy: SocketAddr, server: &UdpSocket) {
    client.send_to(b"ping", proxy).unwrap();
    let (request, from) = receive(server);
    server.send_to(&request, from).unwrap();
    assert_eq!(receive(client).0, b"ping");
}

/// A socket that refuses packets. While it is held nobody else can have its port, and the system
/// rejects what others send to it.
fn refusing() -> UdpSocket {
    let socket = socket();
    socket.connect(socket.local_addr().unwrap()).unwrap();
    socket
}

#[test]
fn dead_addresses_are_passed_over_and_later_senders_start_at_the_live_one() {
    let closed = refusing();
    let silent = socket();
    let server = socket();
    // This socket is bound if the machine has IPv6. Otherwise its address is unreachable.
    let silent_v6 = UdpSocket::bind("[::1]:0");
    let v6 =
        silent_v6.as_ref().map_or("[::1]:9".parse().unwrap(), |bound| bound.local_addr().unwrap());
    let others = [&closed, &silent, &server].map(|socket| socket.local_addr().unwrap());
    with_proxy([&[v6], &others[..]].concat(), |proxy| {
        let clients = [socket(), socket()];
        clients.iter().for_each(|client| echo(client, proxy, &server));
    });
    silent.set_nonblocking(true).unwrap();
    assert_eq!(std::iter::from_fn(|| silent.recv(&mut [0; 8]).ok()).count(), 1);
}

#[test]
fn a_server_that_has_moved_is_looked_up_again() {
    struct Moved(Mutex<SocketAddr>, SocketAddr);
    impl Addresses for Moved {
        fn current(&self) -> Vec<SocketAddr> {
            vec![*self.0.lock().unwrap()]
        }

        fn refresh(&self) {
            *self.0.lock().unwrap() = self.1;
        }
    }
    let old = refusing();
    let new = socket();
    let name = Moved(old.local_addr().unwrap().into(), new.local_addr().unwrap());
    with_proxy(name, |proxy| echo(&socket(), proxy, &new));
}

/// Linux gives loopback all of 127.0.0.0/8, which makes it a machine with several addresses.
#[cfg(target_os = "linux")]
#[test]
fn a_proxy_on_every_address_answers_from_the_one_that_was_dialled() {
    static STOP: AtomicBool = AtomicBool::new(false);
    let server = socket();
    let relays = ["0.0.0.0:0", "[::]:0"].map(|listen| {
        let target = vec![server.local_addr().unwrap()];
        let mut proxy = Proxy::bind(listen.parse().unwrap(), target, link("none")).unwrap();
        (proxy.address().port(), thread::spawn(move || proxy.run(&STOP).unwrap()))
    });
    let client = socket();
    for (port, _) in &relays {
        for last_octet in [2, 3] {
            let dialled = SocketAddr::from(([127, 0, 0, last_octet], *port));
            client.send_to(b"ping", dialled).unwrap();
            server.send_to(b"pong", receive(&server).1).unwrap();
            assert_eq!(receive(&client).1, dialled);
        }
    }
    STOP.store(true, Ordering::Relaxed);
    relays.into_iter().for_each(|(_, relay)| _ = relay.join().unwrap());
}
