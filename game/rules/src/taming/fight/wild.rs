//! A wild monster's state, as it is passed into a fight and back out.

use rand::RngExt;

use crate::taming::{Content, Fighter, Individual, Monster, MonsterId, Origin, Rules, SpeciesId};
use crate::{Biome, SeededRng, seeded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wild {
    pub species: SpeciesId,
    pub level: u8,
    pub wounds: u16,
    /// For a guardian, its index in the content's guardians.
    pub guardian: Option<u8>,
    /// Without this, the monster has exactly the stats and the trait of its species.
    pub birth: Option<Birth>,
}

/// What makes a wild monster an [`Individual`]. A cave holds hundreds, so each keeps only a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Birth {
    pub biome: Biome,
    pub seed: u32,
    /// The colouring shows in the cave, so it is kept ready for every snapshot.
    pub has_rare_colouring: bool,
}

impl Wild {
    pub fn new(species: SpeciesId, level: u8) -> Self {
        Self { species, level, wounds: 0, guardian: None, birth: None }
    }

    /// A monster with a temperament, a potential and a colouring of its own.
    pub fn born(
        species: SpeciesId,
        level: u8,
        biome: Biome,
        rules: Rules,
        rng: &mut SeededRng,
    ) -> Self {
        let has_rare_colouring =
            rng.random_ratio(rules.tuning.growth.rare_colouring_pct.into(), 100);
        let birth = Birth { biome, seed: rng.random(), has_rare_colouring };
        Self { birth: Some(birth), ..Self::new(species, level) }
    }

    pub fn has_rare_colouring(&self) -> bool {
        self.birth.is_some_and(|birth| birth.has_rare_colouring)
    }

    pub fn guardian(place: u8, level: u8, content: &Content) -> Option<Self> {
        let species = content.species_id(&content.guardians.get(usize::from(place))?.species)?;
        Some(Self { guardian: Some(place), ..Self::new(species, level) })
    }

    pub(super) fn fighter(self, rules: Rules) -> Fighter {
        // The monster gets a real id when it is caught.
        let species = &rules.content[self.species];
        let mut monster = Monster::new(MonsterId(0), species.key.clone(), self.level);
        monster.wounds = self.wounds;
        if let Some(Birth { biome, seed, has_rare_colouring }) = self.birth {
            let individual = Individual::roll(species, rules, &mut seeded(seed.into()));
            monster.individual = Individual { has_rare_colouring, ..individual };
            monster.history.origin = Origin::Caught { biome, level: self.level };
        }
        let mut fighter = Fighter::new(monster, rules.content);
        if let Some(guardian) =
            self.guardian.and_then(|index| rules.content.guardians.get(usize::from(index)))
        {
            let traits = &rules.tuning.traits;
            let health_pct = if guardian.is_last {
                traits.last_guardian_health_pct
            } else {
                traits.guardian_health_pct
            };
            fighter.stats.health = fighter.share_of_health(health_pct);
            fighter.monster.nickname = Some(guardian.name.clone());
            fighter.innate = Some(guardian.trick);
        }
        fighter
    }

    /// The monster after a fight, or `None` if it was beaten or caught. A guardian is fully healed
    /// for the next player.
    pub(super) fn after(self, fighter: &Fighter) -> Option<Self> {
        let wounds = if self.guardian.is_some() { 0 } else { fighter.monster.wounds };
        fighter.can_fight().then_some(Self { wounds, ..self })
    }
}
