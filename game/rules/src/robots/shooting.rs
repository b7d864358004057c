//! Bolts in flight, and what they hit.

use super::{Event, Match, Shot, Team, Thing, ThingKind};
use crate::flight::Flight;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::rewind::ViewLag;
use crate::thing::ThingId;
use crate::units::px;

pub(super) struct Bolt {
    id: ThingId,
    pub shooter: Seat,
    shot: Shot,
    flight: Flight,
    fired_tick: u32,
    /// For the whole flight, the shooter sees the bolt in the present and targets in the past.
    lag: ViewLag,
}

impl Bolt {
    pub(super) fn as_thing(&self, now: u32) -> Thing {
        Thing {
            id: self.id,
            position: self.flight.position(now - self.fired_tick),
            velocity: self.flight.velocity(),
            kind: ThingKind::Bolt { team: self.shot.team, heavy: self.shot.heavy },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Raider(Seat),
    /// By its place in the herd.
    Robot(Team, usize),
}

impl Match {
    pub(super) fn launch_bolt(&mut self, shooter: Seat, shot: Shot, lag: ViewLag) {
        let (id, flight) = (self.ids.fresh(), shot.flight(&self.arena, &self.tuning));
        self.bolts.push(Bolt { id, shooter, shot, flight, fired_tick: self.elapsed_ticks, lag });
    }

    pub(super) fn fly_bolts(&mut self) {
        let mut bolts = std::mem::take(&mut self.bolts);
        bolts.retain(|bolt| self.fly(bolt));
        self.bolts = bolts;
    }

    /// Returns whether the bolt flies on.
    fn fly(&mut self, bolt: &Bolt) -> bool {
        let (age_ticks, rules) = (self.elapsed_ticks - bolt.fired_tick, &self.tuning.raider);
        let struck = bolt.flight.first_hit(age_ticks, rules.bolt_hit_px, self.targets_of(bolt));
        if struck.is_none() && age_ticks < bolt.flight.duration_ticks() {
            return true;
        }
        let (victims, points) = if bolt.shot.heavy {
            (
                self.in_splash(bolt, bolt.flight.position(age_ticks), struck),
                rules.heavy_damage_points,
            )
        } else {
            (Vec::from_iter(struck), rules.bolt_damage_points)
        };

        if let Some(Target::Raider(victim)) = struck {
            let (shooter, shot, too_late) = (bolt.shooter, bolt.shot.number, self.is_safe(victim));
            self.events.push(Event::Hit { shooter, shot, victim, too_late });
        }
        let mut did_damage = false;
        for victim in victims {
            did_damage |= self.hurt(victim, points, bolt.shot.origin);
        }
        if let Some(shooter) = self.member_mut(bolt.shooter) {
            shooter.hits_landed = shooter.hits_landed.wrapping_add(did_damage.into());
        }
        false
    }

    /// What the bolt could hit, each as its shooter saw it. So it never flies on through someone
    /// who has just died, to hit another whom the shooter never had a line to.
    fn targets_of(&self, bolt: &Bolt) -> impl Iterator<Item = (Target, Vec2)> {
        let (enemy, now, lag) = (bolt.shot.team.other(), self.elapsed_ticks, bolt.lag);
        let raiders = (self.members())
            .filter(move |member| member.raider.team == enemy && member.looked_exposed(lag))
            .map(|member| (Target::Raider(member.seat), &member.trail));
        let robots = (self.herds[enemy.index()].robots.iter().enumerate())
            .filter(|(_, robot)| robot.is_living())
            .map(move |(index, robot)| (Target::Robot(enemy, index), &robot.trail));
        raiders.chain(robots).map(move |(target, trail)| (target, trail.seen(now, lag)))
    }

    fn in_splash(&self, bolt: &Bolt, burst: Vec2, struck: Option<Target>) -> Vec<Target> {
        let (map, reach) =
            (self.arena.map_for(bolt.shot.team), px(self.tuning.raider.heavy_splash_px));
        let is_caught = |&(target, at): &(Target, Vec2)| {
            Some(target) == struck
                || (at.is_within(reach, burst) && map.is_clear_between(burst, at))
        };
        self.targets_of(bolt).filter(is_caught).map(|(target, _)| target).collect()
    }

    /// Returns whether it did damage.
    fn hurt(&mut self, target: Target, points: u16, from: Vec2) -> bool {
        match target {
            Target::Robot(team, index) => self.hurt_robot(team, index, points, from),
            Target::Raider(seat) if self.is_safe(seat) => false,
            Target::Raider(seat) => {
                if let Some(member) = &mut self.seats[seat.index()] {
                    member.hurt(points, self.elapsed_ticks, &self.tuning);
                }
                true
            }
        }
    }

    fn is_safe(&self, seat: Seat) -> bool {
        (self.member(seat))
            .is_none_or(|it| !it.raider.can_be_hurt() || it.raider.is_in_spawn_room(&self.arena))
    }
}
