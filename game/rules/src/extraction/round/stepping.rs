//! Runs each player's steps, on time or late.

use super::Round;
use crate::extraction::player::Player;
use crate::extraction::wilds::Prey;
use crate::extraction::{RoundContext, Seen, Step};
use crate::input::Seat;

impl Round {
    /// Runs the steps that have arrived for a player. Each late step is checked for contacts
    /// against the world at that step's own tick.
    pub(super) fn move_player(&mut self, seat: Seat, steps: &[Step]) {
        let now = self.elapsed_ticks;
        let player = &mut self.players[seat.index()];
        let was_at = player.shown().position;
        for (late_ticks, step) in player.timeline.admit(steps) {
            self.take_step(seat, step, late_ticks);
            if late_ticks > 0 {
                self.resolve_late_step(seat, late_ticks);
            }
        }

        let player = &mut self.players[seat.index()];
        let RoundContext { map, tuning, .. } = &self.context;
        if now <= player.rest_until {
            player.grace_until = player.grace_until.max(now + tuning.wild.grace_ticks);
        }
        let mut guess = player.runner;
        for input in player.timeline.guessed_inputs() {
            guess.step(&input, Seen::of(&player.runner), map, tuning);
        }
        player.timeline.show(was_at, &player.runner.body, &guess.body);
        player.history.record(now, player.shown().position);
    }

    fn take_step(&mut self, seat: Seat, step: &Step, late_ticks: u32) {
        let player = &mut self.players[seat.index()];
        let RoundContext { map, tuning, .. } = &self.context;
        let mut throw = None;
        if let Step::Taken { input, seen } = step {
            let seen = seen.unwrap_or(Seen::of(&player.runner));
            throw = player.runner.step(input, seen, map, tuning).map(|throw| (throw, input));
            if input.heading.is_some() || throw.is_some() {
                player.rest_until = 0;
            }
        }
        if player.run_end().is_none() {
            let radius_px =
                self.zone.radius_px(self.elapsed_ticks.saturating_sub(late_ticks), tuning);
            player.danger.tick(self.zone.contains(radius_px, player.position()), &tuning.round);
        }
        if let Some((throw, input)) = throw {
            self.launch_chain(seat, throw, input, late_ticks);
        }
    }

    fn resolve_late_step(&mut self, seat: Seat, late_ticks: u32) {
        let tick = self.elapsed_ticks.saturating_sub(late_ticks);
        if self.players[seat.index()].can_be_attacked(tick) {
            self.list_prey(tick);
            let RoundContext { map, tuning, .. } = &self.context;
            let position = self.players[seat.index()].position();
            self.wilds.catch_up_ambushers(position, &self.prey, tick, map, tuning);
        }
        self.check_run_end(seat, late_ticks);
        self.handle_contacts(seat, late_ticks);
    }

    pub(super) fn move_monsters(&mut self) {
        let now = self.elapsed_ticks;
        self.list_prey(now);
        self.wilds.tick(&self.prey, now, &self.context.map, &self.context.tuning);
    }

    /// Overwrites `self.prey` with the players whom monsters could fight at this tick.
    fn list_prey(&mut self, tick: u32) {
        let as_prey = |player: &Player| Prey {
            seat: player.seat,
            position: player.position(),
            shown_at: player.shown().position,
            is_late: player.timeline.late_ticks() > 0,
        };
        self.prey.clear();
        self.prey
            .extend(self.players.iter().filter(|player| player.can_be_attacked(tick)).map(as_prey));
    }

    /// Handles the landmarks, chests and fights that the player's newest step has reached. That
    /// step is `late_ticks` old.
    pub(super) fn handle_contacts(&mut self, seat: Seat, late_ticks: u32) {
        if !self.players[seat.index()].is_roaming() {
            return;
        }
        self.visit_landmark_in_reach(seat);
        if !self.is_peaceful {
            self.open_chest_in_reach(seat);
            self.join_friend_in_reach(seat);
            self.meet_monster_in_reach(seat, late_ticks);
        }
    }
}
