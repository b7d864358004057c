//! The keys and the gamepad in menus. Widgets see only the actions that the player has bound, and
//! egui's own keys reach nothing but a text field.

use egui::{Context, Event, FocusDirection, Id, Key, Modifiers, Ui};
use glam::Vec2;
use gloam_engine::{Device, InputState, KeyCode, PhysicalButton, Stick};

use crate::controls::{Bindings, InputAction};

/// A held direction repeats after this delay, and then at intervals of `REPEAT_S`.
const FIRST_REPEAT_S: f32 = 0.4;
const REPEAT_S: f32 = 0.11;
/// How far along a direction the stick must be pushed. This is over 1/√2, so a diagonal never
/// counts as two directions.
const LEAST_TILT: f32 = 0.72;

/// The actions that move the focus, each with its direction on the left stick.
const STEPS: [(InputAction, Vec2, FocusDirection); 5] = [
    (InputAction::MenuUp, Vec2::NEG_Y, FocusDirection::Up),
    (InputAction::MenuDown, Vec2::Y, FocusDirection::Down),
    (InputAction::MenuLeft, Vec2::NEG_X, FocusDirection::Left),
    (InputAction::MenuRight, Vec2::X, FocusDirection::Right),
    (InputAction::MenuNext, Vec2::ZERO, FocusDirection::Next),
];

/// The input as the widgets of one pass see it.
#[derive(Clone, Default)]
struct PassInput {
    devices: InputState,
    bindings: Bindings,
    /// The presses that no widget has taken yet.
    presses: Vec<PhysicalButton>,
    /// The direction in which the focus moves after this pass.
    step: Option<FocusDirection>,
    /// The tilt of the right stick, from -1 (up) to 1.
    scroll_tilt: f32,
}

fn pass_input<R>(context: &Context, read: impl FnOnce(&mut PassInput) -> R) -> R {
    context.data_mut(|data| read(data.get_temp_mut_or_default(Id::unique("menu input"))))
}

#[derive(Default)]
pub struct MenuInput {
    /// The direction that is held, and when it repeats next.
    held: Option<(FocusDirection, f32)>,
}

impl MenuInput {
    /// Passes the player's input to the widgets. Call it before the widgets of each pass. With no
    /// menu up, nothing moves the focus.
    pub fn offer(
        &mut self,
        context: &Context,
        devices: &InputState,
        bindings: &Bindings,
        now_s: f32,
        is_menu_up: bool,
    ) {
        let is_typing = context.text_edit_focused();
        withhold_keys_from_egui(context, is_typing);
        let modifiers = context.input(|input| input.modifiers);
        let is_shortcut = |button: &PhysicalButton| match *button {
            PhysicalButton::Key(key) if is_typing => !edits_text(key),
            PhysicalButton::Key(key) => is_modifier(key) || !(modifiers.command || modifiers.alt),
            _ => true,
        };
        let presses = Vec::from_iter(devices.pressed().iter().copied().filter(is_shortcut));
        // While a text field has the focus, egui itself moves the focus and submits.
        let navigates = |button: &PhysicalButton| {
            is_shortcut(button) && !(is_typing && matches!(button, PhysicalButton::Key(_)))
        };
        let mut step = self.step(devices, bindings, navigates, now_s);
        let mut scroll_tilt = devices.stick(Stick::Right).y;
        if !is_menu_up {
            // A direction that is held when a menu opens never repeats, so running into a fight
            // does not move the focus.
            self.held = self.held.map(|(direction, _)| (direction, f32::INFINITY));
            step = None;
            scroll_tilt = 0.0;
        }
        if let Some(direction) = step {
            let goes_back = direction == FocusDirection::Next && modifiers.shift;
            let direction = if goes_back { FocusDirection::Previous } else { direction };
            context.memory_mut(|memory| memory.move_focus(direction));
        }
        let confirms = |&button: &PhysicalButton| {
            // The number pad's Enter is the same key to a player.
            let is_enter = button == KeyCode::NumpadEnter.into()
                && bindings.has(InputAction::Confirm, KeyCode::Enter.into())
                && bindings.rivals(InputAction::Confirm, button).is_empty();
            navigates(&button) && (is_enter || bindings.has(InputAction::Confirm, button))
        };
        if is_menu_up && presses.iter().any(confirms) {
            click_focused_widget(context);
        }
        let devices = devices.clone();
        let input = PassInput { devices, bindings: *bindings, presses, step, scroll_tilt };
        pass_input(context, |stored| *stored = input);
    }

