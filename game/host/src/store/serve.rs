//! Answers each query in one transaction.

use gloam_netcode::transport::Identity;
use gloam_rules::taming::{Name, Profile};
use gloam_server::storage::{Answer, CharacterState, MAX_CHARACTERS, Query, Save, StoreError};
use sqlx::Connection as _;

use super::file::{Connection, Database};
use super::{read, unavailable, write};

/// The outer error is the database's own; the inner one is a refusal of the query.
type Outcome = sqlx::Result<Result<Answer, StoreError>>;

impl Database {
    pub async fn serve(&mut self, query: Query) -> Result<Answer, StoreError> {
        match self.transact(query).await {
            Ok(result) => result,
            Err(error) if read::is_bad_row(&error) => {
                tracing::error!(%error, "a saved character is damaged");
                Err(StoreError::Unreadable)
            }
            Err(error) => {
                tracing::error!(%error, "a database request failed");
                // A new connection holds nothing over from the failed transaction.
                self.disconnect().await;
                Err(unavailable(error))
            }
        }
    }

    async fn transact(&mut self, query: Query) -> Outcome {
        let mut transaction = self.connection().await?.begin().await?;
        let db = &mut *transaction;
        let result = match query {
            Query::List { owner } => {
                Ok(Answer::Characters(read::summaries(db, &hex(owner)).await?))
            }
            Query::Open { owner, name, fresh } => open(db, &hex(owner), &name, *fresh).await?,
            Query::Save(change) => save(db, &change).await?,
            Query::Count => Ok(Answer::Totals(read::totals(db).await?)),
        };
        transaction.commit().await?;
        Ok(result)
    }
}

async fn open(db: &mut Connection, owner: &str, name: &Name, fresh: Profile) -> Outcome {
    let id = match read::find(db, owner, name).await? {
        Some(id) => id,
        None if read::count_owned(db, owner).await? >= MAX_CHARACTERS => {
            return Ok(Err(StoreError::TooManyCharacters));
        }
        None => {
            let id = write::add_character(db, owner, name).await?;
            let state = CharacterState { profile: fresh, ..CharacterState::default() };
            write::replace_state(db, id, &state).await?;
            id
        }
    };
    Ok(Ok(Answer::Character(Box::new(read::character(db, id).await?))))
}

async fn save(db: &mut Connection, save: &Save) -> Outcome {
    let revision = save.from_revision + 1;
    if write::advance_revision(db, save).await? {
        write::replace_state(db, save.character, &save.state).await?;
        if let Some(run) = &save.finished_run {
            write::add_run(db, save.character, revision, run).await?;
        }
    } else if !read::was_applied(db, save).await? {
        return Ok(Err(StoreError::Conflict));
    }
    Ok(Ok(Answer::Saved { revision }))
}

fn hex(identity: Identity) -> String {
    hex::encode(identity.0)
}
