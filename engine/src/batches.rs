//! Splits a layer's quads into draw calls.
//!
//! Shapes cover most of a layer's pixels, and a software renderer draws them twice as fast with a
//! shader that never reads the atlas.

use std::ops::Range;

use crate::Quad;

/// The most batches of plain shapes, each of which costs up to two more draw calls.
const MAX_PLAIN_BATCHES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Batch {
    pub quads: Range<u32>,
    /// Whether none of the batch's quads has a picture.
    pub is_plain: bool,
}

/// Splits quads into batches, keeping their order. The runs of plain shapes with the largest area
/// get batches of their own.
pub(crate) fn split(quads: &[Quad]) -> Vec<Batch> {
    let mut runs = Vec::new();
    let mut end = 0;
    for run in quads.chunk_by(|a, b| a.is_plain() == b.is_plain()) {
        let start = end;
        end += run.len() as u32;
        if run[0].is_plain() {
            let area: f32 = run.iter().map(|quad| quad.size().element_product()).sum();
            runs.push((start..end, area));
        }
    }
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    runs.truncate(MAX_PLAIN_BATCHES);
    runs.sort_by_key(|(run, _)| run.start);

    let mut batches = Vec::new();
    let mut next = 0;
    for (run, _) in runs {
        batches.push(Batch { quads: next..run.start, is_plain: false });
        next = run.end;
        batches.push(Batch { quads: run, is_plain: true });
    }
    batches.push(Batch { quads: next..end, is_plain: false });
    batches.retain(|batch| !batch.quads.is_empty());
    batches
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::{Colour, Sprite};

    #[test]
    fn the_two_largest_runs_of_shapes_are_drawn_apart_and_in_order() {
        let shape = |radius| Quad::circle(Vec2::ZERO, radius, Colour::WHITE);
        let picture = Quad::sprite(Sprite::default(), Vec2::ZERO, Vec2::ONE);
        let quads = [shape(5.0), picture, shape(3.0), picture, shape(1.0), shape(9.0), picture];
        let expected = [(0..1, true), (1..4, false), (4..6, true), (6..7, false)];
        assert_eq!(split(&quads), expected.map(|(quads, is_plain)| Batch { quads, is_plain }));
    }
}
