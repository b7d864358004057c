//! Answers each [`Query`] of the server. The caller supplies the transaction.

use gloam_rules::taming::{Name, Profile};
use gloam_server::AccessList;
use gloam_server::storage::{
    Answer, CharacterId, CharacterState, Finished, MAX_CHARACTERS, Query, Save, StoreError,
};
use sqlx::AnyConnection;

use crate::tables::lease::Lease;
use crate::tables::{characters, fleet, load, moderation, records, save, visits};

/// The outer error is a failure of the database. The inner one is a refusal of the query.
type Outcome = sqlx::Result<Result<Answer, StoreError>>;

/// `lease` is the asking server's, and is `None` on SQLite. The leaderboards leave out the players
/// in `banned`.
pub(crate) async fn answer(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    banned: &AccessList,
    query: &Query,
) -> Outcome {
    let answer = match query {
        Query::Open { owner, name, starting_profile } => {
            return open_character(db, lease, &owner.to_string(), name, starting_profile).await;
        }
        Query::Save(change) => return save_character(db, lease, change).await,
        Query::RecordAction(action) => {
            return Ok(moderation::apply(db, action).await?.map(|()| Answer::Done));
        }
        Query::List { owner } => Answer::Characters(load::summaries(db, &owner.to_string()).await?),
        Query::LastSavedBy { owner, operation } => {
            match load::last_saved_by(db, &owner.to_string(), *operation).await? {
                Some(id) => Answer::Character(Box::new(load::character(db, id).await?)),
                None => Answer::Done,
            }
        }
        Query::Count => Answer::Totals(load::totals(db).await?),
        Query::Records { character } => {
            Answer::Records(records::with_leaderboards(db, *character, banned).await?.into())
        }
        Query::Find { text } => Answer::Players(characters::search(db, text).await?),
        Query::Visits(changes) => {
            visits::record(db, Lease::stored_id(lease), changes).await?;
            Answer::Done
        }
        Query::PublishHeartbeat { fleet: name, own, players } => {
            fleet::publish(db, name, Lease::stored_id(lease), own, players.as_deref()).await?;
            Answer::Siblings(fleet::siblings(db, name, own).await?)
        }
    };
    Ok(Ok(answer))
}

/// Loads the owner's character of this name. If there is none, creates it with `starting_profile`.
async fn open_character(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    owner: &str,
    name: &Name,
    starting_profile: &Profile,
) -> Outcome {
    let id = if let Some(id) = load::find(db, owner, name).await? {
        if is_in_run_elsewhere(db, lease, id).await? {
            return Ok(Err(StoreError::InRunElsewhere));
        }
        save::mark_seen(db, id).await?;
        id
    } else {
        if load::count_owned(db, owner).await? >= MAX_CHARACTERS {
            return Ok(Err(StoreError::TooManyCharacters));
        }
        let id = save::add_character(db, owner, name).await?;
        let state = CharacterState { profile: starting_profile.clone(), ..Default::default() };
        save::replace_state(db, id, &Profile::default(), &state).await?;
        id
    };
    Ok(Ok(Answer::Character(Box::new(load::character(db, id).await?))))
}

/// Stores the next revision of a character. A retry of the newest save succeeds without changing
/// anything, and a save from any other revision is a conflict.
async fn save_character(db: &mut AnyConnection, lease: Option<Lease>, change: &Save) -> Outcome {
    if is_in_run_elsewhere(db, lease, change.character).await? {
        return Ok(Err(StoreError::InRunElsewhere));
    }
    let revision = change.from_revision + 1;
    let lease_id = Lease::stored_id(lease);
    if save::advance_revision(db, change, lease_id).await? {
        save::replace_state(db, change.character, &change.from_profile, &change.state).await?;
        if let Some(Finished::Run(run)) = &change.finished {
            save::add_run(db, change.character, revision, run).await?;
        }
        if let Some(finished) = change.finished {
            records::add(db, change.character, finished.gain()).await?;
        }
    } else if !load::was_applied(db, change, lease_id).await? {
        return Ok(Err(StoreError::Conflict));
    }
    Ok(Ok(Answer::Saved { revision }))
}

async fn is_in_run_elsewhere(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    id: CharacterId,
) -> sqlx::Result<bool> {
    match lease {
        Some(lease) => lease.is_in_run_elsewhere(db, id).await,
        None => Ok(false),
    }
}
