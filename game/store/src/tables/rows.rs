//! Reads and inserts rows of any table, in ways that work in both SQLite and PostgreSQL.

use std::borrow::Cow;
use std::fmt::Display;

use gloam_rules::taming::Key;
use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Result, Row, query};

/// Each count of rows needs a prepared statement of its own. This limit is low enough that all of
/// them stay in a connection's cache.
const ROWS_PER_STATEMENT: usize = 16;

/// The value of one column in one row. The tables use only these two types, and `None` is `NULL`.
#[derive(Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    Number(Option<i64>),
    Text(Option<Cow<'a, str>>),
}

impl<'a> Cell<'a> {
    pub fn number(value: impl Into<i64>) -> Self {
        Self::Number(Some(value.into()))
    }

    pub fn text(value: &'a str) -> Self {
        Self::Text(Some(value.into()))
    }

    pub fn optional_text(value: Option<impl Into<Cow<'a, str>>>) -> Self {
        Self::Text(value.map(Into::into))
    }

    pub fn optional_key(key: &'a Option<Key>) -> Self {
        Self::optional_text(key.as_ref().map(Key::as_str))
    }
}

/// Inserts rows, several with each statement. `table_and_columns` is SQL of the form
/// `table (column, …)`, so it must never contain a player's text.
pub(crate) async fn insert<'a>(
    db: &mut AnyConnection,
    table_and_columns: &str,
    rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
) -> Result<()> {
    for batch in Vec::from_iter(rows).chunks(ROWS_PER_STATEMENT) {
        let sql = format!("INSERT INTO {table_and_columns} VALUES {}", placeholders(batch));
        let mut statement = query(AssertSqlSafe(sql));
        for cell in batch.iter().flatten() {
            statement = match cell {
                Cell::Number(value) => statement.bind(*value),
                Cell::Text(value) => statement.bind(value.as_deref()),
            };
        }
        statement.execute(&mut *db).await?;
    }
    Ok(())
}

/// A numbered placeholder for each cell, such as `($1,$2),($3,$4)`.
fn placeholders(rows: &[Vec<Cell>]) -> String {
    let mut numbered = (1..).map(|number| format!("${number}"));
    let mut tuples = Vec::new();
    for row in rows {
        let tuple = Vec::from_iter(numbered.by_ref().take(row.len()));
        tuples.push(format!("({})", tuple.join(",")));
    }
    tuples.join(",")
}

/// The cells of a row, in the order of its columns.
pub(crate) fn cells(row: &AnyRow) -> Result<Vec<Cell<'_>>> {
    let mut cells = Vec::new();
    for column in row.columns() {
        cells.push(match column.type_info().kind() {
            AnyTypeInfoKind::Text => {
                Cell::optional_text(row.try_get::<Option<&str>, _>(column.ordinal())?)
            }
            _ => Cell::Number(row.try_get(column.ordinal())?),
        });
    }
    Ok(cells)
}

/// Reads an integer column as `T`, and fails if the value does not fit. Every number is stored as a
/// `BIGINT`, which is the one integer type that both databases have.
pub(crate) fn integer<T: TryFrom<i64>>(row: &AnyRow, column: &str) -> Result<T> {
    let value: i64 = row.try_get(column)?;
    T::try_from(value).map_err(|_| {
        let cause = format!("the column {column} holds {value}, which is out of range");
        sqlx::Error::Decode(cause.into())
    })
}

pub(crate) fn flag(row: &AnyRow, column: &str) -> Result<bool> {
    Ok(row.try_get::<i64, _>(column)? != 0)
}

pub(crate) fn optional_key(row: &AnyRow, column: &str) -> Result<Option<Key>> {
    Ok(row.try_get::<Option<String>, _>(column)?.map(Key))
}

/// Turns the reason why a column's text cannot be parsed into a decoding error.
pub(crate) fn bad_value<E: Display>(column: &str) -> impl FnOnce(E) -> sqlx::Error {
    move |cause| sqlx::Error::Decode(format!("the column {column} is invalid: {cause}").into())
}
