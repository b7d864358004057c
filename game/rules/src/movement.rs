//! How a body moves. Client and server run this same code, for either mode.

use serde::{Deserialize, Serialize};

use crate::geometry::{Tile, Vec2};
use crate::input::Input;
use crate::map::Map;
use crate::tuning::{MovementTuning, Tuning};
use crate::units::{TICK_HZ, TILE_SUBPIXELS, px};

/// Stamina is stored in parts of a point, so that a rate in points a second is a whole number of
/// parts a tick.
pub const STAMINA_PARTS_PER_POINT: u16 = TICK_HZ as u16;

/// A circle that walks, sprints and slides along walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub position: Vec2,
    /// The displacement of the last step. It stays exactly constant while the heading, speed and
    /// biome do, even along a flat wall, and the coding of snapshots relies on that.
    pub velocity: Vec2,
    /// Measured in parts of a point. See [`STAMINA_PARTS_PER_POINT`].
    pub stamina: u16,
    pub sprinting: bool,
}

impl Body {
    /// A body with full stamina, standing still.
    pub fn at(position: Vec2, tuning: &Tuning) -> Self {
        Self { position, stamina: Self::full_stamina(tuning), ..Self::default() }
    }

    pub fn full_stamina(tuning: &Tuning) -> u16 {
        tuning.movement.stamina_points * STAMINA_PARTS_PER_POINT
    }

    /// Advances one tick.
    pub fn step(&mut self, input: &Input, map: &Map, tuning: &Tuning) {
        let rules = &tuning.movement;
        self.sprinting = input.sprint && input.heading.is_some() && self.can_sprint(rules);
        self.stamina = if self.sprinting {
            self.stamina.saturating_sub(rules.sprint_cost_points_per_s)
        } else {
            self.stamina.saturating_add(rules.recovery_points_per_s).min(Self::full_stamina(tuning))
        };

        let pace = if self.sprinting { rules.sprint_px_per_s } else { rules.walk_px_per_s };
        let speed = speed_at(self.position, pace, map, tuning);
        let stride = input.heading.map_or(Vec2::ZERO, |heading| heading.vector(speed));
        let reached = walk(self.position, stride, map, tuning);
        self.velocity = reached - self.position;
        self.position = reached;
    }

    fn can_sprint(&self, rules: &MovementTuning) -> bool {
        let needed_points = if self.sprinting { 0 } else { rules.sprint_start_points };
        self.stamina > needed_points * STAMINA_PARTS_PER_POINT
    }
}

/// Scales a speed by the biome at `position`, and returns it in sub-pixels a tick.
pub fn speed_at(position: Vec2, pace_px_per_s: i32, map: &Map, tuning: &Tuning) -> i32 {
    pace_px_per_s * tuning.biomes[map.biome(position.tile())].speed_pct / 100
}

/// Where a body on foot ends up when it tries to move by `stride`.
pub fn walk(start: Vec2, stride: Vec2, map: &Map, tuning: &Tuning) -> Vec2 {
    slide(start, stride, px(tuning.movement.body_radius_px), |tile| map.is_walkable(tile))
}

/// Moves a circle that is narrower than a tile, sliding it along the tiles that are not open.
pub(crate) fn slide(
    start: Vec2,
    stride: Vec2,
    radius: i32,
    is_open: impl Fn(Tile) -> bool,
) -> Vec2 {
    if stride == Vec2::ZERO {
        return start;
    }
    // Each hop is shorter than the radius, so the centre never crosses into a wall.
    let hop_by = |position: Vec2, hop: Vec2| {
        let next = position + hop;
        if is_open(next.tile()) { push_out(next, radius, &is_open) } else { position }
    };
    if stride.is_shorter_than(radius - 2) {
        return hop_by(start, stride);
    }
    let hops = (stride.length() + 2) / radius + 1;
    (0..hops).fold(start, |position, hop| {
        hop_by(position, stride.scaled(hop + 1, hops) - stride.scaled(hop, hops))
    })
}

