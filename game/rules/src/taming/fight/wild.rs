//! A wild monster's state, as it is passed into a fight and back out.

use crate::taming::{Content, Fighter, Monster, MonsterId, Rules, SpeciesId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wild {
    pub species: SpeciesId,
    pub level: u8,
    pub wounds: u16,
    /// For a guardian, its index in the content's guardians.
    pub guardian: Option<u8>,
}

impl Wild {
    pub fn new(species: SpeciesId, level: u8) -> Self {
        Self { species, level, wounds: 0, guardian: None }
    }

    pub fn guardian(place: u8, level: u8, content: &Content) -> Option<Self> {
        let species = content.species_id(&content.guardians.get(usize::from(place))?.species)?;
        Some(Self { guardian: Some(place), ..Self::new(species, level) })
    }

    pub(super) fn fighter(self, rules: Rules) -> Fighter {
        // The monster gets a real id when it is caught.
        let monster =
            Monster::new(MonsterId(0), rules.content[self.species].key.clone(), self.level);
        let mut fighter = Fighter::new(Monster { wounds: self.wounds, ..monster }, rules.content);
        if let Some(guardian) =
            self.guardian.and_then(|index| rules.content.guardians.get(usize::from(index)))
        {
            fighter.stats.health = fighter.share_of_health(rules.tuning.traits.guardian_health_pct);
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
