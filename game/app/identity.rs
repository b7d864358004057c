//! `gloamrun identity`, which shows, exports and imports a player's key.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use gloam_connect::player_key;

use crate::flags::data_dir;
use crate::output::print;

/// Show a player's identity, or take its key to another computer
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun identity show
  gloamrun identity export wren.pem")]
pub struct IdentityArgs {
    /// The game's data folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the identity, by which a host names you as a moderator or lets you in
    #[command(after_help = "Example:\n  gloamrun identity show")]
    Show,
    /// Write the key to a new file. Whoever has it can play your characters
    #[command(after_help = "Example:\n  gloamrun identity export wren.pem")]
    Export { file: PathBuf },
    /// Play with the key in a file. The one that it replaces is kept
    #[command(after_help = "Example:\n  gloamrun identity import wren.pem")]
    Import { file: PathBuf },
}

impl IdentityArgs {
    pub fn run(self) -> Result<()> {
        let may_make_key = self.data_dir.as_deref().is_none_or(is_empty_folder);
        let folder = data_dir(self.data_dir)?;
        match self.command {
            Command::Show if may_make_key => {
                print(player_key::load_or_create(&folder)?.fingerprint())
            }
            // The folder's name may be mistyped, and a key made there would be mistaken for the
            // player's own. So a named folder that is missing or holds other files gets none.
            Command::Show => print(player_key::stored_fingerprint(&folder)?),
            Command::Export { file } => {
                let identity = player_key::export(&folder, &file)?;
                print(format_args!("saved the key of {identity} as {}", file.display()))
            }
            Command::Import { file } => {
                let (identity, kept) = player_key::import(&folder, &file)?;
                print(format_args!("in {}, you now play as {identity}", folder.display()))?;
                if let Some(kept) = kept {
                    print(format_args!("kept the old key as {}", kept.display()))?;
                }
                Ok(())
            }
        }
    }
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
