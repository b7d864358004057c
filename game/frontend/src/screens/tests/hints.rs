//! The hints of a first run.

use gloam_engine::KeyCode;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::units::secs;

use super::*;

#[test]
fn each_hint_comes_when_it_matters_and_only_until_it_is_learned() {
    let mut seat = seat().in_camp(healed);
    assert!(seat.enter_cave().idle(150).sees("Explore the cave") && seat.sees("W A S D"));
    for key in [KeyCode::KeyD, KeyCode::KeyS, KeyCode::KeyA, KeyCode::KeyW] {
        seat.input.set(key, true);
        seat.idle(25).input.set(key, false);
    }
    assert!(!seat.settle().sees("Explore the cave") && !seat.sees("Throw your chain"));

    let far =
        seat.client().sight().unwrap().runner.body.position + gloam_rules::Vec2::from_px(400, 0);
    seat.round().unwrap().stage().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, far);
    assert!(seat.settle().sees("Throw your chain"));
    seat.input.set(KeyCode::Space, true);
    seat.idle(1).input.set(KeyCode::Space, false);
    assert!(!seat.idle(30).sees("Throw your chain"));

    assert!(seat.meet("flarefox", 1).sees("Catch it now"));
    seat.press(Key::C).press(Key::Num1).idle(50);
    seat.round().unwrap().stage().keep_peace().skip_to(secs(320));
    assert!(seat.settle().sees("Stay inside the circle"));
    assert!(seat.idle(125).sees("Follow the arrow"));
    assert!(!seat.idle(125).sees("Follow the arrow"));
    assert_eq!(seat.presenter.settings.learned.len(), 6);
}

#[test]
fn hints_can_be_switched_off_and_come_back_when_switched_on() {
    let mut seat = seat().in_camp(healed);
    seat.presenter.settings.learned.insert(crate::settings::Lesson::Move);
    seat.press(Key::S).click("Comfort").click("Hints").press(Key::Escape);
    assert!(!seat.enter_cave().meet("flarefox", u16::MAX).sees("Weaken it first"));
    seat.press(Key::Escape).press(Key::S).click("Comfort").click("Hints");
    assert!(seat.press(Key::Escape).press(Key::Escape).sees("Weaken it first"));
    assert!(seat.presenter.settings.learned.is_empty());
}
