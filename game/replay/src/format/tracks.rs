//! Stores where the player and each thing are drawn, frame after frame. A *track* follows one of
//! them through the frames, and a *pose* is its state in one frame.
//!
//! Writer and reader both guess that a thing moves as the snapshots say, and only the error of a
//! wrong guess is stored. So a file needs none of the game's rules to play, and still has each
//! position to a sixteenth of a pixel.

use std::collections::VecDeque;

use gloam_netcode::push_bounded;

use super::ReplayError;
use super::edit::{Edit, EditWriter, MAX_THINGS, read_edit};
use super::frame_row::{Clocks, SUBTICKS_PER_TICK};
use super::record::{ByteReader, ByteWriter};
use super::row::{read_differences, write_differences};

/// This equals the tick rate, so a speed in pixels a second is the same number in subpixels a tick.
pub const SUBPIXELS_PER_PX: f64 = 30.0;
/// Drawn positions are in *fine units*. A speed in subpixels a tick, times a time in subticks, is an
/// exact number of them.
const FINE_UNITS_PER_PX: f64 = SUBPIXELS_PER_PX * SUBTICKS_PER_TICK as f64;
/// The error of a drawn position is stored in multiples of this, an eighth of a pixel.
const POSITION_QUANTUM: i64 = FINE_UNITS_PER_PX as i64 / 8;
/// These two limits lie beyond any map, and are small enough that no sum or product here overflows.
const MAX_SUBPIXELS: i64 = 1 << 22;
const MAX_PX_PER_S: i64 = 1 << 14;
/// A track keeps this many snapshots, which reach back past the time at which others are drawn.
const REMEMBERED_SNAPSHOTS: usize = 12;
/// A thing that moves farther than this in one frame was teleported, and is not drawn on its way.
const MAX_MOVE_PER_FRAME_PX: f32 = 80.0;

/// The first column of each part of a track's row. The first three parts are pairs of x and y.
mod column {
    /// The position in the newest snapshot, in subpixels.
    pub const SNAPSHOT_POSITION: usize = 0;
    pub const VELOCITY: usize = 2;
    /// The drawn position, in fine units.
    pub const POSITION: usize = 4;
    pub const FLAGS: usize = 6;
    pub const FIELDS: usize = 7;
    pub const COUNT: usize = 24;
}

/// The bits of the flags' column.
const IS_PREDICTED: i64 = 1;
const IS_IN_SNAPSHOT: i64 = 2;

pub const FIELD_COUNT: usize = column::COUNT - column::FIELDS;
/// The columns that say what a thing is. Each mode lists its own.
pub type Fields = [i64; FIELD_COUNT];

/// The player or a thing, in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawnPose {
    /// The player has the key 0. A thing's key is its id plus one.
    pub key: u64,
    /// Whether it is drawn at the player's own time, and not at the earlier time of other things.
    pub is_predicted: bool,
    pub position_px: [f32; 2],
    pub velocity_px_per_s: [f32; 2],
    /// Its position in the newest snapshot, if that snapshot has it.
    pub snapshot_px: Option<[f32; 2]>,
    pub fields: Fields,
}

impl DrawnPose {
    fn row(&self) -> [i64; column::COUNT] {
        let scaled =
            |pair: [f32; 2], scale: f64| pair.map(|part| (f64::from(part) * scale).round() as i64);
        let pairs = [
            scaled(self.snapshot_px.unwrap_or_default(), SUBPIXELS_PER_PX),
            scaled(self.velocity_px_per_s, 1.0),
            scaled(self.position_px, FINE_UNITS_PER_PX),
        ];
        let mut row = [0; column::COUNT];
        row[..column::FLAGS].copy_from_slice(pairs.as_flattened());
        row[column::FLAGS] = i64::from(self.is_predicted) * IS_PREDICTED
            + i64::from(self.snapshot_px.is_some()) * IS_IN_SNAPSHOT;
        row[column::FIELDS..].copy_from_slice(&self.fields);
        row
    }
}

