//! Which of a machine's GPUs to draw with.

use std::collections::HashMap;
use std::time::Duration;

use wgpu::{Adapter, Backend, Backends, DeviceType, InstanceDescriptor, InstanceFlags};

use crate::Error;

const BACKEND_VARIABLE: &str = "WGPU_BACKEND";
/// A device that is lost sooner than this counts as a fault of its adapter. A later loss is taken
/// for a driver reset.
const EARLY_LOSS: Duration = Duration::from_secs(10);
/// After this many early losses, the other adapters are tried first.
const TRIES_A_TURN: u32 = 2;

/// wgpu's settings, read from its environment variables.
pub(crate) fn instance_descriptor() -> Result<InstanceDescriptor, Error> {
    let typed = std::env::var(BACKEND_VARIABLE).unwrap_or_default();
    let mut names = typed.split(',').map(str::trim).filter(|name| !name.is_empty());
    // wgpu would silently ignore an unknown name, and the error would then blame a missing driver.
    if let Some(name) = names.find(|name| Backends::from_comma_list(name).is_empty()) {
        return Err(Error::UnknownBackend(name.to_owned()));
    }
    let mut descriptor = InstanceDescriptor::new_without_display_handle_from_env();
    // The game makes no indirect calls, and the compute shader that would check them does not
    // compile in NVIDIA's OpenGL 3.3 context.
    descriptor.flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    Ok(descriptor)
}

/// Which adapter the player wants, and which have failed.
#[derive(Default)]
pub(crate) struct AdapterPreference {
    wanted: Option<String>,
    early_losses: HashMap<String, u32>,
}

impl AdapterPreference {
    pub fn new(wanted: Option<String>) -> Self {
        Self { wanted, early_losses: HashMap::new() }
    }

    pub fn note_loss(&mut self, name: &str, lasted: Duration) {
        if lasted < EARLY_LOSS {
            *self.early_losses.entry(name.to_owned()).or_default() += 1;
        }
    }

    /// An adapter's sort key. Adapters with a lower key are tried sooner.
    fn rank(&self, name: &str) -> impl Ord + use<> {
        let turns = self.early_losses.get(name).map_or(0, |losses| losses / TRIES_A_TURN);
        (turns, self.wanted.as_deref() != Some(name))
    }
}

/// The adapters that can draw on `surface`, with their names. The preferred one comes first, and
/// then the fastest.
pub(crate) fn ranked(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    preference: &AdapterPreference,
) -> Vec<(String, Adapter)> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    let infos = adapters.iter().map(Adapter::get_info);
    let names = distinct_names(infos.map(|info| (info.backend, info.name)));
    let mut named: Vec<_> = names.into_iter().zip(adapters).collect();
    named.sort_by_cached_key(|(name, adapter)| {
        let info = adapter.get_info();
        (preference.rank(name), rank(info.device_type, info.backend))
    });
    named
}

/// Makes adapters' names unique. One card has the same name under each backend, and so have two
/// cards of one model.
fn distinct_names(cards: impl IntoIterator<Item = (Backend, String)>) -> Vec<String> {
    let mut counts = HashMap::<String, u32>::new();
    let name_of = |(backend, card)| {
        let name = match backend {
            Backend::Gl => format!("OpenGL: {card}"),
            Backend::Dx12 => format!("Direct3D 12: {card}"),
            _ => card,
        };
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} ({count})") }
    };
    cards.into_iter().map(name_of).collect()
}

/// A sort key in which lower is faster. OpenGL comes after the newer backends, but before the CPU.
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

#[test]
fn every_adapter_has_a_name_of_its_own() {
    let backends = [Backend::Vulkan, Backend::Vulkan, Backend::Dx12, Backend::Gl];
    let names = distinct_names(backends.map(|backend| (backend, "Card".to_owned())));
    assert_eq!(names, ["Card", "Card (2)", "Direct3D 12: Card", "OpenGL: Card"]);
}

#[test]
fn an_adapter_that_keeps_failing_gives_the_next_its_turn() {
    let mut preference = AdapterPreference::new(Some("wanted".to_owned()));
    let mut try_next = |lasted| {
        let name =
            ["other", "wanted"].into_iter().min_by_key(|name| preference.rank(name)).unwrap();
        preference.note_loss(name, lasted);
        name
    };
    assert_eq!([EARLY_LOSS; 3].map(&mut try_next), ["wanted"; 3]);
    let tried = [Duration::ZERO; 5].map(try_next);
    assert_eq!(tried, ["wanted", "wanted", "other", "other", "wanted"]);
}
