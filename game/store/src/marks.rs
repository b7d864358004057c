//! Single numbers that belong to the whole database.

use sqlx::{AnyConnection, Result, query, query_scalar};

#[derive(Clone, Copy)]
pub enum Watermark {
    HighestDeletedId,
    /// Unix time, from which characters' visits have been noted.
    WatchedSince,
    /// Unix time.
    LastBackup,
    ServersStarted,
    /// 1 while a SQLite file may hold a deleted character's name in its free space or its log.
    ScrubDue,
}

impl Watermark {
    fn name(self) -> &'static str {
        match self {
            Self::HighestDeletedId => "highest_deleted_id",
            Self::WatchedSince => "watched_since_s",
            Self::LastBackup => "last_backup_s",
            Self::ServersStarted => "servers_started",
            Self::ScrubDue => "scrub_due",
        }
    }

    /// 0 if it was never set.
    pub async fn read(self, db: &mut AnyConnection) -> Result<i64> {
        let found = query_scalar("SELECT number FROM marks WHERE name = $1").bind(self.name());
        Ok(found.fetch_optional(db).await?.unwrap_or(0))
    }

    pub async fn raise_to(self, db: &mut AnyConnection, number: i64) -> Result<()> {
        let sql = "INSERT INTO marks (name, number) VALUES ($1, $2)
                   ON CONFLICT (name) DO UPDATE SET number = $2 WHERE marks.number < $2";
        query(sql).bind(self.name()).bind(number).execute(db).await.map(drop)
    }

    pub async fn clear(self, db: &mut AnyConnection) -> Result<()> {
        query("DELETE FROM marks WHERE name = $1").bind(self.name()).execute(db).await.map(drop)
    }

    pub async fn next(self, db: &mut AnyConnection) -> Result<i64> {
        let sql = "INSERT INTO marks (name, number) VALUES ($1, 1)
                   ON CONFLICT (name) DO UPDATE SET number = marks.number + 1 RETURNING number";
        query_scalar(sql).bind(self.name()).fetch_one(db).await
    }
}
