//! The trait that says how one mode is stored.

use gloam_client::{ListedMode, Welcome};
use gloam_netcode::Tick;
use gloam_rules::{MAX_SEATS, Seat};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stored_scene::StoredScene;
use crate::format::columns::Columns;
use crate::format::stored::{self, Stored};
use crate::format::tracks::DrawnPose;
use crate::format::{MarkKind, ReplayError};

/// Implemented for the client's own type of each mode.
pub(crate) trait RecordedMode:
    ListedMode<Game: Send + Sync, Event: Send + Sync> + Send + Sync
{
    /// What stays the same for the whole round: the map or the arena, and the player's seat.
    type Ground: Serialize + DeserializeOwned;
    /// Something that changes seldom, or happens once.
    type Note: Serialize + DeserializeOwned;

    fn seat(&self) -> Seat;

    fn ground(&self) -> Self::Ground;

    /// The mode as it is before the first frame.
    fn open(ground: Self::Ground, welcome: &Welcome) -> Result<(Self, Self::Game), ReplayError>;

    /// The notes that turn the `previous` frame's mode into this one, and those of this frame's
    /// `events`.
    fn notes(&self, previous: Option<&Self>, events: &[Self::Event]) -> Vec<Self::Note>;

    /// Applies a note that was read. Returns a mark if the note is worth one on the timeline.
    fn apply_note(&mut self, note: Self::Note, events: &mut Vec<Self::Event>) -> Option<MarkKind>;

    /// Returns the poses of the player and the things, and writes the rest of the scene to `columns`.
    fn write_scene(
        &self,
        scene: &Self::Scene,
        newest_tick: Tick,
        columns: &mut Columns,
    ) -> Vec<DrawnPose>;

    fn read_scene(&mut self, game: &Self::Game, stored: StoredScene) -> Self::Scene;
}

/// Visits the round's clock. It is stored minus the newest snapshot's tick, since that difference
/// seldom changes.
pub(super) fn visit_round_clock(elapsed_ticks: &mut u32, newest_tick: Tick, columns: &mut Columns) {
    let mut lead_ticks = Tick(*elapsed_ticks) - newest_tick;
    columns.number(&mut lead_ticks);
    *elapsed_ticks = (newest_tick + lead_ticks).0;
}

pub(super) fn checked_seat(seat: stored::Seat) -> Result<Seat, ReplayError> {
    let seat = seat.restore();
    if seat.index() >= MAX_SEATS {
        return Err(ReplayError::damaged("its player has no seat"));
    }
    Ok(seat)
}
