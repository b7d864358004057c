//! Named numbers that describe the whole database. Their table is `marks`.

use sqlx::{AnyConnection, Result, query, query_scalar};

#[derive(Clone, Copy)]
pub(crate) enum Marker {
    /// The highest id that a deleted character had. New characters get higher ones.
    HighestDeletedId,
    /// The Unix time since which the database has stored when each character was last played.
    VisitsTrackedSince,
    /// The Unix time of the last backup.
    LastBackup,
    /// How many times a server has joined a fleet.
    ServersStarted,
    /// 1 while a SQLite file may hold a deleted character's name in its free pages or its
    /// write-ahead log.
    ScrubDue,
}

impl Marker {
    fn stored_name(self) -> &'static str {
        match self {
            Self::HighestDeletedId => "highest_deleted_id",
            Self::VisitsTrackedSince => "watched_since_s",
            Self::LastBackup => "last_backup_s",
            Self::ServersStarted => "servers_started",
            Self::ScrubDue => "scrub_due",
        }
    }

    /// Returns 0 if the marker is not set.
    pub async fn read(self, db: &mut AnyConnection) -> Result<i64> {
        let sql = "SELECT number FROM marks WHERE name = $1";
        Ok(query_scalar(sql).bind(self.stored_name()).fetch_optional(db).await?.unwrap_or(0))
    }

    /// Sets the marker to `number`, unless it is higher already.
    pub async fn raise_to(self, db: &mut AnyConnection, number: i64) -> Result<()> {
        let sql = "INSERT INTO marks (name, number) VALUES ($1, $2)
                   ON CONFLICT (name) DO UPDATE SET number = $2 WHERE marks.number < $2";
        query(sql).bind(self.stored_name()).bind(number).execute(db).await?;
        Ok(())
    }

    pub async fn clear(self, db: &mut AnyConnection) -> Result<()> {
        query("DELETE FROM marks WHERE name = $1").bind(self.stored_name()).execute(db).await?;
        Ok(())
    }

    /// Adds 1 to the marker, and returns its new value.
    pub async fn increment(self, db: &mut AnyConnection) -> Result<i64> {
        let sql = "INSERT INTO marks (name, number) VALUES ($1, 1)
                   ON CONFLICT (name) DO UPDATE SET number = marks.number + 1 RETURNING number";
        query_scalar(sql).bind(self.stored_name()).fetch_one(db).await
    }
}
