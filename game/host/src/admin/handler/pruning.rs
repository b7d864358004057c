//! `admin prune`, which first keeps a copy of the database.

use sqlx::AnyConnection;

use super::{CommandHandler, Result, database_failed};
use crate::admin::SERVER_TIMEOUT;
use crate::admin::lookup::list_characters;
use gloam_store::acts::ActRow;
use gloam_store::calendar::{Span, now_s};
use gloam_store::kept_copies;
use gloam_store::pruning::{self, Cutoffs, Pruned};

impl CommandHandler {
    pub(super) fn prune(
        &self,
        runs: Option<Span>,
        characters: Option<Span>,
        only_counts: bool,
        mut progress: impl FnMut(f32),
    ) -> Result<String> {
        let cutoff = |age: Option<Span>| age.map(|age| now_s() - age.seconds());
        let counting =
            Cutoffs { runs_s: cutoff(runs), characters_s: cutoff(characters), only_counts: true };
        let due = self.prune_all(counting, |share| progress(share / 3.0))?;
        if only_counts {
            return Ok(format!("would prune {}{}", counted(&due), listed(&due)));
        }
        if due.runs == 0 && due.characters.is_empty() {
            return Ok(format!("pruned {}", counted(&due)));
        }

        let source = self.store.backup_source(SERVER_TIMEOUT).map_err(database_failed)?;
        let kept = kept_copies::before_prune(&self.data_dir, &source, |share| {
            progress((1.0 + share) / 3.0)
        });
        let kept = kept.map_err(|error| {
            let folder = self.data_dir.display();
            format!("cannot keep a copy of the database in {folder}: {error}. Nothing was pruned")
        })?;
        let deleting = Cutoffs { only_counts: false, ..counting };
        let pruned = self.prune_all(deleting, |share| progress((2.0 + share) / 3.0))?;
        let act = ActRow { detail: counted(&pruned), ..ActRow::by_host("prune") };
        self.in_database(async move |db| act.record(db).await)?;
        Ok(format!(
            "pruned {}, and kept what was there as {}{}{}",
            counted(&pruned),
            kept.display(),
            listed(&pruned),
            self.scrub()
        ))
    }

    /// Saves get their turn between its pages.
    fn prune_all(&self, cutoffs: Cutoffs, mut progress: impl FnMut(f32)) -> Result<Pruned> {
        let last = async |db: &mut AnyConnection| {
            sqlx::query_scalar("SELECT COALESCE(MAX(id), 1) FROM characters").fetch_one(db).await
        };
        let last_id: i64 = self.in_database(last)?;
        let mut total = Pruned { next_id: i64::MIN, ..Pruned::default() };
        loop {
            let first_id = total.next_id;
            match self.in_database(async move |db| pruning::prune(db, first_id, cutoffs).await) {
                Ok(Some(page)) => {
                    total.runs += page.runs;
                    total.characters.extend(page.characters);
                    total.next_id = page.next_id;
                    progress(page.next_id as f32 / last_id as f32);
                }
                Ok(None) => return Ok(total),
                Err(error) if cutoffs.only_counts => return Err(error),
                Err(error) => {
                    let done = counted(&total);
                    return Err(format!("{error}. It had got to {done}, and can be run again"));
                }
            }
        }
    }
}

fn counted(pruned: &Pruned) -> String {
    format!("{} runs and {} characters", pruned.runs, pruned.characters.len())
}

fn listed(pruned: &Pruned) -> String {
    list_characters(&Vec::from_iter(&pruned.characters))
}
