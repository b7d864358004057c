//! Runs seeds of the whole-system simulation on every core: `chaos COUNT [FIRST]`.

use std::error::Error;
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use gloam_chaos::{ChaosTotals, run_chaos};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let (count, first) = match numbers.as_deref() {
        Ok(&[count]) => (count, 0),
        Ok(&[count, first]) => (count, first),
        _ => return Err("give the number of seeds to run, and optionally the first".into()),
    };
    let seeds = Mutex::new(first..first.saturating_add(count));
    let next_seed = || seeds.lock().expect("no thread panics with the lock held").next();
    let work = || {
        let mut totals = ChaosTotals::default();
        let mut failures = 0;
        while let Some(seed) = next_seed() {
            match run_chaos(seed) {
                Ok(run) => totals += run,
                Err(failure) => {
                    println!("{failure}");
                    failures += 1;
                }
            }
        }
        (totals, failures)
    };

    let mut totals = ChaosTotals::default();
    let mut failures = 0;
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        for worker in Vec::from_iter((0..cores).map(|_| scope.spawn(work))) {
            let (its_totals, its_failures) = worker.join().expect("a run catches its own panics");
            totals += its_totals;
            failures += its_failures;
        }
    });
    println!("{failures} of {count} seeds failed. The rest went through {totals:?}");
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
