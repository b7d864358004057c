//! Compares one client's frames with the server's verdicts and with the other clients' screens.

use gloam_client::figures::{DrawnFrame, HazardWatch, Strides};
use gloam_rules::verdict::Verdict;

use crate::own_paths::OwnPaths;
use crate::tally::Tally;

#[derive(Default)]
pub(crate) struct ScreenAudit {
    hazards: HazardWatch,
    strides: Strides,
}

impl ScreenAudit {
    /// Counts the disagreements in these frames. `verdicts` are those of all players since the last
    /// call, each with the round's tick.
    pub fn count(
        &mut self,
        frames: &[DrawnFrame],
        verdicts: &[(u32, Verdict)],
        paths: &OwnPaths,
        tally: &mut Tally,
    ) {
        let Some(seat) = frames.first().map(|frame| frame.seat) else { return };
        for &(elapsed_ticks, verdict) in verdicts {
            if verdict.player == seat {
                self.hazards.note_verdict(elapsed_ticks, verdict);
            }
        }
        for frame in frames {
            for finding in self.hazards.note_frame(frame) {
                tally.record_finding(finding);
            }
            self.count_others(frame, paths, tally);
        }
    }

    fn count_others(&mut self, frame: &DrawnFrame, paths: &OwnPaths, tally: &mut Tally) {
        let strides = self.strides.advance(frame);
        for drawn in &frame.others {
            let Some((seat, error_px)) = paths.identify(drawn, frame.shown_ticks) else { continue };
            tally.others_error_px.record(error_px.into(), 1);
            if let Some(stride) = strides.iter().find(|stride| stride.id == drawn.id)
                && let [Some(from_px), Some(to_px)] =
                    stride.shown_ticks.map(|ticks| paths.position_px(seat, ticks))
            {
                tally.record_stride(stride.is_stutter([from_px, to_px]));
            }
        }
    }
}
