//! UDP sockets that read and send in batches, and the wait for them. Servers, proxies and hubs share
//! these.

#![warn(missing_docs)]

mod addresses;
mod blocking_socket;
mod family;
mod listening_socket;
mod poller;
mod route;
mod send_batch;
#[cfg(target_os = "linux")]
mod sendmmsg;

pub use addresses::Addresses;
pub use blocking_socket::BlockingSocket;
pub use family::{canonical, in_family_of};
pub use listening_socket::{
    BindError, ListeningSocket, ReceiveBuffer, ReceivedPacket, bind, bind_any,
};
pub use poller::{Poller, Waker, time_until};
pub use route::Route;
pub use send_batch::SendBatch;

/// This is larger than any packet that a client, a server or a hub sends.
pub const MAX_PACKET_BYTES: usize = 2048;
