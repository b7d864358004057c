//! Screens, HUD, art and sound.

mod backdrop;
mod controls;
mod creature;
mod extraction;
pub mod gallery;
mod hud;
mod netgraph;
mod palette;
mod robots;
mod round;
mod screens;
mod settings;
mod shell;
mod show;
mod sketch;
mod sound;
#[cfg(test)]
mod tests;
mod theme;
mod world;

use std::path::PathBuf;

pub use gloam_engine::Error;
use gloam_netcode::link::LinkSpec;
use gloam_protocol::Mode;

pub use self::creature::contact_sheet;
pub use self::settings::parse_settings;
use self::shell::Shell;
pub use self::shell::{SoloServer, StartSolo};

const TITLE: &str = "Gloamrun";

pub struct Options {
    /// The server to join. Without one, a name or a mode starts solo play.
    pub address: Option<String>,
    /// For that server alone, should it ask for one.
    pub password: Option<String>,
    /// Play this character, creating it if needed.
    pub name: Option<String>,
    /// Skip the menus and queue at once.
    pub mode: Option<Mode>,
    /// Simulate this link, and show the net graph.
    pub lag: Option<LinkSpec>,
    pub data_dir: PathBuf,
    pub start_solo: StartSolo,
}

/// Opens the window and plays until it closes. Call it on the main thread.
pub fn run(options: Options) -> Result<(), Error> {
    gloam_engine::run(TITLE, |gpu, egui| Shell::new(options, gpu, egui))
}
