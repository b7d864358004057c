//! The settings screen.

use gloam_engine::{KeyCode, PadButton};

use super::*;
use crate::controls::{Action, Bindings, Slot};
use crate::settings::{Quality, Settings};

impl Seat {
    /// As in a window, both the game and the menus hear of the key.
    fn hit(&mut self, code: KeyCode, key: Key) -> &mut Self {
        self.input.set(code, true);
        self.input.set(code, false);
        self.press(key)
    }
}

#[test]
fn keys_and_the_mouse_change_every_setting() {
    let mut seat = seat().in_camp(healed);
    seat.press(Key::S).press(Key::Enter).click("Vertical sync").click("High").click("Sound");
    seat.press(Key::ArrowDown).press(Key::ArrowLeft).press(Key::ArrowLeft);
    for _ in 0..2 {
        seat.press(Key::ArrowDown).press(Key::ArrowRight);
    }
    seat.click_at(seat.place_of("70%") - vec2(316.0, 0.0));
    seat.click("Comfort").click("Shake").click("Flashes").click("Picture").click("130%");
    let wanted = Settings {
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
        ..Settings::default()
    };
    assert_eq!(seat.presenter.settings, wanted);
    assert_eq!(seat.window.egui().zoom_factor(), 1.3);
    assert_eq!(seat.press(Key::Escape).client().stage(), &Stage::Camp);
}

#[test]
fn a_rebound_key_moves_the_player_and_does_nothing_else() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().press(Key::Escape).press(Key::S).click("Controls");
    let right = seat.place_of("Move right") + vec2(230.0, 0.0);
    assert!(seat.click_at(right).hit(KeyCode::Digit2, Key::Num2).sees("2 has a job of its own"));
    assert!(seat.hit(KeyCode::Escape, Key::Escape).sees("Other key") && !seat.sees("Press a key"));
    assert_eq!(seat.presenter.settings.bindings, Bindings::default());

    assert!(!seat.click_at(right).hit(KeyCode::Enter, Key::Enter).sees("Press a key"));
    seat.click("LT").tap(PadButton::East);
    let bindings = seat.presenter.settings.bindings;
    assert_eq!(bindings.get(Action::Right, Slot::First), Some(KeyCode::Enter.into()));
    assert_eq!(bindings.get(Action::Sprint, Slot::Pad), Some(PadButton::East.into()));
    assert!(seat.sees("Other key"), "the button that was bound did not also go back");

    seat.press(Key::Escape).press(Key::Escape);
    let x = |seat: &Seat| seat.client().sight().unwrap().runner.body.position.x;
    let before = x(&seat);
    seat.input.set(KeyCode::KeyD, true);
    assert_eq!(x(seat.settle()), before);
    seat.input.set(KeyCode::Enter, true);
    assert!(x(seat.settle()) > before);
}
