//! Where the landmarks stand, and when geodes surface.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use super::Round;
use crate::extraction::wilds::{self, Creature};
use crate::extraction::{Depth, HoardGuardian, LandmarkKind, Temper};
use crate::geometry::{Angle, Vec2};
use crate::input::MAX_SEATS;
use crate::taming::Wild;
use crate::units::{TILE_SUBPIXELS, px};

/// Springs and beacons take these depths in turn, so most stand near the ring.
const DEPTHS_PCT: [RangeInclusive<i32>; 6] = [8..=24, 8..=24, 8..=24, 8..=24, 8..=24, 45..=65];
const GEODE_DEPTHS_PCT: RangeInclusive<i32> = 10..=22;
/// A geode's monsters and chests stand this far around it.
const GEODE_RING_PX: i32 = 230;
const LAIRS_TRIED: usize = 8;

pub(super) struct Site {
    pub kind: LandmarkKind,
    pub position: Vec2,
    /// Its guardian's, if it had one.
    pub level: u8,
    /// By seat.
    pub is_spent: [bool; MAX_SEATS],
}

impl Round {
    /// Each kind is spread apart from its like, and all keep clear of the spawns.
    pub(super) fn raise_landmarks(&mut self, spawns: &[Vec2]) {
        let counts = self.setting.tuning.landmark.clone();
        for (kind, count) in
            [(LandmarkKind::Spring, counts.springs), (LandmarkKind::Beacon, counts.beacons)]
        {
            for depths_pct in DEPTHS_PCT.into_iter().cycle().take(count.into()) {
                self.find_site(depths_pct, spawns)
                    .into_iter()
                    .for_each(|it| self.add_site(kind, it));
            }
        }
        let mut guardians = Vec::from_iter(0..self.setting.content.guardians.len() as u8);
        guardians.shuffle(&mut self.rng);
        let highest = i32::from(self.setting.tuning.taming.rewards.max_level);
        let lowest = i32::from(counts.guardian_lowest_level).min(highest);
        for (rank, guardian) in (0..i32::from(counts.hoards)).zip(guardians.into_iter().cycle()) {
            let inward_pct = rank * 100 / (i32::from(counts.hoards) - 1).max(1);
            // Squared, so that the early steps are the small ones.
            let level = lowest + (highest - lowest) * inward_pct * inward_pct / 10_000;
            let depth_pct = 5 + inward_pct * 85 / 100;
            if let Some(position) = self.find_lair(depth_pct..=depth_pct + 10, spawns) {
                self.add_hoard(guardian, level as u8, position);
            }
        }
    }

    /// A guardian keeps as far from the spawns as any monster.
    fn find_lair(&mut self, depths_pct: RangeInclusive<i32>, spawns: &[Vec2]) -> Option<Vec2> {
        let clearance = px(self.setting.tuning.wild.spawn_clearance_px);
        for _ in 0..LAIRS_TRIED {
            let site = self.find_site(depths_pct.clone(), spawns)?;
            if !spawns.iter().any(|it| it.is_within(clearance, self.post_before(site))) {
                return Some(site);
            }
        }
        None
    }

    fn post_before(&self, hoard: Vec2) -> Vec2 {
        self.beside(hoard, Angle::SOUTH, 90)
    }

    fn find_site(&mut self, depths_pct: RangeInclusive<i32>, spawns: &[Vec2]) -> Option<Vec2> {
        let others = Vec::from_iter(self.sites.iter().map(|site| site.position));
        let site = self.layout.site(depths_pct, &others, &self.setting.map, &mut self.rng);
        site.filter(|site| !spawns.iter().any(|it| it.is_within(3 * TILE_SUBPIXELS, *site)))
    }

    pub(super) fn add_site(&mut self, kind: LandmarkKind, position: Vec2) {
        self.sites.push(Site { kind, position, level: 0, is_spent: [false; MAX_SEATS] });
    }

    /// The guardian stands before it.
    pub(super) fn add_hoard(&mut self, guardian: u8, level: u8, position: Vec2) {
        let Some(wild) = Wild::guardian(guardian, level, &self.setting.content) else { return };
        let id = self.ids.fresh();
        self.wilds.add(Creature::new(id, wild, Temper::Placid, self.post_before(position)));
        let kind = LandmarkKind::Hoard(Some(HoardGuardian { id, guardian, level }));
        self.sites.push(Site { kind, position, level, is_spent: [false; MAX_SEATS] });
    }

    /// The first surfaces after a fifth of the calm, so that the last can still be reached.
    pub(super) fn surface_due_geode(&mut self) {
        let tuning = &self.setting.tuning;
        let surfaced = u32::from(self.geodes_surfaced);
        let calm_ticks = tuning.round.zone_start_ticks;
        let geodes = u32::from(tuning.landmark.geodes);
        if surfaced < geodes
            && self.elapsed_ticks >= calm_ticks / 5 + calm_ticks * 4 / 5 * surfaced / geodes
        {
            self.geodes_surfaced += 1;
            let players = Vec::from_iter(self.players.iter().map(|player| player.position()));
            if let Some(position) = self.find_site(GEODE_DEPTHS_PCT, &players) {
                self.add_geode(position);
            }
        }
    }

    pub(super) fn add_geode(&mut self, position: Vec2) {
        self.add_site(LandmarkKind::Geode, position);
        let tuning = self.setting.tuning.clone();
        let content = self.setting.content.clone();
        let monsters = tuning.landmark.geode_monsters;
        let chests = tuning.landmark.geode_chests;
        let depth_pct = self.layout.depth_pct(position);
        for index in 0..monsters + chests {
            let side = Angle((u32::from(index) * 256 / u32::from(monsters + chests)) as u8);
            let place = self.beside(position, side, GEODE_RING_PX);
            if index < monsters {
                let wild = wilds::rare(depth_pct, &tuning.wild, &content, &mut self.rng);
                self.wilds.add(Creature::new(self.ids.fresh(), wild, Temper::Placid, place));
            } else {
                let chain = content.roll_chest(Depth::chest_tiers(depth_pct + 30), &mut self.rng);
                self.add_chest(place, chain.key.clone());
            }
        }
        self.seats().for_each(|seat| self.announce_survey(seat));
    }

    /// A place toward `side` of `centre`, short of any wall.
    pub(super) fn beside(&self, centre: Vec2, side: Angle, distance_px: i32) -> Vec2 {
        let wanted = centre + side.vector(px(distance_px));
        self.setting.map.flight_end(centre, wanted).tile().centre()
    }
}
