//! Bakes the terrain near the camera into a texture that wraps around, a chunk at a time.
//!
//! A frame's cost therefore depends on the camera's speed and not on the map's size.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2};
use gloam_engine::{Frame, FrameWorker, Gpu, Image, Pace, Pass, Shader, Texture};

use super::Land;
use super::biomes::Paint;
use super::camera::Camera;
use super::relief::Relief;
use super::scenery::{self, Prop};
use crate::coordinates::MAX_VIEW_PX;
use crate::coordinates::tile_at;

const CHUNK_PX: f32 = 256.0;
const SLOTS_A_SIDE: i32 = 8;
/// How much of the world the cache spans. `lantern.wgsl` has the same constant.
pub const CACHE_PX: f32 = CHUNK_PX * SLOTS_A_SIDE as f32;
/// Chunks this close to the window are baked ahead, once a thread has prepared their data.
const LOOKAHEAD_PX: f32 = 128.0;
const _: () = assert!(MAX_VIEW_PX.x + 2.0 * LOOKAHEAD_PX + CHUNK_PX <= CACHE_PX);
/// This is enough for a new row and a new column. More chunks are missing only after the camera
/// jumps.
const MAX_CHUNKS_A_FRAME: usize = 10;
const AHEAD_CHUNKS_A_FRAME: usize = 2;
const JUMP_CHUNKS_A_FRAME: usize = 4;

const RELIEF_CELLS: u32 = 32;
const CELL_PX: f32 = CHUNK_PX / RELIEF_CELLS as f32;
/// Painting a cliff's face looks this far past the chunk.
const MARGIN_CELLS: u32 = 6;
const MARGIN_PX: f32 = MARGIN_CELLS as f32 * CELL_PX;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ChunkUniforms {
    origin: Vec2,
    side: f32,
    margin: f32,
    corners: [Paint; 4],
}

struct Chunk {
    place: IVec2,
    props: Vec<Prop>,
}

/// The data that the CPU computes for a chunk before the GPU bakes it.
struct ChunkSurvey {
    /// The chunk's relief, including its margin.
    relief: Image,
    props: Vec<Prop>,
}

impl ChunkSurvey {
    fn of(land: &Land, place: IVec2) -> Self {
        let origin = place.as_vec2() * CHUNK_PX;
        let cells = RELIEF_CELLS + 2 * MARGIN_CELLS;
        let relief = Image::from_fn(cells, cells, |x, y| {
            let cell_centre = (UVec2::new(x, y).as_vec2() + 0.5) * CELL_PX;
            Relief::at(&land.map, origin - MARGIN_PX + cell_centre).texel()
        });
        Self { relief, props: scenery::scatter(land, origin, CHUNK_PX) }
    }
}

pub struct TerrainCache {
    pub colours: Texture,
    pub relief: Texture,
    shader: Shader,
    slots: Vec<Option<Chunk>>,
    surveyor: FrameWorker<IVec2, ChunkSurvey>,
    /// Is set after the camera jumps. The ground stays dark until everything in view is baked.
    is_catching_up: bool,
}

impl TerrainCache {
    pub fn new(gpu: &Gpu, texels_per_px: u32, pace: Pace) -> Self {
        Self {
            colours: gpu.target(UVec2::splat(CACHE_PX as u32 * texels_per_px)),
            relief: gpu.blank(UVec2::splat(RELIEF_CELLS * SLOTS_A_SIDE as u32)),
            shader: Shader::opaque(gpu, include_str!("../../../../shaders/terrain.wgsl"), 1),
            slots: (0..SLOTS_A_SIDE * SLOTS_A_SIDE).map(|_| None).collect(),
            surveyor: FrameWorker::start(pace),
            is_catching_up: false,
        }
    }

