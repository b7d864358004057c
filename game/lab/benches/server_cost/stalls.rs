//! What those who are playing notice of joins, of large maps and of a server that is past capacity.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use gloam_lab::{Report, Swarm, SwarmResult};

use crate::process::ServerProcess;
use crate::{Result, play, swarm, under_load};

const WITNESSES: usize = 16;
/// Time for the witnesses to get into their round.
const CALM: Duration = Duration::from_secs(8);

pub fn joins() -> Result<()> {
    let server = ServerProcess::configured("countdown = 1")?;
    witness(
        "1,000 join at once",
        &server,
        Swarm { length: Some(Duration::from_secs(20)), ..swarm(&server, 1000) },
    )
}

pub fn maps() -> Result<()> {
    let server = ServerProcess::configured("countdown = 1\nmap_tiles = 1024")?;
    let spacing = Duration::from_millis(1500);
    let length = Some(Duration::from_secs(18));
    witness("ten maps of 1,024 tiles", &server, Swarm { spacing, length, ..swarm(&server, 10) })
}

/// A person alone with 15 bots costs the server most, and the benchmark's other core least.
pub fn capacity() -> Result<()> {
    let server = ServerProcess::configured("countdown = 0\nfill = 16\n[limits]\nrooms = 2000")?;
    let spacing = Duration::from_millis(70);
    let length = Some(Duration::from_secs(60));
    witness(
        "700 come one by one, to rooms of bots",
        &server,
        Swarm { spacing, length, ..swarm(&server, 700) },
    )
}

fn witness(trouble: &str, server: &ServerProcess, others: Swarm) -> Result<()> {
    let join = || {
        thread::sleep(CALM);
        Ok(others.run(&AtomicBool::new(false), None)?)
    };
    let (SwarmResult { report, failures, .. }, witnesses) =
        under_load(|stop| play(&swarm(server, WITNESSES), stop), join)?;
    let Report { longest_gap_ms, jumps_per_min, corrections_per_min, snapshots_per_s, .. } =
        witnesses;
    println!("{WITNESSES} play while {trouble}");
    println!(
        "  longest gap {longest_gap_ms} ms, {jumps_per_min} jumps and {corrections_per_min} corrections a minute, {snapshots_per_s} snapshots a second"
    );
    let playing = report.per_client.iter().filter(|it| it.snapshots_per_s > 0.0).count();
    println!(
        "  of the others {} got in, and {playing} played with {} snapshots a second",
        report.connected, report.snapshots_per_s
    );
    let mut refusals = BTreeMap::<_, u32>::new();
    failures.iter().for_each(|reason| *refusals.entry(reason).or_default() += 1);
    refusals.iter().for_each(|(reason, count)| println!("  {count} were told \"{reason}\""));
    Ok(())
}
