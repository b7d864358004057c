//! What a window passes to its client in one frame.

use gloam_netcode::Switches;
use gloam_protocol::{PlayerId, Request};
use gloam_rules::Input;

/// What the player has done since the last frame. A field that is empty changes nothing.
#[derive(Debug, Default)]
pub struct Intents {
    pub controls: Option<Input>,
    /// Requests for the server, which are sent in this order.
    pub requests: Vec<Request>,
    pub switches: Option<Switches>,
    /// The id and the name of a player to mute, or to unmute if they are muted.
    pub mute: Option<(PlayerId, String)>,
    /// The player has accepted or declined the invitation to a party, so it is shown no longer.
    pub answers_invitation: bool,
}

impl Intents {
    pub fn is_empty(&self) -> bool {
        let Self { controls, requests, switches, mute, answers_invitation } = self;
        controls.is_none()
            && requests.is_empty()
            && switches.is_none()
            && mute.is_none()
            && !answers_invitation
    }
}
