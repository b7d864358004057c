//! Tests of the encoder and the decoder together, and of the input packet that acknowledges them.

use std::collections::HashMap;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::game::PackedInput;
use crate::input::{InputPacket, MAX_COMMANDS_PER_PACKET, Receipt, WireCommand};
use crate::motion::Motion;
use crate::tests::POLAR;
use crate::tick::Tick;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::view::{Entity, View};

/// Moves a view on by one tick, with random turns, teleports, new entities, removed entities and
/// reused ids.
fn change_at_random(view: &mut View, rng: &mut Pcg64Mcg) {
    let any_size = |rng: &mut Pcg64Mcg| rng.random::<i32>() >> rng.random_range(0..32);
    view.entities.retain(|_| !rng.random_bool(0.02));
    let id = rng.random_range(0..40u32).wrapping_sub(2);
    if let Err(index) = view.entities.binary_search_by_key(&id, |entity| entity.id) {
        view.entities.insert(index, Entity { id, ..Entity::default() });
    }
    for entity in view.entities.iter_mut().filter(|entity| entity.id % 3 == 0) {
        entity.fields[rng.random_range(0..4)] = rng.random_range(-2..3);
    }
    let motions = view.entities.iter_mut().map(|entity| &mut entity.motion);
    for motion in motions.chain([&mut view.own]) {
        match rng.random_range(0..50) {
            0 => motion.position = [any_size(rng), any_size(rng)],
            1..5 => motion.velocity = [any_size(rng), any_size(rng)],
            _ => {}
        }
        *motion = motion.after(1);
    }
    view.values[rng.random_range(0..view.values.len())] = any_size(rng);
}

/// One direction of a link that loses, duplicates and reorders packets.
struct BadPath {
    loss: f64,
    max_delay_ticks: u32,
    /// Each packet, with the time at which it arrives.
    in_flight: Vec<(u32, Vec<u8>)>,
}

impl BadPath {
    /// Sends a packet, and returns the packets that have arrived by `now`.
    fn carry(&mut self, rng: &mut Pcg64Mcg, now: u32, packet: &[u8]) -> Vec<Vec<u8>> {
        for _ in 0..rng.random_range(1..=2) {
            if !rng.random_bool(self.loss) {
                let due = now + rng.random_range(0..=self.max_delay_ticks);
                self.in_flight.push((due, packet.to_vec()));
            }
        }
        self.in_flight.extract_if(.., |(due, _)| *due <= now).map(|(_, packet)| packet).collect()
    }
}

/// Returns a view of `count` entities in a row, which all move at the same velocity.
fn crowd(count: u32) -> View {
    let entity = |id: u32| Entity {
        id,
        motion: Motion { position: [id as i32 * 40, 7], velocity: [0, 20] },
        fields: [id as i32, 900, 900, 900],
    };
    View { entities: (0..count).map(entity).collect(), ..View::EMPTY }
}

/// Returns the view after its entities have moved in a straight line for `ticks`.
fn after(view: &View, ticks: i32) -> View {
    let entities = view.entities.iter().map(|entity| entity.after(ticks)).collect();
    View { entities, ..view.clone() }
}

struct BothEnds {
    encoder: Encoder,
    workspace: SnapshotWorkspace,
    decoder: Decoder,
}

struct Delivery {
    size_bytes: usize,
    decoded: View,
}

impl BothEnds {
    fn new() -> Self {
        Self {
            encoder: Encoder::default(),
            workspace: SnapshotWorkspace::new(POLAR),
            decoder: Decoder::new(Tick(0), POLAR),
        }
    }

    fn encode(&mut self, tick: u32, view: &View) -> Vec<u8> {
        let receipt = Receipt::default();
        self.encoder.encode(Tick(tick), receipt, view, false, &mut self.workspace).to_vec()
    }

    /// Sends a view over a perfect link, and acknowledges it at once.
    fn deliver(&mut self, tick: u32, view: &View) -> Delivery {
        let datagram = self.encode(tick, view);
        let snapshot = self.decoder.decode(&datagram).unwrap().unwrap();
        let decoded = View::clone(&snapshot.view);
        self.decoder.keep(snapshot);
        assert_eq!(**self.encoder.sent_views().last().unwrap().view, decoded);
        self.encoder.acknowledge(Tick(tick), false);
        Delivery { size_bytes: datagram.len(), decoded }
    }
}

#[test]
fn entities_that_keep_their_course_cost_nothing() {
    for count in [1, 60] {
        let mut ends = BothEnds::new();
        ends.deliver(1, &crowd(count));
        assert_eq!(ends.deliver(6, &after(&crowd(count), 5)).size_bytes, 4);
    }
}

