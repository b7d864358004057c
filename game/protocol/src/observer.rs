//! How a server shows what it sends each player to a host that records.
//!
//! The server calls these traits during its tick, so no method may wait or do I/O.

use std::sync::Arc;

use gloam_netcode::transport::PathState;
use gloam_netcode::{InputProgress, Stamp, Stamps};
use gloam_rules::robots::Match;
use gloam_rules::taming::Content;
use gloam_rules::{extraction, robots};

use crate::{Extraction, Reply, Robots};

/// Makes an observer for each connection of a server.
pub trait ServerObserver: Send {
    /// Called when a player has been welcomed with this `content`. The observer that it returns is
    /// dropped when their connection ends.
    fn observe_connection(&mut self, content: &Arc<Content>) -> Box<dyn ConnectionObserver>;
}

/// Is shown one connection's traffic, in order and before it is encoded.
pub trait ConnectionObserver: Send {
    /// A reply was sent to this player. Replies that go to every player are left out.
    fn on_reply(&mut self, reply: &Reply);
    fn on_snapshot(&mut self, snapshot: &SentSnapshot);
    /// An input datagram arrived.
    fn on_input(&mut self, stamp: Stamp);
    /// The client reported when its datagrams left and arrived. It may have lied.
    fn on_client_stamps(&mut self, stamps: &Stamps);
}

pub struct SentSnapshot<'a> {
    pub stamp: Stamp,
    pub datagram_bytes: usize,
    pub path: PathState,
    pub inputs: InputProgress,
    pub sight: ModeSight<'a>,
}

/// The sight that a snapshot was made from, with the game that it belongs to.
#[derive(Clone, Copy)]
pub enum ModeSight<'a> {
    Extraction {
        game: &'a Extraction,
        sight: &'a extraction::Sight,
    },
    Robots {
        game: &'a Robots,
        sight: &'a robots::Sight,
        /// The source of the player's own bolts. A sight lacks those, since the client predicts them.
        played: &'a Match,
    },
}
