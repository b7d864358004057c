//! Bolts in flight, and what they hit.

use super::{Event, Match};
use crate::flight::{Exposure, Flight, Inbound, SPENT_TICKS};
use crate::geometry::Vec2;
use crate::input::{MAX_SEATS, Seat};
use crate::rewind::ViewLag;
use crate::robots::member::Member;
use crate::robots::{Feat, Shot, Team, Thing, ThingKind};
use crate::thing::ThingId;
use crate::units::px;
use crate::verdict::{HazardKind, Judgement, Verdict};

pub(super) struct Bolt {
    id: ThingId,
    pub shooter: Seat,
    shot: Shot,
    flight: Flight,
    fired_tick: u32,
    /// The shooter's view lag. For the whole flight, the shooter sees the bolt in the present and
    /// targets in the past.
    lag: ViewLag,
    /// The hidden Shades that the bolt has passed through.
    pierced: Vec<Target>,
    /// By seat, whether it has hurt that player.
    pub victims: [bool; MAX_SEATS],
    /// The tick at which the flight ended. After that the bolt is kept only so that its victims see
    /// it.
    ended_tick: Option<u32>,
}

impl Bolt {
    fn verdict(&self, player: Seat, judgement: Judgement) -> Verdict {
        Verdict { player, hazard: self.id, kind: HazardKind::Bolt, judgement }
    }

    /// Returns the bolt as its shooter's teammates see it.
    pub(super) fn as_thing(&self, now: u32) -> Thing {
        let Shot { team, heavy, .. } = self.shot;
        Thing {
            id: self.id,
            position: self.flight.on_line(now - self.fired_tick),
            velocity: self.flight.velocity(),
            kind: ThingKind::Bolt { team, heavy, inbound: None },
        }
    }

    /// Returns `None` for the viewer's own bolt, which their client predicts, and for a bolt that
    /// has ended without hurting them.
    pub(super) fn kind_shown_to(&self, viewer: &Member) -> Option<ThingKind> {
        let has_hit_viewer = self.has_hurt(viewer.seat);
        if self.shooter == viewer.seat || (self.ended_tick.is_some() && !has_hit_viewer) {
            return None;
        }
        let Shot { team, heavy, .. } = self.shot;
        let inbound = (team != viewer.raider.team || has_hit_viewer).then(|| Inbound {
            has_hit_viewer,
            ended_at_age: self.ended_tick.map(|tick| (tick - self.fired_tick) as u16),
            ..Inbound::new(self.fired_tick, self.lag)
        });
        Some(ThingKind::Bolt { team, heavy, inbound })
    }

    pub(super) fn has_hurt(&self, seat: Seat) -> bool {
        self.victims[seat.index()]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Raider(Seat),
    /// A robot, by its team and its index in that team's squad.
    Robot(Team, usize),
}

impl Match {
    /// Lists a player's bolts that are in the air, in order of id. Their sight leaves these out.
    pub fn flying_bolts_of(&self, shooter: Seat) -> impl Iterator<Item = Thing> {
        let is_theirs = move |bolt: &&Bolt| bolt.shooter == shooter && bolt.ended_tick.is_none();
        self.bolts.iter().filter(is_theirs).map(|bolt| bolt.as_thing(self.elapsed_ticks))
    }

    pub(super) fn launch_bolt(&mut self, shooter: Seat, shot: Shot, lag: ViewLag) {
        self.bolts.push(Bolt {
            id: self.ids.fresh(),
            shooter,
            shot,
            flight: shot.flight(&self.arena, &self.tuning),
            fired_tick: self.elapsed_ticks,
            lag,
            pierced: Vec::new(),
            victims: [false; MAX_SEATS],
            ended_tick: None,
        });
    }

    pub(super) fn fly_bolts(&mut self) {
        let mut bolts = std::mem::take(&mut self.bolts);
        let now = self.elapsed_ticks;
        bolts.retain_mut(|bolt| {
            if bolt.ended_tick.is_none() && !self.fly(bolt) {
                bolt.ended_tick = Some(now);
            }
            bolt.ended_tick
                .is_none_or(|tick| bolt.victims.contains(&true) && now < tick + SPENT_TICKS)
        });
        self.bolts = bolts;
    }

    /// Moves a bolt on by one tick, and returns whether it is still flying.
    fn fly(&mut self, bolt: &mut Bolt) -> bool {
        let age_ticks = self.elapsed_ticks - bolt.fired_tick;
        let rules = &self.tuning.raider;
        let first_hit = |exposure| {
            bolt.flight.first_hit(age_ticks, rules.bolt_hit_px, self.targets_of(bolt, exposure))
        };
        let struck = first_hit(Exposure::Open);
        let pierced = first_hit(Exposure::Hidden);
        bolt.pierced.extend(pierced);
        let flies_on = struck.is_none() && age_ticks < bolt.flight.duration_ticks();

        let mut victims = std::mem::take(&mut self.victims);
        victims.extend(pierced);
        if bolt.shot.heavy && !flies_on {
            victims.extend(self.in_splash(bolt, bolt.flight.position(age_ticks), struck));
        } else {
            victims.extend(struck);
        }
        let points =
            if bolt.shot.heavy { rules.heavy_damage_points } else { rules.bolt_damage_points };
        if let Some(Target::Raider(victim)) = struck {
            self.note_strike(bolt, victim);
        }
        let mut did_damage = false;
        for victim in victims.drain(..) {
            let is_hurt = self.hurt(victim, points, bolt);
            did_damage |= is_hurt;
            if let Target::Raider(seat) = victim {
                let judgement = if !is_hurt {
                    Judgement::Harmless
                } else if [struck, pierced].contains(&Some(victim)) {
                    Judgement::Struck
                } else {
                    Judgement::Splashed
                };
                self.verdicts.push(bolt.verdict(seat, judgement));
                bolt.victims[seat.index()] |= is_hurt;
            }
        }
        self.victims = victims;
        self.note_near_misses(bolt, struck);
        if let Some(shooter) = self.member_mut(bolt.shooter) {
            shooter.hits_landed = shooter.hits_landed.wrapping_add(did_damage.into());
        }
        flies_on
    }