/// A thing's position in one snapshot.
#[derive(Clone, Copy)]
struct Sample {
    ticks: i64,
    subpixels: [i64; 2],
}

/// A thing's motion between two snapshots.
#[derive(Clone, Copy)]
struct Interpolated {
    velocity: [i64; 2],
    position: [i64; 2],
}

/// What writer and reader both know of one thing.
#[derive(Clone, Default)]
struct Track {
    key: u64,
    row: [i64; column::COUNT],
    /// The drawn position in the previous frame, if the thing was in that frame.
    previous_position: Option<[i64; 2]>,
    /// How far the position in the snapshots has lately moved in a tick.
    snapshot_velocity: [i64; 2],
    /// The oldest comes first.
    samples: VecDeque<Sample>,
}

impl Track {
    fn new(key: u64) -> Self {
        Self { key, ..Self::default() }
    }

    fn pair(&self, column: usize) -> [i64; 2] {
        [self.row[column], self.row[column + 1]]
    }

    fn has_flag(&self, flag: i64) -> bool {
        self.row[column::FLAGS] & flag != 0
    }

    /// Moves the track on by one frame. `before` is `None` for a new track.
    ///
    /// Each column is guessed and then corrected. `error_of` is given the column, the guess and the
    /// column's quantum, and returns the error of the guess in quanta. The writer measures that
    /// error and the reader takes it from the file, so both end with the same row.
    fn advance(
        &mut self,
        before: Option<Clocks>,
        now: Clocks,
        mut error_of: impl FnMut(usize, i64, i64) -> i64,
    ) {
        for column in column::FLAGS..column::COUNT {
            self.row[column] = self.row[column].wrapping_add(error_of(column, self.row[column], 1));
        }
        let mut correct = |column: usize, guess: [i64; 2], quantum: i64, limit: i64| {
            [0, 1].map(|axis| {
                let error = error_of(column + axis, guess[axis], quantum).saturating_mul(quantum);
                guess[axis].saturating_add(error).clamp(-limit, limit)
            })
        };
        let is_new = before.is_none();
        let before = before.unwrap_or(now);
        let is_predicted = self.has_flag(IS_PREDICTED);

        let mut snapshot_position = self.pair(column::SNAPSHOT_POSITION);
        if self.has_flag(IS_IN_SNAPSHOT) {
            let last = snapshot_position;
            let ticks = now.newest_ticks - before.newest_ticks;
            let guess = [0, 1].map(|axis| last[axis] + self.snapshot_velocity[axis] * ticks);
            snapshot_position = correct(column::SNAPSHOT_POSITION, guess, 1, MAX_SUBPIXELS);
            if ticks > 0 {
                self.snapshot_velocity =
                    [0, 1].map(|axis| (snapshot_position[axis] - last[axis]) / ticks);
            }
            if self.samples.back().is_none_or(|newest| newest.ticks < now.newest_ticks) {
                let sample = Sample { ticks: now.newest_ticks, subpixels: snapshot_position };
                push_bounded(&mut self.samples, REMEMBERED_SNAPSHOTS, sample);
            }
        }

        let interpolated = if is_predicted { None } else { self.interpolate(now.shown_subticks) };
        let guess = interpolated.map_or(self.pair(column::VELOCITY), |motion| motion.velocity);
        let velocity = correct(column::VELOCITY, guess, 1, MAX_PX_PER_S);

        let elapsed_subticks = if is_predicted {
            now.own_subticks - before.own_subticks
        } else {
            now.shown_subticks - before.shown_subticks
        };
        let last_position = self.pair(column::POSITION);
        let guess = match interpolated {
            Some(motion) => motion.position,
            None if is_new => snapshot_position.map(|subpixels| subpixels * SUBTICKS_PER_TICK),
            None => [0, 1].map(|axis| last_position[axis] + velocity[axis] * elapsed_subticks),
        };
        let position =
            correct(column::POSITION, guess, POSITION_QUANTUM, MAX_SUBPIXELS * SUBTICKS_PER_TICK);

        let pairs = [snapshot_position, velocity, position];
        self.row[..column::FLAGS].copy_from_slice(pairs.as_flattened());
        self.previous_position = (!is_new).then_some(last_position);
        if is_new {
            self.snapshot_velocity = velocity;
        }
    }

