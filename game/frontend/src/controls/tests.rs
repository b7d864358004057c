//! Tests of the controls and their bindings.

use gloam_engine::KeyCode::{self, *};
use gloam_engine::{MouseButton, PadButton, PadEvent};
use gloam_rules::Angle;

use super::*;

fn read(devices: &InputState, bindings: &Bindings, captured: CapturedInput) -> LocalControls {
    let mut controls = LocalControls::default();
    controls.read(devices, bindings, Vec2::ZERO, captured);
    controls
}

fn holding(keys: &[KeyCode]) -> InputState {
    let mut devices = InputState::default();
    keys.iter().for_each(|&key| devices.set(key, true));
    devices
}

#[test]
fn keys_give_eight_headings_and_opposites_cancel() {
    let heading =
        |keys| read(&holding(keys), &Bindings::default(), CapturedInput::default()).input.heading;
    assert_eq!(heading(&[KeyD, ArrowRight]), Some(Angle(0)));
    assert_eq!(heading(&[KeyS, ArrowLeft]), Some(Angle(96)));
    assert_eq!(heading(&[KeyW, KeyD]), Some(Angle(224)));
    assert_eq!(heading(&[KeyA, KeyD]), None);
}

#[test]
fn what_a_menu_has_taken_does_nothing() {
    let mut devices = holding(&[KeyW, Space, ShiftLeft]);
    devices.set(MouseButton::Left, true);
    let input = |keys, pointer| {
        read(&devices, &Bindings::default(), CapturedInput { keys, pointer, map_clicks: false })
            .input
    };
    assert_eq!(input(true, false), gloam_rules::Input::default());
    assert_eq!((input(false, true).primary_presses, input(false, false).primary_presses), (1, 2));
}

#[test]
fn the_sticks_walk_and_aim_apart() {
    let mut devices = InputState::default();
    devices.handle_pad(PadEvent::Tilted(Stick::Left, Vec2::Y));
    devices.handle_pad(PadEvent::Tilted(Stick::Right, Vec2::NEG_X));
    devices.handle_pad(PadEvent::Pressed(PadButton::LeftTrigger));
    let controls = read(&devices, &Bindings::default(), CapturedInput::default());
    let gloam_rules::Input { heading, aim, sprint, .. } = controls.input;
    assert_eq!((heading, aim, sprint), (Some(Angle(64)), Angle(128), true));
    assert_eq!(controls.label(InputAction::Primary), "RT");
}

#[test]
fn binding_a_key_that_is_in_use_swaps_the_two() {
    let mut bindings = Bindings::default();
    bindings.bind(InputAction::Sprint, Slot::First, KeyW.into());
    let controls = read(&holding(&[KeyW]), &bindings, CapturedInput::default());
    assert_eq!((controls.input.sprint, controls.input.heading), (true, None));
    assert_eq!(
        (controls.label(InputAction::Sprint), controls.label(InputAction::Up)),
        ("W", "Shift")
    );
}

#[test]
fn a_click_on_the_spread_map_marks_and_does_not_throw() {
    let mut devices = holding(&[KeyM]);
    devices.set(MouseButton::Left, true);
    let click = |map_clicks| {
        let captured = CapturedInput { map_clicks, ..CapturedInput::default() };
        let controls = read(&devices, &Bindings::default(), captured);
        (controls.marks, controls.input.primary_presses)
    };
    assert_eq!([click(true), click(false)], [(true, 0), (false, 1)]);
}
