//! Creatures, players and emblems as egui textures, drawn on a thread so that no frame waits for one.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::emath::Rot2;
use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Rect, TextureHandle, TextureOptions, Vec2, pos2,
};
use gloam_engine::Image;

use crate::art::creature::{self, MonsterLook, Pose};
use crate::art::emblem::Emblem;
use crate::art::tamer::{Lantern, Tamer, TamerPose};

/// A picture's side is rounded up to a multiple of this, so that similar sizes share a picture.
const SIDE_STEP_PX: u32 = 64;
const MAX_SIDE_PX: u32 = 1024;
/// Past this many pixels the cache is cleared. That is many screens' worth.
const MAX_CACHED_PIXELS: u32 = 48 << 20;
const BLINK_PERIOD_S: f64 = 4.3;
const BLINK_S: f64 = 0.14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PortraitSubject {
    Creature(MonsterLook, Pose),
    Tamer(Tamer, TamerPose),
    Lantern(Lantern),
    Emblem(Emblem),
}

/// A subject, and the side of its picture in pixels.
type PortraitKey = (PortraitSubject, u32);
type PaintJob = (PortraitKey, Box<dyn FnOnce() -> Image + Send>);

pub struct Portraits {
    /// A texture is `None` until the thread has drawn it.
    textures: HashMap<PortraitKey, Option<TextureHandle>>,
    /// The last picture of each subject, which is shown while one of another size is drawn.
    latest: HashMap<PortraitSubject, TextureHandle>,
    cached_pixels: u32,
    jobs: Sender<PaintJob>,
    painted: Receiver<(PortraitKey, Image)>,
}

impl Default for Portraits {
    fn default() -> Self {
        let (jobs, job_queue) = channel::<PaintJob>();
        let (painted_sender, painted) = channel();
        std::thread::spawn(move || {
            job_queue.iter().try_for_each(|(key, draw)| painted_sender.send((key, draw())))
        });
        Self { textures: HashMap::new(), latest: HashMap::new(), cached_pixels: 0, jobs, painted }
    }
}

impl Portraits {
    /// Takes in what has been drawn since the last frame.
    pub fn collect(&mut self, context: &Context) {
        if self.cached_pixels > MAX_CACHED_PIXELS {
            self.textures.clear();
            self.latest.clear();
            self.cached_pixels = 0;
        }
        while let Ok(result) = self.painted.try_recv() {
            self.keep(context, result);
        }
    }

    /// Waits for every picture that has been asked for.
    pub fn finish(&mut self, context: &Context) {
        while self.textures.values().any(Option::is_none)
            && let Ok(result) = self.painted.recv()
        {
            self.keep(context, result);
        }
    }

    fn keep(&mut self, context: &Context, (key, image): (PortraitKey, Image)) {
        self.cached_pixels += image.width * image.height;
        let size = [image.width, image.height].map(|side| side as usize);
        let image = ColorImage::from_rgba_premultiplied(size, &image.pixels);
        let texture = context.load_texture("portrait", image, TextureOptions::LINEAR);
        self.latest.insert(key.0, texture.clone());
        self.textures.insert(key, Some(texture));
    }

    /// Draws the picture of an item, a badge or the like in a square. White leaves it untinted.
    pub fn emblem(&mut self, painter: &Painter, emblem: Emblem, rect: Rect, tint: Color32) {
        let side_px = side_px(painter, rect.height());
        let draw = move || emblem.picture(side_px as f32);
        if let Some(texture) = self.fetch((PortraitSubject::Emblem(emblem), side_px), || draw) {
            painter.image(texture, rect, whole(false), tint);
        }
    }

    /// Adds an emblem to a layout.
    pub fn emblem_widget(&mut self, ui: &mut egui::Ui, emblem: Emblem, side: f32) {
        let (_, rect) = ui.allocate_space(Vec2::splat(side));
        self.emblem(ui.painter(), emblem, rect, Color32::WHITE);
    }

    /// Draws a tamer, whose hat may sway. A `rect` whose left and right are swapped mirrors them.
    pub fn tamer(
        &mut self,
        painter: &Painter,
        tamer: Tamer,
        rect: Rect,
        sways: bool,
        tint: Color32,
    ) {
        let side_px = side_px(painter, rect.height());
        let mut texture = |pose: TamerPose| {
            let draw = move || tamer.picture(pose, side_px as f32);
            self.fetch((PortraitSubject::Tamer(tamer, pose), side_px), || draw)
        };
        let phase = if sways { painter.ctx().input(|input| input.time) as f32 * 2.4 } else { 0.0 };
        let still = texture(TamerPose::STILL);
        let swung = texture(TamerPose { sway: tamer.sway(phase), ..TamerPose::STILL });
        if let Some(texture) = swung.or(still) {
            let is_mirrored = rect.width() < 0.0;
            painter.image(
                texture,
                Rect::from_two_pos(rect.min, rect.max),
                whole(is_mirrored),
                tint,
            );
        }
    }

    /// Draws a lantern that has swung from its handle by `swing` radians.
    pub fn lantern(
        &mut self,
        painter: &Painter,
        lantern: Lantern,
        rect: Rect,
        swing: f32,
        tint: Color32,
    ) {
        let side_px = side_px(painter, rect.height());
        let draw = move || lantern.picture(side_px as f32);
        if let Some(texture) = self.fetch((PortraitSubject::Lantern(lantern), side_px), || draw) {
            let mut mesh = Mesh::with_texture(texture);
            mesh.add_rect_with_uv(rect, whole(false), tint);
            mesh.rotate(Rot2::from_angle(swing), rect.center_top());
            painter.add(mesh);
        }
    }

