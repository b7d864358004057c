//! Closed outlines, kept as polygons fine enough to look curved.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use glam::{Affine2, Vec2, Vec3, vec2};

const STEPS_PER_CURVE: usize = 8;
const STEPS_PER_CIRCLE: usize = 40;

#[derive(Clone, Debug)]
pub struct Shape(pub Vec<Vec2>);

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub fn of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Self {
        let empty = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        let points = shapes.into_iter().flat_map(|shape| &shape.0);
        points.fold(empty, |all, &point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }
}

impl Shape {
    pub fn moved(mut self, transform: Affine2) -> Self {
        for point in &mut self.0 {
            *point = transform.transform_point2(*point);
        }
        self
    }

    /// Turned anticlockwise about its own middle.
    pub fn tilted(self, radians: f32) -> Self {
        let centre = Bounds::of([&self]).centre();
        let turn = Affine2::from_angle_translation(radians, centre);
        self.moved(turn * Affine2::from_translation(-centre))
    }
}

pub fn oval(x: f32, y: f32, half_width: f32, half_height: f32) -> Shape {
    let point = |step| {
        let direction = Vec2::from_angle(TAU * step as f32 / STEPS_PER_CIRCLE as f32);
        vec2(x, y) + direction * vec2(half_width, half_height)
    };
    Shape((0..STEPS_PER_CIRCLE).map(point).collect())
}

pub fn disc(x: f32, y: f32, radius: f32) -> Shape {
    oval(x, y, radius, radius)
}

pub fn polygon(corners: &[(f32, f32)]) -> Shape {
    Shape(corners.iter().copied().map(Vec2::from).collect())
}

/// A smooth loop through the points. One that is given twice in a row is a sharp corner.
pub fn curve(points: &[(f32, f32)]) -> Shape {
    let at = |index: usize| Vec2::from(points[index % points.len()]);
    let spans = (0..points.len()).map(|first| [0, 1, 2, 3].map(|offset| at(first + offset)));
    Shape(spans.filter(|span| span[1] != span[2]).flat_map(catmull_rom).collect())
}

/// A polygon with its corners worn off, like a boulder.
pub fn boulder(corners: &[(f32, f32)]) -> Shape {
    let mut points = polygon(corners).0;
    for wear in [0.18, 0.25, 0.25] {
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        points = edges.flat_map(|(a, b)| [a.lerp(*b, wear), a.lerp(*b, 1.0 - wear)]).collect();
    }
    Shape(points)
}

/// A rounded limb along a smooth spine of `(x, y, radius)`.
pub fn tube(spine: &[(f32, f32, f32)]) -> Shape {
    let last = spine.len() - 1;
    let at = |index: usize| Vec3::from(spine[index.min(last)]);
    let spans = (0..last).map(|i| [at(i.saturating_sub(1)), at(i), at(i + 1), at(i + 2)]);
    let mut rings: Vec<Vec3> = spans.flat_map(catmull_rom).collect();
    rings.push(at(last));
    let mut outline = side_and_cap(&rings);
    rings.reverse();
    outline.extend(side_and_cap(&rings));
    Shape(outline)
}

/// Pointed at both ends, and widest nearer to the tip.
pub fn leaf(root: (f32, f32), tip: (f32, f32), half_width: f32) -> Shape {
    let along = Vec2::from(tip) - Vec2::from(root);
    let side = along.perp().normalize_or_zero() * half_width;
    let widest = Vec2::from(root) + along * 0.55;
    curve(&[root, root, (widest + side).into(), tip, tip, (widest - side).into()])
}

/// A four-pointed glint.
pub fn sparkle(x: f32, y: f32, radius: f32) -> Shape {
    let point = |step: usize| {
        let reach = if step.is_multiple_of(2) { radius } else { radius * 0.3 };
        vec2(x, y) + Vec2::from_angle(TAU * step as f32 / 8.0) * reach
    };
    Shape((0..8).map(point).collect())
}

/// The left side of a tube, then the half circle around its end.
fn side_and_cap(rings: &[Vec3]) -> Vec<Vec2> {
    let last = rings.len() - 1;
    let left_of = |index: usize| {
        let along = rings[(index + 1).min(last)] - rings[index.saturating_sub(1)];
        along.truncate().normalize_or_zero().perp() * rings[index].z.max(0.0)
    };
    let side = (0..=last).map(|index| rings[index].truncate() + left_of(index));
    let cap = (1..STEPS_PER_CURVE * 2).map(|step| {
        let turn = Vec2::from_angle(-PI * step as f32 / (STEPS_PER_CURVE * 2) as f32);
        rings[last].truncate() + turn.rotate(left_of(last))
    });
    side.chain(cap).collect()
}

/// Samples the curve from the second point up to the third.
fn catmull_rom<P>([before, from, to, after]: [P; 4]) -> impl Iterator<Item = P>
where
    P: Copy + Add<Output = P> + Sub<Output = P> + Mul<f32, Output = P>,
{
    let leaving = (to - before) * 0.55;
    let arriving = (after - from) * 0.55;
    (0..STEPS_PER_CURVE).map(move |step| {
        let t = step as f32 / STEPS_PER_CURVE as f32;
        let eased = from + (to - from) * (t * t * (3.0 - 2.0 * t));
        eased + leaving * (t * (1.0 - t) * (1.0 - t)) - arriving * (t * t * (1.0 - t))
    })
}
