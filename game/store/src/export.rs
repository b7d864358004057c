//! One character as JSON: its row, with a list for each table of rows that belong to it.
//!
//! A field is a column, so a later migration's default serves an older export too.

use std::path::{Path, PathBuf};

use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_server::storage::{CharacterId, MAX_CHARACTERS};
use serde_json::{Map, Value};
use sqlx::any::AnyRow;
use sqlx::{
    AnyConnection, AssertSqlSafe, Column, Connection, Executor, Result, Row, SqlSafeStr, Statement,
    query, query_as, query_scalar,
};

use super::characters::{CharacterLabel, CharacterRow};
use super::rows::{self, Cell};
use super::schema::CHARACTER_TABLES;
use super::{characters, kept_copies, read, records, write};

const FORMAT_FIELD: &str = "gloamrun_character";
const FORMAT: i64 = 1;
/// Every other column holds a number.
const TEXT_COLUMNS: [&str; 8] =
    ["owner", "name", "folded_name", "unseen_report", "species", "nickname", "kind", "outcome"];
/// The most that any tuning allows, which a camp's message must hold.
const MAX_ROWS: [(&str, usize); 3] = [("monsters", 1004), ("chains", 200), ("bestiary", 10_000)];

type Object = Map<String, Value>;

pub async fn export(db: &mut AnyConnection, id: i64) -> Result<Value> {
    let row = query("SELECT * FROM characters WHERE id = $1").bind(id).fetch_one(&mut *db).await?;
    let mut document = object(&row)?;
    document.remove("folded_name");
    let owner = document.remove("owner");
    document
        .extend([("identity".to_owned(), owner.into()), (FORMAT_FIELD.to_owned(), FORMAT.into())]);
    for (table, key) in &CHARACTER_TABLES[1..] {
        let sql = format!("SELECT * FROM {table} WHERE {key} = $1 ORDER BY 2");
        let rows = query(AssertSqlSafe(sql)).bind(id).try_map(|row| object(&row));
        let mut rows = rows.fetch_all(&mut *db).await?;
        rows.iter_mut().for_each(|row| _ = row.remove(*key));
        // The two databases put text in different orders.
        rows.sort_by_cached_key(|row| (*table == "bestiary").then(|| row["species"].to_string()));
        document.insert((*table).to_owned(), rows.into());
    }
    Ok(document.into())
}

#[derive(Debug)]
pub struct Imported {
    pub character: CharacterRow,
    /// The export, in the data folder, of what it replaced.
    pub kept: Option<PathBuf>,
    /// The character that has the export's id, if that is another.
    pub id_holder: Option<CharacterRow>,
}

/// The inner error says why nothing was changed. A new character keeps its id if that is free. One
/// that is replaced keeps the id, name and owner that it has now.
pub async fn import(
    db: &mut AnyConnection,
    document: &Value,
    replaces: bool,
    data_dir: &Path,
) -> Result<Result<Imported, String>> {
    let mut attempt = db.begin().await?;
    let refusal = match insert(&mut attempt, document, replaces, data_dir).await {
        Ok(imported) => return attempt.commit().await.map(|()| Ok(imported)),
        Err(Unfit::Because(cause)) => cause,
        Err(Unfit::Sql(error)) if read::is_bad_row(&error) || breaks_a_rule(&error) => {
            format!("it is damaged: {error}")
        }
        Err(Unfit::Sql(error)) => return Err(error),
    };
    attempt.rollback().await.map(|()| Err(refusal))
}

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error("{0}")]
    Because(String),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
}

fn unfit(cause: impl ToString) -> Unfit {
    Unfit::Because(cause.to_string())
}

fn breaks_a_rule(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|it| it.kind() != sqlx::error::ErrorKind::Other)
}

