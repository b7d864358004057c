//! Chooses the remedy and the patient for the key that heals without a menu.

use std::cmp::Reverse;

use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{Content, ItemEffect};

/// Returns the use of a remedy that restores the most health, less what it wastes. A monster that
/// has fainted comes first. The error tells the player why there is none.
pub fn best(inventory: &Inventory, content: &Content) -> Result<Action, &'static str> {
    let kinds = inventory.bag.iter().filter_map(|item| content.item_of(item));
    let remedies = Vec::from_iter(kinds.filter_map(|kind| match kind.effect {
        ItemEffect::Heal { hp_pct } | ItemEffect::Revive { hp_pct } => Some((kind, hp_pct)),
        _ => None,
    }));
    if remedies.is_empty() {
        return Err("You carry no remedy. Chests hold some, and so does the shop.");
    }
    let mut uses = Vec::new();
    for (kind, hp_pct) in remedies {
        for fighter in inventory.team.iter().filter(|fighter| fighter.needs(kind.effect)) {
            let strength_hp = i32::from(fighter.stats.health) * i32::from(hp_pct) / 100;
            let restored_hp = strength_hp.min(fighter.monster.wounds.into());
            let wasted_hp = strength_hp - restored_hp;
            let rank = Reverse((!fighter.can_fight(), restored_hp - wasted_hp));
            let patient = Some(fighter.monster.id);
            uses.push((rank, Action::UseItem { item: kind.key.clone(), patient }));
        }
    }
    let best = uses.into_iter().min_by_key(|(rank, _)| *rank);
    best.map(|(_, action)| action).ok_or("None of your remedies would help now.")
}

#[cfg(test)]
mod tests {
    use gloam_rules::taming::{Fighter, Monster, MonsterId};

    use super::*;

    /// The item and the place of the patient that are chosen for a team with these wounds.
    fn chosen(bag: &[&str], wounds_pct: [u16; 2]) -> Option<(String, u32)> {
        let content = Content::built_in();
        let team = (0..).zip(wounds_pct).map(|(id, pct)| {
            let monster = Monster::new(MonsterId(id), content.species[0].key.clone(), 10);
            let wounds = monster.max_hp(&content) * pct / 100;
            Fighter::new(Monster { wounds, ..monster }, &content)
        });
        let bag = bag.iter().map(|&item| item.into()).collect();
        let inventory = Inventory { team: team.collect(), bag, ..Inventory::default() };
        let Action::UseItem { item, patient } = best(&inventory, &content).ok()? else { panic!() };
        Some((item.as_str().to_owned(), patient?.0))
    }

    #[test]
    fn the_remedy_fits_the_worst_wound_and_a_faint_comes_first() {
        let bag = ["spring-flask", "moss-salve", "waking-salt"];
        assert_eq!(chosen(&bag, [10, 45]), Some(("moss-salve".to_owned(), 1)));
        assert_eq!(chosen(&bag, [95, 45]), Some(("spring-flask".to_owned(), 0)));
        assert_eq!(chosen(&bag, [95, 100]), Some(("waking-salt".to_owned(), 1)));
        assert_eq!(chosen(&bag, [0, 0]), None);
        assert_eq!(chosen(&["moss-salve", "smoke-pod"], [0, 100]), None);
    }
}
