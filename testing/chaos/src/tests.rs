//! Runs some seeds of the whole simulation, and stages single faults on the same machinery.

use std::time::Duration;

use gloam_client::{Client, Stage};
use gloam_host::lifecycle::{SAVE_LIMIT, StopError};
use gloam_protocol::{HandOverFailure, Mode};
use gloam_rules::seeded;
use gloam_server::Config;

use crate::choices::{DEAD_LINK, GOOD_LINK, Timing, link, open_config};
use crate::database::Health;
use crate::monkey::Behaviour;
use crate::restart::{Restart, Stop};
use crate::setup::Setup::{self, EmptyAllowList, Firewalled, Ordinary, OtherPassword, Small};
use crate::world::World;
use crate::{ChaosTotals, run_chaos};

#[test]
fn the_whole_system_comes_through_its_faults() {
    let mut totals = ChaosTotals::default();
    for seed in 0..24 {
        totals += run_chaos(seed).unwrap_or_else(|failure| panic!("{failure}"));
    }
    assert!(totals.restarts > 10 && totals.reconnects > 10 && totals.results > 10, "{totals:?}");
    assert!(totals.camp_changes > 100, "{totals:?}");
    assert!(totals.hand_overs > 10 && totals.cut_hand_overs > 2, "{totals:?}");
    assert!(totals.hub_restarts > 5, "{totals:?}");
}

