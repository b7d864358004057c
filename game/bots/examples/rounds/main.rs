//! Prints how bots fare in Extraction, and fails if the design misses a target.
//!
//! `cargo run --release -p gloam-bots --example rounds [-- [--json] [FIRST_SEED]]`

mod career;
mod design_figures;
mod newcomer;
mod round_tally;
mod simulator;

use std::process::ExitCode;

use gloam_rules::taming::RunEnd;
use gloam_rules::{TICK_HZ, Tuning};

use crate::design_figures::{DesignFigures, Figure};
use crate::round_tally::RoundTally;

const ROUNDS: u64 = 100;

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    let wants_json = words.iter().any(|word| word == "--json");
    let seed = words.iter().find(|word| *word != "--json");
    let Ok(first_seed) = seed.map_or(Ok(0), |seed| seed.parse::<u32>()) else {
        eprintln!("error: give --json, or the first seed, such as 1000");
        return ExitCode::from(2);
    };
    let figures = DesignFigures::measure(ROUNDS, first_seed.into(), Tuning::default());
    if !wants_json {
        print_tally(first_seed.into());
        for Figure { name, value, target } in &figures.all {
            let verdict = if target.contains(value) { "" } else { "  MISSED" };
            println!("{name:<26}{value:6.1}  from {} to {}{verdict}", target.start(), target.end());
        }
    } else {
        let fields =
            figures.all.iter().map(|Figure { name, value, .. }| format!("\"{name}\":{value:.1}"));
        println!("{{\"rounds\":{ROUNDS},{}}}", Vec::from_iter(fields).join(","));
    }
    if figures.missed().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn print_tally(first_seed: u64) {
    let tally = RoundTally::of(first_seed..first_seed + ROUNDS, Tuning::default());
    let per_run = |total: u32| f64::from(total) / f64::from(tally.runs());
    println!("Extraction: {ROUNDS} rounds, {} runs by bots with starters", tally.runs());
    for end in RunEnd::ALL {
        println!("  {:<18}{:6.1}%", end.key(), 100.0 * per_run(tally.count(end)));
    }
    let seconds = (tally.run_ticks / u64::from(TICK_HZ)) as u32;
    for (name, total) in [
        ("seconds", seconds),
        ("wild fights", tally.wild_fights),
        ("shared fights", tally.shared_fights),
        ("duels", tally.duels),
        ("chests", tally.chests),
        ("catches kept", tally.catches),
        ("gold", tally.gold),
    ] {
        println!("  {name:<18}{:7.2} a run", per_run(total));
    }
}
