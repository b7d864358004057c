//! Every tunable number, with its unit in its name.

mod biomes;
mod robots;
mod table;
mod taming;
mod world;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use self::biomes::{BiomeTraits, Biomes};
pub use self::robots::*;
pub use self::table::Tunable;
pub(crate) use self::table::{check_range, tunables};
pub use self::taming::*;
pub use self::world::*;
use crate::biome::Biome;
use crate::units::secs;

/// The most portals that a round may open. Every snapshot has room for them all.
pub const MAX_PORTALS: usize = 16;
/// Room for the keys of as many cave characters as the content can hold.
const MAX_CAVES_BYTES: i64 = 4096;

/// The table of tunable numbers, which a server sends to each client. The rules assume that it has
/// passed [`Tuning::validate`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    pub map: MapTuning,
    pub biomes: Biomes,
    pub movement: MovementTuning,
    pub view: ViewTuning,
    pub round: RoundTuning,
    pub landmark: LandmarkTuning,
    pub wild: WildTuning,
    pub throw: ThrowTuning,
    pub raider: RaiderTuning,
    pub robot: RobotTuning,
    pub reactor: ReactorTuning,
    pub taming: TamingTuning,
    /// The keys of the characters that a cave may have. If this is empty, it may have any.
    pub caves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TuningError {
    #[error("{name} is {value}; choose a value from {lowest} to {highest}")]
    OutOfRange { name: String, value: i64, lowest: i64, highest: i64 },
    #[error("the biome {0:?} is missing; give a name and a speed for all twelve")]
    MissingBiome(Biome),
}

impl Tuning {
    pub const ROUND_SECONDS: RangeInclusive<u32> = 10..=3600;
    pub const MAP_TILES: RangeInclusive<u32> = 32..=1024;

    /// Every number of the table, by name.
    pub fn tunables(&self) -> Vec<Tunable> {
        let sections = [
            self.map.tunables(),
            self.movement.tunables(),
            self.view.tunables(),
            self.round.tunables(),
            self.landmark.tunables(),
            self.wild.tunables(),
            self.throw.tunables(),
            self.raider.tunables(),
            self.robot.tunables(),
            self.reactor.tunables(),
            self.taming.tunables(),
        ];
        sections.concat()
    }

    pub fn validate(&self) -> Result<(), TuningError> {
        for tunable in self.tunables() {
            check_range(tunable.name, tunable.value, tunable.bounds)?;
        }
        self.biomes.validate()?;
        let caves_bytes = self.caves.iter().map(|key| key.len() as i64 + 1).sum();
        check_range("the length of caves", caves_bytes, 0..=MAX_CAVES_BYTES)?;
        self.validate_relations()
    }

    /// Checks the bounds that one number sets on another.
    fn validate_relations(&self) -> Result<(), TuningError> {
        let Self { map, round, wild, .. } = self;
        let length = i64::from(round.length_ticks);
        check_range("round.zone_start_ticks", round.zone_start_ticks.into(), 0..=length - 1)?;
        let closing_ticks = round.length_ticks - round.zone_start_ticks;
        check_range(
            "round.portal_interval_ticks",
            round.portal_interval_ticks.into(),
            closing_ticks.div_ceil(MAX_PORTALS as u32).into()..=length,
        )?;
        check_range(
            "round.portal_nearest_radius_pct",
            round.portal_nearest_radius_pct.into(),
            0..=round.portal_farthest_radius_pct.into(),
        )?;
        check_range(
            "round.spawn_spacing_tiles",
            round.spawn_spacing_tiles.into(),
            1..=(map.side_tiles / 8).into(),
        )?;
        check_range(
            "wild.rim_highest_level",
            wild.rim_highest_level.into(),
            1..=wild.middle_highest_level.into(),
        )
    }

    /// Gives every cave the character with this key.
    pub fn with_cave(self, key: &str) -> Self {
        Self { caves: vec![key.to_owned()], ..self }
    }

    /// Makes a round last `seconds`, scaling the zone, danger, portal and first duel times with
    /// it. The bounds are [`Tuning::ROUND_SECONDS`].
    pub fn with_round_seconds(mut self, seconds: u32) -> Result<Self, TuningError> {
        check_range("the round's length in seconds", seconds.into(), widen(Self::ROUND_SECONDS))?;
        self.validate()?;
        let new = u64::from(secs(seconds));
        let old = u64::from(self.round.length_ticks);
        for ticks in [
            &mut self.round.length_ticks,
            &mut self.round.zone_start_ticks,
            &mut self.round.danger_fill_ticks,
            &mut self.round.danger_drain_ticks,
            &mut self.round.last_stretch_ticks,
            &mut self.round.portal_interval_ticks,
            &mut self.throw.first_duel_ticks,
        ] {
            *ticks = u32::try_from((u64::from(*ticks) * new).div_ceil(old)).unwrap_or(u32::MAX);
        }
        self.validate().map(|()| self)
    }

    /// Makes the map `tiles` a side, scaling spawn spacing with its side and monsters with its
    /// area. The bounds are [`Tuning::MAP_TILES`].
    pub fn with_map_tiles(mut self, tiles: u32) -> Result<Self, TuningError> {
        check_range("the map's side in tiles", tiles.into(), widen(Self::MAP_TILES))?;
        self.validate()?;
        let new = tiles as i32;
        let old = self.map.side_tiles;
        self.map.side_tiles = new;
        self.round.spawn_spacing_tiles = (self.round.spawn_spacing_tiles * new / old).max(1);
        self.wild.spawn_clearance_px = self.wild.spawn_clearance_px * new.min(old) / old;
        let monsters = i64::from(self.wild.monsters) * i64::from(new * new) / i64::from(old * old);
        self.wild.monsters = u16::try_from(monsters).unwrap_or(u16::MAX);
        self.validate().map(|()| self)
    }
}

fn widen(bounds: RangeInclusive<u32>) -> RangeInclusive<i64> {
    i64::from(*bounds.start())..=i64::from(*bounds.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_length_and_map_size_within_bounds_is_valid() {
        let tuning = Tuning::default();
        for seconds in Tuning::ROUND_SECONDS {
            let round = tuning.clone().with_round_seconds(seconds).unwrap().round;
            assert_eq!(round.zone_start_ticks * 2, secs(seconds));
        }
        for tiles in Tuning::MAP_TILES {
            tuning.clone().with_map_tiles(tiles).unwrap();
        }
    }

    #[test]
    fn scaling_moves_related_numbers_together() {
        let tuning = Tuning::default().with_round_seconds(60).unwrap().with_map_tiles(128).unwrap();
        assert_eq!(tuning.round.danger_fill_ticks, secs(3));
        assert_eq!(tuning.round.danger_drain_ticks, secs(1));
        assert_eq!(tuning.round.portal_interval_ticks, secs(3));
        assert_eq!(tuning.round.spawn_spacing_tiles, 12);
        assert_eq!(tuning.wild.monsters, 100);
    }

    #[test]
    fn a_refusal_names_the_number_and_its_bounds() {
        let error = Tuning::default().with_map_tiles(31).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the map's side in tiles is 31; choose a value from 32 to 1024"
        );
        assert!(Tuning::default().with_round_seconds(u32::MAX).is_err());

        let tuning: Tuning = toml::from_str("round.zone_start_ticks = 18000").unwrap();
        let error = tuning.validate().unwrap_err();
        assert!(error.to_string().starts_with("round.zone_start_ticks is 18000"), "{error}");

        let tuning: Tuning = toml::from_str("[biomes]").unwrap();
        assert_eq!(tuning.validate(), Err(TuningError::MissingBiome(Biome::Forest)));
    }
}
