//! Writes one character as a JSON document.
//!
//! The document has the columns of the character's row as its fields, and for each other table of
//! [`CHARACTER_TABLES`] a list of the character's rows. Because fields are columns, the default of a
//! column that a later migration adds also fills the gap in an older export.

use serde_json::{Map, Value};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Result, Row, query};

use crate::tables::rows::{self, Cell};
use crate::tables::schema::CHARACTER_TABLES;

/// The field that marks a document as an export, and holds its format.
pub(super) const FORMAT_FIELD: &str = "gloamrun_character";
pub(super) const FORMAT: i64 = 2;

pub(super) type JsonObject = Map<String, Value>;

pub(crate) async fn export(db: &mut AnyConnection, id: i64) -> Result<Value> {
    let row = query("SELECT * FROM characters WHERE id = $1").bind(id).fetch_one(&mut *db).await?;
    let mut document = to_json(&row)?;
    document.remove("folded_name");
    let owner = document.remove("owner");
    document.insert("identity".to_owned(), owner.into());
    document.insert(FORMAT_FIELD.to_owned(), FORMAT.into());

    for &(table, id_column) in &CHARACTER_TABLES[1..] {
        let sql = format!("SELECT * FROM {table} WHERE {id_column} = $1");
        let mut rows = query(AssertSqlSafe(sql)).bind(id).fetch_all(&mut *db).await?;
        // Each table's second column identifies a row within one character. The two databases sort
        // text differently, and an export must be the same from both, so the rows are sorted here.
        rows.sort_by_cached_key(|row| {
            (row.try_get::<i64, _>(1).ok(), row.try_get::<String, _>(1).ok())
        });
        let mut objects = Vec::new();
        for row in rows {
            let mut object = to_json(&row)?;
            object.remove(id_column);
            objects.push(object);
        }
        document.insert(table.to_owned(), objects.into());
    }
    Ok(document.into())
}

fn to_json(row: &AnyRow) -> Result<JsonObject> {
    let mut object = JsonObject::new();
    for (column, cell) in row.columns().iter().zip(rows::cells(row)?) {
        let value = match cell {
            Cell::Number(number) => Value::from(number),
            Cell::Text(text) => Value::from(text),
        };
        object.insert(column.name().to_owned(), value);
    }
    Ok(object)
}
