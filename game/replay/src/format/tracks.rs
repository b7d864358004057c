//! Where the player and each thing are drawn, frame after frame.
//!
//! A thing is guessed to move as the snapshots have told, and only a wrong guess is stored. So the
//! file owes nothing to the game's rules, and still has each position to a sixteenth of a pixel.

use std::collections::VecDeque;

use super::ReplayError;
use super::frame_row::{Clocks, STEPS_PER_TICK};
use super::record::{ByteReader, ByteWriter};
use super::row::{read_differences, write_differences};

/// Above what a snapshot can hold, with the player's own bolts.
const MAX_TRACKS: usize = 640;
/// A speed in pixels a second is the same number in these a tick.
const SUBPIXELS_PER_PX: f64 = 30.0;
/// Drawn positions are in steps, so that a speed times a time is exact.
const STEPS_PER_PX: f64 = SUBPIXELS_PER_PX * STEPS_PER_TICK as f64;
const POSITION_GRAIN: i64 = STEPS_PER_PX as i64 / 8;
/// Beyond any map, and small enough that no sum or product here can overflow.
const MAX_SUBPIXELS: i64 = 1 << 22;
const MAX_PX_PER_S: i64 = 1 << 14;
/// More than lie between the newest snapshot and the moment shown.
const REMEMBERED_SNAPSHOTS: usize = 12;
/// Farther than this in a frame, a thing was put there.
const MAX_STRIDE_PX: f32 = 80.0;

/// The first column of each part of a track's row.
const TOLD: usize = 0;
const VELOCITY: usize = 2;
const POSITION: usize = 4;
const FLAGS: usize = 6;
const FIELDS: usize = 7;
const COLUMNS: usize = 24;

const IS_PREDICTED: i64 = 1;
const IS_TOLD: i64 = 2;

/// What a frame does to the next track, after passing some that went as guessed.
const END: u128 = 0;
const CORRECT: u128 = 1;
const REMOVE: u128 = 2;
const ADD: u128 = 3;

pub type Fields = [i64; COLUMNS - FIELDS];

/// The player or a thing, in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawnPose {
    /// 0 for the player, and for a thing one more than its id.
    pub key: u64,
    /// Whether it is drawn in the player's present.
    pub is_predicted: bool,
    pub position_px: [f32; 2],
    pub velocity_px_per_s: [f32; 2],
    /// Where the newest snapshot has it.
    pub told_px: Option<[f32; 2]>,
    pub fields: Fields,
}

impl DrawnPose {
    fn row(&self) -> [i64; COLUMNS] {
        let scaled =
            |pair: [f32; 2], scale: f64| pair.map(|it| (f64::from(it) * scale).round() as i64);
        let mut row = [0; COLUMNS];
        row[TOLD..][..2]
            .copy_from_slice(&scaled(self.told_px.unwrap_or_default(), SUBPIXELS_PER_PX));
        row[VELOCITY..][..2].copy_from_slice(&scaled(self.velocity_px_per_s, 1.0));
        row[POSITION..][..2].copy_from_slice(&scaled(self.position_px, STEPS_PER_PX));
        row[FLAGS] = i64::from(self.is_predicted) * IS_PREDICTED
            + i64::from(self.told_px.is_some()) * IS_TOLD;
        row[FIELDS..].copy_from_slice(&self.fields);
        row
    }
}

#[derive(Clone, Default)]
struct Track {
    key: u64,
    row: [i64; COLUMNS],
    /// In the frame before, if it was in that.
    position_before: Option<[i64; 2]>,
    /// How the told position moves in a tick.
    told_velocity: [i64; 2],
    /// Told positions with their ticks, oldest first.
    past: VecDeque<(i64, [i64; 2])>,
}

impl Track {
    fn pair(&self, column: usize) -> [i64; 2] {
        [self.row[column], self.row[column + 1]]
    }

