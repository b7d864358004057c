//! The list of every number in a snapshot of Robot Destruction: first the view's values, and then
//! the fields of each kind of entity.

use gloam_rules::Angle;
use gloam_rules::robots::{
    CoreState, Group, Kit, RobotState, Sight, Speech, Stance, Standing, Team, ThingKind,
};

use crate::fields::{Number, ValueFields, ValueVisitor, enum_numbers, thing_fields};

impl ValueFields for Sight {
    #[inline]
    fn visit(&mut self, visitor: &mut impl ValueVisitor) {
        let raider = &mut self.raider;
        visitor.field("stamina", &mut raider.body.stamina);
        visitor.field("fire cooldown", &mut raider.fire_cooldown_ticks);
        visitor.field("ability cooldown", &mut raider.ability_cooldown_ticks);
        visitor.field("stance timer", &mut raider.stance_ticks);
        visitor.field("ammo", &mut raider.ammo);
        visitor.field("shots fired", &mut raider.shots_fired);
        visitor.field("interruptions", &mut raider.interruptions);
        visitor.field("health", &mut self.health_points);
        visitor.field("hits landed", &mut self.hits_landed);
        visitor.field("last shot to strike", &mut self.last_shot_to_strike);
        visitor.field("sprinting", &mut raider.body.sprinting);
        visitor.field("stance", &mut raider.stance);
        visitor.field("presses seen", &mut raider.primary_presses_seen);
        visitor.field("presses seen", &mut raider.ability_presses_seen);
        for standing in &mut self.standings {
            visit_standing(visitor, standing);
        }
        visitor.field("alive", &mut raider.alive);
        visitor.field("respawn tick", &mut self.respawn_tick);
        visitor.field("carrying", &mut raider.carrying);
        visitor.field("kit", &mut raider.kit);
        visitor.field("team", &mut raider.team);
        visitor.field("winner", &mut self.winner);
        // `Robots::fill_view` has put the tick at which the match began in this field.
        visitor.field("start tick", &mut self.elapsed_ticks);
    }
}

#[inline]
fn visit_standing(visitor: &mut impl ValueVisitor, standing: &mut Standing) {
    visitor.field("score", &mut standing.score);
    visitor.field("core points", &mut standing.core_points);
    visitor.field("core position", &mut standing.core_position.x);
    visitor.field("core position", &mut standing.core_position.y);
    visitor.field("core return timer", &mut standing.core_return_seconds);
    visitor.field("core state", &mut standing.core);
    visitor.field("points collected", &mut standing.collected);
    visitor.field("points captured", &mut standing.captured);
    for living in &mut standing.robots_living {
        visitor.field("robots living", living);
    }
    visitor.field("robots' reset tick", &mut standing.robots_reset_tick);
}

thing_fields!(ThingKind {
    Bolt = 0 { team, heavy, inbound }
    Robot = 1 { speech, health_pct, state | shielded | group | team }
    PowerCore = 2 { team, flashing }
    Scrap = 3 {}
    ReactorCore = 4 { team }
    Raider = 5 + seat { facing, health_pct, stance | carrying | kit | team | is_stalled }
});

enum_numbers!(
    CoreState: CoreState::ALL,
    Group: Group::ALL,
    Kit: Kit::ALL,
    RobotState: RobotState::ALL,
    Speech: Speech::ALL,
    Stance: Stance::ALL,
    Team: Team::BOTH
);

/// The rules round each raider's facing to a multiple of this, so only the quotient travels.
const FACING_STEP: u8 = 16;

impl Number for Angle {
    fn to_number(self) -> i32 {
        (self.0 / FACING_STEP).into()
    }

    fn from_number(number: i32) -> Self {
        Self((number as u8).wrapping_mul(FACING_STEP))
    }
}
