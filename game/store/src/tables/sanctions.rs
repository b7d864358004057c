//! Bans and mutes, which together are called sanctions. They hold on every server that shares the
//! database.

use std::net::IpAddr;

use gloam_quic::Fingerprint;
use gloam_server::{AccessList, Sanctions, Subject};
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_as};

use crate::calendar::{for_players, now_s, rfc3339};
use crate::target::Target;

/// The most bans that a database holds, and also the most mutes.
pub const MAX_SANCTIONS: usize = 10_000;

/// A ban or a mute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sanction {
    /// An identity in hex, an IP address or a network.
    pub target: String,
    /// The name of one of the target's characters. It is empty unless the target is an identity.
    pub name: String,
    pub reason: String,
    /// The Unix time at which the sanction ends, or `None` if it is permanent.
    pub ends_s: Option<i64>,
}

impl Sanction {
    /// Parses the target. Returns `None` if another program has written something else there.
    pub fn subject(&self) -> Option<Subject> {
        self.target.parse().ok().map(|Target(subject)| subject)
    }

    /// How long the sanction lasts, in words: `for good` or `until 2027-01-31T23:59:59Z`.
    pub fn term(&self) -> String {
        match self.ends_s {
            Some(ends_s) => format!("until {}", rfc3339(ends_s)),
            None => "for good".to_owned(),
        }
    }

    /// The term as the audit log gives it, which is empty for a permanent sanction.
    pub(crate) fn audit_detail(&self) -> String {
        if self.ends_s.is_some() { self.term() } else { String::new() }
    }

    pub(crate) fn ends_after(&self, other: &Self) -> bool {
        self.ends_s.unwrap_or(i64::MAX) > other.ends_s.unwrap_or(i64::MAX)
    }
}

/// Why a sanction was not added.
#[derive(Debug, PartialEq, Eq)]
pub enum SanctionRefusal {
    /// The target already has this sanction, which ends later.
    LongerExists(Sanction),
    /// There are [`MAX_SANCTIONS`] of this kind already.
    TooMany,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SanctionKind {
    /// The target may not connect.
    Ban,
    /// The target may play, but not chat, use phrases or ping.
    Mute,
}

impl SanctionKind {
    /// The name of the table, and of the admin command that lists it.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Ban => "bans",
            Self::Mute => "mutes",
        }
    }

    /// The admin command that imposes such a sanction, and the word for that in the audit log.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
        }
    }

    /// The admin command that lifts such a sanction, and the word for that in the audit log.
    pub fn lifting_verb(self) -> &'static str {
        match self {
            Self::Ban => "unban",
            Self::Mute => "unmute",
        }
    }

    pub fn past_participle(self) -> &'static str {
        match self {
            Self::Ban => "banned",
            Self::Mute => "muted",
        }
    }
}

/// The sanctions of one kind that have not ended, ordered by target.
pub(crate) async fn in_force(db: &mut AnyConnection, kind: SanctionKind) -> Result<Vec<Sanction>> {
    let table = kind.plural();
    let sql = format!(
        "SELECT target, name, reason, ends_s FROM {table}
         WHERE ends_s IS NULL OR ends_s > $1 ORDER BY target"
    );
    let rows = query_as(AssertSqlSafe(sql)).bind(now_s()).fetch_all(db).await?;
    let sanction = |(target, name, reason, ends_s)| Sanction { target, name, reason, ends_s };
    Ok(rows.into_iter().map(sanction).collect())
}

/// Adds a sanction, or lengthens the one that the target has, but never shortens it. If the new
/// sanction gives no reason, the old reason stays. Also deletes the sanctions that have ended.
pub(crate) async fn add(
    db: &mut AnyConnection,
    kind: SanctionKind,
    sanction: &Sanction,
) -> Result<Result<(), SanctionRefusal>> {
    let delete_ended = format!("DELETE FROM {} WHERE ends_s <= $1", kind.plural());
    query(AssertSqlSafe(delete_ended)).bind(now_s()).execute(&mut *db).await?;

    let all = in_force(db, kind).await?;
    let mut sanction = sanction.clone();
    if let Some(existing) = all.iter().find(|existing| existing.target == sanction.target) {
        if existing.ends_after(&sanction) {
            return Ok(Err(SanctionRefusal::LongerExists(existing.clone())));
        }
        if sanction.reason.is_empty() {
            sanction.reason.clone_from(&existing.reason);
        }
    } else if all.len() >= MAX_SANCTIONS {
        return Ok(Err(SanctionRefusal::TooMany));
    }
    upsert(db, kind, &sanction).await?;
    Ok(Ok(()))
}

