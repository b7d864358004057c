//! Where the landmarks stand, and when geodes surface.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use super::Round;
use crate::extraction::wilds::{self, Creature};
use crate::extraction::{HoardGuardian, LandmarkKind, Temper};
use crate::geometry::{Angle, Vec2};
use crate::input::MAX_SEATS;
use crate::taming::Wild;
use crate::units::{TILE_SUBPIXELS, px};

/// Springs and beacons are given these depths in turn, so most of them stand near the ring passage.
const DEPTHS_PCT: [RangeInclusive<i32>; 6] = [8..=24, 8..=24, 8..=24, 8..=24, 8..=24, 45..=65];
const GEODE_DEPTHS_PCT: RangeInclusive<i32> = 10..=22;
/// A geode's monsters and chests stand this far from it.
const GEODE_RING_PX: i32 = 230;
const LAIRS_TRIED: usize = 8;

pub(super) struct LandmarkSite {
    pub kind: LandmarkKind,
    pub position: Vec2,
    /// The level of a hoard's guardian, or 0 for other landmarks.
    pub level: u8,
    /// Whether the player in each seat has used the landmark.
    pub is_spent: [bool; MAX_SEATS],
}

impl Round {
    /// Places springs, beacons and hoards, apart from each other and away from the spawns.
    pub(super) fn place_landmarks(&mut self, spawns: &[Vec2]) {
        let counts = self.context.tuning.landmark.clone();
        for (kind, count) in
            [(LandmarkKind::Spring, counts.springs), (LandmarkKind::Beacon, counts.beacons)]
        {
            for depths_pct in DEPTHS_PCT.into_iter().cycle().take(count.into()) {
                if let Some(position) = self.find_site(depths_pct, spawns) {
                    self.add_site(kind, position);
                }
            }
        }
        let everyone = (0..).zip(&self.context.content.guardians);
        let awake = everyone.filter(|(_, guardian)| !guardian.is_last);
        let mut guardians: Vec<u8> = awake.map(|(index, _)| index).collect();
        guardians.shuffle(&mut self.rng);
        let highest = i32::from(self.context.tuning.taming.rewards.max_level);
        let lowest = i32::from(counts.guardian_lowest_level).min(highest);
        for (rank, guardian) in (0..i32::from(counts.hoards)).zip(guardians.into_iter().cycle()) {
            let inward_pct = rank * 100 / (i32::from(counts.hoards) - 1).max(1);
            // The level grows with the square of the rank, so that the outer guardians differ
            // least.
            let level = lowest + (highest - lowest) * inward_pct * inward_pct / 10_000;
            let depth_pct = 5 + inward_pct * 85 / 100;
            if let Some(position) = self.find_lair(depth_pct..=depth_pct + 10, spawns) {
                self.add_hoard(guardian, level as u8, position);
            }
        }
    }

    /// Finds a site for a hoard whose guardian stands as far from the spawns as any monster must.
    fn find_lair(&mut self, depths_pct: RangeInclusive<i32>, spawns: &[Vec2]) -> Option<Vec2> {
        let clearance = px(self.context.tuning.wild.spawn_clearance_px);
        for _ in 0..LAIRS_TRIED {
            let site = self.find_site(depths_pct.clone(), spawns)?;
            if !spawns.iter().any(|spawn| spawn.is_within(clearance, self.post_before(site))) {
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
        let site = self.layout.site(depths_pct, &others, &self.context.map, &mut self.rng);
        site.filter(|site| !spawns.iter().any(|spawn| spawn.is_within(3 * TILE_SUBPIXELS, *site)))
    }

    pub(super) fn add_site(&mut self, kind: LandmarkKind, position: Vec2) {
        self.sites.push(LandmarkSite { kind, position, level: 0, is_spent: [false; MAX_SEATS] });
    }

    /// Adds a hoard, with its guardian standing in front of it.
    pub(super) fn add_hoard(&mut self, guardian: u8, level: u8, position: Vec2) {
        let Some(wild) = Wild::guardian(guardian, level, &self.context.content) else { return };
        let id = self.ids.fresh();
        self.wilds.add(Creature::new(id, wild, Temper::Placid, self.post_before(position)));
        let kind = LandmarkKind::Hoard(Some(HoardGuardian { id, guardian, level }));
        self.sites.push(LandmarkSite { kind, position, level, is_spent: [false; MAX_SEATS] });
    }

    /// Adds the next geode if it is due. The first comes a fifth of the way to the storm, and the
    /// last early enough to be reached before the storm.
    pub(super) fn surface_due_geode(&mut self) {
        let tuning = &self.context.tuning;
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
        let tuning = self.context.tuning.clone();
        let monsters = tuning.landmark.geode_monsters;
        let chests = tuning.landmark.geode_chests;
        let habitat = self.layout.habitat(position, &self.context.map);
        for index in 0..monsters + chests {
            let side = Angle((u32::from(index) * 256 / u32::from(monsters + chests)) as u8);
            let place = self.beside(position, side, GEODE_RING_PX);
            if index < monsters {
                let wild = wilds::rare(habitat, None, &self.context, &mut self.rng);
                self.wilds.add(Creature::new(self.ids.fresh(), wild, Temper::Placid, place));
            } else {
                let finds = self.roll_finds(habitat.depth_pct + 30);
                self.add_chest(place, finds);
            }
        }
        self.seats().for_each(|seat| self.announce_survey(seat));
    }

    /// The centre of the tile `distance_px` from `centre` in the direction `side`, or a nearer tile
    /// if a wall is in the way.
    pub(super) fn beside(&self, centre: Vec2, side: Angle, distance_px: i32) -> Vec2 {
        let wanted = centre + side.vector(px(distance_px));
        self.context.map.flight_end(centre, wanted).tile().centre()
    }
}
