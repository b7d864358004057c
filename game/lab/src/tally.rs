//! Raw counts, from which every figure is worked out.

use std::time::Duration;

use gloam_client::figures::{Finding, MissCause, ScreenReading};
use gloam_netcode::{FieldBits, Mismatch, SnapshotStats};
use gloam_rules::TICK_HZ;
use gloam_rules::verdict::HazardKind;

use crate::histogram::Histogram;
use crate::screen::FrameBatch;

/// What a snapshot's bits are spent on, in the order of [`Tally::bits`].
pub(crate) const BIT_USES: [&str; 5] = [
    "Tick, baseline and input receipt",
    "Own motion",
    "Own state, clock and score",
    "Things that changed or left",
    "Things that came into view",
];

/// How one kind of hazard looked to its victims, against what the server ruled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HazardTally {
    /// How often the hazard did harm. `dodged` counts the times among those that it had missed on
    /// the victim's screen.
    pub harms: u64,
    pub dodged: u64,
    /// How often the hazard hit on the victim's screen. `phantoms` counts the times among those
    /// that the server judged a miss.
    pub touches: u64,
    pub phantoms: u64,
    /// The phantoms that someone else stopped. `guessed` counts those that were tested against an
    /// extrapolated position.
    pub blocked: u64,
    pub guessed: u64,
}

impl HazardTally {
    fn add(&mut self, other: &Self) {
        self.harms += other.harms;
        self.dodged += other.dodged;
        self.touches += other.touches;
        self.phantoms += other.phantoms;
        self.blocked += other.blocked;
        self.guessed += other.guessed;
    }

    pub fn dodged_pct(&self) -> f64 {
        pct(self.dodged, self.harms)
    }

    pub fn phantom_pct(&self) -> f64 {
        pct(self.phantoms, self.touches)
    }
}

/// Totals over some clients and some time. Only time in a round counts, without the round's first 3
/// s.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// The time measured, summed over clients.
    pub time: Duration,
    pub down_bytes: u64,
    pub up_bytes: u64,
    pub snapshots: u64,
    pub snapshot_bytes: u64,
    pub bits: [u64; BIT_USES.len()],
    pub field_bits: FieldBits<u64>,
    pub ticks: u64,
    pub late_inputs: u64,
    /// The depth of the server's input buffer, summed over snapshots.
    pub buffer_depth_ticks: i64,
    pub frames: u64,
    pub starved_frames: u64,
    pub held_frames: u64,
    pub jumps: u64,
    pub corrections: u64,
    pub interruptions: u64,
    /// Bolts that hit a player on the shooter's screen. `confirmed_hits` counts those that hit on
    /// the server too.
    pub screen_hits: u64,
    pub confirmed_hits: u64,
    /// Confirmed hits that did no harm, since the victim was dead or safe by then.
    pub too_late_hits: u64,
    /// Bolts that hit a player on the server. `unseen_hits` counts those that had missed on the
    /// shooter's screen.
    pub server_hits: u64,
    pub unseen_hits: u64,
    /// The same hits as `screen_hits`, but counted for the victim.
    pub hits_taken: u64,
    pub confirmed_hits_taken: u64,
    /// Screen hits that did damage.
    pub harmful_hits: u64,
    /// Harm from bolts that had flown far, counted for the victims.
    pub far_hits_taken: u64,
    pub sidesteps: u64,
    pub bolts: HazardTally,
    pub chains: HazardTally,
    pub monsters: HazardTally,
    /// How often another player was drawn in two consecutive frames. `stutters` counts the times
    /// among those that they stuttered.
    pub strides: u64,
    pub stutters: u64,
    pub kills: u64,
    pub deaths: u64,
    pub world_age_ms: Histogram,
    pub warning_ms: Histogram,
    pub jump_px: Histogram,
    pub others_error_px: Histogram,
    pub hit_behind_px: Histogram,
    pub rtt_ms: Histogram,
    pub view_delay_ms: Histogram,
    pub correction_px: Histogram,
    pub longest_gap: Duration,
    /// Whether screen hits, kills and deaths were being counted.
    pub counts_shots: bool,
    /// Whether screen hits were being compared with the server's.
    pub has_verdicts: bool,
    /// Whether it was known which screen hits did damage.
    pub counts_harm: bool,
}

impl Tally {
    pub(crate) fn record(&mut self, stats: &SnapshotStats) {
        let bits = stats.bits;
        let bits =
            [bits.header, bits.own_motion, bits.values, bits.changed_things, bits.new_things];
        self.add_bits(bits.map(u64::from));
        self.field_bits.add(&stats.bits.by_field);
        self.snapshots += 1;
        self.snapshot_bytes += u64::from(stats.bytes);
        self.ticks += u64::from(stats.ticks);
        self.late_inputs += u64::from(stats.late_inputs);
        self.buffer_depth_ticks += i64::from(stats.buffer_depth_ticks);
        self.record_jump(stats.jump_px);
        self.rtt_ms.record(in_ms(stats.round_trip), stats.ticks);
        self.view_delay_ms.record(in_ms(stats.view_delay), 1);
        self.longest_gap = self.longest_gap.max(stats.gap);
        match stats.mismatch {
            Some(Mismatch::Correction { px }) => {
                self.corrections += 1;
                self.correction_px.record(px.into(), 1);
            }
            Some(Mismatch::Interruption) => self.interruptions += 1,
            None => {}
        }
    }

    pub(crate) fn record_frame_batch(&mut self, frame_batch: &FrameBatch) {
        self.frames += frame_batch.frames;
        self.starved_frames += frame_batch.starved_frames;
        self.held_frames += frame_batch.held_frames;
        self.world_age_ms.add(&frame_batch.world_age_ms);
        self.record_jump(frame_batch.reconnect_jump_px);
    }

