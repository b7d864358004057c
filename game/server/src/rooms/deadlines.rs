//! Expires kept seats, and ends the rooms when the server stops.

use std::collections::BTreeMap;
use std::ops::IndexMut;
use std::time::Duration;

use gloam_protocol::Mode;

use super::mode_rooms::AnyModeRooms;
use super::room::RoomCommand;
use super::{Rooms, RunningRoom};
use crate::seat_address::RoomKey;

const OUT_OF_TIME: &str = "The server had to stop. That round is void, and you have lost nothing.";

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    /// Gives up the kept seats that have expired, and ends every room once a drain's deadline
    /// passes.
    pub fn update(&mut self, now: Duration) {
        while let Some(&(until, player)) = self.kept_seats.first()
            && until <= now
        {
            self.kept_seats.pop_first();
            if self.excused_until.is_some_and(|excused_until| now <= excused_until) {
                self.evict(player);
            } else {
                self.leave(player);
            }
        }
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.end_early();
            for key in self.oldest_first() {
                self.void(key, OUT_OF_TIME);
            }
        }
    }

    /// Ends each match on its score, because the server must stop, and logs every room that is cut
    /// short. Afterwards only rooms of runs remain, and those runs will be void.
    pub fn end_early(&mut self) {
        let mut players_by_room = BTreeMap::<RoomKey, usize>::new();
        for seating in self.seats.values() {
            *players_by_room.entry(seating.room).or_default() += 1;
        }
        for (key, players) in players_by_room {
            let RunningRoom { id, mode } = self.running[key];
            self.command(key, RoomCommand::EndEarly);
            let outcome =
                if self.running.contains_key(key) { "void" } else { "ended on its score" };
            tracing::warn!(room = id.0, %mode, players, outcome, "a stop cut a room short");
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    pub fn set_deadline(&mut self, deadline: Option<Duration>) {
        self.deadline = deadline;
    }

    /// Drops every room, and reports no events.
    pub fn shut_down(&mut self) {
        for key in self.oldest_first() {
            self.close(key);
        }
        self.seats.clear();
        self.kept_seats.clear();
    }
}
