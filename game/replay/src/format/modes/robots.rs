//! How a match of Robot Destruction is stored.

use std::iter::once;
use std::sync::Arc;

use gloam_client::robots::{HarmCounts, HitCounts, Impact, Scene};
use gloam_client::{ClientMode, Raid, Welcome};
use gloam_netcode::Tick;
use gloam_protocol::robots::{RoomReply, ScoreRow};
use gloam_protocol::{Mode, ModeReply, ModeSight, Robots};
use gloam_rules::robots::{
    Arena, CoreState, Deed, Feat, Group, Kit, RobotState, Shot, Sight, Speech, Stance, Standing,
    Team, Thing, ThingKind,
};
use gloam_rules::{Angle, Seat, TICK_HZ, ThingId, Vec2};
use serde::{Deserialize, Serialize};

use super::recorded_mode::{RecordedMode, checked_seat, visit_round_clock};
use super::sight_writer::{DeferredRecord, SightWriter, TickTime};
use super::stored_scene::{StoredKind, StoredScene, player_pose, thing_pose};
use crate::format::columns::{Columns, MAX_COLUMNS, choices};
use crate::format::record::{ByteWriter, RecordKind};
use crate::format::row::Row;
use crate::format::sent_things::{SentKind, ThingsWriter};
use crate::format::stored::{self, Stored};
use crate::format::tracks::DrawnPose;
use crate::format::{Ending, MarkKind, ReplayError};

/// This bit is set in the stored id of each of the player's own bolts.
const OWN_BOLT_ID: u32 = 1 << 31;

choices!(Team { Ember = 0, Frost = 1 });
choices!(Kit { Striker = 0, Leaper = 1, Phaser = 2, Shade = 3 });
choices!(Stance { Plain = 0, Leaping = 1, Phased = 2, Cloaked = 3, Disguised = 4 });
choices!(CoreState { Absent = 0, Home = 1, Charging = 2, Carried = 3, Dropped = 4 });
choices!(Speech { Idle = 0, Greeting = 1, Attacked = 2, Death = 3 });
choices!(RobotState { Patrolling = 0, Fleeing = 1, Dying = 2 });
choices!(Group { A = 0, B = 1, C = 2 });

#[derive(Serialize, Deserialize)]
pub(crate) struct Ground {
    seat: stored::Seat,
    /// The text of the arena's file, without its comments.
    arena: String,
}

