//! The cost of rooms that bots fill, of rooms that are recorded, and of many rounds in a row.

use std::fs;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gloam_protocol::Mode;
use gloam_rules::MAX_SEATS;

use crate::gloamrun::Crowd;
use crate::options::Options;
use crate::players::{print_ratios, print_runs};

const FILLED_PEOPLE: usize = 100;
const RECORDED_PLAYERS: usize = 112;
/// A recorder compresses and writes in bursts, so it is measured for this many windows.
const RECORDED_WINDOWS: u32 = 3;

pub fn filled(options: &Options, mode: Mode) -> Result<()> {
    const CONFIG: &str = "fill = 16\ncountdown = 0";
    // In Extraction, people come so slowly that each gets a room, even from a busy server. In Robot
    // Destruction a newcomer takes a bot's place, so all rooms but one fill with people anyway.
    let ramp_seconds = if mode == Mode::Extraction { 25 } else { 2 };
    let crowd = Crowd { ramp_seconds, ..Crowd::new(FILLED_PEOPLE, mode) };
    let program = options.program()?;
    let earlier = options.earlier_program();

    println!("{FILLED_PEOPLE} people in rooms of {mode} that bots fill, in {} runs", options.runs);
    let mut our_runs = Vec::new();
    let mut earlier_runs = Vec::new();
    for _ in 0..options.runs {
        our_runs.push(program.serve(CONFIG)?.measure(crowd, options.window())?);
        if let Some(earlier) = &earlier {
            earlier_runs.push(earlier.serve(CONFIG)?.measure(crowd, options.window())?);
        }
    }
    print_runs("Gloamrun", &our_runs);
    if earlier.is_some() {
        print_runs("earlier", &earlier_runs);
        print_ratios("Gloamrun", &our_runs, &earlier_runs);
    }
    Ok(())
}

pub fn recorded(options: &Options, mode: Mode) -> Result<()> {
    let crowd = Crowd::new(RECORDED_PLAYERS, mode);
    let window = options.window() * RECORDED_WINDOWS;
    let program = options.program()?;

    println!(
        "{RECORDED_PLAYERS} players of {mode}, with and without --record, in {} runs",
        options.runs
    );
    let mut recorded_runs = Vec::new();
    let mut plain_runs = Vec::new();
    for _ in 0..options.runs {
        let server = program.serve("record = 'replays'")?;
        recorded_runs.push(server.measure(crowd, window)?);
        let folder = server.stop()?;
        let files = fs::read_dir(folder.path().join("replays"))?.count();
        ensure!(files >= RECORDED_PLAYERS, "only {files} replays were written");
        plain_runs.push(program.serve("")?.measure(crowd, window)?);
    }
    print_runs("with", &recorded_runs);
    print_runs("without", &plain_runs);
    print_ratios("recording", &recorded_runs, &plain_runs);
    Ok(())
}

pub fn memory_over_rounds(options: &Options) -> Result<()> {
    const PLAYERS: usize = 8 * MAX_SEATS;
    const TIME_LIMIT: Duration = Duration::from_secs(600);
    let server = options.program()?.serve("round_seconds = 10")?;
    let _bots = server.add_bots(Crowd::new(PLAYERS, Mode::Extraction))?;

    println!("{PLAYERS} players in rounds of 10 s, counting {MAX_SEATS} stored runs as a round");
    let start = Instant::now();
    for rounds in (20..=120).step_by(20) {
        while server.runs_recorded()? < rounds * MAX_SEATS as u64 {
            ensure!(start.elapsed() < TIME_LIMIT, "the rounds took too long");
            thread::sleep(Duration::from_secs(1));
        }
        println!("  after {rounds:3} rounds  {:5.1} MB", server.process.resident_mb()?);
    }
    Ok(())
}
