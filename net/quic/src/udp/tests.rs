//! Tests what only Linux's sockets do: batches by `sendmmsg`, and the kernel's arrival times.

use std::cell::Cell;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_udp::SendBatch;

use super::{ListeningSocket, Poller, ReceiveBuffer, ServerSocket, UdpServer};
use crate::tests::TEST_GAME;
use crate::{Credentials, Route, ServerEnd, ServerLimits, query};

const TIMEOUT: Duration = Duration::from_secs(30);

/// A client that has sent the server one packet.
struct Client {
    socket: UdpSocket,
    /// The server's address as this client knows it.
    server: SocketAddr,
    /// The route by which the server received the packet.
    route: Route,
}

impl Client {
    fn greet(server_ip: IpAddr, listener: &ListeningSocket, poller: &mut Poller) -> Self {
        let own_ip: IpAddr = if server_ip.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        };
        let socket = UdpSocket::bind((own_ip, 0)).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        let server = SocketAddr::new(server_ip, listener.address().port());
        socket.send_to(b"hello", server).unwrap();

        let deadline = Instant::now() + TIMEOUT;
        let mut buffer = ReceiveBuffer::default();
        loop {
            if let Ok(mut packets) = listener.receive(&mut buffer) {
                return Self { socket, server, route: packets.next().unwrap().route };
            }
            assert!(Instant::now() < deadline, "the packet to {server} never arrived");
            poller.wait(Duration::from_millis(10)).unwrap().count();
        }
    }

    #[track_caller]
    fn assert_receives(&self, expected: &[u8]) {
        let mut packet = [0; 16];
        let (length, source) = self.socket.recv_from(&mut packet).unwrap();
        assert_eq!(&packet[..length], expected);
        assert_eq!(source, self.server);
    }
}

/// Sends one batch to three clients of each of `server_ips`, for every place in the batch at which a
/// refused packet can stand, and once with no such packet.
fn check_batches(listen: IpAddr, server_ips: &[IpAddr]) {
    let mut poller = Poller::new().unwrap();
    let listener = ListeningSocket::bind((listen, 0).into(), poller.registry(), 0).unwrap();
    let mut clients = Vec::new();
    for &server_ip in server_ips {
        for _ in 0..3 {
            clients.push(Client::greet(server_ip, &listener, &mut poller));
        }
    }

    for refused_before in 0..=clients.len() {
        let contents = |index: usize| [refused_before as u8, index as u8];
        let mut batch = SendBatch::default();
        for (index, client) in clients.iter().enumerate() {
            if index == refused_before {
                let mut to_port_zero = client.route;
                to_port_zero.remote.set_port(0);
                batch.push(to_port_zero, b"refused");
            }
            batch.push(client.route, &contents(index));
        }
        listener.send_batch(&batch);
        // A duplicate from the previous batch would be read here instead.
        for (index, client) in clients.iter().enumerate() {
            client.assert_receives(&contents(index));
        }
    }
}

#[test]
fn each_packet_of_a_batch_comes_from_the_address_that_its_client_used_even_if_one_is_refused() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert!(socket.send_to(b"", "127.0.0.1:0").is_err(), "the kernel must refuse port 0");

    let mut server_ips = vec![IpAddr::from([127, 0, 0, 1]), IpAddr::from([127, 0, 0, 2])];
    check_batches(Ipv4Addr::UNSPECIFIED.into(), &server_ips);
    // Some containers have no IPv6 loopback.
    if UdpSocket::bind("[::1]:0").is_ok() {
        server_ips.push(Ipv6Addr::LOCALHOST.into());
    }
    check_batches(Ipv6Addr::UNSPECIFIED.into(), &server_ips);
}

const STALL: Duration = Duration::from_millis(100);

/// A game that can make a status query wait in the server's socket, and that notes the time which
/// the transport gives to the query.
struct StallingGame {
    /// If this is set, the next wait of the server begins by sending a query and stalling.
    stalls_next_wait: Cell<bool>,
    sender: UdpSocket,
    query_time: Option<Duration>,
}

impl ServerApp for StallingGame {
    fn handle(&mut self, _now: Duration, _peer: PeerId, _event: ServerEvent<'_>) {}

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        None
    }

    fn next_wake(&self) -> Option<Duration> {
        if self.stalls_next_wait.take() {
            self.sender.send(&query::encode_query(&TEST_GAME, [0; 8])).unwrap();
            std::thread::sleep(STALL);
        }
        None
    }

    fn answer_query(&mut self, now: Duration, _from: IpAddr, _max_peers: usize) -> Option<Vec<u8>> {
        self.query_time = Some(now);
        None
    }
}

#[test]
fn a_packet_that_waited_in_the_socket_is_given_its_time_of_arrival() {
    let socket = ServerSocket::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let sender = UdpSocket::bind("127.0.0.1:0").unwrap();
    sender.connect(socket.address()).unwrap();
    let game = StallingGame { stalls_next_wait: Cell::new(false), sender, query_time: None };
    let end = ServerEnd::new(game, &Credentials::random(&TEST_GAME), ServerLimits::default(), None);
    let mut server = UdpServer::new(socket, end);

    // The kernel starts to stamp packets a moment after the first socket asks, so this tries again.
    for _ in 0..20 {
        let before_sending = server.now();
        server.end.app.stalls_next_wait.set(true);
        while server.end.app.query_time.is_none() {
            assert!(server.now() < TIMEOUT, "the query never arrived");
            server.turn(Duration::from_millis(10)).unwrap();
        }
        let query_time = server.end.app.query_time.take().unwrap();
        assert!(query_time >= before_sending);
        if query_time < before_sending + STALL / 2 {
            return;
        }
    }
    panic!("every packet was given the time at which it was read");
}
