//! The pack, the items in it, and the hints about them.

use gloam_client::Run;
use gloam_engine::PadButton;
use gloam_frontend::Lesson;
use gloam_rules::extraction::{Inventory, Temper};
use gloam_rules::taming::{Find, Monster, SpeciesId, Wild};

use super::*;
use crate::growth::veteran;

fn in_cave_with(bag: &[&str]) -> ScreenDriver {
    let mut driver = driver().in_camp(veteran);
    driver.enter_cave().equip(|expedition| {
        expedition.bag = bag.iter().map(|&item| item.into()).collect();
        expedition.team[2].monster.wounds = 5;
    });
    driver
}

fn carried(driver: &ScreenDriver) -> &Inventory {
    driver.client().round::<Run>().unwrap().inventory.as_ref().unwrap()
}

#[test]
fn the_mouse_changes_the_lead_treats_a_monster_and_frees_a_catch() {
    let mut driver = in_cave_with(&["moss-salve"]);
    driver.equip(|expedition| {
        expedition.satchel.push(Monster::new(MonsterId(200), "flarefox".into(), 2));
    });
    let last = carried(&driver).team[3].monster.id;
    driver.press(Key::B).click("Use").click("Sir Twig").click("Lead").click("Let go");
    assert_eq!(carried(&driver).satchel.len(), 1, "it asks first");
    let Inventory { team, satchel, bag, .. } = carried(driver.click("Let it go"));
    assert_eq!(team[0].monster.id, last);
    assert!(satchel.is_empty() && bag.is_empty());
    assert!(team.iter().all(|fighter| fighter.monster.wounds == 0));
    assert!(!driver.press(Key::Escape).holds_controls(), "Escape closes only the pack");
}

#[test]
fn a_gamepad_reaches_the_bag_and_uses_the_best_remedy() {
    let mut driver = in_cave_with(&["gloam-veil", "moss-salve"]);
    assert_eq!(carried(driver.tap(PadButton::LeftBumper).settle()).team[2].monster.wounds, 0);
    assert!(driver.tap(PadButton::LeftBumper).sees("You carry no remedy"));
    driver.tap(PadButton::West).tap(PadButton::Up).tap(PadButton::Right).tap(PadButton::South);
    assert!(carried(driver.settle()).veiled_until_tick > 0 && !driver.holds_controls());
}

#[test]
fn dropping_an_item_at_a_chest_takes_what_it_could_not_give() {
    let size = gloam_rules::Tuning::default().taming.growth.bag_slots;
    let mut driver = in_cave_with(&vec!["smoke-pod"; size.into()]);
    let has_charm = |driver: &ScreenDriver| carried(driver).bag.contains(&"fang-charm".into());
    assert!(!has_charm(driver.find_chest(vec![Find::Item("fang-charm".into())])));
    assert!(has_charm(driver.press(Key::B).click("Drop").click("Drop it")));
}

#[test]
fn a_veil_that_is_used_while_resting_after_a_fight_lasts_its_whole_time() {
    let mut driver = in_cave_with(&["smoke-pod", "gloam-veil"]);
    driver.meet("dripfin", u16::MAX).press(Key::F).idle(30).press(Key::B).click("Use");
    let here = driver.client().sight::<Run>().unwrap().runner.body.position;
    let mut stage = driver.round().unwrap().stage();
    stage.place(gloam_rules::Seat(0), here);
    stage.add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, here);
    assert!(!driver.idle(200).sees("Flee: "));
    assert!(driver.idle(80).sees("Flee: "));
}

#[test]
fn an_item_and_a_contract_each_bring_a_hint() {
    let mut driver = in_cave_with(&[]);
    driver.presenter.settings.learned.insert(Lesson::Move);
    assert!(driver.settle().sees("Follow the trail to a contract"));
    assert!(!driver.press(Key::N).sees("to a contract") && !driver.sees("Open your pack"));
    assert!(driver.find_chest(vec![Find::Item("moss-salve".into())]).sees("Open your pack"));
}