    /// Moves on a frame. `miss` is given a column, its guess and its grain, and says by how many
    /// grains the guess is off. `before` is `None` for a new track.
    fn step(
        &mut self,
        before: Option<Clocks>,
        now: Clocks,
        mut miss: impl FnMut(usize, i64, i64) -> i64,
    ) {
        for column in FLAGS..COLUMNS {
            self.row[column] = self.row[column].wrapping_add(miss(column, self.row[column], 1));
        }
        let mut settle = |column: usize, guess: [i64; 2], grain: i64, most: i64| {
            [0, 1].map(|axis| {
                let off = miss(column + axis, guess[axis], grain).saturating_mul(grain);
                guess[axis].saturating_add(off).clamp(-most, most)
            })
        };
        let is_new = before.is_none();
        let before = before.unwrap_or(now);
        let is_predicted = self.row[FLAGS] & IS_PREDICTED != 0;

        let mut told = self.pair(TOLD);
        if self.row[FLAGS] & IS_TOLD != 0 {
            let last = told;
            let ticks = now.told_ticks - before.told_ticks;
            let guess = [0, 1].map(|axis| last[axis] + self.told_velocity[axis] * ticks);
            told = settle(TOLD, guess, 1, MAX_SUBPIXELS);
            if ticks > 0 {
                self.told_velocity = [0, 1].map(|axis| (told[axis] - last[axis]) / ticks);
            }
            if self.past.back().is_none_or(|(tick, _)| *tick < now.told_ticks) {
                gloam_netcode::push_bounded(
                    &mut self.past,
                    REMEMBERED_SNAPSHOTS,
                    (now.told_ticks, told),
                );
            }
        }

        let leg = self.leg_at(now.shown_steps).filter(|_| !is_predicted);
        let guess = leg.map_or(self.pair(VELOCITY), |(velocity, _)| velocity);
        let velocity = settle(VELOCITY, guess, 1, MAX_PX_PER_S);

        let steps = match is_predicted {
            true => now.own_steps - before.own_steps,
            false => now.shown_steps - before.shown_steps,
        };
        let last = self.pair(POSITION);
        let guess = match leg {
            Some((_, position)) => position,
            None if is_new => told.map(|subpixels| subpixels * STEPS_PER_TICK),
            None => [0, 1].map(|axis| last[axis] + velocity[axis] * steps),
        };
        let position = settle(POSITION, guess, POSITION_GRAIN, MAX_SUBPIXELS * STEPS_PER_TICK);

        self.row[..FLAGS].copy_from_slice([told, velocity, position].as_flattened());
        self.position_before = (!is_new).then_some(last);
        if is_new {
            self.told_velocity = velocity;
        }
    }

    /// The velocity and position on the straight way between the two snapshots around a moment.
    fn leg_at(&self, steps: i64) -> Option<([i64; 2], [i64; 2])> {
        let later = self.past.partition_point(|(tick, _)| tick * STEPS_PER_TICK <= steps);
        let (began, from) = self.past.get(later.checked_sub(1)?)?;
        let (ends, to) = self.past.get(later)?;
        let velocity = [0, 1].map(|axis| (to[axis] - from[axis]) / (ends - began));
        let since = steps - began * STEPS_PER_TICK;
        Some((velocity, [0, 1].map(|axis| from[axis] * STEPS_PER_TICK + velocity[axis] * since)))
    }

    /// `share` of the way from the frame before.
    fn pose(&self, share: f32) -> DrawnPose {
        let in_px = |pair: [i64; 2], scale: f64| pair.map(|it| (it as f64 / scale) as f32);
        let to = in_px(self.pair(POSITION), STEPS_PER_PX);
        let from = self.position_before.map(|before| in_px(before, STEPS_PER_PX));
        let from = from.filter(|from| (to[0] - from[0]).hypot(to[1] - from[1]) < MAX_STRIDE_PX);
        let from = from.unwrap_or(to);
        DrawnPose {
            key: self.key,
            is_predicted: self.row[FLAGS] & IS_PREDICTED != 0,
            position_px: [0, 1].map(|axis| to[axis] - (to[axis] - from[axis]) * (1.0 - share)),
            velocity_px_per_s: in_px(self.pair(VELOCITY), 1.0),
            told_px: (self.row[FLAGS] & IS_TOLD != 0)
                .then(|| in_px(self.pair(TOLD), SUBPIXELS_PER_PX)),
            fields: std::array::from_fn(|index| self.row[FIELDS + index]),
        }
    }
}

/// In rising order of key.
#[derive(Clone, Default)]
pub struct Tracks {
    tracks: Vec<Track>,
    clocks: Clocks,
}

impl Tracks {
    pub fn write(&mut self, mut poses: Vec<DrawnPose>, now: Clocks, out: &mut ByteWriter) {
        poses.sort_by_key(|pose| pose.key);
        poses.dedup_by_key(|pose| pose.key);
        poses.truncate(MAX_TRACKS);
        let before = std::mem::replace(&mut self.clocks, now);
        let mut old = std::mem::take(&mut self.tracks).into_iter().peekable();
        let mut passed = 0;
        let begin = |what: u128, passed: &mut u128, out: &mut ByteWriter| {
            out.unsigned(std::mem::take(passed) << 2 | what);
        };
        for pose in poses {
            while old.next_if(|track| track.key < pose.key).is_some() {
                begin(REMOVE, &mut passed, out);
            }
            let known = old.next_if(|track| track.key == pose.key);
            let before = known.is_some().then_some(before);
            let mut track = known.unwrap_or_else(|| Track { key: pose.key, ..Track::default() });
            let wanted = pose.row();
            let mut misses = [0; COLUMNS];
            track.step(before, now, |column, guess, grain| {
                let off = wanted[column].wrapping_sub(guess);
                misses[column] = off.saturating_add(grain / 2).div_euclid(grain);
                misses[column]
            });
            self.tracks.push(track);
            match before {
                Some(_) if misses == [0; COLUMNS] => {
                    passed += 1;
                    continue;
                }
                Some(_) => begin(CORRECT, &mut passed, out),
                None => {
                    begin(ADD, &mut passed, out);
                    out.unsigned(pose.key.into());
                }
            }
            write_differences(&misses, out);
        }
        old.for_each(|_| begin(REMOVE, &mut passed, out));
        out.unsigned(END);
    }

