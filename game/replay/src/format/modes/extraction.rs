//! A round of Extraction in a file.

use std::sync::Arc;

use gloam_client::extraction::Scene;
use gloam_client::{Run, Welcome};
use gloam_netcode::Tick;
use gloam_protocol::Extraction;
use gloam_rules::extraction::{
    Briefing, Depth, Inventory, Landmark, Mood, Notice, Sight, Survey, ThingKind, Zone,
};
use gloam_rules::map::Terrain;
use gloam_rules::taming::{FightOutcome, FightView, Happening, Key, SpeciesId, Who};
use gloam_rules::units::TILE_SUBPIXELS;
use gloam_rules::{Biome, Map, Seat, TICK_HZ, Tile};
use serde::{Deserialize, Serialize};

use super::{RecordedMode, StoredScene, checked_seat, poses_of, visit_clock};
use crate::format::columns::Columns;
use crate::format::tracks::DrawnPose;
use crate::format::{MarkKind, ReplayError};

const MAX_SIDE_TILES: usize = 1024;
const PORTAL_COLUMNS: usize = 16;
const TERRAINS: [(u8, Terrain); 3] =
    [(b'#', Terrain::Rock), (b'.', Terrain::Floor), (b'~', Terrain::Chasm)];
const BIOMES: [(u8, Biome); 12] = [
    (b'f', Biome::Forest),
    (b'p', Biome::Plains),
    (b'd', Biome::Desert),
    (b't', Biome::Tundra),
    (b'v', Biome::Volcano),
    (b'w', Biome::Swamp),
    (b'm', Biome::Metal),
    (b's', Biome::Stone),
    (b'u', Biome::Mushroom),
    (b'a', Biome::Astral),
    (b'h', Biome::Shallows),
    (b'c', Biome::Crystal),
];

#[derive(Serialize, Deserialize)]
pub struct Ground {
    seat: Seat,
    zone: Zone,
    #[serde(default)]
    depth: Depth,
    /// These two have a line of letters for each row of tiles.
    terrain: String,
    biomes: String,
}

#[derive(Serialize, Deserialize)]
pub enum RunNote {
    Inventory(Option<Inventory>),
    Fight(Option<Box<FightView>>),
    Chest { chain: Key, taken: bool },
    Survey(Survey),
    Visited(Landmark),
}

impl RecordedMode for Run {
    type Ground = Ground;
    type Note = RunNote;

    fn seat(&self) -> Seat {
        self.briefing.seat
    }

    fn ground(&self) -> Ground {
        Ground {
            seat: self.briefing.seat,
            zone: self.briefing.zone,
            depth: self.briefing.depth,
            terrain: draw(&self.map, &TERRAINS, Map::terrain),
            biomes: draw(&self.map, &BIOMES, Map::biome),
        }
    }

    fn open(ground: Ground, welcome: &Welcome) -> Result<(Self, Extraction), ReplayError> {
        let [terrain, biomes] = [&ground.terrain, &ground.biomes]
            .map(|text| Vec::from_iter(text.lines().take(MAX_SIDE_TILES + 1).map(str::as_bytes)));
        let width = terrain.first().map_or(0, |row| row.len());
        let height = terrain.len();
        let Zone { centre, full_radius_px } = ground.zone;
        let is_on_map = |at: i32, side: usize| at >= 0 && ((at / TILE_SUBPIXELS) as usize) < side;
        if width.max(height) > MAX_SIDE_TILES
            || !(is_on_map(centre.x, width) && is_on_map(centre.y, height))
            || !(0..=1 << 20).contains(&full_radius_px)
        {
            return Err(ReplayError::damaged("its map is too large, or its zone is off it"));
        }
        let map = Arc::new(Map::from_fn(width as i32, height as i32, |tile| {
            (read(&terrain, &TERRAINS, tile), read(&biomes, &BIOMES, tile))
        }));
        let briefing = Briefing {
            seat: checked_seat(ground.seat)?,
            terrain_seed: 0,
            zone: ground.zone,
            depth: ground.depth,
        };
        let tuning = welcome.tuning.clone();
        let content = welcome.content.clone();
        Ok((Self::new(map.clone(), briefing), Extraction { map, tuning, content }))
    }

    fn notes(&self, before: Option<&Self>, events: &[Notice]) -> Vec<RunNote> {
        let moments = events.iter().filter_map(|notice| match notice {
            Notice::Chest { chain, taken } => {
                Some(RunNote::Chest { chain: chain.clone(), taken: *taken })
            }
            Notice::Visited(landmark) => Some(RunNote::Visited(*landmark)),
            Notice::Inventory(_) | Notice::Fight(_) | Notice::Survey(_) => None,
        });
        let mut notes = Vec::from_iter(moments);
        if before.and_then(|it| it.inventory.as_ref()) != self.inventory.as_ref() {
            notes.push(RunNote::Inventory(self.inventory.clone()));
        }
        if before.and_then(|it| it.fight.as_ref()) != self.fight.as_ref() {
            notes.push(RunNote::Fight(self.fight.clone().map(Box::new)));
        }
        if before.is_none_or(|it| it.survey != self.survey) {
            notes.push(RunNote::Survey(Survey::clone(&self.survey)));
        }
        notes
    }