    pub fn forget(&mut self, pace: Pace) {
        self.surveyor = FrameWorker::start(pace);
        self.slots.fill_with(|| None);
    }

    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        self.slots.iter().flatten().flat_map(|chunk| &chunk.props)
    }

    /// Bakes what the camera shows, and a little of what it may show soon. After a jump that takes
    /// a few frames, during which this returns false, unless `bakes_at_once` is set.
    pub fn prepare(
        &mut self,
        frame: &mut Frame<'_>,
        land: &Land,
        camera: &Camera,
        bakes_at_once: bool,
    ) -> bool {
        let ahead = if self.is_catching_up { JUMP_CHUNKS_A_FRAME } else { AHEAD_CHUNKS_A_FRAME };
        self.bake_ahead(frame, land, camera, ahead);
        let missing: Vec<_> =
            chunks_near(camera, 0.0).filter(|&place| !self.holds(place)).collect();
        let most = if self.is_catching_up { 0 } else { MAX_CHUNKS_A_FRAME };
        self.is_catching_up = missing.len() > most && !bakes_at_once;
        if self.is_catching_up {
            return false;
        }
        for place in missing {
            self.bake(frame, land, place, ChunkSurvey::of(land, place));
        }
        // Props beyond the window shine into it, so a complete frame needs their chunks too.
        if frame.pace() == Pace::Blocking {
            self.bake_ahead(frame, land, camera, usize::MAX);
        }
        true
    }

    /// Requests the data of the chunks near the camera, those in view first, and bakes at most
    /// `most` that are ready.
    fn bake_ahead(&mut self, frame: &mut Frame<'_>, land: &Land, camera: &Camera, most: usize) {
        let near = chunks_near(camera, 0.0).chain(chunks_near(camera, LOOKAHEAD_PX));
        let wanted: Vec<_> = near.filter(|&place| !self.holds(place)).collect();
        for &place in &wanted {
            let land = land.clone();
            self.surveyor.request(place, move || ChunkSurvey::of(&land, place));
        }
        let mut left = most;
        while left > 0
            && let Some((place, survey)) = self.surveyor.take_result()
        {
            if wanted.contains(&place) {
                self.bake(frame, land, place, survey);
                left -= 1;
            }
        }
    }

    fn holds(&self, place: IVec2) -> bool {
        self.slots[slot_index(place)].as_ref().is_some_and(|chunk| chunk.place == place)
    }

    fn bake(&mut self, frame: &mut Frame<'_>, land: &Land, place: IVec2, survey: ChunkSurvey) {
        let ChunkSurvey { relief, props } = survey;
        let origin = place.as_vec2() * CHUNK_PX;
        let inner = Image::from_fn(RELIEF_CELLS, RELIEF_CELLS, |x, y| {
            relief.get(x + MARGIN_CELLS, y + MARGIN_CELLS)
        });
        frame.gpu().write(&self.relief, slot_of(place) * RELIEF_CELLS, &inner);

        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|corner| land.style(tile_at(origin + corner * CHUNK_PX)).paint);
        let slot_size = self.colours.size() / SLOTS_A_SIDE as u32;
        let pass = Pass {
            target: Some(&self.colours),
            region: Some((slot_of(place) * slot_size, slot_size)),
            textures: &[&frame.gpu().upload(&relief)],
            ..Pass::default()
        };
        frame.fill(
            &self.shader,
            &ChunkUniforms { origin, side: CHUNK_PX, margin: MARGIN_PX, corners },
            pass,
        );
        self.slots[slot_index(place)] = Some(Chunk { place, props });
    }
}

fn chunks_near(camera: &Camera, margin: f32) -> impl Iterator<Item = IVec2> + use<> {
    let first = ((camera.view.origin - margin) / CHUNK_PX).floor().as_ivec2();
    let last = ((camera.view.origin + camera.size + margin) / CHUNK_PX).floor().as_ivec2();
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

fn slot_of(place: IVec2) -> UVec2 {
    place.rem_euclid(IVec2::splat(SLOTS_A_SIDE)).as_uvec2()
}

fn slot_index(place: IVec2) -> usize {
    let slot = slot_of(place);
    (slot.y * SLOTS_A_SIDE as u32 + slot.x) as usize
}