    /// Draws a species, or a particular monster if given [`MonsterLook::of`].
    pub fn still(
        &mut self,
        painter: &Painter,
        monster: impl Into<MonsterLook>,
        rect: Rect,
        tint: Color32,
    ) {
        if let Some(texture) = self.texture(painter, monster.into(), rect.height(), Pose::Stand) {
            painter.image(texture, rect, whole(false), tint);
        }
    }

    /// Draws a monster that breathes and blinks.
    pub fn living(
        &mut self,
        painter: &Painter,
        monster: impl Into<MonsterLook>,
        rect: Rect,
        look: PortraitStyle,
    ) {
        let monster = monster.into();
        // An offset for each species keeps them from moving in step.
        let time = look.now_s.map_or_else(|| painter.ctx().input(|input| input.time), f64::from)
            + f64::from(monster.genes.girth_pct) * 0.37;
        let [open, shut] = [Pose::Stand, Pose::Blink]
            .map(|pose| self.texture(painter, monster, rect.height(), pose));
        let Some(texture) = shut.filter(|_| time % BLINK_PERIOD_S < BLINK_S).or(open) else {
            return;
        };
        let swell = (time * 2.2).sin() as f32 * rect.height() * 0.012;
        let breathing = if creature::floats(monster) {
            rect.translate(egui::vec2(0.0, swell * 1.5))
        } else {
            rect.with_min_y(rect.top() - swell * 1.5).expand2(egui::vec2(-swell * 0.4, 0.0))
        };
        let feet = rect.lerp_inside(egui::vec2(0.5, creature::GROUND));
        let posed = |tint| {
            let mut mesh = Mesh::with_texture(texture);
            mesh.add_rect_with_uv(breathing, whole(look.faces_left), tint);
            for vertex in &mut mesh.vertices {
                vertex.pos =
                    feet + Rot2::from_angle(look.lean) * ((vertex.pos - feet) * look.stretch);
            }
            mesh
        };
        painter.add(posed(look.tint));
        if look.flash > 0.0 {
            let light = Color32::WHITE.gamma_multiply(look.flash).additive();
            painter.add(posed(light));
        }
    }

    fn texture(
        &mut self,
        painter: &Painter,
        monster: MonsterLook,
        side: f32,
        pose: Pose,
    ) -> Option<egui::TextureId> {
        let side_px = side_px(painter, side);
        let draw = move || creature::picture(monster, side_px, pose);
        self.fetch((PortraitSubject::Creature(monster, pose), side_px), || draw)
    }

    /// Returns the best texture available so far. The first time that a picture is asked for,
    /// `prepare` makes the job that draws it.
    fn fetch<Draw>(
        &mut self,
        key: PortraitKey,
        prepare: impl FnOnce() -> Draw,
    ) -> Option<egui::TextureId>
    where
        Draw: FnOnce() -> Image + Send + 'static,
    {
        let texture = self.textures.entry(key).or_insert_with(|| {
            // The thread outlives this sender, so sending cannot fail.
            let _ = self.jobs.send((key, Box::new(prepare())));
            None
        });
        texture.as_ref().or(self.latest.get(&key.0)).map(TextureHandle::id)
    }
}

fn side_px(painter: &Painter, side: f32) -> u32 {
    ((side * painter.pixels_per_point()) as u32)
        .clamp(1, MAX_SIDE_PX)
        .next_multiple_of(SIDE_STEP_PX)
}

#[derive(Clone, Copy)]
pub struct PortraitStyle {
    /// The round's clock, which a replay can stop. With `None`, the window's clock is used.
    pub now_s: Option<f32>,
    pub faces_left: bool,
    pub tint: Color32,
    /// How much the picture is whitened, from 0 to 1.
    pub flash: f32,
    /// The rotation, clockwise about the feet, in radians.
    pub lean: f32,
    pub stretch: Vec2,
}

impl PortraitStyle {
    pub const PLAIN: Self = Self {
        now_s: None,
        faces_left: false,
        tint: Color32::WHITE,
        flash: 0.0,
        lean: 0.0,
        stretch: Vec2::splat(1.0),
    };
}

fn whole(mirrored: bool) -> Rect {
    let (left, right) = if mirrored { (1.0, 0.0) } else { (0.0, 1.0) };
    Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_stands_in_for_itself_at_a_new_size_until_that_is_drawn() {
        let mut portraits = Portraits::default();
        let context = Context::default();
        let fetch = |portraits: &mut Portraits, side_px| {
            let draw = move || Image::from_fn(side_px, side_px, |_, _| [0; 4]);
            portraits.fetch((PortraitSubject::Emblem(Emblem::Bag), side_px), || draw)
        };
        assert_eq!(fetch(&mut portraits, 64), None);
        portraits.finish(&context);
        let small = fetch(&mut portraits, 64).unwrap();
        assert_eq!(fetch(&mut portraits, 128), Some(small));
        portraits.finish(&context);
        assert!(fetch(&mut portraits, 128).is_some_and(|large| large != small));
    }
}
