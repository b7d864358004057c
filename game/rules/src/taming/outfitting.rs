//! Chooses good moves and charms for a monster, and measures how much that choice is worth.
//!
//! Both choices are judged against sparring partners: for each element, the wild species that is
//! nearest to the monster in rarity, at the monster's level.

use std::cmp::Reverse;

use rand::RngExt;

use super::foresight::{random_team, step};
use super::{
    Corner, Element, Expedition, Fight, FightOutcome, Fighter, Key, Monster, MonsterId, MoveChoice,
    MoveEffect, Profile, Rules,
};
use crate::seeded;

/// What a monster has left late in a run of fights, at any level: enough for a modest move.
const TIRED_ENERGY: u16 = 8;
/// The faster monster lands about one blow more in five, since it strikes before it faints.
const FIRST_BLOW_PCT: u64 = 20;
/// What one percent more experience is worth, in thousandths of a monster's strength in a fight.
const STUDY_WORTH: u32 = 2;

/// A turn that a set of moves should have an answer to.
struct Situation {
    own: Fighter,
    foe: Fighter,
    /// How often such a turn comes, relative to the others.
    weight: u32,
}

/// Four moves that suit the monster against foes of every element. Each is the known move that adds
/// most to those before it.
pub fn best_moves(monster: &Monster, rules: Rules) -> [Key; 4] {
    let situations = situations(monster, &Element::ALL, rules);
    let known = monster.known_moves(rules.content);
    let mut candidates =
        Vec::from_iter(known.into_iter().map(|key| (key, worths(key, &situations, rules))));
    if candidates.len() < 4 {
        return monster.moves(rules.content).clone();
    }
    let mut best_so_far = vec![0; situations.len()];
    std::array::from_fn(|_| {
        let merit = |&index: &usize| {
            let (_, worths) = &candidates[index];
            let together: u64 =
                worths.iter().zip(&best_so_far).map(|(own, best)| own.max(best)).sum();
            (together, worths.iter().sum::<u64>(), Reverse(index))
        };
        let index = (0..candidates.len()).max_by_key(merit).unwrap_or_default();
        let (key, worths) = candidates.remove(index);
        for (best, worth) in best_so_far.iter_mut().zip(worths) {
            *best = worth.max(*best);
        }
        key.clone()
    })
}

/// The weighted worth of a move in each situation.
fn worths(key: &Key, situations: &[Situation], rules: Rules) -> Vec<u64> {
    let used = rules.content.move_of(key);
    let worth = |turn: &Situation| {
        u64::from(turn.own.worth_against(&turn.foe, used, rules)) * u64::from(turn.weight)
    };
    situations.iter().map(worth).collect()
}

/// For each sparring partner: the first turn, a late turn with and without energy to spare, and a turn
/// when the foe winds up.
fn situations(monster: &Monster, elements: &[Element], rules: Rules) -> Vec<Situation> {
    // The present moves are put aside, so that choosing twice gives the same set.
    let rested = Monster { wounds: 0, chosen_moves: None, ..monster.clone() };
    let fresh = Fighter::new(rested, rules.content);
    let hurt = half_beaten(&fresh);
    let tired = Fighter { energy: TIRED_ENERGY, ..hurt.clone() };
    let mut situations = Vec::new();
    for foe in sparring_partners(monster, elements, rules) {
        let mut moves = foe.monster.moves(rules.content).iter();
        let is_charge = |key| rules.content.move_of(key).effect == Some(MoveEffect::Charge);
        if let Some(slot) = moves.position(is_charge) {
            let mut foe = foe.clone();
            foe.modifiers.winding_up = Some(MoveChoice::Known(slot as u8));
            situations.push(Situation { own: fresh.clone(), foe, weight: 3 });
        }
        situations.push(Situation { own: hurt.clone(), foe: half_beaten(&foe), weight: 4 });
        situations.push(Situation { own: tired.clone(), foe: foe.clone(), weight: 2 });
        situations.push(Situation { own: fresh.clone(), foe, weight: 3 });
    }
    situations
}

fn half_beaten(fighter: &Fighter) -> Fighter {
    let mut hurt = fighter.clone();
    hurt.monster.wounds = hurt.stats.health / 2;
    hurt
}

fn sparring_partners(monster: &Monster, elements: &[Element], rules: Rules) -> Vec<Fighter> {
    let content = rules.content;
    let rarity = content.species_of(&monster.species).rarity;
    let partner = |&element: &Element| {
        let wild = content.species.iter().filter(|foe| foe.element == element && foe.is_wild());
        let species = wild.min_by_key(|foe| foe.rarity.abs_diff(rarity))?;
        Some(Fighter::new(Monster::new(MonsterId(0), species.key.clone(), monster.level), content))
    };
    elements.iter().filter_map(partner).collect()
}

