//! Everything that can be pressed, and what it is called.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::PadButton;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The keyboard or the mouse.
    #[default]
    Keys,
    Pad,
}

/// A key, by its position on the keyboard, or a button of the mouse or of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicalButton {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(PadButton),
}

/// The keys that have a name in files: those of a common keyboard that the system does not
/// intercept.
#[rustfmt::skip]
const NAMED_KEYS: &[KeyCode] = {
    use KeyCode::*;
    &[
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
        Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote,
        Comma, Period, Slash, IntlBackslash, IntlRo, IntlYen,
        Escape, Tab, CapsLock, Space, Enter, Backspace,
        ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight,
        ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Insert, Delete, Home, End, PageUp, PageDown,
        Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
        NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadEnter,
    ]
};

const NAMED_MOUSE_BUTTONS: [MouseButton; 5] = {
    use MouseButton::*;
    [Left, Right, Middle, Back, Forward]
};

impl PhysicalButton {
    /// The button's name in files, such as `MouseLeft`, `PadSouth` or `KeyW`. Keys are named by
    /// position, as in the UI Events standard.
    pub fn name(self) -> String {
        match self {
            Self::Key(key) => format!("{key:?}"),
            Self::Mouse(button) => format!("Mouse{button:?}"),
            Self::Pad(button) => format!("Pad{button:?}"),
        }
    }

    /// The reverse of [`Self::name`], in any letter case. Rare keys and buttons are not found.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|button| button.name().eq_ignore_ascii_case(name.trim()))
    }

    /// Every button that has a name in files, letters first.
    pub fn all() -> impl Iterator<Item = Self> {
        let keys = NAMED_KEYS.iter().copied().map(Self::Key);
        keys.chain(NAMED_MOUSE_BUTTONS.map(Self::Mouse)).chain(PadButton::all().map(Self::Pad))
    }

    pub fn device(self) -> Device {
        if matches!(self, Self::Pad(_)) { Device::Pad } else { Device::Keys }
    }

    /// What is printed on the button. For keys, that is on a US keyboard.
    pub(crate) fn label(self) -> String {
        use KeyCode::*;
        let key = match self {
            Self::Key(key) => key,
            Self::Mouse(button) => return format!("{button:?} click"),
            Self::Pad(button) => return button.label().to_owned(),
        };
        let name = self.name();
        let label = match key {
            Escape => "Esc",
            PageUp => "Page Up",
            PageDown => "Page Down",
            ShiftLeft => "Shift",
            ShiftRight => "Right Shift",
            ControlLeft => "Ctrl",
            ControlRight => "Right Ctrl",
            AltLeft => "Alt",
            AltRight => "Right Alt",
            Backquote => "`",
            Minus => "-",
            Equal => "=",
            BracketLeft => "[",
            BracketRight => "]",
            Backslash => "\\",
            Semicolon => ";",
            Quote => "'",
            Comma => ",",
            Period => ".",
            Slash => "/",
            _ => ["Key", "Digit", "Arrow"]
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix))
                .unwrap_or(&name),
        };
        label.replace("Numpad", "Num ")
    }
}

impl From<KeyCode> for PhysicalButton {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for PhysicalButton {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for PhysicalButton {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}
