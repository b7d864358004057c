//! Where props stand, and what drifts in the air.

use glam::{IVec2, Vec2, vec2};
use gloam_engine::{Colour, Quad};

use super::Land;
use super::biomes::Growth;
use super::camera::tile_at;
use super::dice::{Dice, noise};
use super::props;
use super::relief::Relief;
use super::stage::Stage;

/// Each square of this side holds one prop at most.
const PLOT_PX: f32 = 32.0;
const VARIANTS: usize = 3;
/// Each square of this side holds one mote.
const MOTE_PLOT_PX: f32 = 150.0;

pub struct Prop {
    foot: Vec2,
    growth: Growth,
    variant: u64,
    scale: f32,
    mirrored: bool,
}

/// The props of a square of the map.
pub fn scatter(land: &Land, origin: Vec2, side_px: f32) -> Vec<Prop> {
    let first = (origin / PLOT_PX).as_ivec2();
    let plots = (side_px / PLOT_PX) as i32;
    (0..plots * plots)
        .filter_map(|i| prop_in(land, first + IVec2::new(i % plots, i / plots)))
        .collect()
}

fn prop_in(land: &Land, plot: IVec2) -> Option<Prop> {
    let mut dice = Dice::at(plot, 1);
    let foot = (plot.as_vec2() + dice.in_unit_square()) * PLOT_PX;
    let relief = Relief::at(&land.map, foot);
    let look = land.look(tile_at(foot));
    let in_rubble = relief.rock_tiles > 5.0 && relief.cliff < 3.0;
    let (choices, chance): (&[Growth], f32) = if in_rubble {
        (&look.landmarks, 0.12 + noise(foot / 120.0) * 0.42)
    } else if relief.cliff < -4.0 && relief.chasm < -12.0 {
        // Things grow in clumps, and along the walls.
        let shelter = if relief.rock_tiles > -20.0 { 0.2 } else { 0.0 };
        (&look.undergrowth, noise(foot / 140.0).powi(3) * look.lushness + shelter)
    } else {
        return None;
    };
    (dice.unit() < chance).then(|| Prop {
        foot,
        growth: choices[dice.below(choices.len())],
        variant: dice.below(VARIANTS) as u64,
        scale: dice.between(0.7, 1.0),
        mirrored: dice.unit() < 0.5,
    })
}

impl Prop {
    pub fn draw(&self, stage: &mut Stage<'_, '_>) {
        let Growth { shape, rgb, size_px, glows } = self.growth;
        let size = size_px * self.scale;
        let light_reach = size * 2.4;
        if !stage.camera.shows(self.foot, if glows { light_reach } else { size }) {
            return;
        }
        let colour = Colour::hex(rgb);
        let key = (shape, rgb, size_px as u32, self.variant);
        let sprite =
            stage.picture(key, |detail| props::draw(shape, colour, self.variant, size_px * detail));
        let phase = stage.seconds * 1.5 + self.foot.x * 0.021 + self.foot.y * 0.013;
        let lean = phase.sin() * shape.sway_radians();
        let centre =
            self.foot + Vec2::from_angle(lean).rotate(vec2(0.0, -size * props::CENTRE_ABOVE_FOOT));
        let picture = Quad::sprite(sprite, centre, Vec2::splat(size)).rotated(lean);
        stage.stand(self.foot, picture.mirrored(self.mirrored).lit(if glows { 0.3 } else { 0.85 }));
        if glows {
            stage.light(centre, light_reach, colour.shaded(0.62 + 0.1 * phase.sin()));
        }
    }
}

/// Spores, embers or snow. Each mote fades in, drifts and fades out, and nothing is remembered.
pub fn draw_motes(stage: &mut Stage<'_, '_>, land: &Land) {
    const LIFE_SECONDS: f32 = 4.0;
    let first = (stage.camera.view.origin / MOTE_PLOT_PX).floor().as_ivec2() - 1;
    let plots = (stage.camera.size / MOTE_PLOT_PX).as_ivec2() + 4;
    for i in 0..plots.x * plots.y {
        let plot = first + IVec2::new(i % plots.x, i / plots.x);
        let mut dice = Dice::at(plot, 2);
        let home = (plot.as_vec2() + dice.in_unit_square()) * MOTE_PLOT_PX;
        let motes = land.look(tile_at(home)).motes;
        let age = (stage.seconds / LIFE_SECONDS + dice.unit()).fract();
        let drift = Vec2::from(motes.drift_px_per_s) * (age - 0.5) * LIFE_SECONDS;
        let wobble = Vec2::from_angle(age * 7.0 + dice.spread(3.0)) * 9.0;
        let brightness = (age * std::f32::consts::PI).sin();
        stage.spark(
            home + drift + wobble,
            dice.between(1.0, 2.0),
            motes.colour.faded(brightness * 0.8),
        );
    }
}
