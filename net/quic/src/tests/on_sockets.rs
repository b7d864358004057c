//! Real sockets on loopback. Each wait ends on a condition, so a slow machine only slows these.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use gloam_link::{Link, LinkSpec};
use gloam_netcode::transport::ClientAction;
use tempfile::tempdir;

use super::games::{Echo, Probe, assert_says};
use crate::udp::{ClientHandle, ClientPool, ConnectOptions, DnsResolver, ServerSocket, UdpServer};
use crate::{
    AddressError, ClientEnd, Credentials, Dial, ServerAddress, ServerEnd, ServerLimits, ServerTrust,
};

pub const STEP: Duration = Duration::from_millis(1);

pub struct Host {
    pub server: UdpServer<Echo>,
    pub socket: SocketAddr,
}

impl Host {
    pub fn start(credentials: &Credentials) -> Self {
        Self::start_on("127.0.0.1:0".parse().unwrap(), credentials)
    }

    fn start_on(address: SocketAddr, credentials: &Credentials) -> Self {
        let socket = ServerSocket::bind(address).unwrap();
        Self { socket: socket.address(), server: UdpServer::new(socket, end(credentials)) }
    }

    pub fn serve_until(&mut self, mut done: impl FnMut(&Echo) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(&self.server.end.app) {
            assert!(Instant::now() < deadline, "it never happened");
            self.server.turn(STEP).unwrap();
        }
    }

    /// Connects, and returns the reason if that fails.
    fn visit(&mut self, address: &ServerAddress, data_dir: &Path) -> Option<String> {
        let client = spawn(address, data_dir);
        self.serve_until(|_| {
            client.with(|probe, _| probe.server.is_some() || probe.closed.is_some())
        });
        client.with(|probe, _| probe.closed.clone())
    }
}

fn end(credentials: &Credentials) -> ServerEnd<Echo> {
    ServerEnd::new(Echo::default(), credentials, ServerLimits::default(), None)
}

fn spawn(address: &ServerAddress, data_dir: &Path) -> ClientHandle<Probe> {
    let address = address.clone();
    let data_dir = data_dir.to_owned();
    let options =
        ConnectOptions { address, data_dir, remember_server: true, link: LinkSpec::PERFECT };
    ClientHandle::spawn(Probe::default(), options).unwrap()
}

pub fn dial(addresses: Vec<SocketAddr>) -> Dial {
    let trust = Arc::new(ServerTrust::in_memory(&ServerAddress::new(addresses[0], None)));
    Dial { credentials: Credentials::random(), trust, addresses: Arc::new(addresses), seed: None }
}

pub fn perfect() -> Link {
    Link::new(LinkSpec::PERFECT, 0, 0)
}

#[test]
fn a_handle_trades_messages_and_says_goodbye_when_dropped() {
    let mut host = Host::start(&Credentials::random());
    let folder = tempdir().unwrap();
    let client = spawn(&ServerAddress::new(host.socket, None), folder.path());
    client.with(|probe, _| probe.outbox.push_back(ClientAction::Message(b"hello".into())));
    host.serve_until(|_| client.with(|probe, _| probe.messages == [b"hello"]));
    drop(client);
    host.serve_until(|echo| !echo.left.is_empty());

    let echo = &host.server.end.app;
    assert_eq!((echo.left[0].1.as_str(), echo.final_closes), ("the player left", 1));
    assert_eq!(echo.joined[0].1, Credentials::player(folder.path()).unwrap().fingerprint().0);
}

#[test]
fn the_goodbye_of_a_game_that_has_failed_gives_no_seat_up() {
    let mut host = Host::start(&Credentials::random());
    let folder = tempdir().unwrap();
    let client = spawn(&ServerAddress::new(host.socket, None), folder.path());
    host.serve_until(|echo| !echo.joined.is_empty());
    client.note_failure();
    drop(client);
    host.serve_until(|echo| !echo.left.is_empty());
    assert_eq!(host.server.end.app.final_closes, 0);
}

