use std::collections::HashMap;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::game::PackedInput;
use crate::input::{InputPacket, MAX_COMMANDS_PER_PACKET, Receipt, WireCommand};
use crate::tests::POLAR;
use crate::tick::Tick;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::view::{Entity, Motion, View};

/// Moves a view on by a tick, with turns, jumps, arrivals, departures and reused ids.
fn churn(view: &mut View, rng: &mut Pcg64Mcg) {
    let number = |rng: &mut Pcg64Mcg| rng.random::<i32>() >> rng.random_range(0..32);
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
            0 => motion.position = [number(rng), number(rng)],
            1..5 => motion.velocity = [number(rng), number(rng)],
            _ => {}
        }
        *motion = motion.after(1);
    }
    view.values[rng.random_range(0..view.values.len())] = number(rng);
}

/// Loses, repeats and reorders what it carries.
struct Mangler {
    loss: f64,
    max_delay_ticks: u32,
    in_flight: Vec<(u32, Vec<u8>)>,
}

impl Mangler {
    fn carry(&mut self, rng: &mut Pcg64Mcg, step: u32, packet: Vec<u8>) -> Vec<Vec<u8>> {
        for _ in 0..rng.random_range(1..=2) {
            if !rng.random_bool(self.loss) {
                let due = step + rng.random_range(0..=self.max_delay_ticks);
                self.in_flight.push((due, packet.clone()));
            }
        }
        self.in_flight.extract_if(.., |(due, _)| *due <= step).map(|(_, packet)| packet).collect()
    }
}

fn crowd(count: u32) -> View {
    let entity = |id: u32| Entity {
        id,
        motion: Motion { position: [id as i32 * 40, 7], velocity: [0, 20] },
        fields: [id as i32, 900, 900, 900],
    };
    View { entities: (0..count).map(entity).collect(), ..View::EMPTY }
}

fn after(view: &View, ticks: i32) -> View {
    let entities = view.entities.iter().map(|entity| entity.after(ticks)).collect();
    View { entities, ..view.clone() }
}

/// Sends a view over a perfect link, and gives its size and what was decoded.
fn exchange((encoder, decoder): &mut (Encoder, Decoder), tick: u32, view: View) -> (usize, View) {
    let bytes = encoder.encode(Tick(tick), Receipt::default(), view, false);
    let snapshot = decoder.decode(&bytes).unwrap().unwrap();
    let decoded = View::clone(&snapshot.view);
    decoder.keep(snapshot);
    assert_eq!(**encoder.sent().last().unwrap().view, decoded);
    encoder.acknowledge(Tick(tick), false);
    (bytes.len(), decoded)
}

fn pair() -> (Encoder, Decoder) {
    (Encoder::new(POLAR), Decoder::new(Tick(0), POLAR))
}

#[test]
fn things_that_keep_their_course_cost_nothing() {
    let sizes = [1, 60].map(|count| {
        let mut ends = pair();
        exchange(&mut ends, 1, crowd(count));
        exchange(&mut ends, 6, after(&crowd(count), 5)).0
    });
    assert_eq!(sizes, [4, 4]);
}

#[test]
fn a_turn_at_a_common_speed_costs_under_three_bytes() {
    let turn_bits = |velocity| {
        let mut ends = pair();
        exchange(&mut ends, 1, crowd(16));
        let mut view = after(&crowd(16), 2);
        view.entities[3].motion.velocity = velocity;
        let bytes = ends.0.encode(Tick(6), Receipt::default(), after(&view, 3), false);
        ends.1.decode(&bytes).unwrap().unwrap().bits.changed_things
    };
    let common = turn_bits((POLAR.vector)(96, 20));
    let rare = turn_bits([-301, 77]);
    assert!(common < 24 && common + 8 < rare, "{common} and {rare} bits");
}

#[test]
fn a_lost_snapshot_costs_at_most_three_more() {
    let (mut encoder, mut decoder) = pair();
    let mut is_decoded = |tick: u32| {
        let bytes = encoder.encode(Tick(tick), Receipt::default(), crowd(4), false);
        let snapshot = decoder.decode(&bytes).unwrap().filter(|_| tick != 41);
        let is_decoded = snapshot.map(|snapshot| decoder.keep(snapshot)).is_some();
        // Acknowledgements take 15 ticks.
        let acked = decoder.history().iter().rfind(|it| it.tick.0 + 15 <= tick);
        acked.into_iter().for_each(|acked| _ = encoder.acknowledge(acked.tick, false));
        is_decoded
    };
    let missed = Vec::from_iter((1..100).filter(|&tick| !is_decoded(tick)));
    assert!(missed.starts_with(&[41]) && missed.len() <= 4, "{missed:?}");
}

#[test]
fn a_view_too_large_arrives_nearest_first_and_then_whole() {
    let mut ends = pair();
    let (bytes, first) = exchange(&mut ends, 1, crowd(600));
    assert!(bytes <= MAX_DATAGRAM_BYTES);
    assert!(first.entities.len() > 30);
    assert_eq!(first.entities[..30], crowd(30).entities);

    let views = (2..20).map(|tick| exchange(&mut ends, tick, after(&crowd(600), tick as i32 - 1)));
    let (sizes, views): (Vec<_>, Vec<_>) = views.unzip();
    assert!(sizes.iter().all(|&bytes| bytes <= MAX_DATAGRAM_BYTES));
    assert_eq!(views.last(), Some(&after(&crowd(512), 18)));
}

