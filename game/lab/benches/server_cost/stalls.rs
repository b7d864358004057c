//! What players notice while others join, while large maps are made, and on a server that is full.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use gloam_protocol::Mode;

use crate::gloamrun::{Crowd, Program, WARM_UP};
use crate::options::Options;

const WITNESSES: usize = 16;

/// Newcomers who arrive while the witnesses play.
struct Disturbance {
    config: &'static str,
    newcomers: usize,
    ramp_seconds: usize,
}

pub fn joins(options: &Options) -> Result<()> {
    let program = options.program()?;
    let joins = Disturbance { config: "countdown = 1", newcomers: 1000, ramp_seconds: 0 };
    println!("{WITNESSES} play while 1,000 join at once, in {} runs", options.runs);
    (0..options.runs).try_for_each(|_| joins.run(&program))
}

pub fn maps(options: &Options) -> Result<()> {
    let program = options.program()?;
    let config = "countdown = 1\nmap_tiles = 1024";
    println!("{WITNESSES} play while ten maps of 1,024 tiles are made");
    Disturbance { config, newcomers: 10, ramp_seconds: 15 }.run(&program)
}

/// A person alone with 15 bots costs the server most, and the benchmark's other core least.
pub fn capacity(options: &Options) -> Result<()> {
    let program = options.program()?;
    let config = "countdown = 0\nfill = 16\n[limits]\nrooms = 2000";
    println!("{WITNESSES} play while 700 come one by one, to rooms of bots");
    Disturbance { config, newcomers: 700, ramp_seconds: 49 }.run(&program)
}

impl Disturbance {
    /// Runs until every newcomer has a seat or no more get one, and prints what happened.
    fn run(&self, program: &Program) -> Result<()> {
        let server = program.serve(self.config)?;
        let witnesses = server.add_bots(Crowd::new(WITNESSES, Mode::Extraction))?;
        server.wait_for_seats(WITNESSES)?;
        thread::sleep(WARM_UP + Duration::from_secs(1));

        let crowd = Crowd::new(self.newcomers, Mode::Extraction);
        let newcomers = server.add_bots(Crowd { ramp_seconds: self.ramp_seconds, ..crowd })?;
        let seated = server.wait_for_seats(WITNESSES + self.newcomers)?;
        thread::sleep(WARM_UP);
        let newcomers = newcomers.finish()?;
        let witnesses = witnesses.finish()?;

        println!(
            "  longest gap {} ms, {} jumps and {} corrections a minute, {} snapshots a second",
            witnesses.longest_gap_ms,
            witnesses.jumps_per_min,
            witnesses.corrections_per_min,
            witnesses.snapshots_per_s
        );
        println!(
            "    {} newcomers got in, and {} got a seat and {} snapshots a second",
            newcomers.connected,
            seated.saturating_sub(WITNESSES),
            newcomers.snapshots_per_s
        );
        for refusal in newcomers.refusals {
            println!("    {refusal}");
        }
        Ok(())
    }
}
