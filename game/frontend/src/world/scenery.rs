//! Places props on the ground, and draws the specks that drift in the air.

use glam::{IVec2, Vec2, vec2};
use gloam_engine::{Colour, Quad};

use super::Land;
use super::biomes::PropKind;
use super::painter::WorldPainter;
use super::props;
use super::relief::Relief;
use crate::art::atmosphere::Atmosphere;
use crate::art::place_rng::{PlaceRng, noise};
use crate::coordinates::tile_at;

/// Each square of this side holds one prop at most.
const PLOT_PX: f32 = 32.0;
/// A prop that is smaller than this hides little more than a player's boots.
const SMALLEST_FADING_PX: f32 = 30.0;
/// A prop fades over this much of a player's walk.
const FADE_PX: f32 = 20.0;
const FADED_OPACITY: f32 = 0.3;
const VARIANTS: usize = 3;
/// Each square of this side holds one mote.
const MOTE_PLOT_PX: f32 = 150.0;

pub struct Prop {
    foot: Vec2,
    prop_kind: PropKind,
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
    let mut rng = PlaceRng::at(plot, 1);
    let foot = (plot.as_vec2() + rng.in_unit_square()) * PLOT_PX;
    let relief = Relief::at(&land.map, foot);
    let style = land.style(tile_at(foot));
    let in_rubble = relief.rock_tiles > 5.0 && relief.cliff < 3.0;
    let (choices, chance): (&[PropKind], f32) = if in_rubble {
        (&style.landmarks, 0.12 + noise(foot / 120.0) * 0.42)
    } else if relief.cliff < -4.0 && relief.chasm < -12.0 {
        // Things grow in clumps, and along the walls.
        let shelter = if relief.rock_tiles > -20.0 { 0.2 } else { 0.0 };
        (&style.undergrowth, noise(foot / 140.0).powi(3) * style.lushness + shelter)
    } else {
        return None;
    };
    (rng.unit() < chance).then(|| Prop {
        foot,
        prop_kind: choices[rng.below(choices.len())],
        variant: rng.below(VARIANTS) as u64,
        scale: rng.between(0.7, 1.0),
        mirrored: rng.unit() < 0.5,
    })
}

impl Prop {
    pub fn draw(&self, painter: &mut WorldPainter<'_, '_>) {
        let PropKind { shape, rgb, size_px, glows } = self.prop_kind;
        let size = size_px * self.scale;
        let light_reach = size * 2.4;
        if !painter.camera.shows(self.foot, if glows { light_reach } else { size }) {
            return;
        }
        let colour = Colour::hex(rgb);
        let variant = self.variant;
        let key = (shape, rgb, size_px as u32, variant);
        let sprite = painter
            .picture(key, move |detail| props::draw(shape, colour, variant, size_px * detail));
        let phase = painter.seconds * 1.5 + self.foot.x * 0.021 + self.foot.y * 0.013;
        let lean = phase.sin() * shape.sway_radians();
        let centre =
            self.foot + Vec2::from_angle(lean).rotate(vec2(0.0, -size * props::CENTRE_ABOVE_FOOT));
        let picture = Quad::sprite(sprite, centre, Vec2::splat(size)).rotated(lean);
        let opacity = opacity_before(painter.feet(), self.foot, size);
        let picture = picture.tinted(Colour::WHITE.faded(opacity));
        painter
            .stand(self.foot, picture.mirrored(self.mirrored).lit(if glows { 0.3 } else { 0.85 }));
        if glows {
            painter.light(centre, light_reach, colour.shaded(0.62 + 0.1 * phase.sin()));
        }
    }
}

/// The opacity of a prop of side `size` at `foot`. It falls smoothly as one of `feet` goes behind it.
fn opacity_before(feet: &[Vec2], foot: Vec2, size: f32) -> f32 {
    if size < SMALLEST_FADING_PX {
        return 1.0;
    }
    let cover = |hidden: &Vec2| {
        let offset = foot - *hidden;
        let depth_px = (size / 2.0 + FADE_PX - offset.x.abs()).min(size - offset.y);
        depth_px.min(offset.y + FADE_PX * 0.75).clamp(0.0, FADE_PX) / FADE_PX
    };
    1.0 - (1.0 - FADED_OPACITY) * feet.iter().map(cover).fold(0.0, f32::max)
}

