//! Builds a player's sight, and keeps Shades out of it.

use super::Match;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::robots::member::Member;
use crate::robots::{Raider, Sight, Stance, Standing, Team, Thing, ThingKind};
use crate::units::px;

impl Match {
    /// `None` for an empty seat.
    pub fn sight(&self, seat: Seat) -> Option<Sight> {
        let viewer = self.member(seat)?;
        let now = self.elapsed_ticks;
        let tuning = &self.tuning;

        let raiders = self.raiders_shown_to(viewer).filter_map(|it| appearance(it, viewer));
        let robots = self.herds.iter().flat_map(|herd| herd.things(now, tuning));
        let cores = Team::BOTH.into_iter().filter_map(|team| self.core_as_thing(team));
        let pickups = self.pickups.iter().map(|pickup| pickup.as_thing(now, tuning));
        let others = robots.chain(cores).chain(pickups);
        let others = others.filter(|thing| self.is_in_view(viewer, thing.position));
        let bolts = self.bolts.iter().filter_map(|bolt| {
            let thing = bolt.as_thing(viewer, now)?;
            (bolt.has_hurt(seat) || self.is_in_view(viewer, thing.position)).then_some(thing)
        });
        let mut things: Vec<Thing> = raiders.chain(others).chain(bolts).collect();
        things.sort_unstable_by_key(|thing| thing.id);

        Some(Sight {
            elapsed_ticks: now,
            raider: viewer.raider,
            health_points: viewer.health.points(),
            respawn_tick: viewer.respawn_tick,
            hits_landed: viewer.hits_landed,
            last_shot_to_strike: viewer.last_shot_to_strike,
            standings: self.standings(),
            winner: self.winner,
            things,
        })
    }

    pub fn standings(&self) -> [Standing; 2] {
        Team::BOTH.map(|team| {
            let score = self.scores[team.index()];
            let herd = &self.herds[team.index()];
            let reactor = &self.reactors[team.index()];
            Standing {
                score: score.points,
                collected: score.collected,
                captured: score.captured,
                robots_living: herd.living(),
                robots_reset_tick: herd.reset_tick,
                core: reactor.state(score.points),
                core_position: reactor.position.tile().centre(),
                core_points: reactor.points,
                core_return_seconds: reactor.return_seconds(),
            }
        })
    }

    pub(super) fn update_aliases(&mut self, seat: Seat) {
        let Some(viewer) = self.member(seat) else { return };
        let mut shown: Vec<&Member> = self.raiders_shown_to(viewer).collect();
        // By place, because the order of seats would tell who is behind a disguise.
        shown.sort_by_key(|member| {
            let Vec2 { x, y } = member.shown().body.position;
            (x, y)
        });
        let in_sight: Vec<Seat> = shown.iter().map(|member| member.seat).collect();
        if let Some(viewer) = self.member_mut(seat) {
            viewer.aliases.update(&in_sight);
        }
    }

    fn raiders_shown_to<'a>(&'a self, viewer: &'a Member) -> impl Iterator<Item = &'a Member> {
        self.members().filter(move |member| {
            let Raider { alive, team, stance, body, .. } = member.shown();
            let is_hidden = stance == Stance::Cloaked && team != viewer.raider.team;
            let is_near = self.is_in_view(viewer, body.position);
            member.seat != viewer.seat && alive && is_near && !is_hidden
        })
    }

    pub(super) fn is_in_view(&self, viewer: &Member, place: Vec2) -> bool {
        viewer.position().is_within(px(self.tuning.view.radius_px), place)
    }
}

/// `None` for someone who has appeared since the last tick.
fn appearance(member: &Member, viewer: &Member) -> Option<Thing> {
    let Raider { team, stance, carrying, body, .. } = member.shown();
    let (mask, team, stance) = if stance == Stance::Disguised && team != viewer.raider.team {
        (member.disguise?.shown_to(viewer.seat), viewer.raider.team, Stance::Plain)
    } else {
        (member.mask(), team, stance)
    };
    let kind = ThingKind::Raider {
        seat: mask.seat,
        team,
        kit: mask.kit,
        stance,
        carrying,
        health_pct: member.health.pct(),
        facing: member.facing(),
        is_stalled: member.timeline.is_stalled(),
    };
    let id = viewer.aliases.of(member.seat)?;
    Some(Thing { id, position: body.position, velocity: body.velocity, kind })
}
