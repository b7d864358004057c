//! Decodes a host's sights as they are needed, and interpolates between them.

use std::collections::VecDeque;

use super::tick_log::SentTick;
use crate::format::ReplayError;
use crate::format::row::Row;
use crate::format::sent_things::{SentMotion, SentThing, read_things};
use crate::format::tracks::{DrawnPose, SUBPIXELS_PER_PX};

/// This covers the longest wait for a snapshot that a connection survives.
const MAX_SIGHTS: usize = 400;
/// A thing that moves faster than this was teleported, and is not drawn on its way.
const MAX_SPEED_PX_PER_TICK: f64 = 80.0;

#[derive(Clone, Default)]
struct DecodedSight {
    ticks: i64,
    row: Row,
    /// In order of id.
    things: Vec<SentThing>,
}

impl DecodedSight {
    fn thing(&self, id: u32) -> Option<&SentThing> {
        let index = self.things.binary_search_by_key(&id, |thing| thing.id).ok()?;
        Some(&self.things[index])
    }
}

/// A time, with the last sight that is not after it and the sight after that.
struct Moment<'a> {
    ticks: f64,
    earlier: &'a DecodedSight,
    later: Option<&'a DecodedSight>,
}

impl Moment<'_> {
    /// The pose of one of the earlier sight's things.
    fn pose(&self, thing: &SentThing) -> DrawnPose {
        let later = self.later.and_then(|later| {
            Some((later.thing(thing.id)?.motion, (later.ticks - self.earlier.ticks) as f64))
        });
        DrawnPose {
            key: u64::from(thing.id) + 1,
            fields: thing.kind.fields,
            ..interpolate(thing.motion, later, self.ticks - self.earlier.ticks as f64)
        }
    }
}

/// The sights between the earliest and the latest time that a frame shows.
pub(super) struct SightWindow<'a> {
    undecoded: &'a [SentTick<'a>],
    /// The oldest comes first.
    sights: VecDeque<DecodedSight>,
}

impl<'a> SightWindow<'a> {
    pub fn new(ticks: &'a [SentTick<'a>]) -> Self {
        Self { undecoded: ticks, sights: VecDeque::new() }
    }

    /// Moves the window on, to cover the times from `earliest_ticks` to `latest_ticks`. Call this
    /// before any other method.
    pub fn cover(&mut self, earliest_ticks: f64, latest_ticks: f64) -> Result<(), ReplayError> {
        while self.sights.back().is_none_or(|newest| newest.ticks as f64 <= latest_ticks)
            && let Some(tick) = self.undecoded.split_off_first()
        {
            let mut sight = self.sights.back().cloned().unwrap_or_default();
            let mut bytes = tick.sight;
            sight.row.read(&mut bytes)?;
            read_things(&mut sight.things, &mut bytes, (tick.ticks - sight.ticks) as i32)?;
            sight.ticks = tick.ticks;
            self.sights.push_back(sight);
        }
        while self.sights.len() > MAX_SIGHTS
            || self.sights.get(1).is_some_and(|next| next.ticks as f64 <= earliest_ticks)
        {
            self.sights.pop_front();
        }
        Ok(())
    }

    /// The mode's row at a time.
    pub fn row_at(&self, ticks: f64) -> &Row {
        &self.moment(ticks).earlier.row
    }

    /// Adds the pose of each thing to `poses`. `newest_ticks` is the tick of the client's newest
    /// snapshot.
    pub fn add_poses(
        &self,
        own_ticks: f64,
        shown_ticks: f64,
        newest_ticks: i64,
        poses: &mut Vec<DrawnPose>,
    ) {
        let present = self.moment(own_ticks);
        let past = self.moment(shown_ticks);
        let newest = self.moment(newest_ticks as f64).earlier;
        // A monster that starts or stops chasing is drawn in the present while it chases at either
        // time. When it changes timeline, its past and present positions are equal, so it does
        // not jump.
        let is_in_present = |thing: &SentThing, other: &Moment| {
            thing.kind.is_in_present
                || other.earlier.thing(thing.id).is_some_and(|same| same.kind.is_in_present)
        };
        let snapshot_px = |thing: &SentThing| Some(position_px(newest.thing(thing.id)?.motion));
        for thing in &present.earlier.things {
            if is_in_present(thing, &past) {
                poses.push(DrawnPose { is_predicted: true, ..present.pose(thing) });
            }
        }
        for thing in &past.earlier.things {
            if !is_in_present(thing, &present) {
                poses.push(DrawnPose { snapshot_px: snapshot_px(thing), ..past.pose(thing) });
            }
        }
    }

    fn moment(&self, ticks: f64) -> Moment<'_> {
        let after = self.sights.partition_point(|sight| sight.ticks as f64 <= ticks).max(1);
        Moment { ticks, earlier: &self.sights[after - 1], later: self.sights.get(after) }
    }
}

/// The player's pose at their own time. It follows their steps, however late the server ran those.
pub(super) fn player_pose(ticks: &[SentTick], own_ticks: f64, newest: &SentTick) -> DrawnPose {
    let after = ticks.partition_point(|tick| tick.stepped_ticks() as f64 <= own_ticks).max(1);
    let earlier = &ticks[after - 1];
    let later = ticks
        .get(after)
        .map(|later| (later.own_motion, (later.stepped_ticks() - earlier.stepped_ticks()) as f64));
    DrawnPose {
        is_predicted: true,
        snapshot_px: Some(position_px(newest.own_motion)),
        ..interpolate(earlier.own_motion, later, own_ticks - earlier.stepped_ticks() as f64)
    }
}

fn position_px(motion: SentMotion) -> [f32; 2] {
    motion.position.map(|subpixels| (f64::from(subpixels) / SUBPIXELS_PER_PX) as f32)
}

/// The position and the velocity `elapsed_ticks` after the motion `from`. `later` is the next known
/// motion, and how many ticks later it is. Without one, the thing keeps its course for a tick.
fn interpolate(
    from: SentMotion,
    later: Option<(SentMotion, f64)>,
    elapsed_ticks: f64,
) -> DrawnPose {
    let mut velocity = from.velocity.map(f64::from);
    let mut max_ticks = 1.0;
    if let Some((to, span_ticks)) = later {
        let [x, y] = [0, 1].map(|axis| {
            (f64::from(to.position[axis]) - f64::from(from.position[axis])) / span_ticks
        });
        if x.hypot(y) <= MAX_SPEED_PX_PER_TICK * SUBPIXELS_PER_PX {
            velocity = [x, y];
            max_ticks = span_ticks;
        }
    }
    let ticks = elapsed_ticks.min(max_ticks).max(0.0);
    let position = [0, 1].map(|axis| f64::from(from.position[axis]) + velocity[axis] * ticks);
    DrawnPose {
        position_px: position.map(|subpixels| (subpixels / SUBPIXELS_PER_PX) as f32),
        velocity_px_per_s: velocity.map(|speed| speed as f32),
        ..DrawnPose::default()
    }
}
