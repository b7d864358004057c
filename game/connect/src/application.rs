//! The names and the port by which Gloamrun is known on the network.

use gloam_quic::Application;

/// The UDP port of a server whose address names no other.
pub const DEFAULT_PORT: u16 = 7733;
/// The UDP port of a hub whose address names no other.
pub const DEFAULT_HUB_PORT: u16 = 7735;

/// The game's names on the wire. They never change: every release must be able to query any other,
/// and stored keys contain `alpn` and `self_signed_name`.
pub static GLOAMRUN: Application = Application {
    name: "Gloamrun",
    default_port: DEFAULT_PORT,
    // It has no version, so that two releases can connect and then report that they differ.
    alpn: "gloamrun",
    self_signed_name: "gloamrun.invalid",
    query_magic: *b"\0gloamrun query?",
    reply_magic: *b"\0gloamrun query!",
};
