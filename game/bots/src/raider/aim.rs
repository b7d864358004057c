//! Picks what to shoot at, and where to point.

use gloam_rules::Angle;
use gloam_rules::robots::{CoreState, Stance, Thing, ThingKind};
use gloam_rules::units::px;

use super::percept::{RaidPercept, is_carrier};
use super::task::Task;

/// On a raid, an enemy is worth a bolt that a robot could have had only when this close.
const SELF_DEFENCE_PX: i32 = 260;

pub(super) fn choose_target<'a>(task: Task, percept: &RaidPercept<'a>) -> Option<&'a Thing> {
    let me = percept.me();
    let exposed =
        || percept.enemies().filter(|it| it.kind.stops_bolts_of(me.team) && percept.can_shoot(it));
    let robot = percept.open_robots().filter(|robot| percept.can_shoot(robot)).min_by_key(health);
    let carrier = exposed().find(|enemy| is_carrier(enemy));
    // Firing would end a Shade's cover, which is worth keeping until it has arrived.
    if matches!(me.stance, Stance::Cloaked | Stance::Disguised) {
        return match task {
            Task::Raid => robot,
            Task::Block | Task::Defend | Task::Escort => percept.nearest(exposed()),
            _ => None,
        };
    }
    let enemy = percept.nearest(exposed());
    let threat =
        enemy.filter(|it| task != Task::Raid || percept.is_near(SELF_DEFENCE_PX, it.position));
    carrier.or(threat).or_else(|| impostor(percept)).or(robot).or(enemy)
}

/// When our core is being charged, a teammate on the capture point may be no teammate.
fn impostor<'a>(percept: &RaidPercept<'a>) -> Option<&'a Thing> {
    let reach = px(percept.tuning.reactor.capture_point_px);
    let is_charging = percept.sight.ours().core == CoreState::Charging;
    percept.raiders_of(percept.me().team).find(|it| {
        is_charging && it.position.is_within(reach, percept.our_point()) && percept.can_shoot(it)
    })
}

fn health(robot: &&Thing) -> u8 {
    match robot.kind {
        ThingKind::Robot { health_pct, .. } => health_pct,
        _ => u8::MAX,
    }
}

/// Where a bolt would meet a target that kept its course.
pub(super) fn trail_target(target: &Thing, speed_px_per_s: i32, percept: &RaidPercept) -> Angle {
    let flight_ticks = percept.position().distance(target.position) / speed_px_per_s;
    (target.position + target.velocity * flight_ticks - percept.position()).angle()
}
