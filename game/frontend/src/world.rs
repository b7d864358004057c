//! Draws a map and whatever is on it, for either mode.
//!
//! Terrain is baked once. Light and storm are worked out at a fraction of the window's size. That
//! leaves one cheap pass over every pixel, and one batch of sprites.

pub mod avatar;
pub mod backdrop;
mod biomes;
pub mod camera;
pub mod effects;
mod land;
mod painter;
mod props;
mod relief;
mod scenery;
mod terrain;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use gloam_engine::{
    Colour, Filter, Frame, Gpu, Layer, OnGpu, Pace, Pass, Quad, Shader, Texture, ViewTransform,
};
use gloam_rules::Map;

use self::camera::Camera;
pub use self::land::Land;
pub use self::painter::WorldPainter;
use self::terrain::{CACHE_PX, TerrainCache};
use crate::art::atmosphere::Atmosphere;
use crate::coordinates::tile_at;
use crate::settings::Quality;

const FADE_IN_SECONDS: f32 = 0.4;
/// How far inside its wall the storm glows. `storm.wgsl` has the same constant.
const STORM_GLOW_PX: f32 = 150.0;
const LANTERN_REACH_PX: f32 = 560.0;
const FOG: Colour = Colour([0.34, 0.38, 0.46, 1.0]);

/// The parameters for drawing a map in one frame.
pub struct WorldParams<'a> {
    pub land: &'a Land,
    pub camera: Camera,
    pub seconds: f32,
    /// The position of the player's lantern, which is the only light that casts shadows.
    pub lantern: Vec2,
    pub lantern_light: Colour,
    pub weather: Weather,
    pub text_scale: f32,
}

#[derive(Clone, Copy)]
pub struct Weather {
    /// The centre and radius of the circle that the storm has not reached.
    pub calm: Option<(Vec2, f32)>,
    /// Multiplies the biome's ambient light.
    pub dusk_tint: Colour,
    /// Is added to the ambient light.
    pub flash: Colour,
    pub saturation: f32,
    /// The colour of the vignette that closes in from the window's edge.
    pub vignette: Colour,
    /// How far the vignette has closed in, from 0 to 1.
    pub vignette_reach: f32,
    /// Fog hides what is farther than this from the lantern. It is infinite in clear air.
    pub sight_px: f32,
    /// Chooses what drifts through the air, in place of the biome.
    pub atmosphere: Option<Atmosphere>,
}

impl Weather {
    pub const FAIR: Self = Self {
        calm: None,
        dusk_tint: Colour::WHITE,
        flash: Colour::CLEAR,
        saturation: 1.0,
        vignette: Colour::BLACK,
        vignette_reach: 0.0,
        sight_px: f32::INFINITY,
        atmosphere: None,
    };
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Circle {
    view_origin: Vec2,
    view_size: Vec2,
    centre: Vec2,
    radius: f32,
    seconds: f32,
}

/// The uniforms of both the lantern and the storm: a circle in the view, and its colours.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CircleUniforms(Circle, [Colour; 2]);

#[derive(Default)]
pub struct World {
    pub quality: Quality,
    /// The window's time, which runs on while a replay is paused.
    pub now_s: f32,
    /// Whether new ground is baked at once, at the cost of one slow frame.
    pub bakes_at_once: bool,
    renderer: OnGpu<WorldRenderer>,
}

struct WorldRenderer {
    is_low: bool,
    terrain: TerrainCache,
    /// The map that the terrain was baked from.
    map: Option<Arc<Map>>,
    /// When the terrain was last not ready to show.
    dark_until_seconds: f32,
    light_map: Texture,
    storm_map: Texture,
    lantern: Shader,
    ground: Shader,
    storm: Shader,
    stretch: Shader,
}

impl World {
    /// Draws the map with what `draw_entities` puts on it.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        params: &WorldParams<'_>,
        draw_entities: impl FnOnce(&mut WorldPainter<'_, '_>),
    ) {
        let gpu = frame.gpu();
        let is_low = is_low(self.quality, frame.gpu());
        let mut renderer =
            self.renderer.get_or_make(gpu, || WorldRenderer::new(gpu, is_low, frame.pace()));
        if renderer.is_low != is_low {
            *renderer = WorldRenderer::new(gpu, is_low, frame.pace());
        }
        if !renderer.prepare(frame, params, self.bakes_at_once) {
            renderer.dark_until_seconds = self.now_s;
            return;
        }
        renderer.draw_lantern(frame, params);
        renderer.draw_ground(frame, params);
        renderer.draw_stage(frame, params, draw_entities);
        renderer.draw_storm(frame, params);
        if !self.bakes_at_once {
            renderer.fade_in(frame, self.now_s);
        }
    }
}

