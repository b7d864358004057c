//! Keeps the list of games on the Find games screen up to date, on threads of its own.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use gloam_connect::{HubAddress, ServerAddress};

use crate::hub_watch::{HubList, HubWatch};
use crate::lan::LanSearch;
use crate::listing::Listing;
use crate::status::{QueryError, StatusAnswer, query};

const PERIOD: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_millis(300);

enum FinderUpdate {
    Lan(Result<Vec<(ServerAddress, StatusAnswer)>, String>),
    /// The answer of the saved server with this index, or `None` if its address cannot be read.
    Saved(usize, Option<Result<StatusAnswer, QueryError>>),
}

/// Searches the LAN, and queries the saved servers and the hubs, until it is dropped. None of its
/// methods blocks.
pub struct Finder {
    updates: Receiver<FinderUpdate>,
    on_lan: Vec<Listing>,
    saved: Vec<Listing>,
    watches: Vec<HubWatch>,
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
            watches: Vec::new(),
            problem: None,
        }
    }

    /// Returns the list of each of these hubs. A hub is contacted from the first call that names it,
    /// until one that does not.
    pub fn hub_lists(&mut self, hubs: &[HubAddress]) -> Vec<(HubAddress, HubList)> {
        self.watches.retain(|watch| hubs.contains(&watch.hub));
        for hub in hubs {
            if !self.watches.iter().any(|watch| watch.hub == *hub) {
                self.watches.push(HubWatch::start(hub.clone()));
            }
        }
        self.watches.iter_mut().map(|watch| (watch.hub.clone(), watch.list().clone())).collect()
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
