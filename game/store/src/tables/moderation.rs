//! Stores what a moderator did from inside the game: the ban, mute or new name, and its entry in
//! the audit log.

use gloam_protocol::Measure;
use gloam_rules::taming::Name;
use gloam_server::storage::{CharacterId, ModeratorAction, StoreError};
use sqlx::{AnyConnection, Result};

use super::audit_log::{self, AuditEntry, StoredAuditEntry};
use super::characters;
use super::sanctions::{self, MAX_SANCTIONS, Sanction, SanctionKind, SanctionRefusal};
use crate::calendar::{now_ms, now_s};

/// Applies the action and logs it. A refused action is not logged. The operation's id becomes the
/// id of the log entry, so a retry finds that entry and changes nothing. The outer error is a
/// failure of the database, and the inner error is a refusal of the action.
pub(crate) async fn apply(
    db: &mut AnyConnection,
    action: &ModeratorAction,
) -> Result<Result<(), StoreError>> {
    let id = action.operation.0.cast_signed();
    if audit_log::contains(db, id).await? {
        return Ok(Ok(()));
    }
    let target = action.target.to_string();
    let name = match &action.character {
        Some((_, name)) => name.to_string(),
        None => characters::last_played_name(db, &target).await?,
    };
    let mut entry = AuditEntry {
        by: action.by.to_string(),
        by_name: action.by_name.clone(),
        act: action.measure.key().to_owned(),
        target,
        character: action.character.as_ref().map(|(CharacterId(id), _)| i64::from(*id)),
        name,
        reason: action.reason.clone(),
        ..AuditEntry::default()
    };
    let outcome = match &action.measure {
        Measure::Ban { minutes } => impose(db, SanctionKind::Ban, *minutes, &mut entry).await?,
        Measure::Mute { minutes } => {
            impose(db, SanctionKind::Mute, Some(*minutes), &mut entry).await?
        }
        Measure::Unban => lift(db, SanctionKind::Ban, &entry.target).await?,
        Measure::Unmute => lift(db, SanctionKind::Mute, &entry.target).await?,
        Measure::Rename(new_name) => rename(db, new_name, &mut entry).await?,
        Measure::Kick | Measure::Follow => Ok(()),
    };
    if outcome.is_ok() {
        StoredAuditEntry { id, at_ms: now_ms(), entry }.insert(db).await?;
    }
    Ok(outcome)
}

/// Bans or mutes the entry's target, permanently if `minutes` is `None`, and notes in the entry
/// when the sanction ends.
async fn impose(
    db: &mut AnyConnection,
    kind: SanctionKind,
    minutes: Option<u32>,
    entry: &mut AuditEntry,
) -> Result<Result<(), StoreError>> {
    let sanction = Sanction {
        target: entry.target.clone(),
        name: entry.name.clone(),
        reason: entry.reason.clone(),
        ends_s: minutes.map(|minutes| now_s() + 60 * i64::from(minutes)),
    };
    entry.detail = sanction.audit_detail();
    Ok(sanctions::add(db, kind, &sanction).await?.map_err(|refusal| match refusal {
        SanctionRefusal::LongerExists(_) => StoreError::LongerSanction,
        SanctionRefusal::TooMany => {
            StoreError::Rejected { cause: format!("there are {MAX_SANCTIONS} of those already") }
        }
    }))
}

async fn lift(
    db: &mut AnyConnection,
    kind: SanctionKind,
    target: &str,
) -> Result<Result<(), StoreError>> {
    let was_in_force = sanctions::remove(db, kind, target).await?;
    Ok(if was_in_force { Ok(()) } else { Err(StoreError::NoSanction) })
}

/// Renames the entry's character, and notes the new name in the entry.
async fn rename(
    db: &mut AnyConnection,
    new_name: &str,
    entry: &mut AuditEntry,
) -> Result<Result<(), StoreError>> {
    if let Some(id) = entry.character
        && let Ok(name) = Name::new(new_name)
    {
        entry.detail = format!("to {name}");
        return characters::set_owner_and_name(db, id, &entry.target, &name).await;
    }
    Ok(Err(StoreError::Conflict))
}
