use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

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
    let (server, spec) = (socket(), link("rtt=80ms,down.dup=100%"));
    let mut proxy =
        Proxy::bind("127.0.0.1:0".parse().unwrap(), server.local_addr().unwrap(), spec).unwrap();
    let address = proxy.address();
    let relay = thread::spawn(move || proxy.run(&STOP).unwrap());

    for payload in [vec![], vec![1; 10], vec![2; 8000]] {
        let (client, sent_at) = (socket(), Instant::now());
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
    assert!(matches!(Proxy::bind(free, free, link("lan")), Err(ProxyError::Loop(_))));
}
