//! `gloamrun copy-database`, which moves a community from one database to another.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gloam_host::settings::{Settings, Unquoted};
use gloam_store::{DatabaseUrl, copy_database};

use crate::output::print;

/// Copy every character, run and ban into an empty database, such as from SQLite to PostgreSQL
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun copy-database --from sqlite:gloamrun.db --config gloamrun.toml
  gloamrun copy-database --from sqlite:gloamrun.db --to postgres://gloamrun@db.example.org/gloamrun")]
pub struct CopyDatabaseArgs {
    /// A stopped server's database, or a backup. It is only read
    #[arg(long, value_name = "URL", value_parser = Unquoted::<DatabaseUrl>::default())]
    from: DatabaseUrl,
    /// The database to fill
    #[arg(long, env = "GLOAMRUN_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<DatabaseUrl>::default(), required_unless_present = "config")]
    to: Option<DatabaseUrl>,
    /// A server's config, whose database is the one to fill. Its password stays in the file
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl CopyDatabaseArgs {
    pub fn run(self) -> Result<()> {
        let config = self.config.as_deref().map(Settings::load).transpose()?.unwrap_or_default();
        let to = self.to.or(config.database.map(|url| url.0));
        let to = to.context("the config names no database; set `database` there, or give --to")?;
        let totals = copy_database(&self.from, &to)?;
        print(format_args!(
            "copied {} characters, {} monsters and {} runs to {to}",
            totals.characters, totals.monsters, totals.runs_recorded
        ))
    }
}