    /// Interpolates linearly between the two snapshots around the time `subticks`, if both are known.
    fn interpolate(&self, subticks: i64) -> Option<Interpolated> {
        let later =
            self.samples.partition_point(|sample| sample.ticks * SUBTICKS_PER_TICK <= subticks);
        let from = self.samples.get(later.checked_sub(1)?)?;
        let to = self.samples.get(later)?;
        let velocity = [0, 1]
            .map(|axis| (to.subpixels[axis] - from.subpixels[axis]) / (to.ticks - from.ticks));
        let elapsed_subticks = subticks - from.ticks * SUBTICKS_PER_TICK;
        let position = [0, 1].map(|axis| {
            from.subpixels[axis] * SUBTICKS_PER_TICK + velocity[axis] * elapsed_subticks
        });
        Some(Interpolated { velocity, position })
    }

    /// The pose that lies `share` of the way from the previous frame to this one.
    fn pose(&self, share: f32) -> DrawnPose {
        let unscaled = |pair: [i64; 2], scale: f64| pair.map(|part| (part as f64 / scale) as f32);
        let to = unscaled(self.pair(column::POSITION), FINE_UNITS_PER_PX);
        let from = (self.previous_position)
            .map(|previous| unscaled(previous, FINE_UNITS_PER_PX))
            .filter(|from| (to[0] - from[0]).hypot(to[1] - from[1]) < MAX_MOVE_PER_FRAME_PX)
            .unwrap_or(to);
        let snapshot_px = unscaled(self.pair(column::SNAPSHOT_POSITION), SUBPIXELS_PER_PX);
        DrawnPose {
            key: self.key,
            is_predicted: self.has_flag(IS_PREDICTED),
            position_px: [0, 1].map(|axis| to[axis] - (to[axis] - from[axis]) * (1.0 - share)),
            velocity_px_per_s: unscaled(self.pair(column::VELOCITY), 1.0),
            snapshot_px: self.has_flag(IS_IN_SNAPSHOT).then_some(snapshot_px),
            fields: std::array::from_fn(|index| self.row[column::FIELDS + index]),
        }
    }
}

/// The tracks of everything in the newest frame.
#[derive(Clone, Default)]
pub struct Tracks {
    /// In rising order of key.
    tracks: Vec<Track>,
    clocks: Clocks,
}

impl Tracks {
    /// Writes the next frame, whose clocks are `now`.
    pub fn write(&mut self, mut poses: Vec<DrawnPose>, now: Clocks, out: &mut ByteWriter) {
        poses.sort_by_key(|pose| pose.key);
        poses.dedup_by_key(|pose| pose.key);
        poses.truncate(MAX_THINGS);
        let before = std::mem::replace(&mut self.clocks, now);
        let old_tracks = std::mem::replace(&mut self.tracks, Vec::with_capacity(poses.len()));
        let mut old_tracks = old_tracks.into_iter().peekable();
        let mut edits = EditWriter::default();
        for pose in poses {
            while old_tracks.next_if(|track| track.key < pose.key).is_some() {
                edits.write(Edit::Remove, out);
            }
            let known = old_tracks.next_if(|track| track.key == pose.key);
            let is_known = known.is_some();
            let mut track = known.unwrap_or_else(|| Track::new(pose.key));
            let actual = pose.row();
            let mut errors = [0; column::COUNT];
            track.advance(is_known.then_some(before), now, |column, guess, quantum| {
                let error = actual[column].wrapping_sub(guess);
                errors[column] = error.saturating_add(quantum / 2).div_euclid(quantum);
                errors[column]
            });
            self.tracks.push(track);
            if !is_known {
                edits.write(Edit::Add, out);
                out.unsigned(pose.key.into());
                write_differences(&errors, out);
            } else if errors != [0; column::COUNT] {
                edits.write(Edit::Correct, out);
                write_differences(&errors, out);
            } else {
                edits.skip();
            }
        }
        for _gone in old_tracks {
            edits.write(Edit::Remove, out);
        }
        edits.write(Edit::End, out);
    }

