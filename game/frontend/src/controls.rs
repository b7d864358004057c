//! What the keys and the mouse mean in a round.

use glam::Vec2;
use gloam_engine::KeyCode::*;
use gloam_engine::{Input, KeyCode, MouseButton};

use crate::world::camera::angle_of;

const DIRECTIONS: [(Vec2, [KeyCode; 2]); 4] = [
    (Vec2::NEG_Y, [KeyW, ArrowUp]),
    (Vec2::NEG_X, [KeyA, ArrowLeft]),
    (Vec2::Y, [KeyS, ArrowDown]),
    (Vec2::X, [KeyD, ArrowRight]),
];

/// Which devices the menus have taken for themselves.
#[derive(Clone, Copy, Default)]
pub struct Taken {
    pub keys: bool,
    pub pointer: bool,
}

#[derive(Default)]
pub struct Controls {
    pub input: gloam_rules::Input,
    /// Places to move on through the chains carried; negative is back.
    pub chain_steps: i32,
    pub shows_map: bool,
}

impl Controls {
    /// The player is drawn at `player_on_screen`, in the window's pixels.
    pub fn read(&mut self, devices: &Input, player_on_screen: Vec2, taken: Taken) {
        let untouched = Input::default();
        let keys = if taken.keys { &untouched } else { devices };
        let mouse = if taken.keys || taken.pointer { &untouched } else { devices };
        let any_down = |codes: &[KeyCode]| codes.iter().any(|&code| keys.is_down(code));

        let held = DIRECTIONS.iter().filter(|(_, codes)| any_down(codes));
        let input = &mut self.input;
        input.heading = angle_of(held.map(|(direction, _)| direction).sum());
        input.sprint = any_down(&[ShiftLeft, ShiftRight]);
        // Without a mouse, the player aims where they walk.
        let pointed = devices.pointer().and_then(|pointer| angle_of(pointer - player_on_screen));
        input.aim = pointed.or(input.heading).unwrap_or(input.aim);
        let presses = mouse.presses(MouseButton::Left) + keys.presses(Space);
        input.primary_presses = input.primary_presses.wrapping_add(presses as u8);

        self.chain_steps = keys.presses(KeyQ) as i32 - mouse.wheel();
        self.shows_map = any_down(&[KeyM]);
    }
}

#[cfg(test)]
mod tests {
    use gloam_rules::Angle;

    use super::*;

    fn read(keys: &[KeyCode], taken: Taken) -> gloam_rules::Input {
        let (mut devices, mut controls) = (Input::default(), Controls::default());
        keys.iter().for_each(|&key| devices.set(key, true));
        controls.read(&devices, Vec2::ZERO, taken);
        controls.input
    }

    #[test]
    fn keys_give_eight_headings_and_opposites_cancel() {
        let heading = |keys| read(keys, Taken::default()).heading;
        assert_eq!(heading(&[KeyD, ArrowRight]), Some(Angle(0)));
        assert_eq!(heading(&[KeyS, ArrowLeft]), Some(Angle(96)));
        assert_eq!(heading(&[KeyW, KeyD]), Some(Angle(224)));
        assert_eq!(heading(&[KeyA, KeyD]), None);
    }

    #[test]
    fn keys_do_nothing_under_a_menu() {
        let taken = Taken { keys: true, pointer: false };
        assert_eq!(read(&[KeyW, Space, ShiftLeft], taken), gloam_rules::Input::default());
        assert_eq!(read(&[Space], Taken::default()).primary_presses, 1);
    }
}
