//! Connects a player with a data folder to a server on a loopback socket.

use std::fs;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::path::Path;
use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, Identity, PeerId, ServerAction, ServerApp, ServerEvent,
};
use gloam_quic::udp::{ClientHandle, ServerSocket, UdpServer};
use gloam_quic::{Credentials, Fingerprint, ServerEnd, ServerLimits};
use tempfile::tempdir;

use crate::{ConnectOptions, GLOAMRUN, ListenError, ServerAddress, player_key};

/// A server's game that records who connects, and answers status queries.
#[derive(Default)]
struct Recorder {
    visitors: Vec<Identity>,
}

impl ServerApp for Recorder {
    fn handle(&mut self, _now: Duration, _peer: PeerId, event: ServerEvent<'_>) {
        if let ServerEvent::Connected { identity, .. } = event {
            self.visitors.push(identity);
        }
    }

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        None
    }

    fn next_wake(&self) -> Option<Duration> {
        None
    }

    fn answer_query(
        &mut self,
        _now: Duration,
        _from: IpAddr,
        _max_peers: usize,
    ) -> Option<Vec<u8>> {
        Some(b"status".to_vec())
    }
}

/// A client's game that only records how its dial ended.
#[derive(Default)]
struct Visitor {
    outcome: Option<Result<(), String>>,
    action: Option<ClientAction>,
}

impl ClientApp for Visitor {
    fn handle(&mut self, _now: Duration, event: ClientEvent<'_>) {
        match event {
            ClientEvent::Connected(_) => self.outcome = Some(Ok(())),
            ClientEvent::Closed { reason, .. } => self.outcome = Some(Err(reason.to_owned())),
            _ => {}
        }
    }

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<ClientAction> {
        self.action.take()
    }

    fn next_wake(&self) -> Option<Duration> {
        None
    }
}

struct TestServer {
    udp: UdpServer<Recorder>,
    address: SocketAddr,
    fingerprint: Fingerprint,
}

impl TestServer {
    fn start() -> Self {
        let socket = ServerSocket::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let key = Credentials::random(&GLOAMRUN);
        let end = ServerEnd::new(Recorder::default(), &key, ServerLimits::default(), None);
        let address = socket.address();
        Self { udp: UdpServer::new(socket, end), address, fingerprint: key.fingerprint() }
    }

    fn connect(&self, data_dir: &Path) -> ClientHandle<Visitor> {
        let options = ConnectOptions {
            address: ServerAddress::new(self.address, None),
            data_dir: data_dir.to_owned(),
            remember_server: true,
            link: LinkSpec::PERFECT,
        };
        options.connect(Visitor::default()).unwrap()
    }

    /// Runs the server until `poll` returns something.
    fn serve_until<T>(&mut self, mut poll: impl FnMut(&Recorder) -> Option<T>) -> T {
        loop {
            if let Some(result) = poll(&self.udp.end.app) {
                return result;
            }
            assert!(self.udp.now() < Duration::from_secs(60), "the condition never came true");
            self.udp.turn(Duration::from_millis(1)).unwrap();
        }
    }

    fn outcome_of(&mut self, client: &ClientHandle<Visitor>) -> Result<(), String> {
        self.serve_until(|_| client.with(|visitor, _| visitor.outcome.take()))
    }
}

#[test]
fn a_player_connects_with_their_stored_key_and_remembers_the_server() {
    let mut server = TestServer::start();
    let folder = tempdir().unwrap();
    let client = server.connect(folder.path());
    assert_eq!(server.outcome_of(&client), Ok(()));
    let visitor = server.serve_until(|game| game.visitors.first().copied());
    assert_eq!(Fingerprint(visitor), player_key::stored_fingerprint(folder.path()).unwrap());

    assert_eq!(server.outcome_of(&server.connect(folder.path())), Ok(()));
    let list_path = folder.path().join("known_servers");
    let list = fs::read_to_string(&list_path).unwrap();
    assert_eq!(list, format!("{} {}\n", server.address, server.fingerprint));

    fs::write(&list_path, format!("{} {}\n", server.address, "1".repeat(64))).unwrap();
    let refusal = server.outcome_of(&server.connect(folder.path())).unwrap_err();
    assert!(refusal.contains("has changed"), "{refusal}");
    assert!(refusal.ends_with(&list_path.display().to_string()), "{refusal}");
}

#[test]
fn a_damaged_key_is_read_again_at_a_redial() {
    let mut server = TestServer::start();
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("identity.pem"), "junk").unwrap();
    let client = server.connect(folder.path());
    assert!(server.outcome_of(&client).unwrap_err().contains("identity.pem is damaged"));

    fs::remove_file(folder.path().join("identity.pem")).unwrap();
    client.with(|visitor, _| visitor.action = Some(ClientAction::Redial));
    assert_eq!(server.outcome_of(&client), Ok(()));
}

#[test]
fn a_status_query_has_the_bytes_that_every_release_uses() {
    let mut server = TestServer::start();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut query = b"\0gloamrun query?12345678".to_vec();
    query.resize(1200, 0);
    socket.send_to(&query, server.address).unwrap();
    let mut reply = [0; 1200];
    let length = server.serve_until(|_| socket.recv(&mut reply).ok());
    assert_eq!(&reply[..length], b"\0gloamrun query!12345678status");
}

#[test]
fn a_port_in_use_is_named_with_the_flag_that_changes_it() {
    let server = TestServer::start();
    let error = ListenError(ServerSocket::bind(server.address).err().unwrap()).to_string();
    assert!(error.starts_with(&format!("cannot listen on {}: ", server.address)), "{error}");
    let advice = ". Stop the program that has the port, or choose another with --listen";
    assert!(error.ends_with(advice), "{error}");
}