async fn insert(
    db: &mut AnyConnection,
    document: &Value,
    replaces: bool,
    data_dir: &Path,
) -> Result<Imported, Unfit> {
    let mut own = document.as_object().cloned().unwrap_or_default();
    match own.remove(FORMAT_FIELD).and_then(|format| format.as_i64()) {
        Some(FORMAT) => {}
        Some(_) => return Err(unfit("it is from a newer Gloamrun; update this one")),
        None => return Err(unfit("it is not what `admin character export` writes")),
    }
    let text = |value: Option<Value>| {
        value.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned()
    };
    let mut owner = text(own.remove("identity")).parse::<Fingerprint>().map_err(unfit)?.to_string();
    let mut name = Name::new(&text(own.remove("name"))).map_err(unfit)?;
    let exported_id = own.get("id").and_then(Value::as_i64);
    let exported_id = exported_id.filter(|id| (1..=i64::from(i32::MAX)).contains(id));
    let exported_id = exported_id.ok_or_else(|| unfit("it has no id"))?;

    let mut replaced = None;
    let id = match find_original(db, exported_id, &owner, &name, replaces).await? {
        Some(original) if replaces => {
            replaced = Some(export(db, original.id).await?);
            make_way(db, original.id, &mut own).await?;
            owner = original.identity;
            // A damaged name is mended by the export's.
            name = Name::new(&original.name).unwrap_or(name);
            original.id
        }
        Some(CharacterRow { id, name, .. }) => {
            return Err(unfit(format!(
                "it is here already, as character {id}, {name:?}; add --replace to put this in its place"
            )));
        }
        None if read::count_owned(db, &owner).await? >= MAX_CHARACTERS => {
            return Err(unfit(format!("its player has {MAX_CHARACTERS} characters already")));
        }
        None if characters::by_id(db, exported_id).await?.is_none() => exported_id,
        None => write::next_id(db).await?,
    };
    let labels = [("owner", owner), ("name", name.to_string()), ("folded_name", name.folded())];
    own.extend(labels.map(|(column, text)| (column.to_owned(), text.into())));
    // A run that was under way is void.
    own.insert("in_run".to_owned(), 0.into());

    let mut lists =
        Vec::from_iter(CHARACTER_TABLES[1..].iter().map(|(table, _)| own.remove(*table)));
    lists.insert(0, Some(vec![own].into()));
    for ((table, key), list) in CHARACTER_TABLES.into_iter().zip(lists) {
        let mut rows: Vec<Object> = serde_json::from_value(list.unwrap_or_default())
            .map_err(|error| unfit(format!("its {table} cannot be read: {error}")))?;
        if let Some((_, most)) = MAX_ROWS.iter().find(|it| it.0 == table && rows.len() > it.1) {
            return Err(unfit(format!("it has more than {most} {table}")));
        }
        rows.iter_mut().for_each(|row| _ = row.insert(key.to_owned(), id.into()));
        insert_rows(db, table, &rows).await?;
    }
    check(db, id).await?;
    let character = characters::by_id(db, id).await?.ok_or(sqlx::Error::RowNotFound)?;
    let kept = replaced.map(|export| kept_copies::before_import(data_dir, id, &export)).transpose();
    let kept = kept.map_err(|error| unfit(format!("what it replaces cannot be kept: {error}")))?;
    let id_holder = characters::by_id(db, exported_id).await?.filter(|holder| holder.id != id);
    Ok(Imported { character, kept, id_holder })
}

/// The stored character that an export was made of, even if it has been renamed or transferred
/// since. The id alone proves nothing, since the export may be from another server.
async fn find_original(
    db: &mut AnyConnection,
    exported_id: i64,
    owner: &str,
    name: &Name,
    replaces: bool,
) -> Result<Option<CharacterRow>, Unfit> {
    let label = CharacterLabel::new(owner, name.as_str());
    if characters::labels(db, exported_id).await?.contains(&label) {
        return Ok(characters::by_id(db, exported_id).await?);
    }
    // An earlier import may have given it another id.
    let sql = "SELECT character_id, name FROM acts WHERE act = 'import' AND target = $1
                 AND character_id IS NOT NULL ORDER BY at_ms DESC";
    let imports: Vec<(i64, String)> = query_as(sql).bind(owner).fetch_all(&mut *db).await?;
    if let Some((id, _)) =
        imports.iter().find(|(_, name)| CharacterLabel::new(owner, name) == label)
    {
        return Ok(characters::by_id(db, *id).await?);
    }
    let namesake = match read::find(db, owner, name).await? {
        Some(CharacterId(id)) => characters::by_id(db, id.into()).await?,
        None => None,
    };
    // A restore forgets the renames and transfers since its backup, so the character with that id
    // may be the original after all.
    match characters::by_id(db, exported_id).await? {
        Some(holder) if replaces && (namesake.is_none() || holder.identity == owner) => {
            Err(unfit(format!(
                "its id is that of character {}, {:?}, of {}, which may be another character. To \
                 replace that one, first give it the export's name and owner, {:?} of {owner}. To \
                 add the export as a new character, leave out --replace",
                holder.id,
                holder.name,
                holder.identity,
                name.as_str()
            )))
        }
        _ => Ok(namesake),
    }
}

