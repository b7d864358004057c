//! Adds or replaces a character from a document that [`super::export`] wrote.
//!
//! The document may have been edited, so nothing in it is trusted. Its rows are inserted inside a
//! savepoint and then loaded as a server would load them, and any problem rolls all of them back.

use std::path::{Path, PathBuf};

use gloam_quic::Fingerprint;
use gloam_rules::taming::{Name, Profile};
use gloam_server::storage::{CharacterId, MAX_CHARACTERS};
use serde_json::Value;
use sqlx::{
    AnyConnection, AssertSqlSafe, Column, Connection, Executor, Result, SqlSafeStr, Statement,
    query, query_as, query_scalar,
};

use super::export::{FORMAT, FORMAT_FIELD, JsonObject, export};
use super::kept_copies;
use crate::sql_failure::is_bad_row;
use crate::tables::characters::{self, CharacterRow, OwnerAndName};
use crate::tables::rows::{self, Cell};
use crate::tables::schema::CHARACTER_TABLES;
use crate::tables::{load, records, save};

/// The columns of the character's tables that hold text. Every other column holds a number.
const TEXT_COLUMNS: [&str; 21] = [
    "owner",
    "name",
    "folded_name",
    "unseen_report",
    "species",
    "nickname",
    "kind",
    "outcome",
    "temperament",
    "other_trait",
    "charm",
    "origin",
    "chosen_moves",
    "guardians_beaten",
    "colour",
    "hat",
    "lantern",
    "item",
    "guardian",
    "contract",
    "milestone",
];

/// The result of an import.
#[derive(Debug)]
pub struct Imported {
    pub character: CharacterRow,
    /// If the import replaced a character, the file in the data folder with an export of what was
    /// there before.
    pub kept: Option<PathBuf>,
    /// If another character has the id that is in the document, that character.
    pub id_holder: Option<CharacterRow>,
}

#[derive(Debug, thiserror::Error)]
enum ImportError {
    /// The document cannot be imported, for this reason.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
}

fn refusal(cause: impl ToString) -> ImportError {
    ImportError::Refused(cause.to_string())
}

/// Imports a character. The inner error says why the document was refused.
///
/// A new character keeps the id in the document if that is free. If the character is stored already
/// and `replaces` is set, it is overwritten, but keeps its present id, name and owner.
pub(crate) async fn import(
    db: &mut AnyConnection,
    document: &Value,
    replaces: bool,
    data_dir: &Path,
) -> Result<Result<Imported, String>> {
    let mut savepoint = db.begin().await?;
    let cause = match try_import(&mut savepoint, document, replaces, data_dir).await {
        Ok(imported) => {
            savepoint.commit().await?;
            return Ok(Ok(imported));
        }
        Err(ImportError::Refused(cause)) => cause,
        Err(ImportError::Sql(error)) if is_bad_row(&error) || breaks_a_constraint(&error) => {
            format!("it is damaged: {error}")
        }
        Err(ImportError::Sql(error)) => return Err(error),
    };
    savepoint.rollback().await?;
    Ok(Err(cause))
}

fn breaks_a_constraint(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.kind() != sqlx::error::ErrorKind::Other)
}

/// An exported document whose format, id, owner and name have been checked.
struct Document {
    id: i64,
    owner: String,
    name: Name,
    /// The other columns of the character's row, and the lists of its rows in other tables.
    fields: JsonObject,
}

impl Document {
    fn parse(json: &Value) -> Result<Self, ImportError> {
        let mut fields = json.as_object().cloned().unwrap_or_default();
        match fields.remove(FORMAT_FIELD).and_then(|format| format.as_i64()) {
            Some(FORMAT) => {}
            Some(1) => upgrade_from_format_1(&mut fields),
            Some(_) => return Err(refusal("it is from a newer Gloamrun; update this one")),
            None => return Err(refusal("it is not what `admin character export` writes")),
        }
        let mut take_text = |field| match fields.remove(field) {
            Some(Value::String(text)) => text,
            _ => String::new(),
        };
        let owner = take_text("identity").parse::<Fingerprint>().map_err(refusal)?.to_string();
        let name = Name::new(&take_text("name")).map_err(refusal)?;
        let id = fields
            .get("id")
            .and_then(Value::as_i64)
            .filter(|id| (1..=i64::from(i32::MAX)).contains(id))
            .ok_or_else(|| refusal("it has no id"))?;
        Ok(Self { id, owner, name, fields })
    }
}

