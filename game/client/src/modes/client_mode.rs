//! The trait that a mode implements on the client.

use std::time::Duration;

use gloam_netcode::Replica;
use gloam_protocol::{ModeReply, ModeRequest, Synced};

use crate::stage::Stage;
use crate::welcome::Welcome;

/// The state that a client keeps for a round, besides its replica. It is plain data, and is cloned
/// into each frame.
pub trait ClientMode: Clone + 'static {
    type Game: Synced;
    /// What the server sends as the round begins.
    type Setup;
    type Request: TryFrom<ModeRequest> + PartialEq;
    type Reply: TryFrom<ModeReply>;
    /// Everything that is drawn of the round at one moment.
    type Scene: Clone;
    /// Something that the window shows or sounds once.
    type Event: Clone;

    /// An error is the reason for closing the connection.
    fn begin(setup: Self::Setup, welcome: &Welcome) -> Result<(Self, Self::Game), String>;

    /// Returns the player's next stage, if the reply takes them out of the round.
    fn on_reply(&mut self, reply: Self::Reply, events: &mut Vec<Self::Event>) -> Option<Stage>;

    /// Called after anything that may have changed the replica: an update, a snapshot or new controls.
    fn on_replica_changed(
        &mut self,
        replica: &mut Replica<Self::Game>,
        now: Duration,
        events: &mut Vec<Self::Event>,
    );

    fn scene(&self, replica: &Replica<Self::Game>, now: Duration) -> Self::Scene;

    /// Whether sending only `newer` has the same effect as sending `older` and then `newer`.
    fn supersedes(newer: &Self::Request, older: &Self::Request) -> bool;

    /// Called when one of the mode's requests has been queued for sending.
    fn on_request_queued(&mut self, _request: &Self::Request) {}

    /// Called when the server has answered every request.
    fn on_all_answered(&mut self) {}
}
