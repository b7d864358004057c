//! The tests of a match, and the scene that they stage.

mod blocking;
mod deeds;
mod invariants;
mod lateness;
mod pickups;
mod players;
mod reactor;
mod robot_squads;
mod secrecy;
mod shooting;

use std::sync::Arc;

use crate::robots::*;
use crate::units::{px, secs};
use crate::{Angle, Input, MAX_SEATS, Seat, Tile, Tuning, Vec2};

/// Open ground, with the robots along its top and a chasm by the spawn room.
const OPEN_ARENA: &str = "
..............................
.R......C.C.....B.B.....A.A...
..............................
........C.C.....B.B.....A.A...
..............................
..............................
..............................
..............................
..............................
..............................
..............................
..............................
..............................
SS......~~....................
SS......~~....................";

/// A place that is far from every robot and wall.
const FIELD: Vec2 = Tile::new(30, 10).centre();

// The first two seats here are on team Ember, and the others are on team Frost.
const PLAYER: Seat = Seat(0);
const MATE: Seat = Seat(2);
const FOE: Seat = Seat(1);
const OTHER_FOE: Seat = Seat(3);

/// A match of two against two, who start in their spawn rooms.
struct Scene {
    game: Match,
    inputs: [Input; MAX_SEATS],
}

impl Scene {
    fn new() -> Self {
        Self::playing(Kit::Striker)
    }

    /// The player has `kit`, and the rest are Strikers.
    fn playing(kit: Kit) -> Self {
        Self::with([kit, Kit::Striker, Kit::Striker, Kit::Striker])
    }

    fn with(kits: impl IntoIterator<Item = Kit>) -> Self {
        let arena = Arc::new(Arena::parse(OPEN_ARENA).unwrap());
        let mut game = Match::new(arena, Arc::default(), 7);
        kits.into_iter().for_each(|kit| _ = game.join(kit).unwrap());
        Self { game, inputs: Default::default() }
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.game.tick(&self.inputs));
        self
    }

    fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        self.game.stage().place(seat, position);
        self
    }

    fn award(&mut self, team: Team, points: u16) -> &mut Self {
        self.game.stage().award(team, points);
        self
    }

    fn input(&mut self, seat: Seat) -> &mut Input {
        &mut self.inputs[seat.index()]
    }

    fn walk(&mut self, seat: Seat, heading: Option<Angle>) -> &mut Self {
        self.input(seat).heading = heading;
        self
    }

    /// Presses the fire button and runs one tick. The next two functions do the same for their
    /// buttons.
    fn fire(&mut self, seat: Seat, aim: Angle) -> &mut Self {
        let input = self.input(seat);
        input.aim = aim;
        input.primary_presses = input.primary_presses.wrapping_add(1);
        self.run(1)
    }

    fn use_ability(&mut self, seat: Seat) -> &mut Self {
        self.input(seat).ability_presses += 1;
        self.run(1)
    }

    fn drop_core(&mut self, seat: Seat) -> &mut Self {
        self.input(seat).drop_presses += 1;
        self.run(1)
    }

    fn disguise(&mut self, seat: Seat) -> &mut Self {
        self.use_ability(seat).use_ability(seat)
    }

    fn hurt(&mut self, seat: Seat, points: u16) -> &mut Self {
        let now = self.game.elapsed_ticks;
        self.game.member_mut(seat).unwrap().hurt(points, now, &Tuning::default());
        self
    }

    fn kill(&mut self, seat: Seat) -> &mut Self {
        self.hurt(seat, u16::MAX)
    }

    /// Frost's robots are numbered from 0: three of A, then of B, then of C.
    fn robot(&self, index: usize) -> &robot::Robot {
        &self.game.squads[Team::Frost.index()].robots[index]
    }

    fn hurt_robot(&mut self, index: usize, points: u16) -> &mut Self {
        self.game.hurt_robot(Team::Frost, index, points, FIELD);
        self
    }

    fn destroy(&mut self, robots: impl IntoIterator<Item = usize>) -> &mut Self {
        robots.into_iter().for_each(|index| _ = self.hurt_robot(index, u16::MAX));
        self
    }

    fn sight(&self, seat: Seat) -> Sight {
        self.game.sight(seat).unwrap()
    }

    fn raider(&self, seat: Seat) -> Raider {
        self.sight(seat).raider
    }

    fn position(&self, seat: Seat) -> Vec2 {
        self.raider(seat).body.position
    }

    fn health(&self, seat: Seat) -> u16 {
        self.sight(seat).health_points
    }

    fn seen(&self, seat: Seat, is_wanted: impl Fn(ThingKind) -> bool) -> Vec<Thing> {
        self.sight(seat).things.into_iter().filter(|thing| is_wanted(thing.kind)).collect()
    }

    fn standing(&self, team: Team) -> Standing {
        self.game.standings()[team.index()]
    }

    fn point_of(&self, team: Team) -> Vec2 {
        self.game.arena.base(team).capture_point
    }
}

fn east_of(place: Vec2, distance_px: i32) -> Vec2 {
    place + Vec2::from_px(distance_px, 0)
}
