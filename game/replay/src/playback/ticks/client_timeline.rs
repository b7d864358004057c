//! Works out what the link did to a player, from what their client told the host.
//!
//! Every time here is on the player's own clock, in ticks. A client sends the input for a tick as
//! that tick ends, so its stamps of sent inputs convert its milliseconds to that clock.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;
use std::time::Duration;

use gloam_netcode::transport::PathState;
use gloam_netcode::{SnapshotStats, Stamp, Tick};
use gloam_rules::TICK_HZ;

use super::tick_log::{SentTick, TickLog};

/// A client that had waited this long for a snapshot would have lost its connection.
const MAX_SNAPSHOT_AGE_TICKS: f64 = 12.0 * TICK_HZ as f64;
/// If the client reported no arrivals, each snapshot's age on arrival is taken to be the round trip
/// plus this.
const DEFAULT_EXTRA_AGE_TICKS: f64 = 1.0;
/// If inputs have stopped for this long, snapshots that the client did not report count as lost.
const SILENCE_TICKS: i64 = TICK_HZ as i64;
/// The view lag is reported in quarter ticks. The lag that frames use moves toward the reported one
/// at this rate, so that nothing jumps.
const MAX_LAG_CHANGE_PER_FRAME_TICKS: f64 = 0.05;

/// A snapshot that reached the client.
#[derive(Clone, Copy)]
struct Arrival {
    /// Its index among the log's ticks.
    index: usize,
    own_ticks: f64,
}

/// An input that the client says that it sent.
struct SentInput {
    ticks: i64,
    is_lost: bool,
}

/// The state of the player's client in one frame. Move it on with [`advance`](Self::advance).
pub(super) struct ClientTimeline<'a> {
    ticks: &'a [SentTick<'a>],
    /// These three queues hold what has yet to happen, earliest first.
    arrivals: VecDeque<Arrival>,
    inputs: VecDeque<SentInput>,
    holds: VecDeque<Range<i64>>,
    /// The index of the tick that supplies the view lag: the first whose command is not in the
    /// player's past.
    lag_index: usize,
    lag_ticks: f64,
    newest: Arrival,
    own_ticks: f64,
    /// The time at which other things are drawn.
    pub shown_ticks: f64,
    /// The path as the client measures it.
    pub path: PathState,
}

impl<'a> ClientTimeline<'a> {
    /// The log must have a tick.
    pub fn new(log: &'a TickLog) -> Self {
        let mut arrivals = arrivals(log);
        // The first snapshot makes the first frame, whenever it arrived.
        arrivals.pop_front_if(|arrival| arrival.index == 0);
        let first_with_input = log.ticks.iter().find(|tick| tick.link.has_input);
        Self {
            ticks: &log.ticks,
            arrivals,
            inputs: sent_inputs(log),
            holds: holds(&log.ticks),
            lag_index: 0,
            lag_ticks: first_with_input.map_or(0.0, view_lag_ticks),
            newest: Arrival { index: 0, own_ticks: 0.0 },
            own_ticks: 0.0,
            shown_ticks: 0.0,
            path: PathState::default(),
        }
    }

    /// The newest snapshot that has arrived.
    pub fn newest(&self) -> &'a SentTick<'a> {
        &self.ticks[self.newest.index]
    }

    pub fn is_starved(&self) -> bool {
        self.shown_ticks > self.newest().ticks as f64
    }

    /// Whether the player's own movement is waiting for the link.
    pub fn is_held(&self) -> bool {
        self.holds.front().is_some_and(|hold| hold.start as f64 <= self.own_ticks)
    }

    /// Moves on to the next frame. `on_snapshot` is called for each snapshot that has arrived since.
    pub fn advance(&mut self, own_ticks: f64, mut on_snapshot: impl FnMut(SnapshotStats)) {
        self.own_ticks = own_ticks;
        self.follow_view_lag();
        self.shown_ticks = (own_ticks - self.lag_ticks).max(0.0);
        while let Some(arrival) = self.arrivals.pop_front_if(|next| next.own_ticks <= own_ticks) {
            on_snapshot(self.stats_of(arrival));
            self.newest = arrival;
        }
        while self.holds.pop_front_if(|hold| hold.end as f64 <= own_ticks).is_some() {}
        while let Some(input) = self.inputs.pop_front_if(|next| next.ticks as f64 <= own_ticks) {
            self.path.sent_packets += 1;
            self.path.lost_packets += u64::from(input.is_lost);
        }
        let link = &self.newest().link;
        self.path.round_trip = link.round_trip;
        self.path.sent_bytes = link.up_bytes;
        self.path.received_bytes = link.down_bytes;
    }

    fn follow_view_lag(&mut self) {
        let is_past =
            |tick: &SentTick| tick.client_ticks().is_none_or(|at| (at as f64) < self.own_ticks);
        while self.ticks.get(self.lag_index).is_some_and(is_past) {
            self.lag_index += 1;
        }
        if let Some(tick) = self.ticks.get(self.lag_index) {
            let change = view_lag_ticks(tick) - self.lag_ticks;
            self.lag_ticks +=
                change.clamp(-MAX_LAG_CHANGE_PER_FRAME_TICKS, MAX_LAG_CHANGE_PER_FRAME_TICKS);
        }
    }

