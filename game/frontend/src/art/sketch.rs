//! Draws small pictures from curves, for the atlas.

use std::hash::Hash;

use glam::{Vec2, vec2};
use gloam_engine::{Canvas, Colour, Image, Sprite};
use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder,
    Pixmap, Point, Rect, Shader, SpreadMode, Stroke, Transform,
};

/// A sketch's coordinates run from 0 to this, in both directions.
const SIDE: f32 = 100.0;
const INK: Colour = Colour::hex(0x120c1e);

/// Returns a cached picture. `draw` is given the number of texels for each unit of the canvas.
pub fn picture(
    canvas: &mut Canvas<'_>,
    key: impl Hash,
    draw: impl FnOnce(f32) -> Image + Send + 'static,
) -> Sprite {
    posed_picture(canvas, key, (), draw)
}

/// Like [`picture`], for a subject that changes its pose. The last pose shows until the next is
/// drawn.
pub fn posed_picture(
    canvas: &mut Canvas<'_>,
    subject: impl Hash,
    pose: impl Hash,
    draw: impl FnOnce(f32) -> Image + Send + 'static,
) -> Sprite {
    // The detail changes in steps, so that resizing the window does not redraw everything in every
    // frame.
    let half_texels = (canvas.pixels_per_unit() * 2.0).ceil().clamp(3.0, 8.0) as u8;
    canvas.sprite(subject, (pose, half_texels), move || draw(f32::from(half_texels) / 2.0))
}

/// Colours at the top and the bottom of a shape.
#[derive(Clone, Copy)]
pub struct Gradient(pub Colour, pub Colour);

impl Gradient {
    /// Lit from above.
    pub fn shaded(colour: Colour) -> Self {
        Self(colour.mix(Colour::WHITE, 0.12), colour.shaded(0.55))
    }
}

impl From<Colour> for Gradient {
    fn from(colour: Colour) -> Self {
        Self(colour, colour)
    }
}

pub struct Sketch {
    pixmap: Pixmap,
    transform: Transform,
    ink_width: f32,
    silhouette: Option<Colour>,
}

impl Sketch {
    pub fn new(side_texels: f32) -> Self {
        let side = side_texels.ceil().clamp(1.0, 1024.0);
        let pixmap = Pixmap::new(side as u32, side as u32).expect("the size is in range");
        let transform = Transform::from_scale(side / SIDE, side / SIDE);
        Self { pixmap, transform, ink_width: 0.0, silhouette: None }
    }

    /// Shrinks what follows toward the middle of the bottom edge, which leaves room around it.
    pub fn shrink(&mut self, share: f32) {
        let room = SIDE * (1.0 - share);
        self.transform = self.transform.pre_translate(room / 2.0, room).pre_scale(share, share);
    }

    /// Gives the following shapes a dark outline, or none at 0.
    pub fn ink(&mut self, width: f32) {
        self.ink_width = width;
    }

    /// Draws shapes that have no outline, and then restores the outline's width.
    pub fn without_ink(&mut self, draw: impl FnOnce(&mut Self)) {
        let ink_width = std::mem::take(&mut self.ink_width);
        draw(self);
        self.ink_width = ink_width;
    }

    /// Fills the following shapes with this colour, whatever they ask for.
    pub fn silhouette(&mut self, colour: Colour) {
        self.silhouette = Some(colour);
    }

    /// Draws a whole sketch within this one, around `centre` and at `share` of its size.
    pub fn inset(&mut self, (x, y): (f32, f32), share: f32, draw: impl FnOnce(&mut Self)) {
        let Self { transform, ink_width, .. } = *self;
        let half = SIDE * share / 2.0;
        self.transform = transform.pre_translate(x - half, y - half).pre_scale(share, share);
        // The outline shrinks less than the shapes do, so that a small one keeps a visible edge.
        self.ink_width = ink_width / share.sqrt();
        draw(self);
        self.transform = transform;
        self.ink_width = ink_width;
    }

    /// The edge of an oval, `width` thick.
    pub fn ring(
        &mut self,
        (x, y): (f32, f32),
        (rx, ry): (f32, f32),
        width: f32,
        fill: impl Into<Gradient>,
    ) {
        let oval = Rect::from_ltrb(x - rx, y - ry, x + rx, y + ry).and_then(PathBuilder::from_oval);
        self.fill(oval.and_then(|path| path.stroke(&pen(width), 2.0)), fill.into());
    }

    /// A polygon with equal sides, and a corner at the top.
    pub fn regular(
        &mut self,
        centre: (f32, f32),
        corners: u8,
        radius: f32,
        fill: impl Into<Gradient>,
    ) {
        let to_side = radius * (std::f32::consts::PI / f32::from(corners)).cos();
        self.star(centre, corners, (radius, to_side), fill);
    }

