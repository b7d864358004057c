//! The flags of `gloamrun admin character`, and the command that each sends to the server.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use gloam_host::admin::{self, CharacterChange, Interpretation, Order, Selector, TextLine};
use gloam_rules::taming::Name;

use super::{FormatArgs, ReasonArgs};
use crate::output::print;

#[derive(Args)]
pub(super) struct CharacterArgs {
    /// Its id, as `admin characters` lists it, or its name
    character: TextLine,
    /// Take CHARACTER as a name, even if it reads as an id
    #[arg(long, conflicts_with = "by_id")]
    by_name: bool,
    /// Take CHARACTER as an id, even if a character has it as a name
    #[arg(long)]
    by_id: bool,
}

impl CharacterArgs {
    fn selector(self) -> Selector {
        Selector {
            text: self.character,
            interpretation: Interpretation::from_flags(self.by_name, self.by_id),
        }
    }
}

#[derive(Subcommand)]
pub(super) enum CharacterCommand {
    /// Print its owner, purse, monsters and record
    #[command(after_help = "Example:\n  gloamrun admin character show Wren")]
    Show {
        #[command(flatten)]
        character: CharacterArgs,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// Write all that is stored of it to a new JSON file
    #[command(
        after_help = "Example:\n  gloamrun admin character export Wren wren.json --from monday.db"
    )]
    Export {
        #[command(flatten)]
        character: CharacterArgs,
        file: PathBuf,
        /// Take it from this backup, which needs no server
        #[arg(long, value_name = "BACKUP")]
        from: Option<PathBuf>,
    },
    /// Add the character in an exported file
    #[command(after_help = "Example:\n  gloamrun admin character import wren.json --replace")]
    Import {
        file: PathBuf,
        /// If it is here already, put this in its place. It keeps its present name and owner
        #[arg(long)]
        replace: bool,
    },
    /// Give it another name
    #[command(after_help = "Example:\n  gloamrun admin character rename 17 Wren")]
    Rename {
        #[command(flatten)]
        character: CharacterArgs,
        name: Name,
        #[command(flatten)]
        reason: ReasonArgs,
    },
    /// Give it to another identity, as for a player who has lost their key
    #[command(
        after_help = "Example:\n  gloamrun admin character transfer Wren 'New Wren' --reason 'lost key'"
    )]
    Transfer {
        #[command(flatten)]
        character: CharacterArgs,
        /// An identity, or the name of a character that it has
        to: TextLine,
        #[command(flatten)]
        reason: ReasonArgs,
    },
    /// Delete it with its runs and its record. Only a backup or an export brings it back
    #[command(
        after_help = "Example:\n  gloamrun admin character delete 17 --reason 'asked by its player'"
    )]
    Delete {
        #[command(flatten)]
        character: CharacterArgs,
        #[command(flatten)]
        reason: ReasonArgs,
    },
}

impl CharacterCommand {
    pub fn run(self, data_dir: &Path) -> Result<()> {
        let change = |character: CharacterArgs, change, ReasonArgs { reason }| {
            let order = Order::Change { character: character.selector(), change, reason };
            print(admin::order(data_dir, order, |_| ())?)
        };
        match self {
            Self::Show { character, format } => {
                format.print_one(&admin::character(data_dir, character.selector())?)
            }
            Self::Export { character, file, from } => {
                print(admin::export(data_dir, from.as_deref(), character.selector(), &file)?)
            }
            Self::Import { file, replace } => print(admin::import(data_dir, &file, replace)?),
            Self::Rename { character, name, reason } => {
                change(character, CharacterChange::Rename(name), reason)
            }
            Self::Transfer { character, to, reason } => {
                change(character, CharacterChange::Transfer(to), reason)
            }
            Self::Delete { character, reason } => {
                change(character, CharacterChange::Delete, reason)
            }
        }
    }
}
