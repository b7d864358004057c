//! Rendering into a texture, without a window.

use glam::UVec2;

use crate::adapters::{self, AdapterPreference};
use crate::frame::Renderer;
use crate::{Error, Frame, FrameCost, Gpu, Image, Pace, Texture};

/// Draws without a window, for tests and pictures.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    screen: Texture,
    menu_seconds: f64,
    density: f32,
}

/// Opens a GPU. OpenGL is loaded only if no other backend works.
fn open_gpu() -> Result<Gpu, Error> {
    let among = |backends| {
        let mut descriptor = adapters::instance_descriptor()?;
        descriptor.backends &= backends;
        Gpu::new(&wgpu::Instance::new(descriptor), None, &AdapterPreference::default())
    };
    among(wgpu::Backends::PRIMARY).or_else(|_| among(wgpu::Backends::GL))
}

impl Offscreen {
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        let gpu = open_gpu()?;
        let screen = gpu.target(UVec2::new(width, height));
        let renderer = Renderer::new(Pace::Blocking);
        Ok(Self { gpu, renderer, screen, menu_seconds: 0.0, density: 1.0 })
    }

    /// Makes frames never wait for a new picture, as in a window. Call it before the first frame.
    pub fn in_real_time(mut self) -> Self {
        self.renderer.pace = Pace::RealTime;
        self
    }

    /// Simulates a display with this many pixels to a point.
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn egui(&self) -> &egui::Context {
        &self.renderer.menus.context
    }

    /// Draws a frame, under the menus that were last laid out, and reads it back.
    pub fn draw(&mut self, record: impl FnOnce(&mut Frame<'_>)) -> Result<Image, Error> {
        self.render(record)?;
        self.read_back()
    }

    /// Draws a frame without reading it back, and waits until the GPU has finished it.
    pub fn render(&mut self, record: impl FnOnce(&mut Frame<'_>)) -> Result<FrameCost, Error> {
        if self.gpu().check().is_err() {
            self.gpu = open_gpu()?;
            self.screen = self.gpu().target(self.screen.size());
        }
        let cost = self.renderer.render(&self.gpu, &self.screen, record)?;
        self.gpu().finish().map(|()| cost)
    }

    /// Draws menus over black, once their layout and animations have settled.
    pub fn menus(&mut self, mut build: impl FnMut(&mut egui::Ui)) -> Result<Image, Error> {
        for _ in 0..4 {
            self.run_menus(Vec::new(), &mut build);
        }
        self.draw(|_| {})
    }

    /// Lays the menus out once, a quarter of a second after the last time.
    pub fn run_menus(&mut self, events: Vec<egui::Event>, build: impl FnMut(&mut egui::Ui)) {
        self.menu_seconds += 0.25;
        let size = self.screen.size().as_vec2() / (self.egui().zoom_factor() * self.density);
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.to_array().into())),
            time: Some(self.menu_seconds),
            events,
            ..Default::default()
        };
        let viewport = input.viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.density);
        self.renderer.menus.run(&self.gpu, input, build);
    }

    fn read_back(&self) -> Result<Image, Error> {
        let Gpu { device, queue, .. } = self.gpu();
        let texture = self.screen.view.texture();
        let width = texture.width();
        let height = texture.height();
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);

        // A failure to map shows up in `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.gpu().finish()?;
        let rows =
            buffer.get_mapped_range(..).map_err(|error| Error::GpuLost(error.to_string()))?;
        let rows: Vec<_> =
            rows.chunks(stride as usize).map(|row| &row[..width as usize * 4]).collect();
        Ok(Image { width, height, pixels: rows.concat() })
    }
}
