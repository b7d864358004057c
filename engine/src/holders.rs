//! Tracks the values that must be dropped when a device is lost.

use std::sync::Weak;

use parking_lot::Mutex;

pub(crate) trait Holder: Send + Sync {
    fn release(&self, gpu_id: u32);
}

/// Every [`crate::OnGpu`] that has a value on one device.
#[derive(Default)]
pub(crate) struct Holders(Mutex<Vec<Weak<dyn Holder>>>);

impl Holders {
    pub fn add(&self, holder: Weak<dyn Holder>) {
        let mut holders = self.0.lock();
        holders.retain(|holder| holder.strong_count() > 0);
        holders.push(holder);
    }

    pub fn release(&mut self, gpu_id: u32) {
        self.0.get_mut().iter().filter_map(Weak::upgrade).for_each(|holder| holder.release(gpu_id));
    }
}
