//! The pair of addresses between which a server exchanges packets with one client.

use std::net::{IpAddr, SocketAddr};

/// The two addresses of a packet that a server receives or sends.
///
/// A machine with several addresses must reply from the address that the client sent to, or the
/// client's socket drops the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// The client's address and port.
    pub remote: SocketAddr,
    /// The server's own address, or `None` to let the operating system choose.
    pub local_ip: Option<IpAddr>,
}

/// The operating system chooses the local address of a route that is made from a remote one.
impl From<SocketAddr> for Route {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local_ip: None }
    }
}
