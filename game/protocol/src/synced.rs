//! How a mode's sight becomes the netcode's plain numbers, and back.

use gloam_netcode::{Entity, Game, Motion, Rounding, Tick, View};
use gloam_rules::units::{SUBPIXELS_PER_PX, TILE_SUBPIXELS};
use gloam_rules::{Map, Vec2};

use crate::Controls;

/// Other things are sent in thirds of a pixel, and within two pixels of where they are.
pub const ROUNDING: Rounding =
    Rounding { grain: SUBPIXELS_PER_PX / 3, tolerance: 2 * SUBPIXELS_PER_PX as u32 };

/// A mode that the netcode can carry. Decoding accepts any numbers, and gives only what is safe
/// to use with this game's map and content.
pub trait Synced: Game<Input = Controls> + Clone {
    /// All that one player may know at one tick.
    type Sight;
    type Thing;

    fn view_of(sight: &Self::Sight, tick: Tick) -> View;

    /// The sight in `view`, with `own` for the player's state.
    fn sight_in(&self, view: &View, tick: Tick, own: Self::State) -> Self::Sight;

    fn thing(&self, entity: &Entity) -> Option<Self::Thing>;
}

pub(crate) fn motion(position: Vec2, velocity: Vec2) -> Motion {
    Motion { position: [position.x, position.y], velocity: [velocity.x, velocity.y] }
}

/// Position and velocity, held to the map so that no arithmetic on them can overflow.
pub(crate) fn on_map(motion: Motion, map: &Map) -> (Vec2, Vec2) {
    let [x, y] = motion.position;
    let [speed_x, speed_y] =
        motion.velocity.map(|speed| speed.clamp(-TILE_SUBPIXELS, TILE_SUBPIXELS));
    let position = Vec2::new(
        x.clamp(0, map.width_tiles() * TILE_SUBPIXELS),
        y.clamp(0, map.height_tiles() * TILE_SUBPIXELS),
    );
    (position, Vec2::new(speed_x, speed_y))
}
