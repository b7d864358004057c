//! A player's input, and the six bytes in which it travels.

use gloam_netcode::{PackedInput, PlayerInput};
use gloam_rules::{Angle, Input};

// The bits of the first byte.
const WALKING: u8 = 1;
const SPRINTING: u8 = 2;
const FIRING: u8 = 4;

/// The input of the rules, wrapped so that this crate can implement the netcode's trait for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls(pub Input);

impl PlayerInput for Controls {
    fn pack(self) -> PackedInput {
        let Self(input) = self;
        let flag = |bit: u8, set: bool| if set { bit } else { 0 };
        [
            flag(WALKING, input.heading.is_some())
                | flag(SPRINTING, input.sprint)
                | flag(FIRING, input.primary_held),
            input.heading.unwrap_or_default().0,
            input.aim.0,
            input.primary_presses,
            input.ability_presses,
            input.drop_presses,
        ]
    }

    fn unpack(packed: PackedInput) -> Self {
        let [flags, heading, aim, primary_presses, ability_presses, drop_presses] = packed;
        Self(Input {
            heading: (flags & WALKING != 0).then_some(Angle(heading)),
            sprint: flags & SPRINTING != 0,
            aim: Angle(aim),
            primary_presses,
            primary_held: flags & FIRING != 0,
            ability_presses,
            drop_presses,
            // The view lag travels beside the input, in the command.
            view_lag_quarter_ticks: 0,
        })
    }

    /// If the player stops walking within a tick, the step that they began is still finished. That
    /// keeps a short tap, and saves the body from sliding back to where the tick began.
    fn followed_by(self, Self(later): Self) -> Self {
        let Self(earlier) = self;
        let walking = if later.heading.is_some() { later } else { earlier };
        Self(Input { heading: walking.heading, sprint: walking.sprint, ..later })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_bytes_are_an_input_that_packs_to_itself(packed: PackedInput) {
            let controls = Controls::unpack(packed);
            prop_assert_eq!(Controls::unpack(controls.pack()), controls);
        }
    }
}
