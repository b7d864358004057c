//! Samples of everything that a client and a server must agree on: messages, maps, movement and
//! datagrams. Each sample has a name, and is shown as bytes or as a hash.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::PathState;
use gloam_netcode::{Authority, Command, FieldBits, Follower, Replica, SnapshotWorkspace, Tick};
use gloam_rules::extraction::Round;
use gloam_rules::robots::{Arena, Kit, Match, Team};
use gloam_rules::taming::{Content, Expedition, Profile, Rules};
use gloam_rules::{Angle, Input, MAX_SEATS, Map, Seat, SeededRng, TICK_HZ, Tile, Tuning, seeded};
use rand::RngExt;
use sha2::{Digest, Sha256};

use super::random_value::random_value;
use crate::{Controls, Extraction, Greeting, Message, POLAR, Reply, Request, Robots, Synced};

pub type Samples = BTreeMap<String, String>;

/// A longer packet is shown only by its hash.
const MAX_BYTES_SHOWN: usize = 32;

pub fn samples() -> Samples {
    let mut samples = Samples::new();
    add_messages::<Greeting>(&mut samples, "hello's", 50);
    add_messages::<Request>(&mut samples, "request", 1000);
    add_messages::<Reply>(&mut samples, "reply", 2000);
    add_messages::<Content>(&mut samples, "welcome's", 50);
    add_extraction(&mut samples);
    add_robots(&mut samples);
    samples
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("#{}", hex(&Sha256::digest(bytes)[..8]))
}

/// Returns the last packet in hexadecimal if it is short, followed by the hash of all the packets.
fn digest(packets: &[Vec<u8>]) -> String {
    let shown = packets.last().filter(|bytes| bytes.len() <= MAX_BYTES_SHOWN);
    shown.map_or(String::new(), |bytes| hex(bytes) + " ") + &hash(packets.concat())
}

/// Adds a sample for each variant of a message, from `count` random values. The hash also covers
/// the names of the fields, or two fields of the same type could change places unnoticed.
fn add_messages<M: Message + Debug + PartialEq>(samples: &mut Samples, title: &str, count: u64) {
    let mut by_variant = BTreeMap::<String, Vec<Vec<u8>>>::new();
    for message in (0..count).map(|seed| random_value::<M>(&mut seeded(seed))) {
        let text = format!("{message:?}");
        let bytes = message.encode();
        assert_eq!(M::decode(&bytes), Ok(message));
        let variant = text.chars().take_while(|letter| letter.is_alphabetic()).collect();
        by_variant.entry(variant).or_default().extend([text.into_bytes(), bytes]);
    }
    samples.extend(by_variant.iter().map(|(name, all)| (format!("{title} {name}"), digest(all))));
}

fn add_extraction(samples: &mut Samples) {
    let tuning = Arc::new(Tuning::default());
    let content = Arc::new(Content::built_in());
    let map = Arc::new(Map::generate(1, &tuning));
    samples.insert("extraction map".into(), hash_map(&map));

    let rules = Rules::new(&tuning, &content);
    let entrants = vec![Expedition::begin(&Profile::new(rules, &mut seeded(1)), rules); MAX_SEATS];
    let mut round = Round::new(map.clone(), tuning.clone(), content.clone(), 1, entrants);
    round.stage().skip_to(tuning.round.zone_start_ticks).crowd();
    let game = Extraction { map, tuning, content };
    samples.insert("extraction movement".into(), hash_movement(&game, &[round.sight(Seat(0))]));
    add_traffic(samples, "extraction", game, |inputs| {
        round.tick(inputs);
        round.sight(Seat(0))
    });
}

