//! Limits what a client may claim to have seen.
//!
//! Each command names the snapshot that the client had, and its *view lag*: how far in the past the
//! screen showed other entities. The game runs the step against that snapshot and rewinds targets
//! by that lag, so a cheat could gain from false claims. The audit grants only what an honest
//! client on the same link could have claimed.

use std::sync::Arc;

use super::packet::WireCommand;
use super::receipt::MAX_LATE_TICKS;
use crate::tick::Tick;
use crate::view::View;

/// An honest client draws at most this far behind its newest snapshot.
const MAX_VIEW_DELAY_TICKS: f32 = 4.5;
/// An honest client's commands reach the server at most this long before they are due.
const MAX_INPUT_DELAY_TICKS: f32 = 6.25;
/// An honest client's view lag changes by at most this much from one step to the next. The limit
/// keeps a cheat from choosing a different rewind for each shot.
const MAX_DRIFT_TICKS_PER_STEP: f32 = 0.1;
/// The error that rounding to quarter ticks can add to a claimed lag.
const ROUNDING_TICKS: f32 = 0.25;

/// The view of a snapshot that the server has sent.
pub(crate) struct SentView<'a> {
    pub tick: Tick,
    /// The newest of the client's steps that the snapshot confirmed.
    pub confirmed_step: Tick,
    pub view: &'a Arc<View>,
}

pub(crate) struct ViewAudit {
    /// The tick of the snapshot that was granted to the previous command.
    last_granted_tick: Tick,
    /// Follows the claimed view lag, no faster than the drift allows.
    smoothed_lag_ticks: Option<f32>,
}

impl ViewAudit {
    pub fn new(start: Tick) -> Self {
        Self { last_granted_tick: start, smoothed_lag_ticks: None }
    }

    /// No later command will be granted a snapshot older than this tick.
    pub fn last_granted_tick(&self) -> Tick {
        self.last_granted_tick
    }

    /// Chooses the snapshot that `step` is run against, from `sent_views`, which are oldest first.
    ///
    /// An honest client gets the snapshot that it claims. A newer snapshot is granted if the claim
    /// goes back behind the previous command's, or is so old that an honest client would have
    /// stopped to wait for its link. Returns `None` if no snapshot has been sent yet.
    pub fn grant_snapshot<'a>(
        &mut self,
        claim: &WireCommand,
        step: Tick,
        round_trip_ticks: f32,
        sent_views: impl Iterator<Item = SentView<'a>>,
    ) -> Option<SentView<'a>> {
        let max_lead_ticks = round_trip_ticks + MAX_INPUT_DELAY_TICKS + MAX_VIEW_DELAY_TICKS;
        let max_unconfirmed_steps = MAX_LATE_TICKS as i32 + max_lead_ticks as i32;
        let mut granted = None;
        for sent in sent_views.filter(|sent| !self.last_granted_tick.is_after(sent.tick)) {
            let reaches_the_claim = !claim.seen_tick.is_after(sent.tick);
            let is_recent_enough = step - sent.confirmed_step <= max_unconfirmed_steps;
            granted = Some(sent);
            if reaches_the_claim && is_recent_enough {
                break;
            }
        }
        let granted = granted?;
        self.last_granted_tick = granted.tick;
        Some(granted)
    }

    /// Returns the view lag, in quarter ticks, that is granted to a command. The command's
    /// snapshot is `snapshot_age_ticks` older than the command's own tick.
    pub fn grant_view_lag(
        &mut self,
        claim: &WireCommand,
        snapshot_age_ticks: i32,
        round_trip_ticks: f32,
    ) -> u8 {
        let max_age_ticks = round_trip_ticks + MAX_INPUT_DELAY_TICKS;
        let max_lag_ticks = (snapshot_age_ticks as f32).min(max_age_ticks) + MAX_VIEW_DELAY_TICKS;
        let claimed_ticks = (f32::from(claim.view_lag_quarter_ticks) / 4.0).min(max_lag_ticks);
        let claim_within = |tolerance_ticks: f32, centre_ticks: f32| {
            claimed_ticks.clamp(centre_ticks - tolerance_ticks, centre_ticks + tolerance_ticks)
        };
        let previous_ticks = self.smoothed_lag_ticks.unwrap_or(claimed_ticks).min(max_lag_ticks);
        let smoothed_ticks = claim_within(MAX_DRIFT_TICKS_PER_STEP, previous_ticks);
        self.smoothed_lag_ticks = Some(smoothed_ticks);
        (claim_within(ROUNDING_TICKS, smoothed_ticks) * 4.0).round() as u8
    }
}
