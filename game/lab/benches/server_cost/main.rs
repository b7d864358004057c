//! What the real server costs, and what its players notice of load, on real sockets.
//!
//! `cargo bench -p gloam-lab --bench server_cost -- [PART...]`, where a part is a number of players,
//! `filled`, `joins`, `maps`, `capacity`, `backup`, `rounds` or `abuse`. Linux only. Each server is
//! this program again, in a process of its own on the first core, and all clients are on the second.

mod abuse;
mod backup;
mod plain;
mod process;
mod stalls;

use std::error::Error;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use gloam_host::{Host, Settings, Signals, admin};
use gloam_lab::{Report, Swarm};
use gloam_protocol::Mode;
use gloam_rules::{MAX_SEATS, TICK_HZ};
use rustix::thread::{CpuSet, sched_setaffinity};

use process::ServerProcess;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const LISTEN: &str = "127.0.0.1:0";
/// Time for everyone to connect and get into a round.
const SETTLE: Duration = Duration::from_secs(25);
const WINDOW: Duration = Duration::from_secs(20);
const USUAL_PARTS: [&str; 8] =
    ["32", "640", "filled", "joins", "maps", "capacity", "backup", "rounds"];

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let mut cores = CpuSet::new();
    cores.set(usize::from(!words.first().is_some_and(|it| it.starts_with("serve"))));
    sched_setaffinity(None, &cores)?;
    match words[..] {
        ["serve", config, folder] => serve(config, folder.as_ref()),
        ["serve-plain", packet_bytes, _] => plain::serve(packet_bytes.parse()?),
        [] => USUAL_PARTS.into_iter().try_for_each(run_part),
        _ => words.into_iter().try_for_each(run_part),
    }
}

fn run_part(part: &str) -> Result<()> {
    match part {
        "filled" => Mode::ALL.into_iter().try_for_each(filled),
        "joins" => stalls::joins(),
        "maps" => stalls::maps(),
        "capacity" => stalls::capacity(),
        "backup" => backup::run(),
        "rounds" => memory_over_rounds(),
        "abuse" => abuse::run(),
        players => Mode::ALL.into_iter().try_for_each(|mode| compare(players.parse()?, mode)),
    }
}

fn serve(config: &str, folder: &Path) -> Result<()> {
    let host = Host::open(
        &Settings::parse(folder, &format!("listen = '{LISTEN}'\nseed = 1\n{config}"))?,
        folder,
    )?;
    println!("{}", host.address());
    Ok(host.run(&Signals::default())?)
}

fn compare(players: usize, mode: Mode) -> Result<()> {
    let server = ServerProcess::configured("")?;
    let (cores, report) = cost(&server, Swarm { mode, ..swarm(&server, players) })?;
    drop(server);

    let [down, up] =
        [report.down_bytes_per_s, report.up_bytes_per_s].map(|it| it as usize / TICK_HZ as usize);
    let floor = ServerProcess::start(&["serve-plain", &down.to_string()], tempfile::tempdir()?)?;
    let trade = |stop: &AtomicBool| plain::trade(floor.address.resolve()?[0], players, up, stop);
    let (floor_cores, rate) = under_load(trade, || cores_used(&floor))?;
    println!(
        "  plain UDP   {:5.1}% of a core, {rate:.1} packets a second, of {down} B down and {up} B up",
        100.0 * floor_cores
    );
    println!("  ratio       {:5.2}", cores / floor_cores);
    Ok(())
}

/// In Robot Destruction a newcomer takes a bot's place, so all rooms but one are full of people.
fn filled(mode: Mode) -> Result<()> {
    let server = ServerProcess::configured("fill = 16\ncountdown = 0")?;
    println!("With bots filling the rooms:");
    let spacing = Duration::from_millis(100);
    cost(&server, Swarm { mode, spacing, ..swarm(&server, 100) }).map(drop)
}

/// Prints it, and gives the server's share of a core.
fn cost(server: &ServerProcess, swarm: Swarm) -> Result<(f64, Report)> {
    let idle_mb = server.resident_mb()?;
    let measure =
        || Ok((cores_used(server)?, server.resident_mb()?, admin::status(server.folder())?));
    let ((cores, busy_mb, status), report) = under_load(|stop| play(&swarm, stop), measure)?;
    println!(
        "{} players of {}, {} of them connected, in {} rooms",
        swarm.count, swarm.mode, report.connected, status.rooms
    );
    println!(
        "  Gloamrun    {:5.1}% of a core, {} snapshots a second",
        100.0 * cores,
        report.snapshots_per_s
    );
    println!("  memory      {:5.1} MB over {idle_mb:.1} MB idle", busy_mb - idle_mb);
    Ok((cores, report))
}

fn memory_over_rounds() -> Result<()> {
    const PLAYERS: usize = 8 * MAX_SEATS;
    const LONGEST_S: u32 = 600;
    let server = ServerProcess::configured("round_seconds = 10")?;
    println!("{PLAYERS} players in rounds of 10 s, counting {MAX_SEATS} stored runs as a round");
    let watch = || {
        let mut next_mark = 20;
        for _ in 0..LONGEST_S {
            thread::sleep(Duration::from_secs(1));
            let rounds =
                admin::status(server.folder())?.runs_recorded.unwrap_or(0) / MAX_SEATS as u64;
            if rounds >= next_mark {
                println!("  after {rounds:3} rounds  {:5.1} MB", server.resident_mb()?);
                next_mark += 20;
            }
            if rounds >= 120 {
                return Ok(());
            }
        }
        Err("the rounds took too long".into())
    };
    under_load(|stop| play(&swarm(&server, PLAYERS), stop), watch).map(|_| ())
}

/// Runs `load` on another thread for as long as `measure` takes.
fn under_load<L: Send, M>(
    load: impl FnOnce(&AtomicBool) -> Result<L> + Send,
    measure: impl FnOnce() -> Result<M>,
) -> Result<(M, L)> {
    let stop = AtomicBool::new(false);
    thread::scope(|scope| {
        let load = scope.spawn(|| load(&stop));
        let measured = measure();
        stop.store(true, Ordering::Relaxed);
        Ok((measured?, load.join().map_err(|_| "the load panicked")??))
    })
}

fn cores_used(server: &ServerProcess) -> Result<f64> {
    thread::sleep(SETTLE);
    let before = server.cpu_time()?;
    thread::sleep(WINDOW);
    Ok((server.cpu_time()? - before).div_duration_f64(WINDOW))
}

fn swarm(server: &ServerProcess, count: usize) -> Swarm {
    let (party, length, spacing, mode, password, links, data_dir) = Default::default();
    Swarm {
        address: server.address.clone(),
        count,
        seed: 1,
        party,
        length,
        spacing,
        mode,
        password,
        links,
        data_dir,
    }
}

fn play(swarm: &Swarm, stop: &AtomicBool) -> Result<Report> {
    Ok(swarm.run(stop, None)?.report)
}
