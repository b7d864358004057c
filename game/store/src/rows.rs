//! Rows as cells, and their insertion with placeholders that both databases take.

use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Result, Row, query};

pub type AnyColumn = <sqlx::Any as sqlx::Database>::Column;

/// Few enough that a connection keeps every size of statement prepared.
const ROWS_PER_STATEMENT: usize = 16;

/// The two types that the tables use.
#[derive(Debug)]
pub enum Cell<'a> {
    Number(Option<i64>),
    Text(Option<&'a str>),
}

pub fn number<'a>(value: impl Into<i64>) -> Cell<'a> {
    Cell::Number(Some(value.into()))
}

pub fn text(value: &str) -> Cell<'_> {
    Cell::Text(Some(value))
}

/// `target` is SQL of the form `table (column, …)`, and never holds a player's text.
pub async fn insert<'a>(
    db: &mut AnyConnection,
    target: &str,
    rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
) -> Result<()> {
    for rows in Vec::from_iter(rows).chunks(ROWS_PER_STATEMENT) {
        let mut placeholders = (1..).map(|place| format!("${place}"));
        let tuple = |row: &Vec<_>| Vec::from_iter(placeholders.by_ref().take(row.len())).join(",");
        let tuples = Vec::from_iter(rows.iter().map(tuple)).join("),(");
        let mut insert = query(AssertSqlSafe(format!("INSERT INTO {target} VALUES ({tuples})")));
        for cell in rows.iter().flatten() {
            insert = match *cell {
                Cell::Number(value) => insert.bind(value),
                Cell::Text(value) => insert.bind(value),
            };
        }
        insert.execute(&mut *db).await?;
    }
    Ok(())
}

pub fn cells(row: &AnyRow) -> Result<Vec<Cell<'_>>> {
    let cell = |column: &AnyColumn| match column.type_info().kind() {
        AnyTypeInfoKind::Text => row.try_get(column.ordinal()).map(Cell::Text),
        _ => row.try_get(column.ordinal()).map(Cell::Number),
    };
    row.columns().iter().map(cell).collect()
}
