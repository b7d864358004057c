//! The window's swap chain.

use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use wgpu::PresentMode::{AutoNoVsync, AutoVsync};
use winit::window::Window;

use crate::adapters::{self, AdapterPreference};
use crate::{Error, Gpu};

/// A device that refuses this many swap chains in a row, which takes 2 s, counts as lost.
const MAX_FAILED_CONFIGURATIONS: u32 = 40;

/// The window's swap chain, kept in step with the window, and the device that draws on it.
pub(crate) struct Surface {
    // This field comes first, so that the swap chain is dropped before its device.
    surface: wgpu::Surface<'static>,
    pub gpu: Gpu,
    pub opened_at: Instant,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// The size of the swap chain, or `None` if it must be configured again.
    configured_size: Option<UVec2>,
    vsync: bool,
    /// This field and the next count consecutive occurrences.
    suboptimal_frames: u32,
    failed_configurations: u32,
}

impl Surface {
    pub fn open(window: Arc<Window>, preference: &AdapterPreference) -> Result<Self, Error> {
        let display = Box::new(Arc::clone(&window));
        let instance =
            wgpu::Instance::new(adapters::instance_descriptor()?.with_display_handle(display));
        let surface = create(&instance, &window)?;
        let gpu = Gpu::new(&instance, Some(&surface), preference)?;
        Ok(Self {
            surface,
            gpu,
            opened_at: Instant::now(),
            instance,
            window,
            configured_size: None,
            vsync: true,
            suboptimal_frames: 0,
            failed_configurations: 0,
        })
    }

    pub fn set_vsync(&mut self, vsync: bool) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync {
            self.configured_size = None;
        }
    }

    fn renew(&mut self) -> Result<(), Error> {
        self.configured_size = None;
        self.surface = create(&self.instance, &self.window)?;
        Ok(())
    }

    /// The next texture to draw on, or `None` if this frame cannot be shown.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let size = self.window.inner_size();
        let size =
            UVec2::new(size.width, size.height).min(UVec2::splat(self.gpu.max_texture_side()));
        if size.min_element() == 0 {
            return Ok(None);
        }
        if self.configured_size != Some(size) && !self.configure(size) {
            self.failed_configurations += 1;
            if self.failed_configurations >= MAX_FAILED_CONFIGURATIONS {
                self.gpu.failure.lock().get_or_insert("it cannot draw in this window".to_owned());
            }
            return Ok(None);
        }
        self.failed_configurations = 0;
        use wgpu::CurrentSurfaceTexture::*;
        match self.surface.get_current_texture() {
            Success(texture) => {
                self.suboptimal_frames = 0;
                return Ok(Some(texture));
            }
            Suboptimal(texture) => {
                // Some drivers report every frame as suboptimal, so the swap chain is reconfigured
                // less and less often.
                self.suboptimal_frames = self.suboptimal_frames.saturating_add(1);
                self.configured_size.take_if(|_| self.suboptimal_frames.is_power_of_two());
                return Ok(Some(texture));
            }
            Timeout | Occluded => {}
            Outdated | Validation => self.configured_size = None,
            Lost => self.renew()?,
        }
        Ok(None)
    }

    /// Configures the swap chain. It fails if the window changes meanwhile, and the next frame then
    /// tries again.
    fn configure(&mut self, size: UVec2) -> bool {
        let gpu = &self.gpu;
        let Some(defaults) = self.surface.get_default_config(&gpu.adapter, size.x, size.y) else {
            return false;
        };
        let config = wgpu::SurfaceConfiguration {
            format: gpu.format,
            present_mode: if self.vsync { AutoVsync } else { AutoNoVsync },
            // With 1 the CPU and the GPU take turns, which can halve a weak GPU's frame rate.
            desired_maximum_frame_latency: 2,
            ..defaults
        };
        let errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&gpu.device, &config);
        let error = pollster::block_on(errors.pop());
        if let Some(error) = &error {
            tracing::debug!("cannot configure the window's surface yet: {error}");
        }
        self.configured_size = error.is_none().then_some(size);
        error.is_none()
    }
}

fn create(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>, Error> {
    instance.create_surface(Arc::clone(window)).map_err(|error| Error::NoGpu(error.to_string()))
}
