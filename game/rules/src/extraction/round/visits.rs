//! What each landmark gives a player who visits it, and what players are told about landmarks.

use super::Round;
use super::chest::Chest;
use crate::extraction::survey::MAX_SIGHTINGS;
use crate::extraction::{Landmark, LandmarkKind, Mood, Notice, Sighting, Survey, ThingId};
use crate::input::Seat;
use crate::taming::{Find, Purse, health_pct};
use crate::units::px;

/// A hoard holds a tier 5 chain if its guardian has at least this level, and a tier 4 chain from
/// half of this level.
const BEST_HOARD_LEVEL: u8 = 16;
/// A hoard holds the items of a chest that lies this much deeper.
const HOARD_DEPTH_BONUS_PCT: i32 = 30;

impl Round {
    /// Triggers a landmark when a player arrives at it. It triggers again only after the player has
    /// left and come back.
    pub(super) fn visit_landmark_in_reach(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        let reach = px(self.context.tuning.landmark.reach_px);
        let here = player.position();
        let site = self.sites.iter().position(|site| site.position.is_within(reach, here));
        let has_come = std::mem::replace(&mut player.at_site, site) != site;
        if player.mark.take_if(|mark| mark.is_within(reach, here)).is_some() {
            self.announce_survey(seat);
        }
        if let Some(index) = site.filter(|_| has_come)
            && let Some(kind) = self.kind_for(index, seat)
            && self.give(index, kind, seat)
        {
            let was_spent = std::mem::replace(&mut self.sites[index].is_spent[seat.index()], true);
            let visited = &mut self.players[seat.index()].expedition.feats.landmarks_visited;
            *visited = visited.saturating_add(u8::from(!was_spent));
            let position = self.sites[index].position;
            self.notify(seat, Notice::Visited(Landmark { kind, position, is_spent: true }));
            self.announce_inventory(seat);
            self.announce_survey(seat);
        }
    }

    /// Gives a player a landmark's reward, and returns whether there was one.
    fn give(&mut self, index: usize, kind: LandmarkKind, seat: Seat) -> bool {
        let site = &self.sites[index];
        let numbers = &self.context.tuning.landmark;
        let expedition = &mut self.players[seat.index()].expedition;
        match kind {
            LandmarkKind::Beacon => self.light_beacon(index, seat),
            _ if site.is_spent[seat.index()] => return false,
            // A healthy team does not use up the spring.
            LandmarkKind::Spring if health_pct(&expedition.team) == 100 => return false,
            LandmarkKind::Spring => expedition.mend_team(numbers.spring_hp_pct),
            LandmarkKind::Geode => {
                let essence = numbers.geode_essence.into();
                expedition.loot = expedition.loot.plus(Purse { gold: 0, essence });
            }
            LandmarkKind::Hoard(Some(_)) => return false,
            LandmarkKind::Hoard(None) => self.open_hoard(index, seat),
        }
        true
    }

    /// Puts the chests and monsters around a beacon on the player's map, except for hidden
    /// monsters.
    fn light_beacon(&mut self, index: usize, seat: Seat) {
        let centre = self.sites[index].position;
        let reach = px(self.context.tuning.landmark.beacon_px);
        let chests = self
            .chests
            .iter()
            .map(Chest::as_thing)
            .filter(|chest| chest.position.is_within(reach, centre));
        let chests =
            chests.map(|chest| Sighting { id: chest.id, position: chest.position, level: None });
        let monsters = (self.wilds.near(centre, reach))
            .filter(|(_, creature)| creature.mood != Mood::Lurking && creature.is_there_for(seat));
        let monsters = monsters.map(|(_, creature)| Sighting {
            id: creature.id,
            position: creature.position,
            level: Some(creature.wild.level),
        });
        self.players[seat.index()].sightings = chests.chain(monsters).take(MAX_SIGHTINGS).collect();
    }

    /// Pays out a hoard. Its chain and items are left in a chest, so that a player with no room
    /// does not lose them.
    fn open_hoard(&mut self, index: usize, seat: Seat) {
        let guardian_level = self.lair_at(index).map_or(0, |lair| lair.keeper.level);
        let site = &mut self.sites[index];
        let numbers = &self.context.tuning.landmark;
        let level = u32::from(guardian_level);
        let expedition = &mut self.players[seat.index()].expedition;
        expedition.loot = expedition.loot.plus(Purse {
            gold: u32::from(numbers.hoard_gold) + u32::from(numbers.hoard_gold_per_level) * level,
            essence: u32::from(numbers.hoard_essence_per_level) * level,
        });
        // The player who opens the hoard has it marked as spent by the caller.
        site.is_spent = std::array::from_fn(|other| other != seat.index());
        let depth_pct = self.layout.depth_pct(site.position);
        let tier = 3 + (guardian_level / (BEST_HOARD_LEVEL / 2)).min(2);
        let chain = self.context.content.roll_chest(tier..=tier, &mut self.rng).key.clone();
        let mut finds = vec![Find::Chain(chain)];
        for _ in 0..self.context.tuning.landmark.hoard_items {
            finds.extend(self.roll_item(depth_pct + HOARD_DEPTH_BONUS_PCT));
        }
        self.add_chest(self.players[seat.index()].position(), finds);
        self.seats().filter(|&other| other != seat).for_each(|other| self.announce_survey(other));
    }

    /// Removes a monster or chest that is gone from every player's map.
    pub(super) fn remove_from_maps(&mut self, id: ThingId) {
        for seat in self.seats() {
            let sightings = &mut self.players[seat.index()].sightings;
            if sightings.extract_if(.., |sighting| sighting.id == id).count() > 0 {
                self.announce_survey(seat);
            }
        }
    }

    pub(super) fn announce_survey(&mut self, seat: Seat) {
        let player = &self.players[seat.index()];
        if player.run_end().is_none() {
            let landmarks = (0..self.sites.len()).filter_map(|index| self.landmark(index, seat));
            let is_first_run = player.expedition.journal.runs == 0;
            let survey = Survey {
                landmarks: landmarks.collect(),
                sightings: player.sightings.clone(),
                mark: player.mark,
                next_guardian: self.next_guardian(player).filter(|_| !is_first_run),
            };
            self.notify(seat, Notice::Survey(survey));
        }
    }

    fn landmark(&self, index: usize, seat: Seat) -> Option<Landmark> {
        let site = &self.sites[index];
        let kind = self.kind_for(index, seat)?;
        Some(Landmark { kind, position: site.position, is_spent: site.is_spent[seat.index()] })
    }
}
