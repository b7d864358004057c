//! Tests of the server's end and the client's end together, on a toy game. They use no transport.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::input::{InputPacket, WireCommand};
use crate::transport::PathState;
use crate::*;

pub(crate) fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) const POLAR: Polar = Polar {
    vector: |heading, speed| {
        let (y, x) = (f64::from(heading) * std::f64::consts::TAU / 256.0).sin_cos();
        [x, y].map(|part| (part * f64::from(speed)) as i32)
    },
    heading: |[x, y]| {
        (f64::from(y).atan2(x.into()) * 256.0 / std::f64::consts::TAU).round() as i32 as u8
    },
};

/// The toy game: a bead that slides along the x axis. Dead reckoning stops at [`WALL_X`].
struct Bead;

#[derive(Clone, Copy, Debug, PartialEq)]
struct BeadState {
    x: i32,
    interruptions: u8,
}

const WALL_X: i32 = 1000;

/// How far to move the bead in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Push(u8);

impl PlayerInput for Push {
    fn pack(self) -> PackedInput {
        [self.0; _]
    }

    fn unpack(packed: PackedInput) -> Self {
        Self(packed[0])
    }

    fn followed_by(self, later: Self) -> Self {
        if later.0 == 0 { self } else { later }
    }
}

impl Game for Bead {
    const TICK_HZ: u32 = 10;
    const UNITS_PER_PX: i32 = 1;
    const POLAR: Polar = POLAR;

    type Input = Push;
    type State = BeadState;
    type Effect = ();

    fn step(&self, state: &mut Self::State, command: &Command<Push>) -> Option<()> {
        state.x += i32::from(command.input.0);
        None
    }

    fn state_in(&self, view: &View) -> Self::State {
        BeadState { x: view.own.position[0], interruptions: view.values[0] as u8 }
    }

    fn extrapolate(&self, entity: &Entity, stride: [i32; 2]) -> [i32; 2] {
        [(entity.motion.position[0] + stride[0]).min(WALL_X), 0]
    }

    fn position(state: &Self::State) -> [i32; 2] {
        [state.x, 0]
    }

    fn interruptions(state: &Self::State) -> u8 {
        state.interruptions
    }
}

const START: Tick = Tick(u32::MAX - 1);
const TICK: Duration = Duration::from_millis(100);

/// A server with one bead, which moves as its commands say.
struct BeadServer {
    authority: Authority<Push>,
    tick: Tick,
    x: i32,
    /// Every command that has been run.
    commands: Vec<Command<Push>>,
}

impl BeadServer {
    fn new() -> Self {
        let authority = Authority::new(START, PathState::default(), Bead::TICK_HZ);
        Self { authority, tick: START, x: 0, commands: Vec::new() }
    }

    /// Runs a tick, and returns its snapshot. The view's last value is the number of the tick.
    fn tick(&mut self) -> Vec<u8> {
        self.tick = self.tick + 1;
        for command in self.authority.advance().flatten() {
            self.x += i32::from(command.input.0);
            self.commands.push(command);
        }
        let mut view = View::EMPTY;
        view.own.position[0] = self.x;
        view.values[VALUES - 1] = self.tick - START;
        self.authority.snapshot(&view, &mut SnapshotWorkspace::new(POLAR)).to_vec()
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.tick();
        }
        self
    }

    /// Gives the server a packet whose commands, oldest first, end at `tick`.
    fn send(&mut self, tick: Tick, commands: impl IntoIterator<Item = WireCommand>) -> &mut Self {
        let commands = Vec::from_iter(commands).into_iter().rev().collect();
        let packet =
            InputPacket { tick, commands, acked_snapshot: START + 1, ..InputPacket::default() };
        self.authority.receive(&packet.encode(), 0.0).unwrap();
        self
    }

    fn pushes(&self) -> Vec<u8> {
        self.commands.iter().map(|command| command.input.0).collect()
    }
}

fn push(size: u8) -> WireCommand {
    WireCommand { input: Push(size).pack(), seen_tick: START + 1, view_lag_quarter_ticks: 0 }
}

