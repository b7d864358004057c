//! Keeps the teams even, and moves players between them.

use super::Match;
use crate::input::Seat;
use crate::robots::Team;
use crate::robots::member::Member;

impl Match {
    /// From now on this player is not moved to even the teams.
    pub fn anchor(&mut self, seat: Seat) {
        if let Some(member) = self.member_mut(seat) {
            member.is_anchored = true;
        }
    }

    pub fn anchored_on(&self, team: Team) -> usize {
        self.members().filter(|member| member.raider.team == team && member.is_anchored).count()
    }

    /// Moves a player to a team at their own request. They wait as long as they would after leaving
    /// and rejoining.
    pub fn change_team(&mut self, seat: Seat, team: Team) {
        self.move_to(seat, team, self.reentry_ticks(seat));
    }

    /// If a team is two players short, moves the other team's newest player who is free to go.
    pub(super) fn even_teams(&mut self) {
        let (smaller, shortfall) = self.smaller_team();
        if shortfall < 2 {
            return;
        }
        let is_free = |member: &&Member| !member.raider.carrying && !member.is_anchored;
        let movable = self.members().filter(|member| member.raider.team != smaller).filter(is_free);
        if let Some(&Member { seat, respawn_tick, .. }) =
            movable.max_by_key(|member| member.joined_tick)
        {
            self.move_to(
                seat,
                smaller,
                respawn_tick.unwrap_or(0).saturating_sub(self.elapsed_ticks),
            );
        }
    }

    /// The team with fewer players, and how many fewer.
    pub(super) fn smaller_team(&self) -> (Team, usize) {
        let [ember, frost] = Team::BOTH
            .map(|team| self.members().filter(|member| member.raider.team == team).count());
        (if frost < ember { Team::Frost } else { Team::Ember }, ember.abs_diff(frost))
    }

    fn move_to(&mut self, seat: Seat, team: Team, wait_ticks: u32) {
        self.let_go_of_core(seat);
        self.bolts.retain(|bolt| bolt.shooter != seat);
        self.spawn(seat, team);
        self.delay_spawn(seat, wait_ticks);
    }
}
