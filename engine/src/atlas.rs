//! The texture atlas, which caches every sprite and line of text.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, Instant};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, Vec2, Vec4};

use crate::{FrameWorker, Gpu, Image, Pace, Texture};

const SIDE: u32 = 4096;
/// The side of the solid white corner that shapes are drawn with.
const WHITE_SIDE: u32 = 4;
/// In real time, a frame stops rasterising new text once it has spent this long on it.
const TEXT_A_FRAME: Duration = Duration::from_millis(1);
/// In real time, a frame stops uploading the worker's pictures after this many bytes.
const PAINTED_BYTES_A_FRAME: usize = 512 * 1024;

/// A picture in the atlas. It is valid until the end of the frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sprite {
    /// The top left and bottom right texture coordinates.
    pub(crate) corners: Vec4,
    /// The size in texels.
    pub size: Vec2,
}

impl Sprite {
    pub(crate) const WHITE: Self =
        Self { corners: Vec4::splat(WHITE_SIDE as f32 / 2.0 / SIDE as f32), size: Vec2::ONE };
}

struct Entry {
    sprite: Sprite,
    space: AllocId,
    last_frame: u64,
}

/// One texture that caches every picture, so that a layer is one draw call.
pub(crate) struct Atlas {
    pub texture: Texture,
    allocator: AtlasAllocator,
    entries: HashMap<u64, Entry>,
    frame: u64,
    /// The thread that paints pictures. It exists only in real time.
    worker: Option<FrameWorker<u64, Image>>,
    /// The key of each subject's picture in this frame. `shown_before` has those of the last frame.
    shown: HashMap<u64, u64>,
    shown_before: HashMap<u64, u64>,
    /// The time spent on rasterising text in this frame.
    on_text: Duration,
}

impl Atlas {
    pub fn new(gpu: &Gpu, pace: Pace) -> Self {
        let texture = gpu.blank(UVec2::splat(SIDE));
        let mut allocator = AtlasAllocator::new(size2(SIDE as i32, SIDE as i32));
        // The first allocation is the top left corner.
        allocator.allocate(size2(WHITE_SIDE as i32, WHITE_SIDE as i32));
        gpu.write(&texture, UVec2::ZERO, &Image::from_fn(WHITE_SIDE, WHITE_SIDE, |_, _| [255; 4]));
        Self {
            texture,
            allocator,
            entries: HashMap::new(),
            frame: 0,
            worker: (pace == Pace::RealTime).then(|| FrameWorker::start(pace)),
            shown: HashMap::new(),
            shown_before: HashMap::new(),
            on_text: Duration::ZERO,
        }
    }

    /// Starts a frame, and uploads the pictures that the worker has painted.
    pub fn begin_frame(&mut self, gpu: &Gpu) {
        self.frame += 1;
        self.shown_before = std::mem::take(&mut self.shown);
        self.on_text = Duration::ZERO;
        let mut bytes = 0;
        while bytes < PAINTED_BYTES_A_FRAME
            && let Some((key, image)) = self.worker.as_mut().and_then(FrameWorker::take_result)
        {
            bytes += image.pixels.len();
            self.insert(gpu, key, &image);
        }
    }

    /// Returns the picture named by `key`. While the worker paints it, this returns the picture
    /// that `subject` had in the last frame, or an empty sprite if it had none.
    pub fn picture(
        &mut self,
        gpu: &Gpu,
        subject: impl Hash,
        key: impl Hash,
        draw: impl FnOnce() -> Image + Send + 'static,
    ) -> Sprite {
        let subject = self.hash(subject);
        let mut key = self.hash(key);
        if !self.entries.contains_key(&key) {
            let Some(worker) = &mut self.worker else { return self.insert(gpu, key, &draw()) };
            worker.request(key, draw);
            key = self.shown_before.get(&subject).copied().unwrap_or(key);
        }
        self.shown.insert(subject, key);
        self.find(key).unwrap_or_default()
    }

    /// Returns the short text named by `key`. It is drawn on this thread, so a number that changes
    /// never blinks. The sprite is empty if this frame has used up its time for new text.
    pub fn text<K: Hash>(&mut self, gpu: &Gpu, key: K, draw: impl FnOnce() -> Image) -> Sprite {
        let key = self.hash(key);
        match self.find(key) {
            Some(sprite) => sprite,
            None if self.worker.is_some() && self.on_text > TEXT_A_FRAME => Sprite::default(),
            None => {
                let started = Instant::now();
                let sprite = self.insert(gpu, key, &draw());
                self.on_text += started.elapsed();
                sprite
            }
        }
    }

    fn hash<K: Hash>(&self, key: K) -> u64 {
        // The type's name is hashed too, since keys of different types may hash alike, as the
        // variants of two enums do.
        self.entries.hasher().hash_one((std::any::type_name::<K>(), key))
    }

    fn find(&mut self, key: u64) -> Option<Sprite> {
        let entry = self.entries.get_mut(&key)?;
        entry.last_frame = self.frame;
        Some(entry.sprite)
    }

    /// Adds a picture. The sprite is empty if the picture does not fit beside the others of this
    /// frame.
    fn insert(&mut self, gpu: &Gpu, key: u64, image: &Image) -> Sprite {
        let bordered = with_clear_border(image);
        let Some(space) = self.allocate(bordered.size()) else {
            return Sprite::default();
        };
        let corner = UVec2::new(space.rectangle.min.x as u32, space.rectangle.min.y as u32);
        gpu.write(&self.texture, corner, &bordered);

        let size = image.size().as_vec2();
        let top_left = corner.as_vec2() + 1.0;
        let sprite =
            Sprite { corners: Vec4::from((top_left, top_left + size)) / SIDE as f32, size };
        self.entries.insert(key, Entry { sprite, space: space.id, last_frame: self.frame });
        sprite
    }

    fn allocate(&mut self, size: UVec2) -> Option<etagere::Allocation> {
        let size = size2(size.x as i32, size.y as i32);
        // The last frame's pictures are about to be asked for again, so they are evicted last.
        for kept_frames in [1, 0] {
            if let Some(space) = self.allocator.allocate(size) {
                return Some(space);
            }
            let oldest_kept = self.frame.saturating_sub(kept_frames);
            for (_, entry) in self.entries.extract_if(|_, entry| entry.last_frame < oldest_kept) {
                self.allocator.deallocate(entry.space);
            }
        }
        self.allocator.allocate(size)
    }
}

/// Adds a transparent border, which keeps filtering from reading a neighbour or an evicted picture.
fn with_clear_border(image: &Image) -> Image {
    let mut bordered = Image::clear(image.width + 2, image.height + 2);
    let rows = bordered.pixels.chunks_mut(bordered.width as usize * 4).skip(1);
    for (row, source) in rows.zip(image.pixels.chunks(image.width.max(1) as usize * 4)) {
        row[4..4 + source.len()].copy_from_slice(source);
    }
    bordered
}
