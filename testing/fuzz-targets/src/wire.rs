//! The `wire` target: each decoder of network traffic by itself, which is much quicker than a session.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gloam_netcode::transport::{MAX_DATAGRAM_BYTES, PathState};
use gloam_netcode::{
    Authority, Entity, Follower, Game, Motion, Replica, SnapshotWorkspace, Stamp, Stamps, Tick,
    View,
};
use gloam_protocol::{Controls, Extraction, Message, Reply, Request, Robots, Synced, check_hello};
use gloam_quic::Deframer;
use gloam_rules::{Angle, Input, Map, TICK_HZ};

use super::session::{self, CONFIG, TICK};
use super::{Decoder, accepted, choose, joined, pieces, seeds_of};

/// The first tick is just before the tick counter wraps around.
const START: Tick = Tick(u32::MAX - 3);
const FRAME_LIMIT_BYTES: usize = 300;

const DECODERS: &[Decoder<[u8]>] = &[
    Decoder { run: framing, seeds: || vec![joined([vec![2, 0], vec![0, 0, 7, 7, 0, 0, 0, 0]])] },
    Decoder {
        run: |bytes| accepted(check_hello(bytes)).is_some(),
        seeds: || session::messages(|bytes| check_hello(bytes).is_ok()),
    },
    Decoder { run: message::<Request>, seeds: || session::messages(message::<Request>) },
    Decoder { run: message::<Reply>, seeds: || session::messages(message::<Reply>) },
    Decoder {
        run: |bytes| accepted(Stamps::decode(bytes)).is_some(),
        seeds: || {
            let stamps = Vec::from([0, 2, 1].map(|tick| Stamp::new(Tick(tick), TICK * tick)));
            vec![Stamps { sent: stamps.clone(), arrived: stamps }.encode()]
        },
    },
    Decoder { run: inputs, seeds: || vec![exchange().inputs] },
    Decoder { run: |bytes| snapshots(&*EXTRACTION, bytes), seeds: || vec![exchange().snapshots] },
    Decoder { run: |bytes| snapshots(&*ROBOTS, bytes), seeds: || vec![exchange().snapshots] },
];

static EXTRACTION: LazyLock<Extraction> = LazyLock::new(|| Extraction {
    map: Arc::new(Map::generate(1, &CONFIG.tuning)),
    tuning: CONFIG.tuning.clone(),
    content: CONFIG.content.clone(),
});

static ROBOTS: LazyLock<Robots> =
    LazyLock::new(|| Robots { arena: CONFIG.arena.clone(), tuning: CONFIG.tuning.clone() });

pub fn run(input: &[u8]) -> bool {
    choose(DECODERS, input).is_some_and(|(decoder, rest)| (decoder.run)(rest))
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds_of(DECODERS)
}

/// Checks that a stream gives the same messages however it is split into chunks.
fn framing(input: &[u8]) -> bool {
    let read = |chunks: &[&[u8]]| {
        let mut deframer = Deframer::new(FRAME_LIMIT_BYTES);
        let mut found = Vec::new();
        let feed = |chunk: &&[u8]| deframer.feed(chunk, |message| found.push(message.to_vec()));
        (chunks.iter().try_for_each(feed), found)
    };
    let chunks = Vec::from_iter(pieces(input));
    let split = read(&chunks);
    assert_eq!(split, read(&[&chunks.concat()]));
    let (outcome, messages) = split;
    assert!(messages.iter().all(|message| message.len() <= FRAME_LIMIT_BYTES));
    outcome.is_ok()
}

fn message<M: Message + PartialEq + Debug>(bytes: &[u8]) -> bool {
    let Some(message) = accepted(M::decode(bytes)) else { return false };
    assert_eq!(M::decode(&message.encode()), Ok(message));
    true
}

