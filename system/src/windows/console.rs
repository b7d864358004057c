//! A program that is linked for windows starts with no console.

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
    // SAFETY: neither takes a pointer. Output that was redirected stays so.
    unsafe {
        AttachConsole(ATTACH_PARENT_PROCESS);
        !GetStdHandle(STD_ERROR_HANDLE).is_null()
    }
}

/// Opens a console of the program's own, unless it has one.
pub fn open_console() {
    // SAFETY: it takes nothing.
    unsafe { AllocConsole() };
}

/// At Ctrl-C, of which a second ends the program. Also when the console closes, at Ctrl-Break and at
/// the system's shutdown, which give it five seconds to end.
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