    fn on_note(&mut self, note: RunNote, events: &mut Vec<Notice>) -> Option<MarkKind> {
        match note {
            RunNote::Inventory(inventory) => self.inventory = inventory,
            RunNote::Chest { chain, taken } => events.push(Notice::Chest { chain, taken }),
            RunNote::Survey(survey) => self.set_survey(survey),
            RunNote::Visited(landmark) => events.push(Notice::Visited(landmark)),
            RunNote::Fight(fight) => {
                let mark = fight.as_deref().and_then(|fight| mark_of(fight, self));
                self.fight = fight.map(|fight| *fight);
                return mark;
            }
        }
        None
    }

    fn write_scene(&self, scene: &Scene, told: Tick, columns: &mut Columns) -> Vec<DrawnPose> {
        let mut sight =
            Sight { things: Vec::new(), portals: scene.sight.portals.clone(), ..scene.sight };
        visit_sight(&mut sight, &mut { scene.zone_radius_px }, told, columns);
        let player = (sight.runner.body, scene.position_px, scene.server_position_px);
        poses_of(player, &scene.things, visit_kind)
    }

    fn read_scene(&mut self, game: &Extraction, mut stored: StoredScene) -> Scene {
        let mut sight = Sight::default();
        let mut zone_radius_px = 0.0;
        visit_sight(&mut sight, &mut zone_radius_px, stored.told, &mut stored.columns);
        stored.place(&mut sight.runner.body);
        sight.things = stored.things(ThingKind::Chest, visit_kind);
        let (sight, things) = stored.checked(game, &sight);
        Scene {
            position_px: stored.player.position_px,
            server_position_px: stored.player.told_px.unwrap_or_default(),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            zone_radius_px,
            sight,
            things,
        }
    }
}

fn draw<T: PartialEq>(map: &Map, letters: &[(u8, T)], at: fn(&Map, Tile) -> T) -> String {
    let mut text = String::new();
    for y in 0..map.height_tiles() {
        for value in (0..map.width_tiles()).map(|x| at(map, Tile::new(x, y))) {
            let letter = letters.iter().find(|(_, it)| *it == value);
            debug_assert!(letter.is_some(), "give the new kind of ground a letter");
            text.push(letter.unwrap_or(&letters[0]).0.into());
        }
        text.push('\n');
    }
    text
}

fn read<T: Copy>(rows: &[&[u8]], letters: &[(u8, T)], tile: Tile) -> T {
    let letter = rows.get(tile.y as usize).and_then(|row| row.get(tile.x as usize));
    letters.iter().find(|(it, _)| Some(it) == letter).unwrap_or(&letters[0]).1
}

fn mark_of(fight: &FightView, before: &Run) -> Option<MarkKind> {
    let Some(outcome) = fight.outcome else {
        return (!before.is_fighting()).then_some(MarkKind::Fight);
    };
    let spoils = fight.log.iter().rev().find_map(|event| match event.happening {
        Happening::Caught(_) if event.other != Who::Ally => Some(MarkKind::Catch),
        Happening::TookChains(1..) => Some(MarkKind::Theft),
        _ => None,
    });
    let death = (outcome == FightOutcome::Wiped).then_some(MarkKind::Death);
    death.or(spoils).filter(|_| before.is_fighting())
}

fn visit_sight(sight: &mut Sight, drawn_radius_px: &mut f32, told: Tick, columns: &mut Columns) {
    let runner = &mut sight.runner;
    columns.px(drawn_radius_px);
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
    visit_clock(&mut sight.elapsed_ticks, told, columns);
    let mut portals = std::mem::take(&mut sight.portals).into_iter();
    for _ in 0..PORTAL_COLUMNS {
        let side = MAX_SIDE_TILES as i32;
        let mut place = portals.next().map(|portal| portal.tile().y * side + portal.tile().x);
        columns.optional(&mut place);
        sight.portals.extend(place.map(|it| Tile::new(it % side, it / side % side).centre()));
    }
}

fn visit_kind(kind: &mut ThingKind, columns: &mut Columns) {
    const BLANKS: [ThingKind; 4] = [
        ThingKind::Player {
            seat: Seat(0),
            busy: false,
            level: 0,
            friend_health_pct: None,
            is_stalled: false,
        },
        ThingKind::Monster {
            species: SpeciesId(0),
            level: 0,
            mood: Mood::Resting,
            set_off_tick: 0,
        },
        ThingKind::Chest,
        ThingKind::Chain { thrower: Seat(0), kind: 0, inbound: None },
    ];
    columns.variant(kind, &BLANKS);
    match kind {
        ThingKind::Player { seat, busy, level, friend_health_pct, is_stalled } => {
            columns.number(&mut seat.0);
            columns.flag(busy);
            columns.optional(friend_health_pct);
            columns.number(level);
            columns.flag(is_stalled);
        }
        ThingKind::Monster { species, level, mood, .. } => {
            use Mood::*;
            columns.number(&mut species.0);
            columns.number(level);
            columns.choice(mood, &[Resting, Lurking, Chasing, Lunging, Fighting]);
        }
        ThingKind::Chest => {}
        ThingKind::Chain { thrower, kind, .. } => {
            columns.number(&mut thrower.0);
            columns.number(kind);
        }
    }
}
