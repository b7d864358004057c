//! A player's input as the netcode carries it.

use gloam_netcode::PackedInput;
use gloam_rules::{Angle, Input};

const WALKING: u8 = 1;
const SPRINTING: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls(pub Input);

impl gloam_netcode::Input for Controls {
    fn pack(self) -> PackedInput {
        let Input { heading, sprint, aim, primary_presses, view_lag_quarter_ticks } = self.0;
        let flag = |bit: u8, set: bool| if set { bit } else { 0 };
        let flags = flag(WALKING, heading.is_some()) | flag(SPRINTING, sprint);
        let heading = heading.unwrap_or_default();
        [flags, heading.0, aim.0, primary_presses, view_lag_quarter_ticks, 0, 0, 0]
    }

    fn unpack(packed: PackedInput) -> Self {
        let [flags, heading, aim, primary_presses, view_lag_quarter_ticks, ..] = packed;
        Self(Input {
            heading: (flags & WALKING != 0).then_some(Angle(heading)),
            sprint: flags & SPRINTING != 0,
            aim: Angle(aim),
            primary_presses,
            view_lag_quarter_ticks,
        })
    }

    fn released(self) -> Self {
        Self(self.0.released())
    }

    /// A step once begun is finished. That keeps a short tap, and spares a player who stops from
    /// sliding back to where the tick began.
    fn followed_by(self, later: Self) -> Self {
        let walking = if later.0.heading.is_some() { later.0 } else { self.0 };
        Self(Input { heading: walking.heading, sprint: walking.sprint, ..later.0 })
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::Input as _;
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
