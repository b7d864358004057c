//! Links players to their seats, keeps a disconnected player's seat for a while, and takes players
//! out of rooms.

use std::ops::IndexMut;
use std::time::Duration;

use gloam_netcode::Tick;
use gloam_netcode::transport::{Identity, MAX_SILENCE, PathState, PeerId};
use gloam_protocol::{Mode, Reply};

use super::mode_rooms::AnyModeRooms;
use super::room::RoomCommand;
use super::{RoomEvent, Rooms, Seating};
use crate::entrant::Exit;
use crate::seat_address::{RoomKey, SeatAddress};

const NOT_THEIR_FAULT: &str = "That run is void, and you have lost nothing.";

impl<M: Default + IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    /// Links a player's seat to their newest connection, whose first tick is the one after
    /// `start`. Returns the address for that connection's inputs, or `None` if they are in no room.
    pub fn connect(
        &mut self,
        player: Identity,
        peer: PeerId,
        path: PathState,
        start: Tick,
    ) -> Option<SeatAddress> {
        self.keep_seat(player, None);
        self.command_room_of(player, RoomCommand::Connect { player, peer, path, start });
        let (room, mode) = self.room_and_mode(player)?;
        Some(SeatAddress { mode, room, seat: self.modes[mode].seat_of(room, player) })
    }

    /// Unlinks a player whose connection has ended, and keeps their seat for `grace`.
    pub fn disconnect(&mut self, now: Duration, player: Identity, grace: Duration) {
        if grace.is_zero() {
            self.leave(player);
            return;
        }
        self.keep_seat(player, Some(now + grace));
        self.command_room_of(player, RoomCommand::Disconnect(player));
    }

    /// Takes a player out of their room at their own request, and sends the answer.
    pub fn request_leave(&mut self, player: Identity) {
        self.leave(player);
        self.events.push_back(RoomEvent::Send(player, Reply::Done));
    }

    /// Takes a player out of their room by the mode's rules, so a run in progress ends in a defeat.
    pub fn leave(&mut self, player: Identity) {
        self.command_room_of(player, RoomCommand::Leave(player));
    }

    /// Takes a player out of their room against their will. Their run is void, and is not a defeat.
    /// A follower or a player in a match has no run to void, and leaves in the ordinary way.
    pub fn evict(&mut self, player: Identity) {
        let mode_has_runs = self.room_and_mode(player).is_some_and(|(_, mode)| self.is_run(mode));
        if !mode_has_runs || !self.has_seat(player) {
            self.leave(player);
            return;
        }
        self.command_room_of(player, RoomCommand::Forget(player));
        // If the room panicked in that command, the run is void already.
        if self.is_in_room(player) {
            self.unseat(player);
            self.events
                .push_back(RoomEvent::Exited(player, Exit::Void { reason: NOT_THEIR_FAULT }));
        }
    }

    /// Notes that the server froze for so long that connections may have timed out. A player who
    /// does not come back from that has their run voided instead of lost.
    pub fn excuse_absences(&mut self, now: Duration) {
        if !self.running.is_empty() {
            self.excused_until = Some(now + MAX_SILENCE + self.config.grace);
        }
    }

    /// Records that a player is in `room`: as a spectator if `is_following`, or else in a seat.
    pub(super) fn seat(&mut self, player: Identity, room: RoomKey, is_following: bool) {
        let mode = self.running[room].mode;
        self.seats.insert(player, Seating { room, is_following, kept_until: None });
        let is_run = self.modes[mode].is_run() && !is_following;
        self.events.push_back(RoomEvent::Seated { player, mode, is_run });
    }

    pub(super) fn unseat(&mut self, player: Identity) {
        self.keep_seat(player, None);
        self.seats.remove(&player);
    }

    /// Sets the time at which a player's seat is given up, or with `None` cancels that.
    fn keep_seat(&mut self, player: Identity, until: Option<Duration>) {
        let Some(seating) = self.seats.get_mut(&player) else { return };
        if let Some(earlier) = std::mem::replace(&mut seating.kept_until, until) {
            self.kept_seats.remove(&(earlier, player));
        }
        if let Some(until) = until {
            self.kept_seats.insert((until, player));
        }
    }
}