#[test]
fn a_turn_at_a_common_speed_costs_under_three_bytes() {
    let turn_bits = |velocity| {
        let mut ends = BothEnds::new();
        ends.deliver(1, &crowd(16));
        let mut view = after(&crowd(16), 2);
        view.entities[3].motion.velocity = velocity;
        let datagram = ends.encode(6, &after(&view, 3));
        ends.decoder.decode(&datagram).unwrap().unwrap().bits.changed_things
    };
    let common = turn_bits((POLAR.vector)(96, 20));
    let rare = turn_bits([-301, 77]);
    assert!(common < 24 && common + 8 < rare, "{common} and {rare} bits");
}

#[test]
fn a_lost_snapshot_costs_at_most_three_more() {
    const LOST_TICK: u32 = 41;
    const ACK_DELAY_TICKS: u32 = 15;
    let mut ends = BothEnds::new();
    let mut missed = Vec::new();
    for tick in 1..100 {
        let datagram = ends.encode(tick, &crowd(4));
        match ends.decoder.decode(&datagram).unwrap() {
            Some(snapshot) if tick != LOST_TICK => ends.decoder.keep(snapshot),
            _ => missed.push(tick),
        }
        let mut kept = ends.decoder.history().iter();
        if let Some(acked) = kept.rfind(|snapshot| snapshot.tick.0 + ACK_DELAY_TICKS <= tick) {
            ends.encoder.acknowledge(acked.tick, false);
        }
    }
    assert!(missed.starts_with(&[LOST_TICK]) && missed.len() <= 4, "{missed:?}");
}

#[test]
fn a_view_too_large_arrives_nearest_first_and_then_whole() {
    let mut ends = BothEnds::new();
    let mut delivery = ends.deliver(1, &crowd(600));
    assert!(delivery.size_bytes <= MAX_DATAGRAM_BYTES);
    assert!(delivery.decoded.entities.len() > 30);
    assert_eq!(delivery.decoded.entities[..30], crowd(30).entities);

    for tick in 2..20 {
        delivery = ends.deliver(tick, &after(&crowd(600), tick as i32 - 1));
        assert!(delivery.size_bytes <= MAX_DATAGRAM_BYTES);
    }
    assert_eq!(delivery.decoded, after(&crowd(512), 18));
}

#[test]
fn far_entities_get_their_turn_in_a_view_that_never_fits() {
    let mut ends = BothEnds::new();
    let mut updates_of_farthest = 0;
    for tick in 1..100 {
        let mut view = crowd(200);
        for entity in &mut view.entities {
            entity.fields[1] = tick << 20;
        }
        let decoded = ends.deliver(tick as u32, &view).decoded;
        if decoded.entity(199).is_some_and(|entity| entity.fields[1] == tick << 20) {
            updates_of_farthest += 1;
        }
    }
    assert!(updates_of_farthest >= 5);
}

#[test]
fn the_worst_values_and_removals_still_fit() {
    let mut ends = BothEnds::new();
    for tick in 1..30 {
        ends.deliver(tick, &after(&crowd(512), tick as i32));
    }
    let own = Motion { position: [i32::MIN; 2], velocity: [i32::MIN; 2] };
    let worst = View { own, values: [i32::MIN; _], entities: Vec::new() };
    assert!(ends.deliver(30, &worst).size_bytes <= 800);
}

#[test]
fn the_memory_of_a_forgotten_view_is_reused_only_once_no_command_holds_it() {
    let mut ends = BothEnds::new();
    let mut deliver_and_forget = |tick: u32| {
        ends.deliver(tick, &crowd(tick));
        ends.encoder.forget_before(Tick(tick));
        ends.encoder.sent_views().last().unwrap().view.clone()
    };
    let held = deliver_and_forget(1);
    for tick in 2..5 {
        deliver_and_forget(tick);
    }
    assert_eq!(*held, crowd(1));

    let address = std::sync::Arc::as_ptr(&held);
    drop(held);
    assert_eq!(std::sync::Arc::as_ptr(&deliver_and_forget(5)), address);
}

