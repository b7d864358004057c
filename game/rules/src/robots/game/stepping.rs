//! Runs each player's steps, on time or late.

use super::Match;
use crate::input::{Seat, take_press};
use crate::rewind::ViewLag;
use crate::robots::{Raider, Seen, Step, Team};

/// The players whose steps up to `tick` have all arrived, so that their positions at that tick are
/// known.
#[derive(Clone, Copy, Default)]
pub(super) struct SettledSeats {
    seats: u16,
    pub tick: u32,
}

impl SettledSeats {
    pub fn at(tick: u32) -> Self {
        Self { seats: 0, tick }
    }

    pub fn with(self, seat: Seat) -> Self {
        Self { seats: self.seats | 1 << seat.0, ..self }
    }

    pub fn has(self, seat: Seat) -> bool {
        self.seats & 1 << seat.0 != 0
    }
}

impl Match {
    /// Runs the steps that have arrived for a player, and returns whether they reach the present.
    /// Each late step collects the pickups and cores that it passes.
    pub(super) fn move_member(&mut self, seat: Seat, steps: &[Step]) -> bool {
        let now = self.elapsed_ticks;
        let Some(member) = self.member_mut(seat) else { return false };
        let was_at = member.shown().body.position;
        for (late_ticks, step) in member.timeline.admit(steps) {
            self.take_step(seat, step, late_ticks);
            if late_ticks > 0 && self.winner.is_none() {
                let settled = SettledSeats::at(now.saturating_sub(late_ticks)).with(seat);
                self.collect_pickups(settled);
                Team::BOTH.into_iter().for_each(|team| self.handle_core(team, settled));
            }
        }

        let Some(member) = &mut self.seats[seat.index()] else { return false };
        let mut guess = member.raider;
        let alone = Seen::new(&member.raider, []);
        for input in member.timeline.guessed_inputs() {
            guess.step(&input, &alone, &self.arena, &self.tuning);
        }
        member.timeline.show(was_at, &member.raider.body, &guess.body);
        member.history.record(now, member.shown().body.position);

        let team = member.raider.team;
        let is_on_time = member.timeline.late_ticks() == 0;
        if member.respawn_tick.is_some_and(|tick| now >= tick) {
            self.spawn(seat, team);
        }
        is_on_time
    }

    fn take_step(&mut self, seat: Seat, step: &Step, late_ticks: u32) {
        let Some(raider) = self.member(seat).map(|member| member.raider) else { return };
        let taken = match *step {
            Step::Taken { input, seen } => {
                Some((input, seen.unwrap_or_else(|| self.seen_now(&raider))))
            }
            Step::Forfeited => None,
        };
        let Some(member) = &mut self.seats[seat.index()] else { return };
        let Some((input, seen)) = taken else {
            member.drops = false;
            member.raider.forfeit_tick();
            return;
        };
        member.drops = take_press(&mut member.drop_presses_seen, input.drop_presses);
        let shot = member.raider.step(&input, &seen, &self.arena, &self.tuning);
        if member.raider.alive && member.raider.is_in_spawn_room(&self.arena) {
            member.resupply(&self.tuning);
        }
        if let Some(shot) = shot.filter(|_| self.winner.is_none()) {
            self.launch_bolt(seat, shot, ViewLag::of(&input, late_ticks, &self.tuning));
        }
    }

    /// What the client of a raider with no lag would know.
    pub(super) fn seen_now(&self, raider: &Raider) -> Seen {
        let enemies = (self.members().filter(|other| other.raider.team != raider.team))
            .map(|enemy| enemy.shown())
            .filter(Raider::is_solid);
        Seen::among(raider, enemies.map(|enemy| enemy.body.position))
    }
}