/// Adds what the migration to database format 7 adds: empty lists, and the journal's counts, which
/// come from the character's record.
fn upgrade_from_format_1(fields: &mut JsonObject) {
    for list in ["bag", "stash", "badges", "contracts", "milestones"] {
        fields.insert(list.to_owned(), Value::Array(Vec::new()));
    }
    let record = fields.get("records").map_or(Value::Null, |records| records[0].clone());
    for (column, total) in
        [("runs_ended", "runs"), ("matches_played", "matches"), ("matches_won", "wins")]
    {
        if let Some(count) = record.get(total) {
            fields.insert(column.to_owned(), count.clone());
        }
    }
}

async fn try_import(
    db: &mut AnyConnection,
    json: &Value,
    replaces: bool,
    data_dir: &Path,
) -> Result<Imported, ImportError> {
    let mut document = Document::parse(json)?;
    let exported_id = document.id;
    let mut replaced_export = None;
    match find_original(db, &document, replaces).await? {
        Some(original) if replaces => {
            replaced_export = Some(export(db, original.id).await?);
            take_place_of(db, original, &mut document).await?;
        }
        Some(CharacterRow { id, name, .. }) => {
            return Err(refusal(format!(
                "it is here already, as character {id}, {name:?}; add --replace to put this in its place"
            )));
        }
        None => {
            if load::count_owned(db, &document.owner).await? >= MAX_CHARACTERS {
                return Err(refusal(format!("its player has {MAX_CHARACTERS} characters already")));
            }
            if characters::by_id(db, exported_id).await?.is_some() {
                document.id = save::next_id(db).await?;
            }
        }
    }
    let id = document.id;
    insert_document(db, document).await?;
    check_playable(db, id).await?;

    let character = characters::by_id(db, id).await?.ok_or(sqlx::Error::RowNotFound)?;
    let kept = replaced_export
        .map(|export| kept_copies::keep_before_import(data_dir, id, &export))
        .transpose()
        .map_err(|error| refusal(format!("what it replaces cannot be kept: {error}")))?;
    let id_holder = characters::by_id(db, exported_id).await?.filter(|holder| holder.id != id);
    Ok(Imported { character, kept, id_holder })
}

/// Finds the stored character that the document was exported from, even if it has been renamed or
/// transferred since. A matching id alone proves nothing, because the document may come from
/// another server.
async fn find_original(
    db: &mut AnyConnection,
    document: &Document,
    replaces: bool,
) -> Result<Option<CharacterRow>, ImportError> {
    let Document { id, owner, name, .. } = document;
    let owner_and_name = OwnerAndName::new(owner, name.as_str());
    if characters::name_history(db, *id).await?.contains(&owner_and_name) {
        return Ok(characters::by_id(db, *id).await?);
    }

    // An earlier import of the same document may have given the character another id.
    let sql = "SELECT character_id, name FROM acts WHERE act = 'import' AND target = $1
                 AND character_id IS NOT NULL ORDER BY at_ms DESC";
    let imports: Vec<(i64, String)> = query_as(sql).bind(owner).fetch_all(&mut *db).await?;
    for (imported_id, imported_name) in imports {
        if OwnerAndName::new(owner, &imported_name) == owner_and_name {
            return Ok(characters::by_id(db, imported_id).await?);
        }
    }

    let namesake = match load::find(db, owner, name).await? {
        Some(CharacterId(namesake_id)) => characters::by_id(db, namesake_id.into()).await?,
        None => None,
    };
    // A restore forgets the renames and transfers since its backup, so the character that has the
    // document's id may be the original after all. Only the host can tell.
    if replaces
        && let Some(holder) = characters::by_id(db, *id).await?
        && (namesake.is_none() || holder.identity == *owner)
    {
        return Err(refusal(format!(
            "its id is that of character {}, {:?}, of {}, which may be another character. To \
             replace that one, first give it the export's name and owner, {:?} of {owner}. To \
             add the export as a new character, leave out --replace",
            holder.id,
            holder.name,
            holder.identity,
            name.as_str()
        )));
    }
    Ok(namesake)
}

