//! What a bot chooses in a fight.

use std::cmp::Reverse;

use gloam_rules::taming::{ChainId, FightAction, FightView, Fighter, Who, health_pct};

use super::Personality;
use super::agenda::Agenda;

/// From this level on, a team has been raised, and even a reckless bot protects it.
const RAISED_LEVEL: u8 = 6;
/// A raised team with less than this share of its health leaves any fight that it cannot end now.
const RETREAT_HEALTH_PCT: u8 = 25;

pub(super) fn fight_action(
    view: &FightView,
    personality: &Personality,
    agenda: &Agenda,
) -> FightAction {
    if view.steps_up == Some(Who::You) {
        return FightAction::Swap(fittest(&view.team) as u8);
    }
    if should_flee(view, personality, agenda) {
        return FightAction::Flee;
    }
    chain_to_try(view, agenda).map_or_else(|| view.sensible_attack(), FightAction::Catch)
}

/// The place in the team of the monster with the most health left, or the first of several.
pub(super) fn fittest(team: &[Fighter]) -> usize {
    (0..team.len()).min_by_key(|&place| Reverse(team[place].hp())).unwrap_or(0)
}

fn should_flee(view: &FightView, personality: &Personality, agenda: &Agenda) -> bool {
    if agenda.team_level < RAISED_LEVEL {
        return view.is_losing() && !personality.is_reckless;
    }
    let foe = &view.foe;
    let can_finish = foe.reserves == 0
        && view.moves.iter().any(|option| option.affordable && option.damage >= foe.hp);
    let is_spent = health_pct(&view.team) < RETREAT_HEALTH_PCT && !can_finish;
    // A duel stakes the whole team on a satchel, so only a rival fights one from behind.
    let team_hp: u32 = view.team.iter().map(|fighter| u32::from(fighter.hp())).sum();
    let foe_hp = u32::from(foe.hp) + u32::from(foe.reserves) * u32::from(foe.max_hp);
    let is_behind_in_duel = view.duel && !personality.is_rival && team_hp < foe_hp;
    view.is_losing() || is_spent || is_behind_in_duel
}

/// The chain with the best odds, if the foe is worth a charge and now is the time.
fn chain_to_try(view: &FightView, agenda: &Agenda) -> Option<ChainId> {
    let is_time = if agenda.wanted_species.contains(&view.foe.species) {
        view.is_catch_likely() || view.is_ripe_for_a_catch()
    } else {
        view.is_catch_likely() && view.foe.level >= *agenda.hunted_levels.start()
    };
    let options = view.catches.iter().filter(|_| is_time);
    let (_, chain) =
        options.filter_map(|option| Some((option.odds.ok()?, option.chain.id))).max()?;
    Some(chain)
}