    /// Reads the next frame, whose clocks are `now`.
    pub fn read(&mut self, bytes: &mut ByteReader, now: Clocks) -> Result<(), ReplayError> {
        let before = std::mem::replace(&mut self.clocks, now);
        let mut next = 0;
        loop {
            let (edit, index) = read_edit(bytes, next, self.tracks.len())?;
            for track in &mut self.tracks[next..index] {
                track.advance(Some(before), now, |_, _, _| 0);
            }
            match edit {
                Edit::End => return Ok(()),
                Edit::Remove => {
                    self.tracks.remove(index);
                    next = index;
                    continue;
                }
                Edit::Add => self.tracks.insert(index, Track::new(bytes.unsigned()? as u64)),
                Edit::Correct => {}
            }
            let errors: [i64; column::COUNT] = read_differences(bytes)?;
            let before = (edit == Edit::Correct).then_some(before);
            self.tracks[index].advance(before, now, |column, _, _| errors[column]);
            next = index + 1;
        }
    }

    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    /// The poses that lie `share` of the way from the previous frame to the newest. The player's
    /// pose comes first.
    pub fn poses(&self, share: f32) -> impl Iterator<Item = DrawnPose> {
        self.tracks.iter().map(move |track| track.pose(share))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_pose() -> impl Strategy<Value = DrawnPose> {
        let pair = || prop::array::uniform2(0f32..4000.0);
        let parts = (any::<bool>(), pair(), pair(), prop::option::of(pair()), any::<i32>());
        parts.prop_map(|(is_predicted, position_px, velocity, snapshot_px, field)| DrawnPose {
            key: 0,
            is_predicted,
            position_px,
            velocity_px_per_s: velocity.map(f32::round),
            snapshot_px: snapshot_px.map(|position| position.map(f32::round)),
            fields: [field.into(); _],
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn any_frames_come_back_within_a_sixteenth_of_a_pixel(
            frames in vec((btree_map(0u64..6, any_pose(), 0..6), 0i64..4), 1..12),
        ) {
            let mut writer = Tracks::default();
            let mut reader = Tracks::default();
            let mut clocks = Clocks::default();
            for (poses_by_key, new_ticks) in frames {
                clocks.newest_ticks += new_ticks;
                clocks.own_subticks += 512;
                clocks.shown_subticks += 500;
                let poses: Vec<_> =
                    poses_by_key.into_iter().map(|(key, pose)| DrawnPose { key, ..pose }).collect();
                let mut out = ByteWriter::default();
                writer.write(poses.clone(), clocks, &mut out);
                reader.read(&mut ByteReader::new(&out.bytes), clocks).unwrap();
                prop_assert_eq!(reader.len(), poses.len());
                for (read, written) in reader.poses(1.0).zip(poses) {
                    for axis in 0..2 {
                        let error_px = read.position_px[axis] - written.position_px[axis];
                        prop_assert!(error_px.abs() < 0.064);
                    }
                    prop_assert_eq!(DrawnPose { position_px: written.position_px, ..read }, written);
                }
            }
        }

        #[test]
        fn no_bytes_and_no_clocks_cause_a_panic(
            frames in vec((any::<Vec<u8>>(), any::<[i32; 3]>()), 1..8),
        ) {
            let mut tracks = Tracks::default();
            for (bytes, clocks) in frames {
                let [newest_ticks, own_subticks, shown_subticks] = clocks.map(i64::from);
                let clocks = Clocks { newest_ticks, own_subticks, shown_subticks };
                _ = tracks.read(&mut ByteReader::new(&bytes), clocks);
                prop_assert!(tracks.poses(0.5).all(|pose| pose.position_px[0].abs() < 2e5));
            }
        }
    }
}
