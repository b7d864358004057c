//! The hints of a first run.

use gloam_engine::KeyCode;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::units::secs;

use super::*;

#[test]
fn each_hint_comes_when_it_matters_and_only_until_it_is_learned() {
    let mut driver = driver().in_camp(healed);
    assert!(driver.enter_cave().idle(150).sees("Explore the cave") && driver.sees("W A S D"));
    for key in [KeyCode::KeyD, KeyCode::KeyS, KeyCode::KeyA, KeyCode::KeyW] {
        driver.input.set(key, true);
        driver.idle(25).input.set(key, false);
    }
    assert!(!driver.settle().sees("Explore the cave") && !driver.sees("Throw your chain"));

    let seat = gloam_rules::Seat(0);
    let mut stage = driver.round().unwrap().stage();
    let hall = stage.crowd();
    stage.clear().place(seat, hall);
    let add_monster = |driver: &mut ScreenDriver, level, px| {
        let wild = Wild::new(SpeciesId(0), level);
        let place = hall + gloam_rules::Vec2::from_px(px, 0);
        driver.round().unwrap().stage().clear().add_monster(wild, Temper::Placid, place);
        ["Throw your chain", "too strong"].map(|words| driver.settle().sees(words))
    };
    let hints =
        [(1, 420), (9, 160), (1, 160)].map(|(level, px)| add_monster(&mut driver, level, px));
    assert_eq!(hints, [[false, false], [false, true], [true, false]]);
    driver.input.set(KeyCode::KeyM, true);
    assert!(!driver.settle().sees("Throw your chain"), "not over the map");
    driver.input.set(KeyCode::KeyM, false);
    driver.input.set(KeyCode::Space, true);
    driver.idle(1).input.set(KeyCode::Space, false);
    assert!(!driver.idle(30).sees("Throw your chain"));

    driver.round().unwrap().stage().clear().allow_fights();
    assert!(driver.meet("flarefox", 1).sees("Catch it now"));
    driver.press(Key::C).press(Key::Num1).idle(50).press(Key::W).press(Key::W);
    assert!(driver.sees("Your catch rides in the satchel"));
    driver.round().unwrap().stage().keep_peace().skip_to(secs(320));
    assert!(driver.settle().sees("Follow the trail"));
    assert!(driver.idle(125).sees("Stay inside the circle"));
    assert!(!driver.idle(125).sees("Stay inside the circle"));
    assert_eq!(driver.presenter.settings.learned.len(), 7);
}

#[test]
fn hints_can_be_switched_off_and_come_back_when_switched_on() {
    let mut driver = driver().in_camp(healed);
    driver.presenter.settings.learned.insert(gloam_frontend::Lesson::Move);
    driver.press(Key::S).click("Comfort").click("Hints").press(Key::Escape);
    assert!(!driver.enter_cave().meet("flarefox", u16::MAX).sees("Weaken it first"));
    driver.press(Key::Escape).press(Key::S).click("Comfort").click("Hints");
    assert!(driver.press(Key::Escape).press(Key::Escape).sees("Weaken it first"));
    assert!(driver.presenter.settings.learned.is_empty());
}

#[test]
fn a_hint_urges_a_catch_only_at_good_odds() {
    let mut seen = std::collections::BTreeSet::new();
    for hp in [1, 14, 20, u16::MAX] {
        let mut driver = driver().in_camp(|_| {});
        driver.enter_cave().meet("dripfin", hp);
        let is_urged = driver.sees("Catch it now");
        assert!(!is_urged || driver.fight().is_catch_likely(), "at {hp} HP");
        seen.insert(is_urged);
    }
    assert_eq!(seen.len(), 2);
}
