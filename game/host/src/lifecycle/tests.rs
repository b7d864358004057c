//! The lifecycle of a server with no players. The chaos tests run it with players and faults.

use std::sync::Arc;

use gloam_rules::Tuning;
use gloam_server::Sanctions;
use gloam_server::storage::{StoreReply, StoreRequest};

use super::*;

const WAIT: NextStep = NextStep::Turn { max_wait: SIGNAL_PERIOD };
const LAST_TURN: NextStep = NextStep::Turn { max_wait: Duration::ZERO };
const CLOSE: NextStep = NextStep::CloseConnections { reason: STOPPING };

struct UnusedStore {
    is_lost: bool,
}

impl StoreQueue for UnusedStore {
    fn submit(&mut self, _: StoreRequest) {
        panic!("a server with no players has nothing to store");
    }

    fn poll(&mut self) -> Option<StoreReply> {
        None
    }

    fn take_bans(&mut self) -> Option<Sanctions> {
        None
    }

    fn is_lost(&self) -> bool {
        self.is_lost
    }
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn with_rounds_of(seconds: u32) -> Config {
    let tuning = Tuning::default().with_round_seconds(seconds).unwrap();
    Config { tuning: Arc::new(tuning), ..Config::new(1) }
}

fn start() -> Lifecycle<UnusedStore> {
    Lifecycle::new(with_rounds_of(100), None, UnusedStore { is_lost: false })
}

#[test]
fn a_drain_s_limit_comes_from_the_command_or_the_config_or_the_longest_round() {
    let mut lifecycle = start();
    let mut limit_after_reload = |round_seconds, configured, commanded| {
        lifecycle.reload(secs(0), with_rounds_of(round_seconds), configured);
        let limit = lifecycle.drain(secs(0), commanded);
        assert!(lifecycle.cancel_drain() && lifecycle.is_serving());
        limit
    };
    assert_eq!(limit_after_reload(50, None, None), secs(102));
    assert_eq!(limit_after_reload(200, None, None), secs(202));
    assert_eq!(limit_after_reload(200, Some(secs(7)), None), secs(7));
    assert_eq!(limit_after_reload(200, Some(secs(7)), Some(secs(9))), secs(9));
}

#[test]
fn a_stop_takes_one_more_turn_and_then_waits_a_limited_time_for_connections_to_close() {
    let mut lifecycle = start();
    let report = TurnReport { connections: 1, ..TurnReport::default() };
    assert_eq!(lifecycle.end_turn(secs(0), report), WAIT);
    assert_eq!(lifecycle.end_turn(secs(1), TurnReport { stop_signal: true, ..report }), LAST_TURN);
    assert!(lifecycle.is_stopping() && !lifecycle.cancel_drain());
    assert_eq!(lifecycle.end_turn(secs(1), report), CLOSE);
    assert_eq!(lifecycle.end_turn(secs(1) + CLOSE_LIMIT / 2, report), WAIT);
    assert_eq!(lifecycle.end_turn(secs(1) + CLOSE_LIMIT, report), NextStep::Exit(Ok(())));
}

#[test]
fn an_empty_server_exits_as_soon_as_it_is_drained_and_fails_if_its_database_was_lost() {
    for (is_lost, outcome) in [(false, Ok(())), (true, Err(StopError::DatabaseLost))] {
        let mut lifecycle = start();
        lifecycle.store.is_lost = is_lost;
        let report = TurnReport { drain_signal: true, ..TurnReport::default() };
        let steps = [(); 3].map(|()| lifecycle.end_turn(secs(1), report));
        assert_eq!(steps, [LAST_TURN, CLOSE, NextStep::Exit(outcome)]);
    }
}
