//! Commands on stored characters, whether or not their players are here.

use gloam_netcode::transport::Identity;
use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_server::storage::{CharacterId, MAX_CHARACTERS, StoreError};
use serde_json::Value;
use sqlx::AnyConnection;

use super::{CommandHandler, Result};
use crate::admin::command::CharacterChange;
use crate::admin::name_lookup::{CharacterLookup, NameLookup};
use crate::admin::reports::CharacterSheet;
use crate::calendar::{Span, now_s};
use crate::store::acts::ActRow;
use crate::store::characters::{self, CharacterRow, Cutoffs};
use crate::store::{export, read, records};

const PAGE: i64 = 2000;

impl CommandHandler {
    pub(super) fn page(&self, first_id: i64) -> Result<Vec<CharacterRow>> {
        self.in_database(async move |db| characters::page(db, first_id, PAGE).await)
    }

    pub(super) fn show(&self, typed: &str) -> Result<CharacterSheet> {
        let row = self.find(typed)?;
        self.in_database(async move |db| {
            let id = CharacterId(row.id as u32);
            let (state, record) =
                (read::character(db, id).await?.state, records::read(db, id).await?.own);
            Ok(CharacterSheet::new(row.clone(), &state.profile, state.is_in_run, record))
        })
    }

    pub(super) fn export(&self, typed: &str) -> Result<Value> {
        let id = self.find(typed)?.id;
        self.in_database(async move |db| export::export(db, id).await)
    }

    pub(super) fn import(&self, document: Value, replaces: bool) -> Result<String> {
        let imported = self.in_database(async move |db| {
            let row = match export::import(db, &document, replaces).await? {
                Ok(id) => characters::by_id(db, id).await?.ok_or(sqlx::Error::RowNotFound)?,
                Err(cause) => return Ok(Err(cause)),
            };
            act_on(&row, "import").record(db).await.map(|()| Ok(row))
        })?;
        let row = imported
            .map_err(|cause| format!("cannot import that file: {cause}. Nothing was changed"))?;
        self.withdraw(&row, "The host has restored this character. Join again to play it.");
        Ok(format!("imported {} as character {}", row.name, row.id))
    }

    pub(super) fn change(
        &self,
        typed: &str,
        change: CharacterChange,
        reason: String,
    ) -> Result<String> {
        let row = self.find(typed)?;
        let act = |act, detail| ActRow { detail, reason: reason.clone(), ..act_on(&row, act) };
        match change {
            CharacterChange::Rename(name) => {
                self.relabel(
                    &row,
                    row.identity.clone(),
                    name.clone(),
                    act("rename", format!("to {name}")),
                )?;
                let outcome = format!("renamed character {} to {name}", row.id);
                if let Some((owner, id)) = keys(&row) {
                    self.game.post(move |end, now| end.app.server.rename(now, owner, id, name));
                }
                Ok(outcome)
            }
            CharacterChange::Transfer(to) => {
                let owner =
                    to.0.parse()
                        .map(|it: Fingerprint| it.to_string())
                        .or_else(|_| self.owner_of(&to.0))?;
                let name =
                    Name::new(&row.name).map_err(|error| format!("rename it first: {error}"))?;
                self.relabel(&row, owner.clone(), name, act("transfer", format!("to {owner}")))?;
                if owner != row.identity {
                    self.withdraw(&row, "The host has given this character to another identity.");
                }
                Ok(format!("gave character {} to {owner}", row.id))
            }
            CharacterChange::Delete => {
                // The record must not keep what the deletion is to remove.
                let (act, deleted) =
                    (ActRow { reason: reason.clone(), ..ActRow::by_host("delete") }, row.clone());
                self.in_database(async move |db| {
                    characters::delete(db, &deleted).await?;
                    act.record(db).await
                })?;
                self.withdraw(&row, "The host has deleted this character.");
                Ok(format!("deleted character {}", row.id))
            }
        }
    }

