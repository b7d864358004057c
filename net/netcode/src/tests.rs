//! The two ends together, on a toy game. The lab tests them on the real one, over real QUIC.

use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

use crate::input::InputPacket;
use crate::*;

pub(crate) fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A bead on a wire.
struct Bead;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Push(u8);

impl Input for Push {
    fn pack(self) -> PackedInput {
        [self.0; _]
    }

    fn unpack(packed: PackedInput) -> Self {
        Self(packed[0])
    }

    fn released(self) -> Self {
        Self(0)
    }

    fn followed_by(self, later: Self) -> Self {
        if later.0 == 0 { self } else { later }
    }
}

impl Game for Bead {
    const TICK_HZ: u32 = 10;
    const ROUNDING: Rounding = Rounding { grain: 1, tolerance: 0 };
    const UNITS_PER_PX: i32 = 1;

    type Input = Push;
    /// Position and count of interruptions.
    type State = (i32, u8);
    type Effect = ();

    fn step(&self, state: &mut Self::State, push: Push) -> Option<()> {
        state.0 += i32::from(push.0);
        None
    }

    fn state_in(&self, view: &View) -> Self::State {
        (view.own.position[0], view.values[0] as u8)
    }

    fn position(state: &Self::State) -> [i32; 2] {
        [state.0, 0]
    }

    fn interruptions(state: &Self::State) -> u8 {
        state.1
    }
}

const START: Tick = Tick(u32::MAX - 1);

fn authority() -> Authority<Push> {
    Authority::new(START, Duration::ZERO)
}

fn pushes(newest: Tick, pushes: &[u8]) -> Vec<u8> {
    let inputs = pushes.iter().map(|&push| Push(push).pack()).collect();
    InputPacket { newest, inputs, acked_snapshot: None }.encode()
}

fn take(authority: &mut Authority<Push>, ticks: usize) -> Vec<u8> {
    (0..ticks).map(|_| authority.next_input().0).collect()
}

/// A client that is shown one view each tick, and the time of the last.
fn shown(views: impl IntoIterator<Item = View>) -> (Replica<Bead>, Option<Reading>, Duration) {
    let (mut authority, mut replica) = (authority(), None::<Replica<Bead>>);
    let (mut reading, mut now) = (None, Duration::ZERO);
    for view in views {
        now += Duration::from_millis(100);
        authority.next_input();
        let snapshot = authority.snapshot(view, Bead::ROUNDING);
        match &mut replica {
            Some(replica) => reading = replica.receive(now, &snapshot).unwrap(),
            None => replica = Replica::join(Bead, START, Duration::ZERO, now, &snapshot).unwrap(),
        }
    }
    (replica.unwrap(), reading, now)
}

fn thing_at(x: i32, kind: i32) -> View {
    let motion = Motion { position: [x, 0], velocity: [2, 0] };
    View { entities: vec![Entity { id: 7, motion, fields: [kind, 0, 0, 0] }], ..View::EMPTY }
}

fn drawn_x(replica: &Replica<Bead>, now: Duration) -> f32 {
    replica.others(now).entities::<Bead>().next().unwrap().position_px[0].round()
}

#[test]
fn the_server_takes_one_input_a_tick_however_they_arrive() {
    let mut authority = authority();
    for packet in
        [pushes(START + 4, &[3, 4]), pushes(START + 3, &[1, 2, 9]), pushes(START + 2, &[9])]
    {
        authority.receive(&packet, 0.0).unwrap();
    }
    assert_eq!(take(&mut authority, 4), [1, 2, 3, 4]);
}

#[test]
fn a_missing_input_repeats_eight_times_and_then_the_player_stops() {
    let mut authority = authority();
    authority.receive(&pushes(START + 1, &[5]), 0.0).unwrap();
    assert_eq!(take(&mut authority, 11), [5, 5, 5, 5, 5, 5, 5, 5, 5, 0, 0]);
}

#[test]
fn an_input_too_far_ahead_is_not_kept() {
    for (lead, kept) in [(128, 5), (129, 0)] {
        let mut authority = authority();
        authority.receive(&pushes(START + lead, &[5]), 0.0).unwrap();
        assert_eq!(take(&mut authority, lead as usize).last(), Some(&kept));
    }
}

#[test]
fn a_wrong_prediction_is_a_correction_unless_the_server_marked_it() {
    let mut moved = View { own: Motion { position: [3, 0], velocity: [0, 0] }, ..View::EMPTY };
    let (replica, reading, _) = shown([View::EMPTY, moved.clone()]);
    assert_eq!(reading.unwrap().mismatch, Some(Mismatch::Correction { px: 3.0 }));
    assert_eq!(replica.predicted().1, &(3, 0));

    moved.values[0] = 1;
    let (_, reading, _) = shown([View::EMPTY, moved]);
    assert_eq!(reading.unwrap().mismatch, Some(Mismatch::Interruption));
}

#[test]
fn others_are_interpolated_then_extrapolated_then_held() {
    let (replica, _, now) = shown([thing_at(0, 1), thing_at(40, 1)]);
    let drawn =
        [75, 125, 325, 525, 2000].map(|ms| drawn_x(&replica, now + Duration::from_millis(ms)));
    assert_eq!(drawn, [20.0, 40.0, 44.0, 48.0, 48.0]);
}

#[test]
fn a_reused_id_or_a_teleport_is_not_drawn_on_its_way() {
    for later in [thing_at(40, 2), thing_at(400, 1)] {
        let (replica, _, now) = shown([thing_at(0, 1), later]);
        assert_eq!(drawn_x(&replica, now + Duration::from_millis(75)), 1.0);
    }
}
