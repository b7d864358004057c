//! Builds what each player may know of a round.

use super::Round;
use crate::extraction::Sight;
use crate::input::Seat;
use crate::units::px;

impl Round {
    /// Builds one player's sight.
    ///
    /// # Panics
    ///
    /// If nobody was given this seat.
    pub fn sight(&self, seat: Seat) -> Sight {
        let mut sight = Sight::default();
        self.fill_sight(seat, &mut sight);
        sight
    }

    /// Does the same as [`Round::sight`], but overwrites `sight` and reuses its memory.
    pub fn fill_sight(&self, seat: Seat, sight: &mut Sight) {
        let viewer = &self.players[seat.index()];
        let tuning = &self.context.tuning;
        sight.elapsed_ticks = self.elapsed_ticks;
        sight.runner = viewer.runner;
        sight.danger_permille = self.danger_now(viewer).permille(&tuning.round);
        sight.zone_radius_px = self.zone_radius_px();
        self.portals.positions().clone_into(&mut sight.portals);

        let eye = viewer.position();
        let reach = px(tuning.view.radius_px);
        let things = &mut sight.things;
        things.clear();
        sight.players_left = 0;
        for player in self.players.iter().filter(|player| player.run_end().is_none()) {
            sight.players_left += 1;
            if player.seat == seat {
                continue;
            }
            if player.party == viewer.party {
                things.push(player.as_thing(Some(player.team.health_pct)));
            } else if eye.is_within(reach, player.shown().position) {
                things.push(player.as_thing(None));
            }
        }

        // The players have the lowest ids, and are already in order.
        let player_count = things.len();
        for (_, creature) in self.wilds.near(eye, reach) {
            if creature.shows_to(seat, eye, viewer.expedition.sense_px, tuning) {
                things.push(creature.as_thing(self.elapsed_ticks));
            }
        }
        let chests = self.chests.iter().map(|chest| chest.as_thing());
        things.extend(chests.filter(|chest| eye.is_within(reach, chest.position)));
        let chains = self.chains.iter().filter_map(|chain| self.chain_as_thing(chain, viewer));
        things.extend(chains.filter(|chain| eye.is_within(reach, chain.position)));
        things[player_count..].sort_unstable_by_key(|thing| thing.id);
    }
}
