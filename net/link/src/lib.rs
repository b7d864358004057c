//! A seeded emulator of a bad network link.
//!
//! The emulator does no I/O and reads no clock. The caller hands it packets together with the
//! time, and takes them out again later. A packet may come out late, out of order, twice or never.
//! The same seed and the same packets always give the same result, in real time or virtual time.
//!
//! Describe the link with a [`LinkSpec`], which parses from text such as `mobile,down.loss=20%`.
//! Make a [`Link`] from the spec. It has a [`Path`] for each direction. Give each outgoing packet
//! to [`Path::send`], and call [`Path::receive`] at the time that [`Path::next_arrival`] names.
//!
//! ```
//! use std::time::Duration;
//!
//! use gloam_link::{Link, LinkSpec};
//!
//! let spec: LinkSpec = "rtt=100ms,down.loss=100%".parse()?;
//! let mut link = Link::new(spec, 1, 0);
//!
//! // A packet to the server takes half of the round trip.
//! link.up.send(Duration::ZERO, b"ping");
//! assert_eq!(link.up.receive(Duration::from_millis(49)), None);
//! let arrival = link.next_arrival().expect("one packet is in flight");
//! assert_eq!(arrival, Duration::from_millis(50));
//! assert_eq!(link.up.receive(arrival), Some(b"ping".to_vec()));
//!
//! // The answer is lost.
//! link.down.send(arrival, b"pong");
//! assert_eq!(link.next_arrival(), None);
//! assert_eq!(link.down.stats().dropped_packets, 1);
//! # Ok::<(), gloam_link::SpecError>(())
//! ```

#![warn(missing_docs)]

mod display;
mod link;
mod link_spec;
mod netem;
mod packet_log;
mod parse;
mod path;
mod path_spec;
mod path_stats;
mod presets;
mod quantity;
mod spec_error;
mod spec_files;
#[cfg(test)]
mod tests;
mod trace;

pub use link::Link;
pub use link_spec::LinkSpec;
pub use packet_log::{PacketFate, PacketLog};
pub use path::{MAX_IN_FLIGHT_BYTES, Path};
pub use path_spec::{PathSpec, Periodic};
pub use path_stats::PathStats;
pub use presets::PRESETS;
pub use quantity::parse_moment;
pub use spec_error::SpecError;
pub use spec_files::SpecFiles;
pub use trace::{MAX_TRACE_BYTES, Trace, TraceError};
