//! Compares what *hazards* (bolts, chains and monsters) did on a player's screen with the server's
//! verdicts on them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::Vec2;
use gloam_netcode::push_bounded;
use gloam_rules::ThingId;
use gloam_rules::units::secs;
use gloam_rules::verdict::{HazardKind, Judgement, Verdict};

use super::drawn_frame::{DrawnFrame, DrawnHazard};
use crate::pixels::length;

/// A contact on screen and the server's verdict on it are never further apart than this. It is counted
/// on the round's clock in the newest snapshot, which stands still in a stall.
const MATCHING_WINDOW_TICKS: u32 = secs(2);
const MAX_VERDICTS: usize = 1024;
/// A hazard that moved farther than this between two frames was teleported, and touched nothing on
/// its way.
const MAX_SWEEP_PX: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// The server says that a hazard harmed the player.
    Harm {
        kind: HazardKind,
        /// On the player's screen the hazard had stayed clear of their body, or had not been drawn.
        was_dodged: bool,
        /// How long the player could see it coming: from its first frame to its closest approach.
        warning: Duration,
    },
    /// A hazard came within its hit radius on screen, while the player could be hurt.
    Touch {
        kind: HazardKind,
        /// Why the server judged it a miss, or `None` if the server judged it a hit too.
        miss: Option<MissCause>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissCause {
    /// Someone else stopped the hazard first.
    Blocked,
    /// The server tested a guess of the player's body, since their input was late.
    Guessed,
    Other,
}

/// What the screen has shown of one hazard. Each tick is the round's clock in a frame.
struct Sighting {
    kind: HazardKind,
    first_drawn_at: Duration,
    last_drawn_tick: u32,
    /// The vector from the player to the hazard, if the last frame drew the hazard.
    offset_px: Option<Vec2>,
    closest_px: f32,
    closest_at: Duration,
    /// When its hit radius last overlapped the player's body.
    grazed_tick: Option<u32>,
    /// When its splash radius last overlapped the player's body.
    splashed_tick: Option<u32>,
    /// When its hit radius first covered the player's centre, until that touch has been judged.
    touched_tick: Option<u32>,
}

struct DatedVerdict {
    verdict: Verdict,
    elapsed_ticks: u32,
    /// Whether `judge_harm` has dealt with it.
    is_counted: bool,
}

/// Pass in each frame in order, and each verdict before the first frame whose snapshot reflects it.
#[derive(Default)]
pub struct HazardWatch {
    sightings: BTreeMap<ThingId, Sighting>,
    verdicts: VecDeque<DatedVerdict>,
    elapsed_ticks: u32,
    /// The player cannot be hurt before this tick.
    safe_until_tick: u32,
}

impl HazardWatch {
    pub fn note_verdict(&mut self, elapsed_ticks: u32, verdict: Verdict) {
        let dated = DatedVerdict { verdict, elapsed_ticks, is_counted: false };
        push_bounded(&mut self.verdicts, MAX_VERDICTS, dated);
    }

    /// Returns the findings that are complete with this frame.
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
            if frame.hazards.iter().all(|drawn| drawn.id != *id) {
                sighting.offset_px = None;
            }
        }
        for hazard in &frame.hazards {
            let sighting =
                self.sightings.entry(hazard.id).or_insert_with(|| Sighting::new(hazard, frame));
            sighting.update(hazard, frame, can_be_hurt);
        }

        let mut findings = self.judge_harm();
        findings.extend(self.judge_touches());
        let tick_now = self.elapsed_ticks;
        self.sightings.retain(|_, sighting| {
            sighting.touched_tick.is_some()
                || tick_now.saturating_sub(sighting.last_drawn_tick) <= MATCHING_WINDOW_TICKS
        });
        self.verdicts.retain(|dated| {
            tick_now.saturating_sub(dated.elapsed_ticks) <= 2 * MATCHING_WINDOW_TICKS
        });
        findings
    }

    /// Returns a finding for each harm that the newest snapshot is the first to show.
    fn judge_harm(&mut self) -> Vec<Finding> {
        let tick_now = self.elapsed_ticks;
        let mut findings = Vec::new();
        for dated in &mut self.verdicts {
            if dated.is_counted || dated.elapsed_ticks > tick_now {
                continue;
            }
            dated.is_counted = true;
            let sighting = self.sightings.get(&dated.verdict.hazard);
            let reached_tick = match dated.verdict.judgement {
                Judgement::Struck => sighting.and_then(|sighting| sighting.grazed_tick),
                Judgement::Splashed => sighting.and_then(|sighting| sighting.splashed_tick),
                Judgement::Harmless | Judgement::Blocked | Judgement::Guessed => continue,
            };
            let was_seen =
                |tick: u32| tick.saturating_add(MATCHING_WINDOW_TICKS) >= dated.elapsed_ticks;
            findings.push(Finding::Harm {
                kind: dated.verdict.kind,
                was_dodged: !reached_tick.is_some_and(was_seen),
                warning: sighting.map_or(Duration::ZERO, Sighting::warning),
            });
        }
        findings
    }

    /// Returns a finding for each touch whose verdict has had time to arrive.
    fn judge_touches(&mut self) -> Vec<Finding> {
        let tick_now = self.elapsed_ticks;
        let mut findings = Vec::new();
        for (id, sighting) in &mut self.sightings {
            if sighting.touched_tick.is_none_or(|tick| tick_now - tick <= MATCHING_WINDOW_TICKS) {
                continue;
            }
            sighting.touched_tick = None;
            let was_judged = |judgement| {
                let mut verdicts = self.verdicts.iter().map(|dated| dated.verdict);
                verdicts.any(|verdict| verdict.hazard == *id && verdict.judgement == judgement)
            };
            let is_hit = [Judgement::Struck, Judgement::Splashed, Judgement::Harmless]
                .into_iter()
                .any(was_judged);
            let cause = if was_judged(Judgement::Guessed) {
                MissCause::Guessed
            } else if was_judged(Judgement::Blocked) {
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

    fn update(&mut self, hazard: &DrawnHazard, frame: &DrawnFrame, can_be_hurt: bool) {
        let offset_px = Vec2::from(hazard.position_px) - Vec2::from(frame.position_px);
        let distance_px = closest_approach_px(self.offset_px.unwrap_or(offset_px), offset_px);
        self.offset_px = Some(offset_px);
        let tick = frame.elapsed_ticks;
        self.last_drawn_tick = tick;
        // A bolt that has struck is drawn at its end for a moment. If the player drifts nearer to it
        // then, that is not a closer approach.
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

/// How near a hazard came to the player between two frames, given its offset from them in each.
fn closest_approach_px(from: Vec2, to: Vec2) -> f32 {
    let sweep = to - from;
    if !(f32::EPSILON..=MAX_SWEEP_PX).contains(&length(sweep)) {
        return length(to);
    }
    let share = (-from.dot(sweep) / sweep.length_squared()).clamp(0.0, 1.0);
    length(from.lerp_monotonic(to, share))
}

#[cfg(test)]
mod tests {
    use gloam_netcode::FrameStatus;
    use gloam_rules::{Seat, Tuning};

    use super::*;

    const BOLT: ThingId = ThingId(20);

    /// Returns the findings for a bolt that passes the player at this distance on tick 10. The
    /// server's verdict, if there is one, is given with its tick.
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
    fn a_hit_is_dodged_if_it_had_not_come_near_by_the_frame_that_reported_it() {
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
