//! The arena, which is read from a drawing of its west half.

mod check;
mod drawing;
#[cfg(test)]
mod tests;

use self::drawing::Drawing;
use super::{Group, Team};
use crate::biome::Biome;
use crate::geometry::{Tile, Vec2};
use crate::map::{Grid, Map, Terrain};

/// A fault in an arena file, and where it is. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
pub struct ArenaError {
    pub line: usize,
    pub column: usize,
    pub fault: ArenaFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArenaFault {
    #[error("the file is over {} bytes; shorten its comments", Arena::MAX_FILE_BYTES)]
    FileTooLong,
    #[error("the drawing may be at most {} tiles each way", Arena::MAX_DRAWN_TILES)]
    TooLarge,
    #[error("{0:?} is not a tile; use one of # . ~ S R A B C")]
    UnknownTile(char),
    #[error("this row has {found} tiles; give it {expected}, like the first")]
    UnevenRow { found: usize, expected: usize },
    #[error("the drawing has {found} of {mark}; draw at least {least}")]
    TooFew { mark: char, found: usize, least: usize },
    #[error("this {mark} is one too many; draw at most {most}")]
    TooMany { mark: char, most: usize },
    #[error("the {0} team cannot walk to this {1}; open a way to it")]
    Unreachable(&'static str, char),
    #[error("robots cannot walk straight from this {0} to the next; clear the way")]
    BlockedCircuit(char),
    #[error("this {0} is no farther from the enemy than {1} is; move it deeper into the base")]
    TooShallow(char, char),
}

/// One team's half of the arena.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub spawn_room: Vec<Tile>,
    pub capture_point: Vec2,
    /// For each group of robots, the corners that they visit in turn.
    pub circuits: [Vec<Vec2>; 3],
}

impl Base {
    /// The middle of a group's circuit.
    pub fn area(&self, group: Group) -> Vec2 {
        middle_of(&self.circuits[group.index()])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena {
    source: String,
    map: Map,
    maps_by_team: [Map; 2],
    bases: [Base; 2],
    spawn_rooms: Grid<Option<Team>>,
}

impl Arena {
    pub const MAX_FILE_BYTES: usize = 32 * 1024;
    pub const MAX_DRAWN_TILES: usize = 96;

    pub fn built_in() -> Self {
        Self::parse(include_str!("../../../content/arena.txt"))
            .expect("the built-in arena is checked by a test")
    }

    pub fn parse(source: &str) -> Result<Self, ArenaError> {
        let drawing = Drawing::read(source)?;
        check::marks(&drawing)?;
        let arena = Self::mirror(&drawing, source);
        check::layout(&arena, &drawing)?;
        Ok(arena)
    }

    /// The text that the arena was parsed from. The server sends this text to clients.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The ground as it is drawn.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The ground as it is for one team's movement and bolts, in which the enemy's spawn room is
    /// rock.
    pub fn map_for(&self, team: Team) -> &Map {
        &self.maps_by_team[team.index()]
    }

    pub fn base(&self, team: Team) -> &Base {
        &self.bases[team.index()]
    }

    /// The team whose spawn room a tile is part of.
    pub fn spawn_room_at(&self, tile: Tile) -> Option<Team> {
        self.spawn_rooms.get(tile).copied().flatten()
    }

    fn mirror(drawing: &Drawing, source: &str) -> Self {
        let width = 2 * drawing.marks.width();
        let height = drawing.marks.height();
        let half_of = |tile: Tile| if tile.x < width / 2 { Team::Ember } else { Team::Frost };
        let flip_for = |team, tile: Tile| match team {
            Team::Ember => tile,
            Team::Frost => Tile::new(width - 1 - tile.x, tile.y),
        };
        let mark_at = |tile| drawing.marks.get(flip_for(half_of(tile), tile)).copied();
        let spawn_room_at = |tile| (mark_at(tile) == Some('S')).then(|| half_of(tile));

        let map_without_room_of = |barred: Option<Team>| {
            Map::from_fn(width, height, |tile| {
                let terrain = match mark_at(tile) {
                    Some('S') if spawn_room_at(tile) == barred => Terrain::Rock,
                    Some('#') | None => Terrain::Rock,
                    Some('~') => Terrain::Chasm,
                    Some(_) => Terrain::Floor,
                };
                let is_midfield = (2 * tile.x + 1 - width).abs() < width / 5;
                (terrain, if is_midfield { Biome::Stone } else { Biome::Metal })
            })
        };
        let base = |team| {
            let tiles = |mark| drawing.tiles_of(mark).into_iter().map(move |at| flip_for(team, at));
            Base {
                spawn_room: tiles('S').collect(),
                capture_point: tiles('R').next().unwrap_or_default().centre(),
                circuits: Group::ALL.map(|group| {
                    let corners = in_circuit_order(drawing.tiles_of(group.letter()));
                    corners.into_iter().map(|at| flip_for(team, at).centre()).collect()
                }),
            }
        };
        Self {
            source: source.to_owned(),
            map: map_without_room_of(None),
            maps_by_team: Team::BOTH.map(|team| map_without_room_of(Some(team.other()))),
            bases: Team::BOTH.map(base),
            spawn_rooms: Grid::from_fn(width, height, spawn_room_at),
        }
    }
}

/// Sorts corners clockwise around their centre.
fn in_circuit_order(mut corners: Vec<Tile>) -> Vec<Tile> {
    let middle = middle_of(&corners.iter().map(|corner| corner.centre()).collect::<Vec<_>>());
    corners.sort_by_key(|corner| (corner.centre() - middle).angle().0);
    corners
}

fn middle_of(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, &point| sum + point).scaled(1, points.len().max(1) as i32)
}
