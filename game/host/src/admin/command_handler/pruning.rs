//! `admin prune`. It counts what is due, keeps a copy of the database, and then deletes.

use gloam_store::calendar::now_s;
use gloam_store::{AuditEntry, BackupError, PruneOptions, Pruned};

use super::{CommandHandler, Result, database_failed};
use crate::admin::lookup::list_characters;
use crate::admin::time_span::TimeSpan;

impl CommandHandler {
    /// Each of the three steps counts as a third of `progress`.
    pub(super) fn prune(
        &self,
        run_age: Option<TimeSpan>,
        character_age: Option<TimeSpan>,
        is_dry_run: bool,
        mut progress: impl FnMut(f32),
    ) -> Result<String> {
        let counting = PruneOptions {
            runs_before_s: run_age.map(|age| now_s() - age.seconds()),
            characters_before_s: character_age.map(|age| now_s() - age.seconds()),
            is_dry_run: true,
        };
        let due = self.prune_all_pages(counting, |fraction| progress(fraction / 3.0))?;
        if is_dry_run {
            return Ok(format!("would prune {}{}", counts(&due), character_lines(&due)));
        }
        if due.runs == 0 && due.characters.is_empty() {
            return Ok(format!("pruned {}", counts(&due)));
        }

        let copied = self.store.keep_copy_before_prune(|fraction| progress((1.0 + fraction) / 3.0));
        let kept = copied.map_err(|error| match error {
            BackupError::Store(error) => database_failed(error),
            BackupError::Copy(error) => format!(
                "cannot keep a copy of the database in {}: {error}. Nothing was pruned",
                self.data_dir.display()
            ),
        })?;

        let deleting = PruneOptions { is_dry_run: false, ..counting };
        let pruned = self.prune_all_pages(deleting, |fraction| progress((2.0 + fraction) / 3.0))?;
        let entry = AuditEntry { detail: counts(&pruned), ..AuditEntry::by_host("prune") };
        self.store.add_to_audit_log(vec![entry]).map_err(database_failed)?;
        let scrub_warning = self.scrub();
        Ok(format!(
            "pruned {}, and kept what was there as {}{}{scrub_warning}",
            counts(&pruned),
            kept.display(),
            character_lines(&pruned)
        ))
    }

    /// Prunes the characters a *page* (a range of ids) at a time. Each page is a transaction of its
    /// own, so that players' saves get their turn in between.
    fn prune_all_pages(
        &self,
        options: PruneOptions,
        mut progress: impl FnMut(f32),
    ) -> Result<Pruned> {
        let highest_id = self.store.highest_character_id().map_err(database_failed)?;
        let mut total = Pruned { next_id: i64::MIN, ..Pruned::default() };
        loop {
            match self.store.prune_page(total.next_id, options).map_err(database_failed) {
                Ok(Some(page)) => {
                    total.runs += page.runs;
                    total.characters.extend(page.characters);
                    total.next_id = page.next_id;
                    progress(page.next_id as f32 / highest_id as f32);
                }
                Ok(None) => return Ok(total),
                Err(error) if options.is_dry_run => return Err(error),
                Err(error) => {
                    let done = counts(&total);
                    return Err(format!("{error}. It had got to {done}, and can be run again"));
                }
            }
        }
    }
}

fn counts(pruned: &Pruned) -> String {
    format!("{} runs and {} characters", pruned.runs, pruned.characters.len())
}

fn character_lines(pruned: &Pruned) -> String {
    list_characters(&Vec::from_iter(&pruned.characters))
}