impl Ground {
    pub fn new(arena: &Arena, seat: Seat) -> Self {
        let lines: Vec<_> =
            arena.source().lines().filter_map(|line| line.split(';').next()).collect();
        Self { seat: Stored::store(&seat), arena: lines.join("\n") }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum RaidNote {
    Deed(stored::Deed),
    /// Empties the feed, as a new connection does.
    NoDeeds,
    Scoreboard(Vec<stored::ScoreRow>),
    /// One of the player's bolts struck something. The numbers are the columns of [`visit_hit`].
    Hit(Vec<i64>),
}

impl RaidNote {
    pub fn deed(deed: &Deed) -> Self {
        Self::Deed(Stored::store(deed))
    }

    pub fn scoreboard(rows: &[ScoreRow]) -> Self {
        Self::Scoreboard(rows.iter().map(Stored::store).collect())
    }

    fn hit(mut shot: Shot, mut target: Thing) -> Self {
        let mut row = [0; MAX_COLUMNS];
        let count = Columns::write(&mut row, |columns| visit_hit(&mut shot, &mut target, columns));
        Self::Hit(row[..count].to_vec())
    }
}

impl RecordedMode for Raid {
    type Ground = Ground;
    type Note = RaidNote;

    fn seat(&self) -> Seat {
        self.seat
    }

    fn ground(&self) -> Ground {
        Ground::new(&self.arena, self.seat)
    }

    fn open(ground: Ground, welcome: &Welcome) -> Result<(Self, Robots), ReplayError> {
        let arena = Arc::new(Arena::parse(&ground.arena).map_err(ReplayError::damaged)?);
        let raid = Self::new(arena.clone(), checked_seat(ground.seat)?);
        Ok((raid, Robots { arena, tuning: welcome.tuning.clone() }))
    }

    fn notes(&self, previous: Option<&Self>, impacts: &[Impact]) -> Vec<RaidNote> {
        let mut notes = Vec::new();
        let mut last_noted_deed = 0;
        if let Some(previous) = previous {
            // A new connection parses the arena again, and starts with an empty feed.
            if !Arc::ptr_eq(&previous.arena, &self.arena) {
                notes.push(RaidNote::NoDeeds);
            } else if let Some(&(number, _)) = previous.feed.back() {
                last_noted_deed = number;
            }
        }
        for (number, deed) in &self.feed {
            if *number > last_noted_deed {
                notes.push(RaidNote::deed(deed));
            }
        }
        if previous.map_or(&[][..], |previous| &previous.scoreboard) != &*self.scoreboard {
            notes.push(RaidNote::scoreboard(&self.scoreboard));
        }
        for impact in impacts {
            if let Some(target) = impact.target {
                notes.push(RaidNote::hit(impact.shot, target));
            }
        }
        notes
    }

    fn apply_note(&mut self, note: RaidNote, impacts: &mut Vec<Impact>) -> Option<MarkKind> {
        match note {
            RaidNote::Deed(deed) => {
                let deed = deed.restore();
                self.on_reply(RoomReply::News(deed), impacts);
                return mark_of_deed(deed, self.seat);
            }
            RaidNote::NoDeeds => self.feed.clear(),
            RaidNote::Scoreboard(rows) => self.scoreboard = rows.restore().into(),
            RaidNote::Hit(row) => impacts.push(read_hit(&row)),
        }
        None
    }

    fn write_scene(
        &self,
        scene: &Scene,
        newest_tick: Tick,
        columns: &mut Columns,
    ) -> Vec<DrawnPose> {
        write_sight(&scene.sight, self.hits, self.harm, newest_tick, columns);
        let body = scene.sight.raider.body;
        let player = player_pose(body, scene.position_px, scene.server_position_px);
        once(player).chain(scene.things.iter().map(thing_pose)).collect()
    }

    fn read_scene(&mut self, game: &Robots, mut stored: StoredScene) -> Scene {
        let mut sight = Sight::default();
        visit_sight(&mut sight, &mut self.hits, stored.newest_tick, &mut stored.columns);
        visit_harm(&mut self.harm, &mut stored.columns);
        stored.place_body(&mut sight.raider.body);
        sight.things = stored.unchecked_things();
        let (sight, things) = stored.check(game, &sight);
        Scene {
            position_px: stored.player.position_px,
            server_position_px: stored.player.snapshot_px.unwrap_or_default(),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            sight,
            things,
        }
    }
}

/// Records one seat of a match for its host.
pub(super) struct RaidWriter {
    seat: Seat,
    row: Row,
    things: ThingsWriter<ThingKind>,
}

impl RaidWriter {
    pub fn new(seat: Seat) -> Self {
        Self { seat, row: Row::default(), things: ThingsWriter::default() }
    }
}

impl SightWriter for RaidWriter {
    fn mode(&self) -> Mode {
        Mode::Robots
    }

    fn seat(&self) -> Seat {
        self.seat
    }

    fn ground(&self, sight: ModeSight) -> Option<DeferredRecord> {
        let ModeSight::Robots { game, .. } = sight else { return None };
        let arena = game.arena.clone();
        let seat = self.seat;
        Some(Box::new(move |out| out.json_record(RecordKind::Ground, &Ground::new(&arena, seat))))
    }

    fn write_reply(&self, reply: &ModeReply, out: &mut ByteWriter) -> Option<Ending> {
        let ModeReply::Robots(reply) = reply else { return None };
        let note = match reply {
            RoomReply::News(deed) => RaidNote::deed(deed),
            RoomReply::Scoreboard(rows) => RaidNote::scoreboard(rows),
            RoomReply::MatchOver(result) => return Some(Ending::Match(Arc::new(result.clone()))),
        };
        out.json_record(RecordKind::ModeNote, &note);
        None
    }

    fn write_sight(&mut self, sight: ModeSight, time: TickTime, out: &mut ByteWriter) {
        let ModeSight::Robots { sight, played, .. } = sight else { return };
        // A host cannot know what struck on the player's screen, so it counts no hits.
        let no_hits = HitCounts::default();
        self.row.write(out, |columns| write_sight(sight, no_hits, None, time.since_first, columns));

        // A bolt that has hit the player stays in their sight for a while, but is not drawn.
        let is_drawn = |thing: &&Thing| match thing.kind {
            ThingKind::Bolt { inbound: Some(inbound), .. } => inbound.ended_at_age.is_none(),
            _ => true,
        };
        let collect = |things: &mut Vec<Thing>| {
            things.extend(sight.things.iter().filter(is_drawn));
            for bolt in played.flying_bolts_of(self.seat) {
                things.push(Thing { id: ThingId(bolt.id.0 | OWN_BOLT_ID), ..bolt });
            }
        };
        let store_kind = |thing: &Thing| SentKind {
            is_in_present: thing.id.0 >= OWN_BOLT_ID
                || matches!(thing.kind, ThingKind::Bolt { inbound: Some(_), .. }),
            fields: thing.kind.to_fields(),
        };
        self.things.write(time.ticks_since_previous, out, collect, store_kind);
    }
}

fn mark_of_deed(deed: Deed, own_seat: Seat) -> Option<MarkKind> {
    match deed.feat {
        Feat::Killed(victim) if victim == own_seat => Some(MarkKind::Death),
        Feat::Killed(_) if deed.by == own_seat => Some(MarkKind::Fight),
        Feat::Stole | Feat::Captured(_) => Some(MarkKind::Theft),
        _ => None,
    }
}

fn read_hit(row: &[i64]) -> Impact {
    let mut shot =
        Shot { number: 0, team: Team::Ember, origin: Vec2::ZERO, aim: Angle(0), heavy: false };
    let mut target = Thing {
        id: ThingId(0),
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        kind: ThingKind::BLANK,
    };
    visit_hit(&mut shot, &mut target, &mut Columns::reading(row));
    Impact { shot, target: Some(target), position_px: [0.0; 2] }
}

/// Visits the bolt and the thing that it struck. The place is not stored, since the scene has it.
fn visit_hit(shot: &mut Shot, target: &mut Thing, columns: &mut Columns) {
    columns.choice(&mut shot.team);
    columns.flag(&mut shot.heavy);
    columns.number(&mut target.id.0);
    target.kind.visit(columns);
}

/// Writes a scene's row.
fn write_sight(
    sight: &Sight,
    mut hits: HitCounts,
    mut harm: Option<HarmCounts>,
    newest_tick: Tick,
    columns: &mut Columns,
) {
    let mut numbers = Sight { things: Vec::new(), ..*sight };
    visit_sight(&mut numbers, &mut hits, newest_tick, columns);
    visit_harm(&mut harm, columns);
}

fn visit_sight(sight: &mut Sight, hits: &mut HitCounts, newest_tick: Tick, columns: &mut Columns) {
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
    columns.choice(&mut raider.stance);
    columns.flag(&mut raider.alive);
    columns.optional(&mut sight.respawn_tick);
    columns.flag(&mut raider.carrying);
    columns.choice(&mut raider.kit);
    columns.choice(&mut raider.team);
    columns.optional_choice(&mut sight.winner);
    visit_round_clock(&mut sight.elapsed_ticks, newest_tick, columns);
    for standing in &mut sight.standings {
        visit_standing(standing, columns);
    }
}

/// A file from before release 0.3.0 lacks these columns, and reads as `None`.
fn visit_harm(harm: &mut Option<HarmCounts>, columns: &mut Columns) {
    let mut is_known = harm.is_some();
    let mut counts = harm.unwrap_or_default();
    columns.flag(&mut is_known);
    columns.number(&mut counts.screen_hits);
    columns.number(&mut counts.harmful_hits);
    columns.number(&mut counts.wounds);
    let wounding_bolts: &mut [u32; 8] = &mut counts.wounding_bolts;
    for bolt in wounding_bolts {
        columns.number(bolt);
    }
    *harm = is_known.then_some(counts);
}

fn visit_standing(standing: &mut Standing, columns: &mut Columns) {
    columns.number(&mut standing.score);
    columns.number(&mut standing.collected);
    columns.number(&mut standing.captured);
    // The type names the length, so that a fourth robot group fails to compile instead of shifting
    // the later columns.
    let robots_living: &mut [_; 3] = &mut standing.robots_living;
    for living in robots_living {
        columns.number(living);
    }
    columns.optional(&mut standing.robots_reset_tick);
    columns.choice(&mut standing.core);
    columns.point(&mut standing.core_position);
    columns.number(&mut standing.core_points);
    columns.number(&mut standing.core_return_seconds);
}

impl StoredKind for ThingKind {
    const BLANK: Self = Self::Scrap;

    fn visit(&mut self, columns: &mut Columns) {
        let variant = match self {
            Self::Bolt { .. } => 0,
            Self::Raider { .. } => 1,
            Self::Robot { .. } => 2,
            Self::PowerCore { .. } => 3,
            Self::Scrap => 4,
            Self::ReactorCore { .. } => 5,
        };
        if let Some(variant) = columns.column(variant) {
            *self = blank_kind(variant);
        }
        match self {
            // `inbound` only helps a live client to predict, so it is not stored.
            Self::Bolt { team, heavy, inbound: _ } => {
                columns.choice(team);
                columns.flag(heavy);
            }
            Self::Raider { seat, team, kit, stance, carrying, health_pct, facing, is_stalled } => {
                columns.number(&mut facing.0);
                columns.number(health_pct);
                columns.choice(stance);
                columns.flag(carrying);
                columns.number(&mut seat.0);
                columns.choice(team);
                columns.choice(kit);
                columns.flag(is_stalled);
            }
            Self::Robot { team, group, state, shielded, health_pct, speech } => {
                columns.optional_choice(speech);
                columns.number(health_pct);
                columns.choice(state);
                columns.flag(shielded);
                columns.choice(team);
                columns.choice(group);
            }
            Self::PowerCore { team, flashing } => {
                columns.choice(team);
                columns.flag(flashing);
            }
            Self::Scrap => {}
            Self::ReactorCore { team } => columns.choice(team),
        }
    }
}

/// The variant that has a stored number, with fields that have yet to be read.
fn blank_kind(variant: i64) -> ThingKind {
    let team = Team::Ember;
    match variant {
        1 => ThingKind::Raider {
            seat: Seat(0),
            team,
            kit: Kit::Striker,
            stance: Stance::Plain,
            carrying: false,
            health_pct: 0,
            facing: Angle(0),
            is_stalled: false,
        },
        2 => ThingKind::Robot {
            team,
            group: Group::A,
            state: RobotState::Patrolling,
            shielded: false,
            health_pct: 0,
            speech: None,
        },
        3 => ThingKind::PowerCore { team, flashing: false },
        4 => ThingKind::Scrap,
        5 => ThingKind::ReactorCore { team },
        _ => ThingKind::Bolt { team, heavy: false, inbound: None },
    }
}
