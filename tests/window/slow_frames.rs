//! A window that takes two seconds over one frame, on real threads and sockets.

use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use gloam_engine::{InputState, Offscreen, WindowApp};
use gloam_frontend::{LaunchOptions, Shell};
use gloam_protocol::Mode;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::harness::{Server, eventually};

const INPUTS_IN_TWO_SECONDS: usize = 60;

/// Relays one client's packets until both ends are quiet. Returns the relay's address, and a count
/// of the client's packets.
fn counting_relay(server: &str) -> (String, Arc<AtomicUsize>) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let server = server.parse().unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let address = socket.local_addr().unwrap();
    let count = Arc::<AtomicUsize>::default();
    let sent = count.clone();
    thread::spawn(move || {
        let mut packet = [0; 2048];
        let mut client = server;
        while let Ok((length, from)) = socket.recv_from(&mut packet) {
            if from != server {
                client = from;
                sent.fetch_add(1, SeqCst);
            }
            _ = socket.send_to(&packet[..length], if from == server { client } else { server });
        }
    });
    (address.to_string(), count)
}

/// The presenter logs a round's beginning in the middle of a frame. This layer holds the frame
/// there until the inputs of two seconds have left, which none would if the frame held the client.
struct SlowFrames {
    sent: Arc<AtomicUsize>,
    frames: Arc<AtomicUsize>,
}

impl<S: tracing::Subscriber> Layer<S> for SlowFrames {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let metadata = event.metadata();
        if metadata.target() == "gloam_frontend::modes" && metadata.fields().field("mode").is_some()
        {
            let before = self.sent.load(SeqCst);
            eventually(|| self.sent.load(SeqCst) >= before + INPUTS_IN_TWO_SECONDS);
            self.frames.fetch_add(1, SeqCst);
        }
    }
}

#[test]
fn inputs_leave_in_the_middle_of_a_slow_frame() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::new(640, 360).unwrap();
    let server = Server::start(&folder.path().join("server"), "--countdown 0 --map-tiles 64");
    let (address, sent) = counting_relay(&server.process.socket);
    let options = LaunchOptions {
        address: Some(address),
        password: None,
        name: None,
        mode: Some(Mode::Extraction),
        lag: None,
        record: None,
        watch: None,
        notice: None,
        data_dir: folder.path().join("player"),
        party: None,
        start_server: Arc::new(|_| Err("there is a server".to_owned())),
        open_home: |_| None,
    };
    let mut shell = Shell::new(options, window.egui());
    let frames = Arc::<AtomicUsize>::default();
    let slow = tracing_subscriber::registry().with(SlowFrames { sent, frames: frames.clone() });
    tracing::subscriber::with_default(slow, || {
        eventually(|| {
            assert!(shell.update(&InputState::default()).is_continue());
            window.run_menus(Vec::new(), |ui| shell.menus(ui));
            frames.load(SeqCst) > 0
        });
    });
}
