//! Tests of the controls and their bindings.

use gloam_engine::KeyCode::{self, *};
use gloam_engine::{MouseButton, PadButton, PadEvent};
use gloam_rules::Angle;

use super::*;

fn read(devices: &InputState, bindings: &Bindings, captured: CapturedInput) -> LocalControls {
    let mut controls = LocalControls::default();
    controls.read(devices, &ControlContext { captured, ..context(bindings) });
    controls
}

fn context(bindings: &Bindings) -> ControlContext<'_> {
    static NO_TOGGLES: BTreeSet<Hold> = BTreeSet::new();
    ControlContext {
        bindings,
        toggles: &NO_TOGGLES,
        captured: CapturedInput::default(),
        player_on_screen: Vec2::splat(360.0),
        targets_px: &[],
        now_s: 0.0,
    }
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

/// Asserts that no screen has two actions on one button, and that every action that has a key by
/// default still has one.
#[track_caller]
fn assert_playable(bindings: &Bindings) {
    let is_key = |button: PhysicalButton| matches!(button, PhysicalButton::Key(_));
    for action in InputAction::ALL {
        let needs_key = action.usual_buttons().into_iter().any(is_key);
        assert!(!needs_key || bindings.of(action).any(is_key), "{action:?} has no key");
        for button in bindings.of(action) {
            assert_eq!(bindings.rivals(action, button), [], "{action:?} on {button:?}");
        }
    }
}

#[test]
fn the_default_buttons_never_clash() {
    assert_playable(&Bindings::default());
}

#[test]
fn taking_any_key_leaves_every_action_playable() {
    let keys = [Escape, Enter, ArrowUp, KeyR, KeyF, Digit1, Tab, F11];
    for action in InputAction::ALL {
        let mut bindings = Bindings::default();
        for (key, slot) in keys.into_iter().zip([Slot::Second, Slot::First].into_iter().cycle()) {
            bindings.bind(action, slot, key.into());
            assert_playable(&bindings);
        }
    }
}

#[test]
fn an_old_file_that_uses_a_new_action_s_key_keeps_it_and_the_action_gets_another() {
    let old = crate::settings::parse_settings(include_str!("../settings/format-1.toml")).unwrap();
    assert!(old.bindings.has(InputAction::Up, KeyI.into()));
    assert_playable(&old.bindings);
    assert!(old.bindings.get(InputAction::Ping, Slot::Pad).is_some(), "its button was taken");
}

#[test]
fn a_parked_pointer_does_not_aim() {
    let bindings = Bindings::default();
    let mut controls = LocalControls::default();
    let mut devices = holding(&[KeyS]);
    let mut aim = |devices: &InputState, now_s, keys| {
        let captured = CapturedInput { keys, ..CapturedInput::default() };
        controls.read(devices, &ControlContext { now_s, captured, ..context(&bindings) });
        controls.input.aim
    };
    let [south, west] = [Angle(64), Angle(128)];
    devices.move_pointer(Vec2::new(0.0, 360.0));
    assert_eq!([aim(&devices, 0.0, false), aim(&devices, 11.0, false)], [west, south]);
    devices.move_pointer(Vec2::new(1.0, 360.0));
    assert_eq!(aim(&devices, 12.0, false), west);
    aim(&devices, 12.1, true);
    assert_eq!(aim(&devices, 12.2, false), south, "a key was pressed in a menu");
}

#[test]
fn eight_directions_reach_a_target_at_any_angle() {
    let bindings = Bindings::default();
    let ways: [&[KeyCode]; 8] = [
        &[KeyL],
        &[KeyL, KeyK],
        &[KeyK],
        &[KeyK, KeyJ],
        &[KeyJ],
        &[KeyJ, KeyI],
        &[KeyI],
        &[KeyI, KeyL],
    ];
    for angle in (0..=255).map(Angle) {
        let targets_px = &[crate::coordinates::direction_of(angle) * 200.0];
        let hits = ways.iter().filter(|keys| {
            let mut controls = LocalControls::default();
            controls.read(&holding(keys), &ControlContext { targets_px, ..context(&bindings) });
            controls.input.aim == angle
        });
        assert!((1..=2).contains(&hits.count()), "{angle:?}");
    }
}

#[test]
fn every_hold_can_be_a_toggle_and_a_menu_releases_it() {
    let bindings = Bindings::default();
    let toggles = &BTreeSet::from(Hold::ALL);
    let states = |controls: &LocalControls| {
        let input = controls.input;
        [
            input.heading.is_some(),
            input.aim == Angle(128),
            input.sprint,
            input.primary_held,
            controls.shows_map,
            controls.shows_phrases,
            controls.shows_scoreboard,
        ]
    };
    for (place, key) in [KeyW, KeyJ, ShiftLeft, Space, KeyM, KeyV, Tab].into_iter().enumerate() {
        let mut controls = LocalControls::default();
        let mut is_on_after = |pressed: &[KeyCode], keys| {
            let captured = CapturedInput { keys, ..CapturedInput::default() };
            controls.read(
                &holding(pressed),
                &ControlContext { toggles, captured, ..context(&bindings) },
            );
            // Walking shows whether the aim still follows its own key.
            let walking: &[KeyCode] = if key == KeyJ { &[KeyS] } else { &[] };
            for _ in 0..2 {
                controls.read(&holding(walking), &ControlContext { toggles, ..context(&bindings) });
            }
            states(&controls)[place]
        };
        assert!(is_on_after(&[key], false) && !is_on_after(&[key], false), "{key:?}");
        assert!(is_on_after(&[key], false) && !is_on_after(&[], true), "{key:?}");
    }
}