#[test]
fn far_things_get_their_turn_in_a_view_that_never_fits() {
    let mut ends = pair();
    let farthest_updates = (1..100).filter(|&tick| {
        let mut view = crowd(200);
        view.entities.iter_mut().for_each(|entity| entity.fields[1] = tick << 20);
        let decoded = exchange(&mut ends, tick as u32, view).1;
        decoded.entity(199).is_some_and(|entity| entity.fields[1] == tick << 20)
    });
    assert!(farthest_updates.count() >= 5);
}

#[test]
fn the_worst_values_and_departures_still_fit() {
    let mut ends = pair();
    (1..30).for_each(|tick| drop(exchange(&mut ends, tick, after(&crowd(512), tick as i32))));
    let own = Motion { position: [i32::MIN; 2], velocity: [i32::MIN; 2] };
    let worst = View { own, values: [i32::MIN; _], entities: Vec::new() };
    assert!(exchange(&mut ends, 30, worst).0 <= 800);
}

proptest! {
    #![proptest_config(crate::tests::seeded_cases(48))]

    #[test]
    fn whatever_the_link_does_a_decoded_view_is_the_servers(
        seed: u64,
        // Each is just short of a wrap: of the wire's bits, of the sign and of the whole counter.
        start in prop::sample::select(vec![4000, u32::MAX / 2 - 100, u32::MAX - 100]),
        loss in 0.0..0.8,
        max_delay_ticks in 0..90u32,
        blackout_ticks in prop_oneof![0..200u32, 4000..4200u32],
    ) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let start = Tick(start);
let mut encoder = Encoder::new(POLAR);
let mut decoder = Decoder::new(start, POLAR);
        let [mut down, mut up] = [0, 1].map(|_| Mangler { loss, max_delay_ticks, in_flight: Vec::new() });
let mut view = View::EMPTY;
let mut truth = HashMap::new();
        let mut decoded_after_blackout = 0;

        for step in (1..200).chain(200 + blackout_ticks..500 + blackout_ticks) {
            if step == 200 + blackout_ticks {
                down.in_flight.clear();
                up.in_flight.clear();
            }
            let tick = start + step as i32;
            churn(&mut view, rng);
            let late_inputs = step.wrapping_sub(100);
            let cap_bytes_per_tick = u8::try_from(step / 7 * 20).ok();
            let receipt = Receipt { depth: 2, forfeited: step as i32 / 9, closest_call: None, late_inputs, cap_bytes_per_tick };
            truth.insert(tick.0, (view.clone(), receipt));
            let snapshot = encoder.encode(tick, receipt, view.clone(), rng.random());
            for packet in down.carry(rng, step, snapshot) {
                if let Some(decoded) = decoder.decode(&packet).unwrap() {
                    let (view, receipt) = &truth[&decoded.tick.0];
                    prop_assert_eq!((&*decoded.view, &decoded.receipt), (view, receipt));
                    decoded_after_blackout += u32::from(step >= 200);
                    decoder.keep(decoded);
                }
            }
            let Some(newest) = decoder.history().back() else { continue };
            let ack = InputPacket {
                tick: tick + 3,
                forfeited: 0,
                commands: Vec::new(),
                acked_snapshot: newest.tick,
                wants_whole_states: false,
            };
            for packet in up.carry(rng, step, ack.encode()) {
                encoder.acknowledge(InputPacket::decode(&packet, tick, 0).unwrap().acked_snapshot, false);
            }
        }
        prop_assert!(decoded_after_blackout > 0);
    }

    #[test]
    fn a_damaged_snapshot_is_refused_or_decodes_to_a_legal_view(seed: u64) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut ends = pair();
        let mut view = exchange(&mut ends, 1, crowd(20)).1;
        churn(&mut view, rng);
        let bytes = ends.0.encode(Tick(2), Receipt::default(), view, false);
        for length in 0..bytes.len() {
            prop_assert!(ends.1.decode(&bytes[..length]).is_err());
        }
        for _ in 0..50 {
            let mut ends = pair();
            exchange(&mut ends, 1, crowd(20));
            let mut damaged = bytes.clone();
            damaged[rng.random_range(0..bytes.len())] = rng.random();
            if let Ok(Some(snapshot)) = ends.1.decode(&damaged) {
                prop_assert!(snapshot.view.entities.is_sorted_by(|a, b| a.id < b.id));
            }
        }
    }

    #[test]
    fn commands_survive_their_packet_and_no_part_of_it_passes(
        commands in prop::collection::vec(any::<(PackedInput, i8, u8)>(), 0..=MAX_COMMANDS_PER_PACKET),
        tick in any::<u32>().prop_map(Tick),
        forfeited in 0..100_000,
        acked in any::<u32>().prop_map(Tick),
        wants_whole_states: bool,
    ) {
        let as_wire = |(input, age, view_lag_quarter_ticks): (_, i8, _)| {
            WireCommand { input, seen_tick: acked - i32::from(age), view_lag_quarter_ticks }
        };
        let commands = commands.into_iter().map(as_wire).collect();
        let packet = InputPacket { tick, forfeited, commands, acked_snapshot: acked, wants_whole_states };
        let bytes = packet.encode();
        prop_assert_eq!(InputPacket::decode(&bytes, tick - 5, forfeited - 40), Ok(packet));
        for length in 0..bytes.len() {
            prop_assert!(InputPacket::decode(&bytes[..length], tick, forfeited).is_err());
        }
    }
}
