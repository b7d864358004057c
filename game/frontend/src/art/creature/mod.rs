//! Draws a species from its genes.
//!
//! A body plan lays a [`CreatureFigure`] out from shared parts, in its own units with y up and the ground
//! at zero. The painter then fits it to a square, outlines it, shades it and makes it glow.

mod armoured;
mod crests;
mod face;
mod figure;
mod floaters;
mod limbs;
mod markings;
mod maturity;
mod monster_look;
mod paint;
mod palette;
mod shape;
mod sheet;
mod tails;
#[cfg(test)]
mod tests;
mod walkers;
mod wings;

use gloam_engine::Image;
use gloam_rules::taming::{BodyPlan, Limbs, Wings};

use figure::CreatureFigure;
pub use monster_look::MonsterLook;
use palette::{Palette, Tone};
pub use sheet::{contact_sheet, evolution_sheet, rare_colouring_sheet};

/// Where the feet are, as a share of the picture's side from its top.
pub const GROUND: f32 = 0.92;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pose {
    Stand,
    /// Alternates with `Stand` to walk or to flap.
    Stride,
    Blink,
}

/// A square picture of a monster facing right. A larger or more evolved species fills more of it.
pub fn picture(look: impl Into<MonsterLook>, side_px: u32, pose: Pose) -> Image {
    let look = look.into();
    // Every pose is fitted as the standing one is, so that the body does not jump between them.
    let bounds = lay_out(look, Pose::Stand).bounds();
    let by_size = 0.3 * f32::from(look.genes.size_pct.min(150)) / 150.0;
    let share = 0.52 + by_size + 0.025 * f32::from(look.genes.maturity.min(2));
    let mut figure = lay_out(look, pose);
    if look.has_rare_colouring {
        figure.glints(bounds);
    }
    paint::paint(&figure.into_parts(), &Palette::of(look), bounds, share, side_px)
}

/// The colour of the light that a monster gives off.
pub fn glow(look: impl Into<MonsterLook>) -> [u8; 3] {
    let colour = Palette::of(look.into()).colour(Tone::Glow).to_color_u8();
    [colour.red(), colour.green(), colour.blue()]
}

/// Whether a monster hovers instead of walking.
pub fn floats(look: impl Into<MonsterLook>) -> bool {
    let genes = look.into().genes;
    match genes.body {
        BodyPlan::Fish | BodyPlan::Wisp | BodyPlan::Jelly => true,
        BodyPlan::Blob => genes.wings != Wings::None,
        BodyPlan::Insect => genes.limbs == Limbs::None,
        _ => false,
    }
}

fn lay_out(look: MonsterLook, pose: Pose) -> CreatureFigure {
    let mut figure = CreatureFigure::new(look, pose);
    match look.genes.body {
        BodyPlan::Beast => figure.beast(),
        BodyPlan::Biped => figure.biped(),
        BodyPlan::Bird => figure.bird(),
        BodyPlan::Insect => figure.insect(),
        BodyPlan::Shell => figure.shell(),
        BodyPlan::Golem => figure.golem(),
        BodyPlan::Serpent => figure.serpent(),
        BodyPlan::Fish => figure.fish(),
        BodyPlan::Blob => figure.blob(),
        BodyPlan::Wisp => figure.wisp(),
        BodyPlan::Jelly => figure.jelly(),
        BodyPlan::Fungus => figure.fungus(),
    }
    figure.aura();
    figure.motes(look.rarity);
    figure
}
