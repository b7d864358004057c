//! The names by which a game is known on the wire.

/// What the transport must know about the game that it carries.
///
/// A game declares one as a `static`. Its [`Credentials`](crate::Credentials) refer to it, and each
/// end of a connection takes it from them.
#[derive(Debug)]
pub struct Application {
    /// The game's name in messages to players and in the titles of qlog files.
    pub name: &'static str,
    /// The usual UDP port of the game's servers. The server of a virtual network has it.
    pub default_port: u16,
    /// The protocol that both ends name in the TLS handshake (ALPN, RFC 7301). It is also the common
    /// name in self-signed certificates.
    pub alpn: &'static str,
    /// The DNS name in every self-signed certificate. It must end in `.invalid`, so that no
    /// certificate authority can sign it (RFC 6761).
    ///
    /// A client that expects a server's own key asks for this name. The server then shows that key
    /// even if it also has an authority's certificate, so a fingerprint outlives every renewal.
    pub self_signed_name: &'static str,
    /// The first bytes of a status query. The first of them must be 0, which sets a query apart
    /// from a QUIC handshake.
    pub query_magic: [u8; 16],
    /// The first bytes of the reply to a status query. They must differ from `query_magic`, or two
    /// servers could be made to answer each other for ever.
    pub reply_magic: [u8; 16],
}
