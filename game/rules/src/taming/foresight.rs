//! Measures how much planning ahead helps in fights, by duels between equal teams.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{
    BuiltIn, Corner, Expedition, Fight, FightAction, FightOutcome, FightView, Monster, MonsterId,
    Profile, Rules, health_pct,
};
use crate::{SeededRng, seeded};

/// Each choice is simulated this many times, for `TURNS_AHEAD` turns.
const SIMULATIONS: u32 = 6;
const TURNS_AHEAD: u16 = 4;

/// How many of these duels a planner wins against a player who always picks the most damage.
///
/// Both have the same random species, of one rarity and level, in the same order, and they take
/// turns at starting the duel. The planner does not know the random rolls.
pub fn planner_wins(duels: u32, seed: u64, rules: Rules) -> u32 {
    let mut rng = seeded(seed);
    let wins = |duel: &u32| {
        let team = random_team(&mut rng, rules);
        let team = Expedition::begin(&Profile { team, ..Profile::default() }, rules);
        let planner = Corner::BOTH[*duel as usize % 2];
        let mut fight = Fight::duel(team.clone(), team, rng.random(), 0, rules);
        while !fight.is_over() {
            let seen = fight.clone();
            step_against_biggest(&mut fight, planner, rules, |view| {
                plan(&seen, view, planner, &mut rng, rules)
            });
        }
        fight.outcome(planner) == Some(FightOutcome::Won)
    };
    (0..duels).filter(wins).count() as u32
}

/// A full team of species that can be owned, all of one rarity and one level from 1 to 20.
pub(super) fn random_team(rng: &mut SeededRng, rules: Rules) -> Vec<Monster> {
    let mut peers = Vec::from_iter(rules.content.species.iter().filter(|kind| kind.can_be_owned()));
    let rarity = peers.choose(rng).map(|species| species.rarity);
    peers.retain(|species| Some(species.rarity) == rarity);
    let level = rng.random_range(1..=20);
    let size = rules.tuning.camp.team_size.into();
    let team = (1..).zip(peers.sample(rng, size));
    team.map(|(id, species)| Monster::new(MonsterId(id), species.key.clone(), level)).collect()
}

/// Makes a choice for each side that has one to make, and advances the fight.
pub(super) fn step(
    fight: &mut Fight,
    rules: Rules,
    mut choose: impl FnMut(Corner, &FightView) -> FightAction,
) {
    for corner in Corner::BOTH {
        if let Some(view) = fight.view(corner, rules).filter(FightView::awaits_choice) {
            let action = choose(corner, &view);
            fight.choose(corner, view.turn, action, rules).expect("the view offered it");
        }
    }
    fight.tick(0, rules, &mut BuiltIn);
}

/// A step in which the planner's rival picks the most damage.
fn step_against_biggest(
    fight: &mut Fight,
    planner: Corner,
    rules: Rules,
    mut choose: impl FnMut(&FightView) -> FightAction,
) {
    step(
        fight,
        rules,
        |corner, view| if corner == planner { choose(view) } else { view.biggest_number() },
    );
}

fn plan(
    fight: &Fight,
    view: &FightView,
    own: Corner,
    rng: &mut SeededRng,
    rules: Rules,
) -> FightAction {
    let attacks = view.moves.iter().map(|option| FightAction::Attack(option.choice));
    let actions = attacks.chain((0..view.team.len() as u8).map(FightAction::Swap));
    let seeds = [(); SIMULATIONS as usize].map(|()| rng.random());
    let open = actions
        .filter(|&action| fight.with_new_seed(0).choose(own, view.turn, action, rules).is_ok());
    let prospects = |&action: &FightAction| -> i32 {
        seeds.iter().map(|&seed| lead_after(fight.with_new_seed(seed), own, action, rules)).sum()
    };
    open.max_by_key(prospects).unwrap_or(view.sensible_attack())
}

/// The planner's lead a few turns after `action`, in percent of health, with a bonus for each
/// monster that is still standing.
fn lead_after(mut fight: Fight, own: Corner, action: FightAction, rules: Rules) -> i32 {
    let last_turn = fight.turn() + TURNS_AHEAD;
    step_against_biggest(&mut fight, own, rules, |_| action);
    while !fight.is_over() && fight.turn() < last_turn {
        step_against_biggest(&mut fight, own, rules, FightView::sensible_attack);
    }
    let strength = |corner: Corner| {
        let team = fight.expedition(corner).map_or(&[][..], |expedition| &expedition.team);
        let standing = team.iter().filter(|fighter| fighter.can_fight()).count() as i32;
        (i32::from(health_pct(team)) + 4 * standing) * if corner == own { 1 } else { -1 }
    };
    Corner::BOTH.into_iter().map(strength).sum()
}
