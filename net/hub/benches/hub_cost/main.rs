//! Measures a hub on loopback: the relay's delay and CPU time beside a plain UDP forwarder's, and the
//! time and memory of a list of 5,000 hosts. It reads `/proc`, so it needs Linux.

mod forwarder;
mod players;

use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_hub::udp::fetch_list;
use gloam_hub::{HostRouter, Lister, RELAY_HEADER_BYTES, Registration};
use gloam_udp::BlockingSocket;

use self::forwarder::Forwarder;
use self::players::{PLAYERS, Players, host_router};

/// The hub and the plain forwarder take turns, so that both meet the same machine.
const TURNS: usize = 3;
const TURN: Duration = Duration::from_secs(4);
const LISTED_HOSTS: u32 = 5000;
/// This is the size of a typical server's status.
const STATUS_BYTES: usize = 180;
const FETCHES: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What one forwarder did over all its turns.
#[derive(Default)]
struct Totals {
    cpu: Duration,
    sent: usize,
    delays: Vec<Duration>,
}

fn main() -> Result<()> {
    forwarder::run_if_child()?;
    measure_relay()?;
    measure_list()
}

fn measure_relay() -> Result<()> {
    let forwarders = [Forwarder::start("hub")?, Forwarder::start("plain")?];
    let mut totals = [Totals::default(), Totals::default()];
    let mut players = Players::join(forwarders[0].address)?;
    for _ in 0..TURNS {
        for (forwarder, totals) in forwarders.iter().zip(&mut totals) {
            let cpu_before = forwarder.cpu_time()?;
            totals.sent += players.play(forwarder.address, TURN, &mut totals.delays)?;
            totals.cpu += forwarder.cpu_time()? - cpu_before;
        }
    }
    println!("{PLAYERS} relayed players; the relay adds {RELAY_HEADER_BYTES} bytes to a packet");
    for (name, Totals { cpu, sent, delays }) in ["hub", "plain"].iter().zip(&mut totals) {
        delays.sort();
        let percentile =
            |pct: usize| delays.get(delays.len() * pct / 100).copied().unwrap_or_default();
        println!(
            "{name:5}  {:.1}% of a core, delay p50 {:.0?}, p99 {:.0?}, {} of {sent} packets lost",
            100.0 * cpu.div_duration_f64(TURN * TURNS as u32),
            percentile(50),
            percentile(99),
            sent.saturating_sub(delays.len()),
        );
    }
    println!("CPU of the hub over plain: {:.2}", totals[0].cpu.div_duration_f64(totals[1].cpu));
    Ok(())
}

fn measure_list() -> Result<()> {
    let hub = Forwarder::start("hub")?;
    let mut socket = BlockingSocket::open()?;
    for number in 0..LISTED_HOSTS {
        let (mut router, _) = host_router(number, hub.address)?;
        router.set_status(Some(vec![b'x'; STATUS_BYTES]));
        register(&mut router, &mut socket)?;
    }
    let mut slowest = Duration::ZERO;
    for nonce in 0..FETCHES {
        let start = Instant::now();
        let mut lister = Lister::new(Arc::new(vec![hub.address]), nonce as u64);
        fetch_list(&mut lister, &mut socket);
        let listed = lister.finish()?.len();
        slowest = slowest.max(start.elapsed());
        if listed != LISTED_HOSTS as usize {
            return Err(format!("only {listed} hosts were listed").into());
        }
    }
    println!(
        "{LISTED_HOSTS} hosts: listed in {slowest:.0?} (the slowest of {FETCHES}), peak memory {:.1} MB",
        hub.peak_memory_bytes()? as f64 / 1e6
    );
    Ok(())
}

fn register(router: &mut HostRouter, socket: &mut BlockingSocket) -> Result<()> {
    let start = Instant::now();
    while router.registration() == Registration::Pending {
        router.update(start.elapsed(), &mut |route, packet| socket.send(route.remote, packet));
        if let Some((sender, packet)) = socket.receive(Duration::from_millis(100)) {
            let packet = packet.to_vec();
            let mut reply =
                |route: gloam_udp::Route, packet: &[u8]| socket.send(route.remote, packet);
            router.receive(start.elapsed(), sender.into(), &packet, &mut reply);
        }
    }
    match router.registration() {
        Registration::Failed(problem) => Err(problem.into()),
        _ => Ok(()),
    }
}
