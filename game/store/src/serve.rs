//! Answers a query, inside a transaction.

use gloam_netcode::transport::Identity;
use gloam_rules::taming::{Name, Profile};
use gloam_server::AccessList;
use gloam_server::storage::{
    Answer, CharacterId, CharacterState, Finished, MAX_CHARACTERS, Query, Save, StoreError,
};
use sqlx::AnyConnection;

use super::postgres::Lease;
use super::{acts, characters, postings, read, records, visits, write};

/// The outer error is the database's own; the inner one is a refusal of the query.
type Outcome = sqlx::Result<Result<Answer, StoreError>>;

/// A server has a lease if others may share its database.
pub async fn answer(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    banned: &AccessList,
    query: &Query,
) -> Outcome {
    match query {
        Query::List { owner } => {
            Ok(Ok(Answer::Characters(read::summaries(db, &hex(owner)).await?)))
        }
        Query::Open { owner, name, fresh } => open(db, lease, &hex(owner), name, fresh).await,
        Query::Save(change) => save(db, lease, change).await,
        Query::Count => Ok(Ok(Answer::Totals(read::totals(db).await?))),
        Query::Records { character } => {
            Ok(Ok(Answer::Records(records::read(db, *character, banned).await?.into())))
        }
        Query::Act(act) => Ok(acts::carry_out(db, act).await?.map(|()| Answer::Done)),
        Query::Find { text } => Ok(Ok(Answer::Players(characters::search(db, text).await?))),
        Query::Visits(changes) => {
            visits::record(db, lease.map_or(0, |lease| lease.0), changes).await?;
            Ok(Ok(Answer::Done))
        }
        Query::Post { fleet, own, roll } => {
            let poster = (fleet.as_str(), lease.map_or(0, |lease| lease.0));
            Ok(Ok(Answer::Postings(postings::post(db, poster, own, roll.as_ref()).await?)))
        }
    }
}

async fn open(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    owner: &str,
    name: &Name,
    fresh: &Profile,
) -> Outcome {
    let id = match read::find(db, owner, name).await? {
        Some(id) if is_elsewhere(db, lease, id).await? => {
            return Ok(Err(StoreError::InRunElsewhere));
        }
        Some(id) => write::note_visit(db, id).await.map(|()| id)?,
        None if read::count_owned(db, owner).await? >= MAX_CHARACTERS => {
            return Ok(Err(StoreError::TooManyCharacters));
        }
        None => {
            let id = write::add_character(db, owner, name).await?;
            let state = CharacterState { profile: fresh.clone(), ..CharacterState::default() };
            write::replace_state(db, id, &state).await?;
            id
        }
    };
    Ok(Ok(Answer::Character(Box::new(read::character(db, id).await?))))
}

async fn save(db: &mut AnyConnection, lease: Option<Lease>, save: &Save) -> Outcome {
    if is_elsewhere(db, lease, save.character).await? {
        return Ok(Err(StoreError::InRunElsewhere));
    }
    let revision = save.from_revision + 1;
    let lease_id = lease.map_or(0, |lease| lease.0);
    if write::advance_revision(db, save, lease_id).await? {
        write::replace_state(db, save.character, &save.state).await?;
        if let Some(Finished::Run(run)) = &save.finished {
            write::add_run(db, save.character, revision, run).await?;
        }
        if let Some(finished) = save.finished {
            records::add(db, save.character, finished.gain()).await?;
        }
    } else if !read::was_applied(db, save, lease_id).await? {
        return Ok(Err(StoreError::Conflict));
    }
    Ok(Ok(Answer::Saved { revision }))
}

async fn is_elsewhere(
    db: &mut AnyConnection,
    lease: Option<Lease>,
    id: CharacterId,
) -> sqlx::Result<bool> {
    match lease {
        Some(lease) => lease.is_shut_out_of(db, id).await,
        None => Ok(false),
    }
}

fn hex(identity: &Identity) -> String {
    hex::encode(identity.0)
}
