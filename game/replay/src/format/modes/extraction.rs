//! How a round of Extraction is stored.

use std::iter::once;
use std::sync::Arc;

use gloam_client::extraction::Scene;
use gloam_client::{Run, Welcome};
use gloam_netcode::Tick;
use gloam_protocol::{Extraction, Mode, ModeReply, ModeSight};
use gloam_rules::extraction::{Briefing, Mood, Notice, Sight, Thing, ThingKind, Zone};
use gloam_rules::map::Terrain;
use gloam_rules::taming::{FightOutcome, FightView, Find, Happening, SpeciesId, Who};
use gloam_rules::units::TILE_SUBPIXELS;
use gloam_rules::{Biome, Map, Seat, TICK_HZ, Tile};
use serde::{Deserialize, Serialize};

use super::recorded_mode::{RecordedMode, checked_seat, visit_round_clock};
use super::sight_writer::{DeferredRecord, SightWriter, TickTime};
use super::stored_scene::{StoredKind, StoredScene, player_pose, thing_pose};
use crate::format::columns::{Choice, Columns, choices};
use crate::format::record::{ByteWriter, RecordKind};
use crate::format::row::Row;
use crate::format::sent_things::{SentKind, ThingsWriter};
use crate::format::stored::{self, Stored};
use crate::format::tracks::DrawnPose;
use crate::format::{Ending, MarkKind, ReplayError};

const MAX_SIDE_TILES: usize = 1024;
const MAX_ZONE_RADIUS_PX: i32 = 1 << 20;
const PORTAL_COLUMNS: usize = 16;

choices!(Mood { Resting = 0, Lurking = 1, Chasing = 2, Lunging = 3, Fighting = 4 });
choices!(Terrain { Rock = 0, Floor = 1, Chasm = 2 });
choices!(Biome {
    Forest = 0, Plains = 1, Desert = 2, Tundra = 3, Volcano = 4, Swamp = 5, Metal = 6, Stone = 7,
    Mushroom = 8, Astral = 9, Shallows = 10, Crystal = 11,
});
/// The letter that stands for each terrain and each biome in a stored map, by its number above.
const TERRAIN_LETTERS: &[u8] = b"#.~";
const BIOME_LETTERS: &[u8] = b"fpdtvwmsuahc";

#[derive(Serialize, Deserialize)]
pub(crate) struct Ground {
    seat: stored::Seat,
    zone: stored::Zone,
    #[serde(default)]
    depth: stored::Depth,
    #[serde(default)]
    cave: Option<stored::CaveId>,
    /// The terrain and the biomes each have a line of letters for each row of tiles.
    terrain: String,
    biomes: String,
}

