//! A match of Robot Destruction in a file.

use std::sync::Arc;

use gloam_client::robots::{HarmCounts, HitCounts, Impact, Scene};
use gloam_client::{ClientMode, Raid, Welcome};
use gloam_netcode::Tick;
use gloam_protocol::Robots;
use gloam_protocol::robots::{RoomReply, ScoreRow};
use gloam_rules::robots::{
    Arena, CoreState, Deed, Feat, Group, Kit, RobotState, Shot, Sight, Speech, Stance, Standing,
    Team, Thing, ThingKind,
};
use gloam_rules::{Angle, Seat, TICK_HZ, ThingId, Vec2};
use serde::{Deserialize, Serialize};

use super::{RecordedMode, StoredScene, checked_seat, poses_of, visit_clock};
use crate::format::columns::Columns;
use crate::format::tracks::DrawnPose;
use crate::format::{MarkKind, ReplayError};

const TEAMS: [Team; 2] = [Team::Ember, Team::Frost];
const KITS: [Kit; 4] = [Kit::Striker, Kit::Leaper, Kit::Phaser, Kit::Shade];
const STANCES: [Stance; 5] =
    [Stance::Plain, Stance::Leaping, Stance::Phased, Stance::Cloaked, Stance::Disguised];

#[derive(Serialize, Deserialize)]
pub struct Ground {
    seat: Seat,
    /// The arena's file, without its comments.
    arena: String,
}

#[derive(Serialize, Deserialize)]
pub enum RaidNote {
    Deed(Deed),
    /// A new connection knows of no deeds.
    NoDeeds,
    Scoreboard(Vec<ScoreRow>),
    /// The columns of a bolt that struck something.
    Hit(Vec<i64>),
}

impl RecordedMode for Raid {
    type Ground = Ground;
    type Note = RaidNote;

    fn seat(&self) -> Seat {
        self.seat
    }

    fn ground(&self) -> Ground {
        let rows = self.arena.source().lines().filter_map(|line| line.split(';').next());
        Ground { seat: self.seat, arena: Vec::from_iter(rows).join("\n") }
    }

    fn open(ground: Ground, welcome: &Welcome) -> Result<(Self, Robots), ReplayError> {
        let arena = Arc::new(Arena::parse(&ground.arena).map_err(ReplayError::damaged)?);
        let raid = Self::new(arena.clone(), checked_seat(ground.seat)?);
        Ok((raid, Robots { arena, tuning: welcome.tuning.clone() }))
    }

    fn notes(&self, before: Option<&Self>, impacts: &[Impact]) -> Vec<RaidNote> {
        let is_new = before.is_some_and(|before| !Arc::ptr_eq(&before.arena, &self.arena));
        let last = before.filter(|_| !is_new).and_then(|before| before.feed.back());
        let deeds = self.feed.iter().filter(|(number, _)| last.is_none_or(|last| *number > last.0));
        let mut notes = Vec::from_iter(is_new.then_some(RaidNote::NoDeeds));
        notes.extend(deeds.map(|&(_, deed)| RaidNote::Deed(deed)));
        if before.map_or(&[][..], |before| &before.scoreboard) != &*self.scoreboard {
            notes.push(RaidNote::Scoreboard(self.scoreboard.to_vec()));
        }
        for impact in impacts {
            let Some(mut target) = impact.target else { continue };
            let visit =
                |columns: &mut Columns| visit_hit(&mut { impact.shot }, &mut target, columns);
            notes.push(RaidNote::Hit(Columns::write(visit)));
        }
        notes
    }

    fn on_note(&mut self, note: RaidNote, impacts: &mut Vec<Impact>) -> Option<MarkKind> {
        match note {
            RaidNote::Deed(deed) => {
                self.on_reply(RoomReply::News(deed), impacts);
                return match deed.feat {
                    Feat::Killed(victim) if victim == self.seat => Some(MarkKind::Death),
                    Feat::Killed(_) if deed.by == self.seat => Some(MarkKind::Fight),
                    Feat::Stole | Feat::Captured(_) => Some(MarkKind::Theft),
                    _ => None,
                };
            }
            RaidNote::NoDeeds => self.feed.clear(),
            RaidNote::Scoreboard(rows) => self.scoreboard = rows.into(),
            RaidNote::Hit(numbers) => {
                let origin = Vec2::ZERO;
                let position = Vec2::ZERO;
                let velocity = Vec2::ZERO;
                let mut shot =
                    Shot { number: 0, team: Team::Ember, origin, aim: Angle(0), heavy: false };
                let mut target =
                    Thing { id: ThingId(0), position, velocity, kind: ThingKind::Scrap };
                visit_hit(&mut shot, &mut target, &mut Columns::reading(&numbers));
                impacts.push(Impact { shot, target: Some(target), position_px: [0.0; 2] });
            }
        }
        None
    }

    fn write_scene(&self, scene: &Scene, told: Tick, columns: &mut Columns) -> Vec<DrawnPose> {
        let mut sight = Sight { things: Vec::new(), ..scene.sight };
        visit_sight(&mut sight, &mut { self.hits }, told, columns);
        visit_harm(&mut { self.harm }, columns);
        let player = (sight.raider.body, scene.position_px, scene.server_position_px);
        poses_of(player, &scene.things, visit_kind)
    }

