//! Property tests over long sequences of camp actions and runs, with choices that are often
//! illegal. After each step, all that the character owns must be accounted for.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use rand::{RngExt, seq::IndexedRandom};

use super::properties::{brawl, seeded_cases};
use super::*;
use crate::{Biome, SeededRng};

/// How many there are of each kind of item. No count is 0.
type ItemCounts = BTreeMap<Key, i64>;

fn add<'a>(counts: &mut ItemCounts, items: impl IntoIterator<Item = &'a Key>, amount: i64) {
    for item in items {
        *counts.entry(item.clone()).or_default() += amount;
    }
    counts.retain(|_, count| *count != 0);
}

/// Counts the items in the stash and the bag, and those that monsters hold.
fn items_owned(profile: &Profile) -> ItemCounts {
    let mut counts =
        profile.stash.0.iter().map(|(item, &count)| (item.clone(), count.into())).collect();
    let charms = profile.monsters().filter_map(|monster| monster.charm.as_ref());
    add(&mut counts, profile.bag.iter().chain(charms), 1);
    counts
}

fn monster_ids(profile: &Profile) -> BTreeSet<MonsterId> {
    profile.monsters().map(|monster| monster.id).collect()
}

/// The ids of all monsters and chains, after checking what must hold of any profile.
fn audit(profile: &Profile, rules: Rules) -> BTreeSet<u32> {
    let camp = &rules.tuning.camp;
    assert!((1..=camp.team_size.into()).contains(&profile.team.len()), "team size");
    assert!(profile.vault.len() <= camp.vault_size.into(), "vault size");
    assert!((1..=camp.max_chains.into()).contains(&profile.chains.len()), "number of chains");
    assert!(profile.chains.iter().all(|chain| chain.charges > 0), "spent chain");
    assert!(profile.bag.len() <= rules.tuning.growth.bag_slots.into(), "bag size");
    let has_goals =
        profile.journal.runs == 0 || !profile.journal.offered_contracts(rules).is_empty();
    assert!(has_goals, "no contract");
    let healed = CampAction::Heal.apply(profile, rules).unwrap();
    assert_eq!(healed.readiness(rules), Ok(Readiness::Fit), "dead end");

    let mut ids = BTreeSet::new();
    let monsters = profile.monsters().map(|monster| monster.id.0);
    for id in monsters.chain(profile.chains.iter().map(|chain| chain.id.0)) {
        assert!(id <= profile.last_id && ids.insert(id), "duplicate id");
    }
    ids
}

/// One of the newest ids, which may be gone or not given yet.
fn any_id(last_id: u32, rng: &mut SeededRng) -> u32 {
    rng.random_range(last_id.saturating_sub(8)..=last_id + 1)
}

fn any_camp_action(profile: &Profile, rng: &mut SeededRng) -> CampAction {
    let owned = Vec::from_iter(profile.monsters());
    let [one, other] = [(); 2].map(|()| *owned.choose(rng).unwrap());
    let id = any_id(profile.last_id, rng);
    let monster = if rng.random_ratio(1, 4) { MonsterId(id) } else { one.id };
    let chain = ChainId(id);
    let to = *[Shelter::Team, Shelter::Vault].choose(rng).unwrap();
    let item = CONTENT.items.choose(rng).unwrap().key.clone();
    let known = one.known_moves(&CONTENT);
    let moves = [(); 4].map(|()| (*known.choose(rng).unwrap()).clone());
    let forms = Vec::from_iter(CONTENT.evolutions_of(&one.species).map(|(form, _)| form));
    let form = forms.choose(rng).copied().unwrap_or(&CONTENT.species[0]).key.clone();
    let cosmetic = CONTENT.cosmetics.choose(rng).unwrap();
    let actions = [
        CampAction::Heal,
        CampAction::Buy { kind: CONTENT.chains.choose(rng).unwrap().key.clone() },
        CampAction::Craft { chain },
        CampAction::Improve { upgrade: *Upgrade::ALL.choose(rng).unwrap() },
        CampAction::Rename { monster, name: rng.random::<char>().to_string() },
        CampAction::Move { monster, to, place: rng.random_range(0..6) },
        CampAction::Exchange { first: monster, second: other.id },
        CampAction::Release {
            monsters: vec![monster, other.id][..rng.random_range(1..=2)].to_vec(),
        },
        CampAction::Lock { monster, is_locked: rng.random() },
        CampAction::Discard { chain },
        CampAction::ChooseFirst { species: one.species.clone(), name: String::new() },
        CampAction::SetMoves { monster, moves },
        CampAction::Evolve { monster, into: form },
        CampAction::Bond { keeper: monster, duplicate: other.id },
        CampAction::BuyItem { item: item.clone() },
        CampAction::Pack { item: item.clone() },
        CampAction::Unpack { item: profile.bag.choose(rng).unwrap_or(&item).clone() },
        CampAction::GiveCharm { monster, charm: rng.random_ratio(3, 4).then_some(item) },
        CampAction::PassContract {
            contract: CONTENT.contracts[..6].choose(rng).unwrap().key.clone(),
        },
        CampAction::ClaimMilestone {
            milestone: CONTENT.milestones[..2].choose(rng).unwrap().key.clone(),
        },
        CampAction::Wear { slot: cosmetic.look.slot(), cosmetic: Some(cosmetic.key.clone()) },
    ];
    actions.choose(rng).unwrap().clone()
}

