//! Which of a machine's GPUs to draw with.

use wgpu::{Adapter, Backend, DeviceType};

/// Those that can draw on `surface`: the one that is `wanted` first, and then the fastest.
pub(crate) fn ranked(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    wanted: Option<&str>,
) -> Vec<Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        (wanted != Some(&name_of(adapter)), rank(info.device_type, info.backend))
    });
    adapters
}

pub(crate) fn name_of(adapter: &Adapter) -> String {
    match adapter.get_info() {
        info if info.backend == Backend::Gl => format!("OpenGL: {}", info.name),
        info => info.name,
    }
}

/// The lower, the better. OpenGL is for a card that has nothing newer, which still beats the CPU.
fn rank(kind: DeviceType, backend: Backend) -> impl Ord {
    (kind == DeviceType::Cpu, backend == Backend::Gl, kind != DeviceType::DiscreteGpu)
}

#[test]
fn a_card_of_its_own_comes_first_and_the_cpu_last() {
    let best_first = [
        rank(DeviceType::DiscreteGpu, Backend::Dx12),
        rank(DeviceType::IntegratedGpu, Backend::Vulkan),
        rank(DeviceType::Other, Backend::Gl),
        rank(DeviceType::Cpu, Backend::Vulkan),
        rank(DeviceType::Cpu, Backend::Gl),
    ];
    assert!(best_first.is_sorted_by(|better, worse| better < worse));
}
