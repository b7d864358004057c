//! Compares the cost of a number of players on Gloamrun, on an earlier release and on the peers.

use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use gloam_protocol::Mode;
use gloam_rules::MAX_SEATS;

use crate::gloamrun::{Crowd, Program, Run};
use crate::options::Options;
use crate::peers::{Peer, PeerRun};
use crate::process::Usage;
use crate::samples::Samples;

/// The search for the most players adds this many at a time.
const STEP_PLAYERS: usize = 10 * MAX_SEATS;
/// The server's default limits on connections and rooms allow no more.
const MAX_PLAYERS: usize = 4096;
/// Bots on a core that is busier than this send their inputs late.
const MAX_CLIENTS_CPU_PCT: f64 = 85.0;

/// The contestants take turns, so that a slow spell of the machine falls on all of them.
pub fn compare(options: &Options, mode: Mode, players: usize) -> Result<()> {
    let program = options.program()?;
    let earlier = options.earlier_program();
    let mut peers = Vec::new();
    if options.peer_rivals().next().is_some() {
        let folder = options.peers_folder()?;
        for rival in options.peer_rivals() {
            peers.push((Peer::new(rival, &folder, mode)?, Vec::new()));
        }
    }

    println!("{players} players of {mode}, in {} runs", options.runs);
    let crowd = Crowd::new(players, mode);
    let window = options.window();
    let mut our_runs = Vec::new();
    let mut earlier_runs = Vec::new();
    for _ in 0..options.runs {
        let ours = program.serve("")?.measure(crowd, window)?;
        for (peer, runs) in &mut peers {
            runs.push(peer.measure(players, &ours.report, window)?);
        }
        if let Some(earlier) = &earlier {
            earlier_runs.push(earlier.serve("")?.measure(crowd, window)?);
        }
        our_runs.push(ours);
    }

    print_runs("Gloamrun", &our_runs);
    if earlier.is_some() {
        print_runs("earlier", &earlier_runs);
        print_ratios("Gloamrun", &our_runs, &earlier_runs);
    }
    for (peer, runs) in &peers {
        print_peer_runs(peer, runs, &our_runs);
    }
    Ok(())
}

pub fn compare_most(options: &Options, mode: Mode) -> Result<()> {
    let players = most_players(&options.program()?, mode)?;
    compare(options, mode, players)
}

/// Adds bots until the server seats no more, or their own core is too busy. Returns the last count
/// that both could carry.
fn most_players(program: &Program, mode: Mode) -> Result<usize> {
    let server = program.serve("")?;
    let mut crowds = Vec::new();
    let mut most = 0;
    println!("Looking for the most players of {mode}");
    for players in (STEP_PLAYERS..=MAX_PLAYERS).step_by(STEP_PLAYERS) {
        crowds.push(server.add_bots(Crowd { seed: players, ..Crowd::new(STEP_PLAYERS, mode) })?);
        let seated = server.wait_for_seats(players)?;
        thread::sleep(Duration::from_millis(500));
        let clients: Vec<_> = crowds.iter().map(|bots| &bots.process).collect();
        let usage = Usage::measure(&server.process, &clients, Duration::from_secs(1))?;
        println!(
            "  {seated:4} of {players:4} have seats; the server uses {:.0}% of its core, and the bots {:.0}% of theirs",
            usage.server_cpu_pct, usage.clients_cpu_pct
        );
        if seated < players || usage.clients_cpu_pct > MAX_CLIENTS_CPU_PCT {
            break;
        }
        most = players;
    }
    ensure!(most > 0, "this machine cannot carry {STEP_PLAYERS} players");
    Ok(most)
}

/// Prints the cost of a Gloamrun server, and the figures that show whether its load was real.
pub fn print_runs(name: &str, runs: &[Run]) {
    println!(
        "  {name:<10}{:.1}% of a core, {:.1} MB resident, of which {:.1} MB when idle",
        Samples::of(runs, |run| run.usage.server_cpu_pct),
        Samples::of(runs, |run| run.usage.resident_mb),
        Samples::of(runs, |run| run.idle_mb),
    );
    println!(
        "            {:.0} players in {:.0} rooms, whose bots used {:.0}% of their core",
        Samples::of(runs, |run| run.seated.players as f64),
        Samples::of(runs, |run| run.seated.rooms as f64),
        Samples::of(runs, |run| run.usage.clients_cpu_pct),
    );
    println!(
        "            each got {:.1} snapshots and {:.0} B a second, and sent {:.0} B",
        Samples::of(runs, |run| run.report.snapshots_per_s),
        Samples::of(runs, |run| run.report.down_bytes_per_s).median(),
        Samples::of(runs, |run| run.report.up_bytes_per_s).median(),
    );
}

/// Prints the medians of `runs` as multiples of those of `baseline`.
pub fn print_ratios(name: &str, runs: &[Run], baseline: &[Run]) {
    let ratio = |figure: fn(&Run) -> f64| {
        Samples::of(runs, figure).median() / Samples::of(baseline, figure).median()
    };
    println!(
        "            {name} takes {:.2} times that CPU, and {:.2} times that memory",
        ratio(|run| run.usage.server_cpu_pct),
        ratio(|run| run.usage.resident_mb),
    );
}

fn print_peer_runs(peer: &Peer, runs: &[PeerRun], our_runs: &[Run]) {
    let cpu_pct = Samples::of(runs, |run| run.usage.server_cpu_pct);
    let our_cpu_pct = Samples::of(our_runs, |run| run.usage.server_cpu_pct);
    println!(
        "  {:<10}{cpu_pct:.1}% of a core, and its clients used {:.0}% of theirs",
        peer.rival,
        Samples::of(runs, |run| run.usage.clients_cpu_pct),
    );
    println!(
        "            each got {:.1} packets and {:.0} B a second, and sent {:.1} and {:.0} B",
        Samples::of(runs, |run| run.traffic.down_packets_per_s),
        Samples::of(runs, |run| run.traffic.down_bytes_per_s).median(),
        Samples::of(runs, |run| run.traffic.up_packets_per_s),
        Samples::of(runs, |run| run.traffic.up_bytes_per_s).median(),
    );
    println!(
        "            Gloamrun takes {:.2} times that CPU",
        our_cpu_pct.median() / cpu_pct.median()
    );
}
