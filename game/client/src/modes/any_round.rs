//! The list of the modes, and the enums that hold a round or a frame of any one of them.

use std::time::Duration;

use gloam_protocol::{Mode, ModeRequest, ModeSetup};

use super::client_mode::ClientMode;
use super::client_round::{ClientRound, DynRound, FrameConsumer, RoundEntry, RoundFrame};
use super::extraction::Run;
use super::robots::Raid;
use crate::welcome::Welcome;

/// A mode that is in the list below, and so has a variant of [`AnyRound`] and of [`AnyRoundFrame`].
/// The first three functions return `None` for a variant of another mode.
pub trait ListedMode: ClientMode {
    fn round(any: &AnyRound) -> Option<&ClientRound<Self>>;
    fn round_mut(any: &mut AnyRound) -> Option<&mut ClientRound<Self>>;
    fn frame(any: &AnyRoundFrame) -> Option<&RoundFrame<Self>>;
    fn wrap_frame(frame: RoundFrame<Self>) -> AnyRoundFrame;
}

/// Takes a line for each mode: its variant of [`Mode`], and its [`ClientMode`].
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
                entry: RoundEntry,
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

            pub(crate) fn take_frame(
                &mut self,
                consumer: FrameConsumer,
                now: Duration,
            ) -> AnyRoundFrame {
                match self {
                    $(Self::$mode(round) => <$client>::wrap_frame(round.take_frame(consumer, now)),)*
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

        /// Calls [`ClientMode::supersedes`], if both requests are of one mode.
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

            fn wrap_frame(frame: RoundFrame<Self>) -> AnyRoundFrame {
                AnyRoundFrame::$mode(frame.into())
            }
        })*
    };
}

modes! {
    Extraction: Run,
    Robots: Raid,
}
