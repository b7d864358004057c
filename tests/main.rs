//! End-to-end tests of the real binary, linked as one program.

mod command_line;
#[cfg(unix)]
mod crashes;
mod decoders;
mod defeats;
#[cfg(unix)]
mod docs;
mod examples;
mod forge;
mod harness;
#[cfg(unix)]
mod hubs;
mod lab;
#[cfg(target_os = "linux")]
mod networks;
#[cfg(unix)]
mod operating;
#[cfg(target_os = "linux")]
mod ports;
#[cfg(unix)]
mod replays;
#[cfg(unix)]
mod serving;
mod stock_quinn;
#[cfg(unix)]
mod storage;
mod structure;
#[cfg(unix)]
mod test_clients;
mod together;
mod travellers;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod window;
