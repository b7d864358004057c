//! Many species on one picture, made without a GPU.

use gloam_engine::{Face, Fonts, Image};
use gloam_rules::taming::Species;

use super::{Pose, glow, picture};
use crate::art::sheet::lay_over;

const SIDE_PX: u32 = 240;
const CELL_HEIGHT_PX: u32 = SIDE_PX + 56;
const DUSK: [u8; 3] = [0x15, 0x11, 0x26];

/// Each species' portrait over its name, element and rarity, in rows.
pub fn contact_sheet(species: &[Species]) -> Image {
    let count = species.len().max(1) as u32;
    let columns = count.min(count.isqrt().max(6));
    let size = (columns * SIDE_PX, count.div_ceil(columns) * CELL_HEIGHT_PX);
    let fonts = Fonts::new();
    let mut sheet = Image::clear(size.0, size.1);
    for index in 0..columns * count.div_ceil(columns) {
        let cell = cell(species.get(index as usize), &fonts);
        lay_over(&mut sheet, &cell, index % columns * SIDE_PX, index / columns * CELL_HEIGHT_PX);
    }
    sheet
}

fn cell(species: Option<&Species>, fonts: &Fonts) -> Image {
    let light = species.map_or(DUSK, glow);
    let mut cell = Image::from_fn(SIDE_PX, CELL_HEIGHT_PX, |x, y| {
        let from_middle = (x as f32 / SIDE_PX as f32 - 0.5).hypot(y as f32 / SIDE_PX as f32 - 0.58);
        let lit = 0.2 * (1.0 - from_middle * 2.0).max(0.0);
        let [red, green, blue] = [0, 1, 2].map(|i| DUSK[i] + (f32::from(light[i]) * lit) as u8);
        [red, green, blue, 255]
    });
    let Some(species) = species else { return cell };
    lay_over(&mut cell, &picture(species, SIDE_PX, Pose::Stand), 0, 0);
    let kind = format!("{}, rarity {}", species.element.name(), species.rarity);
    for (text, face, size_px, y) in
        [(&species.name, Face::Display, 22, SIDE_PX - 8), (&kind, Face::Body, 15, SIDE_PX + 22)]
    {
        let line = fonts.draw_line(text, face, size_px);
        lay_over(&mut cell, &line, SIDE_PX.saturating_sub(line.width) / 2, y);
    }
    cell
}
