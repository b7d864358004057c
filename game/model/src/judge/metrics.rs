//! The judge's Prometheus metrics.

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use reqwest::StatusCode;

use super::{JudgeFailure, JudgeShared, SkipReason};
use crate::Failure;

const DELAY_BUCKETS_S: [f64; 9] = [0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 7.5, 10.0];
const RESULTS: [&str; 12] = [
    "valid",
    "invalid",
    "truncated",
    "refused",
    "late",
    "rate_limited",
    "server_error",
    "failed",
    "crowded",
    "over_budget",
    "backing_off",
    "dead",
];

pub(super) struct Metrics {
    turns: Family<[(&'static str, &'static str); 1], Counter>,
    pub tokens: Counter,
    pub delay_s: Histogram,
}

impl Metrics {
    pub fn new() -> Self {
        let turns = Family::default();
        // Every series starts at 0, because Prometheus's `rate` misses the first event of a series
        // that first appears at 1.
        for result in RESULTS {
            drop(turns.get_or_create(&[("result", result)]));
        }
        Self { turns, tokens: Counter::default(), delay_s: Histogram::new(DELAY_BUCKETS_S) }
    }

    pub fn count_turn(&self, failure: Option<&JudgeFailure>) {
        self.turns.get_or_create(&[("result", failure.map_or("valid", JudgeFailure::label))]).inc();
    }
}

impl JudgeFailure {
    /// The value of the `result` label in the metrics.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Failed(Failure::Invalid(_)) => "invalid",
            Self::Failed(Failure::Truncated) => "truncated",
            Self::Failed(Failure::Refused) => "refused",
            Self::Failed(Failure::Late) => "late",
            Self::Failed(Failure::Busy { status, .. })
                if *status != StatusCode::TOO_MANY_REQUESTS =>
            {
                "server_error"
            }
            Self::Failed(Failure::Busy { .. }) => "rate_limited",
            Self::Failed(_) => "failed",
            Self::Skipped(SkipReason::Crowded) => "crowded",
            Self::Skipped(SkipReason::OverBudget) => "over_budget",
            Self::Skipped(SkipReason::BackingOff) => "backing_off",
            Self::Skipped(SkipReason::Dead) => "dead",
        }
    }
}

pub(super) fn register(shared: &Arc<JudgeShared>, registry: &mut Registry) {
    let registry = registry.sub_registry_with_prefix("judge");
    let Metrics { turns, tokens, delay_s } = &shared.metrics;
    registry.register("turns", "Turns put to the judge, by result", turns.clone());
    registry.register("tokens", "Tokens spent", tokens.clone());
    registry.register("delay_seconds", "How long a call took", delay_s.clone());
    registry.register_collector(Box::new(LimiterGauges(shared.clone())));
}

/// The limiter's gauges. They change with time alone, so they are read at each scrape.
struct LimiterGauges(Arc<JudgeShared>);

impl Collector for LimiterGauges {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let gauges = {
            let now = self.0.started.elapsed();
            let limiter = self.0.limiter.lock();
            [
                ("calls", "Calls in flight.", f64::from(limiter.calls())),
                (
                    "tokens_left",
                    "Tokens left of the hourly limit.",
                    limiter.tokens_left(now) as f64,
                ),
                (
                    "pause_seconds",
                    "Time until calls resume.",
                    limiter.pause_left(now).as_secs_f64(),
                ),
                ("dead", "1 while the endpoint counts as dead.", f64::from(limiter.is_dead())),
            ]
        };
        for (name, help, value) in gauges {
            let gauge = ConstGauge::new(value);
            gauge.encode(encoder.encode_descriptor(name, help, None, gauge.metric_type())?)?;
        }
        Ok(())
    }
}

impl fmt::Debug for LimiterGauges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LimiterGauges")
    }
}
