//! Consoles. A program that is linked for the Windows subsystem starts without one.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AllocConsole, AttachConsole, CTRL_C_EVENT, GetStdHandle,
    STD_ERROR_HANDLE, SetConsoleCtrlHandler,
};
use windows_sys::core::BOOL;

use super::check;

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Joins the console that the program was started from. Returns whether stderr leads anywhere.
pub fn attach_console() -> bool {
    // SAFETY: neither call takes a pointer. Output that was redirected stays redirected.
    unsafe {
        AttachConsole(ATTACH_PARENT_PROCESS);
        !GetStdHandle(STD_ERROR_HANDLE).is_null()
    }
}

/// Opens a console of the program's own, unless it has one.
pub fn open_console() {
    // SAFETY: the call takes no arguments.
    unsafe { AllocConsole() };
}

/// Sets `flag` at Ctrl-C, and lets a second Ctrl-C end the program. It also sets `flag` when the
/// console closes, at Ctrl-Break and at the system's shutdown, after which the program has five
/// seconds to end.
pub fn set_on_console_event(flag: Arc<AtomicBool>) -> io::Result<()> {
    STOP.get_or_init(|| flag);
    // SAFETY: the handler lives as long as the process.
    check(unsafe { SetConsoleCtrlHandler(Some(on_event), 1) })
}

extern "system" fn on_event(event: u32) -> BOOL {
    let was_set = STOP.get().is_none_or(|flag| flag.swap(true, Ordering::SeqCst));
    if event == CTRL_C_EVENT {
        return BOOL::from(!was_set);
    }
    // Windows ends the process as soon as this returns.
    loop {
        std::thread::park();
    }
}
