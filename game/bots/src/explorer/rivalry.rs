//! Whom a rival hunts, and where it waits. A rival knows only what any player is shown.

use gloam_rules::Vec2;
use gloam_rules::extraction::{Thing, ThingKind};
use gloam_rules::units::px;

use super::Observation;

/// A rival picks no fight with a team that is more than this many levels from its own.
const MAX_LEVEL_DIFFERENCE: u8 = 5;
/// This close to a portal, a rival challenges for any catch, and not only for a full satchel.
const PORTAL_HUNT_PX: i32 = 1200;
/// A rival waits this far outside a portal's truce.
const POST_MARGIN_PX: i32 = 160;

pub(super) fn is_prey(thing: &Thing, own_level: u8, observation: &Observation) -> bool {
    let ThingKind::Player {
        busy: false,
        friend_health_pct: None,
        is_newcomer: false,
        satchel_count: satchel_count @ 1..,
        level,
        ..
    } = thing.kind
    else {
        return false;
    };
    let is_tempting = satchel_count >= observation.tuning.taming.growth.satchel_size
        || is_near_portal(thing.position, PORTAL_HUNT_PX, observation);
    is_tempting
        && level.abs_diff(own_level) <= MAX_LEVEL_DIFFERENCE
        && may_duel_at(thing.position, observation)
}

/// Whether the rules let a duel start at this place now.
pub(super) fn may_duel_at(place: Vec2, observation: &Observation) -> bool {
    let Observation { sight, briefing, tuning, .. } = observation;
    tuning.throw.duels
        && sight.elapsed_ticks >= tuning.throw.first_duel_ticks
        && briefing.zone.contains(sight.zone_radius_px, place)
        && !is_near_portal(place, tuning.throw.portal_truce_px, observation)
}

/// Whether a rival that walks to a portal has come to the place where it waits.
pub(super) fn is_at_post(observation: &Observation) -> bool {
    let reach_px = observation.tuning.throw.portal_truce_px + POST_MARGIN_PX;
    is_near_portal(observation.position(), reach_px, observation)
}

fn is_near_portal(place: Vec2, reach_px: i32, observation: &Observation) -> bool {
    observation.sight.portals.iter().any(|portal| portal.is_within(px(reach_px), place))
}
