//! `gloamrun admin character`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use gloam_host::admin::{self, CharacterChange, Line, Order, Reading, Whom};
use gloam_rules::taming::Name;

use super::{Format, Why};
use crate::shared::print;

#[derive(Args)]
pub(super) struct Which {
    /// Its id, as `admin characters` lists it, or its name
    character: Line,
    /// Take CHARACTER as a name, even if it reads as an id
    #[arg(long, conflicts_with = "by_id")]
    by_name: bool,
    /// Take CHARACTER as an id, even if a character has it as a name
    #[arg(long)]
    by_id: bool,
}

impl Which {
    fn whom(self) -> Whom {
        Whom { word: self.character, reading: Reading::from_flags(self.by_name, self.by_id) }
    }
}

#[derive(Subcommand)]
pub(super) enum CharacterCommand {
    /// Print its owner, purse, monsters and record
    #[command(after_help = "Example:\n  gloamrun admin character show Wren")]
    Show {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        format: Format,
    },
    /// Write all that is stored of it to a new JSON file
    #[command(
        after_help = "Example:\n  gloamrun admin character export Wren wren.json --from monday.db"
    )]
    Export {
        #[command(flatten)]
        which: Which,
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
        which: Which,
        name: Name,
        #[command(flatten)]
        why: Why,
    },
    /// Give it to another identity, as for a player who has lost their key
    #[command(
        after_help = "Example:\n  gloamrun admin character transfer Wren 'New Wren' --reason 'lost key'"
    )]
    Transfer {
        #[command(flatten)]
        which: Which,
        /// An identity, or the name of a character that it has
        to: Line,
        #[command(flatten)]
        why: Why,
    },
    /// Delete it with its runs and its record. Only a backup or an export brings it back
    #[command(
        after_help = "Example:\n  gloamrun admin character delete 17 --reason 'asked by its player'"
    )]
    Delete {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        why: Why,
    },
}

impl CharacterCommand {
    pub fn run(self, folder: &Path) -> Result<()> {
        let (which, change, Why { reason }) = match self {
            Self::Show { which, format } => {
                return format.print_one(&admin::character(folder, which.whom())?);
            }
            Self::Export { which, file, from } => {
                return print(admin::export(folder, from.as_deref(), which.whom(), &file)?);
            }
            Self::Import { file, replace } => return print(admin::import(folder, &file, replace)?),
            Self::Rename { which, name, why } => (which, CharacterChange::Rename(name), why),
            Self::Transfer { which, to, why } => (which, CharacterChange::Transfer(to), why),
            Self::Delete { which, why } => (which, CharacterChange::Delete, why),
        };
        print(admin::order(
            folder,
            Order::Change { character: which.whom(), change, reason },
            |_| (),
        )?)
    }
}
