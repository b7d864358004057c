//! What landmarks give, and what each player is told of them.

use super::Round;
use super::chest::Chest;
use crate::extraction::survey::MAX_SIGHTINGS;
use crate::extraction::{Landmark, LandmarkKind, Mood, Notice, Sighting, Survey, ThingId};
use crate::input::{MAX_SEATS, Seat};
use crate::taming::{Purse, health_pct};
use crate::units::px;

/// Hoards hold chains of the fifth tier from this level of guardian, and of the fourth from half.
const BEST_HOARD_LEVEL: u8 = 16;

impl Round {
    /// Acts once as a player comes to a landmark, and again only after they have left it.
    pub(super) fn visit_landmark_in_reach(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        let reach = px(self.setting.tuning.landmark.reach_px);
        let here = player.position();
        let site = self.sites.iter().position(|site| site.position.is_within(reach, here));
        let has_come = std::mem::replace(&mut player.at_site, site) != site;
        if player.mark.take_if(|mark| mark.is_within(reach, here)).is_some() {
            self.announce_survey(seat);
        }
        if let Some(index) = site.filter(|_| has_come)
            && self.give(index, seat)
        {
            self.sites[index].is_spent[seat.index()] = true;
            self.notify(seat, Notice::Visited(self.landmark(index, seat)));
            self.announce_inventory(seat);
            self.announce_survey(seat);
        }
    }

    /// Says whether there was anything to give.
    fn give(&mut self, index: usize, seat: Seat) -> bool {
        let site = &self.sites[index];
        let numbers = &self.setting.tuning.landmark;
        let expedition = &mut self.players[seat.index()].expedition;
        match site.kind {
            LandmarkKind::Beacon => self.light_beacon(index, seat),
            _ if site.is_spent[seat.index()] => return false,
            // It is kept for when it is needed.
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

    /// It shows no hidden monster.
    fn light_beacon(&mut self, index: usize, seat: Seat) {
        let centre = self.sites[index].position;
        let reach = px(self.setting.tuning.landmark.beacon_px);
        let chests = self
            .chests
            .iter()
            .map(Chest::as_thing)
            .filter(|it| it.position.is_within(reach, centre));
        let chests = chests.map(|it| Sighting { id: it.id, position: it.position, level: None });
        let monsters = self.wilds.near(centre, reach).filter(|(_, it)| it.mood != Mood::Lurking);
        let monsters = monsters.map(|(_, it)| Sighting {
            id: it.id,
            position: it.position,
            level: Some(it.wild.level),
        });
        self.players[seat.index()].sightings = chests.chain(monsters).take(MAX_SIGHTINGS).collect();
    }

    /// Its chain is left in a chest, so that one with a full bag does not lose it.
    fn open_hoard(&mut self, index: usize, seat: Seat) {
        let site = &mut self.sites[index];
        let numbers = &self.setting.tuning.landmark;
        let level = u32::from(site.level);
        let expedition = &mut self.players[seat.index()].expedition;
        expedition.loot = expedition.loot.plus(Purse {
            gold: u32::from(numbers.hoard_gold) + u32::from(numbers.hoard_gold_per_level) * level,
            essence: u32::from(numbers.hoard_essence_per_level) * level,
        });
        site.is_spent = [true; MAX_SEATS];
        let tier = 3 + (site.level / (BEST_HOARD_LEVEL / 2)).min(2);
        let chain = self.setting.content.roll_chest(tier..=tier, &mut self.rng).key.clone();
        self.add_chest(self.players[seat.index()].position(), chain);
        self.seats().filter(|&other| other != seat).for_each(|other| self.announce_survey(other));
    }

    /// Takes a monster or a chest that is gone off every map.
    pub(super) fn strike_off(&mut self, id: ThingId) {
        let is_its_hoard = |kind| matches!(kind, LandmarkKind::Hoard(Some(it)) if it.id == id);
        let hoard = self.sites.iter_mut().find(|site| is_its_hoard(site.kind));
        let was_guardian = hoard.map(|site| site.kind = LandmarkKind::Hoard(None)).is_some();
        for seat in self.seats() {
            let player = &mut self.players[seat.index()];
            let was_sighted = player.sightings.extract_if(.., |it| it.id == id).count() > 0;
            player.at_site.take_if(|_| was_guardian);
            if was_guardian || was_sighted {
                self.announce_survey(seat);
            }
        }
    }

    pub(super) fn announce_survey(&mut self, seat: Seat) {
        let player = &self.players[seat.index()];
        if player.run_end().is_none() {
            let landmarks = (0..self.sites.len()).map(|index| self.landmark(index, seat)).collect();
            let survey =
                Survey { landmarks, sightings: player.sightings.clone(), mark: player.mark };
            self.notify(seat, Notice::Survey(survey));
        }
    }

    fn landmark(&self, index: usize, seat: Seat) -> Landmark {
        let site = &self.sites[index];
        Landmark { kind: site.kind, position: site.position, is_spent: site.is_spent[seat.index()] }
    }
}
