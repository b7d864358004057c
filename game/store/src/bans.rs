//! Who is banned or muted. Servers that share a database share these.

use std::net::IpAddr;

use gloam_quic::Fingerprint;
use gloam_server::{AccessList, Sanctions, Subject};
use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_as};

use crate::calendar::{date, now_s};
use crate::target::Target;

pub const MAX_BANS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// An identity in hex, an IP address or a network.
    pub target: String,
    /// For an identity, the name of one of its characters.
    pub name: String,
    pub reason: String,
    /// Unix time.
    pub ends_s: Option<i64>,
}

impl Ban {
    /// `None` for a row that another program has spoilt.
    pub fn subject(&self) -> Option<Subject> {
        self.target.parse().ok().map(|Target(subject)| subject)
    }

    pub fn outlasts(&self, other: &Self) -> bool {
        self.ends_s.unwrap_or(i64::MAX) > other.ends_s.unwrap_or(i64::MAX)
    }

    /// Such as `until 2027-01-31T23:59:59Z`.
    pub fn term(&self) -> String {
        self.ends_s.map_or("for good".to_owned(), |at| format!("until {}", date(at)))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum BanRefusal {
    /// The target has this one, which ends later.
    Outlasted(Ban),
    TooMany,
}

/// A mute is a ban from speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum BanKind {
    Playing,
    Speaking,
}

impl BanKind {
    pub const BOTH: [Self; 2] = [Self::Playing, Self::Speaking];

    /// Also the command that lists them.
    pub fn table(self) -> &'static str {
        if self == Self::Playing { "bans" } else { "mutes" }
    }

    /// The command that imposes one, and its word in the record of acts.
    pub fn verb(self) -> &'static str {
        if self == Self::Playing { "ban" } else { "mute" }
    }

    pub fn participle(self) -> &'static str {
        if self == Self::Playing { "banned" } else { "muted" }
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

    /// Can only lengthen one that the target has, and keeps its reason unless there is a new one.
    pub async fn add(self, db: &mut AnyConnection, ban: &Ban) -> Result<Result<(), BanRefusal>> {
        let table = self.table();
        let ended = query(AssertSqlSafe(format!("DELETE FROM {table} WHERE ends_s <= $1")));
        ended.bind(now_s()).execute(&mut *db).await?;
        let all = self.list(db).await?;
        let mut ban = ban.clone();
        match all.iter().find(|standing| standing.target == ban.target) {
            Some(standing) if standing.outlasts(&ban) => {
                return Ok(Err(BanRefusal::Outlasted(standing.clone())));
            }
            Some(standing) if ban.reason.is_empty() => ban.reason.clone_from(&standing.reason),
            None if all.len() >= MAX_BANS => return Ok(Err(BanRefusal::TooMany)),
            _ => {}
        }
        self.put(db, &ban).await.map(Ok)
    }

    /// Replaces any that the target has.
    pub(super) async fn put(self, db: &mut AnyConnection, ban: &Ban) -> Result<()> {
        let sql = format!(
            "INSERT INTO {} (target, name, reason, ends_s) VALUES ($1, $2, $3, $4)
             ON CONFLICT (target) DO UPDATE SET name = $2, reason = $3, ends_s = $4",
            self.table()
        );
        let insert = query(AssertSqlSafe(sql)).bind(&ban.target).bind(&ban.name).bind(&ban.reason);
        insert.bind(ban.ends_s).execute(db).await.map(drop)
    }

    /// Says whether the target had one that was in force.
    pub async fn remove(self, db: &mut AnyConnection, target: &str) -> Result<bool> {
        let table = self.table();
        let sql =
            format!("DELETE FROM {table} WHERE target = $1 AND (ends_s IS NULL OR ends_s > $2)");
        let removed = query(AssertSqlSafe(sql)).bind(target).bind(now_s()).execute(db).await?;
        Ok(removed.rows_affected() > 0)
    }
}

/// Whether a list holds a player who may be away, by their identity or by their last address.
pub fn covers(list: &AccessList, identity: &str, last_address: Option<IpAddr>) -> bool {
    identity.parse().is_ok_and(|Fingerprint(identity)| match last_address {
        Some(address) => list.find(identity, address).is_some(),
        None => list.lists(identity),
    })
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

    pub fn of(&self, kind: BanKind) -> &[Ban] {
        if kind == BanKind::Playing { &self.playing } else { &self.speaking }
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
            for ban in bans {
                let until = ban.ends_s.map(|at| {
                    format!(" until {} UTC", date(at).replace('T', " ").replace('Z', ""))
                });
                if let Some(subject) = ban.subject() {
                    list.insert(subject, until.unwrap_or_default());
                }
            }
            list
        };
        Sanctions { banned: listed(&self.playing), muted: listed(&self.speaking) }
    }
}
