//! Lets the rest of the crate write and read a round without knowing its mode.

use std::marker::PhantomData;

use gloam_client::{ClientFrame, Welcome};
use gloam_netcode::Tick;
use gloam_rules::Seat;

use super::recorded_mode::RecordedMode;
use super::stored_scene::StoredScene;
use crate::format::columns::Columns;
use crate::format::record::{ByteReader, ByteWriter, RecordKind};
use crate::format::tracks::DrawnPose;
use crate::format::{MarkKind, ReplayError};

/// The limit for one frame. A live client has the same limit.
const MAX_EVENTS: usize = 1024;

/// The functions of one [`RecordedMode`]. Each does nothing when given a frame of another mode.
pub trait ModeFormat: Sync {
    fn seat(&self, frame: &ClientFrame) -> Option<Seat>;
    fn write_ground(&self, frame: &ClientFrame, out: &mut ByteWriter);
    fn write_notes(
        &self,
        frame: &ClientFrame,
        previous: Option<&ClientFrame>,
        out: &mut ByteWriter,
    );
    fn write_scene(
        &self,
        frame: &ClientFrame,
        newest: Tick,
        columns: &mut Columns,
    ) -> Vec<DrawnPose>;
    fn open(
        &self,
        ground: ByteReader,
        welcome: &Welcome,
    ) -> Result<Box<dyn ModeReader>, ReplayError>;
}

pub(super) fn of<M: RecordedMode>() -> &'static dyn ModeFormat {
    &PhantomData::<M>
}

impl<M: RecordedMode> ModeFormat for PhantomData<M> {
    fn seat(&self, frame: &ClientFrame) -> Option<Seat> {
        frame.round::<M>().map(M::seat)
    }

    fn write_ground(&self, frame: &ClientFrame, out: &mut ByteWriter) {
        if let Some(mode) = frame.round::<M>() {
            out.json_record(RecordKind::Ground, &mode.ground());
        }
    }

    fn write_notes(
        &self,
        frame: &ClientFrame,
        previous: Option<&ClientFrame>,
        out: &mut ByteWriter,
    ) {
        let Some(mode) = frame.round::<M>() else { return };
        for note in mode.notes(previous.and_then(ClientFrame::round), frame.events::<M>()) {
            out.json_record(RecordKind::ModeNote, &note);
        }
    }

    fn write_scene(
        &self,
        frame: &ClientFrame,
        newest: Tick,
        columns: &mut Columns,
    ) -> Vec<DrawnPose> {
        match frame.round::<M>().zip(frame.scene::<M>()) {
            Some((mode, scene)) => mode.write_scene(scene, newest, columns),
            None => Vec::new(),
        }
    }

    fn open(
        &self,
        ground: ByteReader,
        welcome: &Welcome,
    ) -> Result<Box<dyn ModeReader>, ReplayError> {
        let (mode, game) = M::open(ground.json()?, welcome)?;
        Ok(Box::new(ModeState { mode, game, events: Vec::new() }))
    }
}

/// The mode's part of a replay's state, as of one frame.
pub trait ModeReader: Send + Sync {
    fn clone_box(&self) -> Box<dyn ModeReader>;
    /// Forgets the previous frame's events.
    fn begin_frame(&mut self);
    fn read_note(&mut self, note: ByteReader) -> Result<Option<MarkKind>, ReplayError>;
    /// Gives a frame its round, its scene and its events.
    fn fill(&self, frame: &mut ClientFrame, scene: Option<StoredScene>);
}

impl Clone for Box<dyn ModeReader> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

#[derive(Clone)]
struct ModeState<M: RecordedMode> {
    mode: M,
    game: M::Game,
    events: Vec<M::Event>,
}

impl<M: RecordedMode> ModeReader for ModeState<M> {
    fn clone_box(&self) -> Box<dyn ModeReader> {
        Box::new(self.clone())
    }

    fn begin_frame(&mut self) {
        self.events.clear();
    }

    fn read_note(&mut self, note: ByteReader) -> Result<Option<MarkKind>, ReplayError> {
        let mark = self.mode.apply_note(note.json()?, &mut self.events);
        self.events.truncate(MAX_EVENTS);
        Ok(mark)
    }

    fn fill(&self, frame: &mut ClientFrame, scene: Option<StoredScene>) {
        let mut mode = self.mode.clone();
        let scene = scene.map(|stored| mode.read_scene(&self.game, stored));
        frame.set_round(mode, scene, self.events.clone());
    }
}
