//! The replicon server's clients. They use renet and its netcode protocol without Bevy, since one
//! core could not update an app for each of hundreds. Each acknowledges what it receives as
//! replicon's own client does, and sends an input in every tick.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use bevy_replicon::shared::backend::channels::{ClientChannel, ServerChannel};
use bevy_replicon_renet::renet::{ConnectionConfig, RenetClient};
use gloam_peers::{ANY_PORT, Traffic, Turns, start_reporting};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use renetcode::{ClientAuthentication, NETCODE_MAX_PACKET_BYTES, NetcodeClient};

use crate::room::{INPUT_BYTES, PROTOCOL_ID, SEATS, connection_config, server_app};

/// The input is the only message that the server registers, so it has the next channel.
const INPUT_CHANNEL: u8 = ClientChannel::MutationAcks as u8 + 1;
/// Where a message of mutations has its index, after one byte of flags. An acknowledgement is a
/// list of such indices.
const MUTATION_INDEX: std::ops::Range<usize> = 1..3;

struct Client {
    socket: UdpSocket,
    netcode: NetcodeClient,
    renet: RenetClient,
    updated_at: Instant,
}

pub fn run(count: usize, rooms: &[SocketAddr]) -> Result<()> {
    let config = connection_config(&server_app());
    let mut poll = Poll::new()?;
    let mut clients = Vec::new();
    for index in 0..count {
        let mut client = Client::connect(index as u64, rooms[index / SEATS], config.clone())?;
        poll.registry().register(&mut client.socket, Token(index), Interest::READABLE)?;
        clients.push(client);
    }

    let totals = Arc::new(Mutex::new(Traffic::default()));
    let mut is_reporting = false;
    let mut events = Events::with_capacity(count);
    let mut turns = Turns::new(count);
    loop {
        poll.poll(&mut events, Some(Duration::from_millis(1)))?;
        let mut traffic = totals.lock().unwrap();
        for event in &events {
            clients[usize::from(event.token())].receive(&mut traffic);
        }
        for index in turns.take_due() {
            clients[index].tick(&mut traffic)?;
        }
        if !is_reporting && clients.iter().all(|client| client.netcode.is_connected()) {
            let reported = totals.clone();
            start_reporting(count, move || *reported.lock().unwrap());
            is_reporting = true;
        }
    }
}

impl Client {
    fn connect(client_id: u64, server_addr: SocketAddr, config: ConnectionConfig) -> Result<Self> {
        let socket = UdpSocket::bind(ANY_PORT.parse()?)?;
        socket.connect(server_addr)?;
        let authentication = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL_ID,
            client_id,
            server_addr,
            user_data: None,
        };
        Ok(Self {
            socket,
            netcode: NetcodeClient::new(SystemTime::UNIX_EPOCH.elapsed()?, authentication)?,
            renet: RenetClient::new(config),
            updated_at: Instant::now(),
        })
    }

    fn receive(&mut self, traffic: &mut Traffic) {
        let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
        while let Ok(bytes) = self.socket.recv(&mut buffer) {
            traffic.count_received(bytes);
            if let Some(payload) = self.netcode.process_packet(&mut buffer[..bytes]) {
                self.renet.process_packet(payload);
            }
        }
    }

    fn tick(&mut self, traffic: &mut Traffic) -> Result<()> {
        let elapsed = self.updated_at.elapsed();
        self.updated_at += elapsed;
        self.renet.update(elapsed);
        if let Some((packet, _)) = self.netcode.update(elapsed) {
            traffic.count_sent(self.socket.send(packet)?);
        }
        let is_cut_off = self.netcode.is_disconnected() || self.renet.is_disconnected();
        ensure!(!is_cut_off, "a client was cut off");
        if !self.netcode.is_connected() {
            return Ok(());
        }
        self.renet.set_connected();

        while self.renet.receive_message(ServerChannel::Updates as u8).is_some() {}
        let mut acks = Vec::new();
        while let Some(message) = self.renet.receive_message(ServerChannel::Mutations as u8) {
            acks.extend_from_slice(&message[MUTATION_INDEX]);
        }
        if !acks.is_empty() {
            self.renet.send_message(ClientChannel::MutationAcks as u8, acks);
        }
        self.renet.send_message(INPUT_CHANNEL, vec![0; INPUT_BYTES]);

        for payload in self.renet.get_packets_to_send() {
            let (_, packet) = self.netcode.generate_payload_packet(&payload)?;
            traffic.count_sent(self.socket.send(packet)?);
        }
        Ok(())
    }
}
