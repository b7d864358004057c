//! Property tests over long sequences of camp actions and runs, with choices that are often
//! illegal.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::SeededRng;

pub fn seeded_cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// The ids of all monsters and chains, after checking what must hold of any profile.
fn audit(profile: &Profile, rules: Rules) -> BTreeSet<u32> {
    let camp = &rules.tuning.camp;
    assert!((1..=camp.team_size.into()).contains(&profile.team.len()), "team size");
    assert!(profile.vault.len() <= camp.vault_size.into(), "vault size");
    assert!((1..=camp.max_chains.into()).contains(&profile.chains.len()), "number of chains");
    assert!(profile.chains.iter().all(|chain| chain.charges > 0), "spent chain");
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
    let [id, other] = [(); 2].map(|()| any_id(profile.last_id, rng));
    let monster = MonsterId(id);
    let chain = ChainId(id);
    let to = *[Shelter::Team, Shelter::Vault].choose(rng).unwrap();
    let actions = [
        CampAction::Heal,
        CampAction::Buy { kind: CONTENT.chains.choose(rng).unwrap().key.clone() },
        CampAction::Craft { chain },
        CampAction::Improve { upgrade: *Upgrade::ALL.choose(rng).unwrap() },
        CampAction::Rename { monster, name: rng.random::<char>().to_string() },
        CampAction::Move { monster, to, place: rng.random_range(0..6) },
        CampAction::Exchange { first: monster, second: MonsterId(other) },
        CampAction::Release { monsters: vec![monster] },
        CampAction::Discard { chain },
    ];
    actions.choose(rng).unwrap().clone()
}

pub fn any_fight_action(view: &FightView, rng: &mut SeededRng) -> FightAction {
    let chain = view.catches.choose(rng).map_or(ChainId(0), |option| option.chain.id);
    let actions = [
        view.sensible_attack(),
        FightAction::Attack(MoveChoice::Known(rng.random_range(0..6))),
        FightAction::Attack(MoveChoice::LastResort),
        FightAction::Catch(chain),
        FightAction::Catch(ChainId(rng.random())),
        FightAction::Swap(rng.random_range(0..6)),
        view.sensible_action(),
    ];
    if rng.random_ratio(1, 30) { FightAction::Flee } else { *actions.choose(rng).unwrap() }
}

/// A resolver that is late half the time, and otherwise answers at random.
pub struct RandomResolver(pub SeededRng);

impl Resolver for RandomResolver {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        let rng = &mut self.0;
        let mut ruling = Ruling::default();
        for corner in Corner::ALL {
            ruling.blows[corner.index()] = question.bounds(corner).map(|bounds| Blow {
                damage: bounds.damage.end().saturating_add_signed(rng.random_range(-4..=1)),
                inflicts: *bounds.inflicts.choose(rng).unwrap(),
            });
        }
        ruling.wild_next_move = Some(MoveChoice::Known(rng.random_range(0..6)));
        rng.random_ratio(1, 2).then_some(ruling)
    }
}

/// Plays to the end, checking that a refusal changes nothing and that no change goes unannounced.
fn brawl(mut fight: Fight, rules: Rules, rng: &mut SeededRng) -> Fight {
    const STEP_TICKS: u32 = 150;
    let combat = &rules.tuning.combat;
    let longest =
        u32::from(combat.max_turns) * (combat.turn_ticks + combat.resolver_wait_ticks + STEP_TICKS);
    let mut resolver = RandomResolver(seeded(rng.random()));
    for now in (0..=longest).step_by(STEP_TICKS as usize) {
        let corner = *Corner::BOTH.choose(rng).unwrap();
        if let Some(before) = fight.view(corner, rules) {
            let revision = fight.revision(corner);
            let turn = before.turn + u16::from(rng.random_ratio(1, 8));
            if fight.choose(corner, turn, any_fight_action(&before, rng), rules).is_err() {
                assert_eq!(fight.view(corner, rules).as_ref(), Some(&before));
            }
            fight.tick(now, rules, &mut resolver);
            if rng.random_ratio(1, 200) {
                fight.forfeit(corner, rules);
            }
            assert!(fight.revision(corner) > revision || fight.view(corner, rules) == Some(before));
        } else {
            fight.tick(now, rules, &mut resolver);
        }
        if fight.is_over() {
            let wiped = fight.expedition(Corner::First).unwrap().is_wiped();
            assert_eq!(wiped, fight.outcome(Corner::First) == Some(FightOutcome::Wiped));
            return fight;
        }
    }
    panic!("the fight did not end");
}