    pub(super) fn prune(
        &self,
        runs: Option<Span>,
        characters: Option<Span>,
        only_counts: bool,
        mut progress: impl FnMut(f32),
    ) -> Result<String> {
        let cutoff = |age: Option<Span>| age.map(|age| now_s() - age.seconds());
        let cutoffs =
            Cutoffs { runs_s: cutoff(runs), characters_s: cutoff(characters), only_counts };
        let last = async |db: &mut AnyConnection| {
            sqlx::query_scalar("SELECT COALESCE(MAX(id), 1) FROM characters").fetch_one(db).await
        };
        let (last_id, mut next_id, mut totals): (i64, _, _) =
            (self.in_database(last)?, i64::MIN, (0, 0));
        let counted = |(runs, characters)| format!("{runs} runs and {characters} characters");
        while let Some((runs, characters, next)) = self
            .in_database(async move |db| characters::prune(db, next_id, cutoffs).await)
            .map_err(|error| {
                format!("{error}. It had got to {}, and can be run again", counted(totals))
            })?
        {
            (next_id, totals) = (next, (totals.0 + runs, totals.1 + characters));
            progress(next_id as f32 / last_id as f32);
        }
        if only_counts {
            return Ok(format!("would prune {}", counted(totals)));
        }
        let act = ActRow { detail: counted(totals), ..ActRow::by_host("prune") };
        self.in_database(async move |db| act.record(db).await)?;
        Ok(format!("pruned {}", counted(totals)))
    }

    /// The identity that has a character of this name.
    pub(super) fn owner_of(&self, typed: &str) -> Result<String> {
        let mut lookup = NameLookup::of(typed);
        self.for_each_character(|row| lookup.consider(&row.identity, &row.name))?;
        lookup.only()?.ok_or_else(|| {
            format!("no character is called {typed:?}; give a name, an identity or an IP address")
        })
    }

    fn find(&self, typed: &str) -> Result<CharacterRow> {
        if let Ok(id) = typed.parse()
            && let Some(row) = self.in_database(async move |db| characters::by_id(db, id).await)?
        {
            return Ok(row);
        }
        let mut lookup = CharacterLookup::of(typed);
        self.for_each_character(|row| lookup.consider(row))?;
        lookup.only()
    }

    /// Look-alikes cannot be found by an index, so all names are read.
    fn for_each_character(&self, mut visit: impl FnMut(CharacterRow)) -> Result<()> {
        let mut first_id = Some(i64::MIN);
        while let Some(page) = first_id.map(|id| self.page(id)).transpose()? {
            first_id = page.last().and_then(|row| row.id.checked_add(1));
            page.into_iter().for_each(&mut visit);
        }
        Ok(())
    }

    fn relabel(&self, row: &CharacterRow, owner: String, name: Name, act: ActRow) -> Result<()> {
        let id = row.id;
        let outcome = self.in_database(async move |db| {
            match characters::relabel(db, id, &owner, &name).await? {
                Ok(()) => act.record(db).await.map(Ok),
                refusal => Ok(refusal),
            }
        })?;
        outcome.map_err(|refusal| match refusal {
            StoreError::NameTaken => {
                "that identity has another character of that name; rename one first".to_owned()
            }
            StoreError::TooManyCharacters => {
                format!("that identity has {MAX_CHARACTERS} characters already")
            }
            _ => "that character has just been deleted".to_owned(),
        })
    }

    fn withdraw(&self, row: &CharacterRow, reason: &'static str) {
        if let Some((owner, id)) = keys(row) {
            // The store refuses its saves in any case.
            let _ = self.on_loop(move |game, now| game.server.withdraw(now, owner, id, reason));
        }
    }
}

/// For a database that no server has open.
pub(in crate::admin) async fn export_of(
    db: &mut AnyConnection,
    typed: &str,
) -> sqlx::Result<Result<Value>> {
    let (all, mut lookup) =
        (characters::page(db, i64::MIN, i64::MAX).await?, CharacterLookup::of(typed));
    let by_id = all.iter().find(|row| typed.parse() == Ok(row.id)).cloned();
    all.into_iter().for_each(|row| lookup.consider(row));
    match by_id.map_or_else(|| lookup.only(), Ok) {
        Ok(row) => export::export(db, row.id).await.map(Ok),
        Err(refusal) => Ok(Err(refusal)),
    }
}

fn act_on(row: &CharacterRow, act: &str) -> ActRow {
    let (target, name) = (row.identity.clone(), row.name.clone());
    ActRow { target, name, character: Some(row.id), ..ActRow::by_host(act) }
}

fn keys(row: &CharacterRow) -> Option<(Identity, CharacterId)> {
    Some((row.identity.parse::<Fingerprint>().ok()?.0, CharacterId(row.id.try_into().ok()?)))
}
