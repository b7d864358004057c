//! What the search for games has found so far.

use gloam_connect::HubAddress;
use gloam_discovery::{HubList, Listing};

pub struct FoundGames<'a> {
    /// The games on the LAN, and the player's favourite and recent servers.
    pub listings: Vec<Listing>,
    pub hubs: Vec<(HubAddress, HubList)>,
    pub favourites: &'a [String],
    /// Why the LAN cannot be searched.
    pub lan_problem: Option<&'a str>,
}
