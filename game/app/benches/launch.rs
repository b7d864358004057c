//! Measures how soon the real binary shows its title screen, and its longest frame on the way from
//! the queue into a round. This benchmark needs a display.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

const LAUNCHES: usize = 5;
/// Frames count from this long before the first frame of play until this long after it.
const WATCHED: Duration = Duration::from_secs(2);

fn main() -> Result<()> {
    println!("{:<44} {:>9} {:>9}", format!("Of {LAUNCHES} launches"), "median", "worst");
    report("From launch to the title", || Ok(watch("play", " shown ")?.cue_at))?;
    for mode in ["extraction", "robots"] {
        report(&format!("Longest frame on the way into {mode}"), || longest_frame(mode))?;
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

fn longest_frame(mode: &str) -> Result<Duration> {
    let mut server = Running::start("serve --listen 127.0.0.1:0 --fill 16 --seed 7")?;
    let mut lines = BufReader::new(server.child.stdout.as_mut().context("no output")?).lines();
    let address =
        lines.find_map(|line| Some(line.ok()?.strip_prefix("players join at ")?.to_owned()));
    let address = address.context("the server did not start")?;
    let Timeline { cue_at, frames_at } =
        watch(&format!("play {address} --name Wren --mode {mode}"), "round begins")?;
    let watched = frames_at.windows(2).filter(|pair| pair[1] + WATCHED > cue_at);
    watched.map(|pair| pair[1] - pair[0]).max().context("no frame was shown")
}

/// When things happened in one launch of the game, counted from that launch.
struct Timeline {
    /// When the game first logged the text that was waited for.
    cue_at: Duration,
    /// When it showed each frame.
    frames_at: Vec<Duration>,
}

/// Runs the game with the arguments in `words`, until [`WATCHED`] after it has logged `cue`.
fn watch(words: &str, cue: &str) -> Result<Timeline> {
    let launched = Instant::now();
    let mut game = Running::start(words)?;
    let mut cue_at = None;
    let mut frames_at = Vec::new();
    let mut log = String::new();
    for line in BufReader::new(game.child.stderr.as_mut().context("no log")?).lines() {
        let line = line?;
        let now = launched.elapsed();
        if line.contains(" shown ") {
            frames_at.push(now);
        }
        match cue_at {
            None if line.contains(cue) => cue_at = Some(now),
            Some(cue_at) if now > cue_at + WATCHED => return Ok(Timeline { cue_at, frames_at }),
            _ => {}
        }
        log += &(line + "\n");
    }
    anyhow::bail!("the game ended early:\n{log}")
}

/// The binary, running with a data folder of its own. Dropping this kills it.
struct Running {
    child: Child,
    _folder: TempDir,
}

impl Running {
    fn start(words: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_gloamrun"));
        command.args(words.split(' ')).arg("--data-dir").arg(folder.path());
        command.env("GLOAMRUN_LOG", "gloam_engine=trace,gloam_frontend=debug");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Ok(Self { child, _folder: folder })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
