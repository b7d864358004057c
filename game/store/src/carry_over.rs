//! What outlasts a restore: the bans and mutes of the database that is replaced.

use std::collections::BTreeMap;

use sqlx::{AnyConnection, Result, query_as, query_scalar};

use super::acts::{self, StoredAct};
use super::bans::{AllBans, Ban, BanKind};
use super::characters::{self, CharacterRow};
use super::marks::Watermark;
use super::{schema, write};

/// How the restored database differs from its backup.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CarriedOver {
    /// Bans and mutes that were made or lengthened since the backup.
    pub imposed: usize,
    /// Those of the backup that were lifted since.
    pub lifted: usize,
    /// Characters that the host deleted since, and that are back.
    pub undeleted: Vec<CharacterRow>,
}

/// As much of a database as a restore compares.
pub struct SanctionHistory {
    bans: AllBans,
    acts: Vec<StoredAct>,
    deleted_ids: Vec<i64>,
    next_id: i64,
}

impl SanctionHistory {
    /// Reads a database of any format. It may be damaged, so only its bans and mutes must be read.
    pub async fn read(db: &mut AnyConnection) -> Result<Self> {
        let bans = match schema::stored_format(db, "").await {
            Ok(1) => AllBans::default(),
            Ok(2..=4) => bans_before_format_5(db).await?,
            _ => AllBans::read(db).await?,
        };
        let deleted = "SELECT character_id FROM acts
                       WHERE act = 'delete' AND character_id NOT IN (SELECT id FROM characters)
                         AND character_id IS NOT NULL";
        Ok(Self {
            bans,
            acts: acts::on_sanctions(db).await.unwrap_or_default(),
            deleted_ids: query_scalar(deleted).fetch_all(&mut *db).await.unwrap_or_default(),
            next_id: write::next_id(db).await.unwrap_or_default(),
        })
    }

    /// Either database may be the newer, or they may be unrelated. So a ban of either holds unless
    /// the other has lifted it, and of two bans of one target the longer does.
    pub async fn carry_into(
        self,
        restored: &mut AnyConnection,
        carried: &mut CarriedOver,
    ) -> Result<()> {
        let backup = Self::read(restored).await?;
        for kind in BanKind::BOTH {
            let mut in_force = backup.not_lifted_by(&self, kind);
            for ban in backup.bans.of(kind) {
                if !in_force.contains_key(&ban.target) {
                    kind.remove(restored, &ban.target).await?;
                    carried.lifted += 1;
                }
            }
            for (target, ban) in self.not_lifted_by(&backup, kind) {
                if in_force.remove(target).is_none_or(|standing| ban.outlasts(standing)) {
                    kind.put(restored, ban).await?;
                    carried.imposed += 1;
                }
            }
        }
        for mut act in self.acts {
            // In the restored database, that id may be nobody's or somebody else's.
            act.row.character = None;
            act.insert(restored).await?;
        }
        for id in self.deleted_ids {
            if carried.undeleted.iter().all(|listed| listed.id != id) {
                carried.undeleted.extend(characters::by_id(restored, id).await?);
            }
        }
        // The characters that were made since are gone, and their ids are not used again.
        if self.next_id > backup.next_id {
            Watermark::HighestDeletedId.raise_to(restored, self.next_id - 1).await?;
        }
        Ok(())
    }

    /// By target, without those that `other` has lifted after all that this one knows of them.
    fn not_lifted_by(&self, other: &Self, kind: BanKind) -> BTreeMap<&String, &Ban> {
        let lifting = format!("un{}", kind.verb());
        let known_ms = self.latest_ms(&[kind.verb(), &lifting]);
        let lifted_ms = other.latest_ms(&[&lifting]);
        let stands = |ban: &&Ban| lifted_ms.get(&ban.target) <= known_ms.get(&ban.target);
        self.bans.of(kind).iter().filter(stands).map(|ban| (&ban.target, ban)).collect()
    }

    /// By target, when the last of these acts was done.
    fn latest_ms(&self, verbs: &[&str]) -> BTreeMap<&String, i64> {
        let acts = self.acts.iter().filter(|act| verbs.contains(&act.row.act.as_str()));
        acts.map(|act| (&act.row.target, act.at_ms)).collect()
    }
}

async fn bans_before_format_5(db: &mut AnyConnection) -> Result<AllBans> {
    let rows = query_as("SELECT target, name, reason FROM bans").fetch_all(db).await?;
    let ban = |(target, name, reason)| Ban { target, name, reason, ends_s: None };
    Ok(AllBans { playing: rows.into_iter().map(ban).collect(), speaking: Vec::new() })
}