fn add_robots(samples: &mut Samples) {
    let game = Robots { arena: Arena::built_in().into(), tuning: Arc::default() };
    samples.insert("robots map".into(), hash_map(game.arena.map()));

    let mut played = Match::new(game.arena.clone(), game.tuning.clone(), 1);
    let mut sights = vec![];
    for kit in Kit::ALL.into_iter().cycle().take(MAX_SEATS) {
        let seat = played.join(kit).unwrap();
        played.stage().place(seat, game.arena.base(Team::Ember).circuits[0][seat.index() % 2]);
        sights.extend(played.sight(seat));
    }
    samples.insert("robots movement".into(), hash_movement(&game, &sights));
    add_traffic(samples, "robots", game, |inputs| {
        played.tick(inputs);
        played.sight(Seat(0)).unwrap()
    });
}

fn hash_map(map: &Map) -> String {
    let row = |y| (0..map.width_tiles()).map(move |x| Tile::new(x, y));
    let tiles = (0..map.height_tiles()).flat_map(row);
    hash(Vec::from_iter(tiles.flat_map(|tile| [map.terrain(tile) as u8, map.biome(tile) as u8])))
}

fn random_input(rng: &mut SeededRng) -> Input {
    Input {
        heading: rng.random_bool(0.9).then(|| Angle(rng.random())),
        sprint: rng.random(),
        aim: Angle(rng.random()),
        primary_held: rng.random(),
        primary_presses: rng.random_range(0..2),
        ability_presses: rng.random_range(0..2),
        ..Input::default()
    }
}

/// Hashes twenty seconds of the step that a client predicts, starting from each of the sights.
fn hash_movement<G: Synced<State: Debug>>(game: &G, sights: &[G::Sight]) -> String {
    let mut rng = seeded(1);
    let mut states = String::new();
    for seen in sights.iter().map(|sight| Arc::new(G::view_of(sight, Tick(0)))) {
        let mut state = game.state_in(&seen);
        for input in (0..20).map(|_| Controls(random_input(&mut rng))) {
            let command = Command { input, seen: seen.clone(), view_lag_quarter_ticks: 0 };
            for _ in 0..TICK_HZ {
                game.step(&mut state, &command);
            }
            states += &format!("{state:?}");
        }
    }
    hash(states)
}

/// Adds three seconds of one player's datagrams in each direction, in a room where sixteen players
/// press keys at random.
fn add_traffic<G: Synced>(
    samples: &mut Samples,
    mode: &str,
    game: G,
    mut play_tick: impl FnMut(&[Input]) -> G::Sight,
) {
    let path = PathState::default();
    let mut rng = seeded(1);
    let mut authority = Authority::<Controls>::new(Tick(0), path, TICK_HZ);
    let mut workspace = SnapshotWorkspace::new(POLAR);
    let mut replica = None::<Replica<G>>;
    let mut snapshots = vec![];
    let mut inputs = vec![];
    for tick in 1..=3 * TICK_HZ {
        let now = Duration::from_secs(tick.into()) / TICK_HZ;
        let pressed = [(); MAX_SEATS].map(|()| random_input(&mut rng));
        authority.advance().for_each(drop);
        let view = G::view_of(&play_tick(&pressed), Tick(tick));
        let snapshot = authority.snapshot(&view, &mut workspace).to_vec();
        let replica = replica.get_or_insert_with(|| {
            let follower = Follower::join(game.clone(), Tick(0), now, &snapshot);
            Replica::new(follower.unwrap().unwrap(), path, now)
        });
        replica.receive(now, &snapshot).unwrap();
        replica.set_controls(now, Controls(pressed[0]));
        if let Some(datagram) = replica.poll_datagram() {
            authority.receive(&datagram, 0.0).unwrap();
            inputs.push(datagram);
        }
        snapshots.push(snapshot);
    }
    assert!(inputs.len() > TICK_HZ as usize);
    let fields = hash(format!("{:?}", G::name_bits(&FieldBits::default())));
    samples.insert(format!("{mode} fields"), fields);
    samples.insert(format!("{mode} snapshots"), digest(&snapshots));
    samples.insert(format!("{mode} inputs"), digest(&inputs));
}
