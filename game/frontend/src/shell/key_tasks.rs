//! Reads and writes the player's key for the settings, on a thread so that no frame waits.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use gloam_connect::{TrustError, player_key};

use crate::screens::{IdentityPage, KeyTask};

const USUAL_FILE: &str = "gloamrun-identity.pem";

/// The identity's fingerprint, and a message that says what was done.
type Done = Result<(String, Option<String>), TrustError>;

pub struct KeyTasks {
    data_dir: PathBuf,
    running: Option<JoinHandle<Done>>,
}

impl KeyTasks {
    pub fn new(data_dir: &Path, page: &mut IdentityPage) -> Self {
        page.file = std::env::home_dir().unwrap_or_default().join(USUAL_FILE).display().to_string();
        Self { data_dir: data_dir.to_owned(), running: None }
    }

    pub fn update(&mut self, page: &mut IdentityPage) {
        match self
            .running
            .take_if(|thread| thread.is_finished())
            .and_then(|thread| thread.join().ok())
        {
            Some(Ok((identity, news))) => {
                page.identity = Some(identity);
                page.outcome = news.map(Ok);
            }
            Some(Err(error)) => page.outcome = Some(Err(format!("{error}."))),
            None => {}
        }
        if let Some(task) = page.task.take_if(|_| self.running.is_none()) {
            let data_dir = self.data_dir.clone();
            let thread =
                thread::Builder::new().name("key".to_owned()).spawn(move || run(task, &data_dir));
            self.running = thread.map_err(|error| page.outcome = Some(Err(error.to_string()))).ok();
        }
    }
}

fn run(task: KeyTask, data_dir: &Path) -> Done {
    let (identity, news) = match task {
        KeyTask::Show => (player_key::load_or_create(data_dir)?.fingerprint(), None),
        KeyTask::Export(file) => (
            player_key::export(data_dir, &with_home(file))?,
            Some("Your key is in that file.".to_owned()),
        ),
        KeyTask::Import(file) => {
            let (identity, kept) = player_key::import(data_dir, &with_home(file))?;
            let kept = kept
                .map(|path| format!(" The old one is kept as {}.", path.display()))
                .unwrap_or_default();
            (
                identity,
                Some(format!("You play with that key from the next time that you join.{kept}")),
            )
        }
    };
    Ok((identity.to_string(), news))
}

/// Reads a leading `~` as a shell does.
fn with_home(typed: PathBuf) -> PathBuf {
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed,
    }
}
