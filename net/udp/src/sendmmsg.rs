//! Sends many packets with one call of Linux's `sendmmsg`, which quinn-udp does not offer.

use std::io::IoSlice;
use std::net::IpAddr;
use std::os::fd::AsRawFd;

use mio::net::UdpSocket;
use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{ControlMessage, MsgFlags, MultiHeaders, SockaddrStorage, sendmmsg};

use crate::route::Route;

/// Sends the packets in order. A packet that the kernel refuses is lost, as any UDP packet may be.
pub(crate) fn send_all(socket: &UdpSocket, packets: &[(Route, &[u8])]) {
    // The source address is set once for each call, so a call takes only packets that share one.
    for mut unsent in packets.chunk_by(|(one, _), (next, _)| one.local_ip == next.local_ip) {
        while let Some((first, _)) = unsent.first() {
            // After an error, the refused packet is skipped and the rest are tried again.
            let handled = send_from(socket, first.local_ip, unsent).unwrap_or_else(|error| {
                tracing::debug!(destination = %first.remote, "cannot send: {error}");
                1
            });
            unsent = &unsent[handled..];
        }
    }
}

/// Returns how many of the packets were sent. An error means that the first one was refused.
fn send_from(
    socket: &UdpSocket,
    source: Option<IpAddr>,
    packets: &[(Route, &[u8])],
) -> nix::Result<usize> {
    let ipv4_info;
    let ipv6_info;
    let (control, control_space) = match source {
        None => (None, None),
        Some(IpAddr::V4(source)) => {
            ipv4_info = in_pktinfo {
                ipi_ifindex: 0,
                ipi_spec_dst: in_addr { s_addr: u32::from_ne_bytes(source.octets()) },
                ipi_addr: in_addr { s_addr: 0 },
            };
            (Some(ControlMessage::Ipv4PacketInfo(&ipv4_info)), Some(nix::cmsg_space!(in_pktinfo)))
        }
        Some(IpAddr::V6(source)) => {
            let ipi6_addr = in6_addr { s6_addr: source.octets() };
            ipv6_info = in6_pktinfo { ipi6_ifindex: 0, ipi6_addr };
            (Some(ControlMessage::Ipv6PacketInfo(&ipv6_info)), Some(nix::cmsg_space!(in6_pktinfo)))
        }
    };
    let contents: Vec<_> = packets.iter().map(|(_, contents)| [IoSlice::new(contents)]).collect();
    let destinations: Vec<_> =
        packets.iter().map(|(route, _)| Some(SockaddrStorage::from(route.remote))).collect();
    let mut headers = MultiHeaders::preallocate(packets.len(), control_space);
    let sent = sendmmsg(
        socket.as_raw_fd(),
        &mut headers,
        &contents,
        destinations,
        control.as_slice(),
        MsgFlags::empty(),
    )?;
    Ok(sent.count())
}
