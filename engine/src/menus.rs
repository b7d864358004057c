//! Connects egui to the renderer.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui_wgpu::{RendererOptions, ScreenDescriptor};
use glam::UVec2;
use parking_lot::MappedMutexGuard;

use crate::fonts::Fonts;
use crate::{Gpu, OnGpu};

type Uploads = HashMap<egui::TextureId, Vec<ImageDelta>>;

/// What a run of the menus asks of the window.
pub(crate) struct MenuOutput {
    pub platform: egui::PlatformOutput,
    /// Whether a widget wants the clipboard's text, as an event of the next run.
    pub wants_paste: bool,
}

/// Runs egui and draws its output over the frame.
pub(crate) struct Menus {
    pub context: egui::Context,
    renderer: OnGpu<egui_wgpu::Renderer>,
    meshes: Vec<egui::ClippedPrimitive>,
    /// The textures that egui freed in its last run. That run's meshes may still use them.
    stale_textures: Vec<egui::TextureId>,
    /// The contents of each texture, so that it can be uploaded again to a new device.
    uploads: Uploads,
    pixels_per_point: f32,
}

impl Menus {
    pub fn new(fonts: Arc<Fonts>) -> Self {
        let context = egui::Context::default();
        fonts.install(&context);
        Self {
            context,
            renderer: OnGpu::default(),
            uploads: HashMap::new(),
            meshes: Vec::new(),
            stale_textures: Vec::new(),
            pixels_per_point: 1.0,
        }
    }

    fn renderer(&mut self, gpu: &Gpu) -> MappedMutexGuard<'_, egui_wgpu::Renderer> {
        self.renderer.get_or_make(gpu, || renderer_with(gpu, &self.uploads))
    }

    pub fn run(
        &mut self,
        gpu: &Gpu,
        input: egui::RawInput,
        build: impl FnMut(&mut egui::Ui),
    ) -> MenuOutput {
        for id in std::mem::take(&mut self.stale_textures) {
            self.renderer(gpu).free_texture(&id);
            self.uploads.remove(&id);
        }
        let mut output = self.context.run_ui(input, build);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes {
                self.renderer(gpu).update_texture(&gpu.device, &gpu.queue, id, &change);
                let uploads = self.uploads.entry(id).or_default();
                if change.is_whole() {
                    uploads.clear();
                }
                uploads.push(change);
            }
        }
        self.stale_textures.extend(output.textures_delta.free.drain());
        self.pixels_per_point = output.pixels_per_point;
        self.meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        let wants_paste = commands.any(|command| *command == egui::ViewportCommand::RequestPaste);
        MenuOutput { platform: output.platform_output, wants_paste }
    }

    pub fn upload(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, size: UVec2) {
        let screen = self.screen(size);
        let mut renderer = self.renderer.get_or_make(gpu, || renderer_with(gpu, &self.uploads));
        // Only paint callbacks return command buffers, and there are none.
        renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.meshes, &screen);
    }

    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'static>, size: UVec2) {
        let screen = self.screen(size);
        let renderer = self.renderer.get_or_make(gpu, || renderer_with(gpu, &self.uploads));
        renderer.render(pass, &self.meshes, &screen);
    }

    pub fn draw_calls(&self) -> usize {
        self.meshes.len()
    }

    fn screen(&self, size: UVec2) -> ScreenDescriptor {
        ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point: self.pixels_per_point }
    }
}

fn renderer_with(gpu: &Gpu, uploads: &Uploads) -> egui_wgpu::Renderer {
    let options = RendererOptions { dithering: false, ..Default::default() };
    let mut renderer = egui_wgpu::Renderer::new(&gpu.device, gpu.format, options);
    for (&id, changes) in uploads {
        for change in changes {
            renderer.update_texture(&gpu.device, &gpu.queue, id, change);
        }
    }
    renderer
}