/// Pushes a circle whose centre is in an open tile clear of the walls around that tile.
fn push_out(centre: Vec2, radius: i32, is_open: impl Fn(Tile) -> bool) -> Vec2 {
    // The circle can only touch the tiles at the corner that it is nearest to.
    let tile = centre.tile();
    let from_middle = centre - tile.centre();
    let side =
        Vec2::new(if from_middle.x < 0 { -1 } else { 1 }, if from_middle.y < 0 { -1 } else { 1 });
    let corner = tile.centre() + side * (TILE_SUBPIXELS / 2);
    let mut gap = Vec2::new((corner.x - centre.x).abs(), (corner.y - centre.y).abs());

    let wall_beside = !is_open(tile.offset(side.x, 0));
    let wall_above_or_below = !is_open(tile.offset(0, side.y));
    if wall_beside {
        gap.x = gap.x.max(radius);
    }
    if wall_above_or_below {
        gap.y = gap.y.max(radius);
    }
    if gap.is_shorter_than(radius) && !is_open(tile.offset(side.x, side.y)) {
        let length = gap.length().max(1);
        let stretch = |part: i32| (part * radius + length - 1) / length;
        gap = Vec2::new(stretch(gap.x), stretch(gap.y));
    }
    corner - Vec2::new(gap.x * side.x, gap.y * side.y)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::map::Terrain;
    use crate::units::secs;
    use crate::{Angle, Biome, seeded};

    const SOUTH_EAST: Angle = Angle(32);

    fn field(biome: Biome) -> Map {
        Map::from_fn(64, 64, |_| (Terrain::Floor, biome))
    }

    fn going(heading: Angle, sprint: bool) -> Input {
        Input { heading: Some(heading), sprint, ..Input::default() }
    }

    #[test]
    fn a_second_covers_the_pace_times_the_biome_speed() {
        let tuning = Tuning::default();
        for (biome, sprint, expected_px) in [
            (Biome::Stone, false, 200),
            (Biome::Stone, true, 320),
            (Biome::Plains, false, 230),
            (Biome::Shallows, true, 224),
        ] {
            let map = field(biome);
            let start = Tile::new(1, 1).centre();
            let mut body = Body::at(start, &tuning);
            (0..secs(1)).for_each(|_| body.step(&going(Angle::EAST, sprint), &map, &tuning));
            assert_eq!(body.position - start, Vec2::from_px(expected_px, 0));
        }
    }

    #[test]
    fn a_sprint_runs_dry_and_restarts_only_above_sixteen_points() {
        let tuning = Tuning::default();
        let map = field(Biome::Stone);
        let mut body = Body::at(Tile::new(1, 1).centre(), &tuning);
        let sprint = going(Angle::EAST, true);
        (0..secs(1)).for_each(|_| body.step(&sprint, &map, &tuning));
        assert_eq!(body.stamina, 74 * STAMINA_PARTS_PER_POINT);

        for (stamina, was_sprinting, sprints) in
            [(1, true, true), (0, true, false), (480, false, false), (481, false, true)]
        {
            body = Body { stamina, sprinting: was_sprinting, ..body };
            body.step(&sprint, &map, &tuning);
            assert_eq!(body.sprinting, sprints, "with {stamina} parts");
        }

        body.stamina = 0;
        (0..secs(1)).for_each(|_| body.step(&Input::default(), &map, &tuning));
        assert_eq!(body.stamina, 28 * STAMINA_PARTS_PER_POINT);
    }

    #[test]
    fn velocity_is_constant_along_a_flat_wall() {
        let tuning = Tuning::default();
        let map = field(Biome::Plains);
        let mut body = Body::at(Vec2::from_px(100, 64 * 80 - 13), &tuning);
        for _ in 0..secs(3) {
            body.step(&going(SOUTH_EAST, true), &map, &tuning);
            assert_eq!(body.velocity, Vec2::new(SOUTH_EAST.vector(368).x, 0));
        }
    }

    #[test]
    fn a_body_that_clips_a_corner_slides_round_it() {
        let tuning = Tuning::default();
        let pillar = Tile::new(2, 2);
        let ground = |tile| if tile == pillar { Terrain::Rock } else { Terrain::Floor };
        let map = Map::from_fn(8, 8, |tile| (ground(tile), Biome::Stone));
        let mut body = Body::at(Vec2::from_px(100, 156), &tuning);
        (0..secs(1)).for_each(|_| body.step(&going(Angle::EAST, false), &map, &tuning));
        assert!(body.position.x > px(240), "{body:?}");
    }

    #[test]
    fn a_body_never_overlaps_rock_at_any_speed() {
        let mut rng = seeded(1);
        for sprint_px_per_s in [320, 1000] {
            let mut tuning = Tuning::default().with_map_tiles(32).unwrap();
            tuning.movement.sprint_px_per_s = sprint_px_per_s;
            let map = Map::generate(3, &tuning);
            let mut body = Body::at(map.floor().next().unwrap().centre(), &tuning);
            for _ in 0..2000 {
                let input = going(Angle(rng.random()), rng.random());
                for _ in 0..20 {
                    body.step(&input, &map, &tuning);
                    let rim = (0..16).map(|step| Angle(step * 16).vector(px(13) - 1));
                    assert!(
                        rim.map(|out| body.position + out).all(|at| map.is_walkable(at.tile()))
                    );
                }
            }
        }
    }
}
