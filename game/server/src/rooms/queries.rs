//! The questions that the rest of the server asks about rooms. Nothing here changes a room.

use std::ops::IndexMut;

use gloam_netcode::transport::Identity;
use gloam_protocol::Mode;

use super::Rooms;
use super::game_mode::SeatInfo;
use super::mode_rooms::AnyModeRooms;
use crate::room_id::RoomId;
use crate::seat_address::RoomKey;
use crate::vacancies::Vacancies;

impl<M: IndexMut<Mode, Output = dyn AnyModeRooms>> Rooms<M> {
    pub fn vacancies(&self, mode: Mode) -> Vacancies {
        let rooms = &self.modes[mode];
        let current = self.keys.range(self.first_to_backfill..);
        let of_mode = current.filter(|&(_, &key)| self.running[key].mode == mode);
        let running = of_mode.map(|(&id, &key)| (id, rooms.sides(key)));
        Vacancies {
            running: running
                .filter(|(_, sides)| sides.iter().any(|side| side.free_seats > 0))
                .collect(),
            new_room: self.may_open().then(|| rooms.empty_sides()),
        }
    }

    /// Returns the refusal to show to a player who asks to follow `friend`, if there is one.
    pub fn check_followable(&self, friend: Identity) -> Result<(), &'static str> {
        let room = self.room_of(friend).filter(|_| self.seat_info(friend).is_some());
        if room.ok_or("They are not playing in a round.")? < self.first_to_backfill {
            return Err(
                "That round runs by the server's older settings, so it cannot be followed.",
            );
        }
        Ok(())
    }

    /// Whether the player is in a room, either to play or to follow.
    pub fn is_in_room(&self, player: Identity) -> bool {
        self.seats.contains_key(&player)
    }

    /// Whether the player plays in a room. A follower has no seat.
    pub fn has_seat(&self, player: Identity) -> bool {
        self.seats.get(&player).is_some_and(|seating| !seating.is_following)
    }

    /// Returns the players who have a seat, sorted by identity.
    pub fn seated(&self) -> impl Iterator<Item = Identity> {
        self.seats.iter().filter(|(_, seating)| !seating.is_following).map(|(&player, _)| player)
    }

    pub fn may_open(&self) -> bool {
        self.running.len() < self.config.max_rooms
    }

    pub fn room_of(&self, player: Identity) -> Option<RoomId> {
        Some(self.running.get(self.seats.get(&player)?.room)?.id)
    }

    pub fn seat_info(&self, player: Identity) -> Option<SeatInfo> {
        let (key, mode) = self.room_and_mode(player)?;
        self.modes[mode].seat_info(key, player)
    }

    /// Returns who hears a player in their room. The list is empty if the player has no seat.
    pub fn audience(&self, player: Identity, allies_only: bool) -> Vec<Identity> {
        let Some((key, mode)) = self.room_and_mode(player) else { return Vec::new() };
        self.modes[mode].audience(key, player, allies_only)
    }

    /// Returns each follower, with the player whom they follow.
    pub fn followers(&self) -> Vec<(Identity, Identity)> {
        let with_followed = |(&player, _)| {
            let (key, mode) = self.room_and_mode(player)?;
            Some((player, self.modes[mode].followed_by(key, player)?))
        };
        self.seats
            .iter()
            .filter(|(_, seating)| seating.is_following)
            .filter_map(with_followed)
            .collect()
    }

    pub(super) fn room_and_mode(&self, player: Identity) -> Option<(RoomKey, Mode)> {
        let key = self.seats.get(&player)?.room;
        Some((key, self.running.get(key)?.mode))
    }
}
