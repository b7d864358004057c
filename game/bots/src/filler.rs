//! The bots that fill a round of Extraction, each with a character that suits its level.

use gloam_rules::extraction::GuardianRank;
use gloam_rules::taming::outfitting::{best_moves, charm_worth};
use gloam_rules::taming::{
    Chain, ChainId, Content, Expedition, Individual, ItemEffect, Key, Monster, MonsterId, Origin,
    Profile, Rules, Species,
};
use gloam_rules::{SeededRng, Tuning};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::{Bot, Personality};

/// Below this level, a bot has only what a new character has.
const EQUIPPED_LEVEL: u8 = 4;
/// A bot's monsters may be one step rarer for each this many levels.
const LEVELS_PER_RARITY: u8 = 8;
/// A bot has the badge of each guardian that is this many levels below its team.
const BADGE_LEAD_LEVELS: u8 = 2;
/// No bot starts with a better chain than this. A rival thus throws from within a player's screen.
const BEST_CHAIN_TIER: u8 = 3;
const RIVAL_PRIZE_RARITY: u8 = 3;

/// A bot with all that it needs to take a seat.
pub struct Filler {
    pub bot: Bot,
    pub profile: Profile,
    pub expedition: Expedition,
}

impl Filler {
    /// Which of the round's rivals a bot is, if it is one. `number` counts the bots that fill the
    /// room from 0. No rival is in a [party](crate::party_leader).
    pub fn rival_index(number: usize, tuning: &Tuning) -> Option<usize> {
        let index = number / 4;
        (number % 4 == 2 && index < tuning.throw.rivals.into() && tuning.throw.duels)
            .then_some(index)
    }

    pub fn new(level: u8, tuning: &Tuning, content: &Content, rng: &mut SeededRng) -> Self {
        let profile = character_of_level(level, tuning, content, rng);
        let expedition = Expedition::begin(&profile, Rules::new(tuning, content));
        Self { bot: Bot::new(rng.random()), profile, expedition }
    }

    /// A rival sets out with a rare catch in its satchel, so that standing up to one can pay.
    pub fn rival(level: u8, tuning: &Tuning, content: &Content, rng: &mut SeededRng) -> Self {
        let rules = Rules::new(tuning, content);
        let mut profile = character_of_level(level, tuning, content, rng);
        if let Some(kind) = content.chain_of_tier(BEST_CHAIN_TIER) {
            profile.last_id += 1;
            profile.chains.push(Chain::new(ChainId(profile.last_id), kind));
        }
        let mut expedition = Expedition::begin(&profile, rules);
        if tuning.taming.growth.satchel_size > 0 {
            let level = level.min(profile.journal.highest_catch_level(rules));
            expedition.satchel.extend(prize(level, rules, rng));
        }
        Self { bot: Bot::with_personality(rng.random(), Personality::RIVAL), profile, expedition }
    }
}

/// A character such as a player might have whose team has reached this level.
fn character_of_level(
    level: u8,
    tuning: &Tuning,
    content: &Content,
    rng: &mut SeededRng,
) -> Profile {
    let rules = Rules::new(tuning, content);
    let mut profile = Profile::new(rules, rng).at_level(level);
    profile.journal.may_choose_first = false;
    profile.journal.runs = rules.tuning.growth.newcomer_runs.into();
    if level < EQUIPPED_LEVEL {
        return profile;
    }

    let is_outgrown = |&index: &u8| match GuardianRank::of(index, content) {
        // Without the strongest guardian's badge, a bot never wakes the last guardian.
        GuardianRank::Last | GuardianRank::Pct(100) => false,
        rank => rank.level(tuning).saturating_add(BADGE_LEAD_LEVELS) <= level,
    };
    let beaten = (0..content.guardians.len() as u8).filter(is_outgrown);
    profile.journal.badges =
        beaten.map(|index| content.guardians[usize::from(index)].key.clone()).collect();
    let badges = profile.journal.badge_count(content);
    for monster in &mut profile.team {
        raise(monster, badges, rules, rng);
    }

    let chains = (1..=BEST_CHAIN_TIER).filter_map(|tier| content.chain_of_tier(tier));
    for kind in chains.filter(|kind| kind.badges <= badges) {
        profile.last_id += 1;
        profile.chains.push(Chain::new(ChainId(profile.last_id), kind));
    }
    let remedies = content.items.iter().filter(|kind| {
        matches!(kind.effect, ItemEffect::Heal { .. } | ItemEffect::Revive { .. })
            && kind.badges <= badges
    });
    let slots = usize::from(rules.tuning.growth.bag_slots) / 2;
    profile.bag = remedies.take(slots).map(|kind| kind.key.clone()).collect();
    profile
}

/// Turns a starter into a monster that has been raised: it may be of a rarer species, has evolved
/// as far as its level allows, has chosen moves, and may hold a charm.
fn raise(monster: &mut Monster, badges: u8, rules: Rules, rng: &mut SeededRng) {
    let content = rules.content;
    let level = monster.level;
    let max_rarity = 1 + level / LEVELS_PER_RARITY;
    let wild = content.species.iter().filter(|kind| kind.is_wild() && kind.rarity <= max_rarity);
    if let Some(species) = wild.choose(rng) {
        monster.species = species.key.clone();
    }
    for _ in 1..Species::MAX_FORMS {
        let forms = content.evolutions_of(&monster.species);
        if let Some((form, _)) = forms.filter(|(_, needs)| needs.level <= level).choose(rng) {
            monster.species = form.key.clone();
        }
    }
    monster.chosen_moves = Some(best_moves(monster, rules));
    let sold = content.items.iter().filter(|kind| kind.gold.is_some() && kind.badges <= badges);
    let charm: Option<&Key> =
        sold.filter(|kind| kind.effect.charm().is_some()).map(|kind| &kind.key).choose(rng);
    monster.charm = charm.filter(|charm| charm_worth(monster, charm, rules) > 0).cloned();
}

/// A monster as it might have been caught. It gets a real id when it is won.
fn prize(level: u8, rules: Rules, rng: &mut SeededRng) -> Option<Monster> {
    let rare = rules.content.species.iter().filter(|kind| kind.rarity == RIVAL_PRIZE_RARITY);
    let species = rare.filter(|kind| kind.is_wild()).choose(rng)?;
    let mut monster = Monster::new(MonsterId(0), species.key.clone(), level);
    monster.individual = Individual::roll(species, rules, rng);
    monster.history.origin = Origin::Caught { biome: *species.biomes.first()?, level };
    Some(monster)
}
