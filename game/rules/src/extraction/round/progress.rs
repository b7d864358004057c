//! Records how deep each player has been and how long they have stayed, for their contracts.

use super::Round;
use crate::input::Seat;
use crate::units::secs;

const INTERVAL_TICKS: u32 = secs(1);
/// Depth and time count in steps of this size, so that a walking player's inventory is not sent
/// again every second.
const STEP_PCT: u8 = 5;

impl Round {
    /// A fight has its own copy of the expedition, so a player who is fighting is left until later.
    pub(super) fn note_progress(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        if !self.elapsed_ticks.is_multiple_of(INTERVAL_TICKS) || !player.is_roaming() {
            return;
        }
        let in_steps = |pct: u32| pct.min(100) as u8 / STEP_PCT * STEP_PCT;
        let depth_pct = in_steps(self.layout.depth_pct(player.position()).unsigned_abs());
        let round_pct = in_steps(self.elapsed_ticks * 100 / self.context.tuning.round.length_ticks);
        let expedition = &mut player.expedition;
        if depth_pct <= expedition.feats.deepest_pct
            && round_pct == expedition.feats.stayed_round_pct
        {
            return;
        }
        let before = expedition.contract_progress(self.context.rules());
        expedition.feats.deepest_pct = expedition.feats.deepest_pct.max(depth_pct);
        expedition.feats.stayed_round_pct = round_pct;
        if expedition.contract_progress(self.context.rules()) != before {
            self.announce_inventory(seat);
        }
    }
}
