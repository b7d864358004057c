use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, Instant};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, Vec2, Vec4};

use crate::{Gpu, Image, Texture};

const SIDE: u32 = 4096;
/// The solid corner that shapes are drawn with.
const WHITE_SIDE: u32 = 4;

/// A picture in the atlas, good until the end of the frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sprite {
    /// Top left, then bottom right, as shares of the atlas.
    pub(crate) corners: Vec4,
    /// In texels.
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
    /// Spent on drawing new pictures in this frame.
    drawing: Duration,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.blank(UVec2::splat(SIDE));
        let mut allocator = AtlasAllocator::new(size2(SIDE as i32, SIDE as i32));
        // The first allocation is the top left corner.
        allocator.allocate(size2(WHITE_SIDE as i32, WHITE_SIDE as i32));
        gpu.write(&texture, UVec2::ZERO, &Image::from_fn(WHITE_SIDE, WHITE_SIDE, |_, _| [255; 4]));
        Self { texture, allocator, entries: HashMap::new(), frame: 0, drawing: Duration::ZERO }
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.drawing = Duration::ZERO;
    }

    /// The picture named by `key`, drawn now if it is not cached. A picture is left out, and its
    /// sprite has no size, if it does not fit beside the rest of this frame's or if they have taken
    /// longer than `patience` to draw.
    pub fn sprite<K: Hash>(
        &mut self,
        gpu: &Gpu,
        key: K,
        patience: Duration,
        draw: impl FnOnce() -> Image,
    ) -> Sprite {
        // Keys of different types may hash alike, as the variants of two enums do.
        let key = self.entries.hasher().hash_one((std::any::type_name::<K>(), key));
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.last_frame = self.frame;
            return entry.sprite;
        }
        if self.drawing > patience {
            return Sprite::default();
        }
        let started = Instant::now();
        let image = draw();
        self.drawing += started.elapsed();
        let bordered = with_clear_border(&image);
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
        // The last frame's pictures are about to be asked for again, so they go last.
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

/// Keeps filtering from reaching a neighbour, or what was evicted from this place.
fn with_clear_border(image: &Image) -> Image {
    let mut bordered = Image::clear(image.width + 2, image.height + 2);
    let rows = bordered.pixels.chunks_mut(bordered.width as usize * 4).skip(1);
    for (row, source) in rows.zip(image.pixels.chunks(image.width.max(1) as usize * 4)) {
        row[4..4 + source.len()].copy_from_slice(source);
    }
    bordered
}
