//! Keeps the list of games on the Find games screen up to date, on threads of its own.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use gloam_connect::ServerAddress;

use crate::lan::LanSearch;
use crate::status::{QueryError, StatusAnswer, query};

const PERIOD: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The address as a player would type it.
    pub address: String,
    pub is_on_lan: bool,
    /// `None` until the first query has ended, and `Some(None)` if the server did not answer.
    pub answer: Option<Option<StatusAnswer>>,
    /// Whether the server did not answer because its hub is down. It may then well be running.
    pub is_hub_down: bool,
}

enum FinderUpdate {
    Lan(Result<Vec<(ServerAddress, StatusAnswer)>, String>),
    /// The answer of the saved server with this index, or `None` if its address cannot be read.
    Saved(usize, Option<Result<StatusAnswer, QueryError>>),
}

/// Searches the LAN and queries the saved servers, until it is dropped. None of its methods blocks.
pub struct Finder {
    updates: Receiver<FinderUpdate>,
    on_lan: Vec<Listing>,
    saved: Vec<Listing>,
    /// Why the LAN cannot be searched.
    pub problem: Option<String>,
}

impl Finder {
    pub fn start(saved: &[String]) -> Self {
        let (sender, updates) = mpsc::sync_channel(saved.len() + 1);
        for (place, address) in saved.iter().enumerate() {
            let sender = sender.clone();
            let address = address.parse().ok();
            let ask = move || address.as_ref().map(query);
            thread::spawn(move || {
                while sender.send(FinderUpdate::Saved(place, ask())).is_ok() {
                    thread::sleep(PERIOD);
                }
            });
        }
        thread::spawn(move || watch_lan(&sender));
        let unasked = |address: &String| Listing { address: address.clone(), ..Listing::default() };
        Self {
            updates,
            on_lan: Vec::new(),
            saved: saved.iter().map(unasked).collect(),
            problem: None,
        }
    }

    /// Returns the games on the LAN, and then the saved servers that are not among them.
    pub fn listings(&mut self) -> Vec<Listing> {
        let listing = |(address, answer): (ServerAddress, _)| Listing {
            address: address.to_string(),
            is_on_lan: true,
            answer: Some(Some(answer)),
            is_hub_down: false,
        };
        for updates in self.updates.try_iter() {
            match updates {
                FinderUpdate::Lan(Ok(found)) => {
                    self.on_lan = found.into_iter().map(listing).collect()
                }
                FinderUpdate::Lan(Err(problem)) => self.problem = Some(problem),
                FinderUpdate::Saved(place, answer) => {
                    let saved = &mut self.saved[place];
                    saved.is_hub_down = matches!(&answer, Some(Err(error)) if error.is_hub_down());
                    saved.answer = Some(answer.and_then(Result::ok));
                }
            }
        }
        let is_new =
            |saved: &&Listing| !self.on_lan.iter().any(|found| found.address == saved.address);
        self.on_lan.iter().chain(self.saved.iter().filter(is_new)).cloned().collect()
    }
}

fn watch_lan(sender: &SyncSender<FinderUpdate>) {
    match LanSearch::start() {
        Ok(mut search) => {
            search.listen(FIRST_LOOK);
            while sender.send(FinderUpdate::Lan(Ok(search.ask_all()))).is_ok() {
                search.listen(PERIOD);
            }
        }
        Err(error) => {
            // Sending fails only if the finder has been dropped.
            _ = sender.send(FinderUpdate::Lan(Err(error.to_string())));
        }
    }
}
