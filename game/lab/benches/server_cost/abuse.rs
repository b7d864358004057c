//! Players on a server of the benchmark's own, while clients on loopback break every rule.

use std::collections::BTreeMap;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use gloam_chaos::hostile::{HostileClient, NonReadingPlayer, Offence, junk_packet};
use gloam_connect::{GLOAMRUN, ServerAddress};
use gloam_link::Link;
use gloam_protocol::Mode;
use gloam_quic::udp::ClientPool;
use gloam_quic::{Credentials, Dial};
use gloam_rules::seeded;

use crate::gloamrun::{Crowd, Server, WARM_UP};
use crate::options::Options;
use crate::process::{Core, Process};

const PLAYERS: usize = 32;
/// Long enough for a client that never reads to fill its queue.
const SECONDS: u32 = 120;
const JUNK_PER_S: f64 = 10_000.0;

pub fn run(options: &Options) -> Result<()> {
    let server = options.program()?.serve("")?;
    let players = server.add_bots(Crowd::new(PLAYERS, Mode::Extraction))?;
    server.wait_for_seats(PLAYERS)?;
    thread::sleep(WARM_UP);

    println!("{PLAYERS} players, abused for {SECONDS} s");
    println!("  before       {:5.1} MB", server.process.resident_mb()?);
    let stop = AtomicBool::new(false);
    let (hostile, non_readers) = thread::scope(|scope| {
        let offenders = scope.spawn(|| Core::Clients.run(|| offend(&server, &stop)));
        let watched = watch(&server.process);
        stop.store(true, Ordering::Relaxed);
        watched?;
        offenders.join().map_err(|_| anyhow!("the hostile clients panicked"))?
    })?;
    let report = players.finish()?;

    println!("  {JUNK_PER_S} junk packets a second");
    let mut totals = BTreeMap::<String, u32>::new();
    let mut count = |offence: String, dials: u32, expulsions: Vec<String>| {
        *totals.entry(format!("{offence} dialled")).or_default() += dials;
        for reason in expulsions {
            *totals.entry(format!("{offence} was told \"{reason}\"")).or_default() += 1;
        }
    };
    for client in hostile {
        count(format!("{:?}", client.offence), client.dials, client.expulsions);
    }
    for player in non_readers {
        count("NeverReads".to_owned(), player.dials, player.expulsions);
    }
    for (what, times) in totals {
        println!("  {what} {times} times");
    }
    println!(
        "  players had {} snapshots a second, {} disconnects and a longest gap of {} ms",
        report.snapshots_per_s, report.disconnects, report.longest_gap_ms
    );
    Ok(())
}

/// Prints the server's peak memory every 30 s, and then its share of a core.
fn watch(server: &Process) -> Result<()> {
    let before = server.cpu_time()?;
    let mut peak_mb = 0.0_f64;
    for second in 1..=SECONDS {
        thread::sleep(Duration::from_secs(1));
        peak_mb = peak_mb.max(server.resident_mb()?);
        if second % 30 == 0 {
            println!("  by {second:3} s     {peak_mb:5.1} MB at most");
        }
    }
    let cores = (server.cpu_time()? - before).as_secs_f64() / f64::from(SECONDS);
    println!("  {:.1}% of a core", 100.0 * cores);
    Ok(())
}

/// Sends junk and runs hostile clients against the server until `stop` is set.
fn offend(
    server: &Server,
    stop: &AtomicBool,
) -> Result<(Vec<HostileClient>, Vec<NonReadingPlayer>)> {
    let address: ServerAddress = server.address.parse()?;
    let dial = Dial {
        credentials: Credentials::random(&GLOAMRUN),
        trust: Arc::new(address.trust()),
        addresses: Arc::new(address.host_port.resolve()?),
        hub: None,
        seed: None,
    };
    let mut pool = ClientPool::new()?;
    for offence in Offence::ALL {
        let half_open = matches!(offence, Offence::HalfOpen | Offence::ProvedHalfOpen);
        for _ in 0..if half_open { 60 } else { 16 } {
            let dial = Dial { credentials: Credentials::random(&GLOAMRUN), ..dial.clone() };
            pool.add(HostileClient::new(offence), Link::new(offence.link(), 0, 0), dial);
        }
    }
    let mut non_readers = Vec::new();
    for _ in 0..16 {
        non_readers.push(NonReadingPlayer::dial(dial.addresses.current()[0])?);
    }
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let mut dice = seeded(1);
    let mut junk_sent = 0.0;
    while !stop.load(Ordering::Relaxed) {
        for player in &mut non_readers {
            player.turn()?;
        }
        while junk_sent < pool.now().as_secs_f64() * JUNK_PER_S {
            socket.send_to(&junk_packet(&mut dice), dial.addresses.current()[0])?;
            junk_sent += 1.0;
        }
        pool.turn(Duration::from_millis(2))?;
    }
    Ok((pool.shut_down("done")?, non_readers))
}
