//! Turns Ctrl-C and other signals into a flag that asks a command to stop.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Returns a flag that Ctrl-C or SIGTERM sets.
pub fn stop_signal() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    stop_on_ctrl_c(&stop)?;
    stop_on(SIGTERM, &stop)?;
    Ok(stop)
}

/// Makes Ctrl-C set `stop`.
pub fn stop_on_ctrl_c(stop: &Arc<AtomicBool>) -> Result<()> {
    if cfg!(windows) {
        // signal-hook's handler for SIGINT crashes under Wine, so the console's own event is used.
        Ok(gloam_system::set_on_console_event(stop.clone())?)
    } else {
        stop_on(SIGINT, stop)
    }
}

/// Makes `signal` set `stop`. If `stop` is already set, the signal ends the program at once.
pub fn stop_on(signal: i32, stop: &Arc<AtomicBool>) -> Result<()> {
    signal_hook::flag::register_conditional_default(signal, stop.clone())?;
    signal_hook::flag::register(signal, stop.clone())?;
    Ok(())
}

/// Keeps `signal` from ending the program.
#[cfg(unix)]
pub fn ignore(signal: i32) -> Result<()> {
    signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    Ok(())
}
