//! The first message of a connection. Its form never changes, so that any two versions can tell
//! each other that they differ.

use crate::{ContentHash, MAX_KEPT_CONTENTS};

/// The protocol's version is the second number of the release's, in the workspace's `Cargo.toml`.
/// Raise it with any change to a message, a snapshot or a predicted rule. The tests in `goldens`
/// fail until you do.
pub const VERSION: u32 = match u32::from_str_radix(env!("CARGO_PKG_VERSION_MINOR"), 10) {
    Ok(version) => version,
    Err(_) => panic!("cargo gives the minor version as a number"),
};

const MAGIC: &[u8] = b"gloamrun";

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

/// What follows the number may change with it. Now that is the contents that the client has kept.
pub fn hello(version: u32, kept: &[ContentHash]) -> Vec<u8> {
    let mut message = [MAGIC, &version.to_be_bytes()].concat();
    message.extend(kept.iter().flat_map(|hash| hash.0));
    message
}

/// Gives the contents that the client has kept.
pub fn check_hello(message: &[u8]) -> Result<Vec<ContentHash>, HelloError> {
    let parts = message.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (number, rest) = parts.ok_or(HelloError::NotGloamrun)?;
    let kept = rest.as_chunks().0.iter().copied().map(ContentHash);
    match u32::from_be_bytes(*number) {
        VERSION => Ok(kept.take(MAX_KEPT_CONTENTS).collect()),
        client => Err(HelloError::WrongVersion { client }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_greeting_keeps_its_form() {
        assert_eq!(hello(258, &[]), b"gloamrun\0\0\x01\x02");
        let kept = vec![ContentHash([1; 32]), ContentHash([2; 32])];
        assert_eq!(check_hello(&hello(VERSION, &kept)), Ok(kept));
        assert_eq!(check_hello(b"gloamrun\0"), Err(HelloError::NotGloamrun));
    }

    #[test]
    fn a_mismatch_names_the_side_to_update() {
        let advice = |version| check_hello(&hello(version, &[])).unwrap_err().to_string();
        assert!(advice(VERSION - 1).ends_with("Update the game."));
        assert!(advice(VERSION + 1).ends_with("Update the server."));
    }
}