#[test]
fn the_server_runs_each_command_once_and_in_order_however_they_arrive() {
    let mut server = BeadServer::new();
    server.run(1).send(START + 4, [3, 4].map(push)).send(START + 3, [1, 2, 3].map(push));
    server.send(START + 4, [9, 9, 4].map(push)).send(START + 2, [9].map(push));
    assert_eq!(server.run(10).pushes(), [1, 2, 3, 4]);
}

#[test]
fn a_command_that_comes_early_waits_for_its_tick() {
    let mut server = BeadServer::new();
    server.run(1).send(START + 90, [push(1); 90]);
    assert_eq!(server.run(4).x, 5);
}

#[test]
fn up_to_36_steps_are_made_up_and_any_more_are_forfeited() {
    for (stall_ticks, made_up) in [(5, 5), (36, 36), (37, 36), (90, 36)] {
        let mut server = BeadServer::new();
        assert_eq!(server.run(stall_ticks).authority.owed_ticks(), made_up);
        server.send(START + 96, [push(1); 96]);
        assert_eq!(server.run(1).x, made_up as i32 + 1);
    }
}

#[test]
fn a_client_cannot_pick_its_rewind_shot_by_shot() {
    let granted = |claim: fn(u8) -> u8, snapshot_age_ticks: i32| {
        let mut server = BeadServer::new();
        for step in 1..=60 {
            let seen_tick = START + (i32::from(step) - snapshot_age_ticks).max(1);
            let command = WireCommand { seen_tick, view_lag_quarter_ticks: claim(step), ..push(0) };
            server.run(1).send(START + step.into(), [command]);
        }
        Vec::from_iter(server.commands[40..].iter().map(|command| command.view_lag_quarter_ticks))
    };
    assert!(granted(|_| 12, 1).iter().all(|&lag| lag == 12), "an honest claim stands");
    let erratic = granted(|step| if step % 10 == 0 { 60 } else { 8 }, 1);
    assert!(erratic.iter().all(|lag| (7..=10).contains(lag)), "{erratic:?}");
    assert!(granted(|_| 255, 1).iter().all(|&lag| lag <= 23), "the acknowledgement bounds it");
    assert!(granted(|_| 255, 25).iter().all(|&lag| lag <= 44), "and so does the round trip");
}

#[test]
fn a_client_cannot_go_on_claiming_an_old_snapshot() {
    let mut server = BeadServer::new();
    for step in 1..=100 {
        server.run(1).send(START + step, [push(0)]);
    }
    let seen_tick = server.commands.last().unwrap().seen.values[VALUES - 1];
    assert!((49..=59).contains(&seen_tick), "{seen_tick}");
}

struct Played {
    server: BeadServer,
    replica: Replica<Bead>,
    /// On how many ticks the client held its player still.
    held_ticks: u32,
}

/// Plays for `ticks` with an input that changes on every tick. `is_stalled` says for each tick
/// whether packets are held on the way up and on the way down. No prediction may ever be wrong.
fn play(ticks: u32, is_stalled: impl Fn(u32) -> [bool; 2]) -> Played {
    let mut server = BeadServer::new();
    let follower = Follower::join(Bead, START, TICK, &server.tick()).unwrap().unwrap();
    let mut replica = Replica::new(follower, PathState::default(), TICK);
    let mut up = Vec::new();
    let mut down = Vec::new();
    let mut held_ticks = 0;
    for tick in 2..ticks {
        let now = TICK * tick;
        let [up_waits, down_waits] = is_stalled(tick);
        let size = if tick + 20 < ticks { 1 + tick % 7 } else { 0 };
        replica.set_controls(now, Push(size as u8));
        held_ticks += u32::from(replica.status(now).held);
        up.extend(replica.poll_datagram());
        for datagram in up.extract_if(.., |_| !up_waits) {
            server.authority.receive(&datagram, 0.5).unwrap();
        }
        down.push(server.tick());
        assert!(server.commands.len() as u32 <= tick, "the bead outran the clock");
        for datagram in down.extract_if(.., |_| !down_waits) {
            let stats = replica.receive(now, &datagram).unwrap();
            assert_eq!(stats.and_then(|stats| stats.mismatch), None, "at tick {tick}");
        }
    }
    Played { server, replica, held_ticks }
}

