//! Pausing a run, closing the window on one, and what its screens say.

use gloam_client::Run;
use gloam_engine::KeyCode;

use super::*;

#[test]
fn a_solo_run_stands_still_behind_its_menu() {
    let mut driver = driver_at(Config { solo: true, ..ScreenDriver::config() }).in_camp(healed);
    let clock = |driver: &mut ScreenDriver| driver.client().sight::<Run>().unwrap().elapsed_ticks;
    let stopped_at = clock(driver.enter_cave().press(Key::Escape).settle());
    assert!(clock(driver.idle(50)) == stopped_at && driver.sees("Paused"));
    assert!(clock(driver.press(Key::Escape).idle(10)) > stopped_at + 30);
}

#[test]
fn a_solo_run_stands_still_in_a_hidden_window_which_runs_no_menus() {
    let mut driver = driver_at(Config { solo: true, ..ScreenDriver::config() }).in_camp(healed);
    driver.enter_cave().input.set_focus(false);
    let mut clock_after_a_second = || {
        let now = driver.net.client_now(driver.id);
        let id = driver.id;
        let client = driver.net.client_mut(id);
        crate::window_frame::begin_frame(&mut driver.presenter, &mut driver.input, client, now);
        driver.net.run(std::time::Duration::from_secs(1));
        driver.client().sight::<Run>().unwrap().elapsed_ticks
    };
    assert_eq!(clock_after_a_second(), clock_after_a_second());
    assert!(driver.settle().sees("Paused"));
}

#[test]
fn closing_the_window_asks_first_in_a_run_alone() {
    let mut driver = driver().in_camp(healed);
    assert!(driver.close_window() && !driver.enter_cave().close_window());
    assert!(driver.settle().sees("Quit the game?"));
    assert_eq!(driver.press(Key::ArrowDown).press(Key::Enter).command, Some(MenuCommand::Quit));
}

#[test]
fn a_defeat_after_a_catch_shows_its_headline_and_the_catch_once() {
    let mut driver = driver().in_camp(|profile| {
        healed(profile);
        profile.vault.clear();
    });
    driver.enter_cave().meet("flarefox", 1).press(Key::C).press(Key::Num1).idle(60);
    driver.press(Key::W).press(Key::W);
    driver.press(Key::Escape).click("Leave the round").click("Leave").reach(is_results).idle(20);
    let catches = driver.texts.iter().filter(|(text, _)| text.contains("Flarefox")).count();
    assert_eq!((catches, driver.sees("Run abandoned"), driver.profile().team.len()), (1, true, 4));
    assert!(driver.sees("From your satchel: Flarefox"));
}

#[test]
fn taking_another_actions_key_says_so() {
    let mut driver = driver().in_camp(healed);
    driver.press(Key::S).click("Controls").click("none").tap_key(KeyCode::KeyW);
    assert!(driver.sees("“Move up” no longer has W"));
}
