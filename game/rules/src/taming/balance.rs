//! Measures the balance of species by simulated fights.

use std::{fmt, ops::RangeInclusive};

use rand::RngExt;

use super::{
    BuiltIn, Corner, Expedition, Fight, FightOutcome, Monster, MonsterId, Opening, Profile, Rules,
    Species, SpeciesId, Wild,
};
use crate::{SeededRng, seeded};

/// The levels at which even fights are staged.
pub const LEVELS: [u8; 3] = [1, 10, 20];
const OPENINGS: [Opening; 2] = [Opening::Thrown, Opening::WalkedInto];
/// The target for the mean length of a species' even fights, in hundredths of a turn.
pub const TARGET_CENTITURNS: RangeInclusive<u32> = 300..=600;
pub const TARGET_WINS_PCT: RangeInclusive<u32> = 35..=65;
/// The target for each stat at level 20, as a percentage of that stat at level 1.
pub const TARGET_GROWTH_PCT: RangeInclusive<u32> = 180..=220;

/// How one species fared against the others of its rarity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpeciesTally {
    pub name: String,
    pub rarity: u8,
    pub fights: u32,
    pub wins: u32,
    pub turns: u32,
    /// Fights that took from 3 to 6 turns.
    pub usual_fights: u32,
    /// The growth of the stat that grows least, up to that of the stat that grows most.
    pub growth_pct: RangeInclusive<u32>,
}

impl SpeciesTally {
    pub fn meets_targets(&self) -> bool {
        let share_within = |count: u32, target: RangeInclusive<u32>| {
            (target.start() * self.fights..=target.end() * self.fights).contains(&(count * 100))
        };
        share_within(self.wins, TARGET_WINS_PCT)
            && share_within(self.turns, TARGET_CENTITURNS)
            && TARGET_GROWTH_PCT.contains(self.growth_pct.start())
            && TARGET_GROWTH_PCT.contains(self.growth_pct.end())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BalanceReport(pub Vec<SpeciesTally>);

/// Each species has at least `least_fights` fights, which are spread evenly over the others of its
/// rarity, [`LEVELS`] and both openings. The fights are one against one at full health, and both
/// sides always use the move with the highest expected worth.
pub fn simulate(rules: Rules, least_fights: u32, seed: u64) -> BalanceReport {
    let mut rng = seeded(seed);
    let species = rules.content.species.iter();
    BalanceReport(
        species.map(|species| try_species(species, rules, least_fights, &mut rng)).collect(),
    )
}

/// The fights of one species of the content, as in [`simulate`].
pub fn try_species(
    species: &Species,
    rules: Rules,
    least_fights: u32,
    rng: &mut SeededRng,
) -> SpeciesTally {
    let mut record = empty_record(species);
    let peers = rules.content.all_species();
    let peers = peers.filter(|(_, peer)| peer.rarity == species.rarity && peer.key != species.key);
    let peers = Vec::from_iter(peers.map(|(id, _)| id));
    let fights_per_round = peers.len() * LEVELS.len() * OPENINGS.len();
    let rounds = (least_fights as usize).div_ceil(fights_per_round.max(1));
    for peer in peers {
        for level in LEVELS {
            for opening in OPENINGS.repeat(rounds) {
                let fight = even_fight(species, peer, level, opening, rng.random(), rules);
                record.fights += 1;
                record.wins += u32::from(fight.outcome(Corner::First) == Some(FightOutcome::Won));
                record.turns += u32::from(fight.turn());
                record.usual_fights += u32::from((3..=6).contains(&fight.turn()));
            }
        }
    }
    record
}

fn empty_record(species: &Species) -> SpeciesTally {
    let growth = |curve: super::Curve| u32::from(curve.at(20)) * 100 / u32::from(curve.at(1));
    let mut growths = species.stats.named().map(|(_, curve)| growth(curve));
    growths.sort_unstable();
    let [least, .., most] = growths;
    SpeciesTally {
        name: species.name.clone(),
        rarity: species.rarity,
        fights: 0,
        wins: 0,
        turns: 0,
        usual_fights: 0,
        growth_pct: least..=most,
    }
}

fn even_fight(
    species: &Species,
    peer: SpeciesId,
    level: u8,
    opening: Opening,
    seed: u64,
    rules: Rules,
) -> Fight {
    let team = vec![Monster::new(MonsterId(1), species.key.clone(), level)];
    let player = Expedition::begin(&Profile { team, last_id: 1, ..Profile::default() }, rules);
    let mut fight = Fight::wild(player, &[Wild::new(peer, level)], opening, seed, 0, rules);
    while !fight.is_over() {
        // The timer runs out on every turn, so both sides choose by the same rule.
        let deadline_tick = u32::from(fight.turn()) * rules.tuning.combat.turn_ticks;
        fight.tick(deadline_tick, rules, &mut BuiltIn);
    }
    fight
}

impl fmt::Display for BalanceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Species       Rarity  Fights  Won %  Turns  3-6 turns %  Growth %  Targets")?;
        for record in &self.0 {
            let SpeciesTally { name, rarity, fights, .. } = record;
            let per_hundred = |count: u32| (u64::from(count) * 100).checked_div((*fights).into());
            let [won, turns, usual] = [record.wins, record.turns, record.usual_fights]
                .map(|n| per_hundred(n).unwrap_or(0));
            let turns = format!("{}.{:02}", turns / 100, turns % 100);
            let growth = format!("{}-{}", record.growth_pct.start(), record.growth_pct.end());
            let verdict = if record.meets_targets() { "met" } else { "MISSED" };
            write!(f, "{name:<13} {rarity:>6} {fights:>7} {won:>6} {turns:>6} ")?;
            writeln!(f, "{usual:>12} {growth:>9}  {verdict}")?;
        }
        Ok(())
    }
}
