//! The migrations that make the tables, which are the same in SQLite and PostgreSQL.
//!
//! A database's format is the number of migrations that have been applied to it.

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, SqlSafeStr, query_as};

use crate::open_error::OpenError;

/// The name and the SQL of each migration. Databases store their checksums, so none may change.
const MIGRATIONS: [(&str, &str); 7] = [
    ("characters", include_str!("../migrations/0001_characters.sql")),
    ("hosting", include_str!("../migrations/0002_hosting.sql")),
    ("records", include_str!("../migrations/0003_records.sql")),
    ("locks", include_str!("../migrations/0004_locks.sql")),
    ("community", include_str!("../migrations/0005_community.sql")),
    ("visits", include_str!("../migrations/0006_visits.sql")),
    ("growth", include_str!("../migrations/0007_growth.sql")),
];
pub(crate) const CURRENT_FORMAT: usize = MIGRATIONS.len();

/// Each table whose rows belong to a character, with the column that holds the character's id.
/// `characters` comes first, because the others refer to it.
pub(crate) const CHARACTER_TABLES: [(&str, &str); 11] = [
    ("characters", "id"),
    ("monsters", "character_id"),
    ("chains", "character_id"),
    ("bestiary", "character_id"),
    ("runs", "character_id"),
    ("records", "character_id"),
    ("bag", "character_id"),
    ("stash", "character_id"),
    ("badges", "character_id"),
    ("contracts", "character_id"),
    ("milestones", "character_id"),
];
/// The other tables that a copy of the database needs. `leases`, `postings` and `open_characters`
/// are left out, because they describe running servers.
pub(crate) const OTHER_TABLES: [&str; 5] = ["bans", "mutes", "acts", "marks", "addresses"];

/// The migrations that lead to `format`.
fn migrations(format: usize) -> Vec<Migration> {
    let mut migrations = Vec::new();
    for (version, (name, sql)) in (1..).zip(MIGRATIONS).take(format) {
        let sql = sql.into_sql_str();
        migrations.push(Migration::new(version, name.into(), MigrationType::Simple, sql, false));
    }
    migrations
}

/// Brings an empty or older database to the current format.
pub(crate) async fn migrate(db: &mut AnyConnection) -> Result<(), MigrateError> {
    migrate_to(db, CURRENT_FORMAT).await
}

pub(crate) async fn migrate_to(db: &mut AnyConnection, format: usize) -> Result<(), MigrateError> {
    Migrator::with_migrations(migrations(format)).run(db).await
}

/// Reads the database's format, which is 0 if it has no migrations, and changes nothing. Fails for
/// a newer format, and for another program's migrations. `name` is only for the error.
pub(crate) async fn stored_format(db: &mut AnyConnection, name: &str) -> Result<usize, OpenError> {
    let sql = "SELECT version, checksum FROM _sqlx_migrations ORDER BY version";
    let applied: Vec<(i64, Vec<u8>)> = query_as(sql).fetch_all(db).await.unwrap_or_default();
    for ((_, checksum), known) in applied.iter().zip(migrations(CURRENT_FORMAT)) {
        if *checksum != *known.checksum {
            return Err(OpenError::not_gloamrun(name));
        }
    }
    match applied.last() {
        Some(&(format, _)) if applied.len() > CURRENT_FORMAT => {
            Err(OpenError::Newer { database: name.to_owned(), format, known: CURRENT_FORMAT })
        }
        _ => Ok(applied.len()),
    }
}
