//! Measures one screen from nothing but its frames, which is all that a replay or the net graph has.
//!
//! The lab can look into the server. This meter instead takes the server's verdicts from the
//! snapshots, and takes another player's true path from the snapshots that arrive later.

use std::collections::{BTreeMap, VecDeque};

use gloam_netcode::push_bounded;
use gloam_rules::ThingId;
use gloam_rules::verdict::{HazardKind, Judgement, Verdict};

use super::drawn_frame::{DrawnFrame, world_age_ms};
use super::hazard_watch::{Finding, HazardWatch};
use super::strides::{Stride, Strides};
use crate::client_frame::ClientFrame;
use crate::modes::robots::{HarmCounts, Raid};
use crate::pixels::{PointPx, between};

/// A *stride* is another player's movement from one frame to the next. This limit holds a second of
/// 15 players' strides at 240 frames a second. Older ones are not judged.
const MAX_WAITING_STRIDES: usize = 4096;
const REMEMBERED_SNAPSHOTS: usize = 32;

/// What one frame adds to the measurements.
#[derive(Debug, Default)]
pub struct ScreenReading {
    pub world_age_ms: Option<f64>,
    /// Only bolts have findings here, because snapshots carry no verdicts on other hazards.
    pub findings: Vec<Finding>,
    /// For each stride of another player that could be judged, whether it was a stutter.
    pub stutters: Vec<bool>,
    /// How much the counts of the same names in [`HarmCounts`] have grown.
    pub screen_hits: u32,
    pub harmful_hits: u32,
}

/// A player's position in one snapshot.
#[derive(Clone, Copy)]
struct Sample {
    ticks: f64,
    position_px: PointPx,
}

#[derive(Default)]
pub struct ScreenMeter {
    hazards: HazardWatch,
    /// The counts in the previous frame.
    harm: Option<HarmCounts>,
    strides: Strides,
    /// The strides that cannot be judged until a later snapshot has arrived, oldest first.
    waiting: VecDeque<Stride>,
    /// For each player who is drawn, their positions in the recent snapshots, oldest first.
    true_paths: BTreeMap<ThingId, VecDeque<Sample>>,
}

impl ScreenMeter {
    /// Call this for each frame, in order.
    pub fn read(&mut self, frame: &ClientFrame) -> ScreenReading {
        let Some(drawn) = DrawnFrame::of(frame) else {
            *self = Self::default();
            return ScreenReading::default();
        };
        let mut reading = ScreenReading {
            world_age_ms: frame.status.as_ref().map(world_age_ms),
            stutters: self.judge_strides(&drawn),
            ..ScreenReading::default()
        };
        let Some(harm) = frame.round::<Raid>().and_then(|raid| raid.harm) else { return reading };
        let previous = self.harm.unwrap_or(harm);
        self.harm = Some(harm);
        reading.screen_hits = harm.screen_hits.saturating_sub(previous.screen_hits);
        reading.harmful_hits = harm.harmful_hits.saturating_sub(previous.harmful_hits);
        for hazard in harm.wounds_since(&previous) {
            // A snapshot does not say whether a heavy bolt hit directly, so the wider reach is assumed.
            let judgement = Judgement::Splashed;
            let verdict = Verdict { player: drawn.seat, hazard, kind: HazardKind::Bolt, judgement };
            self.hazards.note_verdict(drawn.elapsed_ticks, verdict);
        }
        reading.findings = self.hazards.note_frame(&drawn);
        reading
    }

    /// Returns, for each stride that can now be judged, whether it was a stutter.
    fn judge_strides(&mut self, frame: &DrawnFrame) -> Vec<bool> {
        self.true_paths.retain(|id, _| frame.others.iter().any(|player| player.id == *id));
        for player in &frame.others {
            let path = self.true_paths.entry(player.id).or_default();
            if let Some(position_px) = player.newest_px
                && path.back().is_none_or(|newest| newest.ticks < frame.newest_ticks)
            {
                push_bounded(
                    path,
                    REMEMBERED_SNAPSHOTS,
                    Sample { ticks: frame.newest_ticks, position_px },
                );
            }
        }
        for stride in self.strides.advance(frame) {
            push_bounded(&mut self.waiting, MAX_WAITING_STRIDES, stride);
        }
        let mut stutters = Vec::new();
        let is_covered = |stride: &mut Stride| {
            let [_, end_ticks] = stride.shown_ticks;
            end_ticks < frame.newest_ticks
        };
        while let Some(stride) = self.waiting.pop_front_if(is_covered) {
            let true_px = stride.shown_ticks.map(|ticks| self.true_position_px(stride.id, ticks));
            if let [Some(from_px), Some(to_px)] = true_px {
                stutters.push(stride.is_stutter([from_px, to_px]));
            }
        }
        stutters
    }

    /// Interpolates a player's position between the two snapshots around a time.
    fn true_position_px(&self, id: ThingId, ticks: f64) -> Option<PointPx> {
        let path = self.true_paths.get(&id)?;
        let later = path.partition_point(|sample| sample.ticks <= ticks);
        let from = path.get(later.checked_sub(1)?)?;
        let to = path.get(later)?;
        let share = (ticks - from.ticks) / (to.ticks - from.ticks);
        Some(between(from.position_px, to.position_px, share as f32))
    }
}
