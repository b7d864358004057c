//! The processes that are measured: a hub, or a plain forwarder. Each is this program again.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::process::{self, Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use gloam_hub::udp::UdpHub;
use gloam_hub::{Hub, HubLimits, relayed_payload};
use gloam_udp::{MAX_PACKET_BYTES, bind};

use crate::Result;

const CHILD_FLAG: &str = "--forward-as";

pub struct Forwarder {
    child: Child,
    pub address: SocketAddr,
}

impl Forwarder {
    /// Starts the `hub` or the `plain` forwarder.
    pub fn start(kind: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([CHILD_FLAG, kind]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let mut port = String::new();
        BufReader::new(child.stdout.take().ok_or("no stdout")?).read_line(&mut port)?;
        Ok(Self { child, address: (Ipv4Addr::LOCALHOST, port.trim().parse()?).into() })
    }

    /// Returns the time that the forwarding thread has run, in the kernel too.
    pub fn cpu_time(&self) -> Result<Duration> {
        let figures = fs::read_to_string(format!("/proc/{}/schedstat", self.child.id()))?;
        Ok(Duration::from_nanos(figures.split(' ').next().unwrap_or_default().parse()?))
    }

    pub fn peak_memory_bytes(&self) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<u64>()? * 1024)
    }
}

impl Drop for Forwarder {
    fn drop(&mut self) {
        // Waiting closes the child's stdin, at which it exits.
        _ = self.child.wait();
    }
}

/// In a process that [`Forwarder::start`] has started, forwards until the parent has gone.
pub fn run_if_child() -> Result<()> {
    let Some(kind) = std::env::args().skip_while(|word| word != CHILD_FLAG).nth(1) else {
        return Ok(());
    };
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    if kind == "hub" { run_hub() } else { run_plain() }
}

fn run_hub() -> Result<()> {
    let hub = Hub::new(HubLimits::default(), [1; 32]);
    let mut transport = UdpHub::bind((Ipv4Addr::LOCALHOST, 0).into(), hub)?;
    println!("{}", transport.address().port());
    loop {
        transport.turn(Duration::from_millis(100))?;
    }
}

/// Does the least that a forwarder can: one blocking read, and one send to the port that the packet
/// itself names. Its socket has the same large buffers as the hub's.
fn run_plain() -> Result<()> {
    let socket = UdpSocket::from(bind((Ipv4Addr::LOCALHOST, 0).into())?);
    socket.set_nonblocking(false)?;
    println!("{}", socket.local_addr()?.port());
    let mut packet = [0; MAX_PACKET_BYTES];
    loop {
        let length = socket.recv(&mut packet)?;
        if let Some(port) = relayed_payload(&packet[..length]).and_then(<[u8]>::first_chunk) {
            socket.send_to(&packet[..length], (Ipv4Addr::LOCALHOST, u16::from_be_bytes(*port)))?;
        }
    }
}
