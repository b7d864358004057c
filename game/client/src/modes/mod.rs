//! The client's seam for a mode: one [`ClientMode`] for each, and one line at the end of this file.

pub mod extraction;
pub mod robots;
mod round;

use std::time::Duration;

use gloam_netcode::Replica;
use gloam_protocol::{Mode, ModeReply, ModeRequest, ModeSetup, Synced};

pub use self::round::{ClientRound, RoundFrame};
pub(crate) use self::round::{DynRound, Entry, Viewer};
use crate::state::{Stage, Welcome};

/// What a player has of a round besides its snapshots. It is plain data, copied into each frame.
pub trait ClientMode: Clone + 'static {
    type Game: Synced;
    type Setup;
    type Request: TryFrom<ModeRequest> + PartialEq;
    type Reply: TryFrom<ModeReply>;
    /// All that is drawn of a round at one moment.
    type Scene: Clone;
    /// Something to show or sound once.
    type Event: Clone;

    /// An error is a reason to close.
    fn begin(setup: Self::Setup, welcome: &Welcome) -> Result<(Self, Self::Game), String>;

    /// Gives the player's next stage, if the reply takes them out of the round.
    fn on_reply(&mut self, reply: Self::Reply, events: &mut Vec<Self::Event>) -> Option<Stage>;

    /// Follows every change of the replica: a tick, a snapshot or the controls.
    fn follow(
        &mut self,
        replica: &mut Replica<Self::Game>,
        now: Duration,
        events: &mut Vec<Self::Event>,
    );

    fn scene(&self, replica: &Replica<Self::Game>, now: Duration) -> Self::Scene;

    /// Whether sending `newer` alone does all that sending both would.
    fn supersedes(newer: &Self::Request, older: &Self::Request) -> bool;

    /// Learns of a request as it is queued, and of `None` once all have been answered.
    fn note_pending(&mut self, _request: Option<&Self::Request>) {}
}

/// A mode that the list below names.
pub trait ListedMode: ClientMode {
    fn round(any: &AnyRound) -> Option<&ClientRound<Self>>;
    fn round_mut(any: &mut AnyRound) -> Option<&mut ClientRound<Self>>;
    fn frame(any: &AnyRoundFrame) -> Option<&RoundFrame<Self>>;
    fn any_frame(frame: RoundFrame<Self>) -> AnyRoundFrame;
}

macro_rules! modes {
    ($($mode:ident: $client:ty,)*) => {
        pub enum AnyRound {
            $($mode(Box<ClientRound<$client>>),)*
        }

        #[derive(Clone)]
        pub enum AnyRoundFrame {
            $($mode(Box<RoundFrame<$client>>),)*
        }

        impl AnyRound {
            pub(crate) fn begin(
                setup: ModeSetup,
                entry: Entry,
                welcome: &Welcome,
            ) -> Result<Self, String> {
                Ok(match setup {
                    $(ModeSetup::$mode(setup) => {
                        Self::$mode(ClientRound::begin(setup, entry, welcome)?.into())
                    })*
                })
            }

            pub(crate) fn get(&self) -> &dyn DynRound {
                match self {
                    $(Self::$mode(round) => &**round,)*
                }
            }

            pub(crate) fn get_mut(&mut self) -> &mut dyn DynRound {
                match self {
                    $(Self::$mode(round) => &mut **round,)*
                }
            }

            pub(crate) fn take_frame(&mut self, viewer: Viewer, now: Duration) -> AnyRoundFrame {
                match self {
                    $(Self::$mode(round) => ListedMode::any_frame(round.take_frame(viewer, now)),)*
                }
            }
        }

        impl AnyRoundFrame {
            pub(crate) fn mode(&self) -> Mode {
                match self {
                    $(Self::$mode(_) => Mode::$mode,)*
                }
            }
        }

        pub(crate) fn supersedes(newer: &ModeRequest, older: &ModeRequest) -> bool {
            match (newer, older) {
                $((ModeRequest::$mode(newer), ModeRequest::$mode(older)) => {
                    <$client>::supersedes(newer, older)
                })*
                _ => false,
            }
        }

        $(impl ListedMode for $client {
            fn round(any: &AnyRound) -> Option<&ClientRound<Self>> {
                if let AnyRound::$mode(round) = any { Some(round) } else { None }
            }

            fn round_mut(any: &mut AnyRound) -> Option<&mut ClientRound<Self>> {
                if let AnyRound::$mode(round) = any { Some(round) } else { None }
            }

            fn frame(any: &AnyRoundFrame) -> Option<&RoundFrame<Self>> {
                if let AnyRoundFrame::$mode(frame) = any { Some(frame) } else { None }
            }

            fn any_frame(frame: RoundFrame<Self>) -> AnyRoundFrame {
                AnyRoundFrame::$mode(frame.into())
            }
        })*
    };
}

modes! {
    Extraction: extraction::Run,
    Robots: robots::Raid,
}
