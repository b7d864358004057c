//! What `bots` and `nettest` share: their table of results, their recording and their warnings.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use gloam_lab::{LinkFor, Links, Report};
use gloam_replay::{Recorder, ReplayFolder};

/// Returns titled columns for a table: one for the whole report, and one for each client that has a
/// link of its own.
pub fn columns_of<'a>(
    title: String,
    report: &'a Report,
    own_links: &[LinkFor],
) -> Vec<(String, &'a Report)> {
    let mut columns = vec![(title, report)];
    for LinkFor { client, .. } in own_links {
        columns.push((format!("client {client}"), &report.per_client[client - 1]));
    }
    columns
}

/// Warns if the last `--then` is due only after a run of this `length` has ended.
pub fn warn_of_late_change(links: &Links, length: Duration) {
    if let Some(at) = links.changes.last_at().filter(|at| *at >= length) {
        tracing::warn!(
            "--then {at:?} never comes, since the run ends at {length:?}: give more --seconds"
        );
    }
}

/// Starts recording into the folder of `--record`, if there is one.
pub fn recorder_in(folder: Option<&Path>) -> Result<Option<Recorder>> {
    let Some(folder) = folder else { return Ok(None) };
    Ok(Some(Recorder::start(ReplayFolder::chosen(folder, None)?)?))
}