    pub fn read(&mut self, bytes: &mut ByteReader, now: Clocks) -> Result<(), ReplayError> {
        let unknown = || ReplayError::damaged("a frame moves a thing that is not in it");
        let before = Some(std::mem::replace(&mut self.clocks, now));
        let mut next = 0;
        loop {
            let number = bytes.unsigned()?;
            let what = number & 3;
            let left = self.tracks.len() - next;
            let passed = if what == END { left } else { (number >> 2).min(left as u128) as usize };
            self.tracks[next..][..passed]
                .iter_mut()
                .for_each(|it| it.step(before, now, |_, _, _| 0));
            next += passed;
            match what {
                END => return Ok(()),
                ADD if self.tracks.len() == MAX_TRACKS => {
                    return Err(ReplayError::damaged("a frame has too many things"));
                }
                ADD => self
                    .tracks
                    .insert(next, Track { key: bytes.unsigned()? as u64, ..Track::default() }),
                _ if next == self.tracks.len() => return Err(unknown()),
                REMOVE => {
                    self.tracks.remove(next);
                    continue;
                }
                _ => {}
            }
            let mut misses = [0; COLUMNS];
            read_differences(bytes, |column, miss| {
                misses.get_mut(column).into_iter().for_each(|it| *it = miss)
            })?;
            self.tracks[next]
                .step(before.filter(|_| what != ADD), now, |column, _, _| misses[column]);
            next += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    /// `share` of the way from the frame before. The player comes first.
    pub fn poses(&self, share: f32) -> impl Iterator<Item = DrawnPose> {
        self.tracks.iter().map(move |track| track.pose(share))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_pose() -> impl Strategy<Value = DrawnPose> {
        let place = || prop::array::uniform2(0f32..4000.0);
        let parts = (any::<bool>(), place(), place(), prop::option::of(place()), any::<i32>());
        parts.prop_map(|(is_predicted, position_px, velocity, told, field)| DrawnPose {
            key: 0,
            is_predicted,
            position_px,
            velocity_px_per_s: velocity.map(f32::round),
            told_px: told.map(|told| told.map(f32::round)),
            fields: [field.into(); _],
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn any_frames_come_back_within_a_sixteenth_of_a_pixel(
            frames in prop::collection::vec((prop::collection::btree_map(0u64..6, any_pose(), 0..6), 0i64..4), 1..12),
        ) {
            let (mut writer, mut reader, mut clocks) = <(Tracks, Tracks, Clocks)>::default();
            for (poses, ticks) in frames {
                clocks.told_ticks += ticks;
                (clocks.own_steps, clocks.shown_steps) = (clocks.own_steps + 512, clocks.shown_steps + 500);
                let poses = Vec::from_iter(poses.into_iter().map(|(key, pose)| DrawnPose { key, ..pose }));
                let mut out = ByteWriter::default();
                writer.write(poses.clone(), clocks, &mut out);
                reader.read(&mut ByteReader(&out.0), clocks).unwrap();
                prop_assert_eq!(reader.len(), poses.len());
                for (read, pose) in reader.poses(1.0).zip(poses) {
                    prop_assert!((0..2).all(|axis| (read.position_px[axis] - pose.position_px[axis]).abs() < 0.064));
                    prop_assert_eq!(DrawnPose { position_px: pose.position_px, ..read }, pose);
                }
            }
        }

        #[test]
        fn no_bytes_and_no_clocks_cause_a_panic(frames in prop::collection::vec((any::<Vec<u8>>(), any::<[i32; 3]>()), 1..8)) {
            let mut tracks = Tracks::default();
            for (bytes, clocks) in frames {
                let [told_ticks, own_steps, shown_steps] = clocks.map(i64::from);
                let clocks = Clocks { told_ticks, own_steps, shown_steps };
                _ = tracks.read(&mut ByteReader(&bytes), clocks);
                prop_assert!(tracks.poses(0.5).all(|pose| pose.position_px[0].abs() < 2e5));
            }
        }
    }
}
