//! Prints how bots fare in Extraction, and fails if the design misses a target.
//!
//! `cargo run --release -p gloam-bots --example rounds -- --help`

mod career;
mod career_figures;
mod design_figures;
mod figure;
mod flags;
mod greed_figures;
mod newcomer;
mod round_tally;
mod run_log;
mod simulator;
#[cfg(test)]
mod tests;
mod workers;
mod worth;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, thread};

use clap::Parser;
use serde_json::{Map, Value};

use crate::career::{Career, HOUR_TICKS};
use crate::career_figures::{LONGEST_TO_ENDING_TICKS, LONGEST_TO_LEVEL_20_TICKS};
use crate::figure::Figure;
use crate::flags::{Flags, Part};
use crate::round_tally::RoundTally;
use crate::simulator::Simulator;
use crate::workers::Workers;

fn main() -> ExitCode {
    let flags = Flags::parse();
    let figures = match measure(&flags) {
        Ok(figures) => figures,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    if flags.json {
        let mut fields = Map::from_iter([("rounds".to_owned(), flags.rounds.into())]);
        for Figure { name, value, .. } in &figures {
            fields.insert((*name).to_owned(), ((value * 10.0).round() / 10.0).into());
        }
        println!("{}", Value::Object(fields));
    } else {
        for figure in &figures {
            println!("{figure}");
        }
    }
    if figures.iter().all(Figure::is_met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn measure(flags: &Flags) -> Result<Vec<Figure>, Box<dyn Error>> {
    let simulator = &Simulator::new(flags.read_tuning()?, flags.read_content()?);
    let workers = Workers(flags.threads.map_or(thread::available_parallelism()?, Into::into));
    if let Some(folder) = &flags.save_careers {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    }
    let first_seed = u64::from(flags.first_seed);
    let round_seeds = || first_seed..first_seed + u64::from(flags.rounds);
    let career_seeds = || first_seed..first_seed + u64::from(flags.careers);

    let mut figures = Vec::new();
    if flags.wants(Part::Bots) && !flags.json {
        print!("{}", RoundTally::of(simulator, round_seeds(), workers));
    }
    if flags.wants(Part::FirstRuns) {
        figures.extend(design_figures::of_first_runs(simulator, round_seeds(), workers));
    }
    if flags.wants(Part::Duels) {
        figures.extend(design_figures::of_duels(simulator, round_seeds()));
    }
    if flags.wants(Part::Greed) {
        figures.extend(greed_figures::measure(simulator, round_seeds(), workers));
    }
    if flags.wants(Part::Starters) {
        let play = |seed| Career::to_level_20(simulator, seed, LONGEST_TO_LEVEL_20_TICKS);
        let careers = workers.map(career_seeds(), play);
        print_careers("Careers of a starter to level 20", &careers, simulator, flags);
        figures.push(career_figures::of_starters(&careers));
    }
    if flags.wants(Part::Careers) {
        let play = |seed| Career::to_the_ending(simulator, seed, LONGEST_TO_ENDING_TICKS);
        let careers = workers.map(career_seeds(), play);
        print_careers("Careers to the ending", &careers, simulator, flags);
        figures.extend(career_figures::of_careers(&careers));
        if let Some(folder) = &flags.save_careers {
            careers.iter().try_for_each(|career| save(career, &flags.at_hours, folder))?;
        }
    }
    Ok(figures)
}

fn print_careers(title: &str, careers: &[Career], simulator: &Simulator, flags: &Flags) {
    if flags.json {
        return;
    }
    println!("{title}");
    for career in careers {
        println!("  {}", career_figures::summary(career, &simulator.content));
        for run in career.runs.iter().filter(|_| flags.each_run) {
            println!("    {}", career_figures::run_summary(run, &simulator.content));
        }
    }
}

/// Saves the character as it set out on its last run, and on the run that each of these hours fell
/// in. An hour after the career's end gives no file.
fn save(career: &Career, hours: &[u8], folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut moments = vec![("last-run".to_owned(), career.runs.len().checked_sub(1))];
    for &hour in hours {
        let tick = u32::from(hour) * HOUR_TICKS;
        let run = career.runs.iter().position(|run| run.ended_at_tick > tick);
        moments.push((format!("hour-{hour}"), run));
    }
    for (moment, run) in moments {
        let Some(run) = run else { continue };
        let path = folder.join(format!("career-{}-{moment}.json", career.seed));
        let json = serde_json::to_string_pretty(career.profile_before(run))?;
        fs::write(&path, json)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}
