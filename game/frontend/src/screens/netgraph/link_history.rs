//! The net graph's figures for the last few seconds, in time slices of equal length.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_client::figures::{Finding, ScreenReading};
use gloam_client::robots::HitCounts;
use gloam_netcode::transport::PathState;
use gloam_netcode::{FrameStatus, Mismatch, SnapshotStats};
use gloam_rules::TICK_HZ;

const SLICE: Duration = Duration::from_millis(200);
pub const SLICES: usize = 50;
/// A hit whose damage is not confirmed within this many slices counts as harmless.
const VERDICT_SLICES: usize = 6;
/// The most hits that are counted in one frame, since a replay file could claim any number.
const MAX_UNCONFIRMED_HITS: u32 = 16;

/// A mean, kept as its two sums so that slices can be pooled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mean {
    total: f32,
    weight: f32,
}

impl Mean {
    fn add(&mut self, total: f32, weight: f32) {
        self.total += total;
        self.weight += weight;
    }

    pub fn value(self) -> Option<f32> {
        (self.weight > 0.0).then(|| self.total / self.weight)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    RoundTripMs,
    JitterMs,
    LossUpPct,
    LossDownPct,
    UpBytesPerS,
    DownBytesPerS,
    BufferTicks,
    ViewDelayMs,
    LateInputsPct,
    CorrectionsPerMin,
    JumpsPerMin,
    JumpPx,
    HeldPct,
    OthersErrorPx,
    WorldAgeMs,
    StutterPct,
    DodgedHitsPct,
    PhantomHitsPct,
    WarningMs,
    HarmfulHitsPct,
    UnseenHitsPct,
}

#[derive(Clone, Copy, Default)]
struct Slice([Mean; Figure::UnseenHitsPct as usize + 1]);

impl Slice {
    fn add(&mut self, figure: Figure, total: f32, weight: f32) {
        self.0[figure as usize].add(total, weight);
    }
}

#[derive(Default)]
pub struct LinkHistory {
    /// The finished slices, oldest first.
    slices: VecDeque<Slice>,
    filling: Slice,
    /// When the slice being filled began, and the connection's totals at that time.
    start: Option<(Duration, PathState)>,
    hits: HitCounts,
    /// For each hit on screen that is not known to have done damage, how many slices ago it was.
    unconfirmed_hits: VecDeque<usize>,
}

impl LinkHistory {
    pub fn note_snapshot(&mut self, stats: &SnapshotStats) {
        let slice = &mut self.filling;
        let ticks = stats.ticks as f32;
        if !stats.gap.is_zero() {
            let due_ms = ticks * 1000.0 / TICK_HZ as f32;
            slice.add(Figure::JitterMs, (ms(stats.gap) - due_ms).abs(), 1.0);
            slice.add(Figure::LossDownPct, (ticks - 1.0).max(0.0) * 100.0, ticks);
        }
        slice.add(Figure::BufferTicks, stats.buffer_depth_ticks as f32, 1.0);
        slice.add(Figure::ViewDelayMs, ms(stats.view_delay), 1.0);
        slice.add(Figure::LateInputsPct, stats.late_inputs as f32 * 100.0, ticks);
        let minutes = ticks / (60 * TICK_HZ) as f32;
        let is_correction = matches!(stats.mismatch, Some(Mismatch::Correction { .. }));
        slice.add(Figure::CorrectionsPerMin, is_correction.into(), minutes);
        slice.add(Figure::JumpsPerMin, stats.jump_px.is_some().into(), minutes);
        if let Some(px) = stats.jump_px {
            slice.add(Figure::JumpPx, px, 1.0);
        }
        if stats.others_shift_px > 0.0 {
            slice.add(Figure::OthersErrorPx, stats.others_shift_px, 1.0);
        }
    }

    pub fn note_frame(&mut self, status: FrameStatus) {
        self.filling.add(Figure::HeldPct, f32::from(status.held) * 100.0, 1.0);
    }

    pub fn note_screen(&mut self, reading: &ScreenReading) {
        let slice = &mut self.filling;
        let as_pct = |is_so: bool| f32::from(is_so) * 100.0;
        if let Some(age_ms) = reading.world_age_ms {
            slice.add(Figure::WorldAgeMs, age_ms as f32, 1.0);
        }
        for &is_stutter in &reading.stutters {
            slice.add(Figure::StutterPct, as_pct(is_stutter), 1.0);
        }
        for finding in &reading.findings {
            match *finding {
                Finding::Harm { was_dodged, warning, .. } => {
                    slice.add(Figure::DodgedHitsPct, as_pct(was_dodged), 1.0);
                    slice.add(Figure::WarningMs, ms(warning), 1.0);
                }
                Finding::Touch { miss, .. } => {
                    slice.add(Figure::PhantomHitsPct, as_pct(miss.is_some()), 1.0);
                }
            }
        }
        // A hit is counted when its verdict comes, or once that is overdue.
        self.unconfirmed_hits.extend((0..reading.screen_hits.min(MAX_UNCONFIRMED_HITS)).map(|_| 0));
        for _ in 0..reading.harmful_hits.min(MAX_UNCONFIRMED_HITS) {
            if self.unconfirmed_hits.pop_back().is_some() {
                slice.add(Figure::HarmfulHitsPct, 100.0, 1.0);
            }
        }
    }