impl Ground {
    pub fn new(map: &Map, briefing: &Briefing) -> Self {
        Self {
            seat: Stored::store(&briefing.seat),
            zone: Stored::store(&briefing.zone),
            depth: Stored::store(&briefing.depth),
            cave: Stored::store(&briefing.cave),
            terrain: write_letters(map, TERRAIN_LETTERS, Map::terrain),
            biomes: write_letters(map, BIOME_LETTERS, Map::biome),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum RunNote {
    Inventory(Option<stored::Inventory>),
    Fight(Option<Box<stored::FightView>>),
    Chest { chain: stored::Key, taken: bool },
    Survey(stored::Survey),
    Visited(stored::Landmark),
    ChestItem { item: stored::Key, taken: bool },
    UsedItem(stored::Key),
}

impl RunNote {
    pub fn of(notice: &Notice) -> Self {
        match notice {
            Notice::Inventory(inventory) => Self::Inventory(Some(Stored::store(inventory))),
            Notice::Fight(fight) => Self::fight(Some(fight)),
            Notice::Chest { find: Find::Chain(chain), taken } => {
                Self::Chest { chain: Stored::store(chain), taken: *taken }
            }
            Notice::Chest { find: Find::Item(item), taken } => {
                Self::ChestItem { item: Stored::store(item), taken: *taken }
            }
            Notice::UsedItem(item) => Self::UsedItem(Stored::store(item)),
            Notice::Survey(survey) => Self::Survey(Stored::store(survey)),
            Notice::Visited(landmark) => Self::Visited(Stored::store(landmark)),
        }
    }

    fn fight(fight: Option<&FightView>) -> Self {
        Self::Fight(fight.map(stored::FightView::store).map(Box::new))
    }
}

impl RecordedMode for Run {
    type Ground = Ground;
    type Note = RunNote;

    fn seat(&self) -> Seat {
        self.briefing.seat
    }

    fn ground(&self) -> Ground {
        Ground::new(&self.map, &self.briefing)
    }

    fn open(ground: Ground, welcome: &Welcome) -> Result<(Self, Extraction), ReplayError> {
        let terrain = rows_of(&ground.terrain);
        let biomes = rows_of(&ground.biomes);
        let width_tiles = terrain.first().map_or(0, |row| row.len());
        let height_tiles = terrain.len();
        let zone = ground.zone.restore();
        if width_tiles.max(height_tiles) > MAX_SIDE_TILES
            || !is_on_map(zone, width_tiles, height_tiles)
        {
            return Err(ReplayError::damaged("its map is too large, or its zone is off it"));
        }
        let map = Arc::new(Map::from_fn(width_tiles as i32, height_tiles as i32, |tile| {
            (
                read_letter(&terrain, TERRAIN_LETTERS, tile),
                read_letter(&biomes, BIOME_LETTERS, tile),
            )
        }));
        let briefing = Briefing {
            seat: checked_seat(ground.seat)?,
            terrain_seed: 0,
            cave: ground.cave.restore(),
            zone,
            depth: ground.depth.restore(),
        };
        let game = Extraction {
            map: map.clone(),
            tuning: welcome.tuning.clone(),
            content: welcome.content.clone(),
        };
        Ok((Self::new(map, briefing), game))
    }

    fn notes(&self, previous: Option<&Self>, events: &[Notice]) -> Vec<RunNote> {
        // Other notices need no note, since the comparison with `previous` below finds their
        // effects.
        let happens_once = |notice: &&Notice| {
            matches!(notice, Notice::Chest { .. } | Notice::Visited(_) | Notice::UsedItem(_))
        };
        let mut notes: Vec<_> = events.iter().filter(happens_once).map(RunNote::of).collect();
        if previous.and_then(|run| run.inventory.as_ref()) != self.inventory.as_ref() {
            notes.push(RunNote::Inventory(Stored::store(&self.inventory)));
        }
        if previous.and_then(|run| run.fight.as_ref()) != self.fight.as_ref() {
            notes.push(RunNote::fight(self.fight.as_ref()));
        }
        if previous.is_none_or(|run| run.survey != self.survey) {
            notes.push(RunNote::Survey(stored::Survey::store(&self.survey)));
        }
        notes
    }

    fn apply_note(&mut self, note: RunNote, events: &mut Vec<Notice>) -> Option<MarkKind> {
        match note {
            RunNote::Inventory(inventory) => self.inventory = inventory.restore(),
            RunNote::Chest { chain, taken } => {
                events.push(Notice::Chest { find: Find::Chain(chain.restore()), taken });
            }
            RunNote::ChestItem { item, taken } => {
                events.push(Notice::Chest { find: Find::Item(item.restore()), taken });
            }
            RunNote::UsedItem(item) => events.push(Notice::UsedItem(item.restore())),
            RunNote::Survey(survey) => self.set_survey(survey.restore()),
            RunNote::Visited(landmark) => events.push(Notice::Visited(landmark.restore())),
            RunNote::Fight(fight) => {
                let was_fighting = self.is_fighting();
                self.fight = fight.map(|fight| fight.restore());
                return mark_of_fight(self.fight.as_ref()?, was_fighting);
            }
        }
        None
    }

    fn write_scene(
        &self,
        scene: &Scene,
        newest_tick: Tick,
        columns: &mut Columns,
    ) -> Vec<DrawnPose> {
        write_sight(&scene.sight, scene.zone_radius_px, newest_tick, columns);
        let body = scene.sight.runner.body;
        let player = player_pose(body, scene.position_px, scene.server_position_px);
        once(player).chain(scene.things.iter().map(thing_pose)).collect()
    }

    fn read_scene(&mut self, game: &Extraction, mut stored: StoredScene) -> Scene {
        let mut sight = Sight::default();
        let mut zone_radius_px = 0.0;
        visit_sight(&mut sight, &mut zone_radius_px, stored.newest_tick, &mut stored.columns);
        for _ in 0..PORTAL_COLUMNS {
            let mut tile_number = None;
            stored.columns.optional(&mut tile_number);
            sight.portals.extend(tile_number.map(|number| numbered_tile(number).centre()));
        }
        stored.place_body(&mut sight.runner.body);
        sight.things = stored.unchecked_things();
        let (sight, things) = stored.check(game, &sight);
        Scene {
            position_px: stored.player.position_px,
            server_position_px: stored.player.snapshot_px.unwrap_or_default(),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            zone_radius_px,
            sight,
            things,
        }
    }
}

/// Records one seat of a round for its host.
pub(super) struct RunWriter {
    briefing: Briefing,
    row: Row,
    things: ThingsWriter<ThingKind>,
}

impl RunWriter {
    pub fn new(briefing: Briefing) -> Self {
        Self { briefing, row: Row::default(), things: ThingsWriter::default() }
    }
}

impl SightWriter for RunWriter {
    fn mode(&self) -> Mode {
        Mode::Extraction
    }

    fn seat(&self) -> Seat {
        self.briefing.seat
    }

    fn ground(&self, sight: ModeSight) -> Option<DeferredRecord> {
        let ModeSight::Extraction { game, .. } = sight else { return None };
        let map = game.map.clone();
        let briefing = self.briefing;
        Some(Box::new(move |out| {
            out.json_record(RecordKind::Ground, &Ground::new(&map, &briefing))
        }))
    }

    fn write_reply(&self, reply: &ModeReply, out: &mut ByteWriter) -> Option<Ending> {
        if let ModeReply::Extraction(notice) = reply {
            out.json_record(RecordKind::ModeNote, &RunNote::of(notice));
        }
        None
    }

    fn write_sight(&mut self, sight: ModeSight, time: TickTime, out: &mut ByteWriter) {
        let ModeSight::Extraction { sight, .. } = sight else { return };
        let radius_px = sight.zone_radius_px as f32;
        self.row.write(out, |columns| write_sight(sight, radius_px, time.since_first, columns));

        // A chain that has hit the player stays in their sight for a while, but is not drawn.
        let is_drawn = |thing: &&Thing| match thing.kind {
            ThingKind::Chain { inbound: Some(inbound), .. } => inbound.ended_at_age.is_none(),
            _ => true,
        };
        let collect = |things: &mut Vec<Thing>| things.extend(sight.things.iter().filter(is_drawn));
        let store_kind = |thing: &Thing| SentKind {
            is_in_present: match thing.kind {
                ThingKind::Monster { mood, .. } => mood.is_moving(),
                ThingKind::Chain { thrower, inbound, .. } => {
                    thrower == self.briefing.seat || inbound.is_some()
                }
                ThingKind::Player { .. } | ThingKind::Chest => false,
            },
            fields: thing.kind.to_fields(),
        };
        self.things.write(time.ticks_since_previous, out, collect, store_kind);
    }
}

fn is_on_map(zone: Zone, width_tiles: usize, height_tiles: usize) -> bool {
    let is_within = |subpixels: i32, side_tiles: usize| {
        subpixels >= 0 && ((subpixels / TILE_SUBPIXELS) as usize) < side_tiles
    };
    is_within(zone.centre.x, width_tiles)
        && is_within(zone.centre.y, height_tiles)
        && (0..=MAX_ZONE_RADIUS_PX).contains(&zone.full_radius_px)
}

fn write_letters<T: Choice>(map: &Map, letters: &[u8], value_at: fn(&Map, Tile) -> T) -> String {
    let mut text = String::new();
    for y in 0..map.height_tiles() {
        for x in 0..map.width_tiles() {
            let number = value_at(map, Tile::new(x, y)).to_number();
            text.push(letters[number as usize].into());
        }
        text.push('\n');
    }
    text
}

/// Takes one row more than a map may have, so that the caller can tell that there are too many.
fn rows_of(text: &str) -> Vec<&[u8]> {
    text.lines().take(MAX_SIDE_TILES + 1).map(str::as_bytes).collect()
}

/// A letter that is missing or unknown reads as the first choice.
fn read_letter<T: Choice>(rows: &[&[u8]], letters: &[u8], tile: Tile) -> T {
    let letter = rows.get(tile.y as usize).and_then(|row| row.get(tile.x as usize));
    let number = letters.iter().position(|known| Some(known) == letter).unwrap_or(0);
    T::from_number(number as i64).expect("each letter stands for a choice")
}

/// Marks a fight's start, and an end that brought a death, a catch or a theft.
fn mark_of_fight(fight: &FightView, was_fighting: bool) -> Option<MarkKind> {
    match fight.outcome {
        None if was_fighting => None,
        None => Some(MarkKind::Fight),
        Some(_) if !was_fighting => None,
        Some(FightOutcome::Wiped) => Some(MarkKind::Death),
        Some(_) => fight.log.iter().rev().find_map(|event| match event.happening {
            Happening::Caught(_) if event.other != Who::Ally => Some(MarkKind::Catch),
            Happening::TookChains(1..) => Some(MarkKind::Theft),
            _ => None,
        }),
    }
}

/// Writes a scene's row: the columns of [`visit_sight`], and then the portals.
fn write_sight(sight: &Sight, mut drawn_radius_px: f32, newest_tick: Tick, columns: &mut Columns) {
    let mut numbers = Sight { things: Vec::new(), portals: Vec::new(), ..*sight };
    visit_sight(&mut numbers, &mut drawn_radius_px, newest_tick, columns);
    for index in 0..PORTAL_COLUMNS {
        let mut tile_number = sight.portals.get(index).map(|portal| tile_number(portal.tile()));
        columns.optional(&mut tile_number);
    }
}

fn tile_number(tile: Tile) -> i32 {
    tile.y * MAX_SIDE_TILES as i32 + tile.x
}

fn numbered_tile(number: i32) -> Tile {
    let side = MAX_SIDE_TILES as i32;
    Tile::new(number % side, number / side % side)
}

/// `drawn_radius_px` is the zone's radius as it was interpolated for drawing.
fn visit_sight(
    sight: &mut Sight,
    drawn_radius_px: &mut f32,
    newest_tick: Tick,
    columns: &mut Columns,
) {
    let runner = &mut sight.runner;
    columns.distance_px(drawn_radius_px);
    columns.number(&mut sight.zone_radius_px);
    columns.number(&mut runner.body.stamina);
    columns.number(&mut runner.throw_cooldown_ticks);
    columns.number(&mut sight.danger_permille);
    columns.flag(&mut runner.body.sprinting);
    columns.flag(&mut runner.held);
    columns.number(&mut runner.borrowed_steps);
    columns.number(&mut runner.presses_seen);
    columns.number(&mut runner.throws_left);
    columns.number(&mut runner.chain_kind);
    columns.number(&mut runner.interruptions);
    columns.number(&mut sight.players_left);
    visit_round_clock(&mut sight.elapsed_ticks, newest_tick, columns);
}

impl StoredKind for ThingKind {
    const BLANK: Self = Self::Chest;

    fn visit(&mut self, columns: &mut Columns) {
        let variant = match self {
            Self::Player { .. } => 0,
            Self::Monster { .. } => 1,
            Self::Chest => 2,
            Self::Chain { .. } => 3,
        };
        if let Some(variant) = columns.column(variant) {
            *self = blank_kind(variant);
        }
        // `set_off_tick` and `inbound` only help a live client to predict, so they are not stored.
        match self {
            Self::Player {
                seat,
                busy,
                level,
                friend_health_pct,
                is_stalled,
                satchel_count,
                is_newcomer,
            } => {
                columns.number(&mut seat.0);
                columns.flag(busy);
                columns.optional(friend_health_pct);
                columns.number(level);
                columns.flag(is_stalled);
                columns.number(satchel_count);
                columns.flag(is_newcomer);
            }
            Self::Monster { species, level, mood, has_rare_colouring, set_off_tick: _ } => {
                columns.number(&mut species.0);
                columns.number(level);
                columns.choice(mood);
                columns.flag(has_rare_colouring);
            }
            Self::Chest => {}
            Self::Chain { thrower, kind, inbound: _ } => {
                columns.number(&mut thrower.0);
                columns.number(kind);
            }
        }
    }
}

/// The variant that has a stored number, with fields that have yet to be read.
fn blank_kind(variant: i64) -> ThingKind {
    match variant {
        1 => ThingKind::Monster {
            species: SpeciesId(0),
            level: 0,
            mood: Mood::Resting,
            has_rare_colouring: false,
            set_off_tick: 0,
        },
        2 => ThingKind::Chest,
        3 => ThingKind::Chain { thrower: Seat(0), kind: 0, inbound: None },
        _ => ThingKind::Player {
            seat: Seat(0),
            busy: false,
            level: 0,
            friend_health_pct: None,
            is_stalled: false,
            satchel_count: 0,
            is_newcomer: false,
        },
    }
}