    pub(crate) fn record_reading(&mut self, reading: &ScreenReading) {
        if let Some(age_ms) = reading.world_age_ms {
            self.world_age_ms.record(age_ms.round(), 1);
        }
        reading.findings.iter().for_each(|&finding| self.record_finding(finding));
        reading.stutters.iter().for_each(|&is_stutter| self.record_stride(is_stutter));
        self.harmful_hits += u64::from(reading.harmful_hits);
    }

    pub(crate) fn record_finding(&mut self, finding: Finding) {
        match finding {
            Finding::Harm { kind, was_dodged, warning } => {
                let counts = self.hazard_mut(kind);
                counts.harms += 1;
                counts.dodged += u64::from(was_dodged);
                if kind == HazardKind::Bolt {
                    self.warning_ms.record(in_ms(warning).round(), 1);
                }
            }
            Finding::Touch { kind, miss } => {
                let counts = self.hazard_mut(kind);
                counts.touches += 1;
                counts.phantoms += u64::from(miss.is_some());
                counts.blocked += u64::from(miss == Some(MissCause::Blocked));
                counts.guessed += u64::from(miss == Some(MissCause::Guessed));
            }
        }
    }

    fn hazard_mut(&mut self, kind: HazardKind) -> &mut HazardTally {
        match kind {
            HazardKind::Bolt => &mut self.bolts,
            HazardKind::Chain => &mut self.chains,
            HazardKind::Monster => &mut self.monsters,
        }
    }

    pub(crate) fn record_stride(&mut self, is_stutter: bool) {
        self.strides += 1;
        self.stutters += u64::from(is_stutter);
    }

    /// Counts a gap that no snapshot ended, and which no snapshot's statistics have therefore
    /// reported.
    pub(crate) fn record_silence(&mut self, silence: Duration) {
        /// In a shorter silence, inputs may well be arriving.
        const DEAD_AFTER: Duration = Duration::from_secs(1);
        let ticks = if silence > DEAD_AFTER { (silence * TICK_HZ).as_secs() } else { 0 };
        self.ticks += ticks;
        self.late_inputs += ticks;
        self.longest_gap = self.longest_gap.max(silence);
    }

    pub(crate) fn record_jump(&mut self, jump_px: Option<f32>) {
        if let Some(px) = jump_px {
            self.jumps += 1;
            self.jump_px.record(px.into(), 1);
        }
    }

    pub fn sum<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        parts.into_iter().for_each(|part| total.add(part));
        total
    }

    pub fn add(&mut self, other: &Self) {
        self.add_bits(other.bits);
        self.field_bits.add(&other.field_bits);
        self.time += other.time;
        self.down_bytes += other.down_bytes;
        self.up_bytes += other.up_bytes;
        self.snapshots += other.snapshots;
        self.snapshot_bytes += other.snapshot_bytes;
        self.ticks += other.ticks;
        self.late_inputs += other.late_inputs;
        self.buffer_depth_ticks += other.buffer_depth_ticks;
        self.frames += other.frames;
        self.starved_frames += other.starved_frames;
        self.corrections += other.corrections;
        self.interruptions += other.interruptions;
        self.screen_hits += other.screen_hits;
        self.confirmed_hits += other.confirmed_hits;
        self.too_late_hits += other.too_late_hits;
        self.held_frames += other.held_frames;
        self.jumps += other.jumps;
        self.server_hits += other.server_hits;
        self.unseen_hits += other.unseen_hits;
        self.hits_taken += other.hits_taken;
        self.confirmed_hits_taken += other.confirmed_hits_taken;
        self.harmful_hits += other.harmful_hits;
        self.far_hits_taken += other.far_hits_taken;
        self.sidesteps += other.sidesteps;
        self.bolts.add(&other.bolts);
        self.chains.add(&other.chains);
        self.monsters.add(&other.monsters);
        self.strides += other.strides;
        self.stutters += other.stutters;
        self.world_age_ms.add(&other.world_age_ms);
        self.warning_ms.add(&other.warning_ms);
        self.kills += other.kills;
        self.deaths += other.deaths;
        self.jump_px.add(&other.jump_px);
        self.others_error_px.add(&other.others_error_px);
        self.hit_behind_px.add(&other.hit_behind_px);
        self.rtt_ms.add(&other.rtt_ms);
        self.view_delay_ms.add(&other.view_delay_ms);
        self.correction_px.add(&other.correction_px);
        self.longest_gap = self.longest_gap.max(other.longest_gap);
        self.counts_shots |= other.counts_shots;
        self.has_verdicts |= other.has_verdicts;
        self.counts_harm |= other.counts_harm;
    }

    fn add_bits(&mut self, bits: [u64; BIT_USES.len()]) {
        for (total, bits) in self.bits.iter_mut().zip(bits) {
            *total += bits;
        }
    }

    /// Converts a count to a rate for one client.
    pub fn per_second(&self, count: u64) -> f64 {
        ratio(count as f64, self.time.as_secs_f64())
    }

    pub fn per_snapshot(&self, total: f64) -> f64 {
        ratio(total, self.snapshots as f64)
    }

    pub fn late_inputs_pct(&self) -> f64 {
        pct(self.late_inputs, self.ticks).min(100.0)
    }

    pub fn starved_frames_pct(&self) -> f64 {
        pct(self.starved_frames, self.frames)
    }

    pub fn held_pct(&self) -> f64 {
        pct(self.held_frames, self.frames)
    }
}

pub(crate) fn pct(part: u64, whole: u64) -> f64 {
    100.0 * ratio(part as f64, whole as f64)
}

/// Divides, and returns zero when nothing was measured, since JSON has no NaN.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

pub(crate) fn in_ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