fn any_fight(player: Expedition, rules: Rules, rng: &mut SeededRng) -> Expedition {
    let fight = if rng.random_ratio(1, 4) {
        let mut rival = Expedition::begin(&Profile::new(rules, rng), rules);
        rival.find_chain(rules.content.roll_chest(1..=5, rng), rules);
        let chains = player.chains.len() + rival.chains.len();
        let fight = brawl(Fight::duel(player, rival, rng.random(), 0, rules), rules, rng);
        let after = Corner::BOTH.map(|corner| fight.expedition(corner).unwrap().chains.len());
        assert_eq!(after[0] + after[1], chains);
        fight
    } else {
        let any_wild = |_| Wild::new(SpeciesId(rng.random_range(0..20)), rng.random_range(1..4));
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
        player.spend_throw(rules);
        player = any_fight(player, rules, rng);
    }
    let end = if player.is_wiped() { RunEnd::Wipe } else { *RunEnd::ALL.choose(rng).unwrap() };
    let report = end_run(profile, &player, end, rules, rng);

    let mut expected: BTreeSet<_> = before.monsters().map(|monster| monster.id).collect();
    expected.extend(report.caught.iter().chain(&report.starters).map(|monster| monster.id));
    expected.retain(|id| report.monsters_lost.iter().all(|lost| lost.id != *id));
    assert_eq!(profile.monsters().map(|monster| monster.id).collect::<BTreeSet<_>>(), expected);
    assert_eq!(profile.purse, before.purse.plus(report.earned()));
}

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn no_career_breaks_a_limit_duplicates_anything_or_reaches_a_dead_end(
        seed: u64,
        vault_size in 0..4u16,
        max_chains in 1..6u16,
        steps in 1..120usize,
    ) {
        let mut setup = TestRules::built_in();
        setup.tuning.taming.camp = CampTuning { vault_size, max_chains, ..CampTuning::default() };
let rules = setup.rules();
let rng = &mut seeded(seed);
        let mut profile = Profile { purse: Purse { gold: 1500, essence: 200 }, ..Profile::new(rules, rng) };
        for _ in 0..steps {
let before = profile.clone();
let old_ids = audit(&profile, rules);
            if rng.random_ratio(1, 8) {
                any_run(&mut profile, rules, rng);
            } else if let Ok(after) = any_camp_action(&profile, rng).apply(&profile, rules) {
                prop_assert!(after.purse.gold <= before.purse.gold);
                prop_assert!(after.purse.essence <= before.purse.essence);
                profile = after;
            }
            let new_ids = audit(&profile, rules);
            prop_assert!(new_ids.difference(&old_ids).all(|&id| id > before.last_id), "id reused");
        }
    }
}

#[test]
#[should_panic(expected = "duplicate id")]
fn the_audit_notices_a_duplicate() {
    let setup = TestRules::built_in();
    let mut profile = setup.profile(2, 0, "twine");
    profile.vault.push(profile.team[0].clone());
    audit(&profile, setup.rules());
}

#[test]
fn the_most_extreme_valid_content_overflows_nothing() {
    let mut setup = TestRules::built_in();
    let steep = Curve { base: 1000, a: Hundredths(5000), b: Curve::MAX_B };
    let [health, strength, defence, speed, power, energy, luck] = [steep; 7];
    setup.species(THEIRS).stats = StatSet { health, strength, defence, speed, power, energy, luck };
    setup.every_move(|known| known.force = if known.strikes() { 200 } else { 0 });
    setup.content.validate().unwrap();
    let mut profile = setup.profile(2, 0, "starmetal");
    profile.team[1] = Monster { species: THEIRS.into(), level: u8::MAX, ..profile.team[1].clone() };
    for seed in 0..50 {
        let giant = Wild { level: u8::MAX, ..setup.wild(THEIRS, 0) };
        let test_fight = setup.fight(Expedition::begin(&profile, setup.rules()), &[giant], seed);
        assert!(brawl(test_fight.fight, test_fight.rules, &mut seeded(seed)).is_over());
    }
}
