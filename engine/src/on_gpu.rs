//! Textures and shaders that are dropped when their device is lost.
//!
//! Direct3D 12 hands out the same lost device again for as long as anything made on it is held.

use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use crate::Gpu;
use crate::holders::Holder;

/// A value, with the id of the device that it was made on.
type Slot<T> = Mutex<Option<(u32, T)>>;

/// A value that is made when it is first needed, and again on each new device.
pub struct OnGpu<T>(Arc<Slot<T>>);

impl<T> Default for OnGpu<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(None)))
    }
}

impl<T: Send + 'static> OnGpu<T> {
    pub fn get_or_make(&mut self, gpu: &Gpu, make: impl FnOnce() -> T) -> MappedMutexGuard<'_, T> {
        let slot = Arc::downgrade(&self.0);
        MutexGuard::map(self.0.lock(), |held| {
            held.take_if(|(gpu_id, _)| *gpu_id != gpu.id());
            let (_, value) = held.get_or_insert_with(|| {
                gpu.holders.add(slot);
                (gpu.id(), make())
            });
            value
        })
    }
}

impl<T: Send> Holder for Slot<T> {
    fn release(&self, gpu_id: u32) {
        self.lock().take_if(|(held_id, _)| *held_id == gpu_id);
    }
}
