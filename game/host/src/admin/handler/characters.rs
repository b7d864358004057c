//! Commands on stored characters, whether or not their players are here.

use gloam_netcode::transport::Identity;
use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_server::storage::{CharacterId, MAX_CHARACTERS, StoreError};
use serde_json::Value;
use sqlx::AnyConnection;

use super::{CommandHandler, Result};
use crate::admin::SERVER_TIMEOUT;
use crate::admin::command::{CharacterChange, Export, Whom};
use crate::admin::directory::{Directory, labelled};
use crate::admin::lookup::{self, unmasked};
use crate::admin::reports::CharacterSheet;
use gloam_store::acts::ActRow;
use gloam_store::bans::BanKind;
use gloam_store::characters::{self, CharacterRow};
use gloam_store::export::Imported;
use gloam_store::{self as store, erasure, export, kept_copies, read, records};

const PAGE: i64 = 2000;

impl CommandHandler {
    pub(super) fn page(&self, first_id: i64) -> Result<Vec<CharacterRow>> {
        self.in_database(async move |db| characters::page(db, first_id, PAGE).await)
    }

    /// Look-alikes cannot be found by an index, so all names are read.
    pub(super) fn directory(&self) -> Result<Directory> {
        let mut all = Vec::new();
        let mut first_id = Some(i64::MIN);
        while let Some(page) = first_id.map(|id| self.page(id)).transpose()? {
            first_id = page.last().and_then(|row| row.id.checked_add(1));
            all.extend(page);
        }
        Ok(Directory::new(all))
    }

    pub(super) fn show(&self, whom: &Whom) -> Result<CharacterSheet> {
        let directory = self.directory()?;
        let row = lookup::character(whom, &directory.characters)?.clone();
        let neighbours = directory.neighbours(&row.identity, &self.bans(BanKind::Playing)?);
        let id = CharacterId(row.id as u32);
        let (state, record) = self.in_database(async move |db| {
            Ok((read::character(db, id).await?.state, records::own(db, id).await?))
        })?;
        Ok(CharacterSheet::new(row, &state.profile, state.is_in_run, record, neighbours))
    }

    pub(super) fn export(&self, whom: &Whom) -> Result<Export> {
        let row = lookup::character(whom, &self.directory()?.characters)?.clone();
        self.in_database(async move |db| export_row(db, &row).await)
    }

    pub(super) fn import(&self, document: Value, replaces: bool) -> Result<String> {
        let data_dir = self.data_dir.clone();
        let imported = self.in_database(async move |db| {
            let imported = export::import(db, &document, replaces, &data_dir).await?;
            if let Ok(imported) = &imported {
                act_on(&imported.character, "import").record(db).await?;
            }
            Ok(imported)
        })?;
        let Imported { character, kept, id_holder } = imported
            .map_err(|cause| format!("cannot import that file: {cause}. Nothing was changed"))?;
        self.withdraw(&character, "The host has restored this character. Join again to play it.");
        let character = described(&character);
        Ok(match (kept, id_holder) {
            (Some(kept), _) => {
                format!("restored {character}, and kept what was there as {}", kept.display())
            }
            (None, Some(holder)) => {
                format!(
                    "imported {character}, beside {}, which has the export's id",
                    described(&holder)
                )
            }
            (None, None) => format!("imported {character}"),
        })
    }

    pub(super) fn change(
        &self,
        whom: &Whom,
        change: CharacterChange,
        reason: String,
    ) -> Result<String> {
        let directory = self.directory()?;
        let row = lookup::character(whom, &directory.characters)?;
        match change {
            CharacterChange::Rename(name) => self.rename(row, name, reason),
            CharacterChange::Transfer(to) => {
                let owner = lookup::new_owner(to.as_str(), &directory.characters)?;
                self.transfer(row, &owner, reason)?;
                let owner = labelled(&owner, directory.name_of(&owner));
                Ok(format!("gave {}, to {owner}", described(row)))
            }
            CharacterChange::Delete => self.delete(row, reason),
        }
    }

    /// Clears the database's file of what was deleted. Gives a line that says so if it could not.
    pub(super) fn scrub(&self) -> String {
        let Err(error) = self.store.scrub(SERVER_TIMEOUT) else { return String::new() };
        format!(
            "\nthe database's file may still hold traces ({}); the server tries again each minute",
            store::cause_of(&error)
        )
    }

    fn rename(&self, row: &CharacterRow, name: Name, reason: String) -> Result<String> {
        let act = ActRow { detail: format!("to {name}"), reason, ..act_on(row, "rename") };
        self.relabel(row, row.identity.clone(), name.clone(), act)?;
        let outcome = format!("renamed {}, to {name}", described(row));
        if let Some((owner, id)) = keys(row) {
            self.game.post(move |end, now| end.app.server.rename(now, owner, id, name));
        }
        Ok(outcome)
    }

    fn transfer(&self, row: &CharacterRow, owner: &str, reason: String) -> Result<()> {
        let name = Name::new(&row.name).map_err(|error| format!("rename it first: {error}"))?;
        let act = ActRow { detail: format!("to {owner}"), reason, ..act_on(row, "transfer") };
        self.relabel(row, owner.to_owned(), name, act)?;
        if owner != row.identity {
            self.withdraw(row, "The host has given this character to another identity.");
        }
        Ok(())
    }

    fn delete(&self, row: &CharacterRow, reason: String) -> Result<String> {
        let deleted = row.clone();
        let labels = self.in_database(async move |db| {
            let labels = erasure::delete_on_request(db, &deleted).await?;
            // The record must not keep what the deletion is to remove.
            let reason = erasure::redact(&reason, &labels);
            let act = ActRow { character: Some(deleted.id), reason, ..ActRow::by_host("delete") };
            act.record(db).await.map(|()| labels)
        })?;
        self.withdraw(row, "The host has deleted this character.");

        let mut outcome = format!("deleted {}{}", described(row), self.scrub());
        for (path, cause) in kept_copies::erase(&self.data_dir, &self.database, row.id, &labels) {
            outcome += &format!("\n{} may still hold it: {cause}", path.display());
        }
        Ok(outcome)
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
    whom: &Whom,
) -> sqlx::Result<Result<Export>> {
    match lookup::character(whom, &characters::page(db, i64::MIN, i64::MAX).await?) {
        Ok(row) => export_row(db, row).await.map(Ok),
        Err(refusal) => Ok(Err(refusal)),
    }
}

async fn export_row(db: &mut AnyConnection, row: &CharacterRow) -> sqlx::Result<Export> {
    Ok(Export { character: described(row), document: export::export(db, row.id).await? })
}

fn described(row: &CharacterRow) -> String {
    format!("character {}, {}, of {}", row.id, unmasked(&row.name), row.identity)
}

fn act_on(row: &CharacterRow, act: &str) -> ActRow {
    let target = row.identity.clone();
    let name = row.name.clone();
    ActRow { target, name, character: Some(row.id), ..ActRow::by_host(act) }
}

fn keys(row: &CharacterRow) -> Option<(Identity, CharacterId)> {
    Some((row.identity.parse::<Fingerprint>().ok()?.0, CharacterId(row.id.try_into().ok()?)))
}