impl WorldRenderer {
    fn new(gpu: &Gpu, is_low: bool, pace: Pace) -> Self {
        Self {
            is_low,
            terrain: TerrainCache::new(gpu, if is_low { 1 } else { 2 }, pace),
            map: None,
            dark_until_seconds: 0.0,
            light_map: gpu.target(Default::default()),
            storm_map: gpu.target(Default::default()),
            lantern: Shader::opaque(gpu, include_str!("../../../shaders/lantern.wgsl"), 1),
            ground: Shader::opaque(gpu, include_str!("../../../shaders/ground.wgsl"), 2),
            storm: Shader::opaque(gpu, include_str!("../../../shaders/storm.wgsl"), 0),
            stretch: Shader::blended(gpu, include_str!("../../../shaders/stretch.wgsl"), 1),
        }
    }

    /// Bakes the terrain in view, and returns whether the ground is ready to show.
    fn prepare(
        &mut self,
        frame: &mut Frame<'_>,
        params: &WorldParams<'_>,
        bakes_at_once: bool,
    ) -> bool {
        if !self.map.as_ref().is_some_and(|baked| Arc::ptr_eq(baked, &params.land.map)) {
            self.terrain.forget(frame.pace());
            self.map = Some(Arc::clone(&params.land.map));
        }
        self.fit_maps(frame.gpu(), &params.camera);
        self.terrain.prepare(frame, params.land, &params.camera, bakes_at_once)
    }

    fn fade_in(&self, frame: &mut Frame<'_>, now_s: f32) {
        let darkness = 1.0 - (now_s - self.dark_until_seconds) / FADE_IN_SECONDS;
        if darkness > 0.0 {
            let size = frame.size().as_vec2();
            let veil = Quad::rect(size / 2.0, size, Colour::BLACK.faded(darkness));
            let pixels = ViewTransform { origin: Vec2::ZERO, pixels_per_unit: 1.0 };
            frame.paint(Layer::on_screen(pixels), |canvas| canvas.add(veil));
        }
    }

    fn fit_maps(&mut self, gpu: &Gpu, camera: &Camera) {
        let px_per_texel = if self.is_low { 5.0 } else { 2.0 };
        let size = (camera.size / px_per_texel).ceil().as_uvec2();
        if self.light_map.size() != size {
            self.light_map = gpu.target(size);
            self.storm_map = gpu.target(size);
        }
    }

    fn draw_lantern(&self, frame: &mut Frame<'_>, params: &WorldParams<'_>) {
        let flicker = 1.0 + 0.012 * ((params.seconds * 9.0).sin() + (params.seconds * 14.3).sin());
        let circle = params.circle(params.lantern, LANTERN_REACH_PX * flicker);
        let pass = Pass {
            target: Some(&self.light_map),
            textures: &[&self.terrain.relief],
            ..Pass::default()
        };
        // The shader reads the fog's density where the light's alpha would be.
        let mut light = params.lantern_light;
        light.0[3] = params.weather.sight_px.recip();
        frame.fill(&self.lantern, &CircleUniforms(circle, [light, params.dusk()]), pass);
    }

