//! Compares what bolts, chains and monsters did on a player's screen with the server's verdicts.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_rules::ThingId;
use gloam_rules::units::secs;
use gloam_rules::verdict::{HazardKind, Judgement, Verdict};

use super::drawn_frame::{DrawnFrame, DrawnHazard};
use crate::plane::{PointPx, between, dot, length, minus};

/// The screen and the server are never further apart in time than this on one meeting. It is
/// counted on the snapshots' clock, which stands still in a stall.
const PATIENCE_TICKS: u32 = secs(2);
const MAX_VERDICTS: usize = 1024;
/// A thing that moved farther than this between two frames was put there, and passed nothing.
const MAX_SWEEP_PX: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// The server says that a hazard harmed the player.
    Harm {
        kind: HazardKind,
        /// It had stayed clear of their body on their screen, or had not been drawn.
        was_dodged: bool,
        /// From its first frame to its closest approach.
        warning: Duration,
    },
    /// A hazard came within its hit radius on screen, while the player could be hurt.
    Touch {
        kind: HazardKind,
        /// `None` if the server judged it a hit too.
        miss: Option<MissCause>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissCause {
    /// Someone else stopped it first.
    Blocked,
    /// The server tested a guess of the player's body, since their input was late.
    Guessed,
    Other,
}

/// One hazard, as the screen has drawn it. Ticks are those of the newest snapshot.
struct Sighting {
    kind: HazardKind,
    first_drawn_at: Duration,
    last_drawn_tick: u32,
    /// From the player to it, if the last frame drew it.
    offset_px: Option<PointPx>,
    closest_px: f32,
    closest_at: Duration,
    /// When it last overlapped the player's body with its hit radius, and with its splash.
    grazed_tick: Option<u32>,
    splashed_tick: Option<u32>,
    touched_tick: Option<u32>,
}

struct DatedVerdict {
    verdict: Verdict,
    elapsed_ticks: u32,
    is_counted: bool,
}

/// Give it each verdict before the frame that learns of it, and each frame in order.
#[derive(Default)]
pub struct HazardWatch {
    sightings: BTreeMap<ThingId, Sighting>,
    verdicts: VecDeque<DatedVerdict>,
    elapsed_ticks: u32,
    /// The last tick on which the player could not be hurt.
    safe_until_tick: u32,
}

impl HazardWatch {
    pub fn note_verdict(&mut self, elapsed_ticks: u32, verdict: Verdict) {
        let dated = DatedVerdict { verdict, elapsed_ticks, is_counted: false };
        push_bounded(&mut self.verdicts, MAX_VERDICTS, dated);
    }

    /// Gives what this frame settles.
    pub fn note_frame(&mut self, frame: &DrawnFrame) -> Vec<Finding> {
        if frame.elapsed_ticks < self.elapsed_ticks {
            // A new round uses the same ids again.
            *self = Self::default();
        }
        self.elapsed_ticks = frame.elapsed_ticks;
        if !frame.can_be_hurt {
            self.safe_until_tick = frame.elapsed_ticks.saturating_add(frame.grace_ticks);
        }
        let can_be_hurt = frame.can_be_hurt && frame.elapsed_ticks >= self.safe_until_tick;
        for (id, sighting) in &mut self.sightings {
            sighting.offset_px.take_if(|_| frame.hazards.iter().all(|drawn| drawn.id != *id));
        }
        for hazard in &frame.hazards {
            let sighting =
                self.sightings.entry(hazard.id).or_insert_with(|| Sighting::new(hazard, frame));
            sighting.follow(hazard, frame, can_be_hurt);
        }

        let mut findings = self.judge_harm();
        findings.extend(self.judge_touches());
        let now = self.elapsed_ticks;
        self.sightings.retain(|_, sighting| {
            sighting.touched_tick.is_some()
                || now.saturating_sub(sighting.last_drawn_tick) <= PATIENCE_TICKS
        });
        self.verdicts.retain(|dated| now.saturating_sub(dated.elapsed_ticks) <= 2 * PATIENCE_TICKS);
        findings
    }

    /// Counts the harm that the newest snapshot is the first to tell of.
    fn judge_harm(&mut self) -> Vec<Finding> {
        let now = self.elapsed_ticks;
        let mut findings = Vec::new();
        for dated in &mut self.verdicts {
            if dated.is_counted || dated.elapsed_ticks > now {
                continue;
            }
            dated.is_counted = true;
            let sighting = self.sightings.get(&dated.verdict.hazard);
            let reached_tick = match dated.verdict.judgement {
                Judgement::Struck => sighting.and_then(|sighting| sighting.grazed_tick),
                Judgement::Splashed => sighting.and_then(|sighting| sighting.splashed_tick),
                Judgement::Harmless | Judgement::Blocked | Judgement::Guessed => continue,
            };
            let was_seen = |tick: u32| tick.saturating_add(PATIENCE_TICKS) >= dated.elapsed_ticks;
            findings.push(Finding::Harm {
                kind: dated.verdict.kind,
                was_dodged: !reached_tick.is_some_and(was_seen),
                warning: sighting.map_or(Duration::ZERO, Sighting::warning),
            });
        }
        findings
    }

    /// Counts the touches whose verdicts have had time to come.
    fn judge_touches(&mut self) -> Vec<Finding> {
        let now = self.elapsed_ticks;
        let mut findings = Vec::new();
        for (id, sighting) in &mut self.sightings {
            if sighting.touched_tick.take_if(|tick| now - *tick > PATIENCE_TICKS).is_none() {
                continue;
            }
            let was_ruled = |judgement| {
                let mut verdicts = self.verdicts.iter().map(|dated| dated.verdict);
                verdicts.any(|verdict| verdict.hazard == *id && verdict.judgement == judgement)
            };
            let is_hit = [Judgement::Struck, Judgement::Splashed, Judgement::Harmless]
                .into_iter()
                .any(was_ruled);
            let cause = if was_ruled(Judgement::Guessed) {
                MissCause::Guessed
            } else if was_ruled(Judgement::Blocked) {
                MissCause::Blocked
            } else {
                MissCause::Other
            };
            findings.push(Finding::Touch { kind: sighting.kind, miss: (!is_hit).then_some(cause) });
        }
        findings
    }
}

impl Sighting {
    fn new(hazard: &DrawnHazard, frame: &DrawnFrame) -> Self {
        Self {
            kind: hazard.kind,
            first_drawn_at: frame.now,
            last_drawn_tick: frame.elapsed_ticks,
            offset_px: None,
            closest_px: f32::INFINITY,
            closest_at: frame.now,
            grazed_tick: None,
            splashed_tick: None,
            touched_tick: None,
        }
    }

    fn follow(&mut self, hazard: &DrawnHazard, frame: &DrawnFrame, can_be_hurt: bool) {
        let offset_px = minus(hazard.position_px, frame.position_px);
        let before_px = self.offset_px.replace(offset_px).unwrap_or(offset_px);
        let distance_px = closest_approach_px(before_px, offset_px);
        let tick = frame.elapsed_ticks;
        self.last_drawn_tick = tick;
        // A bolt that has struck rests a moment, in which the player may drift nearer to it.
        if distance_px < self.closest_px && self.closest_px > hazard.hit_px as f32 {
            self.closest_px = distance_px;
            self.closest_at = frame.now;
        }
        if distance_px <= hazard.hit_px as f32 + frame.body_radius_px {
            self.grazed_tick = Some(tick);
        }
        if distance_px <= hazard.splash_px.max(hazard.hit_px) as f32 + frame.body_radius_px {
            self.splashed_tick = Some(tick);
        }
        if distance_px <= hazard.hit_px as f32 && hazard.can_hurt && can_be_hurt {
            self.touched_tick.get_or_insert(tick);
        }
    }

    fn warning(&self) -> Duration {
        self.closest_at.saturating_sub(self.first_drawn_at)
    }
}

/// How near a thing came to the player between two frames, given its offset from them in each.
fn closest_approach_px(from: PointPx, to: PointPx) -> f32 {
    let way = minus(to, from);
    if !(f32::EPSILON..=MAX_SWEEP_PX).contains(&length(way)) {
        return length(to);
    }
    let share = (-dot(from, way) / dot(way, way)).clamp(0.0, 1.0);
    length(between(from, to, share))
}

#[cfg(test)]
mod tests {
    use gloam_netcode::FrameStatus;
    use gloam_rules::{Seat, Tuning};

    use super::*;

    const BOLT: ThingId = ThingId(20);

    /// A bolt passes a player at this distance on tick 10. Gives all that is found.
    fn findings(passes_px: f32, verdict: Option<(u32, Judgement)>) -> Vec<Finding> {
        let mut watch = HazardWatch::default();
        if let Some((tick, judgement)) = verdict {
            let kind = HazardKind::Bolt;
            watch.note_verdict(tick, Verdict { player: Seat(0), hazard: BOLT, kind, judgement });
        }
        let frame = |tick: u32| {
            let now = Duration::from_millis(u64::from(tick) * 33);
            let mut frame = DrawnFrame::blank(now, FrameStatus::default(), &Tuning::default());
            frame.elapsed_ticks = tick;
            frame.can_be_hurt = true;
            frame.hazards.extend((tick < 20).then_some(DrawnHazard {
                id: BOLT,
                kind: HazardKind::Bolt,
                position_px: [30.0 * tick as f32 - 300.0, passes_px],
                hit_px: 26,
                splash_px: 110,
                can_hurt: true,
            }));
            frame
        };
        (0..100).flat_map(|tick| watch.note_frame(&frame(tick))).collect()
    }

    #[test]
    fn a_hit_is_dodged_if_it_had_not_come_near_by_the_frame_that_told_of_it() {
        for (passes_px, tick, judgement, is_dodged) in [
            (39.0, 10, Judgement::Struck, false),
            (39.1, 10, Judgement::Struck, true),
            (0.0, 8, Judgement::Struck, true),
            (123.0, 10, Judgement::Splashed, false),
            (123.1, 10, Judgement::Splashed, true),
        ] {
            let found = findings(passes_px, Some((tick, judgement)))[0];
            assert!(matches!(found, Finding::Harm { was_dodged, .. } if was_dodged == is_dodged));
        }
    }

    #[test]
    fn a_touch_is_a_phantom_if_the_server_judged_a_miss() {
        let touch = |miss| [Finding::Touch { kind: HazardKind::Bolt, miss }];
        assert_eq!(findings(26.1, None), []);
        assert_eq!(findings(26.0, None), touch(Some(MissCause::Other)));
        assert_eq!(findings(0.0, Some((9, Judgement::Blocked))), touch(Some(MissCause::Blocked)));
        assert_eq!(findings(0.0, Some((12, Judgement::Harmless))), touch(None));
    }
}
