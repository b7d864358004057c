//! `gloamrun identity`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use gloam_quic::Credentials;

use crate::shared::{data_dir, print};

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
        let folder = data_dir(self.data_dir)?;
        match self.command {
            Command::Show => print(Credentials::player(&folder)?.fingerprint()),
            Command::Export { file } => {
                let identity = Credentials::export_player(&folder, &file)?;
                print(format_args!("saved the key of {identity} as {}", file.display()))
            }
            Command::Import { file } => {
                let (identity, kept) = Credentials::import_player(&folder, &file)?;
                print(format_args!("you now play as {identity}"))?;
                kept.map_or(Ok(()), |kept| {
                    print(format_args!("kept the old key as {}", kept.display()))
                })
            }
        }
    }
}
