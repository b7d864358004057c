//! The graphics device and its textures.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::UVec2;
use parking_lot::Mutex;

use crate::adapters::{self, AdapterPreference};
use crate::holders::Holders;
use crate::{Error, Image};

/// The graphics device.
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The format of the screen and of every target, so that one pipeline draws on them all.
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) holders: Holders,
    /// The device's first error, which its error callback sets.
    pub(crate) failure: Arc<Mutex<Option<String>>>,
    /// This GPU's name, which is one of `choices`.
    pub(crate) name: String,
    choices: Vec<String>,
    id: u32,
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.holders.release(self.id);
    }
}

/// A picture on the GPU. Clones share it. One that outlives a frame belongs in a [`crate::OnGpu`].
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) view: wgpu::TextureView,
}

impl Texture {
    pub(crate) fn new(texture: &wgpu::Texture) -> Self {
        Self { view: texture.create_view(&Default::default()) }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }
}

impl Gpu {
    /// Opens the preferred GPU, or else the best that works.
    pub(crate) fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        preference: &AdapterPreference,
    ) -> Result<Self, Error> {
        let adapters = adapters::ranked(instance, surface, preference);
        let choices = BTreeSet::from_iter(adapters.iter().map(|(name, _)| name.clone()));
        let mut failure = Error::NoGpu("no driver offers one".into());
        for (name, adapter) in adapters {
            match Self::open(name, adapter, surface, choices.iter().cloned().collect()) {
                Ok(gpu) => return Ok(gpu),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn open(
        name: String,
        adapter: wgpu::Adapter,
        surface: Option<&wgpu::Surface<'_>>,
        choices: Vec<String>,
    ) -> Result<Self, Error> {
        let format = match surface {
            Some(surface) => gamma_format(&surface.get_capabilities(&adapter))?,
            None => wgpu::TextureFormat::Rgba8Unorm,
        };
        // These are the limits of OpenGL 3.3, which has no compute shaders.
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::NoGpu(error.to_string()))?;
        tracing::info!("drawing with {name}");

        let failure = watch_for_failure(&device);
        static OPENED: AtomicU32 = AtomicU32::new(0);
        let id = OPENED.fetch_add(1, Ordering::Relaxed);
        let holders = Holders::default();
        Ok(Self { adapter, device, queue, format, holders, failure, name, choices, id })
    }

    /// The names of all the machine's GPUs, this one included.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// An id that changes when the device is replaced.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Loses the device as a driver's reset would, to test what follows.
    pub fn lose(&self) {
        self.device.destroy();
        _ = self.finish();
    }

    /// Waits until the GPU has finished all submitted work.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map(drop).map_err(|error| Error::GpuLost(error.to_string()))
    }

    /// Whether the CPU does the drawing, which makes every pixel expensive.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// A texture for passes and layers to draw on.
    pub fn target(&self, size: UVec2) -> Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        self.create(size, self.format, usage)
    }

    /// A clear texture for [`Self::write`] to fill.
    pub fn blank(&self, size: UVec2) -> Texture {
        self.create(size, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::COPY_DST)
    }

    pub fn upload(&self, image: &Image) -> Texture {
        let texture = self.blank(image.size());
        self.write(&texture, UVec2::ZERO, image);
        texture
    }

    /// Writes an image into a texture. This takes effect before anything in the current frame is
    /// drawn.
    pub fn write(&self, texture: &Texture, corner: UVec2, image: &Image) {
        let destination = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
            ..texture.view.texture().as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(image.width * 4),
            ..Default::default()
        };
        self.queue.write_texture(destination, &image.pixels, layout, extent(image.size()));
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Returns the device's first error, after which the device cannot be used.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.failure.lock().clone().map_or(Ok(()), |cause| Err(Error::GpuLost(cause)))
    }

    fn create(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Texture {
        Texture::new(&self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size.max(UVec2::ONE)),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        }))
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// Colours stay gamma-encoded throughout, which egui prefers and a CPU blends much faster.
fn gamma_format(capabilities: &wgpu::SurfaceCapabilities) -> Result<wgpu::TextureFormat, Error> {
    [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
        .into_iter()
        .find(|format| capabilities.formats.contains(format))
        .ok_or_else(|| Error::NoGpu("the driver cannot show 8-bit colour in this window".into()))
}

/// Keeps the device's first error, on which wgpu would otherwise panic.
fn watch_for_failure(device: &wgpu::Device) -> Arc<Mutex<Option<String>>> {
    let failure = Arc::new(Mutex::new(None));
    let on_error = Arc::clone(&failure);
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        on_error.lock().get_or_insert(error.to_string());
    }));
    let on_loss = Arc::clone(&failure);
    device.set_device_lost_callback(move |_, cause| {
        on_loss.lock().get_or_insert(cause);
    });
    failure
}
