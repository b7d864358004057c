//! The format's seam for a mode: one [`RecordedMode`] for each, and a line in [`format_of`].

mod extraction;
mod robots;

use gloam_client::{ClientFrame, ListedMode, Raid, Run, SceneThing, Welcome};
use gloam_netcode::Tick;
use gloam_protocol::{Mode, Synced};
use gloam_rules::thing::ThingOf;
use gloam_rules::units::SUBPIXELS_PER_PX;
use gloam_rules::{Body, Seat, ThingId, Vec2};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::columns::Columns;
use super::record::{ByteReader, ByteWriter, RecordKind};
use super::row::Row;
use super::tracks::DrawnPose;
use super::{MarkKind, ReplayError};

/// In one frame. A client keeps no more than this either.
const MAX_EVENTS: usize = 1024;

trait RecordedMode: ListedMode<Game: Send + Sync, Event: Send + Sync> + Send + Sync {
    /// What holds for the whole round, with its map.
    type Ground: Serialize + DeserializeOwned;
    /// Something that changes seldom, or happens once.
    type Note: Serialize + DeserializeOwned;

    fn seat(&self) -> Seat;
    fn ground(&self) -> Self::Ground;
    fn open(ground: Self::Ground, welcome: &Welcome) -> Result<(Self, Self::Game), ReplayError>;

    fn notes(&self, before: Option<&Self>, events: &[Self::Event]) -> Vec<Self::Note>;
    fn on_note(&mut self, note: Self::Note, events: &mut Vec<Self::Event>) -> Option<MarkKind>;

    /// Gives the poses, and puts the rest in `columns`.
    fn write_scene(&self, scene: &Self::Scene, told: Tick, columns: &mut Columns)
    -> Vec<DrawnPose>;
    fn read_scene(&mut self, game: &Self::Game, stored: StoredScene) -> Self::Scene;
}

/// A scene as it comes from a file, with any numbers in it.
pub struct StoredScene<'a> {
    pub columns: Columns<'a>,
    /// The newest snapshot's tick, and how much of the player's own has passed.
    pub told: Tick,
    pub own_progress: f32,
    pub player: DrawnPose,
    pub things: Vec<DrawnPose>,
}

/// Each function does nothing for a frame of another mode.
pub struct ModeFormat {
    pub seat: fn(&ClientFrame) -> Option<Seat>,
    pub write_ground: fn(&ClientFrame, &mut ByteWriter),
    /// Is given the frame before.
    pub write_notes: fn(&ClientFrame, Option<&ClientFrame>, &mut ByteWriter),
    pub write_scene: fn(&ClientFrame, Tick, &mut Row, &mut ByteWriter) -> Vec<DrawnPose>,
    pub open: fn(ByteReader, &Welcome) -> Result<BoxedReader, ReplayError>,
}

pub type BoxedReader = Box<dyn ModeReader>;

pub fn format_of(mode: Mode) -> ModeFormat {
    match mode {
        Mode::Extraction => format::<Run>(),
        Mode::Robots => format::<Raid>(),
    }
}

fn format<M: RecordedMode>() -> ModeFormat {
    ModeFormat {
        seat: |frame| Some(frame.round::<M>()?.seat()),
        write_ground: |frame, out| {
            frame
                .round::<M>()
                .into_iter()
                .for_each(|it| out.json(RecordKind::Ground, &it.ground()));
        },
        write_notes: |frame, before, out| {
            let Some(mode) = frame.round::<M>() else { return };
            let notes = mode.notes(before.and_then(ClientFrame::round), frame.events::<M>());
            notes.iter().for_each(|note| out.json(RecordKind::ModeNote, note));
        },
        write_scene: |frame, told, row, out| {
            let mut poses = Vec::new();
            if let Some((mode, scene)) = frame.round::<M>().zip(frame.scene::<M>()) {
                row.write(out, |columns| poses = mode.write_scene(scene, told, columns));
            }
            poses
        },
        open: |ground, welcome| {
            let (mode, game) = M::open(ground.json()?, welcome)?;
            Ok(Box::new(Reading { mode, game, events: Vec::new() }))
        },
    }
}

/// A round's own part of a replay, as of some frame.
pub trait ModeReader: Send + Sync {
    fn boxed(&self) -> BoxedReader;
    /// Forgets the last frame's events.
    fn begin_frame(&mut self);
    fn take_note(&mut self, note: ByteReader) -> Result<Option<MarkKind>, ReplayError>;
    fn fill(&self, frame: &mut ClientFrame, scene: Option<StoredScene>);
}

#[derive(Clone)]
struct Reading<M: RecordedMode> {
    mode: M,
    game: M::Game,
    events: Vec<M::Event>,
}

