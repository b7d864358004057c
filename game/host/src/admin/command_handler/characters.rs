//! `admin character`: commands on one stored character, whether or not its player is connected.

use gloam_netcode::transport::Identity;
use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_server::storage::{CharacterId, MAX_CHARACTERS, StoreError};
use gloam_store::{CharacterRow, ErasureFailure, Imported, SanctionKind, cause_of};
use serde_json::Value;

use super::{CommandHandler, Result, database_failed};
use crate::admin::character_index::CharacterIndex;
use crate::admin::command::{CharacterChange, Export, Selector};
use crate::admin::lookup;
use crate::admin::reports::{CharacterSheet, describe_character, describe_target};

impl CommandHandler {
    /// Reads every character, because no index of the database can find names that look alike.
    pub(super) fn character_index(&self) -> Result<CharacterIndex> {
        let mut all = Vec::new();
        let mut next_id = Some(i64::MIN);
        while let Some(first_id) = next_id {
            let page = self.store.characters_from(first_id).map_err(database_failed)?;
            next_id = page.last().and_then(|last| last.id.checked_add(1));
            all.extend(page);
        }
        Ok(CharacterIndex::new(all))
    }

    pub(super) fn show(&self, selector: &Selector) -> Result<CharacterSheet> {
        let index = self.character_index()?;
        let row = lookup::character(selector, &index.characters)?.clone();
        let neighbours = index.neighbours(&row.identity, &self.sanctions(SanctionKind::Ban)?);
        let details = self.store.character_details(row.id).map_err(database_failed)?;
        Ok(CharacterSheet::new(row, &details, neighbours))
    }

    pub(super) fn export(&self, selector: &Selector) -> Result<Export> {
        let index = self.character_index()?;
        let row = lookup::character(selector, &index.characters)?;
        let document = self.store.export(row.id).map_err(database_failed)?;
        Ok(Export { character: describe_character(row), document })
    }

    pub(super) fn import(&self, document: Value, replaces: bool) -> Result<String> {
        let Imported { character, kept, id_holder } =
            self.store.import(document, replaces).map_err(database_failed)?.map_err(|cause| {
                format!("cannot import that file: {cause}. Nothing was changed")
            })?;
        self.withdraw(&character, "The host has restored this character. Join again to play it.");
        let character = describe_character(&character);
        Ok(if let Some(kept) = kept {
            format!("restored {character}, and kept what was there as {}", kept.display())
        } else if let Some(holder) = id_holder {
            let holder = describe_character(&holder);
            format!("imported {character}, beside {holder}, which has the export's id")
        } else {
            format!("imported {character}")
        })
    }

    pub(super) fn change_character(
        &self,
        selector: &Selector,
        change: CharacterChange,
        reason: String,
    ) -> Result<String> {
        let index = self.character_index()?;
        let row = lookup::character(selector, &index.characters)?;
        match change {
            CharacterChange::Rename(name) => self.rename(row, name, reason),
            CharacterChange::Transfer(to) => {
                let owner = lookup::new_owner(to.as_str(), &index.characters)?;
                self.transfer(row, &owner, reason)?;
                let owner = describe_target(&owner, index.name_of(&owner));
                Ok(format!("gave {}, to {owner}", describe_character(row)))
            }
            CharacterChange::Delete => self.delete(row, reason),
        }
    }

    /// Clears deleted rows out of the database's file. Returns a warning to append to the command's
    /// outcome if that failed, and otherwise an empty string.
    pub(super) fn scrub(&self) -> String {
        let Err(error) = self.store.scrub() else { return String::new() };
        format!(
            "\nthe database's file may still hold traces ({}); the server tries again each minute",
            cause_of(&error)
        )
    }

    fn rename(&self, row: &CharacterRow, name: Name, reason: String) -> Result<String> {
        let renamed = self.store.rename(row, name.clone(), reason).map_err(database_failed)?;
        renamed.map_err(explain_refusal)?;
        let outcome = format!("renamed {}, to {name}", describe_character(row));
        if let Some((owner, id)) = owner_and_id(row) {
            self.game.post(move |end, now| end.app.lifecycle.server.rename(now, owner, id, name));
        }
        Ok(outcome)
    }

    fn transfer(&self, row: &CharacterRow, new_owner: &str, reason: String) -> Result<()> {
        let name = Name::new(&row.name).map_err(|error| format!("rename it first: {error}"))?;
        let transferred = self
            .store
            .transfer(row, name, new_owner.to_owned(), reason)
            .map_err(database_failed)?;
        transferred.map_err(explain_refusal)?;
        if new_owner != row.identity {
            self.withdraw(row, "The host has given this character to another identity.");
        }
        Ok(())
    }

    fn delete(&self, row: &CharacterRow, reason: String) -> Result<String> {
        let deleted = self.store.delete(row.clone(), reason).map_err(database_failed)?;
        self.withdraw(row, "The host has deleted this character.");
        let mut outcome = format!("deleted {}", describe_character(row));
        outcome += &self.scrub();
        for ErasureFailure { path, cause } in self.store.erase_from_copies(&deleted) {
            outcome += &format!("\n{} may still hold it: {cause}", path.display());
        }
        Ok(outcome)
    }

    /// Takes a character away from its player, if they are playing it, and tells them `reason`.
    fn withdraw(&self, row: &CharacterRow, reason: &'static str) {
        if let Some((owner, id)) = owner_and_id(row) {
            // Even if the loop does not answer, the store refuses further saves of the character.
            let _ = self.on_loop(move |game, now| game.server.withdraw(now, owner, id, reason));
        }
    }
}

/// Turns the store's refusal of a rename or a transfer into a sentence for the host.
fn explain_refusal(refusal: StoreError) -> String {
    match refusal {
        StoreError::NameTaken => {
            "that identity has another character of that name; rename one first".to_owned()
        }
        StoreError::TooManyCharacters => {
            format!("that identity has {MAX_CHARACTERS} characters already")
        }
        _ => "that character has just been deleted".to_owned(),
    }
}

/// The character's owner and id in the server's types. Returns `None` for a damaged row, which no
/// player can be playing.
fn owner_and_id(row: &CharacterRow) -> Option<(Identity, CharacterId)> {
    let Fingerprint(owner) = row.identity.parse().ok()?;
    Some((owner, CharacterId(row.id.try_into().ok()?)))
}
