//! Why an address or an invite cannot be read.

use gloam_quic::FingerprintError;

use crate::application::DEFAULT_PORT;
use crate::invite_secret::InviteSecretError;

/// Why a typed address cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error(
        "the address has no host: write host[:port][#fingerprint], such as localhost:{DEFAULT_PORT}"
    )]
    NoHost,
    #[error("{0:?} is not a host: give a name, an IPv4 address or an IPv6 address in brackets")]
    BadHost(String),
    #[error("{0:?} is not a port: give a number from 1 to 65535")]
    BadPort(String),
    #[error(transparent)]
    BadFingerprint(#[from] FingerprintError),
    #[error(transparent)]
    BadSecret(#[from] InviteSecretError),
    #[error("put an IPv6 address in brackets, and the port after them: [{ip}]:{port}")]
    NoBrackets { ip: String, port: u16 },
    #[error("remove {0:?} from the address, and leave host[:port][#fingerprint]")]
    Surplus(String),
    #[error("write a colon between the host and the port: {0}:{1}")]
    NoColon(String, u16),
    #[error("{0:?} has letters beyond ASCII: check its spelling, or give its xn-- form")]
    NotAscii(String),
    #[error(
        "give an IP address and a port, such as 127.0.0.1:{DEFAULT_PORT} or [::]:{DEFAULT_PORT}"
    )]
    BadSocket,
    #[error("a hub's address is only host[:port]: this looks like a server's address or an invite")]
    NotAHub,
}
