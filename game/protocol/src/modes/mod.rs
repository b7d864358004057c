//! The list of the game's modes. Nothing outside this folder names a particular mode.
//!
//! Each mode has a folder, which holds its [`Synced`] type and three types of message: `RoomSetup`,
//! `RoomRequest` and `RoomReply`.

pub mod extraction;
pub mod robots;

use std::fmt;
use std::str::FromStr;

use gloam_netcode::FieldBits;
use serde::{Deserialize, Serialize};

use crate::Synced;

/// Declares [`Mode`] from a line for each mode, and the three enums that hold any mode's messages.
macro_rules! modes {
    ($($(#[$attribute:meta])* $mode:ident in $folder:ident,)*) => {
        $(pub use self::$folder::$mode;)*

        /// A game that the server offers.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Mode {
            $($(#[$attribute])* $mode,)*
        }

        impl Mode {
            pub const ALL: [Self; [$(Self::$mode),*].len()] = [$(Self::$mode),*];

            /// Returns the mode's name on the command line.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$mode => stringify!($folder),)*
                }
            }

            /// Calls the mode's [`Synced::name_bits`].
            pub fn name_bits(self, bits: &FieldBits<u64>) -> Vec<(String, u64)> {
                match self {
                    $(Self::$mode => $mode::name_bits(bits),)*
                }
            }
        }

        envelope!(
            /// The facts that a player is told once, on entering a room.
            ModeSetup: $($mode($folder::RoomSetup)),*
        );
        envelope!(
            /// A player's request to their room.
            ModeRequest: $($mode($folder::RoomRequest)),*
        );
        envelope!(
            /// A room's reliable message to a player.
            ModeReply: $($mode($folder::RoomReply)),*
        );
    };
}

/// Declares an enum that holds a message of any one mode, with conversions to and from each mode's
/// own type.
macro_rules! envelope {
    ($(#[$doc:meta])* $name:ident: $($mode:ident($message:ty)),*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum $name {
            $($mode($message),)*
        }

        $(
            impl From<$message> for $name {
                fn from(message: $message) -> Self {
                    Self::$mode(message)
                }
            }

            impl TryFrom<$name> for $message {
                type Error = WrongMode;

                fn try_from(envelope: $name) -> Result<Self, WrongMode> {
                    let $name::$mode(message) = envelope else { return Err(WrongMode) };
                    Ok(message)
                }
            }
        )*
    };
}

modes! {
    #[default]
    Extraction in extraction,
    Robots in robots,
}

/// The error for a message that belongs to another mode than the room's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("That cannot be done in this mode.")]
pub struct WrongMode;

/// The error for text that is not the name of a mode.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no mode {0:?}; choose {modes}", modes = Mode::ALL.map(Mode::key).join(" or "))]
pub struct UnknownMode(String);

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(typed: &str) -> Result<Self, UnknownMode> {
        let known =
            Self::ALL.into_iter().find(|mode| mode.key().eq_ignore_ascii_case(typed.trim()));
        known.ok_or_else(|| UnknownMode(typed.to_owned()))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}
