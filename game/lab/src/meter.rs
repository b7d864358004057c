//! Watches one player, and decides what counts toward the figures.

use std::time::Duration;

use gloam_client::Stage;
use gloam_netcode::FRAMES_PER_S;
use gloam_quic::LinkStats;

use crate::player::Player;
use crate::tally::Tally;

/// How often a meter should be read.
pub(crate) const METER_PERIOD: Duration = Duration::from_millis(50);
/// The start of a round, in which the clocks settle, is left out.
pub(crate) const WARM_UP: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Meter {
    /// The time and totals at the last look, while the player is past the warm-up of a round.
    last: Option<(Duration, LinkStats)>,
    /// How long no snapshot has come, to the nearest look.
    silence: Duration,
    reconnects: u32,
}

impl Meter {
    /// Adds what has happened since the last look to `tally`.
    pub fn read(&mut self, now: Duration, player: &mut Player, link: LinkStats, tally: &mut Tally) {
        if let Some((then, before)) = self.last {
            tally.time += now - then;
            // Bytes count as they are sent, whether or not the link model then loses them.
            tally.down_bytes += link.down.sent_bytes - before.down.sent_bytes;
            tally.up_bytes += link.up.sent_bytes - before.up.sent_bytes;
            self.silence += now - then;
        }
        // A new connection's readings know nothing of the wait that came before it.
        let reconnects = player.client.reconnects();
        let has_reconnected = std::mem::replace(&mut self.reconnects, reconnects) != reconnects;
        if has_reconnected || matches!(player.client.stage(), Stage::Closed(_)) {
            self.finish(tally);
        }
        let mut counting = self.last.is_some();
        for reading in player.client.take_readings() {
            counting = reading.in_round >= WARM_UP;
            self.silence = Duration::ZERO;
            if counting && self.last.is_some() {
                tally.record(&reading);
            }
        }
        self.last = (counting && *player.client.stage() == Stage::Round).then_some((now, link));
        if self.last.is_none() {
            self.silence = Duration::ZERO;
        }
    }

    /// Counts a wait that no snapshot will end, and which no reading will therefore report.
    pub fn finish(&mut self, tally: &mut Tally) {
        /// No view is delayed by more, so every frame after it is starved.
        const LONGEST_VIEW_DELAY: Duration = Duration::from_secs(1);
        let silence = std::mem::take(&mut self.silence);
        let starved_frames = (silence.saturating_sub(LONGEST_VIEW_DELAY) * FRAMES_PER_S).as_secs();
        tally.frames += starved_frames;
        tally.starved_frames += starved_frames;
        tally.longest_gap = tally.longest_gap.max(silence);
    }
}
