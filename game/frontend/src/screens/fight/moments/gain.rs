//! What a fight brought, in groups, so that no fight asks for more than three presses.

use gloam_rules::extraction::Inventory;
use gloam_rules::taming::{Content, Familiarity, Growth, Key, Monster, Profile, Shelter, Species};

use crate::art::sound::Cue;
use crate::screens::monster_text;

pub enum Gain {
    /// With `are_spoils`, the monsters come from a beaten rival's satchel.
    Catches {
        catches: Vec<Catch>,
        are_spoils: bool,
    },
    Levels(Vec<LevelGain>),
    /// Holds the guardian's key.
    Badge(Key),
}

pub struct Catch {
    pub monster: Monster,
    pub shelter: Shelter,
    pub is_new_species: bool,
}

pub struct LevelGain {
    pub growth: Growth,
    pub new_moves: Vec<String>,
    /// The forms whose level the monster has just reached.
    pub new_forms: Vec<Species>,
}

impl Gain {
    /// Compares what a player carried before a fight with what they carry after it. Without the
    /// `profile`, which a spectator lacks, no species counts as new.
    pub fn between(
        before: &Inventory,
        after: &Inventory,
        was_duel: bool,
        profile: Option<&Profile>,
        content: &Content,
    ) -> Vec<Self> {
        let mut catches = Vec::new();
        let mut levels = Vec::new();
        for (monster, shelter) in carried(after) {
            match carried(before).find(|(earlier, _)| earlier.id == monster.id) {
                Some((earlier, _)) if earlier.level < monster.level => {
                    levels.push(LevelGain::since(earlier.level, monster, content));
                }
                Some(_) => {}
                None => {
                    let species = &monster.species;
                    let is_unowned = profile.is_some_and(|profile| {
                        profile.bestiary.get(species) != Some(&Familiarity::Caught)
                    });
                    let has_one = carried(before).any(|(other, _)| other.species == *species);
                    let is_new_species = is_unowned && !has_one;
                    catches.push(Catch { monster: monster.clone(), shelter, is_new_species });
                }
            }
        }
        let mut gains = Vec::new();
        if !catches.is_empty() {
            gains.push(Self::Catches { catches, are_spoils: was_duel });
        }
        if !levels.is_empty() {
            gains.push(Self::Levels(levels));
        }
        let badges = after.badges.iter().filter(|badge| !before.badges.contains(badge));
        gains.extend(badges.cloned().map(Self::Badge));
        gains
    }

    pub fn cue(&self) -> Cue {
        match self {
            Self::Catches { are_spoils: true, .. } => Cue::SatchelTaken,
            Self::Catches { catches, .. } if catches.iter().any(|catch| catch.is_new_species) => {
                Cue::NewSpecies
            }
            Self::Catches { .. } => Cue::FightWon,
            Self::Levels(levels) if levels.iter().any(LevelGain::opens_a_choice) => Cue::NewMove,
            Self::Levels(_) => Cue::StatRises,
            Self::Badge(_) => Cue::Badge,
        }
    }
}

impl LevelGain {
    fn since(old_level: u8, monster: &Monster, content: &Content) -> Self {
        let new_moves = monster_text::moves_learned(monster, old_level, content);
        let reached = (content.evolutions_of(&monster.species)).filter(|(_, evolution)| {
            old_level < evolution.level && evolution.level <= monster.level
        });
        Self {
            growth: Growth { monster: monster.clone(), old_level },
            new_moves: new_moves.into_iter().map(str::to_owned).collect(),
            new_forms: reached.map(|(form, _)| form.clone()).collect(),
        }
    }

    fn opens_a_choice(&self) -> bool {
        !self.new_moves.is_empty() || !self.new_forms.is_empty()
    }
}

/// Each monster that a player carries, with where it goes if they get out.
fn carried(inventory: &Inventory) -> impl Iterator<Item = (&Monster, Shelter)> {
    let team = inventory.team.iter().map(|fighter| (&fighter.monster, Shelter::Team));
    team.chain(inventory.satchel.iter().map(|monster| (monster, Shelter::Vault)))
}