/// Stores a sanction in place of any that the target has, without the checks of [`add`].
pub(crate) async fn upsert(
    db: &mut AnyConnection,
    kind: SanctionKind,
    sanction: &Sanction,
) -> Result<()> {
    let table = kind.plural();
    let sql = format!(
        "INSERT INTO {table} (target, name, reason, ends_s) VALUES ($1, $2, $3, $4)
         ON CONFLICT (target) DO UPDATE SET name = $2, reason = $3, ends_s = $4"
    );
    query(AssertSqlSafe(sql))
        .bind(&sanction.target)
        .bind(&sanction.name)
        .bind(&sanction.reason)
        .bind(sanction.ends_s)
        .execute(db)
        .await?;
    Ok(())
}

/// Lifts the target's sanction. Returns whether one was in force.
pub(crate) async fn remove(
    db: &mut AnyConnection,
    kind: SanctionKind,
    target: &str,
) -> Result<bool> {
    let table = kind.plural();
    let sql = format!("DELETE FROM {table} WHERE target = $1 AND (ends_s IS NULL OR ends_s > $2)");
    let removed = query(AssertSqlSafe(sql)).bind(target).bind(now_s()).execute(db).await?;
    Ok(removed.rows_affected() > 0)
}

/// Whether `list` covers a stored player, by their identity or by the address that they last came
/// from.
pub(crate) fn covers(list: &AccessList, identity: &str, last_address: Option<IpAddr>) -> bool {
    let Ok(Fingerprint(identity)) = identity.parse() else { return false };
    match last_address {
        Some(address) => list.find(identity, address).is_some(),
        None => list.lists(identity),
    }
}

/// All bans and mutes that were in force when the database was read.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ActiveSanctions {
    pub bans: Vec<Sanction>,
    pub mutes: Vec<Sanction>,
}

impl ActiveSanctions {
    pub async fn read(db: &mut AnyConnection) -> Result<Self> {
        Ok(Self {
            bans: in_force(db, SanctionKind::Ban).await?,
            mutes: in_force(db, SanctionKind::Mute).await?,
        })
    }

    pub fn of_kind(&self, kind: SanctionKind) -> &[Sanction] {
        match kind {
            SanctionKind::Ban => &self.bans,
            SanctionKind::Mute => &self.mutes,
        }
    }

    /// Drops the sanctions that have ended, and returns whether there were any. This needs no
    /// database, so a ban ends on time even during an outage.
    pub fn drop_ended(&mut self) -> bool {
        let now_s = now_s();
        let goes_on = |sanction: &Sanction| sanction.ends_s.is_none_or(|ends_s| ends_s > now_s);
        let count_before = self.bans.len() + self.mutes.len();
        self.bans.retain(goes_on);
        self.mutes.retain(goes_on);
        self.bans.len() + self.mutes.len() < count_before
    }

    /// The same sanctions, in the form in which the server looks players up.
    pub fn for_server(&self) -> Sanctions {
        Sanctions { banned: access_list(&self.bans), muted: access_list(&self.mutes) }
    }
}

/// Each entry's note tells the player when their sanction ends, and is empty if it never does.
fn access_list(sanctions: &[Sanction]) -> AccessList {
    let mut list = AccessList::default();
    for sanction in sanctions {
        let Some(subject) = sanction.subject() else { continue };
        let note = sanction.ends_s.map(|ends_s| format!(" until {}", for_players(ends_s)));
        list.insert(subject, note.unwrap_or_default());
    }
    list
}
