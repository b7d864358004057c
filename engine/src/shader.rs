//! Pipelines for a game's own fragment shaders.

use crate::{Gpu, Texture};

/// Declares the samplers, the vertex stage and its `Fragment` for every [`Shader`].
const PRELUDE: &str = include_str!("../../shaders/pass.wgsl");
const FIRST_TEXTURE_BINDING: u32 = 3;

/// A game's own fragment shader, run over a whole target or a part of it.
///
/// Its WGSL follows `shaders/pass.wgsl`. It has an entry point `fragment`, a uniform at binding 0
/// and its textures from binding 3 on.
pub struct Shader {
    pub(crate) pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    /// Indexed by [`Filter`], and then by clamping or repeating.
    samplers: [[wgpu::Sampler; 2]; 2],
}

/// How a pass reads between texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Smooth,
    /// Reads one texel instead of four, which on a software renderer is most of a pass's cost.
    Nearest,
}

impl Shader {
    /// A shader whose colour replaces the target's.
    pub fn opaque(gpu: &Gpu, wgsl: &str, textures: u32) -> Self {
        Self::new(gpu, &[PRELUDE, wgsl].concat(), textures, None, &[], &[])
    }

    /// A shader whose premultiplied colour goes over the target's.
    pub fn blended(gpu: &Gpu, wgsl: &str, textures: u32) -> Self {
        let blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        Self::new(gpu, &[PRELUDE, wgsl].concat(), textures, Some(blend), &[], &[])
    }

    pub(crate) fn new(
        gpu: &Gpu,
        wgsl: &str,
        textures: u32,
        blend: Option<wgpu::BlendState>,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
        constants: &[(&str, f64)],
    ) -> Self {
        let device = &gpu.device;
        let is_opengl = gpu.adapter.get_info().backend == wgpu::Backend::Gl;
        let wgsl = if is_opengl { &for_opengl(wgsl) } else { wgsl };
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        });
        let layout = bind_group_layout(device, textures);
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let target =
            wgpu::ColorTargetState { format: gpu.format, blend, write_mask: Default::default() };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&pipeline_layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                buffers,
                compilation_options: Default::default(),
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                targets: &[Some(target)],
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let samplers = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat]
                .map(|edges| sampler(device, filter, edges))
        });
        Self { pipeline, layout, samplers }
    }

    pub(crate) fn bind(
        &self,
        gpu: &Gpu,
        uniforms: &wgpu::Buffer,
        textures: &[&Texture],
        filter: Filter,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = std::iter::once(uniforms.as_entire_binding())
            .chain(self.samplers[filter as usize].iter().map(wgpu::BindingResource::Sampler))
            .chain(textures.iter().map(|texture| wgpu::BindingResource::TextureView(&texture.view)))
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }
}

/// Removes linear interpolation, which OpenGL ES lacks. Nothing is drawn in perspective, so the
/// picture is the same without it, but a software renderer then divides once more for each pixel.
pub(crate) fn for_opengl(wgsl: &str) -> String {
    wgsl.replace("@interpolate(linear) ", "")
}

fn bind_group_layout(device: &wgpu::Device, textures: u32) -> wgpu::BindGroupLayout {
    let entry = |binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty: match binding {
            0 => wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            1..FIRST_TEXTURE_BINDING => {
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
            }
            _ => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
        },
        count: None,
    };
    let entries: Vec<_> = (0..FIRST_TEXTURE_BINDING + textures).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn sampler(
    device: &wgpu::Device,
    filter: wgpu::FilterMode,
    address_mode: wgpu::AddressMode,
) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    })
}
