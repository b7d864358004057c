//! Screens, HUD, art and sound.
//!
//! The modules are layers, and each imports only those before it: `coordinates`, `controls`,
//! `settings`, `art`, `world`, `modes`, `screens` and `shell`.
//!
//! [`run`] opens the window. A [`Presenter`] is the same game without a window or a socket, which
//! the gallery drives.

mod art;
mod controls;
mod coordinates;
mod modes;
mod screens;
mod settings;
mod shell;
mod world;

use std::path::PathBuf;

pub use gloam_engine::Error;
use gloam_link::LinkSpec;
use gloam_protocol::{Mode, PartyCode};
use gloam_replay::{Replay, ReplayFolder};

pub use self::art::creature::{contact_sheet, evolution_sheet, rare_colouring_sheet};
pub use self::art::emblem::emblem_sheet;
pub use self::art::tamer::tamer_sheet;
pub use self::controls::{Bindings, Hold, InputAction, Slot};
pub use self::coordinates::{direction_of, in_pixels};
pub use self::screens::{
    FoundGames, HeldSeat, HostedGame, Hosting, MenuCommand, MenuState, PlaybackControls,
};
pub use self::settings::{Lesson, PlayerSettings, Quality, TurnTimer, parse_settings};
pub use self::shell::{OpenHome, OwnServer, Presenter, ReplayPlayer, Shell, StartServer};
pub use self::world::World;
pub use self::world::backdrop::Backdrop;

const TITLE: &str = "Gloamrun";

pub struct LaunchOptions {
    /// The server to join. Without one, a name or a mode starts solo play.
    pub address: Option<String>,
    /// The password for that server. It is never sent to another server.
    pub password: Option<String>,
    /// Play this character, creating it if needed.
    pub name: Option<String>,
    /// Skip the menus and queue at once.
    pub mode: Option<Mode>,
    /// Join this party, and make it if needed.
    pub party: Option<PartyCode>,
    /// Simulate this link, and show the net graph.
    pub lag: Option<LinkSpec>,
    /// Record every round in this folder, instead of among the recent replays.
    pub record: Option<ReplayFolder>,
    /// Start by playing this replay, instead of showing the title screen.
    pub watch: Option<Replay>,
    /// Shown to the player at the start.
    pub notice: Option<String>,
    pub data_dir: PathBuf,
    pub start_server: StartServer,
    pub open_home: OpenHome,
}

/// Opens the window and plays until it closes. Call it on the main thread.
pub fn run(options: LaunchOptions) -> Result<(), Error> {
    gloam_engine::run(TITLE, |egui| Shell::new(options, egui))
}
