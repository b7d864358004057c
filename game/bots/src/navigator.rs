//! Finds a path through the map, and follows it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gloam_rules::map::StepGrid;
use gloam_rules::units::{TILE_SUBPIXELS, px, secs};
use gloam_rules::{Angle, Map, Tile, Vec2};

/// A search gives up after this many tiles, which is more floor than a default cave has.
const MAX_SEARCHED_TILES: usize = 36_000;
/// At most this many tiles of a path are skipped by one straight line.
const LOOK_AHEAD_TILES: usize = 6;
/// How far to each side of a road the ground must be floor.
const SHOULDER_SUBPIXELS: i32 = px(11);
const ARRIVAL_SUBPIXELS: i32 = px(45);
/// A walker that gets no nearer to its waypoint for this long searches again.
const PATIENCE_TICKS: u32 = secs(2);

const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const STRAIGHT_COST: i32 = 10;
const DIAGONAL_COST: i32 = 14;

/// Steers a walker to a goal, and searches for a new path only when the goal changes or the walker
/// is stuck.
#[derive(Default)]
pub struct Navigator {
    goal: Option<Tile>,
    /// The tiles still to cross, in reverse order.
    ahead: Vec<Tile>,
    closest_approach: i32,
    stalled_ticks: u32,
}

impl Navigator {
    /// The direction to walk in on this tick.
    pub fn heading(&mut self, position: Vec2, goal: Vec2, map: &Map) -> Angle {
        if position.is_within(3 * TILE_SUBPIXELS, goal)
            && is_straight_path_clear(map, position, goal)
        {
            self.goal = None;
            return (goal - position).angle();
        }
        if self.goal != Some(goal.tile()) || self.stalled_ticks > PATIENCE_TICKS {
            self.goal = Some(goal.tile());
            self.ahead = search(map, position.tile(), goal.tile());
            self.look_ahead(position, map);
        }
        if self.ahead.last().is_some_and(|at| at.centre().is_within(ARRIVAL_SUBPIXELS, position)) {
            self.ahead.pop();
            self.look_ahead(position, map);
        }

        let to_waypoint = self.ahead.last().map_or(goal, |tile| tile.centre()) - position;
        let distance = to_waypoint.length();
        if distance < self.closest_approach {
            self.closest_approach = distance;
            self.stalled_ticks = 0;
        } else {
            self.stalled_ticks += 1;
        }
        to_waypoint.angle()
    }

    /// Drops the waypoints that the walker can skip by walking straight.
    fn look_ahead(&mut self, position: Vec2, map: &Map) {
        let beyond = self.ahead.iter().rev().skip(1).take(LOOK_AHEAD_TILES);
        let needless =
            beyond.take_while(|at| is_straight_path_clear(map, position, at.centre())).count();
        self.ahead.truncate(self.ahead.len() - needless);
        self.closest_approach = i32::MAX;
        self.stalled_ticks = 0;
    }
}

/// Whether a body can walk straight from `start` to `end`, at most brushing a corner.
pub fn is_straight_path_clear(map: &Map, start: Vec2, end: Vec2) -> bool {
    if is_all_floor_around(map, start, end) {
        return true;
    }
    let shoulder = (end - start).angle().turned(64).vector(SHOULDER_SUBPIXELS);
    let probes = start.distance(end) / px(16) + 1;
    (1..=probes).all(|probe| {
        let point = start + (end - start).scaled(probe, probes);
        map.is_walkable((point + shoulder).tile()) && map.is_walkable((point - shoulder).tile())
    })
}

/// Whether the rectangle around a short road, with room for the shoulders, is all floor. That is
/// the usual case, and is quicker to tell than probing the road.
fn is_all_floor_around(map: &Map, start: Vec2, end: Vec2) -> bool {
    let margin = Vec2::new(SHOULDER_SUBPIXELS, SHOULDER_SUBPIXELS);
    let first = (Vec2::new(start.x.min(end.x), start.y.min(end.y)) - margin).tile();
    let last = (Vec2::new(start.x.max(end.x), start.y.max(end.y)) + margin).tile();
    (first.y..last.y + 1).all(|y| (first.x..last.x + 1).all(|x| map.is_walkable(Tile::new(x, y))))
}

