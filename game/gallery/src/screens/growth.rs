//! The part of the tour in which a new player chooses a monster, and a veteran raises theirs.

use egui::Key;
use gloam_rules::Biome;
use gloam_rules::taming::{
    Content, Familiarity, Individual, Monster, MonsterId, Name, Origin, Profile, Purse,
};

use super::OnScreen;
use crate::screen_driver::ScreenDriver;

/// Starts and ends at the list of characters.
pub fn tour(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.prepare_profile = |_| {};
    on_screen(driver.play_as("Fern"), "first-choice", "Choose your first monster");
    on_screen(driver.press(Key::Num2).type_text("Puddle"), "first-name", "Give it a name");
    on_screen(driver.press(Key::Enter), "camp-new", "Puddle");

    driver.press(Key::Escape).prepare_profile = veteran;
    on_screen(driver.play_as("Moss"), "camp-veteran", "Can evolve");
    on_screen(driver.press(Key::M), "camp-moves", "Suggest four");
    on_screen(driver.press(Key::Escape).press(Key::C), "camp-charm", "can hold one charm");
    on_screen(driver.press(Key::Escape).press(Key::O), "camp-bond", "A duplicate leaves");
    on_screen(driver.press(Key::Escape).press(Key::U), "camp-evolve", "Needs level 22");
    driver.strike(Key::Enter).wait_to_see("is evolving");
    on_screen(driver.idle(1), "evolution-growing", "is evolving");
    on_screen(driver.wait_to_see("has become").idle(1), "evolution-grown", "has become");
    driver.press(Key::Enter).press(Key::Num4);
    on_screen(driver.press(Key::N).press(Key::N), "camp-shop-charms", "Needs 3 badges");
    on_screen(driver.press(Key::Num2), "camp-vault-news", "New move");
    on_screen(driver.press(Key::Num5), "camp-bag", "Your bag");
    on_screen(driver.press(Key::Num6), "camp-goals", "Your next badge opens");
    on_screen(driver.press(Key::Num7), "camp-bestiary", "Claim ");
    driver.press(Key::Escape);
}

/// A character some hours in, with two badges, supplies, and a lead that is ready for one of its
/// two last forms.
pub fn veteran(profile: &mut Profile) {
    let content = Content::built_in();
    let mut caught = |species: &str, level: u8| {
        profile.last_id += 1;
        let mut monster = Monster::new(MonsterId(profile.last_id), species.into(), level);
        let temperament = content.temperaments.get(usize::from(level) % 8);
        let temperament = temperament.map(|temperament| temperament.key.clone());
        monster.individual = Individual { temperament, potential_pct: 4, ..Individual::default() };
        monster.history.origin = Origin::Caught { biome: Biome::Tundra, level: 3 };
        monster
    };
    let team = [("core.rillfin", 22), ("cindermouse", 8), ("flarefox", 14), ("kilnback", 2)];
    let team = team.map(|(species, level)| caught(species, level));
    let vault = [("dripfin", 3), ("sootchick", 12), ("wickmoth", 10), ("gongram", 1)];
    profile.vault = vault.map(|(species, level)| caught(species, level)).into();
    profile.team = team.into();
    let owned = Vec::from_iter(profile.monsters().map(|monster| monster.species.clone()));
    profile.bestiary.extend(owned.into_iter().map(|species| (species, Familiarity::Caught)));

    let journal = &mut profile.journal;
    journal.may_choose_first = false;
    journal.runs = 24;
    journal.badges = content.guardians.iter().take(2).map(|beaten| beaten.key.clone()).collect();
    let lead = &mut profile.team[0];
    lead.nickname = Name::new("Puddle").ok();
    lead.individual.has_rare_colouring = true;
    lead.history.runs_survived = 19;
    lead.history.guardians_beaten = journal.badges.clone();
    lead.charm = Some("rune-charm".into());

    profile.purse = Purse { gold: 640, essence: 90 };
    profile.bag = vec!["moss-salve".into(), "smoke-pod".into()];
    for item in ["moss-salve", "moss-salve", "waking-salt", "tide-pearl", "fang-charm"] {
        profile.stash.add(item.into());
    }
}
