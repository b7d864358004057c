//! Commands on their way from a client to the server.
//!
//! A *step* is one tick's worth of a player's movement, and a *command* asks for one step. Steps
//! are numbered like ticks, but a tick can be *forfeited*: it passes without a step, as when a
//! client has waited for a stalled link. So step `n` is due on tick `n + forfeited_ticks`.

mod buffer;
mod packet;
mod progress;
mod receipt;
mod view_audit;

pub(crate) use buffer::InputBuffer;
pub(crate) use packet::{InputPacket, MAX_COMMANDS_PER_PACKET, WireCommand};
pub use progress::InputProgress;
pub use receipt::MAX_LATE_TICKS;
pub(crate) use receipt::Receipt;
pub(crate) use view_audit::{SentView, ViewAudit};
