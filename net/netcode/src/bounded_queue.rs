//! A helper that keeps a queue within a limit.

use std::collections::VecDeque;

/// Adds an item at the back. If the queue already holds `limit` items, the oldest is dropped.
pub fn push_bounded<T>(queue: &mut VecDeque<T>, limit: usize, item: T) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
