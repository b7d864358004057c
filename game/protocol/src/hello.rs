//! The hello, which is the first message of a connection: `gloamrun`, the protocol's version, and a
//! [`Greeting`]. The first two parts never change their form, so that any two releases can tell
//! that their versions differ.

use serde::{Deserialize, Serialize};

use crate::{ContentHash, FailedHandOver, Message};

/// The protocol's version is the second number of the release's, in the workspace's `Cargo.toml`.
/// Raise it with any change to a message, a snapshot or a predicted rule. The tests in `goldens`
/// fail until you do.
pub const VERSION: u32 = match u32::from_str_radix(env!("CARGO_PKG_VERSION_MINOR"), 10) {
    Ok(version) => version,
    Err(_) => panic!("cargo gives the minor version as a number"),
};

const MAGIC: &[u8] = b"gloamrun";

/// Why a server refuses a hello. The message is shown to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HelloError {
    #[error("This is a Gloamrun server, and the first message was not a Gloamrun greeting.")]
    NotGloamrun,
    #[error(
        "Your game speaks protocol version {client} and the server version {VERSION}. Update the {}.",
        if *client < VERSION { "game" } else { "server" }
    )]
    WrongVersion { client: u32 },
}

/// The part of the hello that follows the version. Its form may change with the version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Greeting {
    /// The contents that the client has cached, which the server need not send.
    pub kept_content: Vec<ContentHash>,
    /// The siblings that recently did not let the client in.
    pub failed_hand_overs: Vec<FailedHandOver>,
}

impl Message for Greeting {}

/// Encodes a hello.
pub fn hello(version: u32, greeting: &Greeting) -> Vec<u8> {
    [MAGIC, &version.to_be_bytes(), &greeting.encode()].concat()
}

/// Decodes a hello, and refuses any version but this build's.
pub fn check_hello(message: &[u8]) -> Result<Greeting, HelloError> {
    let parts = message.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (version, greeting) = parts.ok_or(HelloError::NotGloamrun)?;
    match u32::from_be_bytes(*version) {
        VERSION => Greeting::decode(greeting).map_err(|_| HelloError::NotGloamrun),
        client => Err(HelloError::WrongVersion { client }),
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::MAX_REQUEST_BYTES;

    use super::*;
    use crate::{HandOverFailure, MAX_FAILED_HAND_OVERS, MAX_KEPT_CONTENTS};

    #[test]
    fn the_greeting_keeps_its_form() {
        assert!(hello(258, &Greeting::default()).starts_with(b"gloamrun\0\0\x01\x02"));
        let failure = FailedHandOver { sibling: u64::MAX, cause: HandOverFailure::Refused };
        let longest = Greeting {
            kept_content: vec![ContentHash([1; 32]); MAX_KEPT_CONTENTS],
            failed_hand_overs: vec![failure; MAX_FAILED_HAND_OVERS],
        };
        assert!(hello(VERSION, &longest).len() <= MAX_REQUEST_BYTES);
        assert_eq!(check_hello(&hello(VERSION, &longest)), Ok(longest));
        assert_eq!(check_hello(b"gloamrun\0"), Err(HelloError::NotGloamrun));
    }

    #[test]
    fn a_mismatch_names_the_side_to_update() {
        let advice =
            |version| check_hello(&hello(version, &Greeting::default())).unwrap_err().to_string();
        assert!(advice(VERSION - 1).ends_with("Update the game."));
        assert!(advice(VERSION + 1).ends_with("Update the server."));
    }
}
