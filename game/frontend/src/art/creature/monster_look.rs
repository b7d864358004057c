//! All that decides a monster's picture.

use gloam_rules::taming::{Content, Element, Genes, Monster, Species};

/// A `&Species` converts into the look of a monster in its usual colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MonsterLook {
    pub genes: Genes,
    pub element: Element,
    pub rarity: u8,
    pub has_rare_colouring: bool,
}

impl MonsterLook {
    pub fn new(species: &Species, has_rare_colouring: bool) -> Self {
        let Species { genes, element, rarity, .. } = *species;
        Self { genes, element, rarity, has_rare_colouring }
    }

    pub fn of(monster: &Monster, content: &Content) -> Self {
        Self::new(content.species_of(&monster.species), monster.individual.has_rare_colouring)
    }
}

impl From<&Species> for MonsterLook {
    fn from(species: &Species) -> Self {
        Self::new(species, false)
    }
}
