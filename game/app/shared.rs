//! What several commands have in common.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::builder::RangedI64ValueParser;
use clap::error::ErrorKind;
use directories::ProjectDirs;
use gloam_lab::{LinkFor, Links, Report};
use gloam_replay::{Recorder, ReplayFolder};
use signal_hook::consts::{SIGINT, SIGTERM};

pub const LAG_HELP: &str = "Simulate a link: a preset (lan, broadband, wifi, rough, mobile, \
    satellite, lte, starlink, 3g), settings such as rtt=150ms,jitter=20ms,loss=5% or replay=FILE, a \
    preset and then settings, or 'netem:delay 50ms 10ms loss 2%'";
pub const THEN_HELP: &str =
    "From that time on, use this link in place of --lag, such as 20s=mobile. Repeatable";
pub const RECORD_HELP: &str = "Write a replay of each player's round or match in this folder";

pub const LAG_FOR_HELP: &str =
    "Give client N, from 1, this link in place of --lag, such as 1=mobile. Repeatable";

pub static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    let release = env!("CARGO_PKG_VERSION");
    let commit = env!("BUILT_FROM");
    format!("{release} (commit {commit}, protocol {})", gloam_protocol::VERSION)
});

/// A table's column for a report, and one for each client that has a link of its own.
pub fn columns_of<'a>(
    title: String,
    report: &'a Report,
    own: &[LinkFor],
) -> Vec<(String, &'a Report)> {
    let column =
        |own: &LinkFor| (format!("client {}", own.client), &report.per_client[own.client - 1]);
    [(title, report)].into_iter().chain(own.iter().map(column)).collect()
}

pub fn warn_of_late_change(links: &Links, length: Duration) {
    if let Some(at) = links.changes.last_at().filter(|at| *at >= length) {
        tracing::warn!(
            "--then {at:?} never comes, since the run ends at {length:?}: give more --seconds"
        );
    }
}

pub fn recorder_in(folder: Option<&Path>) -> Result<Option<Recorder>> {
    folder.map(|folder| Ok(Recorder::start(ReplayFolder::chosen(folder, None)?)?)).transpose()
}

/// Ends the program as clap does for a wrong call, over flags that do not fit together.
pub fn wrong_call(cause: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

/// The folder that was given, or else the platform's own place.
pub fn data_dir(given: Option<PathBuf>) -> Result<PathBuf> {
    let usual = || Some(ProjectDirs::from("", "", "Gloamrun")?.data_dir().to_owned());
    given.or_else(usual).context("this user has no home folder: name a folder with --data-dir")
}

/// A parser for a whole number in `range`.
pub fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

/// A flag that Ctrl-C or SIGTERM sets.
pub fn stop_signal() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    stop_on_ctrl_c(&stop)?;
    stop_on(SIGTERM, &stop).map(|()| stop)
}

/// Not by SIGINT on Windows: under Wine, signal-hook's handler for it crashes.
pub fn stop_on_ctrl_c(stop: &Arc<AtomicBool>) -> Result<()> {
    match cfg!(windows) {
        true => Ok(gloam_system::set_on_console_event(stop.clone())?),
        false => stop_on(SIGINT, stop),
    }
}

/// A second signal ends the program at once.
pub fn stop_on(signal: i32, stop: &Arc<AtomicBool>) -> Result<()> {
    signal_hook::flag::register_conditional_default(signal, stop.clone())?;
    signal_hook::flag::register(signal, stop.clone())?;
    Ok(())
}

/// Prints where a command listens. It goes on to serve even if nobody reads that.
pub fn announce(text: String) -> Result<()> {
    let print = move || print(text).map_err(|error| tracing::warn!("{error}"));
    std::thread::Builder::new().name("stdout".into()).spawn(print)?;
    Ok(())
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}
