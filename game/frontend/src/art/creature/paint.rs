//! Turns a figure's parts into pixels.

use glam::{Affine2, Vec2, vec2};
use gloam_engine::Image;
use tiny_skia::{
    Color, FillRule, GradientStop, LineJoin, LinearGradient, Mask, Paint, Path, PathBuilder,
    Pixmap, Point, RadialGradient, Rect, Shader, SpreadMode, Stroke, Transform,
};

use super::GROUND;
use super::figure::{Finish, Part};
use super::palette::{Palette, Tone, faded, mix};
use super::shape::{Bounds, Shape};

const MAX_SIDE_PX: u32 = 2048;
/// Widths and reaches, as shares of the picture's side.
const OUTLINE: f32 = 0.011;
const INNER_LINE: f32 = 0.0055;
const RIM: f32 = 0.011;
const HALO: f32 = 0.028;
const LIGHT_REACH: f32 = 0.06;
const HALO_OPACITY: f32 = 0.5;
/// The direction toward the light, in pixel coordinates: up and to the front.
const TO_LIGHT: Vec2 = vec2(0.45, -0.9);

/// Paints `parts` so that the longer side of `bounds` takes `share` of the picture.
pub fn paint(parts: &[Part], palette: &Palette, bounds: Bounds, share: f32, side_px: u32) -> Image {
    let side_px = side_px.clamp(1, MAX_SIDE_PX);
    let side = side_px as f32;
    let scale = side * share / bounds.size().max_element();
    let origin = vec2(side / 2.0 - bounds.centre().x * scale, side * GROUND);
    let mut painter = Painter {
        pixmap: Pixmap::new(side_px, side_px).expect("the side is within limits"),
        to_pixels: Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, origin),
        palette,
        side,
    };
    for part in parts.iter().filter(|part| part.finish == Finish::Solid) {
        let paths = painter.paths(part);
        painter.stroke(&paths, palette.colour(Tone::Ink), (side * OUTLINE).max(1.0));
    }
    for part in parts {
        painter.part(part);
    }
    let mut image = Image { width: side_px, height: side_px, pixels: painter.pixmap.take() };
    add_halo(&mut image, palette.colour(Tone::Glow));
    image
}

struct Painter<'a> {
    pixmap: Pixmap,
    to_pixels: Affine2,
    palette: &'a Palette,
    side: f32,
}