    fn step(
        &mut self,
        devices: &InputState,
        bindings: &Bindings,
        navigates: impl Fn(&PhysicalButton) -> bool,
        now_s: f32,
    ) -> Option<FocusDirection> {
        let buttons = |action| bindings.of(action).filter(&navigates);
        let pressed = STEPS
            .into_iter()
            .find(|(action, ..)| buttons(*action).any(|button| devices.was_pressed(button)));
        let held = STEPS.into_iter().find(|(action, along, _)| {
            buttons(*action).any(|button| devices.is_down(button))
                || devices.stick(Stick::Left).dot(*along) > LEAST_TILT
        });
        let before = self.held.take();
        let (.., direction) = pressed.or(held)?;
        let (steps, next_s) =
            match before.filter(|(same, _)| *same == direction && pressed.is_none()) {
                None => (true, now_s + FIRST_REPEAT_S),
                Some((_, due_s)) if now_s >= due_s => (true, now_s + REPEAT_S),
                Some((_, due_s)) => (false, due_s),
            };
        self.held = Some((direction, next_s));
        steps.then_some(direction)
    }
}

/// Removes the keys that egui would act on by itself. A text field keeps them, except for a held
/// Enter, which would submit one screen after another.
fn withhold_keys_from_egui(context: &Context, is_typing: bool) {
    let is_withheld = |event: &Event| match event {
        Event::Key { key, repeat, .. } => !is_typing || (*repeat && *key == Key::Enter),
        _ => false,
    };
    context.input_mut(|input| input.events.retain(|event| !is_withheld(event)));
    if !is_typing {
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
}

fn click_focused_widget(context: &Context) {
    let key = Key::Enter;
    let modifiers = Modifiers::NONE;
    let event = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    context.input_mut(|input| input.events.push(event));
}

fn edits_text(key: KeyCode) -> bool {
    use KeyCode::*;
    let is_function_key =
        matches!(key, F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12);
    !is_function_key && !matches!(key, Escape | Tab | PageUp | PageDown)
}

fn is_modifier(key: KeyCode) -> bool {
    use KeyCode::*;
    matches!(key, ControlLeft | ControlRight | AltLeft | AltRight)
}

/// Consumes a press of one of the action's buttons. Presses do not reach widgets behind a dialog.
pub fn pressed(ui: &Ui, action: InputAction) -> bool {
    ui.memory(|memory| memory.allows_interaction(ui.layer_id())) && pressed_anywhere(ui, action)
}

/// Like [`pressed`], but also while a dialog is open.
pub fn pressed_anywhere(context: &Context, action: InputAction) -> bool {
    pass_input(context, |input| {
        let place = input.presses.iter().position(|&button| input.bindings.has(action, button));
        place.map(|place| input.presses.remove(place)).is_some()
    })
}

/// Consumes a step of the focus to the left (-1) or the right (1), for a widget that has a value.
pub(super) fn take_sideways_step(ui: &Ui) -> isize {
    let steps = pass_input(ui, |input| match input.step {
        Some(FocusDirection::Left) => -1,
        Some(FocusDirection::Right) => 1,
        _ => 0,
    });
    if steps != 0 {
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    steps
}

/// Whether the player is moving the focus in this pass.
pub fn is_stepping(ui: &Ui) -> bool {
    pass_input(ui, |input| input.step.is_some())
}

/// Hides this pass's input from all widgets that are still to be shown.
pub fn swallow_keys(ui: &Ui) {
    pass_input(ui, |input| {
        input.presses.clear();
        input.step = None;
    });
    ui.input_mut(|input| input.events.clear());
    ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

/// The name of the action's button on the device in use, if it has one there.
pub fn button_name(context: &Context, action: InputAction) -> Option<String> {
    pass_input(context, |input| input.bindings.label(action, &input.devices))
}

/// The name of the action's button for use in a sentence.
pub fn prompt(context: &Context, action: InputAction) -> String {
    button_name(context, action).unwrap_or_else(|| format!("“{}”", action.describe()))
}

/// Whether the player last touched the pad, so that its buttons are shown in place of keys.
pub fn pad_is_in_use(ui: &Ui) -> bool {
    pass_input(ui, |input| input.devices.device() == Device::Pad)
}

pub(super) fn scroll_tilt(context: &Context) -> f32 {
    pass_input(context, |input| input.scroll_tilt)
}
