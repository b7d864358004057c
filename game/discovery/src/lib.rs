//! Finding a game: status queries, the LAN, and the router's port.
//!
//! Nothing here touches the network until it is called.

mod finder;
mod hosting_status;
mod interfaces;
mod lan;
mod router;
mod status;

pub use finder::{Finder, Listing};
pub use hosting_status::HostingStatus;
pub use interfaces::{Interfaces, InterfacesError};
pub use lan::{Announcement, LanError, search_lan};
pub use router::{PortLease, PortStatus};
pub use status::{QueryError, ServerStatus, StatusAnswer, query};