impl Painter<'_> {
    fn part(&mut self, part: &Part) {
        let paths = self.paths(part);
        let colour = self.palette.colour(part.tone);
        let glow = self.palette.colour(Tone::Glow);
        let area = self.area_of(part);
        let fill = match part.finish {
            Finish::Solid => {
                let line = mix(self.palette.colour(Tone::Ink), colour, 0.18);
                self.stroke(&paths, line, self.side * INNER_LINE);
                let top = mix(colour, self.palette.colour(Tone::Core), 0.2);
                downward(area, top, mix(colour, self.palette.shadow(), 0.16))
            }
            Finish::Flat => Shader::SolidColor(colour),
            Finish::Sheer => {
                self.stroke(&paths, faded(glow, 0.75), self.side * INNER_LINE * 0.6);
                downward(area, faded(colour, 0.6), faded(colour, 0.3))
            }
            Finish::Luminous => {
                self.shed_light(area, glow);
                downward(area, mix(colour, Color::WHITE, 0.35), colour)
            }
        };
        for path in &paths {
            self.fill(path, fill.clone(), None);
        }
        if part.finish != Finish::Solid && part.patches.is_empty() {
            return;
        }
        let cover = self.cover(&paths, Vec2::ZERO);
        self.patches(part, &cover, false);
        if part.finish == Finish::Solid {
            let depth = (area.size().min_element() * 0.17).min(self.side * 0.05);
            let shadow = faded(self.palette.shadow(), 0.3);
            self.crescent(&paths, &cover, area, TO_LIGHT * depth, shadow);
            let rim = faded(self.palette.colour(Tone::Core), 0.5);
            self.crescent(
                &paths,
                &cover,
                area,
                -TO_LIGHT * (self.side * RIM).min(depth / 2.0),
                rim,
            );
        }
        self.patches(part, &cover, true);
    }

    /// Paints a part's patches. Glowing patches go over the shading, and the others under it.
    fn patches(&mut self, part: &Part, cover: &Mask, glowing: bool) {
        for patch in &part.patches {
            let glows =
                matches!(patch.tone, Tone::Glow | Tone::Core) && part.finish == Finish::Solid;
            let Some(path) = self.path(&patch.shape).filter(|_| glows == glowing) else { continue };
            let colour = faded(self.palette.colour(patch.tone), patch.opacity);
            if glows {
                let bleed = solid_paint(Shader::SolidColor(faded(colour, 0.25)));
                let stroke = round_stroke(self.side * INNER_LINE * 1.4);
                self.pixmap.stroke_path(&path, &bleed, &stroke, Transform::identity(), Some(cover));
            }
            self.fill(&path, Shader::SolidColor(colour), Some(cover));
        }
    }

    /// Tints the edge of a part that a copy of it, moved by `offset`, leaves uncovered.
    fn crescent(&mut self, paths: &[Path], cover: &Mask, area: Bounds, offset: Vec2, tint: Color) {
        let mut edge = self.cover(paths, offset);
        for (moved, &covered) in edge.data_mut().iter_mut().zip(cover.data()) {
            *moved = covered.saturating_sub(*moved);
        }
        self.fill_area(area, 1.0, Shader::SolidColor(tint), Some(&edge));
    }

    fn shed_light(&mut self, area: Bounds, glow: Color) {
        let radius = area.size().min_element() / 2.0;
        let reach = radius + (radius * 2.0).min(self.side * LIGHT_REACH);
        let centre = point(area.centre());
        let stops = [(0.0, 0.7), (0.5, 0.25), (1.0, 0.0)];
        let stops = stops.map(|(at, opacity)| GradientStop::new(at, faded(glow, opacity))).to_vec();
        let pad = SpreadMode::Pad;
        let identity = Transform::identity();
        if let Some(light) = RadialGradient::new(centre, 0.0, centre, reach, stops, pad, identity) {
            self.fill_area(area, reach - radius, light, None);
        }
    }

    fn cover(&self, paths: &[Path], offset: Vec2) -> Mask {
        let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height()).expect("not empty");
        let shift = Transform::from_translate(offset.x, offset.y);
        for path in paths {
            mask.fill_path(path, FillRule::Winding, true, shift);
        }
        mask
    }

    fn fill_area(&mut self, area: Bounds, margin: f32, shader: Shader, clip: Option<&Mask>) {
        let min = (area.min - margin).floor();
        let max = (area.max + margin).ceil();
        if let Some(rect) = Rect::from_ltrb(min.x, min.y, max.x, max.y) {
            let paint = Paint { shader, anti_alias: false, ..Paint::default() };
            self.pixmap.fill_rect(rect, &paint, Transform::identity(), clip);
        }
    }

    fn fill(&mut self, path: &Path, shader: Shader, clip: Option<&Mask>) {
        let paint = solid_paint(shader);
        self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), clip);
    }

    fn stroke(&mut self, paths: &[Path], colour: Color, reach_px: f32) {
        let paint = solid_paint(Shader::SolidColor(colour));
        let stroke = round_stroke(reach_px);
        for path in paths {
            self.pixmap.stroke_path(path, &paint, &stroke, Transform::identity(), None);
        }
    }

    fn area_of(&self, part: &Part) -> Bounds {
        let bounds = Bounds::of(&part.shapes);
        let [a, b] = [bounds.min, bounds.max].map(|corner| self.to_pixels.transform_point2(corner));
        Bounds { min: a.min(b), max: a.max(b) }
    }

    fn paths(&self, part: &Part) -> Vec<Path> {
        part.shapes.iter().filter_map(|shape| self.path(shape)).collect()
    }

    fn path(&self, shape: &Shape) -> Option<Path> {
        let mut points = shape.0.iter().map(|&point| self.to_pixels.transform_point2(point));
        let mut builder = PathBuilder::new();
        let first = points.next()?;
        builder.move_to(first.x, first.y);
        points.for_each(|point| builder.line_to(point.x, point.y));
        builder.close();
        builder.finish()
    }
}

fn point(at: Vec2) -> Point {
    Point::from_xy(at.x, at.y)
}

fn solid_paint(shader: Shader) -> Paint {
    Paint { shader, anti_alias: true, ..Paint::default() }
}

fn round_stroke(reach_px: f32) -> Stroke {
    Stroke { width: reach_px * 2.0, line_join: LineJoin::Round, ..Stroke::default() }
}

fn downward(area: Bounds, top: Color, bottom: Color) -> Shader<'static> {
    let stops = vec![GradientStop::new(0.0, top), GradientStop::new(1.0, bottom)];
    let from = point(area.min);
    let to = point(vec2(area.min.x, area.max.y));
    LinearGradient::new(from, to, stops, SpreadMode::Pad, Transform::identity())
        .unwrap_or(Shader::SolidColor(top))
}

/// Puts a blurred copy of the silhouette behind it, in the colour of its glow.
fn add_halo(image: &mut Image, glow: Color) {
    let side = image.width as usize;
    let radius = (side as f32 * HALO).ceil() as usize;
    let mut haze: Vec<f32> = image.pixels.chunks(4).map(|pixel| f32::from(pixel[3])).collect();
    for _ in 0..4 {
        haze = blur_rows_and_transpose(&haze, side, radius);
    }
    let tint = [glow.red(), glow.green(), glow.blue(), 1.0];
    for (pixel, haze) in image.pixels.chunks_mut(4).zip(haze) {
        let showing = haze * HALO_OPACITY * (1.0 - f32::from(pixel[3]) / 255.0);
        for (channel, tint) in pixel.iter_mut().zip(tint) {
            *channel = channel.saturating_add((showing * tint) as u8);
        }
    }
}

fn blur_rows_and_transpose(square: &[f32], side: usize, radius: usize) -> Vec<f32> {
    let mut blurred = vec![0.0; square.len()];
    for (y, row) in square.chunks(side).enumerate() {
        let mut window: f32 = row.iter().take(radius).sum();
        for x in 0..side {
            window += row.get(x + radius).unwrap_or(&0.0);
            blurred[x * side + y] = window / (2 * radius + 1) as f32;
            window -= x.checked_sub(radius).map_or(0.0, |leaving| row[leaving]);
        }
    }
    blurred
}