proptest! {
    #![proptest_config(crate::tests::seeded_cases(48))]

    #[test]
    fn whatever_the_link_does_a_decoded_view_is_the_servers(
        seed: u64,
        // Each start is just short of a wrap: of the bits that travel, of the sign, and of a `u32`.
        start in prop::sample::select(vec![4000, u32::MAX / 2 - 100, u32::MAX - 100]),
        loss in 0.0..0.8,
        max_delay_ticks in 0..90u32,
        blackout_ticks in prop_oneof![0..200u32, 4000..4200u32],
    ) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let start = Tick(start);
        let mut encoder = Encoder::default();
        let mut workspace = SnapshotWorkspace::new(POLAR);
        let mut decoder = Decoder::new(start, POLAR);
        let mut down = BadPath { loss, max_delay_ticks, in_flight: Vec::new() };
        let mut up = BadPath { loss, max_delay_ticks, in_flight: Vec::new() };
        let mut view = View::EMPTY;
        let mut sent_by_tick = HashMap::new();
        let mut decoded_after_blackout = 0;

        for now in (1..200).chain(200 + blackout_ticks..500 + blackout_ticks) {
            if now == 200 + blackout_ticks {
                down.in_flight.clear();
                up.in_flight.clear();
            }
            let tick = start + now as i32;
            change_at_random(&mut view, rng);
            let receipt = Receipt {
                buffer_depth_ticks: 2,
                forfeited_ticks: now as i32 / 9,
                tightest_arrival: None,
                late_inputs: now.wrapping_sub(100),
                cap_bytes_per_tick: u8::try_from(now / 7 * 20).ok(),
            };
            sent_by_tick.insert(tick.0, (view.clone(), receipt));
            let snapshot = encoder.encode(tick, receipt, &view, rng.random(), &mut workspace);
            for datagram in down.carry(rng, now, snapshot) {
                if let Some(decoded) = decoder.decode(&datagram).unwrap() {
                    let (sent_view, sent_receipt) = &sent_by_tick[&decoded.tick.0];
                    prop_assert_eq!(&*decoded.view, sent_view);
                    prop_assert_eq!(&decoded.receipt, sent_receipt);
                    decoded_after_blackout += u32::from(now >= 200);
                    decoder.keep(decoded);
                }
            }

            let Some(newest) = decoder.history().back() else { continue };
            let ack =
                InputPacket { tick: tick + 3, acked_snapshot: newest.tick, ..Default::default() };
            for datagram in up.carry(rng, now, &ack.encode()) {
                let mut packet = InputPacket::default();
                packet.decode_from(&datagram, tick, 0).unwrap();
                encoder.acknowledge(packet.acked_snapshot, false);
            }
        }
        prop_assert!(decoded_after_blackout > 0);
    }

    #[test]
    fn a_damaged_snapshot_is_refused_or_decodes_to_a_legal_view(seed: u64) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut ends = BothEnds::new();
        let mut view = ends.deliver(1, &crowd(20)).decoded;
        change_at_random(&mut view, rng);
        let datagram = ends.encode(2, &view);
        for length in 0..datagram.len() {
            prop_assert!(ends.decoder.decode(&datagram[..length]).is_err());
        }
        for _ in 0..50 {
            let mut damaged = datagram.clone();
            damaged[rng.random_range(0..datagram.len())] = rng.random();
            if let Ok(Some(snapshot)) = ends.decoder.decode(&damaged) {
                let entities = &snapshot.view.entities;
                prop_assert!(entities.is_sorted_by(|first, second| first.id < second.id));
            }
        }
    }

    #[test]
    fn commands_survive_their_packet_and_a_truncated_packet_is_refused(
        commands in prop::collection::vec(
            any::<(PackedInput, i8, u8)>(),
            0..=MAX_COMMANDS_PER_PACKET,
        ),
        tick in any::<u32>().prop_map(Tick),
        forfeited_ticks in 0..100_000,
        acked_snapshot in any::<u32>().prop_map(Tick),
        wants_full_snapshots: bool,
    ) {
        let to_wire = |(input, age_ticks, view_lag_quarter_ticks): (_, i8, _)| {
            let seen_tick = acked_snapshot - i32::from(age_ticks);
            WireCommand { input, seen_tick, view_lag_quarter_ticks }
        };
        let commands = commands.into_iter().map(to_wire).collect();
        let packet =
            InputPacket { tick, forfeited_ticks, commands, acked_snapshot, wants_full_snapshots };
        let datagram = packet.encode();
        let mut decoded = InputPacket::default();
        for length in 0..datagram.len() {
            prop_assert!(decoded.decode_from(&datagram[..length], tick, forfeited_ticks).is_err());
        }
        prop_assert_eq!(decoded.decode_from(&datagram, tick - 5, forfeited_ticks - 40), Ok(()));
        prop_assert_eq!(decoded, packet);
    }
}