#[test]
fn a_server_is_remembered_and_a_changed_one_is_refused_until_its_fingerprint_is_given() {
    let [first, second] = [(); 2].map(|()| Credentials::random());
    let mut host = Host::start(&first);
    let folder = tempdir().unwrap();
    let mut address = ServerAddress::new(host.socket, None);
    assert_eq!(host.visit(&address, folder.path()), None);
    assert_eq!(host.visit(&address, folder.path()), None);
    let list = std::fs::read_to_string(folder.path().join("known_servers")).unwrap();
    assert_eq!(list, format!("{} {}\n", host.socket, first.fingerprint()));

    host.server.end = end(&second);
    assert_says(host.visit(&address, folder.path()).as_ref(), "has changed");
    address.fingerprint = Some(first.fingerprint());
    assert_says(host.visit(&address, folder.path()).as_ref(), "does not match the fingerprint");
    assert_eq!(host.server.end.app.joined, []);

    address.fingerprint = Some(second.fingerprint());
    assert_eq!(host.visit(&address, folder.path()), None);
    address.fingerprint = None;
    assert_eq!(host.visit(&address, folder.path()), None);
}

#[test]
fn a_server_that_cannot_prove_its_certificate_is_refused_and_not_remembered() {
    let real = Credentials::random();
    let mut host = Host::start(&Credentials::random().posing_as(&real));
    let folder = tempdir().unwrap();
    for fingerprint in [None, Some(real.fingerprint())] {
        assert!(host.visit(&ServerAddress::new(host.socket, fingerprint), folder.path()).is_some());
    }
    assert!(!folder.path().join("known_servers").exists());
}

#[test]
fn a_client_moves_on_from_a_silent_address_and_hears_the_server_stop() {
    let mut host = Host::start(&Credentials::random());
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut pool = ClientPool::new().unwrap();
    pool.add(Probe::default(), perfect(), dial(vec![silent.local_addr().unwrap(), host.socket]));
    host.serve_until(|echo| pool.turn(STEP).is_ok() && !echo.joined.is_empty());

    host.server.shut_down("closing time").unwrap();
    host.serve_until(|_| pool.turn(STEP).is_ok() && pool.clients().all(ClientEnd::has_ended));
    assert_says(pool.clients().next().unwrap().app.closed.as_ref(), "closing time");
}

#[test]
fn a_handle_redials_through_a_restart_as_the_same_player() {
    let credentials = Credentials::random();
    let folder = tempdir().unwrap();
    let mut host = Host::start(&credentials);
    let client = spawn(&ServerAddress::new(host.socket, None), folder.path());
    client.with(|probe, _| probe.redials = true);
    host.serve_until(|echo| !echo.joined.is_empty());

    let before = std::mem::replace(&mut host.server.end, end(&credentials)).app;
    host.serve_until(|echo| !echo.joined.is_empty());
    assert_eq!(host.server.end.app.joined, before.joined);
    assert_eq!(client.with(|probe, _| probe.losses), 1);
}

#[test]
fn a_handle_whose_key_was_damaged_reads_it_again_when_it_redials() {
    let mut host = Host::start(&Credentials::random());
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("identity.pem"), "junk").unwrap();
    let client = spawn(&ServerAddress::new(host.socket, None), folder.path());
    host.serve_until(|_| client.with(|probe, _| probe.closed.is_some()));
    assert_eq!(client.with(|probe, _| probe.losses), 0);

    std::fs::remove_file(folder.path().join("identity.pem")).unwrap();
    client.with(|probe, _| probe.outbox.push_back(ClientAction::Redial));
    host.serve_until(|echo| !echo.joined.is_empty());
}

