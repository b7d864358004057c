//! Records a frame's shader passes and layers of quads, and submits them to the GPU.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::atlas::Atlas;
use crate::batches;
use crate::fonts::Fonts;
use crate::menus::Menus;
use crate::{Canvas, Error, Filter, Gpu, OnGpu, Pace, Quad, Shader, Texture, ViewTransform};

const QUAD_WGSL: &str = include_str!("../../shaders/quad.wgsl");

/// Where a [`Shader`] draws and what it reads.
#[derive(Clone, Copy, Default)]
pub struct Pass<'a> {
    /// The texture to draw on, or `None` for the screen.
    pub target: Option<&'a Texture>,
    /// The top left corner and the size of the texels to cover, or `None` for the whole target.
    pub region: Option<(UVec2, UVec2)>,
    pub textures: &'a [&'a Texture],
    pub filter: Filter,
}

/// Where and how a batch of quads is drawn.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    /// The texture to draw on, or `None` for the screen.
    pub target: Option<&'a Texture>,
    pub view: ViewTransform,
    /// A texture that is stretched over the target and shades [`Quad::lit`] quads. Mid-grey leaves
    /// them as they are.
    pub light_map: Option<&'a Texture>,
    /// From 0 for grey to 1 for full colour.
    pub saturation: f32,
}

