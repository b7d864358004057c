//! Decides whether a call may be made. It does no I/O: `now` counts from the judge's start.

use std::collections::VecDeque;
use std::time::Duration;

use super::JudgeConfig;
use crate::Failure;
use crate::failure::{DEAD_AFTER_FAILURES, MAX_BAD_ANSWERS};

const HOUR_MINUTES: u64 = 60;

/// Why the model was not asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkipReason {
    #[error("too many calls are in flight")]
    Crowded,
    #[error("this hour's tokens are spent")]
    OverBudget,
    #[error("the endpoint is being given a moment")]
    BackingOff,
    #[error("the endpoint seems dead")]
    Dead,
}

/// Permission for one call, with the number of tokens reserved for it.
#[derive(Debug)]
pub(crate) struct Permit(u64);

#[derive(Debug, Default)]
pub(crate) struct CallLimiter {
    max_calls: u32,
    tokens_per_hour: u64,
    calls: u32,
    tokens_set_aside: u64,
    /// The tokens spent in each recent minute, as `(minute, tokens)`, oldest first.
    spent: VecDeque<(u64, u64)>,
    failures_in_a_row: u32,
    /// The unusable answers since the last usable one.
    bad_answers: u32,
    paused_until: Duration,
}

impl CallLimiter {
    pub fn new(config: &JudgeConfig) -> Self {
        let max_calls = config.max_calls;
        let tokens_per_hour = config.tokens_per_hour.into();
        Self { max_calls, tokens_per_hour, ..Self::default() }
    }

    pub fn admit(&mut self, now: Duration, most_tokens: u64) -> Result<Permit, SkipReason> {
        let paused = now < self.paused_until;
        // A dead endpoint is probed by one call at a time, so that at most one fight waits for it.
        if self.is_dead() && (paused || self.calls > 0) {
            return Err(SkipReason::Dead);
        }
        if paused {
            return Err(SkipReason::BackingOff);
        }
        if self.calls >= self.max_calls {
            return Err(SkipReason::Crowded);
        }
        if most_tokens > self.tokens_left(now) {
            return Err(SkipReason::OverBudget);
        }
        self.calls += 1;
        self.tokens_set_aside += most_tokens;
        Ok(Permit(most_tokens))
    }

    /// Records the result of a call, and returns the pause that it has caused, if any.
    pub fn settle(
        &mut self,
        now: Duration,
        permit: Permit,
        tokens: u64,
        failure: Option<&Failure>,
    ) -> Option<Duration> {
        self.calls -= 1;
        self.tokens_set_aside -= permit.0;
        self.spent.retain(|&(minute, _)| is_recent(minute, now));
        match self.spent.back_mut() {
            Some((minute, spent)) if *minute == minute_of(now) => *spent += tokens,
            _ => self.spent.push_back((minute_of(now), tokens)),
        }
        match failure {
            None => self.bad_answers = 0,
            Some(failure) => self.bad_answers += u32::from(!failure.is_endpoint_failure()),
        }
        let has_too_many_bad_answers = self.bad_answers >= MAX_BAD_ANSWERS;
        let Some(failure) =
            failure.filter(|failure| failure.is_endpoint_failure() || has_too_many_bad_answers)
        else {
            self.failures_in_a_row = 0;
            return None;
        };
        // Calls that were in flight together count as one outage.
        self.failures_in_a_row += u32::from(now >= self.paused_until);
        self.paused_until = self.paused_until.max(now + failure.pause(self.failures_in_a_row));
        Some(self.pause_left(now))
    }

    pub fn calls(&self) -> u32 {
        self.calls
    }

    pub fn is_dead(&self) -> bool {
        self.failures_in_a_row >= DEAD_AFTER_FAILURES
    }

    pub fn pause_left(&self, now: Duration) -> Duration {
        self.paused_until.saturating_sub(now)
    }

    pub fn tokens_left(&self, now: Duration) -> u64 {
        let recent = self.spent.iter().filter(|&&(minute, _)| is_recent(minute, now));
        let spent: u64 = recent.map(|(_, tokens)| tokens).sum();
        self.tokens_per_hour.saturating_sub(spent + self.tokens_set_aside)
    }
}

fn minute_of(time: Duration) -> u64 {
    time.as_secs() / 60
}

/// Whether a minute's tokens still count. They count until the whole minute is an hour old.
fn is_recent(minute: u64, now: Duration) -> bool {
    minute + HOUR_MINUTES >= minute_of(now)
}
