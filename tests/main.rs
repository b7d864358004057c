//! End-to-end tests of the real binary, linked as one program.

mod command_line;
mod decoders;
#[cfg(unix)]
mod crashes;
mod defeats;
mod harness;
mod lab;
#[cfg(unix)]
mod operating;
#[cfg(unix)]
mod party;
#[cfg(unix)]
mod serving;
#[cfg(unix)]
mod storage;
