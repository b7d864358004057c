//! Drivers that run a server or clients on real UDP sockets, in real time.

mod client_handle;
mod client_pool;
mod client_socket;
mod listening_socket;
mod poller;
mod query_reply;
mod send_batch;
#[cfg(target_os = "linux")]
mod sendmmsg;
mod server_socket;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;
mod udp_server;

pub use client_handle::ClientHandle;
pub use client_pool::ClientPool;
pub use client_socket::connect;
pub use listening_socket::{BindError, ListeningSocket, ReceiveBuffer, ReceivedPacket};
pub use poller::{Poller, Waker, time_until};
pub use query_reply::{QueryReply, send_query};
pub use server_socket::ServerSocket;
pub use udp_server::UdpServer;

/// This is larger than any packet that either end sends.
const MAX_PACKET_BYTES: usize = 2048;
