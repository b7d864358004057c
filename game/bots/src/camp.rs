//! What a bot does between runs.

use std::cmp::Reverse;

use gloam_rules::taming::{CampAction, Monster, Profile, Rules, Shelter, Upgrade};

/// A bot shops until it carries this many chains.
const CHAINS_WANTED: usize = 3;

/// The next action worth taking in camp, or `None` when it is time to queue.
///
/// The action is always legal, and applying one after another always ends in `None`.
pub fn camp_action(profile: &Profile, rules: Rules) -> Option<CampAction> {
    let heal = profile.monsters().any(|monster| monster.wounds > 0).then_some(CampAction::Heal);
    let crafts = profile.chains.iter().map(|chain| CampAction::Craft { chain: chain.id });
    let upgrades = Upgrade::ALL.map(|upgrade| CampAction::Improve { upgrade });
    (heal.into_iter())
        .chain(promotions(profile))
        .chain(release(profile, rules))
        .chain(purchases(profile, rules))
        .chain(crafts)
        .chain(upgrades)
        .find(|action| action.apply(profile, rules).is_ok())
}

/// The actions that would bring the vault's best monster into the team.
fn promotions(profile: &Profile) -> Vec<CampAction> {
    let Some(best) = profile.vault.iter().max_by_key(|monster| monster.level) else {
        return Vec::new();
    };
    let join = CampAction::Move { monster: best.id, to: Shelter::Team, place: u16::MAX };
    let replace = (weakest(&profile.team).filter(|weakest| weakest.level < best.level))
        .map(|weakest| CampAction::Exchange { first: weakest.id, second: best.id });
    [join].into_iter().chain(replace).collect()
}

/// Releases the weakest monster of a full vault, to make room for the next catch.
fn release(profile: &Profile, rules: Rules) -> Option<CampAction> {
    let is_full = profile.vault.len() >= rules.tuning.camp.vault_size.into();
    let monster = weakest(&profile.vault).filter(|_| is_full)?.id;
    Some(CampAction::Release { monsters: vec![monster] })
}

/// A purchase of each of the shop's chains, most expensive first, if the bot needs more chains.
fn purchases(profile: &Profile, rules: Rules) -> Vec<CampAction> {
    if profile.chains.len() >= CHAINS_WANTED {
        return Vec::new();
    }
    let mut kinds: Vec<_> = rules.content.chains.iter().collect();
    kinds.sort_by_key(|kind| Reverse(kind.gold));
    kinds.into_iter().map(|kind| CampAction::Buy { kind: kind.key.clone() }).collect()
}

fn weakest(monsters: &[Monster]) -> Option<&Monster> {
    monsters.iter().min_by_key(|monster| monster.level)
}

#[cfg(test)]
mod tests {
    use gloam_rules::taming::{Content, Purse, Readiness};
    use gloam_rules::{Tuning, seeded};

    use super::*;

    #[test]
    fn a_bot_heals_promotes_and_shops_and_then_queues() {
        let tuning = Tuning::default();
        let content = Content::built_in();
        let rules = Rules::new(&tuning, &content);
        let mut profile = Profile::new(rules, &mut seeded(1));
        assert_eq!(camp_action(&profile, rules), None);

        profile.purse = Purse { gold: 300, essence: 100 };
        profile.team[0].wounds = 5;
        profile.vault = profile.team.split_off(3);
        let actions = std::iter::from_fn(|| {
            profile = camp_action(&profile, rules)?.apply(&profile, rules).unwrap();
            Some(())
        });
        assert!(actions.take(50).count() < 50);
        assert_eq!(profile.readiness(rules), Ok(Readiness::Fit));
        assert_eq!((profile.team.len(), profile.chains.len()), (4, CHAINS_WANTED));
    }
}
