//! Many species on one picture, made without a GPU.

use gloam_engine::{Face, Fonts, Image};
use gloam_rules::taming::{Content, Species};

use super::{MonsterLook, Pose, glow, picture};
use crate::art::sheet::lay_over;

const SIDE_PX: u32 = 240;
const CELL_HEIGHT_PX: u32 = SIDE_PX + 56;
const DUSK: [u8; 3] = [0x15, 0x11, 0x26];

/// One picture on a sheet.
struct Cell<'a> {
    species: &'a Species,
    has_rare_colouring: bool,
    caption: String,
}

/// Each species' portrait over its name, element and rarity, in rows.
pub fn contact_sheet(species: &[Species]) -> Image {
    catalogue(species, false)
}

/// A contact sheet of monsters with the rare colouring.
pub fn rare_colouring_sheet(species: &[Species]) -> Image {
    catalogue(species, true)
}

fn catalogue(species: &[Species], has_rare_colouring: bool) -> Image {
    let cell = |species| Some(Cell { species, has_rare_colouring, caption: kind_of(species) });
    let count = species.len().max(1);
    sheet(&Vec::from_iter(species.iter().map(cell)), count.min(count.isqrt().max(6)))
}

fn kind_of(species: &Species) -> String {
    format!("{}, rarity {}", species.element.name(), species.rarity)
}

/// Each of these first forms, followed by all that it can become and what that takes.
pub fn evolution_sheet(first_forms: &[&Species], content: &Content) -> Image {
    const COLUMNS: usize = 8;
    let mut cells = Vec::new();
    for first in first_forms {
        let is_of_line =
            |form: &&Species| content.forms_of(&form.key).any(|own| own.key == first.key);
        let line = Vec::from_iter(content.species.iter().filter(is_of_line));
        if cells.len() % COLUMNS + line.len() > COLUMNS {
            cells.resize_with(cells.len().next_multiple_of(COLUMNS), || None);
        }
        for species in line {
            let caption = how_reached(species, content);
            cells.push(Some(Cell { species, has_rare_colouring: false, caption }));
        }
    }
    sheet(&cells, COLUMNS)
}

fn how_reached(form: &Species, content: &Content) -> String {
    let Some(evolution) = &form.evolves_from else { return "First form".to_owned() };
    match evolution.material.as_ref().and_then(|key| content.item_of(key)) {
        Some(material) => format!("Level {}, {}", evolution.level, material.name),
        None => format!("Level {}", evolution.level),
    }
}

fn sheet(cells: &[Option<Cell>], columns: usize) -> Image {
    let rows = cells.len().max(1).div_ceil(columns);
    let fonts = Fonts::new();
    let mut sheet = Image::clear(columns as u32 * SIDE_PX, rows as u32 * CELL_HEIGHT_PX);
    for index in 0..columns * rows {
        let cell = draw_cell(cells.get(index).and_then(Option::as_ref), &fonts);
        let left = (index % columns) as u32 * SIDE_PX;
        let top = (index / columns) as u32 * CELL_HEIGHT_PX;
        lay_over(&mut sheet, &cell, left, top);
    }
    sheet
}

fn draw_cell(subject: Option<&Cell>, fonts: &Fonts) -> Image {
    let look = subject.map(|cell| MonsterLook::new(cell.species, cell.has_rare_colouring));
    let light = look.map_or(DUSK, glow);
    let mut cell = Image::from_fn(SIDE_PX, CELL_HEIGHT_PX, |x, y| {
        let from_middle = (x as f32 / SIDE_PX as f32 - 0.5).hypot(y as f32 / SIDE_PX as f32 - 0.58);
        let lit = 0.2 * (1.0 - from_middle * 2.0).max(0.0);
        let [red, green, blue] = [0, 1, 2].map(|i| DUSK[i] + (f32::from(light[i]) * lit) as u8);
        [red, green, blue, 255]
    });
    let (Some(Cell { species, caption, .. }), Some(look)) = (subject, look) else { return cell };
    lay_over(&mut cell, &picture(look, SIDE_PX, Pose::Stand), 0, 0);
    for (text, face, size_px, y) in
        [(&species.name, Face::Display, 22, SIDE_PX - 8), (caption, Face::Body, 15, SIDE_PX + 22)]
    {
        let line = fonts.draw_line(text, face, size_px);
        lay_over(&mut cell, &line, SIDE_PX.saturating_sub(line.width) / 2, y);
    }
    cell
}
