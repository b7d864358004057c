//! The `session` target: the real server and two real clients play, while one client's traffic is
//! tampered with. The other client must not be affected.
//!
//! Most random bytes stop at a decoder. Bytes that differ a little from real ones get past
//! it, and reach the code that acts on them.

use std::collections::{BTreeSet, VecDeque};
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gloam_client::Run;
use gloam_lab::{MemoryServer, Player};
use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, CloseKind, Identity, PeerId, ServerAction, ServerApp,
    ServerEvent,
};
use gloam_protocol::Mode;
use gloam_rules::{TICK_HZ, Tuning};
use gloam_server::{Config, Server};
use slotmap::SlotMap;

use super::{joined, pieces};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_HZ as u64);
/// Enough for a whole round and its results.
const MAX_TICKS: u32 = 12 * TICK_HZ;
// The indices of the two players.
const TAMPERED: usize = 0;
const BYSTANDER: usize = 1;

pub static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    let tuning = Tuning::default().with_round_seconds(10).unwrap().with_map_tiles(32).unwrap();
    Config { tuning: Arc::new(tuning), countdown: Duration::ZERO, ..Config::new(1) }
});

// The kinds of traffic, as a step numbers them.
const REQUEST: usize = 0;
const INPUT: usize = 1;
const REPLY: usize = 2;
const SNAPSHOT: usize = 3;
const KINDS: usize = 4;

/// The first byte of an input chooses the mode, and each piece after it is a step. A step either
/// queues an edit of real traffic or injects its own bytes, and then plays for some ticks.
pub fn run(input: &[u8]) -> bool {
    let Some((mode, steps)) = input.split_first() else { return false };
    let mut session = Session::new(Mode::ALL[usize::from(*mode) % Mode::ALL.len()]);
    for step in pieces(steps) {
        let [verb, ticks, bytes @ ..] = step else { continue };
        let kind = usize::from(*verb) % KINDS;
        match (usize::from(*verb) / KINDS % 2, bytes) {
            (0, [low, high, mask @ ..]) => {
                let offset = u16::from_le_bytes([*low, *high]).into();
                session.edits[kind].push_back(Edit { offset, mask: mask.to_vec() });
            }
            _ => session.deliver(TAMPERED, kind, bytes),
        }
        session.play((*ticks).into());
    }
    assert_eq!(session.players[BYSTANDER].close_reason(), None);
    session.players[TAMPERED].close_reason().is_none()
}

/// Returns edits that change nothing, placed at each stage of logging in and well into a round.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for mode in 0..Mode::ALL.len() as u8 {
        for (kind, delay) in (0..KINDS as u8).flat_map(|kind| [0, 2, 4, 12].map(|at| (kind, at))) {
            let edit = |ticks| vec![kind, ticks, 0, 0, 0, 0];
            seeds.push([vec![mode], joined([edit(delay), edit(0), edit(8)])].concat());
        }
    }
    seeds
}

/// Returns real messages that `wanted` accepts, one of each length, from a whole round of each mode.
pub fn messages(wanted: fn(&[u8]) -> bool) -> Vec<Vec<u8>> {
    static HEARD: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
        let hear = |mode| {
            let mut session = Session::new(mode);
            session.play(MAX_TICKS);
            session.messages
        };
        Mode::ALL.into_iter().flat_map(hear).collect()
    });
    let mut lengths = BTreeSet::new();
    HEARD.iter().filter(|bytes| wanted(bytes) && lengths.insert(bytes.len())).cloned().collect()
}

/// Flips the bits of `mask` in a message or a datagram, from `offset` on.
struct Edit {
    offset: usize,
    mask: Vec<u8>,
}

struct Session {
    ticks: u32,
    server: MemoryServer,
    players: [Player; 2],
    peers: [PeerId; 2],
    open: [bool; 2],
    /// For each kind of traffic, the edits that wait for the tampered player's next packets.
    edits: [VecDeque<Edit>; KINDS],
    /// Every request and reply so far, as it was sent.
    messages: Vec<Vec<u8>>,
}

impl Session {
    fn new(mode: Mode) -> Self {
        let mut server = MemoryServer::new(Server::new(CONFIG.clone()));
        let mut connections = SlotMap::with_key();
        let peers = [TAMPERED, BYSTANDER].map(|index| connections.insert(index));
        let players = [TAMPERED, BYSTANDER].map(|index| {
            let identity = Identity([index as u8; 32]);
            let address = Ipv4Addr::LOCALHOST.into();
            server.handle(
                Duration::ZERO,
                peers[index],
                ServerEvent::Connected { identity, address, is_by_hub: false },
            );
            let mut player = Player::bot("Bot", index as u64).in_mode(mode);
            player.handle(Duration::ZERO, ClientEvent::Connected(identity));
            player
        });
        let edits = Default::default();
        Self { ticks: 0, server, players, peers, open: [true; 2], edits, messages: Vec::new() }
    }

    fn now(&self) -> Duration {
        TICK * self.ticks
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks.min(MAX_TICKS - self.ticks) {
            self.ticks += 1;
            let now = self.now();
            for index in [TAMPERED, BYSTANDER] {
                self.players[index].update(now);
                self.players[index].client.scene::<Run>(now);
                while let Some(action) = self.players[index].poll() {
                    match action {
                        ClientAction::Message(bytes) => self.carry(index, REQUEST, bytes),
                        ClientAction::Datagram(bytes) => self.carry(index, INPUT, bytes),
                        ClientAction::Close { reason, .. } => self.close(index, &reason),
                        ClientAction::Redial | ClientAction::DialElsewhere(_) => {
                            self.close(index, "it dialled again");
                        }
                    }
                }
            }
            self.server.update(now);
            while let Some((peer, action)) = self.server.poll() {
                let index = if peer == self.peers[TAMPERED] { TAMPERED } else { BYSTANDER };
                match action {
                    ServerAction::Message(bytes) => self.carry(index, REPLY, bytes),
                    ServerAction::Datagram(bytes) => self.carry(index, SNAPSHOT, bytes.into()),
                    ServerAction::Close { reason, .. } => self.close(index, &reason),
                }
            }
        }
    }

    /// Delivers what one end has sent, after applying any edit that waits for it.
    fn carry(&mut self, index: usize, kind: usize, mut bytes: Vec<u8>) {
        if matches!(kind, REQUEST | REPLY) {
            self.messages.push(bytes.clone());
        }
        if let Some(Edit { offset, mask }) = self.edits[kind].pop_front_if(|_| index == TAMPERED) {
            let offset = offset % bytes.len().max(1);
            for (byte, bits) in bytes[offset..].iter_mut().zip(mask) {
                *byte ^= bits;
            }
        }
        self.deliver(index, kind, &bytes);
    }

    fn deliver(&mut self, index: usize, kind: usize, bytes: &[u8]) {
        let now = self.now();
        let peer = self.peers[index];
        match kind {
            _ if !self.open[index] => {}
            REQUEST => self.server.handle(now, peer, ServerEvent::Message(bytes)),
            INPUT => self.server.handle(now, peer, ServerEvent::Datagram(bytes)),
            REPLY => self.players[index].handle(now, ClientEvent::Message(bytes)),
            _ => self.players[index].handle(now, ClientEvent::Datagram(bytes)),
        }
    }

    fn close(&mut self, index: usize, reason: &str) {
        if std::mem::take(&mut self.open[index]) {
            let now = self.now();
            let kind = CloseKind::Final;
            self.server.handle(now, self.peers[index], ServerEvent::Closed { reason, kind });
            self.players[index].handle(now, ClientEvent::Closed { reason, kind });
        }
    }
}
