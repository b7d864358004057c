//! What property tests share: random choices in a fight, which are often illegal, and a resolver
//! that answers at random.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::SeededRng;

pub fn seeded_cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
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
pub(super) fn brawl(mut fight: Fight, rules: Rules, rng: &mut SeededRng) -> Fight {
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