/// Gives a server one piece of the input on each tick, as a datagram from a client.
fn inputs(input: &[u8]) -> bool {
    let (mut authority, _) = first_tick();
    let mut settled = 0;
    pieces(input).zip(1..).all(|(datagram, tick)| {
        let result = authority.receive(datagram, 0.5);
        settled += authority.advance().count() as u32;
        assert_eq!(settled + authority.owed_ticks(), tick + 1);
        assert!(snapshot_at(&mut authority, tick).len() <= MAX_DATAGRAM_BYTES);
        accepted(result).is_some()
    })
}

/// Gives a client one piece of the input on each tick, as a snapshot, and computes a frame from it.
fn snapshots<G: Synced>(game: &G, input: &[u8]) -> bool {
    let mut datagrams = pieces(input);
    let first = datagrams.next().unwrap_or_default();
    let Some(mut replica) = join(game, first) else { return false };
    datagrams.zip(1..).all(|(datagram, tick)| {
        let now = TICK * tick;
        replica.set_controls(now, walking(tick));
        let result = replica.receive(now, datagram);
        let (newest_tick, newest) = replica.follower().newest();
        let own = replica.own(now);
        game.sight_in(newest, newest_tick, own.state);
        assert!(own.position_px.iter().all(|axis| axis.is_finite()));
        for placed in replica.others(now).entities(game) {
            assert!(placed.position_px.iter().all(|axis| axis.is_finite()));
        }
        assert!(replica.poll_datagram().is_none_or(|sent| sent.len() <= MAX_DATAGRAM_BYTES));
        accepted(result).is_some()
    })
}

/// Returns a server that has run one tick, and the snapshot of that tick.
fn first_tick() -> (Authority<Controls>, Vec<u8>) {
    let mut authority = Authority::new(START, PathState::default(), TICK_HZ);
    authority.advance().for_each(drop);
    let snapshot = snapshot_at(&mut authority, 0);
    (authority, snapshot)
}

fn snapshot_at(authority: &mut Authority<Controls>, tick: u32) -> Vec<u8> {
    authority.snapshot(&view_at(tick), &mut SnapshotWorkspace::new(Extraction::POLAR)).to_vec()
}

fn join<G: Synced>(game: &G, snapshot: &[u8]) -> Option<Replica<G>> {
    let follower = accepted(Follower::join(game.clone(), START, Duration::ZERO, snapshot))??;
    Some(Replica::new(follower, PathState::default(), Duration::ZERO))
}

fn walking(tick: u32) -> Controls {
    Controls(Input { heading: Some(Angle((tick / 2 * 40) as u8)), ..Input::default() })
}

/// Returns a view whose entities appear, turn and disappear as the ticks pass.
fn view_at(tick: u32) -> View {
    let motion = |seed: u32| Motion {
        position: [20_000 + 300 * seed as i32, 30_000],
        velocity: [300, 100 * (seed / 3) as i32],
    };
    let entity =
        |id: u32| Entity { id, motion: motion(id + tick), fields: [id as i32 % 4, 1, 1, 0] };
    let mut view = View { own: motion(tick), ..View::EMPTY };
    view.values[tick as usize % 12] = 5;
    view.entities.extend((tick / 3..).take(4).map(entity));
    view
}

/// The datagrams that a client and a server send each other in a few ticks, joined as pieces.
struct Exchange {
    inputs: Vec<u8>,
    snapshots: Vec<u8>,
}

fn exchange() -> Exchange {
    let (mut authority, first) = first_tick();
    let mut replica = join(&*EXTRACTION, &first).unwrap();
    let mut up = Vec::new();
    let mut down = vec![first];
    for tick in 1..10 {
        replica.set_controls(TICK * tick, walking(tick));
        if let Some(datagram) = replica.poll_datagram() {
            authority.receive(&datagram, 0.5).unwrap();
            up.push(datagram);
        }
        authority.advance().for_each(drop);
        down.push(snapshot_at(&mut authority, tick));
        replica.receive(TICK * tick, &down[tick as usize]).unwrap();
    }
    Exchange { inputs: joined(up), snapshots: joined(down) }
}
