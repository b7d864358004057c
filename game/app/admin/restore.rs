//! `gloamrun admin restore`. Unlike the other admin commands, it works on a stopped server's files.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloam_connect::RestoredKey;
use gloam_host::settings::{Settings, Unquoted};
use gloam_store::{ChangesSinceBackup, DatabaseUrl, Restored, restore, restore_key};

use crate::flags::data_dir;
use crate::output::print;

#[derive(Args)]
pub(super) struct RestoreArgs {
    /// The backup, which is only read
    file: PathBuf,
    /// The database to replace [default: SQLite in the data folder]
    #[arg(long, env = "GLOAMRUN_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<DatabaseUrl>::default())]
    database: Option<DatabaseUrl>,
    /// The server's config, for the database and the data folder that it names
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take only the server's key from the backup, and leave the database as it is
    #[arg(long)]
    key_only: bool,
}

impl RestoreArgs {
    /// `given_data_dir` is that of `--data-dir`, which overrides the config's.
    pub fn run(self, given_data_dir: Option<PathBuf>) -> Result<()> {
        let config = self.config.as_deref().map(Settings::load).transpose()?.unwrap_or_default();
        let data_dir = data_dir(given_data_dir.or(config.data_dir))?;
        if self.key_only {
            return print(describe_key(restore_key(&data_dir, &self.file)?));
        }
        let database = self.database.or(config.database.map(|url| url.0));
        print_restored(restore(&data_dir, database, &self.file)?)
    }
}

fn print_restored(restored: Restored) -> Result<()> {
    let Restored { database, totals, kept, key, changes, read_problems } = restored;
    print(format_args!(
        "restored {} characters, {} monsters and {} runs to {database}",
        totals.characters, totals.monsters, totals.runs_recorded
    ))?;
    match key {
        Some(key) => print(describe_key(key))?,
        None => print("the file holds no server's key, so none was restored")?,
    }
    print_changes(changes)?;
    for problem in read_problems {
        print(format_args!("bans and mutes made since the backup may be lost, since {problem}"))?;
    }
    if let Some(kept) = kept {
        print(format_args!("kept what was there as {}", kept.display()))?;
    }
    Ok(())
}

fn describe_key(key: RestoredKey) -> String {
    match key {
        RestoredKey::Unchanged => "the server already has the backup's key".to_owned(),
        RestoredKey::Installed { path, kept } => {
            let kept = kept.map(|kept| format!(", and kept the other as {}", kept.display()));
            format!("restored the server's key as {}{}", path.display(), kept.unwrap_or_default())
        }
        RestoredKey::SetAside(path) => format!(
            "the server's key was changed after the backup, and stays; the backup's is {}, and \
             --key-only puts it into use",
            path.display()
        ),
    }
}

fn print_changes(
    ChangesSinceBackup { imposed, lifted, undeleted }: ChangesSinceBackup,
) -> Result<()> {
    if imposed + lifted > 0 {
        print(format_args!(
            "since the backup, {imposed} bans and mutes were made and {lifted} were lifted; all \
             that still holds"
        ))?;
    }
    if !undeleted.is_empty() {
        print("these characters were deleted since the backup, and are back:")?;
    }
    undeleted.iter().try_for_each(print)
}
