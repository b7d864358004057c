//! The tables, which are the same in SQLite and PostgreSQL.

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, SqlSafeStr};

use super::OpenError;

const MIGRATIONS: [(&str, &str); 6] = [
    ("characters", include_str!("migrations/0001_characters.sql")),
    ("hosting", include_str!("migrations/0002_hosting.sql")),
    ("records", include_str!("migrations/0003_records.sql")),
    ("locks", include_str!("migrations/0004_locks.sql")),
    ("community", include_str!("migrations/0005_community.sql")),
    ("visits", include_str!("migrations/0006_visits.sql")),
];
pub const FORMAT: usize = MIGRATIONS.len();

/// Each table that belongs to characters, and its column that says to which.
pub const CHARACTER_TABLES: [(&str, &str); 6] = [
    ("characters", "id"),
    ("monsters", "character_id"),
    ("chains", "character_id"),
    ("bestiary", "character_id"),
    ("runs", "character_id"),
    ("records", "character_id"),
];
/// The others that last. Leases, postings and open characters belong to running servers.
pub const OTHER_TABLES: [&str; 5] = ["bans", "mutes", "acts", "marks", "addresses"];

fn migrator() -> Migrator {
    let migration = |(format, (name, sql)): (i64, (&'static str, &'static str))| {
        Migration::new(format, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    };
    Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
}

pub async fn migrate(db: &mut AnyConnection) -> Result<(), MigrateError> {
    migrator().run(db).await
}

/// Makes the tables of an older format in an empty database.
pub async fn create_format(db: &mut AnyConnection, format: usize) -> Result<(), MigrateError> {
    Migrator::with_migrations(migrator().iter().take(format).cloned().collect()).run(db).await
}

/// The stored format, which is 0 for a database without our tables. Changes nothing.
pub async fn stored_format(db: &mut AnyConnection, name: &str) -> Result<usize, OpenError> {
    let applied = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<(i64, Vec<u8>)> = applied.fetch_all(db).await.unwrap_or_default();
    let is_ours =
        |((_, checksum), known): (&(i64, Vec<u8>), &Migration)| *checksum == *known.checksum;
    if !applied.iter().zip(migrator().iter()).all(is_ours) {
        return Err(foreign(name));
    }
    match applied.last() {
        Some(&(format, _)) if applied.len() > FORMAT => {
            Err(OpenError::Newer { database: name.to_owned(), format, known: FORMAT })
        }
        _ => Ok(applied.len()),
    }
}

pub fn foreign(name: &str) -> OpenError {
    let cause = "it does not hold Gloamrun's tables".to_owned();
    OpenError::Damaged { database: name.to_owned(), cause }
}
