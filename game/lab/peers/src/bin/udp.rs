//! The least that a server can cost: plain UDP sockets that trade packets and do nothing else.
//!
//! The server wakes once a tick, and both reads and writes in batches. Its `WHAT` is the size of
//! its packets in bytes.

use std::collections::BTreeSet;
use std::io::{IoSlice, IoSliceMut};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use gloam_peers::{ANY_PORT, Role, Traffic, Turns, every_tick, server_socket, start_reporting};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use quinn::udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use rustix::net::addr::SocketAddrArg;
use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, sendmmsg};

const LARGEST_PACKET_BYTES: usize = 1200;

fn main() -> Result<()> {
    match Role::from_args()? {
        Role::Serve { what, .. } => serve(what.parse()?),
        Role::Clients { clients, address, input_bytes } => {
            run_clients(clients, address.parse()?, input_bytes)
        }
    }
}

fn serve(packet_bytes: usize) -> Result<()> {
    let socket = server_socket()?;
    let receiver = UdpSocketState::new((&socket).into())?;
    println!("{}", socket.local_addr()?);

    let packet = vec![0; packet_bytes];
    let mut clients = BTreeSet::new();
    let mut buffers = [[0; LARGEST_PACKET_BYTES]; BATCH_SIZE];
    let mut headers = [RecvMeta::default(); BATCH_SIZE];
    every_tick(|| {
        let mut slices = buffers.each_mut().map(|buffer| IoSliceMut::new(buffer));
        while let Ok(count) = receiver.recv((&socket).into(), &mut slices, &mut headers) {
            clients.extend(headers[..count].iter().map(|header| header.addr));
        }

        let contents = [IoSlice::new(&packet)];
        let addresses: Vec<_> = clients.iter().map(SocketAddrArg::as_any).collect();
        let mut controls: Vec<_> = clients.iter().map(|_| SendAncillaryBuffer::default()).collect();
        let mut messages: Vec<_> = std::iter::zip(&addresses, &mut controls)
            .map(|(address, control)| MMsgHdr::new_with_addr(address, &contents, control))
            .collect();
        let mut sent = 0;
        while sent < messages.len() {
            sent += sendmmsg(&socket, &mut messages[sent..], SendFlags::empty())?;
        }
        Ok(())
    })
}

/// Like players' games, the clients wait on their sockets, so the server pays for waking them.
fn run_clients(clients: usize, server: SocketAddr, input_bytes: usize) -> Result<()> {
    let mut poll = Poll::new()?;
    let mut sockets = Vec::new();
    for index in 0..clients {
        let mut socket = UdpSocket::bind(ANY_PORT.parse()?)?;
        socket.connect(server)?;
        poll.registry().register(&mut socket, Token(index), Interest::READABLE)?;
        sockets.push(socket);
    }

    let totals = Arc::new(Mutex::new(Traffic::default()));
    let reported = totals.clone();
    start_reporting(clients, move || *reported.lock().unwrap());

    let mut events = Events::with_capacity(clients);
    let mut turns = Turns::new(clients);
    let mut buffer = [0; LARGEST_PACKET_BYTES];
    loop {
        poll.poll(&mut events, Some(Duration::from_millis(1)))?;
        let mut traffic = totals.lock().unwrap();
        for event in &events {
            while let Ok(bytes) = sockets[usize::from(event.token())].recv(&mut buffer) {
                traffic.count_received(bytes);
            }
        }
        for index in turns.take_due() {
            traffic.count_sent(sockets[index].send(&buffer[..input_bytes])?);
        }
    }
}