    fn draw_ground(&self, frame: &mut Frame<'_>, params: &WorldParams<'_>) {
        let origin = params.camera.view.origin.rem_euclid(Vec2::splat(CACHE_PX));
        let view = Vec4::from((origin, params.camera.size)) / CACHE_PX;
        let (filter, grain) = self.ground_filter(&params.camera);
        let pass =
            Pass { textures: &[&self.terrain.colours, &self.light_map], filter, ..Pass::default() };
        let Weather { saturation, sight_px, .. } = params.weather;
        let shares = Vec2::new(saturation, 1.0 - saturation) * 2.0;
        let fog = if sight_px.is_finite() { Vec4::from(FOG.0) / 2.0 } else { Vec4::ZERO };
        frame.fill(&self.ground, &[view, Vec4::from((grain, shares)), fog], pass);
    }

    /// The filter for the ground's texture, and how far lookups in the light map are dithered. The
    /// low preset filters only in a window so small that it can afford to.
    fn ground_filter(&self, camera: &Camera) -> (Filter, Vec2) {
        if self.is_low && camera.view.pixels_per_unit >= 1.0 {
            (Filter::Nearest, self.light_map.size().as_vec2().recip())
        } else {
            (Filter::Smooth, Vec2::ZERO)
        }
    }

    fn draw_stage(
        &self,
        frame: &mut Frame<'_>,
        params: &WorldParams<'_>,
        draw_entities: impl FnOnce(&mut WorldPainter<'_, '_>),
    ) {
        let view = params.camera.view;
        let saturation = params.weather.saturation;
        let mut lights = Vec::new();
        frame.paint(
            Layer { target: None, view, light_map: Some(&self.light_map), saturation },
            |canvas| {
                let mut painter =
                    WorldPainter::new(canvas, params.camera, params.seconds, params.text_scale);
                painter.fog_around(params.lantern, params.weather.sight_px);
                draw_entities(&mut painter);
                self.terrain.props().for_each(|prop| prop.draw(&mut painter));
                scenery::draw_motes(&mut painter, params.land, params.weather.atmosphere);
                lights = painter.finish();
            },
        );
        let pixels_per_unit = self.light_map.size().x as f32 / params.camera.size.x;
        let layer = Layer {
            target: Some(&self.light_map),
            ..Layer::on_screen(ViewTransform { pixels_per_unit, ..view })
        };
        frame.paint(layer, |canvas| lights.into_iter().for_each(|light| canvas.add(light)));
    }

    fn draw_storm(&self, frame: &mut Frame<'_>, params: &WorldParams<'_>) {
        let Weather { calm, mut vignette, vignette_reach, .. } = params.weather;
        let (centre, radius) = calm.unwrap_or((params.camera.centre(), CACHE_PX));
        let clear_radius = if vignette_reach > 0.0 { 0.0 } else { radius - STORM_GLOW_PX };
        let region = params.camera.pixels_beyond(centre, clear_radius, frame.size());
        if region.is_none() {
            return;
        }
        vignette.0[3] = vignette_reach;
        let uniforms = CircleUniforms(params.circle(centre, radius), [vignette; 2]);
        frame.fill(
            &self.storm,
            &uniforms,
            Pass { target: Some(&self.storm_map), ..Pass::default() },
        );
        let pass = Pass { region, textures: &[&self.storm_map], ..Pass::default() };
        frame.fill(&self.stretch, &[frame.size().as_vec2().recip(); 2], pass);
    }
}

impl WorldParams<'_> {
    fn circle(&self, centre: Vec2, radius: f32) -> Circle {
        let Camera { view, size } = self.camera;
        Circle { view_origin: view.origin, view_size: size, centre, radius, seconds: self.seconds }
    }

    /// The ambient light, averaged over a wide spiral so that it changes gently between biomes.
    fn dusk(&self) -> Colour {
        let mut dusk = Colour::CLEAR;
        for sample in (1..=32u8).map(f32::from) {
            let point =
                self.camera.centre() + Vec2::from_angle(sample * 2.4) * sample.sqrt() * 80.0;
            dusk = dusk.mix(self.land.style(tile_at(point)).dusk, 1.0 / sample);
        }
        let Weather { dusk_tint, flash, .. } = self.weather;
        Colour(std::array::from_fn(|i| dusk.0[i] * dusk_tint.0[i] + flash.0[i]))
    }
}

fn is_low(quality: Quality, gpu: &Gpu) -> bool {
    quality == Quality::Low || quality == Quality::Auto && gpu.is_software()
}
