//! `gloamrun replay`, which plays a replay or describes its link.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use gloam_lab::{Diagnosis, replay_page};
use gloam_replay::Replay;

use crate::output::print;
use crate::report_page::ReportPage;

/// Watch a replay, or describe its player's figures and link
///
/// With --table, --json or --html it opens no window.
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun replay hotspot.gloam
  gloamrun replay hotspot.gloam --table --html hotspot.html")]
pub struct ReplayArgs {
    /// A .gloam file, from this release or any earlier one
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Print the figures, the link and the nearest plain spec
    #[arg(long, conflicts_with = "json")]
    table: bool,
    /// Print the same as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the same as a page, with plots over time
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Where your settings and your own replays are kept
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl ReplayArgs {
    pub fn run(self) -> Result<()> {
        let file = self.file.display().to_string();
        let replay =
            Replay::open(&self.file).map_err(|cause| anyhow!("cannot play {file}: {cause}"))?;
        if !self.table && !self.json && self.html.is_none() {
            return crate::play::watch(replay, self.data_dir);
        }
        let page = self.html.as_deref().map(ReportPage::at).transpose()?;
        let diagnosis = Diagnosis::of(replay.into(), &file);
        if self.json {
            print(serde_json::to_string(&diagnosis)?)?;
        } else if self.table {
            print(&diagnosis)?;
        }
        if let Some(page) = page {
            page.write(&replay_page(&diagnosis))?;
        }
        Ok(())
    }
}
