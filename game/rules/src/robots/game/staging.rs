//! Arranges a match directly, for tests and for the network lab.

use super::Match;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::rewind::PositionHistory;
use crate::robots::Team;
use crate::robots::health::Health;

pub struct Staging<'a> {
    game: &'a mut Match,
}

impl Match {
    pub fn stage(&mut self) -> Staging<'_> {
        Staging { game: self }
    }
}

impl Staging<'_> {
    pub fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        if let Some(member) = self.game.member_mut(seat) {
            member.raider.interrupt(|raider| raider.body.position = position);
            member.history = PositionHistory::new(position);
            member.timeline.forget_shown();
        }
        self
    }

    /// Fills a living player's health and ammo.
    pub fn restore(&mut self, seat: Seat) -> &mut Self {
        let rules = &self.game.tuning.raider;
        if let Some(Some(member)) = self.game.seats.get_mut(seat.index())
            && member.raider.alive
        {
            member.health = Health::full(rules.health_points);
            member.raider.interrupt(|raider| raider.ammo = rules.ammo_bolts);
        }
        self
    }

    /// Gives a team points, as if it had collected that many Power Cores.
    pub fn award(&mut self, team: Team, points: u16) -> &mut Self {
        self.game.scores[team.index()].collect(points);
        self
    }
}
