//! The figures of one screen from its frames alone, as a replay and the net graph have them.
//!
//! The server's verdicts are those that the snapshots tell, and another player's true path is the
//! one that later snapshots show.

use std::collections::{BTreeMap, VecDeque};

use gloam_netcode::push_bounded;
use gloam_rules::ThingId;
use gloam_rules::verdict::{HazardKind, Judgement, Verdict};

use super::{DrawnFrame, Finding, HazardWatch, Stride, Strides, world_age_ms};
use crate::plane::{PointPx, between};
use crate::robots::HarmCounts;
use crate::{ClientFrame, Raid};

/// Enough for a second of 15 players at 240 frames a second. Older strides are not judged.
const MAX_WAITING_STRIDES: usize = 4096;
const REMEMBERED_SNAPSHOTS: usize = 32;

/// What one frame adds to the figures.
#[derive(Debug, Default)]
pub struct ScreenReading {
    pub world_age_ms: Option<f64>,
    /// These are of bolts only.
    pub findings: Vec<Finding>,
    /// For each stride of another player that could be judged, whether it was a stutter.
    pub stutters: Vec<bool>,
    pub screen_hits: u32,
    pub harmful_hits: u32,
}

#[derive(Default)]
pub struct ScreenMeter {
    hazards: HazardWatch,
    harm: Option<HarmCounts>,
    strides: Strides,
    /// Strides whose moment no snapshot has reached yet, oldest first.
    waiting: VecDeque<Stride>,
    /// Where the snapshots had each player who is drawn, with their ticks, oldest first.
    told_paths: BTreeMap<ThingId, VecDeque<(f64, PointPx)>>,
}

impl ScreenMeter {
    /// Call it for each frame, in order.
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
        let before = self.harm.replace(harm).unwrap_or(harm);
        reading.screen_hits = harm.screen_hits.saturating_sub(before.screen_hits);
        reading.harmful_hits = harm.harmful_hits.saturating_sub(before.harmful_hits);
        for hazard in harm.wounds_since(&before) {
            // A snapshot does not say how a heavy bolt hurt, so its splash is taken as its reach.
            let judgement = Judgement::Splashed;
            let verdict = Verdict { player: drawn.seat, hazard, kind: HazardKind::Bolt, judgement };
            self.hazards.note_verdict(drawn.elapsed_ticks, verdict);
        }
        reading.findings = self.hazards.note_frame(&drawn);
        reading
    }

    fn judge_strides(&mut self, frame: &DrawnFrame) -> Vec<bool> {
        self.told_paths.retain(|id, _| frame.others.iter().any(|player| player.id == *id));
        for player in &frame.others {
            let path = self.told_paths.entry(player.id).or_default();
            if let Some(told_px) = player.newest_px
                && path.back().is_none_or(|(ticks, _)| *ticks < frame.newest_ticks)
            {
                push_bounded(path, REMEMBERED_SNAPSHOTS, (frame.newest_ticks, told_px));
            }
        }
        for stride in self.strides.advance(frame) {
            push_bounded(&mut self.waiting, MAX_WAITING_STRIDES, stride);
        }
        let mut stutters = Vec::new();
        let is_told = |stride: &mut Stride| stride.shown_ticks[1] < frame.newest_ticks;
        while let Some(stride) = self.waiting.pop_front_if(is_told) {
            let told_px = stride.shown_ticks.map(|ticks| self.told_px(stride.id, ticks));
            if let [Some(from_px), Some(to_px)] = told_px {
                stutters.push(stride.is_stutter([from_px, to_px]));
            }
        }
        stutters
    }

    fn told_px(&self, id: ThingId, ticks: f64) -> Option<PointPx> {
        let path = self.told_paths.get(&id)?;
        let later = path.partition_point(|(told_ticks, _)| *told_ticks <= ticks);
        let &(from_ticks, from_px) = path.get(later.checked_sub(1)?)?;
        let &(to_ticks, to_px) = path.get(later)?;
        Some(between(from_px, to_px, ((ticks - from_ticks) / (to_ticks - from_ticks)) as f32))
    }
}
