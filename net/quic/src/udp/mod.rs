//! Drivers that run a server or clients on real UDP sockets, in real time.

mod client_handle;
mod client_pool;
mod client_socket;
mod query_reply;
mod server_socket;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;
mod udp_server;

pub use client_handle::ClientHandle;
pub use client_pool::ClientPool;
pub use client_socket::connect;
pub use gloam_udp::{
    BindError, ListeningSocket, Poller, ReceiveBuffer, ReceivedPacket, Waker, time_until,
};
pub use query_reply::{QueryReply, measure_round_trips, send_query, send_query_by_hub};
pub use server_socket::ServerSocket;
pub use udp_server::UdpServer;