    /// Takes a match's running totals.
    pub fn note_hits(&mut self, hits: HitCounts) {
        let before = std::mem::replace(&mut self.hits, hits);
        let unseen = hits.unseen.saturating_sub(before.unseen) as f32;
        let judged = hits.judged.saturating_sub(before.judged) as f32;
        self.filling.add(Figure::UnseenHitsPct, unseen * 100.0, judged);
    }

    /// Takes the connection's running totals, and ends a slice when it is due.
    pub fn note_totals(&mut self, now: Duration, totals: PathState) {
        let (began, before) = *self.start.get_or_insert((now, totals));
        if now < began || totals.sent_packets < before.sent_packets {
            // This is a new connection.
            *self = Self::default();
            return;
        }
        if now.as_millis() / SLICE.as_millis() == began.as_millis() / SLICE.as_millis() {
            return;
        }
        let seconds = (now - began).as_secs_f32();
        let since =
            |count: fn(&PathState) -> u64| count(&totals).saturating_sub(count(&before)) as f32;
        let mut slice = std::mem::take(&mut self.filling);
        self.unconfirmed_hits.iter_mut().for_each(|slices| *slices += 1);
        while self.unconfirmed_hits.pop_front_if(|slices| *slices > VERDICT_SLICES).is_some() {
            slice.add(Figure::HarmfulHitsPct, 0.0, 1.0);
        }
        slice.add(Figure::RoundTripMs, ms(totals.round_trip), 1.0);
        slice.add(
            Figure::LossUpPct,
            since(|all| all.lost_packets) * 100.0,
            since(|all| all.sent_packets),
        );
        slice.add(Figure::UpBytesPerS, since(|all| all.sent_bytes), seconds);
        slice.add(Figure::DownBytesPerS, since(|all| all.received_bytes), seconds);
        if self.slices.len() == SLICES {
            self.slices.pop_front();
        }
        self.slices.push_back(slice);
        self.start = Some((now, totals));
    }

    /// One value for each slice, newest first.
    pub fn series(&self, figure: Figure) -> impl Iterator<Item = Option<f32>> + Clone {
        self.slices.iter().rev().map(move |slice| slice.0[figure as usize].value())
    }

    /// The mean over the newest `slices`.
    pub fn mean(&self, figure: Figure, slices: usize) -> Option<f32> {
        let mut pooled = Mean::default();
        for Mean { total, weight } in
            self.slices.iter().rev().take(slices).map(|slice| slice.0[figure as usize])
        {
            pooled.add(total, weight);
        }
        pooled.value()
    }
}

fn ms(duration: Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_follow_from_snapshots_and_totals() {
        let mut history = LinkHistory::default();
        let mut totals = PathState::default();
        history.note_totals(Duration::ZERO, totals);
        let on_time = SnapshotStats {
            gap: Duration::from_secs(1) / TICK_HZ,
            ticks: 1,
            ..SnapshotStats::default()
        };
        let mismatch = Some(Mismatch::Correction { px: 6.0 });
        let after_a_loss = SnapshotStats {
            gap: on_time.gap * 2 + Duration::from_millis(9),
            ticks: 2,
            mismatch,
            late_inputs: 1,
            ..on_time
        };
        let interrupted = SnapshotStats {
            mismatch: Some(Mismatch::Interruption),
            jump_px: Some(9.0),
            others_shift_px: 5.0,
            ..on_time
        };
        history.note_hits(HitCounts { judged: 4, unseen: 1 });
        let harm = |was_dodged, ms| Finding::Harm {
            kind: gloam_rules::verdict::HazardKind::Bolt,
            was_dodged,
            warning: Duration::from_millis(ms),
        };
        history.note_screen(&ScreenReading {
            world_age_ms: Some(140.0),
            findings: vec![harm(true, 100), harm(false, 300)],
            stutters: vec![true, false, false, false],
            screen_hits: 1,
            harmful_hits: 1,
        });
        for held in [true, false] {
            history.note_frame(FrameStatus { held, ..FrameStatus::default() });
        }
        for stats in [on_time, after_a_loss, interrupted] {
            history.note_snapshot(&stats);
        }
        totals.sent_packets = 10;
        totals.lost_packets = 1;
        totals.received_bytes = 400;
        history.note_totals(SLICE, totals);

        let expected = [
            (Figure::JitterMs, 3.0),
            (Figure::LossUpPct, 10.0),
            (Figure::LossDownPct, 25.0),
            (Figure::DownBytesPerS, 2000.0),
            (Figure::LateInputsPct, 25.0),
            (Figure::CorrectionsPerMin, 450.0),
            (Figure::JumpsPerMin, 450.0),
            (Figure::JumpPx, 9.0),
            (Figure::HeldPct, 50.0),
            (Figure::OthersErrorPx, 5.0),
            (Figure::UnseenHitsPct, 25.0),
            (Figure::WorldAgeMs, 140.0),
            (Figure::StutterPct, 25.0),
            (Figure::DodgedHitsPct, 50.0),
            (Figure::WarningMs, 200.0),
            (Figure::HarmfulHitsPct, 100.0),
        ];
        for (figure, value) in expected {
            assert_eq!(history.mean(figure, SLICES).map(f32::round), Some(value), "{figure:?}");
        }
        history.note_totals(SLICE * 2, PathState::default());
        assert_eq!(history.mean(Figure::JitterMs, SLICES), None, "a new connection starts afresh");
    }
}
