//! The moments after a fight, which wait for the player within the fight's grace.

use gloam_client::Run;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{SpeciesId, Wild};

use super::*;

const PROMPT: &str = "Press anything to go on";

/// A player who has just caught a monster, with another at their feet.
fn after_a_catch() -> ScreenDriver {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().meet("flarefox", 1).press(Key::C).strike(Key::Num1).idle(3);
    let here = driver.client().sight::<Run>().unwrap().runner.body.position;
    driver.round().unwrap().stage().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, here);
    driver
}

#[test]
fn a_catch_waits_for_a_key_that_is_pressed_after_it_shows() {
    let mut driver = after_a_catch();
    assert!(driver.strike(Key::Num1).idle(200).sees(PROMPT));
    assert!(driver.sees("A new species") && driver.sees("It rides in your satchel"));
    assert!(driver.press(Key::Space).sees("is now level 2") && driver.sees(" health"));
    assert!(!driver.press(Key::Space).holds_controls());
}

#[test]
fn a_moment_that_nobody_ends_closes_before_the_grace_does() {
    let mut driver = after_a_catch();
    assert!(driver.idle(280).sees(PROMPT));
    assert!(!driver.idle(40).holds_controls(), "the next fight has not begun either");
    assert!(driver.idle(40).sees("Flee: "));
}

#[test]
fn a_plain_win_passes_by_itself_and_asks_for_no_key() {
    let mut driver = driver().in_camp(|profile| *profile = profile.clone().at_level(10));
    driver.enter_cave().meet("flarefox", 1);
    while driver.fight().outcome.is_none() {
        driver.strike(Key::Enter).idle(3);
    }
    assert!(driver.wait_to_see("The fight is yours").holds_controls() && !driver.sees(PROMPT));
    assert!(!driver.idle(36).holds_controls());
}