/// Deletes the rows of `original`, and gives its id, owner and name to `document`.
async fn take_place_of(
    db: &mut AnyConnection,
    original: CharacterRow,
    document: &mut Document,
) -> Result<()> {
    let sql = "SELECT revision FROM characters WHERE id = $1";
    let stored_revision: i64 = query_scalar(sql).bind(original.id).fetch_one(&mut *db).await?;
    let exported_revision = document.fields.get("revision").and_then(Value::as_i64).unwrap_or(0);
    // Skipping two revisions makes a save that is on its way from a server fail, since it can pass
    // neither for new nor for a retry.
    let revision = exported_revision.max(stored_revision + 2);
    document.fields.insert("revision".to_owned(), revision.into());
    document.id = original.id;
    document.owner = original.identity;
    // If the stored name is damaged, the document's name takes its place.
    if let Ok(name) = Name::new(&original.name) {
        document.name = name;
    }
    characters::delete_rows(db, original.id).await
}

async fn insert_document(db: &mut AnyConnection, document: Document) -> Result<(), ImportError> {
    let Document { id, owner, name, mut fields } = document;
    let mut lists = Vec::new();
    for &(table, id_column) in &CHARACTER_TABLES[1..] {
        lists.push((table, id_column, fields.remove(table).unwrap_or_default()));
    }

    fields.insert("id".to_owned(), id.into());
    fields.insert("owner".to_owned(), owner.into());
    fields.insert("name".to_owned(), name.as_str().into());
    fields.insert("folded_name".to_owned(), name.folded().into());
    // A run that was under way at the time of the export is void.
    fields.insert("in_run".to_owned(), 0.into());
    insert_objects(db, "characters", &[fields]).await?;

    for (table, id_column, list) in lists {
        let mut objects: Vec<JsonObject> = serde_json::from_value(list)
            .map_err(|error| refusal(format!("its {table} cannot be read: {error}")))?;
        // Only the history of runs grows without limit. The exact limits are checked on loading.
        if table != "runs" && objects.len() > Profile::MAX_LIST {
            return Err(refusal(format!("it has more than {} {table}", Profile::MAX_LIST)));
        }
        for object in &mut objects {
            object.insert(id_column.to_owned(), id.into());
        }
        insert_objects(db, table, &objects).await?;
    }
    Ok(())
}

/// Inserts each object as a row. The objects' keys become part of the SQL, so each must be a column
/// of the table.
async fn insert_objects(
    db: &mut AnyConnection,
    table: &str,
    objects: &[JsonObject],
) -> Result<(), ImportError> {
    let select = db.prepare(AssertSqlSafe(format!("SELECT * FROM {table}")).into_sql_str()).await?;
    let table_columns = Vec::from_iter(select.columns().iter().map(Column::name));
    for same_keys in objects.chunk_by(|one, other| one.keys().eq(other.keys())) {
        let columns = Vec::from_iter(same_keys[0].keys().map(String::as_str));
        if let Some(unknown) = columns.iter().find(|column| !table_columns.contains(column)) {
            return Err(refusal(format!("{unknown:?} is no field of {table}")));
        }
        let cells = same_keys.iter().map(to_cells).collect::<Result<Vec<_>, _>>()?;
        rows::insert(db, &format!("{table} ({})", columns.join(",")), cells).await?;
    }
    Ok(())
}

fn to_cells(object: &JsonObject) -> Result<Vec<Cell<'_>>, ImportError> {
    object.iter().map(|(column, value)| to_cell(column, value)).collect()
}

fn to_cell<'a>(column: &str, value: &'a Value) -> Result<Cell<'a>, ImportError> {
    if TEXT_COLUMNS.contains(&column) {
        match value {
            Value::Null => Ok(Cell::Text(None)),
            // PostgreSQL cannot store a NUL in text.
            Value::String(text) if !text.contains('\0') => Ok(Cell::text(text)),
            _ => Err(refusal(format!("its {column} must be text"))),
        }
    } else if value.is_null() || value.is_i64() {
        Ok(Cell::Number(value.as_i64()))
    } else {
        Err(refusal(format!("its {column} must be a whole number")))
    }
}

/// Checks that a server can load the character, and can go on saving it.
async fn check_playable(db: &mut AnyConnection, id: i64) -> Result<(), ImportError> {
    let character = load::character(db, CharacterId(id as u32)).await?;
    records::of_character(db, character.id).await?;

    // Later saves count up from the revision, and must not collide with a stored run.
    let sql = "SELECT revision FROM runs WHERE character_id = $1 AND revision > $2";
    let later_run = query(sql).bind(id).bind(i64::from(character.revision)).fetch_optional(db);
    if later_run.await?.is_some() {
        return Err(refusal("its revision is below that of one of its runs"));
    }
    Ok(())
}