/// Checks that an action took and gave exactly what it should.
fn audit_action(before: &Profile, action: &CampAction, after: &Profile, rules: Rules) {
    let mut items = items_owned(before);
    let mut monsters = monster_ids(before);
    let mut most = before.purse;
    match action {
        CampAction::BuyItem { item } => add(&mut items, [item], 1),
        CampAction::Evolve { into, .. } => {
            let evolution = rules.content.species_of(into).evolves_from.as_ref().unwrap();
            add(&mut items, &evolution.material, -1);
        }
        CampAction::Bond { duplicate, .. } => assert!(monsters.remove(duplicate)),
        CampAction::Release { monsters: released } => {
            for monster in before.monsters().filter(|monster| released.contains(&monster.id)) {
                monsters.remove(&monster.id);
                most.essence += monster.release_essence(rules);
            }
        }
        CampAction::ClaimMilestone { milestone } => {
            assert!(!before.journal.milestones.contains(milestone), "claimed twice");
            let claimed = rules.content.milestones.iter().find(|due| due.key == *milestone);
            let Reward { gold, essence, items: given } = &claimed.unwrap().reward;
            add(&mut items, given, 1);
            most = most.plus(Purse { gold: *gold, essence: *essence });
        }
        _ => {}
    }
    assert_eq!(items_owned(after), items, "items after {action:?}");
    assert_eq!(monster_ids(after), monsters, "monsters after {action:?}");
    assert!(after.purse.gold <= most.gold && after.purse.essence <= most.essence, "{action:?}");
}

fn any_fight(player: Expedition, rules: Rules, rng: &mut SeededRng) -> Expedition {
    let fight = if rng.random_ratio(1, 4) {
        let mut rival = Expedition::begin(&Profile::new(rules, rng), rules);
        rival.satchel = rival.team.drain(2..).map(|fighter| fighter.monster).collect();
        let carried = player.satchel.len() + rival.satchel.len();
        rival.find_chain(rules.content.roll_chest(1..=5, rng), rules);
        let chains = player.chains.len() + rival.chains.len();
        let fight = brawl(Fight::duel(player, rival, rng.random(), 0, rules), rules, rng);
        let after = Corner::BOTH.map(|corner| fight.expedition(corner).unwrap().chains.len());
        assert_eq!(after[0] + after[1], chains);
        let after = Corner::BOTH.map(|corner| fight.expedition(corner).unwrap().satchel.len());
        assert_eq!(after[0] + after[1], carried);
        fight
    } else {
        let any_wild = |_| {
            let species = SpeciesId(rng.random_range(0..20));
            Wild::born(species, rng.random_range(1..4), Biome::Stone, rules, rng)
        };
        let wilds: Vec<_> = (0..1 + player.team.len() % MAX_WILDS).map(any_wild).collect();
        let owned = |player: &Expedition| player.team.len() + player.satchel.len();
        let before = owned(&player);
        let fight = brawl(
            Fight::wild(player, &wilds, Opening::WalkedInto, rng.random(), 0, rules),
            rules,
            rng,
        );
        let caught = owned(fight.expedition(Corner::First).unwrap()) - before;
        assert!(caught + fight.survivors().iter().flatten().count() <= wilds.len());
        fight
    };
    fight.expedition(Corner::First).unwrap().clone()
}

