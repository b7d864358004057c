//! Decides which server a client *dials* (tries to connect to), and when. A client dials again
//! after a first dial that fails, after a lost connection, and when a server of a fleet hands the
//! player over to a *sibling*, which is another server of that fleet.
//!
//! The *current* server is the one that the player was last on. Dials alternate between it and the
//! other servers that the client knows. But a player who had a seat keeps dialling the current
//! server for as long as it is silent, since it may only be frozen and still hold that seat.
//!
//! A *detour* is a connection to another server while the current one may be holding a seat.

mod fleet_servers;
mod outage;
mod reconnector;

pub(crate) use self::reconnector::{Reconnector, Redial};