    pub fn oval(&mut self, (x, y): (f32, f32), (rx, ry): (f32, f32), fill: impl Into<Gradient>) {
        let bounds = Rect::from_ltrb(x - rx, y - ry, x + rx, y + ry);
        self.fill(bounds.and_then(PathBuilder::from_oval), fill.into());
    }

    pub fn dot(&mut self, centre: (f32, f32), radius: f32, fill: impl Into<Gradient>) {
        self.oval(centre, (radius, radius), fill);
    }

    pub fn polygon(&mut self, corners: &[(f32, f32)], fill: impl Into<Gradient>) {
        let mut path = PathBuilder::new();
        path.move_to(corners[0].0, corners[0].1);
        corners[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
        path.close();
        self.fill(path.finish(), fill.into());
    }

    /// A polygon with every corner rounded away. Give a corner twice to keep it sharp.
    pub fn blob(&mut self, corners: &[(f32, f32)], fill: impl Into<Gradient>) {
        let after =
            |i: usize| Vec2::from(corners[i]).midpoint(corners[(i + 1) % corners.len()].into());
        let mut path = PathBuilder::new();
        let start = after(corners.len() - 1);
        path.move_to(start.x, start.y);
        for (i, &(x, y)) in corners.iter().enumerate() {
            path.quad_to(x, y, after(i).x, after(i).y);
        }
        path.close();
        self.fill(path.finish(), fill.into());
    }

    /// A pointed leaf from `root` to `tip`, bent toward `bend`.
    pub fn leaf(
        &mut self,
        [root, bend, tip]: [(f32, f32); 3],
        width: f32,
        fill: impl Into<Gradient>,
    ) {
        let side = (Vec2::from(tip) - Vec2::from(root)).perp().normalize_or_zero() * width;
        let mut path = PathBuilder::new();
        path.move_to(root.0, root.1);
        path.quad_to(bend.0 + side.x, bend.1 + side.y, tip.0, tip.1);
        path.quad_to(bend.0 - side.x, bend.1 - side.y, root.0, root.1);
        path.close();
        self.fill(path.finish(), fill.into());
    }

    /// A stroke from the first point to the last, bent toward the middle one.
    pub fn curve(
        &mut self,
        [from, bend, to]: [(f32, f32); 3],
        width: f32,
        fill: impl Into<Gradient>,
    ) {
        let mut path = PathBuilder::new();
        path.move_to(from.0, from.1);
        path.quad_to(bend.0, bend.1, to.0, to.1);
        self.fill(path.finish().and_then(|path| path.stroke(&pen(width), 2.0)), fill.into());
    }

    pub fn line(
        &mut self,
        from: (f32, f32),
        to: (f32, f32),
        width: f32,
        fill: impl Into<Gradient>,
    ) {
        self.curve([from, Vec2::from(from).midpoint(to.into()).into(), to], width, fill);
    }

    /// A star or a cog: `points` tips at the outer radius, with dips to the inner one between.
    pub fn star(
        &mut self,
        centre: (f32, f32),
        points: u8,
        (outer, inner): (f32, f32),
        fill: impl Into<Gradient>,
    ) {
        let corner = |i: u8| {
            let turn = Vec2::from_angle(f32::from(i) * std::f32::consts::PI / f32::from(points));
            let radius = if i.is_multiple_of(2) { outer } else { inner };
            (Vec2::from(centre) + turn.rotate(vec2(0.0, -radius))).into()
        };
        self.polygon(&(0..points * 2).map(corner).collect::<Vec<_>>(), fill);
    }

    pub fn finish(self) -> Image {
        Image {
            width: self.pixmap.width(),
            height: self.pixmap.height(),
            pixels: self.pixmap.take(),
        }
    }

    fn fill(&mut self, path: Option<Path>, fill: Gradient) {
        let Some(path) = path else { return };
        let Gradient(top, bottom) = self.silhouette.map_or(fill, Gradient::from);
        if self.ink_width > 0.0 {
            let paint = Paint { shader: Shader::SolidColor(straight(INK)), ..Paint::default() };
            self.pixmap.stroke_path(
                &path,
                &paint,
                &pen(self.ink_width * 2.0),
                self.transform,
                None,
            );
        }
        let gradient = LinearGradient::new(
            Point::from_xy(0.0, path.bounds().top()),
            Point::from_xy(0.0, path.bounds().bottom()),
            vec![GradientStop::new(0.0, straight(top)), GradientStop::new(1.0, straight(bottom))],
            SpreadMode::Pad,
            Transform::identity(),
        );
        let Some(shader) = gradient else { return };
        let paint = Paint { shader, ..Paint::default() };
        self.pixmap.fill_path(&path, &paint, FillRule::Winding, self.transform, None);
    }
}

fn pen(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

fn straight(Colour([red, green, blue, alpha]): Colour) -> Color {
    let channel = |value: f32| (value / alpha.max(1e-3) * 255.0) as u8;
    Color::from_rgba8(channel(red), channel(green), channel(blue), (alpha * 255.0) as u8)
}
