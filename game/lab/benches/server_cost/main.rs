//! Measures what the real server costs, and what its players notice of load, on real sockets.
//!
//! `cargo bench -p gloam-lab --bench server_cost -- --help` lists the parts and the flags. Every
//! server runs in a process of its own on the first core, and all clients run on the second.
//! The benchmark needs Linux.

mod abuse;
mod backup;
mod builds;
mod gloamrun;
mod options;
mod peers;
mod players;
mod process;
mod rooms;
mod samples;
mod stalls;
mod views;

use std::time::Instant;

use anyhow::Result;
use clap::Parser;

use options::{Options, Part};

fn main() -> Result<()> {
    let options = Options::parse();
    for &part in &options.parts {
        let start = Instant::now();
        run_part(part, &options)?;
        println!("({} s)\n", start.elapsed().as_secs());
    }
    Ok(())
}

fn run_part(part: Part, options: &Options) -> Result<()> {
    let mut modes = options.modes.iter().copied();
    match part {
        Part::Players(count) => modes.try_for_each(|mode| players::compare(options, mode, count)),
        Part::Most => modes.try_for_each(|mode| players::compare_most(options, mode)),
        Part::Filled => modes.try_for_each(|mode| rooms::filled(options, mode)),
        Part::Record => modes.try_for_each(|mode| rooms::recorded(options, mode)),
        Part::Rounds => rooms::memory_over_rounds(options),
        Part::Joins => stalls::joins(options),
        Part::Maps => stalls::maps(options),
        Part::Capacity => stalls::capacity(options),
        Part::Backup => backup::run(options),
        Part::Abuse => abuse::run(options),
        Part::Bytes => peers::compare_bytes(options),
    }
}
