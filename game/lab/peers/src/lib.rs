//! What the peers share: their command line, their sockets, and how their clients report.
//!
//! Each peer is a program with two roles, which the `server_cost` benchmark starts on two cores:
//!
//! - `serve CLIENTS WHAT` prints its address as one line, and then runs until it is killed. `WHAT`
//!   says what to send, and each peer describes it.
//! - `clients CLIENTS ADDRESS BYTES` connects that many clients, which each send `BYTES` in every
//!   tick. It prints `ready` once all are connected, and counts packets until its stdin closes.
//!   It then prints the counts as one JSON object, and exits.

use std::io::{self, Read};
use std::net::UdpSocket;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::net::sockopt::{set_socket_recv_buffer_size, set_socket_send_buffer_size};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// A free port on loopback.
pub const ANY_PORT: &str = "127.0.0.1:0";
/// Gloamrun's server asks for buffers of this size too.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;
/// Time for the traffic of the handshakes to end.
const SETTLING_TIME: Duration = Duration::from_secs(1);

/// A peer's command line.
pub enum Role {
    Serve { clients: usize, what: String },
    Clients { clients: usize, address: String, input_bytes: usize },
}

impl Role {
    pub fn from_args() -> Result<Self> {
        let args: Vec<String> = std::env::args().skip(1).collect();
        match &args[..] {
            [role, clients, what] if role == "serve" => {
                Ok(Self::Serve { clients: clients.parse()?, what: what.clone() })
            }
            [role, clients, address, bytes] if role == "clients" => Ok(Self::Clients {
                clients: clients.parse()?,
                address: address.clone(),
                input_bytes: bytes.parse()?,
            }),
            _ => bail!("usage: serve CLIENTS WHAT, or clients CLIENTS ADDRESS BYTES"),
        }
    }
}

/// Binds a server's socket, which never blocks.
pub fn server_socket() -> Result<UdpSocket> {
    let socket = UdpSocket::bind(ANY_PORT)?;
    socket.set_nonblocking(true)?;
    set_socket_recv_buffer_size(&socket, SOCKET_BUFFER_BYTES)?;
    set_socket_send_buffer_size(&socket, SOCKET_BUFFER_BYTES)?;
    Ok(socket)
}

/// Calls `tick` 30 times a second, until it fails. Ticks that are late are not made up for.
pub fn every_tick(mut tick: impl FnMut() -> Result<()>) -> Result<()> {
    let mut due = Instant::now();
    loop {
        tick()?;
        let now = Instant::now();
        due = (due + TICK).max(now);
        thread::sleep(due - now);
    }
}

/// Spreads the clients' inputs evenly over a tick, since players' games do not send in step.
pub struct Turns {
    clients: u32,
    start: Instant,
    taken: u32,
}

impl Turns {
    pub fn new(clients: usize) -> Self {
        Self { clients: clients as u32, start: Instant::now(), taken: 0 }
    }

    /// Returns the clients whose turn has come since the last call, each at most once.
    pub fn take_due(&mut self) -> impl Iterator<Item = usize> + use<> {
        let clients = self.clients;
        let due = (self.start.elapsed().div_duration_f64(TICK) * f64::from(clients)) as u32;
        let first = self.taken.max(due.saturating_sub(clients));
        self.taken = due;
        (first..due).map(move |turn| (turn % clients) as usize)
    }
}

/// UDP packets and their payload, summed over all clients.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub down_packets: u64,
    pub down_bytes: u64,
    pub up_packets: u64,
    pub up_bytes: u64,
}

impl Traffic {
    pub fn count_received(&mut self, bytes: usize) {
        self.down_packets += 1;
        self.down_bytes += bytes as u64;
    }

    pub fn count_sent(&mut self, bytes: usize) {
        self.up_packets += 1;
        self.up_bytes += bytes as u64;
    }
}

/// Starts the thread that talks to the benchmark and ends the process. Call this once all clients
/// are connected. `totals` returns the traffic so far.
pub fn start_reporting(clients: usize, totals: impl Fn() -> Traffic + Send + 'static) {
    thread::spawn(move || {
        thread::sleep(SETTLING_TIME);
        let start = Instant::now();
        let before = totals();
        println!("ready");
        io::stdin().read_to_end(&mut Vec::new()).expect("stdin is a pipe");

        let after = totals();
        let client_seconds = start.elapsed().as_secs_f64() * clients as f64;
        let per_second = |count: u64| count as f64 / client_seconds;
        let report = serde_json::json!({
            "down_packets_per_s": per_second(after.down_packets - before.down_packets),
            "down_bytes_per_s": per_second(after.down_bytes - before.down_bytes),
            "up_packets_per_s": per_second(after.up_packets - before.up_packets),
            "up_bytes_per_s": per_second(after.up_bytes - before.up_bytes),
        });
        println!("{report}");
        std::process::exit(0);
    });
}
