//! How a reliable message is encoded as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The error for bytes that are not a message of the expected type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A message could not be read: it is cut short, or not part of Gloamrun's protocol.")]
pub struct Unreadable;

/// A type that travels as one reliable message.
pub trait Message: Serialize + DeserializeOwned {
    /// Returns the message as bytes.
    fn encode(&self) -> Vec<u8> {
        bitcode::serialize(self).expect("messages use only what bitcode can write")
    }

    /// Reads a message from bytes that came from the network.
    fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        bitcode::deserialize(bytes).map_err(|_| Unreadable)
    }
}
