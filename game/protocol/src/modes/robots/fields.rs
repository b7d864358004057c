//! Every number in a snapshot of Robot Destruction.

use gloam_rules::Angle;
use gloam_rules::robots::{
    CoreState, Group, Kit, RobotState, Sight, Speech, Stance, Standing, Team, ThingKind,
};

use crate::fields::{Cursor, Number, ValueFields, choices, thing_fields};

impl ValueFields for Sight {
    fn visit(&mut self, cursor: &mut Cursor) {
        let raider = &mut self.raider;
        cursor.field("stamina", &mut raider.body.stamina);
        cursor.field("fire cooldown", &mut raider.fire_cooldown_ticks);
        cursor.field("ability cooldown", &mut raider.ability_cooldown_ticks);
        cursor.field("stance timer", &mut raider.stance_ticks);
        cursor.field("ammo", &mut raider.ammo);
        cursor.field("shots fired", &mut raider.shots_fired);
        cursor.field("interruptions", &mut raider.interruptions);
        cursor.field("health", &mut self.health_points);
        cursor.field("hits landed", &mut self.hits_landed);
        cursor.field("last shot to strike", &mut self.last_shot_to_strike);
        cursor.field("sprinting", &mut raider.body.sprinting);
        cursor.field("stance", &mut raider.stance);
        cursor.field("presses seen", &mut raider.primary_presses_seen);
        cursor.field("presses seen", &mut raider.ability_presses_seen);
        self.standings.iter_mut().for_each(|standing| visit_standing(cursor, standing));
        cursor.field("alive", &mut raider.alive);
        cursor.field("respawn tick", &mut self.respawn_tick);
        cursor.field("carrying", &mut raider.carrying);
        cursor.field("kit", &mut raider.kit);
        cursor.field("team", &mut raider.team);
        cursor.field("winner", &mut self.winner);
        cursor.field("start tick", &mut self.elapsed_ticks);
    }
}

fn visit_standing(cursor: &mut Cursor, standing: &mut Standing) {
    cursor.field("score", &mut standing.score);
    cursor.field("core points", &mut standing.core_points);
    cursor.field("core position", &mut standing.core_position.x);
    cursor.field("core position", &mut standing.core_position.y);
    cursor.field("core return timer", &mut standing.core_return_seconds);
    cursor.field("core state", &mut standing.core);
    cursor.field("points collected", &mut standing.collected);
    cursor.field("points captured", &mut standing.captured);
    standing.robots_living.iter_mut().for_each(|living| cursor.field("robots living", living));
    cursor.field("robots' reset tick", &mut standing.robots_reset_tick);
}

thing_fields!(ThingKind {
    Bolt = 0 { team, heavy, inbound }
    Robot = 1 { speech, health_pct, state | shielded | group | team }
    PowerCore = 2 { team, flashing }
    Scrap = 3 {}
    ReactorCore = 4 { team }
    Raider = 5 + seat { facing, health_pct, stance | carrying | kit | team | is_stalled }
});

choices!(
    CoreState: CoreState::ALL,
    Group: Group::ALL,
    Kit: Kit::ALL,
    RobotState: RobotState::ALL,
    Speech: Speech::ALL,
    Stance: Stance::ALL,
    Team: Team::BOTH
);

/// A sight's angles are multiples of this.
const FACING_STEP: u8 = 16;

impl Number for Angle {
    fn to_number(self) -> i32 {
        (self.0 / FACING_STEP).into()
    }

    fn from_number(number: i32) -> Self {
        Self((number as u8).wrapping_mul(FACING_STEP))
    }
}
