//! Text in any script. What no font on this machine can draw is spelled in Latin letters.

use std::collections::BTreeMap;
use std::sync::Arc;

use cosmic_text::fontdb::Source;
use cosmic_text::{
    Attrs, Buffer, Color, Family, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    SwashContent, Weight,
};
use egui::epaint::text::{
    FallbackRequest, FontData, FontInsert, FontPriority, FontProvider, GlyphBitmap,
    GlyphRasterizer, GlyphRasterizerRequest, InsertFontFamily, RasterizedGlyph,
};
use parking_lot::Mutex;

use crate::Image;

/// A line is cut off here, which is wider than any screen needs.
const MAX_LINE_PX: f32 = 3000.0;
/// Past this many glyphs, the cache is cleared.
const MAX_CACHED_GLYPHS: usize = 4096;
const LINE_HEIGHT: f32 = 1.35;
/// The longest spelling of one letter or emoji, so that its picture fits egui's atlas at any size
/// in use.
const MAX_SPELLING_CHARS: usize = 16;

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

    fn of_family(family: &egui::FontFamily) -> Self {
        Self::ALL.into_iter().find(|face| face.family() == *family).unwrap_or(Self::Body)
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
    /// Always lock `system` before this.
    glyphs: Mutex<SwashCache>,
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl Fonts {
    pub fn new() -> Self {
        let embedded = Face::ALL.map(|face| Source::Binary(Arc::new(face.bytes())));
        Self::of(FontSystem::new_with_fonts(embedded))
    }

    /// A copy of the fonts with its own lock, so that a thread that uses the copy never blocks this
    /// one.
    pub(crate) fn duplicate(&self) -> Self {
        let system = self.system.lock();
        Self::of(FontSystem::new_with_locale_and_db(system.locale().into(), system.db().clone()))
    }

    fn of(system: FontSystem) -> Self {
        Self { system: Mutex::new(system), glyphs: Mutex::new(SwashCache::new()) }
    }

    /// Makes these egui's only fonts.
    pub(crate) fn install(self: Arc<Self>, context: &egui::Context) {
        // egui warns of a family that only a provider knows.
        let families = Face::ALL.map(|face| (face.family(), Vec::new()));
        let mut definitions = egui::FontDefinitions::empty();
        definitions.families.extend(families);
        context.set_fonts(definitions);
        context.add_font_provider(self.clone());
        let rasterize = move |request: &GlyphRasterizerRequest<'_>| self.rasterize(request);
        context.add_glyph_rasterizer(GlyphRasterizer::new("canvas text", rasterize));
    }

    /// Draws white letters with a dark outline, which keeps them legible over any scene.
    pub fn draw_line(&self, text: &str, face: Face, size_px: u32) -> Image {
        let edge_px = size_px.div_ceil(16).min(3);
        with_dark_edge(self.draw_letters(text, face, size_px as f32, edge_px + 1).0, edge_px)
    }

    /// Draws the letters, and also returns the baseline's distance from the top.
    fn draw_letters(&self, text: &str, face: Face, size_px: f32, margin: u32) -> (Image, f32) {
        let mut system = self.system.lock();
        let mut cache = self.glyphs.lock();
        if cache.image_cache.len() > MAX_CACHED_GLYPHS {
            cache.image_cache.clear();
        }
        let mut buffer = shape_readably(&mut system, &mut cache, text, face, size_px);
        let run = buffer.layout_runs().next();
        let (width, baseline) = run.map_or((0.0, 0.0), |run| (run.line_w, run.line_y));
        let [width, height] = [width.min(MAX_LINE_PX), size_px * LINE_HEIGHT];
        let [width, height] = [width, height].map(|side| side.ceil() as u32 + 2 * margin);
        let mut letters = Image::clear(width, height);
        let white = Color::rgb(255, 255, 255);
        buffer.draw(&mut system, &mut cache, white, |x, y, _, _, colour| {
            let x = (x + margin as i32) as u32;
            let y = (y + margin as i32) as u32;
            if x < letters.width && y < letters.height && colour.a() > letters.get(x, y)[3] {
                let covered = |channel| (u16::from(channel) * u16::from(colour.a()) / 255) as u8;
                letters.set(x, y, [colour.r(), colour.g(), colour.b(), 255].map(covered));
            }
        });
        (letters, baseline + margin as f32)
    }

    /// Rasterises for egui what it has no font for: a Latin spelling, or an emoji in colour.
    fn rasterize(&self, request: &GlyphRasterizerRequest<'_>) -> Option<RasterizedGlyph> {
        if request.cluster.contains(|c: char| c.is_control() || c.is_whitespace()) {
            return None;
        }
        let face = Face::of_family(request.family);
        let (letters, baseline) = self.draw_letters(request.cluster, face, request.font_size_px, 0);
        let size = [letters.width as usize, letters.height as usize];
        let is_color = letters.pixels.chunks(4).any(|pixel| pixel != [pixel[3]; 4]);
        let image = egui::ColorImage::from_rgba_premultiplied(size, &letters.pixels);
        let bitmap = GlyphBitmap { image, offset_px: egui::vec2(0.0, -baseline.floor()), is_color };
        (letters.width > 0).then_some(RasterizedGlyph { bitmap, advance_px: letters.width as f32 })
    }
}

/// Like [`shape`], with each letter that would not show replaced by its spelling.
fn shape_readably(
    system: &mut FontSystem,
    cache: &mut SwashCache,
    text: &str,
    face: Face,
    size_px: f32,
) -> Buffer {
    let buffer = shape(system, text, face, size_px);
    let Some(run) = buffer.layout_runs().next().filter(|_| !text.is_ascii()) else { return buffer };
    let is_missing = |glyph: &&LayoutGlyph| {
        // A font may hold an emoji in a format that cannot be drawn here.
        let is_spelled =
            || !any_ascii::any_ascii(&run.text[glyph.start..glyph.end]).trim().is_empty();
        glyph.glyph_id == 0
            || (glyph.w > 0.0 && ink(system, cache, glyph).is_none() && is_spelled())
    };
    let missing = run.glyphs.iter().filter(is_missing).map(|glyph| (glyph.start, glyph.end));
    let missing = BTreeMap::from_iter(missing);
    if missing.is_empty() {
        return buffer;
    }
    let mut readable = String::new();
    let mut copied = 0;
    for (start, end) in missing {
        if let Some(before) = run.text.get(copied..start) {
            readable.extend([before, &spelling(&run.text[start..end])]);
            copied = end;
        }
    }
    shape(system, &(readable + &run.text[copied..]), face, size_px)
}

/// A Latin spelling such as `:fox:` or `Hua`, or else the code point.
fn spelling(cluster: &str) -> String {
    let mut spelling = any_ascii::any_ascii(cluster);
    spelling.truncate(MAX_SPELLING_CHARS);
    match cluster.chars().next() {
        Some(first) if spelling.is_empty() => format!("[{:04X}]", u32::from(first)),
        _ => spelling,
    }
}

/// The kind of picture that a glyph has, or `None` if it draws nothing.
fn ink(
    system: &mut FontSystem,
    cache: &mut SwashCache,
    glyph: &LayoutGlyph,
) -> Option<SwashContent> {
    let image = cache.get_image(system, glyph.physical((0.0, 0.0), 1.0).cache_key).as_ref()?;
    image.data.iter().any(|&byte| byte > 0).then_some(image.content)
}

/// Lays `text` out as one line, whatever it holds.
fn shape(system: &mut FontSystem, text: &str, face: Face, size_px: f32) -> Buffer {
    let mut buffer = Buffer::new_empty(Metrics::relative(size_px, LINE_HEIGHT));
    buffer.set_text(&text.replace(char::is_control, " "), &face.attrs(), Shaping::Advanced, None);
    buffer.shape_until_scroll(system, false);
    buffer
}

/// Adds a dark outline. The image is dilated as one long row, so the letters need a clear margin
/// that is wider than `edge_px`.
fn with_dark_edge(mut letters: Image, edge_px: u32) -> Image {
    let pixels = letters.pixels.as_chunks_mut::<4>().0;
    let mut edge: Vec<u8> = pixels.iter().map(|pixel| pixel[3]).collect();
    for stride in [1, letters.width as usize] {
        edge = widened(&edge, stride, edge_px as usize);
    }
    for (pixel, edge) in pixels.iter_mut().zip(edge) {
        pixel[3] = pixel[3].max(edge / 3 * 2);
    }
    letters
}

/// Each value becomes the greatest of those up to `steps` strides before and after it.
fn widened(values: &[u8], stride: usize, steps: usize) -> Vec<u8> {
    let mut widened = values.to_vec();
    let mut raise = |start: usize, others: &[u8]| {
        for (value, other) in widened[start..].iter_mut().zip(others) {
            *value = (*value).max(*other);
        }
    };
    for offset in (1..=steps).map(|step| step * stride) {
        raise(0, &values[offset..]);
        raise(offset, values);
    }
    widened
}

impl FontProvider for Fonts {
    fn fonts_for_family(&self, family: &egui::FontFamily) -> Vec<FontInsert> {
        let face = Face::of_family(family);
        vec![font_insert(&format!("{face:?}"), FontData::from_static(face.bytes()), family)]
    }

    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let mut system = self.system.lock();
        let buffer = shape(&mut system, request.cluster, Face::Body, 16.0);
        let glyph = buffer.layout_runs().next()?.glyphs.iter().find(|glyph| glyph.glyph_id != 0)?;
        // egui draws only outlines, so the rest is left to `rasterize`.
        let is_outline =
            ink(&mut system, &mut SwashCache::new(), glyph) == Some(SwashContent::Mask);
        if !is_outline && !request.cluster.starts_with(char::is_whitespace) {
            return None;
        }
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

#[cfg(test)]
mod tests {
    use cosmic_text::fontdb::Database;

    use super::*;

    /// As on a machine that has no fonts of its own.
    fn embedded_alone() -> Fonts {
        let mut fonts = Database::new();
        Face::ALL.into_iter().for_each(|face| fonts.load_font_data(face.bytes().to_vec()));
        Fonts::of(FontSystem::new_with_locale_and_db("en".into(), fonts))
    }

    #[test]
    fn what_no_font_has_is_spelled_on_the_canvas() {
        let fonts = embedded_alone();
        for (text, spelled) in [
            ("🦊", ":fox:"),
            ("Zoë 🦊 #1", "Zoë :fox: #1"),
            ("火花", "HuoHua"),
            ("a\u{E000}b", "a[E000]b"),
            ("نور", "nwr"),
        ] {
            let [shown, wanted] = [text, spelled].map(|line| fonts.draw_line(line, Face::Bold, 20));
            assert!(shown == wanted, "{text}");
        }
        assert!(fonts.draw_line("Zoë", Face::Bold, 20) != fonts.draw_line("Zoe", Face::Bold, 20));
    }

    #[test]
    fn what_no_font_has_is_spelled_in_menus() {
        let context = egui::Context::default();
        Arc::new(embedded_alone()).install(&context);
        let mut output = context.run_ui(Default::default(), |ui| {
            let [shown, wanted] = ["🦊", ":fox:"].map(|text| {
                let font = egui::FontId::new(40.0, Face::Bold.family());
                ui.painter().layout_no_wrap(text.into(), font, egui::Color32::WHITE)
            });
            assert!((shown.size() - wanted.size()).length() < 3.0);
            assert!(shown.mesh_bounds.expand(3.0).contains_rect(wanted.mesh_bounds));
        });
        output.textures_delta.clear();
    }
}
