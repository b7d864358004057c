//! Asks the CPU to load memory before it is needed.

const CACHE_LINE_BYTES: usize = 64;
/// The locality that loads a line into every level of the cache.
const ALL_CACHE_LEVELS: i32 = 0;

/// Starts loading all of `value` into the CPU's cache, and does not wait for it.
///
/// With hundreds of players, one player's state has left the cache by the time that it is used
/// again. Ordinary reads would then wait for one cache line after another, whereas prefetched lines
/// load in parallel. This changes no result, and does not follow pointers inside `value`.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, ALL_CACHE_LEVELS>(start.wrapping_add(offset));
    }
}
