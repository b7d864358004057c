//! The home of a player's travellers: the saves of solo play, opened for a friend's game.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_connect::player_key;
use gloam_protocol::{HomeAnswer, HomeLink, HomeRequest};
use gloam_quic::Fingerprint;
use gloam_server::TravellerHome;
use gloam_store::{OpenError, Store};

use crate::embedded_host::SOLO_FOLDER;

/// The saves are opened by the first request, so a dedicated server never causes that. From then on
/// this holds the folder's lock, as a solo server would, and no other window can play from them.
/// Dropping it waits until the saves that have begun are on disk.
pub struct SoloSaves {
    data_dir: PathBuf,
    opening: Option<JoinHandle<Result<OpenSaves, String>>>,
    /// An error says why the saves could not be opened.
    opened: Option<Result<OpenSaves, String>>,
    /// The requests that were made before the saves were open, or after that failed.
    unserved: Vec<HomeRequest>,
}

struct OpenSaves {
    home: TravellerHome,
    store: Store,
}

impl SoloSaves {
    pub fn new(data_dir: &Path) -> Self {
        Self { data_dir: data_dir.to_owned(), opening: None, opened: None, unserved: Vec::new() }
    }

    fn exchange(&mut self, now: Duration) {
        if let Some(thread) = self.opening.take_if(|thread| thread.is_finished()) {
            self.opened =
                Some(thread.join().unwrap_or_else(|_| Err("Opening them failed.".into())));
        }
        let Some(Ok(OpenSaves { home, store })) = &mut self.opened else { return };
        for request in self.unserved.drain(..) {
            home.ask(request);
        }
        while let Some(reply) = store.poll() {
            home.handle_store(now, reply);
        }
        home.update(now);
        while let Some(request) = home.poll_store() {
            store.submit(request);
        }
    }
}

impl HomeLink for SoloSaves {
    fn ask(&mut self, now: Duration, request: HomeRequest) {
        // After a failure, a later request tries again, since the other window may have closed.
        let has_failed = matches!(self.opened, Some(Err(_))) && self.unserved.is_empty();
        if self.opening.is_none() && (self.opened.is_none() || has_failed) {
            let data_dir = self.data_dir.clone();
            self.opened = None;
            self.opening = Some(thread::spawn(move || open(&data_dir)));
        }
        self.unserved.push(request);
        self.exchange(now);
    }

    fn poll(&mut self, now: Duration) -> Option<Result<HomeAnswer, String>> {
        self.exchange(now);
        match self.opened.as_mut()? {
            Ok(saves) => saves.home.poll_answer(),
            Err(cause) => self.unserved.pop().map(|_| Err(cause.clone())),
        }
    }
}

impl Drop for SoloSaves {
    fn drop(&mut self) {
        // A thread that is still opening the saves must release their lock too.
        let _ = self.opening.take().map(JoinHandle::join);
    }
}

fn open(data_dir: &Path) -> Result<OpenSaves, String> {
    let key = player_key::load_or_create(data_dir).map_err(|error| error.to_string())?;
    let Fingerprint(owner) = key.fingerprint();
    let store = Store::open(&data_dir.join(SOLO_FOLDER), || ()).map_err(|error| match error {
        OpenError::InUse { .. } => "Another window of the game is using them.".to_owned(),
        error => format!("Their saves do not open: {error}."),
    })?;
    Ok(OpenSaves { home: TravellerHome::new(owner, rand::random()), store })
}
