//! Samples one player's statistics, and decides which of them count toward the figures.

use std::time::Duration;

use gloam_client::Stage;
use gloam_client::figures::DrawnFrame;
use gloam_quic::LinkStats;

use crate::player::Player;
use crate::tally::Tally;

/// How often a meter should be read.
pub(crate) const METER_PERIOD: Duration = Duration::from_millis(50);
/// The start of a round, in which the clocks settle, is left out of the figures. The time after a
/// reconnect is not.
pub(crate) const WARM_UP: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Meter {
    /// How many rounds the player had finished before this one, and when this one began.
    round: Option<(usize, Duration)>,
    /// The time and totals at the last reading, while the player is past the warm-up of a round.
    last: Option<(Duration, LinkStats)>,
    /// How long no snapshot has arrived, as of the last reading.
    silence: Duration,
    reconnects: u32,
    sidesteps: u32,
}

impl Meter {
    /// Adds what has happened since the last reading to `tally`, and returns the frames that count.
    /// `now` is on the player's own clock.
    pub fn read(
        &mut self,
        now: Duration,
        player: &mut Player,
        link: LinkStats,
        tally: &mut Tally,
    ) -> Vec<DrawnFrame> {
        let mut frame_batch = player.take_frame_batch(now);
        let last = self.last.take();
        let sidesteps_before = std::mem::replace(&mut self.sidesteps, player.sidesteps());
        if let Some((then, before)) = last {
            tally.sidesteps += u64::from(self.sidesteps.saturating_sub(sidesteps_before));
            tally.time += now - then;
            // Bytes count as they are sent, whether or not the link model then loses them.
            tally.down_bytes += link.down.sent_bytes - before.down.sent_bytes;
            tally.up_bytes += link.up.sent_bytes - before.up.sent_bytes;
            tally.record_frame_batch(&frame_batch);
            self.silence += now - then;
        } else {
            frame_batch.kept.clear();
        }
        // A new connection's snapshots do not report the gap before the reconnect, so it is counted
        // here.
        let reconnects = player.client.reconnects();
        let has_reconnected = std::mem::replace(&mut self.reconnects, reconnects) != reconnects;
        if has_reconnected || matches!(player.client.stage(), Stage::Closed(_)) {
            self.finish(tally);
        }
        for stats in player.client.take_snapshot_stats().filter(|_| last.is_some()) {
            self.silence = Duration::ZERO;
            tally.record(&stats);
        }

        let stage = player.client.stage();
        let finished = player.rounds_played();
        let goes_on = matches!(stage, Stage::Round | Stage::Loading);
        self.round = (self.round.filter(|&(before, _)| goes_on && before == finished))
            .or((*stage == Stage::Round).then_some((finished, now)));
        self.last = self.round.filter(|&(_, began)| now >= began + WARM_UP).map(|_| (now, link));
        if self.last.is_none() {
            self.silence = Duration::ZERO;
        }
        frame_batch.kept
    }

    /// Counts the current gap between snapshots, which no later snapshot will report.
    pub fn finish(&mut self, tally: &mut Tally) {
        tally.record_silence(std::mem::take(&mut self.silence));
    }
}
