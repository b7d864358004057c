//! Raw counts, from which every figure is worked out.

use std::time::Duration;

use gloam_netcode::{Mismatch, Reading};

use crate::histogram::Histogram;

/// What a snapshot's bits are spent on, in the order of [`Tally::bits`].
pub(crate) const BIT_USES: [&str; 5] = [
    "Tick, baseline and input receipt",
    "Own motion",
    "Stamina, danger, zone and portals",
    "Things that changed or left",
    "Things that came into view",
];

/// Totals over some clients and some time. Only time in a round counts, less its first 3 s.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Summed over clients.
    pub time: Duration,
    pub down_bytes: u64,
    pub up_bytes: u64,
    pub snapshots: u64,
    pub snapshot_bytes: u64,
    pub bits: [u64; BIT_USES.len()],
    pub ticks: u64,
    pub late_inputs: u64,
    /// Summed over snapshots.
    pub buffer_depth_ticks: i64,
    pub frames: u64,
    pub starved_frames: u64,
    pub corrections: u64,
    pub interruptions: u64,
    /// Bolts that hit a player on the shooter's screen, and those that did so on the server too.
    pub screen_hits: u64,
    pub confirmed_hits: u64,
    /// Confirmed hits that did no harm, since the victim was dead or safe by then.
    pub too_late_hits: u64,
    pub rtt_ms: Histogram,
    pub view_delay_ms: Histogram,
    pub correction_px: Histogram,
    pub longest_gap: Duration,
}

impl Tally {
    pub(crate) fn record(&mut self, reading: &Reading) {
        let bits = reading.bits;
        let bits =
            [bits.header, bits.own_motion, bits.values, bits.changed_things, bits.new_things];
        self.add_bits(bits.map(u64::from));
        self.snapshots += 1;
        self.snapshot_bytes += u64::from(reading.bytes);
        self.ticks += u64::from(reading.ticks);
        self.late_inputs += u64::from(reading.late_inputs);
        self.buffer_depth_ticks += i64::from(reading.buffer_depth_ticks);
        self.frames += u64::from(reading.frames);
        self.starved_frames += u64::from(reading.starved_frames);
        self.rtt_ms.record(in_ms(reading.round_trip), reading.ticks);
        self.view_delay_ms.record(in_ms(reading.view_delay), 1);
        self.longest_gap = self.longest_gap.max(reading.gap);
        match reading.mismatch {
            Some(Mismatch::Correction { px }) => {
                self.corrections += 1;
                self.correction_px.record(px.into(), 1);
            }
            Some(Mismatch::Interruption) => self.interruptions += 1,
            None => {}
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.add_bits(other.bits);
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
        self.rtt_ms.add(&other.rtt_ms);
        self.view_delay_ms.add(&other.view_delay_ms);
        self.correction_px.add(&other.correction_px);
        self.longest_gap = self.longest_gap.max(other.longest_gap);
    }

    fn add_bits(&mut self, bits: [u64; BIT_USES.len()]) {
        for (total, bits) in self.bits.iter_mut().zip(bits) {
            *total += bits;
        }
    }

    /// A count as a rate for one client.
    pub fn per_second(&self, count: u64) -> f64 {
        ratio(count as f64, self.time.as_secs_f64())
    }

    pub fn per_snapshot(&self, total: f64) -> f64 {
        ratio(total, self.snapshots as f64)
    }

    pub fn late_inputs_pct(&self) -> f64 {
        100.0 * ratio(self.late_inputs as f64, self.ticks as f64).min(1.0)
    }

    pub fn pct_of_screen_hits(&self, hits: u64) -> f64 {
        100.0 * ratio(hits as f64, self.screen_hits as f64)
    }

    pub fn starved_frames_pct(&self) -> f64 {
        100.0 * ratio(self.starved_frames as f64, self.frames as f64)
    }
}

/// Zero when nothing was measured, since JSON has no NaN.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

pub(crate) fn in_ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
