//! Finding a game: status queries, the LAN, hubs, and the router's port.
//!
//! Nothing here touches the network until it is called.

mod finder;
mod hosting_status;
mod hub_list;
mod hub_status;
mod hub_watch;
mod interfaces;
mod lan;
mod listing;
mod router;
mod status;

pub use finder::Finder;
pub use gloam_hub::{Registration, RouteProblem};
pub use hosting_status::HostingStatus;
pub use hub_list::query_hub;
pub use hub_status::HubStatus;
pub use hub_watch::{HubList, HubWatch};
pub use interfaces::{Interfaces, InterfacesError};
pub use lan::{Announcement, LanError, search_lan};
pub use listing::Listing;
pub use router::{PortLease, PortStatus};
pub use status::{QueryError, ServerStatus, StatusAnswer, query};
