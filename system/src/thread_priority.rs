//! Starts threads that give way to the rest of the process.

use std::thread;

/// Calls `start`, and gives every thread that it spawns a low priority.
///
/// On a machine with one core, such threads then take little time from a thread that has deadlines.
/// This works on Linux, where a thread inherits its own nice value. Elsewhere the priority is normal.
pub fn with_low_priority<T: Send>(start: impl FnOnce() -> T + Send) -> T {
    // A thread may not raise its priority again, so a temporary thread makes the call.
    let result = thread::scope(|scope| {
        let starter = scope.spawn(|| {
            lower_own_priority();
            start()
        });
        starter.join()
    });
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn lower_own_priority() {
    // Ten steps of nice give a thread about a tenth of a normal thread's share. A sandbox may refuse
    // the call, and the thread then works as well at normal priority.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn own_nice() -> i32 {
        rustix::process::getpriority_process(None).unwrap()
    }

    #[test]
    fn spawned_threads_are_lowered_and_the_caller_is_not() {
        let before = own_nice();
        let spawned = with_low_priority(|| thread::spawn(own_nice));
        assert_eq!(spawned.join().unwrap(), (before + 10).min(19));
        assert_eq!(own_nice(), before);
    }
}
