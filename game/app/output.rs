//! Prints a command's results on stdout.

use std::fmt::Display;
use std::io::{self, Write};
use std::thread;

use anyhow::{Result, anyhow};

/// Prints where a command listens. A thread of its own does that, so that the command goes on to
/// serve even if stdout is blocked.
pub fn announce(text: String) -> Result<()> {
    thread::Builder::new().name("stdout".into()).spawn(move || {
        if let Err(error) = print(text) {
            tracing::warn!("{error}");
        }
    })?;
    Ok(())
}

/// Prints a line. A closed pipe is no error, since a reader such as `head` may have seen enough.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}