/// Searches for a path by weighted A*, and returns the tiles after `start` in reverse order. If the
/// goal is out of reach, the path leads to the closest tile that was found.
fn search(map: &Map, start: Tile, goal: Tile) -> Vec<Tile> {
    let mut arrived_by = StepGrid::covering(map);
    let mut frontier = BinaryHeap::from([(Reverse(0), 0, start, 0)]);
    let mut closest = start;
    let mut searched = 0;
    while let Some((_, cost, tile, step)) = frontier.pop() {
        if !map.contains(tile) || !arrived_by.insert(tile, step) {
            continue;
        }
        if estimate(tile, goal) < estimate(closest, goal) {
            closest = tile;
        }
        searched += 1;
        if tile == goal || searched == MAX_SEARCHED_TILES {
            break;
        }
        for (step, (dx, dy)) in (0_u8..).zip(STEPS) {
            let next = tile.offset(dx, dy);
            let crossed = [next, tile.offset(dx, 0), tile.offset(0, dy)];
            if !arrived_by.contains(next) && crossed.iter().all(|&at| map.is_walkable(at)) {
                let cost = cost + if dx != 0 && dy != 0 { DIAGONAL_COST } else { STRAIGHT_COST };
                frontier.push((Reverse(cost + estimate(next, goal) * 3 / 2), cost, next, step));
            }
        }
    }

    let mut path = Vec::new();
    let mut tile = closest;
    while tile != start
        && let Some(step) = arrived_by.get(tile)
    {
        path.push(tile);
        let (dx, dy) = STEPS[usize::from(step)];
        tile = tile.offset(-dx, -dy);
    }
    path
}

/// The cost of a path between two tiles with no obstacles.
fn estimate(from: Tile, to: Tile) -> i32 {
    let dx = (from.x - to.x).abs();
    let dy = (from.y - to.y).abs();
    dx.min(dy) * DIAGONAL_COST + (dx - dy).abs() * STRAIGHT_COST
}

/// The heading closest to `wanted` that stays `clearance` away from each obstacle, or `wanted`
/// itself if there is no room.
pub fn swerve(
    position: Vec2,
    wanted: Angle,
    obstacles: &[Vec2],
    clearance: i32,
    map: &Map,
) -> Angle {
    let is_free = |heading: &Angle| {
        let end = position + heading.vector(clearance);
        let keeps_off = |obstacle: &Vec2| {
            let gap = obstacle.distance(position).min(clearance);
            obstacle.closest_on_segment(position, end).distance(*obstacle) >= gap
        };
        let has_floor = || map.is_walkable((position + heading.vector(px(24))).tile());
        obstacles.iter().all(keeps_off) && (*heading == wanted || has_floor())
    };
    let turns = [0, 12, -12, 24, -24, 36, -36, 48, -48, 64, -64];
    turns.into_iter().map(|turn| wanted.turned(turn)).find(is_free).unwrap_or(wanted)
}

#[cfg(test)]
mod tests {
    use gloam_rules::map::Terrain;
    use gloam_rules::{Biome, Body, Input, Tuning};

    use super::*;

    #[test]
    fn a_walker_crosses_any_cave_from_end_to_end() {
        let tuning = Tuning::default().with_map_tiles(96).unwrap();
        for seed in 0..20 {
            let map = Map::generate(seed, &tuning);
            let goal = map.floor().last().unwrap().centre();
            let mut body = Body::at(map.floor().next().unwrap().centre(), &tuning);
            let mut route = Navigator::default();
            let arrives = (0..secs(120)).any(|_| {
                let heading = Some(route.heading(body.position, goal, &map));
                body.step(&Input { heading, ..Input::default() }, &map, &tuning);
                body.position.is_within(px(10), goal)
            });
            assert!(arrives, "seed {seed}");
        }
    }

    #[test]
    fn a_goal_out_of_reach_leads_to_the_closest_floor() {
        let ground = |tile: Tile| if tile.x == 4 { Terrain::Rock } else { Terrain::Floor };
        let map = Map::from_fn(8, 8, |tile| (ground(tile), Biome::Stone));
        assert_eq!(search(&map, Tile::new(0, 0), Tile::new(7, 5))[0], Tile::new(3, 5));
        assert_eq!(search(&map, Tile::new(-9, 0), Tile::new(7, 5)), []);
    }
}
