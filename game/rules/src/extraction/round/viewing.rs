//! Builds a player's sight.

use super::Round;
use super::chest::Chest;
use crate::extraction::Sight;
use crate::input::Seat;
use crate::taming::health_pct;
use crate::units::px;

impl Round {
    /// # Panics
    ///
    /// If nobody was given this seat.
    pub fn sight(&self, seat: Seat) -> Sight {
        let mut sight = Sight::default();
        self.fill_sight(seat, &mut sight);
        sight
    }

    /// As [`Round::sight`], into a buffer that is used again.
    pub fn fill_sight(&self, seat: Seat, sight: &mut Sight) {
        let viewer = &self.players[seat.index()];
        let tuning = &self.setting.tuning;
        sight.elapsed_ticks = self.elapsed_ticks;
        sight.runner = viewer.runner;
        sight.danger_permille = self.danger_now(viewer).permille(&tuning.round);
        sight.zone_radius_px = self.zone_radius_px();
        sight.players_left = self.players.iter().filter(|it| it.run_end().is_none()).count() as u8;
        self.portals.positions().clone_into(&mut sight.portals);

        let eye = viewer.position();
        let reach = px(tuning.view.radius_px);
        let others = self.players.iter().filter(|it| it.seat != seat && it.run_end().is_none());
        let strangers =
            others.clone().filter(|it| it.party != viewer.party).map(|it| it.as_thing(None));
        let friends = (others.filter(|it| it.party == viewer.party))
            .map(|friend| friend.as_thing(Some(health_pct(&self.carried_by(friend.seat).team))));
        let monsters = (self.wilds.near(eye, reach))
            .filter(|(_, creature)| creature.shows_to(eye, viewer.expedition.sense_px, tuning))
            .map(|(_, creature)| creature.as_thing(self.elapsed_ticks));
        let chests = self.chests.iter().map(Chest::as_thing);
        let chains = self.chains.iter().filter_map(|chain| self.chain_as_thing(chain, viewer));
        let things = strangers.chain(monsters).chain(chests).chain(chains);
        sight.things.clear();
        sight
            .things
            .extend(things.filter(|thing| eye.is_within(reach, thing.position)).chain(friends));
        sight.things.sort_unstable_by_key(|thing| thing.id);
    }
}
