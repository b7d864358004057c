//! Tests of the limits on calls and tokens, and of backing off.

use std::time::Duration;

use reqwest::StatusCode;

use super::*;
use crate::judge::limiter::CallLimiter;

fn limiter(settings: &str) -> CallLimiter {
    CallLimiter::new(&config("http://127.0.0.1", settings))
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn busy(retry_after_s: Option<u64>) -> Failure {
    let status = StatusCode::TOO_MANY_REQUESTS;
    let retry_after = retry_after_s.map(secs);
    Failure::Busy { status, message: String::new(), retry_after }
}

/// Makes and finishes a call at one instant, and returns the pause that follows.
fn call(limiter: &mut CallLimiter, now_s: u64, failure: Option<Failure>) -> u64 {
    let permit = limiter.admit(secs(now_s), 1).unwrap();
    limiter.settle(secs(now_s), permit, 1, failure.as_ref());
    limiter.pause_left(secs(now_s)).as_secs()
}

#[test]
fn no_hour_costs_more_than_the_limit() {
    let mut limiter = limiter("tokens_per_hour = 10_000");
    let mut calls_s = Vec::new();
    for now_s in (59..4 * 3600).step_by(7) {
        match limiter.admit(secs(now_s), 1000) {
            Ok(permit) => {
                limiter.settle(secs(now_s), permit, 500, None);
                calls_s.push(now_s);
            }
            Err(skip) => assert_eq!(skip, SkipReason::OverBudget),
        }
    }
    let in_hour_from =
        |start: &u64| calls_s.iter().filter(|at| (*start..start + 3600).contains(at)).count();
    assert_eq!(calls_s.iter().map(in_hour_from).max(), Some(19));
    assert_eq!(calls_s.len(), 4 * 19);
}

#[test]
fn calls_in_flight_count_against_both_limits() {
    let mut limiter = limiter("max_calls = 2\ntokens_per_hour = 2000");
    let first = limiter.admit(secs(0), 1500).unwrap();
    assert_eq!(limiter.admit(secs(0), 501).unwrap_err(), SkipReason::OverBudget);
    limiter.admit(secs(0), 500).unwrap();
    assert_eq!(limiter.admit(secs(0), 0).unwrap_err(), SkipReason::Crowded);
    limiter.settle(secs(1), first, 100, None);
    limiter.admit(secs(1), 1400).unwrap();
}

#[test]
fn pauses_double_until_the_endpoint_is_dead_and_one_call_brings_it_back() {
    let mut limiter = limiter("");
    let mut now_s = 0;
    for pause_s in [1, 2, 4, 8, 60, 120, 240, 480, 600, 600] {
        assert_eq!(call(&mut limiter, now_s, Some(Failure::Late)), pause_s);
        now_s += pause_s;
        let skip = limiter.admit(secs(now_s) - Duration::from_millis(1), 1).unwrap_err();
        assert_eq!(skip, if pause_s < 60 { SkipReason::BackingOff } else { SkipReason::Dead });
    }
    let probe = limiter.admit(secs(now_s), 1).unwrap();
    assert_eq!(limiter.admit(secs(now_s), 1).unwrap_err(), SkipReason::Dead);
    limiter.settle(secs(now_s), probe, 1, None);
    assert_eq!(call(&mut limiter, now_s, Some(busy(None))), 1);
}

#[test]
fn retry_after_is_honoured_up_to_ten_minutes_and_a_bad_answer_causes_no_pause() {
    let mut limiter = limiter("");
    assert_eq!(call(&mut limiter, 0, Some(Failure::Refused)), 0);
    assert_eq!(call(&mut limiter, 0, Some(busy(Some(20)))), 20);
    assert_eq!(call(&mut limiter, 20, Some(busy(Some(u64::MAX)))), 600);
}

#[test]
fn calls_that_fail_together_count_as_one_failure() {
    let mut limiter = limiter("max_calls = 8");
    for permit in [(); 8].map(|()| limiter.admit(secs(0), 1).unwrap()) {
        limiter.settle(secs(1), permit, 0, Some(&busy(None)));
    }
    assert_eq!(call(&mut limiter, 2, Some(busy(None))), 2);
}

#[test]
fn unusable_answers_in_a_row_pause_the_judge_until_one_is_usable() {
    for failure in [Failure::Truncated, Failure::Refused, Failure::Invalid(String::new())] {
        let mut limiter = limiter("");
        let mut now_s = 0;
        for pause_s in [0, 0, 1, 2, 4, 8, 60, 120] {
            assert_eq!(call(&mut limiter, now_s, Some(failure.clone())), pause_s);
            now_s += pause_s;
        }
        assert_eq!(call(&mut limiter, now_s, None), 0);
        assert_eq!(call(&mut limiter, now_s, Some(failure)), 0);
    }
}
