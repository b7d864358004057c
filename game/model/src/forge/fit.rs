//! Fits a species to its rarity: first to the stat budget, then by simulated fights.

use std::ops::RangeInclusive;

use gloam_rules::taming::balance::{self, SpeciesTally};
use gloam_rules::taming::{Content, Curve, Hundredths, Pack, Rules, StatSet};
use gloam_rules::{Tuning, seeded};

/// The range in which the model rates a species at each stat. Only the differences between ratings
/// matter.
pub(super) const TALENT: RangeInclusive<u8> = 1..=5;
/// How far the sum of the stats may be from the mean of the rarity, to make up for the moves.
const BUDGET_PCT: RangeInclusive<u32> = 80..=120;
/// A stat's share of the budget is its talent plus this, so a talent of 5 gets 1.5 times the share
/// of a talent of 1.
const BASE_SHARE: u32 = 7;
/// Each level adds this many ten-thousandths of the base, which doubles a stat by level 20.
const GROWTH: u32 = 575;
/// This range is narrower than the game's target, to allow for the error of a small sample.
const WINS_PCT: RangeInclusive<u32> = 41..=59;
const FITTING_FIGHTS: u32 = 300;
const TRIAL_FIGHTS: u32 = 800;

/// Turns talents into stats. Each stat is measured against its mean among the built-in species of
/// the rarity, and those seven ratios average `budget_pct`.
pub(super) fn stats(
    talents: StatSet<u8>,
    rarity: u8,
    budget_pct: u32,
    built_in: &Content,
) -> StatSet<Curve> {
    let peers = built_in.species.iter().filter(|species| species.rarity == rarity);
    let shares = talents.named().map(|(_, talent)| BASE_SHARE + u32::from(talent));
    let mean_share = f64::from(shares.iter().sum::<u32>()) / shares.len() as f64;
    let [health, strength, defence, speed, power, energy, luck] = std::array::from_fn(|stat| {
        let total: f64 = peers.clone().map(|peer| f64::from(peer.stats.named()[stat].1.base)).sum();
        let mean = total / peers.clone().count() as f64;
        let ratio = f64::from(shares[stat]) / mean_share * f64::from(budget_pct) / 100.0;
        // Growth follows the unrounded base, so a small change of budget changes strength smoothly.
        let base = mean * ratio;
        let a = Hundredths((base * f64::from(GROWTH) / 100.0) as u16);
        Curve { base: base.round() as u16, a, b: Hundredths(100) }
    });
    StatSet { health, strength, defence, speed, power, energy, luck }
}

/// Bisects the stat budget of the pack's one species until it wins about half of its fights against
/// the built-in species of its rarity, then checks that in fresh fights. An error is a message for
/// the model.
pub(super) fn balance(
    pack: &mut Pack,
    talents: StatSet<u8>,
    built_in: &Content,
) -> Result<SpeciesTally, String> {
    let tuning = Tuning::default();
    let mut try_budget = |budget_pct: u32, fights: u32| {
        let species = &mut pack.species[0];
        species.stats = stats(talents, species.rarity, budget_pct, built_in);
        let content = built_in.joined(pack);
        let rng = &mut seeded(fights.into());
        balance::try_species(&pack.species[0], Rules::new(&tuning, &content), fights, rng)
    };
    let (mut weak, mut strong) = BUDGET_PCT.into_inner();
    while weak < strong {
        let middle = weak.midpoint(strong);
        let record = try_budget(middle, FITTING_FIGHTS);
        if record.wins * 2 < record.fights { weak = middle + 1 } else { strong = middle }
    }
    // One point more of a stat can swing many fights, so the budget below may be nearer to half.
    let distance_from_half = |budget_pct: &u32| {
        let record = try_budget(*budget_pct, FITTING_FIGHTS);
        (record.wins * 2).abs_diff(record.fights)
    };
    let sides = [(weak - 1).max(*BUDGET_PCT.start()), weak];
    let fitted_pct = sides.into_iter().min_by_key(distance_from_half).unwrap_or(weak);
    let record = try_budget(fitted_pct, TRIAL_FIGHTS);
    let wins_pct = record.wins * 100 / record.fights;
    if !WINS_PCT.contains(&wins_pct) {
        return Err(format!("it won {wins_pct}% of its even fights, which is too far from half"));
    }
    if !record.meets_targets() {
        let turns = f64::from(record.turns) / f64::from(record.fights);
        return Err(format!("its even fights took {turns:.1} turns, and should take 3 to 6"));
    }
    Ok(record)
}
