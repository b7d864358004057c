//! End-to-end tests of the real binary, linked as one program.

mod command_line;
mod decoders;
mod harness;
mod lab;
#[cfg(unix)]
mod serving;
