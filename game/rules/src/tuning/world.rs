//! The numbers of the cave and of an Extraction round.

use std::ops::RangeInclusive;

use super::tunables;
use crate::units::secs;

/// The bounds of any span of time, which is at most the longest round.
const TICKS: RangeInclusive<i64> = 0..=secs(3600) as i64;
const SOME_TICKS: RangeInclusive<i64> = 1..=*TICKS.end();

tunables! {
    /// How a cave is grown.
    pub struct MapTuning in "map" {
        side_tiles: i32 = 256, 32..=1024;
        /// The share of the map that aggregation turns to floor, before smoothing.
        grown_floor_pct: i32 = 35, 25..=50;
        /// The radius of the passage around the middle, as a share of the map's side. At 0 there is
        /// no such passage.
        ring_radius_pct: i32 = 36, 0..=45;
        smoothing_passes: u8 = 3, 0..=8;
        biome_cells: u8 = 10, 1..=12;
    }
}

tunables! {
    /// How a body moves, in either mode.
    pub struct MovementTuning in "movement" {
        body_radius_px: i32 = 13, 4..=30;
        walk_px_per_s: i32 = 200, 1..=1000;
        sprint_px_per_s: i32 = 320, 1..=1000;
        stamina_points: u16 = 100, 1..=1000;
        sprint_cost_points_per_s: u16 = 26, 0..=1000;
        recovery_points_per_s: u16 = 28, 0..=1000;
        /// A sprint starts only with more stamina than this.
        sprint_start_points: u16 = 16, 0..=1000;
    }
}

tunables! {
    /// What a player is shown, and how far the server trusts it.
    pub struct ViewTuning in "view" {
        radius_px: i32 = 900, 100..=2000;
        /// Hits are judged against a view at most this old. At 0 there is no lag compensation.
        max_rewind_ms: u32 = 500, 0..=500;
        /// The minimap fills in this far around the path walked.
        minimap_reveal_tiles: i32 = 6, 1..=32;
    }
}

tunables! {
    /// The clock, the zone and the portals.
    pub struct RoundTuning in "round" {
        length_ticks: u32 = secs(600), SOME_TICKS;
        spawn_spacing_tiles: i32 = 24, 1..=96;
        zone_start_ticks: u32 = secs(300), TICKS;
        /// The time for the danger meter to fill, outside the circle.
        danger_fill_ticks: u32 = secs(30), 1..=secs(600).into();
        /// The time for a full danger meter to empty, inside the circle.
        danger_drain_ticks: u32 = secs(10), 1..=secs(600).into();
        last_stretch_ticks: u32 = secs(450), TICKS;
        /// The time between two portals. The first opens as the zone starts to close.
        portal_interval_ticks: u32 = secs(30), SOME_TICKS;
        portal_nearest_radius_pct: i32 = 30, 0..=100;
        portal_farthest_radius_pct: i32 = 85, 0..=100;
        portal_reach_px: i32 = 48, 1..=200;
        chests: u16 = 64, 0..=256;
        /// The gold in a chest on the rim. A chest in the middle holds four times as much.
        chest_gold: u16 = 25, 0..=10_000;
        /// The share of chests that hold an item as well as a chain.
        chest_item_pct: u8 = 55, 0..=100;
        chest_reach_px: i32 = 40, 1..=200;
    }
}

tunables! {
    /// Springs, beacons, hoards and geodes.
    pub struct LandmarkTuning in "landmark" {
        springs: u8 = 6, 0..=LandmarkTuning::MAX_OF_A_KIND.into();
        beacons: u8 = 4, 0..=LandmarkTuning::MAX_OF_A_KIND.into();
        hoards: u8 = 4, 0..=LandmarkTuning::MAX_OF_A_KIND.into();
        /// How many geodes surface, at even intervals before the storm.
        geodes: u8 = 2, 0..=8;
        reach_px: i32 = 64, 1..=200;
        spring_hp_pct: u16 = 60, 0..=100;
        beacon_px: i32 = 2800, 0..=8000;
        /// The level of the first guardian in the content.
        guardian_lowest_level: u8 = 3, 1..=100;
        /// The level of the strongest guardian before the last.
        guardian_highest_level: u8 = 33, 1..=100;
        /// At 0 the levels between those two rise in even steps. At 100 they rise with the square
        /// of a guardian's rank, so that the first guardians differ least.
        guardian_curve_pct: u8 = 10, 0..=100;
        last_guardian_level: u8 = 38, 1..=100;
        /// A beaten guardian rises again after this long, for the players who lack its badge.
        guardian_rise_ticks: u32 = secs(15), TICKS;
        /// The winners' party shares a badge within this distance of the guardian.
        badge_share_px: i32 = 900, 0..=8000;
        hoard_gold: u16 = 40, 0..=10_000;
        hoard_gold_per_level: u16 = 12, 0..=10_000;
        hoard_essence_per_level: u16 = 3, 0..=10_000;
        hoard_items: u8 = 2, 0..=6;
        geode_essence: u16 = 40, 0..=10_000;
        geode_monsters: u8 = 4, 0..=8;
        geode_chests: u8 = 2, 0..=8;
    }
}

impl LandmarkTuning {
    pub const MAX_OF_A_KIND: u8 = 16;
}

tunables! {
    /// The monsters that live in the cave.
    pub struct WildTuning in "wild" {
        monsters: u16 = 400, 0..=16_000;
        /// No monster starts this close to a spawn.
        spawn_clearance_px: i32 = 900, 0..=2000;
        rim_highest_level: u8 = 5, 1..=50;
        middle_highest_level: u8 = 36, 1..=50;
        /// The outer share of the floor that counts as the rim.
        rim_floor_pct: u32 = 25, 10..=90;
        encounter_px: i32 = 44, 1..=200;
        hidden_pct: u32 = 35, 0..=100;
        ambush_px: i32 = 220, 0..=900;
        lunge_ticks: u32 = secs(1), 1..=secs(10).into();
        lunge_px_per_s: i32 = 260, 1..=1000;
        /// The share of the visible monsters that chase.
        chaser_pct: u32 = 30, 0..=100;
        chase_px: i32 = 700, 0..=2000;
        chase_px_per_s: i32 = 70, 1..=1000;
        /// How long no monster attacks a player after a fight.
        grace_ticks: u32 = secs(4), SOME_TICKS;
        /// The grace after a fight waits this long for a player who has yet to move or throw, so
        /// that they can read what the fight brought.
        rest_ticks: u32 = secs(30), TICKS;
    }
}

tunables! {
    /// Thrown chains, and the duels that they start.
    pub struct ThrowTuning in "throw" {
        hit_px: i32 = 36, 1..=200;
        cooldown_ticks: u8 = 15, 1..=255;
        /// A gathering chain draws in monsters this close to the one it hits.
        gather_px: i32 = 320, 0..=900;
        /// Without duels, chains pass through players.
        duels: bool = true, 0..=1;
        first_duel_ticks: u32 = secs(60), TICKS;
        /// No duel starts this close to a portal.
        portal_truce_px: i32 = 300, 0..=2000;
        /// How long a player cannot duel after a duel.
        duel_truce_ticks: u32 = secs(30), SOME_TICKS;
        /// Up to this many of the bots that fill a round are rivals, but at most one in four.
        rivals: u8 = 3, 0..=4;
    }
}
