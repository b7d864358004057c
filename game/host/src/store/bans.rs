//! Who is banned or muted. Servers that share a database share these.

use gloam_server::{AccessList, Sanctions};
use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_as};

use crate::calendar::{date, now_s};
use crate::target::Target;

pub const MAX_BANS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// An identity in hex, an IP address or a network.
    pub target: String,
    /// The character that was named, if any, for the host's memory.
    pub name: String,
    pub reason: String,
    /// Unix time.
    pub ends_s: Option<i64>,
}

/// A mute is a ban from speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum BanKind {
    Playing,
    Speaking,
}

impl BanKind {
    pub(super) fn table(self) -> &'static str {
        if self == Self::Playing { "bans" } else { "mutes" }
    }

    /// Those that are in force.
    pub async fn list(self, db: &mut AnyConnection) -> Result<Vec<Ban>> {
        let table = self.table();
        let sql = format!(
            "SELECT target, name, reason, ends_s FROM {table}
             WHERE ends_s IS NULL OR ends_s > $1 ORDER BY target"
        );
        let rows = query_as(AssertSqlSafe(sql)).bind(now_s()).fetch_all(db).await?;
        Ok(rows
            .into_iter()
            .map(|(target, name, reason, ends_s)| Ban { target, name, reason, ends_s })
            .collect())
    }

    /// Replaces any of the same target. False, with nothing changed, if there are too many.
    pub async fn add(self, db: &mut AnyConnection, ban: &Ban) -> Result<bool> {
        if self.list(db).await?.iter().filter(|it| it.target != ban.target).count() >= MAX_BANS {
            return Ok(false);
        }
        let table = self.table();
        let ended = query(AssertSqlSafe(format!("DELETE FROM {table} WHERE ends_s <= $1")));
        ended.bind(now_s()).execute(&mut *db).await?;
        let sql = format!(
            "INSERT INTO {table} (target, name, reason, ends_s) VALUES ($1, $2, $3, $4)
             ON CONFLICT (target) DO UPDATE SET name = $2, reason = $3, ends_s = $4"
        );
        let insert = query(AssertSqlSafe(sql)).bind(&ban.target).bind(&ban.name).bind(&ban.reason);
        insert.bind(ban.ends_s).execute(db).await.map(|_| true)
    }

    pub async fn remove(self, db: &mut AnyConnection, target: &str) -> Result<()> {
        let sql = format!("DELETE FROM {} WHERE target = $1", self.table());
        query(AssertSqlSafe(sql)).bind(target).execute(db).await.map(drop)
    }
}

/// As they were last read.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct AllBans {
    pub playing: Vec<Ban>,
    pub speaking: Vec<Ban>,
}

impl AllBans {
    pub async fn read(db: &mut AnyConnection) -> Result<Self> {
        Ok(Self {
            playing: BanKind::Playing.list(db).await?,
            speaking: BanKind::Speaking.list(db).await?,
        })
    }

    /// Needs no database, so a ban ends on time during an outage too. Says whether any did.
    pub fn drop_ended(&mut self) -> bool {
        let has_ended = |ban: &mut Ban| ban.ends_s.is_some_and(|at| at <= now_s());
        let ended =
            self.playing.extract_if(.., has_ended).chain(self.speaking.extract_if(.., has_ended));
        ended.count() > 0
    }

    pub fn sanctions(&self) -> Sanctions {
        let listed = |bans: &[Ban]| {
            let mut list = AccessList::default();
            for Ban { target, ends_s, .. } in bans {
                let until = ends_s.map(|at| {
                    format!(" until {} UTC", date(at).replace('T', " ").replace('Z', ""))
                });
                if let Ok(Target(subject)) = target.parse() {
                    list.insert(subject, until.unwrap_or_default());
                }
            }
            list
        };
        Sanctions { banned: listed(&self.playing), muted: listed(&self.speaking) }
    }
}