/// How much stronger the monster is with this charm than with none, in thousandths. An item that
/// is not a charm is worth 0.
pub fn charm_worth(monster: &Monster, charm: &Key, rules: Rules) -> u32 {
    let partners = sparring_partners(monster, &Element::ALL, rules);
    let bare = Monster { wounds: 0, charm: None, ..monster.clone() };
    let holder = Monster { charm: Some(charm.clone()), ..bare.clone() };
    let xp_bonus_pct = holder.charm_effect(rules.content).map_or(0, |own| own.xp_bonus_pct());
    let [without, with] = [bare, holder].map(|monster| {
        let own = Fighter::new(monster, rules.content);
        partners.iter().map(|foe| lifetime_damage(&own, foe, rules)).sum::<u64>()
    });
    let gain = with.saturating_sub(without) * 1000 / without.max(1);
    gain as u32 + u32::from(xp_bonus_pct) * STUDY_WORTH
}

/// The damage that a monster deals before it faints, in thousandths of its foe's health.
fn lifetime_damage(own: &Fighter, foe: &Fighter, rules: Rules) -> u64 {
    let turns_pct = u64::from(own.stats.health) * 10_000 / u64::from(foe.mean_blow(own, rules));
    let first_pct = if own.stats.speed > foe.stats.speed { 100 + FIRST_BLOW_PCT } else { 100 };
    turns_pct * u64::from(own.mean_blow(foe, rules)) * first_pct
        / 1000
        / u64::from(foe.stats.health)
}

/// How many of these duels a team with its best moves and charms wins against the same monsters as
/// they come.
///
/// The teams are drawn as for [`planner_wins`](super::foresight::planner_wins), and take turns at
/// starting the duel. Both sides always use the move with the highest expected worth.
pub fn built_team_wins(duels: u32, seed: u64, rules: Rules) -> u32 {
    let mut rng = seeded(seed);
    let wins = |duel: &u32| {
        let plain = random_team(&mut rng, rules);
        let built = plain.iter().map(|monster| outfitted(monster, rules)).collect();
        let mut teams = [built, plain]
            .map(|team| Expedition::begin(&Profile { team, ..Profile::default() }, rules));
        let place = *duel as usize % 2;
        teams.swap(0, place);
        let [first, second] = teams;
        let builder = Corner::BOTH[place];
        let mut fight = Fight::duel(first, second, rng.random(), 0, rules);
        while !fight.is_over() {
            step(&mut fight, rules, |_, view| view.sensible_attack());
        }
        fight.outcome(builder) == Some(FightOutcome::Won)
    };
    (0..duels).filter(wins).count() as u32
}

fn outfitted(monster: &Monster, rules: Rules) -> Monster {
    let trained = Monster { chosen_moves: Some(best_moves(monster, rules)), ..monster.clone() };
    let charms = rules.content.items.iter().filter(|kind| kind.effect.charm().is_some());
    let best = charms.max_by_key(|kind| charm_worth(&trained, &kind.key, rules));
    Monster { charm: best.map(|kind| kind.key.clone()), ..trained }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tuning;
    use crate::taming::Content;

    /// Tries every set of four moves, and returns whether one is unbeaten against every element.
    fn has_a_best_set(monster: &Monster, rules: Rules) -> bool {
        let known = monster.known_moves(rules.content);
        let mut sets = Vec::from_iter((0..1u32 << known.len()).filter(|set| set.count_ones() == 4));
        let every_set = sets.clone();
        for element in Element::ALL {
            let situations = situations(monster, &[element], rules);
            let table = Vec::from_iter(known.iter().map(|key| worths(key, &situations, rules)));
            let merit = |set: u32| -> u64 {
                let chosen = (0..known.len()).filter(|index| set >> index & 1 == 1);
                let best_in = |turn: usize| chosen.clone().map(|index| table[index][turn]).max();
                (0..situations.len()).filter_map(best_in).sum()
            };
            let best = every_set.iter().copied().map(merit).max();
            sets.retain(|&set| Some(merit(set)) == best);
        }
        !sets.is_empty()
    }

    #[test]
    fn no_set_of_moves_is_best_against_every_foe() {
        let tuning = Tuning::default();
        let content = Content::built_in();
        let rules = Rules::new(&tuning, &content);
        let owned = content.species.iter().filter(|species| species.can_be_owned());
        let mut monsters =
            Vec::from_iter(owned.map(|kind| Monster::new(MonsterId(1), kind.key.clone(), 40)));
        assert!(has_a_best_set(&Monster { level: 1, ..monsters[0].clone() }, rules));
        monsters.retain(|monster| has_a_best_set(monster, rules));
        let solved = Vec::from_iter(monsters.iter().map(|monster| monster.name(&content)));
        assert!(solved.is_empty(), "{solved:?}");
    }
}