impl<M: RecordedMode> ModeReader for Reading<M> {
    fn boxed(&self) -> BoxedReader {
        Box::new(self.clone())
    }

    fn begin_frame(&mut self) {
        self.events.clear();
    }

    fn take_note(&mut self, note: ByteReader) -> Result<Option<MarkKind>, ReplayError> {
        let mark = self.mode.on_note(note.json()?, &mut self.events);
        self.events.truncate(MAX_EVENTS);
        Ok(mark)
    }

    fn fill(&self, frame: &mut ClientFrame, scene: Option<StoredScene>) {
        let mut mode = self.mode.clone();
        let scene = scene.map(|stored| mode.read_scene(&self.game, stored));
        frame.set_round(mode, scene, self.events.clone());
    }
}

/// The player's pose, and then each thing's with the fields that `visit` lists.
fn poses_of<K: Copy>(
    (body, position_px, told_px): (Body, [f32; 2], [f32; 2]),
    things: &[SceneThing<ThingOf<K>>],
    visit: fn(&mut K, &mut Columns),
) -> Vec<DrawnPose> {
    let player = DrawnPose {
        is_predicted: true,
        position_px,
        velocity_px_per_s: [body.velocity.x as f32, body.velocity.y as f32],
        told_px: Some(told_px),
        ..DrawnPose::default()
    };
    let pose = |seen: &SceneThing<ThingOf<K>>| {
        let mut fields =
            Columns::write(|columns| visit(&mut { seen.thing.kind }, columns)).into_iter();
        DrawnPose {
            key: u64::from(seen.thing.id.0) + 1,
            is_predicted: seen.is_predicted(),
            position_px: seen.position_px,
            velocity_px_per_s: seen.velocity_px_per_s,
            told_px: seen.newest_px,
            fields: std::array::from_fn(|_| fields.next().unwrap_or(0)),
        }
    };
    [player].into_iter().chain(things.iter().map(pose)).collect()
}

impl StoredScene<'_> {
    /// Sets the body to where the step in progress will leave it.
    fn place(&self, body: &mut Body) {
        let (position, velocity) = motion(&self.player);
        let rest = velocity.scaled(((1.0 - self.own_progress) * 256.0) as i32, 256);
        body.position = position + rest;
        body.velocity = velocity;
    }

    fn things<K: Copy>(&self, blank: K, visit: fn(&mut K, &mut Columns)) -> Vec<ThingOf<K>> {
        let thing = |pose: &DrawnPose| {
            let (position, velocity) = motion(pose);
            let mut kind = blank;
            visit(&mut kind, &mut Columns::reading(&pose.fields));
            ThingOf { id: ThingId(pose.key.wrapping_sub(1) as u32), position, velocity, kind }
        };
        self.things.iter().map(thing).collect()
    }

    /// Puts a sight through the checks that a server's snapshots get, so that a file can make the
    /// screens do nothing that a server cannot. Also gives its things, as they are drawn.
    fn checked<G: Synced>(
        &self,
        game: &G,
        sight: &G::Sight,
    ) -> (G::Sight, Vec<SceneThing<G::Thing>>) {
        let view = G::view_of(sight, Tick(0));
        let things = view.entities.iter().zip(&self.things).filter_map(|(entity, pose)| {
            Some(SceneThing {
                thing: game.thing(entity)?,
                position_px: pose.position_px,
                velocity_px_per_s: pose.velocity_px_per_s,
                newest_px: pose.told_px,
            })
        });
        (game.sight_in(&view, Tick(0), game.state_in(&view)), things.collect())
    }
}

fn motion(pose: &DrawnPose) -> (Vec2, Vec2) {
    let [x, y] = pose.position_px.map(|px| (px * SUBPIXELS_PER_PX as f32).round() as i32);
    let [speed_x, speed_y] = pose.velocity_px_per_s.map(|speed| speed as i32);
    (Vec2::new(x, y), Vec2::new(speed_x, speed_y))
}

/// The round's clock, as its lead over the snapshots' ticks, which seldom changes.
fn visit_clock(elapsed_ticks: &mut u32, told: Tick, columns: &mut Columns) {
    let mut lead_ticks = Tick(*elapsed_ticks) - told;
    columns.number(&mut lead_ticks);
    *elapsed_ticks = (told + lead_ticks).0;
}

fn checked_seat(seat: Seat) -> Result<Seat, ReplayError> {
    let is_seat = seat.index() < gloam_rules::MAX_SEATS;
    is_seat.then_some(seat).ok_or_else(|| ReplayError::damaged("its player has no seat"))
}
