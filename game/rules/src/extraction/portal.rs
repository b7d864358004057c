//! When and where portals open, and which one the compass shows.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Zone;
use super::layout::Layout;
use crate::chance::{SeededRng, seeded};
use crate::geometry::{Tile, Vec2};
use crate::tuning::Tuning;
use crate::units::px;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compass {
    /// The portal that is nearest in a straight line.
    pub portal: Vec2,
    pub outside_zone: bool,
}

impl Compass {
    pub fn read(from: Vec2, portals: &[Vec2], zone: &Zone, zone_radius_px: i32) -> Option<Self> {
        let portal = *portals.iter().min_by_key(|portal| portal.distance_squared(from))?;
        Some(Self { portal, outside_zone: !zone.contains(zone_radius_px, portal) })
    }
}

pub(super) struct Portals {
    open: Vec<Vec2>,
    first_quadrant: usize,
    /// Portals have their own generator, so that nothing a player does can change where one opens.
    rng: SeededRng,
}

impl Portals {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        Self { open: Vec::new(), first_quadrant: rng.random_range(0..4), rng }
    }

    pub(super) fn positions(&self) -> &[Vec2] {
        &self.open
    }

    pub(super) fn any_within(&self, reach_px: i32, point: Vec2) -> bool {
        self.open.iter().any(|portal| portal.is_within(px(reach_px), point))
    }

    /// Opens every portal whose time has come.
    pub(super) fn open_due(&mut self, now: u32, zone: &Zone, layout: &Layout, tuning: &Tuning) {
        loop {
            let rules = &tuning.round;
            let due = rules.zone_start_ticks + self.open.len() as u32 * rules.portal_interval_ticks;
            if due > now || due >= rules.length_ticks {
                return;
            }
            let position = self.choose_place(zone, zone.radius_px(due, tuning), layout, tuning);
            self.open.push(position);
        }
    }

    fn choose_place(
        &mut self,
        zone: &Zone,
        radius_px: i32,
        layout: &Layout,
        tuning: &Tuning,
    ) -> Vec2 {
        let squared = |pct: i32| (i64::from(px(radius_px)) * i64::from(pct) / 100).pow(2);
        let ring = squared(tuning.round.portal_nearest_radius_pct)
            ..=squared(tuning.round.portal_farthest_radius_pct);
        let mut by_quadrant: [Vec<Vec2>; 4] = Default::default();
        for place in layout.floor().map(Tile::centre) {
            if ring.contains(&place.distance_squared(zone.centre)) {
                by_quadrant[quadrant(place - zone.centre)].push(place);
            }
        }
        by_quadrant.rotate_left((self.first_quadrant + self.open.len()) % 4);
        let chosen = by_quadrant.iter().find_map(|places| places.choose(&mut self.rng));
        chosen.copied().unwrap_or(zone.centre)
    }
}

/// The quadrant that an offset points into, numbered clockwise from the south-east.
pub(super) fn quadrant(offset: Vec2) -> usize {
    match (offset.x >= 0, offset.y >= 0) {
        (true, true) => 0,
        (false, true) => 1,
        (false, false) => 2,
        (true, false) => 3,
    }
}
