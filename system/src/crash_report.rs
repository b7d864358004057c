//! Turns a panic into a file that a player can send.

use std::backtrace::Backtrace;
use std::collections::VecDeque;
use std::env::consts::{ARCH, OS};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, thread};

use parking_lot::Mutex;

use crate::files::{AtomicFile, create_private_folder};

const REPORT: &str = "crash-report.txt";
/// This marker file exists from a crash until the next start, which tells the player, since few
/// players see stderr.
const UNSEEN: &str = "crash-report.unseen";
const MAX_LOG_LINES: usize = 40;

static LOG_TAIL: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// A log writer that keeps the last lines for a crash report, and never blocks. Each write is one
/// line.
pub struct LogTail;

impl Write for LogTail {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if let Some(mut tail) = LOG_TAIL.try_lock() {
            if tail.len() == MAX_LOG_LINES {
                tail.pop_front();
            }
            tail.push_back(String::from_utf8_lossy(line).into_owned());
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Crashed {
    #[error("the game crashed. Please send this report to its makers: {}", .0.display())]
    Reported(PathBuf),
    #[error("the game crashed, and could not write a report: {0}")]
    Unreported(String),
}

/// Runs a program, and writes a report in `folder` for the first panic on any thread from now on.
pub fn report_crashes<T>(
    folder: &Path,
    version: &str,
    run: impl FnOnce() -> T,
) -> Result<T, Crashed> {
    let written = Arc::new(OnceLock::new());
    let usual_hook = panic::take_hook();
    let report = folder.join(REPORT);
    let folder = folder.to_owned();
    let version = version.to_owned();
    let first = written.clone();
    panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        first.get_or_init(|| write_report(&folder, &version, panic));
    }));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|_| match written.get() {
        Some(Err(error)) => Crashed::Unreported(error.to_string()),
        _ => Crashed::Reported(report),
    })
}

/// The path of the report, if there has been a crash since the last call.
pub fn take_unseen_report(folder: &Path) -> Option<PathBuf> {
    fs::remove_file(folder.join(UNSEEN)).ok().map(|()| folder.join(REPORT))
}

fn write_report(folder: &Path, version: &str, panic: &PanicHookInfo<'_>) -> io::Result<()> {
    let log = LOG_TAIL.try_lock_for(Duration::from_millis(100));
    let log: String = log.iter().flat_map(|tail| tail.iter().map(String::as_str)).collect();
    let thread = thread::current();
    let backtrace = Backtrace::force_capture();
    let thread = thread.name().unwrap_or_default();
    let report = format!(
        "{version} on {OS}, {ARCH}\n\nthread '{thread}' {panic}\n\n{backtrace}\nThe log's end:\n{log}"
    );
    create_private_folder(folder)?;
    AtomicFile::replacing(&folder.join(REPORT))?.commit_text(&report)?;
    AtomicFile::replacing(&folder.join(UNSEEN))?.commit()
}
