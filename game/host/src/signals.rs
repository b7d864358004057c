//! The flags through which signal handlers and other threads control a running server.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// The longest time between two checks of the flags.
pub const SIGNAL_PERIOD: Duration = Duration::from_millis(100);

/// A clone shares its flags with the original.
#[derive(Clone, Default)]
pub struct Signals {
    /// Lets the rounds in progress end, and then stops.
    pub drain: Arc<AtomicBool>,
    /// Stops at once. Runs in progress are void.
    pub stop: Arc<AtomicBool>,
    /// Reads the config, the packs and the certificate again.
    pub reload: Arc<AtomicBool>,
}
