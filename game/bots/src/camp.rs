//! What a bot does between runs.

mod shopping;
mod team;
#[cfg(test)]
mod tests;

use gloam_rules::taming::{CampAction, Contract, Goal, Profile, Rules, Species};

/// A bot passes a contract that would keep it in the cave for more of the round than this.
const LATEST_STAY_PCT: u8 = 75;
/// A team is taken to be safe down to this depth, plus a little for each of its levels.
const FIRST_SAFE_DEPTH_PCT: u32 = 25;
const SAFE_DEPTH_PCT_PER_LEVEL: u32 = 2;
/// A bot expects to catch monsters one step rarer for each this many levels of its team.
const LEVELS_PER_RARITY: u8 = 8;

/// Lists the actions of one kind that a bot would like to take, best first.
type Concern = fn(&Profile, Rules) -> Vec<CampAction>;

/// A concern is looked at only when nothing can be done about those before it.
const CONCERNS: [Concern; 13] = [
    arrivals,
    team::evolutions,
    team::promotions,
    team::moves,
    team::charms,
    team::locks,
    team::duplicates,
    shopping::chains,
    shopping::supplies,
    shopping::materials,
    shopping::charms,
    shopping::upgrades,
    contracts,
];

/// The next action worth taking in camp, or `None` when it is time to queue.
///
/// The action is always legal, and applying one after another always ends in `None`.
pub fn camp_action(profile: &Profile, rules: Rules) -> Option<CampAction> {
    let mut wishes = CONCERNS.iter().flat_map(|concern| concern(profile, rules));
    wishes.find(|action| action.apply(profile, rules).is_ok())
}

/// What a bot does on coming into camp: it heals, chooses a first monster and claims rewards.
fn arrivals(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let mut actions = Vec::new();
    if profile.monsters().any(|monster| monster.wounds > 0) {
        actions.push(CampAction::Heal);
    }
    if profile.journal.may_choose_first {
        // The starters come in a random order, so bots differ in their choice.
        let species = profile.team.iter().map(|monster| monster.species.clone());
        actions.extend(
            species.map(|species| CampAction::ChooseFirst { species, name: String::new() }),
        );
    }
    let milestones = profile.unclaimed_milestones(rules.content);
    actions.extend(milestones.map(|due| CampAction::ClaimMilestone { milestone: due.key.clone() }));
    actions
}

/// Passes the contracts that the bot cannot do, if there are enough others to take their places.
/// One named species can take many runs to find, so the bot looks for only one at a time.
fn contracts(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    let badges = profile.journal.badge_count(rules.content);
    let is_doable = |contract: &Contract| can_meet(&contract.goal, profile.team_level(), rules);
    let is_search = |contract: &Contract| matches!(contract.goal, Goal::CatchSpecies { .. });
    let open = rules.content.contracts.iter().filter(|contract| contract.badges <= badges);
    let offered = profile.journal.offered_contracts(rules);
    if open.filter(|contract| is_doable(contract) && !is_search(contract)).count() < offered.len() {
        return Vec::new();
    }
    let undoable = offered.iter().filter(|contract| !is_doable(contract));
    let later_searches = offered.iter().filter(|contract| is_search(contract)).skip(1);
    let passed = undoable.chain(later_searches);
    passed.map(|contract| CampAction::PassContract { contract: contract.key.clone() }).collect()
}

fn can_meet(goal: &Goal, team_level: u8, rules: Rules) -> bool {
    // Geodes and lures bring monsters of the middle rarity to any team.
    let max_rarity = (1 + team_level / LEVELS_PER_RARITY).max(Species::MAX_RARITY.div_ceil(2));
    match *goal {
        Goal::WinDuels { .. } => false,
        Goal::Stay { round_pct } => round_pct <= LATEST_STAY_PCT,
        Goal::ReachDepth { depth_pct } => {
            let safe_pct = FIRST_SAFE_DEPTH_PCT + SAFE_DEPTH_PCT_PER_LEVEL * u32::from(team_level);
            u32::from(depth_pct) <= safe_pct
        }
        Goal::BeatGuardian { level } | Goal::WinWithoutSwap { level } => level <= team_level,
        Goal::CatchRarity { rarity } => rarity <= max_rarity,
        Goal::CatchSpecies { ref species } => {
            rules.content.species_of(species).rarity <= max_rarity
        }
        Goal::Catch { .. }
        | Goal::CatchElement { .. }
        | Goal::WinFights { .. }
        | Goal::OpenChests { .. }
        | Goal::VisitLandmarks { .. } => true,
    }
}
