//! Copies a database that is in use to a new SQLite file. It reads one snapshot through a
//! connection of its own, so saves go on meanwhile.

use std::path::Path;
use std::time::Duration;

use sqlx::{AnyConnection, Connection, Result};

use super::copy_rows::copy_and_close;
use crate::database_url::DatabaseUrl;
use crate::runtime::runtime;
use crate::sqlite::stamp;
use crate::{database, files, sqlite};

const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

/// `progress` is called with the fraction that is done.
pub(crate) fn back_up(from: &DatabaseUrl, file: &Path, progress: impl FnMut(f32)) -> Result<()> {
    runtime()?.block_on(async {
        let source = database::connect(from).await?;
        match from {
            DatabaseUrl::Sqlite(_) => back_up_sqlite(source, file, progress).await,
            DatabaseUrl::Postgres(_) => {
                files::start_draft(file)?;
                let target = sqlite::connect_and_migrate(file).await?;
                copy_and_close(source, target, progress).await?;
                Ok(())
            }
        }
    })
}

/// SQLite makes the copy in one statement, so the progress is taken from the size of the new file.
async fn back_up_sqlite(
    mut source: AnyConnection,
    file: &Path,
    mut progress: impl FnMut(f32),
) -> Result<()> {
    let total_bytes = sqlite::bytes_in_use(&mut source).await?;
    let report_progress = async {
        loop {
            tokio::time::sleep(PROGRESS_PERIOD).await;
            let written_bytes = file.metadata().map_or(0, |metadata| metadata.len());
            progress(written_bytes as f32 / total_bytes as f32);
        }
    };
    tokio::select! {
        copied = sqlite::copy_into(&mut source, file) => copied?,
        never = report_progress => never,
    }
    source.close().await?;
    stamp::clear(file).await
}
