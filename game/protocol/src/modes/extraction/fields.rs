//! The list of every number in a snapshot of Extraction: first the view's values, and then the
//! fields of each kind of entity.

use gloam_netcode::Tick;
use gloam_rules::Tile;
use gloam_rules::extraction::{Mood, Runner, Sight, ThingKind};
use gloam_rules::taming::SpeciesId;
use gloam_rules::tuning::MAX_PORTALS;

use crate::fields::{Number, ValueFields, ValueVisitor, enum_numbers, thing_fields};

/// The part of a [`Sight`] that travels as a view's values. The server converts it for every
/// snapshot and every command, so it has a fixed size and needs no allocation.
#[derive(Default)]
pub(crate) struct SightValues {
    /// The runner's position and velocity are not among the values.
    pub runner: Runner,
    pub zone_radius_px: i32,
    pub danger_permille: u16,
    pub players_left: u8,
    /// The tick at which the round's clock read zero. Unlike the clock, it never changes, and so
    /// costs no bits in a delta.
    pub start_tick: u32,
    portal_count: u8,
    /// The x and y of each portal's tile. The places from `portal_count` on hold zeros.
    portal_tiles: [[u16; 2]; MAX_PORTALS],
}

impl SightValues {
    pub fn new(sight: &Sight, tick: Tick) -> Self {
        let mut portal_tiles = [[0; 2]; MAX_PORTALS];
        for (coordinates, portal) in portal_tiles.iter_mut().zip(&sight.portals) {
            let Tile { x, y } = portal.tile();
            *coordinates = [x as u16, y as u16];
        }
        Self {
            runner: sight.runner,
            zone_radius_px: sight.zone_radius_px,
            danger_permille: sight.danger_permille,
            players_left: sight.players_left,
            start_tick: tick.0.wrapping_sub(sight.elapsed_ticks),
            portal_count: sight.portals.len() as u8,
            portal_tiles,
        }
    }

    pub fn portal_tiles(&self) -> impl Iterator<Item = Tile> {
        let open_portals = self.portal_tiles.iter().take(self.portal_count.into());
        open_portals.map(|&[x, y]| Tile::new(x.into(), y.into()))
    }
}

impl ValueFields for SightValues {
    #[inline]
    fn visit(&mut self, visitor: &mut impl ValueVisitor) {
        let runner = &mut self.runner;
        visitor.field("stamina", &mut runner.body.stamina);
        visitor.field("sprinting", &mut runner.body.sprinting);
        visitor.field("zone radius", &mut self.zone_radius_px);
        visitor.field("danger", &mut self.danger_permille);
        visitor.field("throw cooldown", &mut runner.throw_cooldown_ticks);
        visitor.field("presses seen", &mut runner.presses_seen);
        visitor.field("throws left", &mut runner.throws_left);
        visitor.field("interruptions", &mut runner.interruptions);
        visitor.field("held", &mut runner.held);
        visitor.field("borrowed steps", &mut runner.borrowed_steps);
        visitor.field("chain in hand", &mut runner.chain_kind);
        visitor.field("players left", &mut self.players_left);
        visitor.field("start tick", &mut self.start_tick);
        visitor.field("portals", &mut self.portal_count);
        for coordinate in self.portal_tiles.as_flattened_mut() {
            visitor.field("portals", coordinate);
        }
    }
}

thing_fields!(ThingKind {
    Player = 0 { is_newcomer | satchel_count | seat, busy | level, is_stalled | friend_health_pct }
    Monster = 1 { has_rare_colouring | species, level, mood | set_off_tick }
    Chest = 2 {}
    Chain = 3 { thrower, kind, inbound }
});

enum_numbers!(Mood: [Mood::Resting, Mood::Lurking, Mood::Chasing, Mood::Lunging, Mood::Fighting]);

impl Number for SpeciesId {
    fn to_number(self) -> i32 {
        self.0.into()
    }

    fn from_number(number: i32) -> Self {
        Self(number as u16)
    }
}
