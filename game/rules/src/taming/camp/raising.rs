//! The actions in camp that change what a monster is: its first choice, moves, form and potential.

use crate::taming::{
    CampRefusal, Familiarity, Key, Monster, MonsterId, Origin, Profile, Rules, Shelter, Species,
};

impl Profile {
    /// Makes a monster of the chosen species the team's lead, in place of a starter.
    pub(super) fn choose_first(
        &mut self,
        species: &Key,
        name: &str,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        let is_offered = rules.content.first_choices().any(|offered| offered.key == *species);
        if !is_offered || !self.journal.may_choose_first {
            return Err(CampRefusal::NotOffered);
        }
        self.journal.may_choose_first = false;
        let twin = self.team.iter().position(|monster| monster.species == *species);
        let id = self.team.get(twin.unwrap_or(0)).ok_or(CampRefusal::NoSuchMonster)?.id;
        self.relocate(id, Shelter::Team, 0, rules)?;
        self.rename(id, name)?;
        let first = self.monster_mut(id)?;
        if twin.is_none() {
            first.species = species.clone();
            first.individual.other_trait = None;
        }
        first.individual.potential_pct = rules.tuning.growth.wild_potential_pct;
        first.history.origin = Origin::Chosen;
        self.record(species, Familiarity::Caught);
        Ok(())
    }

    pub(super) fn set_moves(
        &mut self,
        id: MonsterId,
        moves: &[Key; 4],
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        let monster = self.monster_mut(id)?;
        let known = monster.known_moves(rules.content);
        for (slot, key) in moves.iter().enumerate() {
            if !known.contains(&key) {
                return Err(CampRefusal::UnknownMove);
            }
            if moves[..slot].contains(key) {
                return Err(CampRefusal::RepeatedMove);
            }
        }
        monster.chosen_moves = Some(moves.clone());
        Ok(())
    }

    /// Changes a monster's species and nothing else, so it keeps its name, colouring and history.
    pub(super) fn evolve(
        &mut self,
        id: MonsterId,
        into: &Key,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        let monster = self.monster_mut(id)?;
        let mut evolutions = rules.content.evolutions_of(&monster.species);
        let (form, evolution) =
            evolutions.find(|(form, _)| form.key == *into).ok_or(CampRefusal::CannotEvolve)?;
        if monster.level < evolution.level {
            return Err(CampRefusal::LevelTooLow { needed: evolution.level });
        }
        monster.species = form.key.clone();
        if let Some(material) = &evolution.material {
            self.stash.take(material).map_err(|_| CampRefusal::NoMaterial)?;
        }
        self.record(into, Familiarity::Caught);
        Ok(())
    }

    /// Releases a duplicate, and raises the potential of the monster that stays.
    pub(super) fn bond(
        &mut self,
        keeper: MonsterId,
        duplicate: MonsterId,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        let released = self.let_go(duplicate)?;
        let keeper = self.monster_mut(keeper)?;
        if first_form(keeper, rules) != first_form(&released, rules) {
            return Err(CampRefusal::NotKin);
        }
        if released.history.origin.is_gift() {
            return Err(CampRefusal::Gift);
        }
        let growth = &rules.tuning.growth;
        let potential_pct = &mut keeper.individual.potential_pct;
        if *potential_pct >= growth.highest_potential_pct {
            return Err(CampRefusal::FullPotential);
        }
        *potential_pct =
            (*potential_pct + growth.bond_potential_pct).min(growth.highest_potential_pct);
        Ok(())
    }
}

/// The key of the species from which a monster's line begins.
fn first_form<'a>(monster: &'a Monster, rules: Rules<'a>) -> &'a Key {
    let is_known = rules.content.species_id(&monster.species).is_some();
    let first: Option<&Species> = rules.content.forms_of(&monster.species).last();
    first.filter(|_| is_known).map_or(&monster.species, |first| &first.key)
}

impl Monster {
    /// The essence that releasing this monster gives.
    pub fn release_essence(&self, rules: Rules) -> u32 {
        if self.history.origin.is_gift() {
            return 0;
        }
        let rarity = rules.content.species_of(&self.species).rarity;
        let per_rarity = rules.tuning.growth.release_essence_per_rarity;
        u32::from(per_rarity) * u32::from(rarity) + u32::from(self.level)
    }
}