#[test]
fn one_port_serves_both_ip_versions() {
    let mut host = Host::start_on("[::]:0".parse().unwrap(), &Credentials::random());
    // Some containers have no IPv6 loopback.
    let loopbacks: Vec<IpAddr> = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        .into_iter()
        .filter(|address| UdpSocket::bind((*address, 0)).is_ok())
        .collect();
    for loopback in &loopbacks {
        let address = ServerAddress::new((*loopback, host.socket.port()).into(), None);
        let joined = host.server.end.app.joined.len();
        let folder = tempdir().unwrap();
        let _client = spawn(&address, folder.path());
        host.serve_until(|echo| echo.joined.len() > joined);
    }
    assert_eq!(host.server.end.app.addresses, loopbacks);
}

#[test]
fn junk_packets_do_not_disturb_a_player() {
    let mut host = Host::start(&Credentials::random());
    let folder = tempdir().unwrap();
    let client = spawn(&ServerAddress::new(host.socket, None), folder.path());
    host.serve_until(|echo| !echo.joined.is_empty());
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in (0..1500).chain([60_000]) {
        let junk: Vec<u8> = (0..length).map(|index| (index * 31 + length * 7) as u8).collect();
        stranger.send_to(&junk, host.socket).unwrap();
        host.server.turn(Duration::ZERO).unwrap();
    }
    client.with(|probe, _| probe.outbox.push_back(ClientAction::Message(b"still here".into())));
    host.serve_until(|_| client.with(|probe, _| probe.messages == [b"still here"]));
}

#[test]
fn a_port_in_use_is_named() {
    let host = Host::start(&Credentials::random());
    let error = ServerSocket::bind(host.socket).err().unwrap().to_string();
    assert!(error.contains(&host.socket.to_string()) && error.contains("--listen"), "{error}");
}

#[test]
fn a_peer_that_is_not_gloamrun_is_named_as_such() {
    let mut client = ClientEnd::new(Probe::default(), perfect());
    client.connect(Duration::ZERO, dial(vec!["127.0.0.1:7733".parse().unwrap()]));
    // A mock with no socket, which answers every packet as another protocol would.
    while let Some(now) = client.next_wake().filter(|_| !client.has_ended()) {
        client.update(now);
        while client.transmit(now).is_some() {
            client.receive(now, b"400 Bad Request");
        }
    }
    assert_says(client.app.closed.as_ref(), "is not a Gloamrun server");
}

#[test]
fn a_redial_looks_the_name_up_again_and_waits_for_no_answer() {
    let credentials = Credentials::random();
    let [mut old, mut new] = [(); 2].map(|()| Host::start(&credentials));
    let (answers, name_server) = mpsc::channel();
    answers.send(vec![old.socket]).unwrap();
    let resolver =
        DnsResolver::start_with(move || name_server.recv().or(Err(AddressError::NoHost)));
    let dial = Dial { addresses: Arc::new(resolver.unwrap()), ..dial(vec![old.socket]) };
    let mut pool = ClientPool::new().unwrap();
    pool.add(Probe::ticking(30), perfect(), dial);
    let mut redial_until = |host: &mut Host, joins: usize| {
        host.serve_until(|echo| {
            let end = pool.clients_mut().next().unwrap();
            if end.is_connected() {
                end.app.outbox.push_back(ClientAction::Redial);
            }
            pool.turn(STEP).is_ok() && echo.joined.len() >= joins
        });
    };
    // The second lookup hangs, and the client goes on with what it knows.
    redial_until(&mut old, 2);
    answers.send(vec![new.socket]).unwrap();
    let stop = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| old.serve_until(|_| stop.load(Ordering::Relaxed)));
        redial_until(&mut new, 1);
        stop.store(true, Ordering::Relaxed);
    });
}

#[test]
fn redials_that_cut_a_dial_short_still_reach_every_address() {
    let sockets = [1, 2, 3].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let mut end = ClientEnd::new(Probe::default(), perfect());
    end.connect(Duration::ZERO, dial(sockets.to_vec()));
    let tried = [1, 2, 3].map(|second| {
        end.update(Duration::from_secs(second) - STEP);
        let remote = end.remote().unwrap();
        end.app.outbox.push_back(ClientAction::Redial);
        end.update(Duration::from_secs(second));
        remote
    });
    assert_eq!(tried, sockets);
}
