//! Where the landmarks stand, and when geodes surface.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::Round;
use crate::extraction::wilds::{self, Creature};
use crate::extraction::{LandmarkKind, Temper};
use crate::geometry::{Angle, Vec2};
use crate::input::MAX_SEATS;
use crate::units::{TILE_SUBPIXELS, px};

/// Springs and beacons are given these depths in turn, so most of them stand near the ring passage.
const DEPTHS_PCT: [RangeInclusive<i32>; 6] = [8..=24, 8..=24, 8..=24, 8..=24, 8..=24, 45..=65];
const GEODE_DEPTHS_PCT: RangeInclusive<i32> = 10..=22;
/// A geode's monsters and chests stand this far from it.
const GEODE_RING_PX: i32 = 230;
/// This many springs and beacons keep their usual depth in every cave, so that a weak team always
/// has somewhere to go.
const ANCHORED: usize = 2;

pub(super) struct LandmarkSite {
    /// A hoard's guardian is not here but in its lair, since it differs from player to player.
    pub kind: LandmarkKind,
    pub position: Vec2,
    /// Whether the player in each seat has used the landmark.
    pub is_spent: [bool; MAX_SEATS],
}

impl Round {
    /// Places hoards, springs and beacons, apart from each other and away from the spawns.
    pub(super) fn place_landmarks(&mut self, spawns: &[Vec2]) {
        self.place_hoards(spawns);
        let counts = self.context.tuning.landmark.clone();
        for (kind, count) in
            [(LandmarkKind::Spring, counts.springs), (LandmarkKind::Beacon, counts.beacons)]
        {
            let drift_pct = self.roll_drift_pct();
            for (index, usual) in DEPTHS_PCT.into_iter().cycle().take(count.into()).enumerate() {
                let depths_pct = if index < ANCHORED { usual } else { deeper(usual, drift_pct) };
                if let Some(position) = self.find_site(depths_pct, spawns) {
                    self.add_site(kind, position);
                }
            }
        }
    }

    /// Draws how much deeper than usual a ring of landmarks lies in this cave.
    pub(super) fn roll_drift_pct(&mut self) -> i32 {
        self.rng.random_range(0..=self.context.character().landmark_drift_pct.into())
    }

    pub(super) fn find_site(
        &mut self,
        depths_pct: RangeInclusive<i32>,
        spawns: &[Vec2],
    ) -> Option<Vec2> {
        let others = Vec::from_iter(self.sites.iter().map(|site| site.position));
        let site = self.layout.site(depths_pct, &others, &self.context.map, &mut self.rng);
        site.filter(|site| !spawns.iter().any(|spawn| spawn.is_within(3 * TILE_SUBPIXELS, *site)))
    }

    pub(super) fn add_site(&mut self, kind: LandmarkKind, position: Vec2) {
        self.sites.push(LandmarkSite { kind, position, is_spent: [false; MAX_SEATS] });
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
            let depths_pct = deeper(GEODE_DEPTHS_PCT, self.roll_drift_pct());
            if let Some(position) = self.find_site(depths_pct, &players) {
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
        let element = self.context.character().bloom.map(|bloom| bloom.element);
        for index in 0..monsters + chests {
            let side = Angle((u32::from(index) * 256 / u32::from(monsters + chests)) as u8);
            let place = self.beside(position, side, GEODE_RING_PX);
            if index < monsters {
                let wild = wilds::rare(habitat, element, &self.context, &mut self.rng);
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

pub(super) fn deeper(depths_pct: RangeInclusive<i32>, by_pct: i32) -> RangeInclusive<i32> {
    depths_pct.start() + by_pct..=depths_pct.end() + by_pct
}
