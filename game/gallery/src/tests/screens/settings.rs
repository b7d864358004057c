//! The settings screen.

use gloam_client::Run;
use gloam_engine::{KeyCode, PadButton};

use super::*;
use gloam_frontend::{Bindings, InputAction, Slot};
use gloam_frontend::{PlayerSettings, Quality};

#[test]
fn keys_and_the_mouse_change_every_setting() {
    let mut driver = driver().in_camp(healed);
    driver.press(Key::S).press(Key::Enter).click("Vertical sync").click("High").click("Sound");
    driver.press(Key::ArrowDown).press(Key::ArrowLeft).press(Key::ArrowLeft);
    for _ in 0..2 {
        driver.press(Key::ArrowDown).press(Key::ArrowRight);
    }
    driver.click_at(driver.place_of("70%") - vec2(316.0, 0.0));
    driver.click("Comfort").click("Shake").click("Flashes").click("Picture").click("130%");
    let wanted = PlayerSettings {
        full_screen: true,
        vsync: false,
        quality: Quality::High,
        master_volume_pct: 70,
        effects_volume_pct: 100,
        music_volume_pct: 75,
        ambience_volume_pct: 0,
        text_scale_pct: 130,
        shake: false,
        flashes: false,
        ..PlayerSettings::default()
    };
    assert_eq!(driver.presenter.settings, wanted);
    assert_eq!(driver.window.egui().zoom_factor(), 1.3);
    assert_eq!(driver.press(Key::Escape).client().stage(), &Stage::Camp);
}

#[test]
fn a_rebound_key_moves_the_player_and_does_nothing_else() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().press(Key::Escape).press(Key::S).click("Controls");
    let right = driver.place_of("Move right") + vec2(330.0, 0.0);
    assert!(driver.click_at(right).tap_key(KeyCode::F24).sees("F24 cannot be used here"));
    assert!(driver.press(Key::Escape).sees("Other key") && !driver.sees("Press a key"));
    assert_eq!(driver.presenter.settings.bindings, Bindings::default());

    assert!(!driver.click_at(right).press(Key::Enter).sees("Press a key"));
    driver.click("LT").tap(PadButton::East);
    let bindings = driver.presenter.settings.bindings;
    assert_eq!(bindings.get(InputAction::Right, Slot::First), Some(KeyCode::Enter.into()));
    assert_eq!(bindings.get(InputAction::Sprint, Slot::Pad), Some(PadButton::East.into()));
    assert!(driver.sees("Other key"), "the button that was bound did not also go back");

    driver.press(Key::Escape).press(Key::Escape);
    let x = |driver: &ScreenDriver| driver.client().sight::<Run>().unwrap().runner.body.position.x;
    let before = x(&driver);
    driver.input.set(KeyCode::KeyD, true);
    assert_eq!(x(driver.settle()), before);
    driver.input.set(KeyCode::Enter, true);
    assert!(x(driver.settle()) > before);
}