impl Layer<'_> {
    pub fn on_screen(view: ViewTransform) -> Self {
        Self { target: None, view, light_map: None, saturation: 1.0 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LayerUniforms {
    origin: Vec2,
    target_size: Vec2,
    pixels_per_unit: f32,
    saturation: f32,
    padding: Vec2,
}

#[derive(Clone)]
struct Draw {
    target: Texture,
    region: (UVec2, UVec2),
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    quads: Option<(wgpu::Buffer, Range<u32>)>,
}

/// The cost of a frame, menus included.
#[derive(Clone, Copy, Debug)]
pub struct FrameCost {
    pub draw_calls: usize,
    /// The CPU time to record and encode the frame, until it is handed to the GPU.
    pub preparation: Duration,
}

/// The drawing state that lasts from frame to frame. A window and an offscreen target each have
/// one.
pub(crate) struct Renderer {
    pub menus: Menus,
    pub pace: Pace,
    fonts: Arc<Fonts>,
    worker_fonts: Arc<Fonts>,
    quads: OnGpu<(Atlas, [Shader; 2])>,
}

impl Renderer {
    pub fn new(pace: Pace) -> Self {
        let fonts = Arc::new(Fonts::new());
        let worker_fonts = Arc::new(fonts.duplicate());
        let menus = Menus::new(Arc::clone(&fonts));
        Self { menus, pace, fonts, worker_fonts, quads: OnGpu::default() }
    }

    /// Clears the screen, then draws what `record` asks for, then the menus.
    pub fn render(
        &mut self,
        gpu: &Gpu,
        screen: &Texture,
        record: impl FnOnce(&mut Frame<'_>),
    ) -> Result<FrameCost, Error> {
        let started = Instant::now();
        let mut quads =
            self.quads.get_or_make(gpu, || (Atlas::new(gpu, self.pace), quad_shaders(gpu)));
        let (atlas, quad_shaders) = &mut *quads;
        atlas.begin_frame(gpu);
        let mut frame = Frame {
            gpu,
            screen,
            atlas,
            quad_shaders,
            fonts: &self.fonts,
            worker_fonts: &self.worker_fonts,
            pace: self.pace,
            density: self.menus.context.native_pixels_per_point().unwrap_or(1.0),
            draws: Vec::new(),
        };
        record(&mut frame);
        let draws = frame.draws;
        let draw_calls = draws.len() + self.menus.draw_calls();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (on_screen, on_textures): (Vec<_>, Vec<_>) =
            draws.into_iter().partition(|draw| draw.target == *screen);
        for run in on_textures.chunk_by(|a, b| a.target == b.target) {
            encode(&mut begin_pass(&mut encoder, &run[0].target, wgpu::LoadOp::Load), run);
        }
        // egui panics when it uploads to a lost device.
        gpu.check()?;
        self.menus.upload(gpu, &mut encoder, screen.size());
        let mut pass = begin_pass(&mut encoder, screen, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        encode(&mut pass, &on_screen);
        self.menus.draw(gpu, &mut pass, screen.size());
        drop(pass);
        let commands = encoder.finish();
        let cost = FrameCost { draw_calls, preparation: started.elapsed() };
        gpu.queue.submit([commands]);
        gpu.check().map(|()| cost)
    }
}

fn quad_shaders(gpu: &Gpu) -> [Shader; 2] {
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    [0.0, 1.0].map(|is_plain| {
        Shader::new(gpu, QUAD_WGSL, 2, blend, &[Some(Quad::LAYOUT)], &[("is_plain", is_plain)])
    })
}

/// Records one frame. Everything aimed at a texture is drawn, in order, before the screen is.
pub struct Frame<'a> {
    gpu: &'a Gpu,
    screen: &'a Texture,
    atlas: &'a mut Atlas,
    /// One shader for any quad, and one for quads without a picture.
    quad_shaders: &'a [Shader; 2],
    fonts: &'a Fonts,
    worker_fonts: &'a Arc<Fonts>,
    pace: Pace,
    density: f32,
    draws: Vec<Draw>,
}

impl<'a> Frame<'a> {
    pub fn gpu(&self) -> &'a Gpu {
        self.gpu
    }

    /// The screen's size in pixels, never zero.
    pub fn size(&self) -> UVec2 {
        self.screen.size()
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// How many pixels the display has to a point.
    pub fn density(&self) -> f32 {
        self.density
    }

    /// Runs a shader on every texel of the pass.
    pub fn fill(&mut self, shader: &Shader, uniforms: &impl Pod, pass: Pass<'_>) {
        let draw = self.prepare(shader, uniforms, pass);
        self.draws.push(draw);
    }

    /// Draws all that `paint` puts on the canvas, in at most five calls.
    pub fn paint(&mut self, layer: Layer<'_>, paint: impl FnOnce(&mut Canvas<'_>)) {
        let mut canvas = Canvas {
            gpu: self.gpu,
            atlas: self.atlas,
            fonts: self.fonts,
            worker_fonts: self.worker_fonts,
            view: layer.view,
            behind: Vec::new(),
            quads: Vec::new(),
        };
        paint(&mut canvas);
        let quads = [canvas.behind, canvas.quads].concat();
        if quads.is_empty() {
            return;
        }
        let uniforms = LayerUniforms {
            origin: layer.view.origin,
            target_size: layer.target.unwrap_or(self.screen).size().as_vec2(),
            pixels_per_unit: layer.view.pixels_per_unit,
            saturation: layer.saturation,
            padding: Vec2::ZERO,
        };
        let atlas = &self.atlas.texture;
        let textures = &[atlas, layer.light_map.unwrap_or(atlas)];
        let pass = Pass { target: layer.target, textures, ..Pass::default() };
        let shaders = self.quad_shaders;
        let draw = self.prepare(&shaders[0], &uniforms, pass);
        let buffer = self.buffer(bytemuck::cast_slice(&quads), wgpu::BufferUsages::VERTEX);
        self.draws.extend(batches::split(&quads).into_iter().map(|batch| Draw {
            pipeline: shaders[usize::from(batch.is_plain)].pipeline.clone(),
            quads: Some((buffer.clone(), batch.quads)),
            ..draw.clone()
        }));
    }

    fn prepare(&self, shader: &Shader, uniforms: &impl Pod, pass: Pass<'_>) -> Draw {
        let target = pass.target.unwrap_or(self.screen).clone();
        let uniforms = self.buffer(bytemuck::bytes_of(uniforms), wgpu::BufferUsages::UNIFORM);
        Draw {
            region: pass.region.unwrap_or((UVec2::ZERO, target.size())),
            target,
            pipeline: shader.pipeline.clone(),
            bindings: shader.bind(self.gpu(), &uniforms, pass.textures, pass.filter),
            quads: None,
        }
    }

    fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        // Mapping a new buffer would panic if the device had just been lost.
        let buffer = self.gpu().device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: contents.len() as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.gpu().queue.write_buffer(&buffer, 0, contents);
        buffer
    }
}

fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &Texture,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let attachment = wgpu::RenderPassColorAttachment {
        view: &target.view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
    };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn encode(pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
    for draw in draws {
        let corner = draw.region.0.as_vec2();
        let size = draw.region.1.as_vec2();
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.set_pipeline(&draw.pipeline);
        pass.set_bind_group(0, &draw.bindings, &[]);
        let mut instances = 0..1;
        if let Some((buffer, quads)) = &draw.quads {
            pass.set_vertex_buffer(0, buffer.slice(..));
            instances = quads.clone();
        }
        pass.draw(0..4, instances);
    }
}
