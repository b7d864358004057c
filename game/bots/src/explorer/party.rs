//! How bots form parties, and stay with them.

use gloam_rules::extraction::ThingKind;
use gloam_rules::units::TILE_SUBPIXELS;
use gloam_rules::{Seat, Vec2};

use super::Observation;

/// A bot helps only in fights this close, since a farther fight would be over before it came.
const HELP_TILES: i32 = 14;
/// A bot walks back to its leader once it is farther away than this.
const MAX_LEADER_DISTANCE_TILES: i32 = 6;

/// The number of the bot that leads this bot's party, counting from 0. Half of all bots play in
/// pairs.
pub fn party_leader(number: usize) -> usize {
    if number % 4 == 1 { number - 1 } else { number }
}

/// The position of a nearby friend who is in a fight, and whether this bot should be the helper.
///
/// A fight takes one helper. People are seated before bots, so a bot leaves the helper's place to
/// any free friend in an earlier seat.
pub(super) fn friend_in_a_fight(observation: &Observation) -> Option<(Vec2, bool)> {
    let is_near = |fight: Vec2, place| fight.is_within(HELP_TILES * TILE_SUBPIXELS, place);
    let has_helper = |fight| {
        let mut free = friends(observation)
            .filter(|friend| !friend.is_busy && friend.seat < observation.briefing.seat);
        free.any(|friend| is_near(fight, friend.position))
    };
    let fights = friends(observation)
        .filter(|friend| friend.is_busy && is_near(friend.position, observation.position()));
    fights
        .map(|friend| (friend.position, !has_helper(friend.position)))
        .max_by_key(|&(_, is_helper)| is_helper)
}

/// The position of the party's leader, or `None` if this bot is the leader.
pub(super) fn leader(observation: &Observation) -> Option<Vec2> {
    friends(observation)
        .find(|friend| friend.seat < observation.briefing.seat)
        .map(|friend| friend.position)
}

pub(super) fn distant_leader(observation: &Observation) -> Option<Vec2> {
    leader(observation).filter(|leader| {
        !leader.is_within(MAX_LEADER_DISTANCE_TILES * TILE_SUBPIXELS, observation.position())
    })
}

struct Friend {
    seat: Seat,
    is_busy: bool,
    position: Vec2,
}

/// The other members of the bot's party, in order of seat.
fn friends<'a>(observation: &Observation<'a>) -> impl Iterator<Item = Friend> + 'a {
    observation.sight.things.iter().filter_map(|thing| match thing.kind {
        ThingKind::Player { seat, busy, friend_health_pct: Some(_), .. } => {
            Some(Friend { seat, is_busy: busy, position: thing.position })
        }
        _ => None,
    })
}