#[test]
fn a_client_waits_only_for_a_stall_of_over_a_second() {
    let held =
        |stall_ticks: u32| play(200, |tick| [(50..50 + stall_ticks).contains(&tick); 2]).held_ticks;
    assert_eq!(held(34), 0);
    assert!((19..=29).contains(&held(60)), "{}", held(60));
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn no_pattern_of_stalls_makes_a_prediction_wrong(
        stalls in prop::collection::vec((2..300u32, 1..90u32, any::<[bool; 2]>()), 0..12),
    ) {
        let is_stalled = |tick| [0, 1].map(|direction: usize| {
            stalls.iter().any(|&(from, length, directions)| {
                directions[direction] && (from..from + length).contains(&tick)
            })
        });
        let Played { server, replica, .. } = play(500, is_stalled);
        prop_assert!(server.x > 300);
        let (_, predicted) = replica.predicted();
        prop_assert_eq!(predicted, BeadState { x: server.x, interruptions: 0 });
    }
}

const SECOND_SNAPSHOT_AT: Duration = TICK.saturating_mul(2);

/// Returns a client that has received these views one tick apart, and what it measured of the
/// second.
fn client_after(views: [View; 2]) -> (Replica<Bead>, SnapshotStats) {
    let mut authority = BeadServer::new().authority;
    let [first, second] = views.map(|view| {
        authority.advance().for_each(drop);
        authority.snapshot(&view, &mut SnapshotWorkspace::new(POLAR)).to_vec()
    });
    let follower = Follower::join(Bead, START, TICK, &first).unwrap().unwrap();
    let mut replica = Replica::new(follower, PathState::default(), TICK);
    let stats = replica.receive(SECOND_SNAPSHOT_AT, &second).unwrap().unwrap();
    (replica, stats)
}

fn entity_at(x: i32, kind: i32) -> View {
    let motion = Motion { position: [x, 0], velocity: [2, 0] };
    View { entities: vec![Entity { id: 7, motion, fields: [kind, 0, 0, 0] }], ..View::EMPTY }
}

fn drawn_x(replica: &Replica<Bead>, now: Duration) -> f32 {
    replica.others(now).entities(&Bead).next().unwrap().position_px[0].round()
}

#[test]
fn a_wrong_prediction_is_a_correction_unless_the_server_marked_it_and_a_jump_either_way() {
    let mut moved = View { own: Motion { position: [9, 0], velocity: [0, 0] }, ..View::EMPTY };
    let (replica, stats) = client_after([View::EMPTY, moved.clone()]);
    assert_eq!(stats.mismatch, Some(Mismatch::Correction { px: 9.0 }));
    assert_eq!(stats.jump_px, Some(9.0));
    let (_, predicted) = replica.predicted();
    assert_eq!(predicted, BeadState { x: 9, interruptions: 0 });

    moved.values[0] = 1;
    let (_, stats) = client_after([View::EMPTY, moved]);
    assert_eq!(stats.mismatch, Some(Mismatch::Interruption));
    assert_eq!(stats.jump_px, Some(9.0));
}

#[test]
fn others_are_interpolated_then_dead_reckoned_then_held() {
    let (replica, _) = client_after([entity_at(0, 1), entity_at(40, 1)]);
    let drawn = [30, 80, 280, 1280, 3000]
        .map(|ms| drawn_x(&replica, SECOND_SNAPSHOT_AT + Duration::from_millis(ms)));
    // Interpolation alone would give 20 and 40 for the first two. They are lower because the easing
    // from the position that was dead-reckoned before the second snapshot has not faded yet.
    assert_eq!(drawn, [16.0, 38.0, 44.0, 64.0, 64.0]);
}

#[test]
fn dead_reckoning_stops_at_a_wall() {
    let (replica, _) = client_after([entity_at(WALL_X - 8, 1), entity_at(WALL_X - 6, 1)]);
    assert_eq!(drawn_x(&replica, SECOND_SNAPSHOT_AT + 10 * TICK), WALL_X as f32);
}

#[test]
fn a_reused_id_or_a_teleport_is_not_interpolated() {
    for later in [entity_at(40, 2), entity_at(400, 1)] {
        let (replica, _) = client_after([entity_at(0, 1), later]);
        assert_eq!(drawn_x(&replica, SECOND_SNAPSHOT_AT + Duration::from_millis(70)), 1.0);
    }
}
