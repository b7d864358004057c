//! Every number in a snapshot of Extraction.

use gloam_rules::extraction::{Mood, Sight, ThingKind};
use gloam_rules::taming::SpeciesId;
use gloam_rules::tuning::MAX_PORTALS;
use gloam_rules::{Tile, Vec2};

use crate::fields::{Cursor, Number, ValueFields, choices, thing_fields};

impl ValueFields for Sight {
    fn visit(&mut self, cursor: &mut Cursor) {
        let runner = &mut self.runner;
        cursor.field("stamina", &mut runner.body.stamina);
        cursor.field("sprinting", &mut runner.body.sprinting);
        cursor.field("zone radius", &mut self.zone_radius_px);
        cursor.field("danger", &mut self.danger_permille);
        cursor.field("throw cooldown", &mut runner.throw_cooldown_ticks);
        cursor.field("presses seen", &mut runner.presses_seen);
        cursor.field("throws left", &mut runner.throws_left);
        cursor.field("interruptions", &mut runner.interruptions);
        cursor.field("held", &mut runner.held);
        cursor.field("borrowed steps", &mut runner.borrowed_steps);
        cursor.field("chain in hand", &mut runner.chain_kind);
        cursor.field("players left", &mut self.players_left);
        cursor.field("start tick", &mut self.elapsed_ticks);
        // Their number varies, so they come last.
        visit_portals(cursor, &mut self.portals);
    }

    fn longest() -> Self {
        Self { portals: vec![Vec2::ZERO; MAX_PORTALS], ..Self::default() }
    }
}

fn visit_portals(cursor: &mut Cursor, portals: &mut Vec<Vec2>) {
    let mut count = portals.len() as u8;
    cursor.field("portals", &mut count);
    portals.resize(MAX_PORTALS.min(count.into()), Vec2::ZERO);
    for portal in portals {
        let mut tile = [portal.tile().x as u16, portal.tile().y as u16];
        tile.iter_mut().for_each(|part| cursor.field("portals", part));
        *portal = Tile::new(tile[0].into(), tile[1].into()).centre();
    }
}

thing_fields!(ThingKind {
    Player = 0 { seat, busy | level, is_stalled | friend_health_pct }
    Monster = 1 { species, level, mood | set_off_tick }
    Chest = 2 {}
    Chain = 3 { thrower, kind, inbound }
});

choices!(Mood: [Mood::Resting, Mood::Lurking, Mood::Chasing, Mood::Lunging, Mood::Fighting]);

impl Number for SpeciesId {
    fn to_number(self) -> i32 {
        self.0.into()
    }

    fn from_number(number: i32) -> Self {
        Self(number as u16)
    }
}
