//! The async runtime that sqlx needs. No async function leaves this crate: each thread that uses a
//! database makes a runtime of its own and blocks on it.

use std::io;

use tokio::runtime::{Builder, Runtime};

pub(crate) fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}
