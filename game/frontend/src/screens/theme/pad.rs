//! The gamepad in menus: it moves the focus, presses, goes back, and has shortcuts of its own.

use egui::style::ScrollAnimation;
use egui::{Context, Event, FocusDirection, Id, Key, Modifiers, Ui};
use glam::Vec2;
use gloam_engine::{Device, InputState, PadButton, PhysicalButton, Stick};

/// A held direction repeats after this delay, and then at intervals of `REPEAT_S`.
const FIRST_REPEAT_S: f32 = 0.4;
const REPEAT_S: f32 = 0.11;
/// How far along a direction the stick must be pushed. This is over 1/√2, so a diagonal never
/// counts as two directions.
const LEAST_TILT: f32 = 0.72;
const SCROLL_POINTS_PER_S: f32 = 600.0;

const DIRECTIONS: [(PadButton, Vec2, Key, FocusDirection); 4] = [
    (PadButton::Up, Vec2::NEG_Y, Key::ArrowUp, FocusDirection::Up),
    (PadButton::Down, Vec2::Y, Key::ArrowDown, FocusDirection::Down),
    (PadButton::Left, Vec2::NEG_X, Key::ArrowLeft, FocusDirection::Left),
    (PadButton::Right, Vec2::X, Key::ArrowRight, FocusDirection::Right),
];
const AS_KEYS: [(PadButton, Key); 2] =
    [(PadButton::South, Key::Enter), (PadButton::East, Key::Escape)];

/// The gamepad's state, as the widgets of one pass see it.
#[derive(Clone, Default)]
struct PadState {
    is_in_use: bool,
    presses: Vec<PadButton>,
    /// The tilt of the right stick, from -1 (up) to 1.
    scroll_tilt: f32,
}

fn pad_state<R>(context: &Context, read: impl FnOnce(&mut PadState) -> R) -> R {
    context.data_mut(|data| read(data.get_temp_mut_or_default(Id::unique("pad"))))
}

#[derive(Default)]
pub struct MenuPad {
    /// The direction that is held, and when it repeats next.
    held: Option<(PadButton, f32)>,
}

impl MenuPad {
    /// Passes the gamepad's input to egui. Call it before the widgets of each pass. With no menu
    /// up, the gamepad moves the player instead.
    pub fn offer(&mut self, context: &Context, input: &InputState, now_s: f32, is_menu_up: bool) {
        let of_pad = |button: &PhysicalButton| match *button {
            PhysicalButton::Pad(button) => Some(button),
            _ => None,
        };
        let presses = input.pressed().iter().filter_map(of_pad).collect();
        let is_in_use = input.device() == Device::Pad;
        let scroll_tilt = input.stick(Stick::Right).y;
        pad_state(context, |pad| *pad = PadState { is_in_use, presses, scroll_tilt });

        let step = self.step(input, now_s);
        if !is_menu_up {
            // A direction that is held when a menu opens never repeats, so running into a fight
            // does not move the focus.
            self.held = self.held.map(|(button, _)| (button, f32::INFINITY));
            return;
        }
        if let Some((key, direction)) = step {
            context.memory_mut(|memory| memory.move_focus(direction));
            strike(context, key);
        }
        for (_, key) in AS_KEYS.into_iter().filter(|(button, _)| input.was_pressed(*button)) {
            strike(context, key);
        }
    }

    fn step(&mut self, input: &InputState, now_s: f32) -> Option<(Key, FocusDirection)> {
        let tilt = input.stick(Stick::Left);
        let held = DIRECTIONS
            .into_iter()
            .find(|(button, along, ..)| input.is_down(*button) || tilt.dot(*along) > LEAST_TILT);
        let before = self.held.take();
        let (button, _, key, direction) = held?;
        let due_s = before.filter(|(same, _)| *same == button && !input.was_pressed(button));
        let (steps, next_s) = match due_s {
            None => (true, now_s + FIRST_REPEAT_S),
            Some((_, due_s)) if now_s >= due_s => (true, now_s + REPEAT_S),
            Some((_, due_s)) => (false, due_s),
        };
        self.held = Some((button, next_s));
        steps.then_some((key, direction))
    }
}

fn strike(context: &Context, key: Key) {
    let modifiers = Modifiers::NONE;
    let event = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    context.input_mut(|input| input.events.push(event));
}

/// Whether the player last touched the pad, so that its buttons are shown in place of keys.
pub fn pad_is_in_use(ui: &Ui) -> bool {
    pad_state(ui.ctx(), |pad| pad.is_in_use)
}

/// Consumes a press of this button. Like keys, presses do not reach widgets behind a dialog.
pub fn pad_pressed(ui: &Ui, wanted: PadButton) -> bool {
    ui.memory(|memory| memory.allows_interaction(ui.layer_id()))
        && pad_state(ui.ctx(), |pad| {
            let place = pad.presses.iter().position(|&button| button == wanted);
            place.map(|place| pad.presses.remove(place)).is_some()
        })
}

/// Lets the right stick move the scroll area that `ui` lies in.
pub fn scroll_by_pad(ui: &Ui) {
    let tilt = pad_state(ui.ctx(), |pad| pad.scroll_tilt);
    if tilt != 0.0 {
        let points = tilt * SCROLL_POINTS_PER_S * ui.input(|input| input.stable_dt);
        ui.scroll_with_delta_animation(egui::vec2(0.0, -points), ScrollAnimation::none());
    }
}

/// The pad's button that acts as this key.
pub(super) fn standing_for(key: Key) -> Option<PadButton> {
    AS_KEYS.into_iter().find(|row| row.1 == key).map(|row| row.0)
}
