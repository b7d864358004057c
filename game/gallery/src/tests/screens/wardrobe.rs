//! Choosing an outfit, and meeting it again in the roster of each mode.

use gloam_engine::PadButton;
use gloam_rules::taming::Outfit;

use super::*;

fn in_wardrobe() -> ScreenDriver {
    let mut driver = driver().in_camp(healed);
    driver.click("Wardrobe");
    driver
}

fn outfit_in_roster(driver: &ScreenDriver) -> &Outfit {
    let mut people = driver.client().roster().iter().flatten().filter(|player| !player.is_bot);
    &people.next().unwrap().outfit
}

#[test]
fn what_is_worn_reaches_the_roster_of_both_modes_and_what_is_locked_is_not_worn() {
    let chosen = Outfit { colour: Some("moss-cloak".into()), ..Outfit::default() };
    for mode in [Mode::Extraction, Mode::Robots] {
        let mut driver = in_wardrobe();
        driver.click("Moss Cloak").click("Plum Cloak");
        assert!(driver.sees("Locked. Finish"));
        assert_eq!(driver.profile().outfit, chosen);
        match mode {
            Mode::Extraction => driver.enter_cave(),
            Mode::Robots => driver.click("Robot Destruction").press(Key::Enter).reach(is_round),
        };
        assert_eq!(outfit_in_roster(&driver), &chosen);
    }
}

#[test]
fn the_keys_and_the_pad_each_reach_a_hat() {
    type Step = fn(&mut ScreenDriver);
    let keys: [Step; 2] =
        [|driver| _ = driver.press(Key::ArrowDown), |driver| _ = driver.press(Key::Enter)];
    let pad: [Step; 2] =
        [|driver| _ = driver.tap(PadButton::Down), |driver| _ = driver.tap(PadButton::South)];
    for [down, choose] in [keys, pad] {
        let mut driver = in_wardrobe();
        driver.click("Moss Cloak").frame(vec![egui::Event::PointerGone]);
        // The hats begin a few rows below, after however many colours there are.
        for _ in 0..6 {
            down(&mut driver);
            choose(&mut driver);
            driver.settle();
        }
        assert!(driver.settle().profile().outfit.hat.is_some());
    }
}