    fn stats_of(&self, arrival: Arrival) -> SnapshotStats {
        let previous = self.newest();
        let tick = &self.ticks[arrival.index];
        SnapshotStats {
            gap: duration_of(arrival.own_ticks - self.newest.own_ticks),
            ticks: (tick.ticks - previous.ticks) as u32,
            bytes: tick.link.snapshot_bytes,
            round_trip: tick.link.round_trip,
            view_delay: duration_of(tick.ticks as f64 + self.lag_ticks - arrival.own_ticks),
            buffer_depth_ticks: tick.link.buffer_depth_ticks,
            late_inputs: tick.link.late_inputs.wrapping_sub(previous.link.late_inputs),
            ..SnapshotStats::default()
        }
    }
}

fn view_lag_ticks(tick: &SentTick) -> f64 {
    f64::from(tick.link.view_lag_quarter_ticks) / 4.0
}

fn duration_of(ticks: f64) -> Duration {
    Duration::from_secs_f64(ticks.max(0.0) / f64::from(TICK_HZ))
}

/// The snapshots that reached the client, in order.
///
/// The client's reports miss the first and the last seconds. A snapshot that they do not cover is
/// taken to have been as old on arrival as the nearest that they do.
fn arrivals(log: &TickLog) -> VecDeque<Arrival> {
    let reported_ages = reported_ages(log);
    let reported_range = reported_ages.first_key_value().zip(reported_ages.last_key_value());
    let mut arrivals = VecDeque::new();
    for (index, tick) in log.ticks.iter().enumerate() {
        let is_silent = tick.client_ticks().is_some_and(|at| at < tick.ticks - SILENCE_TICKS);
        let age_ticks = match reported_range {
            Some(((&first, &first_age), _)) if tick.ticks < first => Some(first_age),
            Some((_, (&last, _))) if tick.ticks <= last => reported_ages.get(&tick.ticks).copied(),
            _ if is_silent => None,
            Some((_, (_, &last_age))) => Some(last_age),
            None => {
                let round_trip_ticks = tick.link.round_trip.as_secs_f64() * f64::from(TICK_HZ);
                Some(round_trip_ticks + DEFAULT_EXTRA_AGE_TICKS)
            }
        };
        if let Some(age_ticks) = age_ticks {
            let own_ticks = tick.ticks as f64 + age_ticks.clamp(0.0, MAX_SNAPSHOT_AGE_TICKS);
            arrivals.push_back(Arrival { index, own_ticks });
        }
    }
    arrivals
}

/// For each snapshot that the client reported, how far its own time was past the snapshot's tick on
/// arrival. A snapshot that a later one overtook is left out, because a client discards it.
fn reported_ages(log: &TickLog) -> BTreeMap<i64, f64> {
    let sent = &log.stamps.client.sent;
    let ms_between = |from: &Stamp, to: &Stamp| to.at_ms.wrapping_sub(from.at_ms).cast_signed();
    let mut ages = BTreeMap::new();
    for arrival in &log.stamps.client.arrived {
        let ticks = i64::from(arrival.tick - log.first_tick);
        let is_overtaken = ages.last_key_value().is_some_and(|(&newest, _)| ticks <= newest);
        let sent_before = sent.partition_point(|input| ms_between(input, arrival) >= 0);
        if let Some(input) = sent[..sent_before].last()
            && !is_overtaken
        {
            let ticks_since_input =
                f64::from(ms_between(input, arrival)) * f64::from(TICK_HZ) / 1e3;
            ages.insert(ticks, f64::from(input.tick - arrival.tick) + ticks_since_input);
        }
    }
    ages
}

fn sent_inputs(log: &TickLog) -> VecDeque<SentInput> {
    let arrived: HashSet<u32> =
        log.stamps.server.arrived.iter().map(|stamp| stamp.tick.0).collect();
    let sent_input = |tick: Tick| SentInput {
        ticks: (tick - log.first_tick).into(),
        is_lost: !arrived.contains(&tick.0),
    };
    log.stamps.client.sent.iter().map(|stamp| sent_input(stamp.tick)).collect()
}

/// The times for which the client waited for the link. Each input says how many ticks its client has
/// forfeited, and any new ones are taken to be the last before that input.
fn holds(ticks: &[SentTick]) -> VecDeque<Range<i64>> {
    let mut holds = VecDeque::new();
    // The first input's forfeited ticks are not a wait. They are how far ahead the client's clock
    // started.
    let mut forfeited_before = None;
    for tick in ticks {
        let Some(client_ticks) = tick.client_ticks() else { continue };
        let forfeited = i64::from(tick.link.client_forfeited_ticks);
        let new_ticks = forfeited - forfeited_before.unwrap_or(forfeited);
        if new_ticks > 0 {
            holds.push_back(client_ticks - new_ticks..client_ticks);
        }
        forfeited_before = Some(forfeited);
    }
    holds
}
