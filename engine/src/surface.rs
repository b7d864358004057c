use std::sync::Arc;

use glam::UVec2;
use wgpu::PresentMode::{AutoNoVsync, AutoVsync};
use winit::window::Window;

use crate::{Error, Gpu};

/// The window's swap chain, kept in step with the window.
pub(crate) struct Surface {
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    /// None when the swap chain must be made anew.
    configured_size: Option<UVec2>,
    vsync: bool,
}

impl Surface {
    pub fn open(window: Arc<Window>) -> Result<(Self, Gpu), Error> {
        let display = Box::new(Arc::clone(&window));
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = create(&instance, &window)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        Ok((Self { instance, window, surface, configured_size: None, vsync: true }, gpu))
    }

    /// Opens a device in place of a lost one.
    pub fn reopen(&mut self) -> Result<Gpu, Error> {
        self.renew()?;
        Gpu::new(&self.instance, Some(&self.surface))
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

    /// The next picture to draw on, or none if this frame cannot be shown.
    pub fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let size = self.window.inner_size();
        let size = UVec2::new(size.width, size.height).min(UVec2::splat(gpu.max_texture_side()));
        if size.min_element() == 0 {
            return Ok(None);
        }
        if self.configured_size != Some(size) && !self.configure(gpu, size) {
            return Ok(None);
        }
        use wgpu::CurrentSurfaceTexture::*;
        match self.surface.get_current_texture() {
            Success(texture) | Suboptimal(texture) => return Ok(Some(texture)),
            Timeout | Occluded => {}
            Outdated | Validation => self.configured_size = None,
            Lost => self.renew()?,
        }
        Ok(None)
    }

    /// Fails if the window changes meanwhile; the next frame then tries again.
    fn configure(&mut self, gpu: &Gpu, size: UVec2) -> bool {
        let Some(defaults) = self.surface.get_default_config(&gpu.adapter, size.x, size.y) else {
            return false;
        };
        let config = wgpu::SurfaceConfiguration {
            format: gpu.format,
            present_mode: if self.vsync { AutoVsync } else { AutoNoVsync },
            // A queued frame is a frame of input lag.
            desired_maximum_frame_latency: 1,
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
