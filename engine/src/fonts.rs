use std::sync::Arc;

use cosmic_text::fontdb::Source;
use cosmic_text::{Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, Weight};
use egui::epaint::text::{
    FallbackRequest, FontData, FontInsert, FontPriority, FontProvider, InsertFontFamily,
};
use parking_lot::Mutex;

use crate::Image;

/// A line is cut off here, which is wider than any screen needs.
const MAX_LINE_PX: f32 = 3000.0;
const LINE_HEIGHT: f32 = 1.35;

/// An embedded typeface. The system's fonts supply the letters that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    Body,
    Bold,
    /// A serif, for titles.
    Display,
}

impl Face {
    pub(crate) const ALL: [Self; 3] = [Self::Body, Self::Bold, Self::Display];

    /// The face's name in egui.
    pub fn family(self) -> egui::FontFamily {
        match self {
            Self::Body => egui::FontFamily::Proportional,
            Self::Bold => egui::FontFamily::Name("bold".into()),
            Self::Display => egui::FontFamily::Name("display".into()),
        }
    }

    fn bytes(self) -> &'static [u8] {
        match self {
            Self::Body => include_bytes!("../fonts/Cabin-Medium.otf"),
            Self::Bold => include_bytes!("../fonts/Cabin-Bold.otf"),
            Self::Display => include_bytes!("../fonts/Vollkorn-Bold.ttf"),
        }
    }

    fn attrs(self) -> Attrs<'static> {
        let (family, weight) = match self {
            Self::Body => ("Cabin", Weight::MEDIUM),
            Self::Bold => ("Cabin", Weight::BOLD),
            Self::Display => ("Vollkorn", Weight::BOLD),
        };
        Attrs::new().family(Family::Name(family)).weight(weight)
    }
}

/// Shapes and draws text for the canvas, and gives egui the same fonts.
pub struct Fonts {
    system: Mutex<FontSystem>,
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl Fonts {
    pub fn new() -> Self {
        let embedded = Face::ALL.map(|face| Source::Binary(Arc::new(face.bytes())));
        Self { system: Mutex::new(FontSystem::new_with_fonts(embedded)) }
    }

    /// White letters with a dark edge, which keeps them legible over any scene.
    pub fn draw_line(&self, text: &str, face: Face, size_px: u32) -> Image {
        let mut system = self.system.lock();
        let mut buffer = shape(&mut system, text, face, size_px as f32);
        let width = buffer.layout_runs().next().map_or(0.0, |run| run.line_w).min(MAX_LINE_PX);
        let edge_px = size_px.div_ceil(16).min(3);
        let margin = edge_px + 1;
        let height = (size_px as f32 * LINE_HEIGHT).ceil() as u32;
        let mut letters = Image::clear(width.ceil() as u32 + 2 * margin, height + 2 * margin);
        let white = Color::rgb(255, 255, 255);
        buffer.draw(&mut system, &mut SwashCache::new(), white, |x, y, _, _, colour| {
            let (x, y) = ((x + margin as i32) as u32, (y + margin as i32) as u32);
            if x < letters.width && y < letters.height && colour.a() > letters.get(x, y)[3] {
                let covered = |channel| (u16::from(channel) * u16::from(colour.a()) / 255) as u8;
                letters.set(x, y, [colour.r(), colour.g(), colour.b(), 255].map(covered));
            }
        });
        with_dark_edge(&letters, edge_px)
    }
}

/// Lays `text` out as one line, whatever it holds.
fn shape(system: &mut FontSystem, text: &str, face: Face, size_px: f32) -> Buffer {
    let mut buffer = Buffer::new_empty(Metrics::relative(size_px, LINE_HEIGHT));
    buffer.set_text(&text.replace(char::is_control, " "), &face.attrs(), Shaping::Advanced, None);
    buffer.shape_until_scroll(system, false);
    buffer
}

fn with_dark_edge(letters: &Image, edge_px: u32) -> Image {
    let near = |at: u32, side: u32| at.saturating_sub(edge_px)..(at + edge_px + 1).min(side);
    let widened = Image::from_fn(letters.width, letters.height, |x, y| {
        [near(x, letters.width).map(|x| letters.get(x, y)[3]).max().unwrap_or(0); 4]
    });
    Image::from_fn(letters.width, letters.height, |x, y| {
        let edge = near(y, letters.height).map(|y| widened.get(x, y)[3]).max().unwrap_or(0);
        let [red, green, blue, alpha] = letters.get(x, y);
        [red, green, blue, alpha.max(edge / 3 * 2)]
    })
}

impl FontProvider for Fonts {
    fn fonts_for_family(&self, family: &egui::FontFamily) -> Vec<FontInsert> {
        let face = Face::ALL.into_iter().find(|face| face.family() == *family);
        let face = face.unwrap_or(Face::Body);
        vec![font_insert(&format!("{face:?}"), FontData::from_static(face.bytes()), family)]
    }

    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let mut system = self.system.lock();
        let buffer = shape(&mut system, request.cluster, Face::Body, 16.0);
        let glyph = buffer.layout_runs().next()?.glyphs.iter().find(|glyph| glyph.glyph_id != 0)?;
        let index = system.db().face(glyph.font_id)?.index;
        let font = system.get_font(glyph.font_id, glyph.font_weight)?;
        let data = FontData::from_blob(Arc::new(SystemFont(font)), index);
        Some(font_insert(&format!("system {}", glyph.font_id), data, request.family))
    }
}

/// Lends a mapped font file to egui without copying it.
struct SystemFont(Arc<cosmic_text::Font>);

impl AsRef<[u8]> for SystemFont {
    fn as_ref(&self) -> &[u8] {
        self.0.data()
    }
}

fn font_insert(name: &str, data: FontData, family: &egui::FontFamily) -> FontInsert {
    let family = InsertFontFamily { family: family.clone(), priority: FontPriority::Lowest };
    FontInsert::new(name, data, vec![family])
}
