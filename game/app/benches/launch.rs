//! How soon the real binary shows its title, and how long its window stands still on the way into
//! a solo round. It needs a display.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const LAUNCHES: usize = 5;
/// Counted from the first frame of play.
const WATCHED: Duration = Duration::from_secs(3);

fn main() -> Result<()> {
    println!("{:<44} {:>9} {:>9}", format!("Of {LAUNCHES} launches"), "median", "worst");
    report("From launch to the title", || Ok(frames_shown(&[], "shown")?[0]))?;
    for mode in ["extraction", "robots"] {
        report(&format!("Longest frame on the way into {mode}"), || {
            let shown = frames_shown(&["--name", "Wren", "--mode", mode], "position_px")?;
            Ok(shown.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(WATCHED))
        })?;
    }
    Ok(())
}

fn report(name: &str, measure: impl Fn() -> Result<Duration>) -> Result<()> {
    let mut times = (0..LAUNCHES).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    times.sort();
    let [median, worst] = [LAUNCHES / 2, LAUNCHES - 1].map(|rank| times[rank].as_millis());
    println!("{name:<44} {median:>6} ms {worst:>6} ms");
    Ok(())
}

/// When each frame was shown, from the launch until a while after `cue` is first logged.
fn frames_shown(flags: &[&str], cue: &str) -> Result<Vec<Duration>> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_gloamrun"));
    command.args(["play", "--seed", "7"]).args(flags).arg("--data-dir").arg(folder.path());
    command.env("GLOAMRUN_LOG", "gloam_engine=trace,gloam_frontend=debug").stderr(Stdio::piped());
    let launched = Instant::now();
    let mut game = command.spawn()?;
    let (mut shown, mut cued, mut last_line) = (Vec::new(), None, String::new());
    for line in game.stderr.take().into_iter().flat_map(|log| BufReader::new(log).lines()) {
        last_line = line?;
        if last_line.contains(" shown ") {
            shown.push(launched.elapsed());
        }
        cued = cued.or(last_line.contains(cue).then(Instant::now));
        if cued.is_some_and(|cued| cued.elapsed() > WATCHED) {
            break;
        }
    }
    game.kill()?;
    game.wait()?;
    ensure!(cued.is_some() && !shown.is_empty(), "the game ended early: {last_line}");
    Ok(shown)
}
