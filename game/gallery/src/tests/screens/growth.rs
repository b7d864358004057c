//! Choosing a first monster, raising it, packing for a run, and the goals of the camp.

use gloam_engine::PadButton;
use gloam_rules::taming::{Key as ContentKey, Origin};

use super::*;
use crate::screens::growth::veteran;

fn count(driver: &ScreenDriver, item: &str) -> u32 {
    driver.profile().stash.count(&ContentKey::from(item))
}

#[test]
fn a_new_player_chooses_and_names_a_monster_and_sees_only_tabs_of_use() {
    let mut driver = driver();
    driver.play_as("Fern").press(Key::Num1).press(Key::Escape);
    driver.press(Key::Num3).type_text("Twig").press(Key::Enter);
    let lead = &driver.profile().team[0];
    let offered = Content::built_in().first_choices().last().unwrap().key.clone();
    assert_eq!((&lead.species, lead.history.origin), (&offered, Origin::Chosen));
    assert_eq!(lead.nickname.as_ref().unwrap().as_str(), "Twig");
    for hidden in ["Goals", "Bag", "Shop", "Charm", "Bond", "Next form"] {
        assert!(!driver.sees(hidden), "{hidden}");
    }
}

#[test]
fn the_first_choice_does_not_bar_the_way_to_the_cave() {
    let mut driver = driver();
    assert!(driver.play_as("Fern").sees("Choose your first monster"));
    driver.enter_cave();
}

#[test]
fn a_gamepad_chooses_moves_and_a_seen_move_is_no_longer_new() {
    let mut driver = driver().in_camp(veteran);
    let content = Content::built_in();
    let lead = driver.profile().team[0].clone();
    let is_spare = |key: &&ContentKey| !lead.moves(&content).contains(key);
    let spare = lead.known_moves(&content).into_iter().find(is_spare).unwrap();
    let news =
        |driver: &ScreenDriver| driver.texts.iter().filter(|(text, _)| text == "New move").count();
    let news_before = news(&driver);
    driver.tap(PadButton::LeftTrigger).settle().choose(&content.move_of(spare).name);
    driver.tap(PadButton::Start).settle();
    assert_eq!(&driver.profile().team[0].moves(&content)[0], spare);
    assert_eq!(news(&driver), news_before - 1);
}

#[test]
fn an_evolution_needs_its_material_and_its_moment_waits_for_the_player() {
    let mut driver = driver().in_camp(veteran);
    assert!(driver.press(Key::U).click("Trenchfin").sees("You lack the material"));
    driver.press(Key::U).press(Key::Enter).idle(100);
    assert!(driver.sees("Puddle has become Torrentail!"));
    assert_eq!(count(&driver, "tide-pearl"), 0);
    assert!(!driver.press(Key::Enter).sees("has become"));
    assert_eq!(driver.client().stage(), &Stage::Camp);
}

#[test]
fn a_bond_asks_first_and_a_release_names_its_essence() {
    let mut driver = driver().in_camp(veteran);
    driver.press(Key::O).press(Key::Enter).press(Key::Enter);
    assert_eq!(driver.profile().vault.len(), 4, "Enter keeps the duplicate");
    driver.press(Key::O).press(Key::Enter).press(Key::ArrowDown).press(Key::Enter);
    assert_eq!(driver.profile().team[0].individual.potential_pct, 5);

    let purse = driver.profile().purse;
    let question = driver.press(Key::Num2).press(Key::X).texts.clone();
    let gained = driver.click("Release").profile().purse.essence - purse.essence;
    assert!(question.iter().any(|(text, _)| text.ends_with(&format!("get {gained} essence."))));
}

#[test]
fn supplies_are_bought_packed_and_given_and_the_stakes_follow() {
    let mut driver = driver().in_camp(veteran);
    driver.click("Shop").click("Supplies").click("Smoke Pod");
    driver.click("Bag").click("Waking Salt").click("Unpack").click("Fang Charm").click("Flarefox");
    let bag = Vec::from_iter(driver.profile().bag.iter().map(ContentKey::as_str));
    assert_eq!(bag, ["moss-salve", "smoke-pod", "smoke-pod"]);
    assert_eq!(driver.profile().team[2].charm, Some("fang-charm".into()));
    assert!(driver.sees("A defeat takes your team, 2 charms and 3 items in your bag."));
}

#[test]
fn a_contract_is_passed_a_reward_is_claimed_and_the_queue_lists_the_contracts() {
    let mut driver = driver().in_camp(veteran);
    let content = Content::built_in();
    let goal = |index: usize| content.contracts[index].goal.describe(&content);
    assert!(driver.click("Goals").sees(&goal(2)) && !driver.sees(&goal(3)));
    assert!(driver.click("Pass").sees(&goal(3)) && !driver.sees(&goal(2)));
    assert_eq!(driver.click("Bestiary").press(Key::C).profile().journal.milestones.len(), 1);
    assert!(driver.press(Key::G).sees(&format!("Your contracts: {}", goal(0))));
}

#[test]
fn the_goals_lead_to_the_last_guardian_and_then_tell_of_the_ending() {
    fn with_badges<const LACKING: usize>(profile: &mut Profile) {
        veteran(profile);
        let guardians = Content::built_in().guardians;
        let beaten = &guardians[..guardians.len() - LACKING];
        profile.journal.badges.extend(beaten.iter().map(|guardian| guardian.key.clone()));
    }
    assert!(driver().in_camp(with_badges::<1>).click("Goals").sees("It is awake"));
    assert!(driver().in_camp(with_badges::<0>).click("Goals").sees("reached the ending"));
}
