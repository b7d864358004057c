//! Gamepads. All that are plugged in act as one.

use gilrs::{Axis, EventType, Gilrs};
use glam::Vec2;

/// Buttons are named by position, so `South` is the lowest face button whatever is printed on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
}

/// Each button, with its name in gilrs and what most pads print on it.
const BUTTONS: [(PadButton, gilrs::Button, &str); 16] = [
    (PadButton::South, gilrs::Button::South, "A"),
    (PadButton::East, gilrs::Button::East, "B"),
    (PadButton::West, gilrs::Button::West, "X"),
    (PadButton::North, gilrs::Button::North, "Y"),
    (PadButton::LeftBumper, gilrs::Button::LeftTrigger, "LB"),
    (PadButton::RightBumper, gilrs::Button::RightTrigger, "RB"),
    (PadButton::LeftTrigger, gilrs::Button::LeftTrigger2, "LT"),
    (PadButton::RightTrigger, gilrs::Button::RightTrigger2, "RT"),
    (PadButton::LeftStick, gilrs::Button::LeftThumb, "L3"),
    (PadButton::RightStick, gilrs::Button::RightThumb, "R3"),
    (PadButton::Select, gilrs::Button::Select, "Select"),
    (PadButton::Start, gilrs::Button::Start, "Start"),
    (PadButton::Up, gilrs::Button::DPadUp, "D-pad up"),
    (PadButton::Down, gilrs::Button::DPadDown, "D-pad down"),
    (PadButton::Left, gilrs::Button::DPadLeft, "D-pad left"),
    (PadButton::Right, gilrs::Button::DPadRight, "D-pad right"),
];

impl PadButton {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        BUTTONS.into_iter().map(|(button, ..)| button)
    }

    pub fn label(self) -> &'static str {
        BUTTONS[self as usize].2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Pressed(PadButton),
    Released(PadButton),
    /// The tilt is at most 1 long, with y down as on the screen.
    Tilted(Stick, Vec2),
    Unplugged,
}

pub(crate) struct Pads(Option<Gilrs>);

impl Pads {
    pub fn open() -> Self {
        Self(Gilrs::new().map_err(|error| tracing::info!("playing without gamepads: {error}")).ok())
    }

    pub fn poll(&mut self) -> Option<PadEvent> {
        let gilrs = self.0.as_mut()?;
        loop {
            let event = gilrs.next_event()?;
            let pad = gilrs.gamepad(event.id);
            if let Some(event) = translate(event.event, |axis| pad.value(axis)) {
                return Some(event);
            }
        }
    }
}

fn translate(event: EventType, value_of: impl Fn(Axis) -> f32) -> Option<PadEvent> {
    let ours = |theirs| BUTTONS.iter().find(|row| row.1 == theirs).map(|row| row.0);
    let tilt = |stick, x, y| PadEvent::Tilted(stick, Vec2::new(value_of(x), -value_of(y)));
    match event {
        EventType::ButtonPressed(button, _) => ours(button).map(PadEvent::Pressed),
        EventType::ButtonReleased(button, _) => ours(button).map(PadEvent::Released),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
            Some(tilt(Stick::Left, Axis::LeftStickX, Axis::LeftStickY))
        }
        EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
            Some(tilt(Stick::Right, Axis::RightStickX, Axis::RightStickY))
        }
        EventType::Disconnected => Some(PadEvent::Unplugged),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_s_events_keep_their_meaning() {
        assert!(PadButton::all().enumerate().all(|(row, button)| button as usize == row));
        let code = gilrs::Button::South.to_nec().unwrap();
        let pushed_up = |axis| if axis == Axis::LeftStickY { 1.0 } else { 0.0 };
        let cases = [
            (
                EventType::AxisChanged(Axis::LeftStickY, 1.0, code),
                PadEvent::Tilted(Stick::Left, Vec2::NEG_Y),
            ),
            (
                EventType::ButtonPressed(gilrs::Button::RightTrigger2, code),
                PadEvent::Pressed(PadButton::RightTrigger),
            ),
            (EventType::Disconnected, PadEvent::Unplugged),
        ];
        for (theirs, ours) in cases {
            assert_eq!(translate(theirs, pushed_up), Some(ours));
        }
    }
}