    /// Records why the bolt may miss an enemy whose own screen shows a hit.
    fn note_near_misses(&mut self, bolt: &Bolt, struck: Option<Target>) {
        const NEAR_PX: i32 = 100;
        let now = self.elapsed_ticks;
        let position = bolt.flight.position(now - bolt.fired_tick);
        for enemy in
            self.seats.iter().flatten().filter(|member| member.raider.team != bolt.shot.team)
        {
            if struck.is_some_and(|target| target != Target::Raider(enemy.seat)) {
                self.verdicts.push(bolt.verdict(enemy.seat, Judgement::Blocked));
            } else if enemy.was_guessed(bolt.lag)
                && enemy.history.seen(now, bolt.lag).is_within(px(NEAR_PX), position)
            {
                self.verdicts.push(bolt.verdict(enemy.seat, Judgement::Guessed));
            }
        }
    }

    fn note_strike(&mut self, bolt: &Bolt, victim: Seat) {
        let Some(struck) = self.member(victim) else { return };
        let shooter = bolt.shooter;
        let shot = bolt.shot.number;
        let too_late = self.is_safe(victim);
        let victim_at = struck.history.seen(self.elapsed_ticks, bolt.lag);
        self.events.push(Event::Hit { shooter, shot, victim, too_late, victim_at });
        if let Some(shooter) = self.member_mut(shooter) {
            shooter.last_shot_to_strike = Some(shot);
        }
    }

    /// The targets that the bolt could hit, each rewound to what the shooter saw. A bolt therefore
    /// never passes through someone who has just died and hits a player whom the shooter had no
    /// line to.
    fn targets_of(&self, bolt: &Bolt, exposure: Exposure) -> impl Iterator<Item = (Target, Vec2)> {
        let enemy = bolt.shot.team.other();
        let now = self.elapsed_ticks;
        let lag = bolt.lag;
        let raiders = (self.members())
            .filter(move |member| member.raider.team == enemy && member.exposure(lag) == exposure)
            .map(|member| (Target::Raider(member.seat), &member.history));
        let robots = (self.squads[enemy.index()].robots.iter().enumerate())
            .filter(move |(_, robot)| robot.is_living() && exposure == Exposure::Open)
            .map(move |(index, robot)| (Target::Robot(enemy, index), &robot.history));
        raiders
            .chain(robots)
            .filter(|(target, _)| !bolt.pierced.contains(target))
            .map(move |(target, history)| (target, history.seen(now, lag)))
    }

    fn in_splash(
        &self,
        bolt: &Bolt,
        burst: Vec2,
        struck: Option<Target>,
    ) -> impl Iterator<Item = Target> {
        let map = self.arena.map_for(bolt.shot.team);
        let reach = px(self.tuning.raider.heavy_splash_px);
        let is_caught = move |&(target, at): &(Target, Vec2)| {
            Some(target) == struck
                || (at.is_within(reach, burst) && map.is_clear_between(burst, at))
        };
        let targets =
            [Exposure::Open, Exposure::Hidden].map(|exposure| self.targets_of(bolt, exposure));
        targets.into_iter().flatten().filter(is_caught).map(|(target, _)| target)
    }

    /// Damages a target unless it is safe, and returns whether it was damaged.
    fn hurt(&mut self, target: Target, points: u16, bolt: &Bolt) -> bool {
        match target {
            Target::Robot(team, index) => {
                let did_damage = self.hurt_robot(team, index, points, bolt.shot.origin);
                if did_damage && !self.squads[team.index()].robots[index].is_living() {
                    self.deed_log.note(bolt.shooter, Feat::Wrecked);
                }
                did_damage
            }
            Target::Raider(seat) if self.is_safe(seat) => false,
            Target::Raider(seat) => {
                if let Some(member) = &mut self.seats[seat.index()] {
                    member.hurt(points, self.elapsed_ticks, &self.tuning);
                    let position = bolt.flight.position(self.elapsed_ticks - bolt.fired_tick);
                    self.events.push(Event::Harm {
                        shooter: bolt.shooter,
                        shot: bolt.shot.number,
                        victim: seat,
                        flown_px: position.distance(bolt.shot.origin) / px(1),
                    });
                    if !member.raider.alive {
                        self.events.push(Event::Kill { shooter: bolt.shooter, victim: seat });
                        self.deed_log.note(bolt.shooter, Feat::Killed(seat));
                    }
                }
                true
            }
        }
    }

    /// Whether a player cannot be hurt now. The spawn room protects a player only if other players
    /// also see them inside it.
    fn is_safe(&self, seat: Seat) -> bool {
        self.member(seat).is_none_or(|member| {
            let bodies = [member.raider, member.shown()];
            !bodies[1].can_be_hurt()
                || bodies.iter().all(|raider| raider.is_in_spawn_room(&self.arena))
        })
    }
}
