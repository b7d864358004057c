//! Catches a panic in a room, so that only that room is voided and the server plays on.

use std::collections::VecDeque;
use std::ops::IndexMut;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gloam_netcode::Malformed;
use gloam_protocol::Mode;

use super::InputDatagram;
use super::mode_rooms::AnyModeRooms;
use super::{RoomEvent, Rooms, RunningRoom};
use crate::entrant::Exit;
use crate::seat_address::{RoomKey, SeatAddress};

pub(super) const ROOM_FAILED: &str =
    "The server failed in that round. It is void, and you have lost nothing.";

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    /// Gives an input to its seat, and returns an error if the input cannot be read.
    ///
    /// Inputs still arrive after a run has ended, and those are ignored. A panic voids the room,
    /// which is the only way for an input to cause an event.
    pub fn input(&mut self, to: SeatAddress, input: &InputDatagram) -> Result<(), Malformed> {
        let rooms = &mut self.modes[to.mode];
        catch_unwind(AssertUnwindSafe(|| rooms.input(to, input))).unwrap_or_else(|_| {
            self.void_failed(to.room);
            Ok(())
        })
    }

    /// Runs `work` for a room, and closes the room if its last player has left. Returns `None` if
    /// the room is not running, or if `work` panicked, which voids the room.
    pub(super) fn guard<T>(
        &mut self,
        key: RoomKey,
        work: impl FnOnce(&mut dyn AnyModeRooms, &mut VecDeque<RoomEvent>) -> T,
    ) -> Option<T> {
        let RunningRoom { id, mode } = *self.running.get(key)?;
        let first_event = self.events.len();
        let result =
            catch_unwind(AssertUnwindSafe(|| work(&mut self.modes[mode], &mut self.events)));
        for index in first_event..self.events.len() {
            if let RoomEvent::Exited(player, _) = self.events[index] {
                self.unseat(player);
            }
        }
        if result.is_err() {
            self.void_failed(key);
        } else if self.modes[mode].is_deserted(key) {
            tracing::info!(room = id.0, "room closed");
            self.close(key);
        }
        result.ok()
    }

    fn void_failed(&mut self, key: RoomKey) {
        tracing::error!(room = self.running[key].id.0, "a room failed, and its runs are void");
        self.void(key, ROOM_FAILED);
    }

    /// Ends a room with no result for anyone. This calls none of the room's code, because the room
    /// may have panicked.
    pub(super) fn void(&mut self, key: RoomKey, reason: &'static str) {
        self.close(key);
        self.events.push_back(RoomEvent::Voided);
        let inside = self.seats.iter().filter(|(_, seating)| seating.room == key);
        for player in Vec::from_iter(inside.map(|(&player, _)| player)) {
            self.unseat(player);
            self.events.push_back(RoomEvent::Exited(player, Exit::Void { reason }));
        }
    }

    pub(super) fn close(&mut self, key: RoomKey) {
        if let Some(RunningRoom { id, mode }) = self.running.remove(key) {
            self.keys.remove(&id);
            self.modes[mode].remove(key);
        }
    }
}