#[test]
fn a_seed_repeats() {
    assert_eq!(run_chaos(1).ok(), run_chaos(1).ok());
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn without_return(stop: Stop) -> Restart {
    Restart::plain(stop, secs(600))
}

impl World {
    /// A fleet with the default grace period, whose servers know each other. No game runs yet.
    fn quiet_fleet(setups: &[Setup], people: usize) -> Self {
        let timing = Timing { grace: secs(120), has_long_rounds: true };
        let mut world = Self::with(setups, true, timing, people, seeded(1));
        let config = Config { password: None, fill: 0, ..open_config(timing, &mut world.rng) };
        for machine in &mut world.machines {
            machine.reload(config.clone());
        }
        for person in &mut world.people {
            person.quit(&mut world.machines);
        }
        world.pass(secs(1));
        world
    }

    /// Lets time pass, in which nothing in a cave can end a run.
    #[track_caller]
    fn pass(&mut self, length: Duration) {
        let end = self.now + length;
        while self.now < end {
            self.step().unwrap();
            let lifecycles = self.machines.iter_mut().filter_map(|machine| machine.admin());
            for round in lifecycles.flat_map(|lifecycle| lifecycle.server.staging().rounds()) {
                round.stage().roam();
            }
        }
    }

    /// Starts a person's game on the first server, and has them stand still in a run.
    /// Returns the machine that the run is on.
    #[track_caller]
    fn enter_cave(&mut self, person: usize) -> usize {
        self.people[person].mode = Some(Mode::Extraction);
        self.people[person].relaunch(self.now, 0);
        self.pass(secs(10));
        assert_eq!(self.client(person).stage(), &Stage::Round);
        self.people[person].behaviour = Behaviour::Idle;
        self.people[person].machine
    }

    fn client(&self, person: usize) -> &Client {
        self.people[person].monkey(&self.machines).unwrap().client()
    }

    /// Returns the failed hand-overs that a machine's operator is warned of.
    fn warnings(&mut self, machine: usize) -> Vec<HandOverFailure> {
        let siblings = self.machines[machine].admin().unwrap().server.siblings(self.now);
        siblings.into_iter().filter_map(|sibling| sibling.hand_over_failure).collect()
    }

    /// A world in which the second person typed the address of the first server, and was redirected
    /// to a run on the second.
    fn handed_over() -> Self {
        let mut world = Self::quiet_fleet(&[Small, Ordinary], 2);
        assert_eq!([0, 1].map(|person| world.enter_cave(person)), [0, 1]);
        world.people[0].quit(&mut world.machines);
        world.pass(secs(1));
        world
    }

    #[track_caller]
    fn assert_back_in_the_run(&mut self) {
        self.pass(secs(20));
        assert_eq!(self.people[1].machine, 1);
        assert_eq!(self.client(1).stage(), &Stage::Round);
        assert!(!self.client(1).is_cut_off());
        assert_eq!(
            self.database.borrow().store.runs().len(),
            1,
            "only the quitter's run has ended"
        );
    }
}

#[test]
fn a_player_who_was_handed_over_gets_their_seat_back_after_a_freeze() {
    for length in [secs(16), secs(100)] {
        let mut world = World::handed_over();
        world.machines[1].freeze(length);
        world.pass(length);
        world.assert_back_in_the_run();
    }
}

#[test]
fn a_player_who_was_handed_over_gets_their_seat_back_while_the_database_is_down() {
    for gets_icmp_errors in [false, true] {
        let mut world = World::handed_over();
        world.database.borrow_mut().health = Health::Down;
        world.people[1].gets_icmp_errors = gets_icmp_errors;
        world.people[1].link = link(DEAD_LINK);
        world.pass(secs(13));
        world.people[1].link = link(GOOD_LINK);
        world.assert_back_in_the_run();
    }
}

#[test]
fn a_game_that_starts_again_during_a_freeze_is_sent_to_its_seat_after_it() {
    let mut world = World::handed_over();
    world.machines[1].freeze(secs(20));
    world.people[1].crash(&mut world.machines);
    world.people[1].relaunch(world.now + secs(3), 0);
    world.pass(secs(20));
    world.assert_back_in_the_run();
}

#[test]
fn a_freeze_that_outlasts_every_wait_voids_the_run() {
    let mut world = World::handed_over();
    let team = world.client(1).profile().unwrap().team.clone();
    world.machines[1].freeze(secs(200));
    world.pass(secs(400));
    assert_eq!(world.client(1).stage(), &Stage::Camp);
    assert_eq!(world.client(1).profile().unwrap().team, team);
    assert_eq!(world.database.borrow().store.runs().len(), 1, "only the quitter's run has ended");
}

/// Each setup that admits nobody, and the failure that a hand-over to it is reported as.
const CLOSED_SIBLINGS: [(Setup, HandOverFailure); 3] = [
    (Firewalled, HandOverFailure::Unreachable),
    (OtherPassword, HandOverFailure::Refused),
    (EmptyAllowList, HandOverFailure::Refused),
];

#[test]
fn a_newcomer_whom_a_sibling_does_not_let_in_goes_to_the_next_and_the_host_is_warned() {
    for (closed, failure) in CLOSED_SIBLINGS {
        let mut world = World::quiet_fleet(&[Small, closed, Ordinary], 2);
        assert_eq!([0, 1].map(|person| world.enter_cave(person)), [0, 2], "{closed:?}");
        assert_eq!(world.warnings(0), [failure]);
    }
}

#[test]
fn a_drain_s_players_go_to_the_next_sibling_although_their_server_has_gone() {
    for (closed, failure) in CLOSED_SIBLINGS {
        let mut world = World::quiet_fleet(&[Ordinary, closed, Ordinary], 1);
        world.enter_cave(0);
        world.machines[0].restart(without_return(Stop::AdminDrain { limit: Duration::ZERO }));
        world.pass(secs(15));
        assert_eq!(world.people[0].machine, 2);
        assert_eq!(world.client(0).stage(), &Stage::Camp);
        assert_eq!(world.warnings(2), [failure]);
    }
}

#[test]
fn a_queue_that_no_sibling_can_take_waits_where_it_is() {
    for (closed, failure) in CLOSED_SIBLINGS {
        let mut world = World::quiet_fleet(&[Ordinary, closed], 1);
        let config = open_config(world.timing, &mut seeded(2));
        let config = Config { password: None, max_rooms: 0, ..config };
        world.machines[1].reload(Config { max_rooms: 1, ..config.clone() });
        world.machines[0].reload(config);
        world.people[0].relaunch(world.now, 0);
        world.pass(secs(60));
        assert!(matches!(world.client(0).stage(), Stage::Queue(_)), "{closed:?}");
        assert_eq!(world.people[0].machine, 0);
        assert_eq!(world.machines[0].redirects(), 1);
        assert_eq!(world.warnings(0), [failure]);
    }
}

#[test]
fn a_player_who_was_never_handed_over_goes_to_a_sibling_when_their_server_dies() {
    // A closed port shows at once that the server has gone. Silence could be a freeze.
    for (gets_icmp_errors, wait) in [(true, secs(40)), (false, secs(140))] {
        let mut world = World::quiet_fleet(&[Ordinary, Ordinary], 1);
        assert_eq!(world.enter_cave(0), 0);
        world.people[0].gets_icmp_errors = gets_icmp_errors;
        world.machines[0].restart(without_return(Stop::Kill));
        world.pass(wait);
        assert_eq!(world.people[0].machine, 1);
        assert_eq!(world.client(0).stage(), &Stage::Camp);
        assert_eq!(world.database.borrow().store.runs(), []);
    }
}

#[test]
fn a_stopping_server_waits_a_limited_time_for_the_database_to_take_a_result() {
    for (outage, outcome, results) in
        [(secs(5), Ok(()), 1), (2 * SAVE_LIMIT, Err(StopError::Unsaved), 0)]
    {
        let mut world = World::quiet_fleet(&[Ordinary], 1);
        world.enter_cave(0);
        world.database.borrow_mut().health = Health::Down;
        world.people[0].quit(&mut world.machines);
        world.machines[0].restart(without_return(Stop::Interrupt));
        world.pass(outage);
        world.database.borrow_mut().health = Health::Up;
        world.pass(SAVE_LIMIT);
        assert_eq!(world.machines[0].last_exit, Some(outcome));
        assert_eq!(world.database.borrow().store.runs().len(), results);
    }
}

#[test]
fn a_drain_waits_for_a_round_unless_the_database_is_lost() {
    let lost = Some(Err(StopError::DatabaseLost));
    for (stop, exit) in [(Stop::Terminate, None), (Stop::TerminateAfterLoss, lost)] {
        let mut world = World::quiet_fleet(&[Ordinary], 1);
        world.machines[0].drain_limit = None;
        world.machines[0]
            .reload(Config { password: None, ..open_config(world.timing, &mut seeded(2)) });
        world.enter_cave(0);
        world.machines[0].restart(without_return(stop));
        world.pass(secs(10));
        assert_eq!(world.machines[0].last_exit, exit);
    }
}
