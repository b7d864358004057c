//! What a client returns to its window for one frame.

use std::ops::Deref;
use std::time::Duration;

use gloam_netcode::transport::PathState;
use gloam_netcode::{FrameStatus, SnapshotStats, Switches};
use gloam_protocol::Mode;
use gloam_rules::Angle;

use crate::client_state::ClientState;
use crate::modes::{AnyRoundFrame, ListedMode, RoundFrame};

/// Everything that one frame shows. It borrows nothing from the client, so the network's thread
/// can go on while the frame is drawn.
#[derive(Clone)]
pub struct ClientFrame {
    /// The frame's time, on the client's clock.
    pub now: Duration,
    /// Whether the server has yet to answer a request.
    pub is_waiting: bool,
    /// While the link is down, how long the client will go on trying to reconnect.
    pub reconnecting: Option<Duration>,
    /// Whether to tell the player that their movement is waiting for the link.
    pub is_stalled: bool,
    /// The netcode's status, such as whether this frame is held. It is
    /// `None` until a round's first snapshot.
    pub status: Option<FrameStatus>,
    /// Where the player aims, during a round.
    pub aim: Angle,
    pub path: PathState,
    pub switches: Switches,
    /// Why a request was refused, if one has been since the last frame.
    pub refusal: Option<String>,
    /// The announcements that have arrived since the last frame.
    pub announcements: Vec<String>,
    /// One entry for each snapshot that has arrived since the last frame.
    pub snapshot_stats: Vec<SnapshotStats>,
    pub(crate) state: ClientState,
    pub(crate) round: Option<AnyRoundFrame>,
}

impl ClientFrame {
    /// A frame that has no round, and in which nothing has arrived.
    pub fn new(now: Duration, state: ClientState) -> Self {
        Self {
            now,
            is_waiting: false,
            reconnecting: None,
            is_stalled: false,
            status: None,
            aim: Angle::default(),
            path: PathState::default(),
            switches: Switches::default(),
            refusal: None,
            announcements: Vec::new(),
            snapshot_stats: Vec::new(),
            state,
            round: None,
        }
    }

    pub fn set_round<M: ListedMode>(
        &mut self,
        mode: M,
        scene: Option<M::Scene>,
        events: Vec<M::Event>,
    ) {
        self.round = Some(M::wrap_frame(RoundFrame { mode, scene, events }));
    }

    /// The mode of the round in progress.
    pub fn mode(&self) -> Option<Mode> {
        self.round.as_ref().map(AnyRoundFrame::mode)
    }

    /// The round in progress, if it is of the mode `M`.
    pub fn round<M: ListedMode>(&self) -> Option<&M> {
        Some(&self.round_frame::<M>()?.mode)
    }

    /// What to draw of that round. It is `None` until the round's first snapshot.
    pub fn scene<M: ListedMode>(&self) -> Option<&M::Scene> {
        self.round_frame::<M>()?.scene.as_ref()
    }

    /// The round's events since the last frame that had a scene.
    pub fn events<M: ListedMode>(&self) -> &[M::Event] {
        self.round_frame::<M>().map_or(&[], |round| &round.events)
    }

    fn round_frame<M: ListedMode>(&self) -> Option<&RoundFrame<M>> {
        M::frame(self.round.as_ref()?)
    }
}

impl Deref for ClientFrame {
    type Target = ClientState;

    fn deref(&self) -> &ClientState {
        &self.state
    }
}
