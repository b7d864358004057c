//! The calls that only Windows needs: consoles, dialogs, timers and access lists.

#![allow(unsafe_code)]

mod access;
mod console;

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::ptr::null_mut;

use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
    PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION, PROCESS_POWER_THROTTLING_STATE,
    ProcessPowerThrottling, SetProcessInformation,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};
use windows_sys::core::BOOL;

pub use access::make_private;
pub use console::{attach_console, open_console, set_on_console_event};

/// Shows an error dialog, and waits until it is closed.
pub fn show_error(title: &str, text: &str) {
    let title = wide(title);
    let text = wide(text);
    // SAFETY: both strings end in zero and outlive the call.
    unsafe {
        MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}

/// Makes waits end within a millisecond of their time instead of sixteen, until the process ends.
pub fn sharpen_timers() {
    // Windows 11 would otherwise coarsen the timers again while the window is hidden, even for a
    // player who hosts.
    let never_throttle = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
        StateMask: 0,
    };
    let state = (&raw const never_throttle).cast();
    let bytes = size_of_val(&never_throttle) as u32;
    // SAFETY: the state is of the class and size that are named. Older systems refuse it.
    unsafe {
        timeBeginPeriod(1);
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, state, bytes);
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