    fn read_scene(&mut self, game: &Robots, mut stored: StoredScene) -> Scene {
        let mut sight = Sight::default();
        visit_sight(&mut sight, &mut self.hits, stored.told, &mut stored.columns);
        visit_harm(&mut self.harm, &mut stored.columns);
        stored.place(&mut sight.raider.body);
        sight.things = stored.things(ThingKind::Scrap, visit_kind);
        let (sight, things) = stored.checked(game, &sight);
        Scene {
            position_px: stored.player.position_px,
            server_position_px: stored.player.told_px.unwrap_or_default(),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            sight,
            things,
        }
    }
}

/// What was struck, and by what. The scene says where.
fn visit_hit(shot: &mut Shot, target: &mut Thing, columns: &mut Columns) {
    columns.choice(&mut shot.team, &TEAMS);
    columns.flag(&mut shot.heavy);
    columns.number(&mut target.id.0);
    visit_kind(&mut target.kind, columns);
}

fn visit_sight(sight: &mut Sight, hits: &mut HitCounts, told: Tick, columns: &mut Columns) {
    let raider = &mut sight.raider;
    columns.number(&mut raider.body.stamina);
    columns.number(&mut raider.fire_cooldown_ticks);
    columns.number(&mut raider.ability_cooldown_ticks);
    columns.number(&mut raider.stance_ticks);
    columns.number(&mut raider.ammo);
    columns.number(&mut raider.shots_fired);
    columns.flag(&mut raider.body.sprinting);
    columns.number(&mut raider.primary_presses_seen);
    columns.number(&mut raider.ability_presses_seen);
    columns.number(&mut raider.interruptions);
    columns.number(&mut sight.health_points);
    columns.number(&mut sight.hits_landed);
    columns.optional(&mut sight.last_shot_to_strike);
    columns.number(&mut hits.judged);
    columns.number(&mut hits.unseen);
    columns.choice(&mut raider.stance, &STANCES);
    columns.flag(&mut raider.alive);
    columns.optional(&mut sight.respawn_tick);
    columns.flag(&mut raider.carrying);
    columns.choice(&mut raider.kit, &KITS);
    columns.choice(&mut raider.team, &TEAMS);
    columns.choice(&mut sight.winner, &[None, Some(Team::Ember), Some(Team::Frost)]);
    visit_clock(&mut sight.elapsed_ticks, told, columns);
    sight.standings.iter_mut().for_each(|standing| visit_standing(standing, columns));
}

/// A file from before these columns reads as `None`.
fn visit_harm(harm: &mut Option<HarmCounts>, columns: &mut Columns) {
    let mut is_known = harm.is_some();
    let mut counts = harm.unwrap_or_default();
    columns.flag(&mut is_known);
    columns.number(&mut counts.screen_hits);
    columns.number(&mut counts.harmful_hits);
    columns.number(&mut counts.wounds);
    counts.wounding_bolts.iter_mut().for_each(|bolt| columns.number(bolt));
    *harm = is_known.then_some(counts);
}

fn visit_standing(standing: &mut Standing, columns: &mut Columns) {
    use CoreState::*;
    columns.number(&mut standing.score);
    columns.number(&mut standing.collected);
    columns.number(&mut standing.captured);
    standing.robots_living.iter_mut().for_each(|living| columns.number(living));
    columns.optional(&mut standing.robots_reset_tick);
    columns.choice(&mut standing.core, &[Absent, Home, Charging, Carried, Dropped]);
    columns.point(&mut standing.core_position);
    columns.number(&mut standing.core_points);
    columns.number(&mut standing.core_return_seconds);
}

fn visit_kind(kind: &mut ThingKind, columns: &mut Columns) {
    let team = Team::Ember;
    let health_pct = 0;
    let seat = Seat(0);
    let kit = Kit::Striker;
    let stance = Stance::Plain;
    let facing = Angle(0);
    let group = Group::A;
    let state = RobotState::Patrolling;
    let blanks = [
        ThingKind::Bolt { team, heavy: false, inbound: None },
        ThingKind::Raider {
            seat,
            team,
            kit,
            stance,
            carrying: false,
            health_pct,
            facing,
            is_stalled: false,
        },
        ThingKind::Robot { team, group, state, shielded: false, health_pct, speech: None },
        ThingKind::PowerCore { team, flashing: false },
        ThingKind::Scrap,
        ThingKind::ReactorCore { team },
    ];
    columns.variant(kind, &blanks);
    match kind {
        ThingKind::Bolt { team, heavy: flag, .. }
        | ThingKind::PowerCore { team, flashing: flag } => {
            columns.choice(team, &TEAMS);
            columns.flag(flag);
        }
        ThingKind::Raider { seat, team, kit, stance, carrying, health_pct, facing, is_stalled } => {
            columns.number(&mut facing.0);
            columns.number(health_pct);
            columns.choice(stance, &STANCES);
            columns.flag(carrying);
            columns.number(&mut seat.0);
            columns.choice(team, &TEAMS);
            columns.choice(kit, &KITS);
            columns.flag(is_stalled);
        }
        ThingKind::Robot { team, group, state, shielded, health_pct, speech } => {
            use RobotState::*;
            use Speech::*;
            columns
                .choice(speech, &[None, Some(Idle), Some(Greeting), Some(Attacked), Some(Death)]);
            columns.number(health_pct);
            columns.choice(state, &[Patrolling, Fleeing, Dying]);
            columns.flag(shielded);
            columns.choice(team, &TEAMS);
            columns.choice(group, &[Group::A, Group::B, Group::C]);
        }
        ThingKind::Scrap => {}
        ThingKind::ReactorCore { team } => columns.choice(team, &TEAMS),
    }
}
