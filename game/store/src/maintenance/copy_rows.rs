//! Copies every table from one database to another, row by row. The two may be of different kinds,
//! but must have the same format.

use gloam_server::storage::Totals;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Connection, Result, Row, query, query_scalar};

use crate::tables::schema::{CHARACTER_TABLES, OTHER_TABLES};
use crate::tables::{characters, load, rows};

/// Characters are copied in ranges of this many ids, which limits how much is in memory.
const IDS_PER_PAGE: i64 = 64;

/// Copies one snapshot of `source` into `target` in one transaction, and closes both. Returns what
/// `target` then holds. `progress` is called with the fraction that is done.
pub(super) async fn copy_and_close(
    mut source: AnyConnection,
    mut target: AnyConnection,
    progress: impl FnMut(f32),
) -> Result<Totals> {
    let mut reading = source.begin().await?;
    let mut writing = target.begin().await?;
    copy_tables(&mut reading, &mut writing, |_| true, progress).await?;
    let totals = load::totals(&mut writing).await?;
    reading.rollback().await?;
    writing.commit().await?;
    source.close().await?;
    target.close().await?;
    Ok(totals)
}

/// Copies every table of the current format. The caller supplies the transactions.
pub(super) async fn copy_all_tables(
    source: &mut AnyConnection,
    target: &mut AnyConnection,
) -> Result<()> {
    copy_tables(source, target, |_| true, |_| ()).await
}

/// Copies the tables for which `has_table` is true, since an older format lacks some. The caller
/// supplies the transactions.
pub(super) async fn copy_tables(
    source: &mut AnyConnection,
    target: &mut AnyConnection,
    has_table: impl Fn(&str) -> bool,
    mut progress: impl FnMut(f32),
) -> Result<()> {
    let highest_id = characters::highest_id(source).await?;
    let mut end_id = i64::MIN;
    while let Some(first_id) = lowest_id_from(source, end_id).await? {
        progress(first_id as f32 / highest_id as f32);
        end_id = first_id.checked_add(IDS_PER_PAGE).ok_or(sqlx::Error::RowNotFound)?;
        for (table, id_column) in CHARACTER_TABLES {
            if has_table(table) {
                let sql =
                    format!("SELECT * FROM {table} WHERE {id_column} >= $1 AND {id_column} < $2");
                let select = query(AssertSqlSafe(sql)).bind(first_id).bind(end_id);
                insert_rows(target, table, &select.fetch_all(&mut *source).await?).await?;
            }
        }
    }
    // Even an unused target has markers, if a server has ever started on it.
    if has_table("marks") {
        query("DELETE FROM marks").execute(&mut *target).await?;
    }
    for table in OTHER_TABLES {
        if has_table(table) {
            let select = query(AssertSqlSafe(format!("SELECT * FROM {table}")));
            insert_rows(target, table, &select.fetch_all(&mut *source).await?).await?;
        }
    }
    Ok(())
}

/// Empties every table that a copy fills.
pub(super) async fn clear_tables(db: &mut AnyConnection) -> Result<()> {
    let character_tables = CHARACTER_TABLES.into_iter().rev().map(|(table, _)| table);
    for table in character_tables.chain(OTHER_TABLES) {
        query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *db).await?;
    }
    Ok(())
}

async fn lowest_id_from(db: &mut AnyConnection, id: i64) -> Result<Option<i64>> {
    query_scalar("SELECT MIN(id) FROM characters WHERE id >= $1").bind(id).fetch_one(db).await
}

async fn insert_rows(db: &mut AnyConnection, table: &str, source_rows: &[AnyRow]) -> Result<()> {
    let Some(first) = source_rows.first() else { return Ok(()) };
    // The names come from the source, which may be any file, so they are quoted.
    let columns = Vec::from_iter(first.columns().iter().map(|column| quoted(column.name())));
    let cells = source_rows.iter().map(rows::cells).collect::<Result<Vec<_>>>()?;
    rows::insert(db, &format!("{table} ({})", columns.join(",")), cells).await
}

fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
