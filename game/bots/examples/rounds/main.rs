//! Prints how bots fare in Extraction, and fails if the design misses a target.
//!
//! `cargo run --release -p gloam-bots --example rounds [-- [--json] [FIRST_SEED]]`

mod career;
mod design_figures;
mod newcomer;
mod round_tally;
mod run;

use std::process::ExitCode;

use gloam_rules::taming::RunEnd;
use gloam_rules::{TICK_HZ, Tuning};

use crate::design_figures::DesignFigures;
use crate::round_tally::RoundTally;

const ROUNDS: u64 = 100;

fn main() -> ExitCode {
    let (json, seeds): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|it| it == "--json");
    let Ok(first_seed) = seeds.first().map_or(Ok(0), |seed| seed.parse::<u32>()) else {
        eprintln!("error: give --json, or the first seed, such as 1000");
        return ExitCode::from(2);
    };
    let figures = DesignFigures::measure(ROUNDS, first_seed.into(), Tuning::default());
    if json.is_empty() {
        print_tally(first_seed.into());
        for (name, value, target) in &figures.0 {
            let verdict = if target.contains(value) { "" } else { "  MISSED" };
            println!("{name:<26}{value:6.1}  from {} to {}{verdict}", target.start(), target.end());
        }
    } else {
        let fields = figures.0.iter().map(|(name, value, _)| format!("\"{name}\":{value:.1}"));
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