/// Removes a character's rows, and sets the revision in `own` past any save that a server might
/// have on its way.
async fn make_way(db: &mut AnyConnection, id: i64, own: &mut Object) -> Result<()> {
    let stored = query_scalar::<_, i64>("SELECT revision FROM characters WHERE id = $1");
    let stored = stored.bind(id).fetch_one(&mut *db).await?;
    let revision = own.get("revision").and_then(Value::as_i64).unwrap_or(0).max(stored + 2);
    own.insert("revision".to_owned(), revision.into());
    characters::delete_own_rows(db, id).await
}

async fn insert_rows(db: &mut AnyConnection, table: &str, objects: &[Object]) -> Result<(), Unfit> {
    let known = db.prepare(AssertSqlSafe(format!("SELECT * FROM {table}")).into_sql_str()).await?;
    let known = Vec::from_iter(known.columns().iter().map(|column| column.name().to_owned()));
    for alike in objects.chunk_by(|one, other| one.keys().eq(other.keys())) {
        let columns = Vec::from_iter(alike[0].keys().map(String::as_str));
        if let Some(unknown) = columns.iter().find(|column| !known.iter().any(|it| it == *column)) {
            return Err(unfit(format!("{unknown:?} is no field of {table}")));
        }
        let cells =
            alike.iter().map(|row| row.iter().map(|(column, value)| cell(column, value)).collect());
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        rows::insert(db, &format!("{table} ({})", columns.join(",")), cells).await?;
    }
    Ok(())
}

/// A server must be able to open it, and to go on saving it.
async fn check(db: &mut AnyConnection, id: i64) -> Result<(), Unfit> {
    let character = read::character(db, CharacterId(id as u32)).await?;
    records::own(db, character.id).await?;
    let profile = &character.state.profile;
    let revision = i64::from(character.revision);
    let ids = profile.monsters().map(|it| it.id.0).chain(profile.chains.iter().map(|it| it.id.0));
    let later_run = query("SELECT revision FROM runs WHERE character_id = $1 AND revision > $2");
    let has_later_run = later_run.bind(id).bind(revision).fetch_optional(db).await?.is_some();
    if profile.team.is_empty() || profile.team.len() > 4 {
        return Err(unfit("its team must have from 1 to 4 monsters"));
    }
    if has_later_run
        || revision > i32::MAX.into()
        || profile.last_id > i32::MAX as u32
        || ids.max() > Some(profile.last_id)
    {
        return Err(unfit(
            "its revision or its last_id does not fit its runs, monsters and chains",
        ));
    }
    Ok(())
}

fn cell<'a>(column: &str, value: &'a Value) -> Result<Cell<'a>, Unfit> {
    match (TEXT_COLUMNS.contains(&column), value.as_str(), value.as_i64()) {
        (true, text, _) if text.is_some_and(|it| !it.contains('\0')) || value.is_null() => {
            Ok(Cell::Text(text))
        }
        (false, _, number) if number.is_some() || value.is_null() => Ok(Cell::Number(number)),
        (is_text, ..) => Err(unfit(format!(
            "its {column} must be {}",
            if is_text { "text" } else { "a whole number" }
        ))),
    }
}

fn object(row: &AnyRow) -> Result<Object> {
    let value = |cell| match cell {
        Cell::Number(number) => Value::from(number),
        Cell::Text(text) => Value::from(text),
    };
    let names = row.columns().iter().map(|column| column.name().to_owned());
    Ok(names.zip(rows::cells(row)?.into_iter().map(value)).collect())
}
