//! What a server's lifecycle needs of its store.

use gloam_server::Sanctions;
use gloam_server::storage::{StoreReply, StoreRequest};
use gloam_store::Store;

/// A store that takes requests now and answers them later. No method may wait.
pub trait StoreQueue {
    fn submit(&mut self, request: StoreRequest);

    /// Returns the next reply that is ready.
    fn poll(&mut self) -> Option<StoreReply>;

    /// Returns all bans and mutes, if they have changed since the last call.
    fn take_bans(&mut self) -> Option<Sanctions>;

    /// Whether the database's file was removed or replaced, so that no save can succeed again.
    fn is_lost(&self) -> bool;
}

impl StoreQueue for Store {
    fn submit(&mut self, request: StoreRequest) {
        Store::submit(self, request);
    }

    fn poll(&mut self) -> Option<StoreReply> {
        Store::poll(self)
    }

    fn take_bans(&mut self) -> Option<Sanctions> {
        Store::take_bans(self)
    }

    fn is_lost(&self) -> bool {
        Store::is_lost(self)
    }
}
