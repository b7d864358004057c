//! Many small pictures on one, each over its name, made without a GPU.

use gloam_engine::{Colour, Face, Fonts, Image};

const DUSK: Colour = Colour::hex(0x151126);
const CAPTION_HEIGHT_PX: u32 = 24;

pub struct SheetCell {
    pub picture: Image,
    pub title: String,
    /// The colour of the glow behind the picture.
    pub light: Colour,
}

/// Lays the cells out in rows, each in a square of `side_px`.
pub fn lay_out(cells: &[SheetCell], side_px: u32, columns: u32) -> Image {
    let rows = (cells.len() as u32).div_ceil(columns).max(1);
    let row_height = side_px + CAPTION_HEIGHT_PX;
    let mut sheet = Image::from_fn(columns * side_px, rows * row_height, |_, _| bytes(DUSK));
    let fonts = Fonts::new();
    for (index, cell) in (0..).zip(cells) {
        let left = index % columns * side_px;
        let top = index / columns * row_height;
        let margin = |width: u32| side_px.saturating_sub(width) / 2;
        lay_over(&mut sheet, &glow(cell.light, side_px), left, top);
        let inset = margin(cell.picture.width);
        lay_over(&mut sheet, &cell.picture, left + inset, top + inset);
        let caption = fonts.draw_line(&cell.title, Face::Bold, 15);
        lay_over(&mut sheet, &caption, left + margin(caption.width), top + side_px - 6);
    }
    sheet
}

fn glow(light: Colour, side_px: u32) -> Image {
    Image::from_fn(side_px, side_px, |x, y| {
        let from_middle = (x as f32 / side_px as f32 - 0.5).hypot(y as f32 / side_px as f32 - 0.5);
        bytes(light.faded(0.25 * (1.0 - from_middle * 2.0).max(0.0)))
    })
}

fn bytes(colour: Colour) -> [u8; 4] {
    colour.0.map(|channel| (channel * 255.0).round() as u8)
}

/// Blends `above` onto `below`, cutting off what does not fit.
pub fn lay_over(below: &mut Image, above: &Image, left: u32, top: u32) {
    for y in 0..above.height.min(below.height - top) {
        for x in 0..above.width.min(below.width - left) {
            let old = below.get(left + x, top + y);
            let new = above.get(x, y);
            let showing = |channel: u8| (u16::from(channel) * u16::from(255 - new[3]) / 255) as u8;
            below.set(
                left + x,
                top + y,
                [0, 1, 2, 3].map(|i| new[i].saturating_add(showing(old[i]))),
            );
        }
    }
}
