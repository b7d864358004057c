//! Copies everything from one database to another, as one snapshot in one transaction.

use std::path::Path;
use std::time::Duration;

use gloam_server::storage::Totals;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Connection, Row, query, query_scalar};

use super::database;
use super::rows::{self, AnyColumn};
use super::schema::{CHARACTER_TABLES, OTHER_TABLES};
use super::{DatabaseUrl, files, read, runtime, sqlite};

/// How many characters are in memory at a time.
const PAGE: i64 = 64;
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

/// Writes a database that is in use to a new SQLite file. Saves go on meanwhile. `progress` is told
/// the share that is done.
pub fn back_up(from: &DatabaseUrl, file: &Path, mut progress: impl FnMut(f32)) -> sqlx::Result<()> {
    runtime()?.block_on(async {
        let mut source = database::connect(from).await?;
        if let DatabaseUrl::Postgres(_) = from {
            files::start_draft(file)?;
            return copy_all(source, sqlite::migrated(file).await?, progress).await.map(drop);
        }
        let whole_bytes = sqlite::bytes_in_use(&mut source).await?;
        let watch = async {
            loop {
                tokio::time::sleep(PROGRESS_PERIOD).await;
                progress(file.metadata().map_or(0, |it| it.len()) as f32 / whole_bytes as f32);
            }
        };
        tokio::select! {
            copied = sqlite::copy_into(&mut source, file) => copied?,
            never = watch => never,
        }
        source.close().await?;
        sqlite::clear_stamp(file).await
    })
}

pub async fn copy_all(
    mut source: AnyConnection,
    mut target: AnyConnection,
    progress: impl FnMut(f32),
) -> sqlx::Result<Totals> {
    let mut from = source.begin().await?;
    let mut to = target.begin().await?;
    copy_rows(&mut from, &mut to, progress).await?;
    let totals = read::totals(&mut to).await?;
    from.rollback().await?;
    to.commit().await?;
    source.close().await?;
    target.close().await.map(|()| totals)
}

pub async fn copy_rows(
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    progress: impl FnMut(f32),
) -> sqlx::Result<()> {
    copy_tables(from, to, |_| true, progress).await
}

/// The same, between two databases of a format that may lack some tables.
pub async fn copy_tables(
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    has_table: impl Fn(&str) -> bool,
    mut progress: impl FnMut(f32),
) -> sqlx::Result<()> {
    let last: i64 =
        query_scalar("SELECT COALESCE(MAX(id), 1) FROM characters").fetch_one(&mut *from).await?;
    let next = "SELECT MIN(id) FROM characters WHERE id >= $1";
    let mut start = i64::MIN;
    while let Some(first) = query_scalar(next).bind(start).fetch_one(&mut *from).await? {
        progress(first as f32 / last as f32);
        start = i64::checked_add(first, PAGE).ok_or(sqlx::Error::RowNotFound)?;
        for (table, key) in CHARACTER_TABLES.into_iter().filter(|(table, _)| has_table(table)) {
            let sql = format!("SELECT * FROM {table} WHERE {key} >= $1 AND {key} < $2");
            let page = query(AssertSqlSafe(sql)).bind(first).bind(start).fetch_all(&mut *from);
            insert(to, table, &page.await?).await?;
        }
    }
    // A server that has only started on the target has left its marks there.
    if has_table("marks") {
        query("DELETE FROM marks").execute(&mut *to).await?;
    }
    for table in OTHER_TABLES.into_iter().filter(|table| has_table(table)) {
        let rows =
            query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch_all(&mut *from).await?;
        insert(to, table, &rows).await?;
    }
    Ok(())
}

pub async fn delete_rows(db: &mut AnyConnection) -> sqlx::Result<()> {
    for table in CHARACTER_TABLES.iter().rev().map(|(table, _)| *table).chain(OTHER_TABLES) {
        query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *db).await?;
    }
    Ok(())
}

async fn insert(db: &mut AnyConnection, table: &str, page: &[AnyRow]) -> sqlx::Result<()> {
    let Some(first) = page.first() else { return Ok(()) };
    let quoted = |column: &AnyColumn| format!("\"{}\"", column.name().replace('"', "\"\""));
    let columns = Vec::from_iter(first.columns().iter().map(quoted)).join(",");
    let rows = page.iter().map(rows::cells).collect::<sqlx::Result<Vec<_>>>()?;
    rows::insert(db, &format!("{table} ({columns})"), rows).await
}