/// Draws spores, embers or snow. Each mote fades in, drifts and fades out as a pure function of the
/// time. A cave's character replaces the motes with as many of its own, so it costs no more to draw.
pub fn draw_motes(painter: &mut WorldPainter<'_, '_>, land: &Land, atmosphere: Option<Atmosphere>) {
    const LIFE_SECONDS: f32 = 4.0;
    let first = (painter.camera.view.origin / MOTE_PLOT_PX).floor().as_ivec2() - 1;
    let plots = (painter.camera.size / MOTE_PLOT_PX).as_ivec2() + 4;
    for i in 0..plots.x * plots.y {
        let plot = first + IVec2::new(i % plots.x, i / plots.x);
        let mut rng = PlaceRng::at(plot, 2);
        let home = (plot.as_vec2() + rng.in_unit_square()) * MOTE_PLOT_PX;
        let motes = land.style(tile_at(home)).motes;
        let age = (painter.seconds / LIFE_SECONDS + rng.unit()).fract();
        if let Some(atmosphere) = atmosphere {
            draw_mote_of(painter, atmosphere, home, age, &mut rng);
            continue;
        }
        let drift = Vec2::from(motes.drift_px_per_s) * (age - 0.5) * LIFE_SECONDS;
        let wobble = Vec2::from_angle(age * 7.0 + rng.spread(3.0)) * 9.0;
        let brightness = (age * std::f32::consts::PI).sin();
        painter.spark(
            home + drift + wobble,
            rng.between(1.0, 2.0),
            motes.colour.faded(brightness * 0.8),
        );
    }
}

/// Draws a wisp, a drip, a petal or an ember. `age` is the share of its life that has passed.
fn draw_mote_of(
    painter: &mut WorldPainter<'_, '_>,
    atmosphere: Atmosphere,
    home: Vec2,
    age: f32,
    rng: &mut PlaceRng,
) {
    const DRIPS_A_LIFE: f32 = 3.0;
    let colour = atmosphere.colour().faded((age * std::f32::consts::PI).sin());
    let sway = Vec2::from_angle(age * 7.0 + rng.spread(3.0));
    match atmosphere {
        Atmosphere::Fog => {
            let at = home + vec2(70.0 * (age - 0.5), 4.0 * sway.y);
            painter
                .float(Quad::rect(at, vec2(46.0, 7.0), colour.faded(0.3)).rounded(4.0).soft(4.0));
        }
        Atmosphere::Flood => {
            let colour = atmosphere.colour().mix(Colour::WHITE, 0.5).faded(0.7);
            // A drip falls for the first half of its time, and rings for the second.
            let phase = (age * DRIPS_A_LIFE).fract() * 2.0 - 1.0;
            painter.float(if phase < 0.0 {
                let at = home + vec2(0.0, 220.0 * phase);
                Quad::line(at - vec2(0.0, 20.0), at, 1.8, colour.faded(1.0 + phase))
            } else {
                Quad::circle(home, 2.0 + 11.0 * phase, colour.faded(1.0 - phase)).outline(1.5)
            });
        }
        Atmosphere::Bloom(_) => {
            let at = home + vec2(90.0, 60.0) * (age - 0.5) + sway * 14.0;
            let size = vec2(15.0, 4.0 + 4.0 * sway.x.abs()) * rng.between(0.7, 1.1);
            painter.float(Quad::rect(at, size, colour).rounded(8.0).rotated(sway.to_angle()));
        }
        Atmosphere::Restless => {
            let at = home - vec2(0.0, 150.0 * (age - 0.5)) + sway * 6.0;
            painter.spark(at, rng.between(1.4, 2.0), colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prop_fades_smoothly_and_only_in_front_of_something() {
        let opacity = |x, y| opacity_before(&[vec2(x, y)], Vec2::ZERO, 100.0);
        assert!(opacity(0.0, -40.0) < 0.31 && opacity(40.0, -10.0) < 0.31);
        assert_eq!([opacity(0.0, 20.0), opacity(80.0, -40.0), opacity(0.0, -110.0)], [1.0; 3]);
        for y in (-120..30i8).map(f32::from) {
            assert!((opacity(0.0, y) - opacity(0.0, y + 1.0)).abs() < 0.05);
        }
    }
}
