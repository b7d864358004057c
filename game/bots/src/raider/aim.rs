//! Picks what a bot shoots at, and where it aims.

use gloam_rules::Angle;
use gloam_rules::robots::{CoreState, Stance, Thing, ThingKind};
use gloam_rules::units::px;

use super::raid_observation::{RaidObservation, is_carrier};
use super::task::Task;

/// On a raid, a bot shoots at an enemy player instead of a robot only if the player is this close.
const SELF_DEFENCE_PX: i32 = 260;

pub(super) fn choose_target<'a>(
    task: Task,
    observation: &RaidObservation<'a>,
) -> Option<&'a Thing> {
    let me = observation.me();
    let exposed = || {
        observation
            .enemies()
            .filter(|enemy| enemy.kind.stops_bolts_of(me.team) && observation.can_shoot(enemy))
    };
    let robot =
        observation.open_robots().filter(|robot| observation.can_shoot(robot)).min_by_key(health);
    let carrier = exposed().find(|enemy| is_carrier(enemy));
    // Firing ends a Shade's cloak or disguise, so a Shade fires only at the targets of its task.
    if matches!(me.stance, Stance::Cloaked | Stance::Disguised) {
        return match task {
            Task::Raid => robot,
            Task::Block | Task::Defend | Task::Escort => observation.nearest(exposed()),
            _ => None,
        };
    }
    let enemy = observation.nearest(exposed());
    let threat = enemy
        .filter(|enemy| task != Task::Raid || observation.is_near(SELF_DEFENCE_PX, enemy.position));
    carrier.or(threat).or_else(|| impostor(observation)).or(robot).or(enemy)
}

/// Finds a disguised enemy: an apparent teammate on our capture point while our core is being
/// charged.
fn impostor<'a>(observation: &RaidObservation<'a>) -> Option<&'a Thing> {
    let reach = px(observation.tuning.reactor.capture_point_px);
    let is_charging = observation.sight.ours().core == CoreState::Charging;
    observation.raiders_of(observation.me().team).find(|teammate| {
        is_charging
            && teammate.position.is_within(reach, observation.our_point())
            && observation.can_shoot(teammate)
    })
}

fn health(robot: &&Thing) -> u8 {
    match robot.kind {
        ThingKind::Robot { health_pct, .. } => health_pct,
        _ => u8::MAX,
    }
}

/// The aim at which a bolt would hit a target that kept its course.
pub(super) fn lead_target(
    target: &Thing,
    speed_px_per_s: i32,
    observation: &RaidObservation,
) -> Angle {
    let flight_ticks = observation.position().distance(target.position) / speed_px_per_s;
    (target.position + target.velocity * flight_ticks - observation.position()).angle()
}