fn any_run(profile: &mut Profile, rules: Rules, rng: &mut SeededRng) {
    let before = profile.clone();
    let mut player = Expedition::begin(profile, rules);
    for _ in 0..rng.random_range(0..4) {
        player.find_chain(rules.content.roll_chest(1..=5, rng), rules);
        player.take(&Find::Item(rules.content.roll_item(100, rng).unwrap().key.clone()), rules);
        player.spend_throw(rules);
        player = any_fight(player, rules, rng);
        player.feats.chests_opened += 1;
    }
    let may_be_lost = player.is_wiped() || rng.random();
    let end = if may_be_lost { *RunEnd::ALL[1..].choose(rng).unwrap() } else { RunEnd::Extracted };
    let report = end_run(profile, &player, end, rules, rng);

    let mut monsters = monster_ids(&before);
    monsters.extend(report.caught.iter().chain(&report.starters).map(|monster| monster.id));
    monsters.retain(|id| report.monsters_lost.iter().all(|lost| lost.id != *id));
    assert_eq!(monster_ids(profile), monsters);
    assert_eq!(profile.purse, before.purse.plus(report.earned()));

    let mut items = items_owned(&before);
    add(&mut items, &before.bag, -1);
    add(&mut items, &player.bag, 1);
    add(&mut items, &report.items_lost, -1);
    let paid = &report.achievements.contracts;
    for contract in paid {
        add(&mut items, &rules.content.contract_of(contract).unwrap().reward.items, 1);
    }
    assert_eq!(items_owned(profile), items);
    let finished = profile.journal.contracts_finished() - before.journal.contracts_finished();
    assert_eq!(finished as usize, paid.len());
}

/// A character who can afford most things, and whose monsters may be old enough to evolve.
fn any_character(rules: Rules, rng: &mut SeededRng) -> Profile {
    let mut profile = Profile::new(rules, rng).at_level(*[1, 40].choose(rng).unwrap());
    profile.purse = Purse { gold: 4000, essence: 200 };
    let badges = rng.random_range(0..=CONTENT.guardians.len());
    profile
        .journal
        .badges
        .extend(CONTENT.guardians[..badges].iter().map(|guardian| guardian.key.clone()));
    for kind in CONTENT.items.iter().filter(|_| rng.random()) {
        profile.stash.add(kind.key.clone());
    }
    profile
}

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn no_career_loses_or_doubles_anything_breaks_a_limit_or_reaches_a_dead_end(
        seed: u64,
        vault_size in 0..4u16,
        max_chains in 1..6u16,
        steps in 1..200usize,
    ) {
        let mut setup = TestRules::built_in();
        setup.tuning.taming.camp = CampTuning { vault_size, max_chains, ..CampTuning::default() };
        let rules = setup.rules();
        let rng = &mut seeded(seed);
        let mut profile = any_character(rules, rng);
        for _ in 0..steps {
            let before = profile.clone();
            let old_ids = audit(&profile, rules);
            let action = any_camp_action(&profile, rng);
            if rng.random_ratio(1, 12) {
                any_run(&mut profile, rules, rng);
            } else if let Ok(after) = action.apply(&profile, rules) {
                audit_action(&before, &action, &after, rules);
                profile = after;
            }
            let new_ids = audit(&profile, rules);
            prop_assert!(new_ids.difference(&old_ids).all(|&id| id > before.last_id), "id reused");
        }
    }
}

#[test]
#[should_panic(expected = "items after")]
fn the_audit_notices_a_charm_that_is_lost_with_a_released_monster() {
    let setup = TestRules::built_in();
    let mut before = setup.profile(2, 0, "twine");
    before.team[1].charm = Some("fang-charm".into());
    let action = CampAction::Release { monsters: vec![before.team[1].id] };
    let mut after = action.apply(&before, setup.rules()).unwrap();
    after.stash = Stash::default();
    audit_action(&before, &action, &after, setup.rules());
}

#[test]
#[should_panic(expected = "duplicate id")]
fn the_audit_notices_a_duplicate() {
    let setup = TestRules::built_in();
    let mut profile = setup.profile(2, 0, "twine");
    profile.vault.push(profile.team[0].clone());
    audit(&profile, setup.rules());
}
