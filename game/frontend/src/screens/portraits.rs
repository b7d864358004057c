//! Creature pictures as egui textures. They are drawn on a thread, so that no frame waits for one.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2};
use gloam_engine::Image;
use gloam_rules::taming::{Element, Genes, Species};

use crate::creature::{self, Pose};

/// Sides are rounded up to this, so that similar sizes share a picture.
const SIDE_STEP_PX: u32 = 64;
const MAX_SIDE_PX: u32 = 1024;
/// Past this the cache starts again. It is many screens' worth.
const MAX_CACHED_PIXELS: u32 = 48 << 20;
const BLINK_PERIOD_S: f64 = 4.3;
const BLINK_S: f64 = 0.14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    looks: (Genes, Element, u8),
    side_px: u32,
    pose: Pose,
}

pub struct Portraits {
    /// `None` until it has been drawn.
    textures: HashMap<Wanted, Option<TextureHandle>>,
    cached_pixels: u32,
    orders: Sender<(Wanted, Species)>,
    deliveries: Receiver<(Wanted, Image)>,
}

impl Default for Portraits {
    fn default() -> Self {
        let (orders, ordered) = channel::<(Wanted, Species)>();
        let (deliver, deliveries) = channel();
        std::thread::spawn(move || {
            ordered.iter().try_for_each(|(wanted, species)| {
                deliver.send((wanted, creature::picture(&species, wanted.side_px, wanted.pose)))
            })
        });
        Self { textures: HashMap::new(), cached_pixels: 0, orders, deliveries }
    }
}

impl Portraits {
    /// Takes in what has been drawn since the last frame.
    pub fn collect(&mut self, context: &Context) {
        if self.cached_pixels > MAX_CACHED_PIXELS {
            self.textures.clear();
            self.cached_pixels = 0;
        }
        for (wanted, image) in self.deliveries.try_iter() {
            let image =
                ColorImage::from_rgba_premultiplied([image.width as usize; 2], &image.pixels);
            let texture = context.load_texture("creature", image, TextureOptions::LINEAR);
            self.textures.insert(wanted, Some(texture));
            self.cached_pixels += wanted.side_px.pow(2);
        }
    }

    #[cfg(test)]
    pub fn is_drawing(&self) -> bool {
        self.textures.values().any(Option::is_none)
    }

    pub fn still(&mut self, painter: &Painter, species: &Species, rect: Rect, tint: Color32) {
        if let Some(texture) = self.texture(painter, species, rect.height(), Pose::Stand) {
            painter.image(texture, rect, whole(false), tint);
        }
    }

    /// Breathes and blinks.
    pub fn living(&mut self, painter: &Painter, species: &Species, rect: Rect, look: Look) {
        // Each species keeps its own rhythm.
        let time =
            painter.ctx().input(|input| input.time) + f64::from(species.genes.girth_pct) * 0.37;
        let [open, shut] = [Pose::Stand, Pose::Blink]
            .map(|pose| self.texture(painter, species, rect.height(), pose));
        let Some(texture) = shut.filter(|_| time % BLINK_PERIOD_S < BLINK_S).or(open) else {
            return;
        };
        let swell = (time * 2.2).sin() as f32 * rect.height() * 0.012;
        let breathing = if creature::floats(species) {
            rect.translate(egui::vec2(0.0, swell * 1.5))
        } else {
            rect.with_min_y(rect.top() - swell * 1.5).expand2(egui::vec2(-swell * 0.4, 0.0))
        };
        painter.image(texture, breathing, whole(look.faces_left), look.tint);
        if look.flash > 0.0 {
            let light = Color32::WHITE.gamma_multiply(look.flash).additive();
            painter.image(texture, breathing, whole(look.faces_left), light);
        }
    }

    fn texture(
        &mut self,
        painter: &Painter,
        species: &Species,
        side: f32,
        pose: Pose,
    ) -> Option<egui::TextureId> {
        let side_px = ((side * painter.pixels_per_point()) as u32).min(MAX_SIDE_PX);
        let looks = (species.genes, species.element, species.rarity);
        let wanted = Wanted { looks, side_px: side_px.next_multiple_of(SIDE_STEP_PX), pose };
        let texture = self.textures.entry(wanted).or_insert_with(|| {
            // The thread outlives this sender, so the order cannot fail.
            let _ = self.orders.send((wanted, species.clone()));
            None
        });
        texture.as_ref().map(TextureHandle::id)
    }
}

#[derive(Clone, Copy)]
pub struct Look {
    pub faces_left: bool,
    pub tint: Color32,
    /// From 0 to 1.
    pub flash: f32,
}

impl Look {
    pub const PLAIN: Self = Self { faces_left: false, tint: Color32::WHITE, flash: 0.0 };
}

fn whole(mirrored: bool) -> Rect {
    let (left, right) = if mirrored { (1.0, 0.0) } else { (0.0, 1.0) };
    Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0))
}
