//! Keeps one hub's list of servers up to date, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use gloam_connect::HubAddress;

use crate::finder::Listing;
use crate::hub_list::query_hub;

const PERIOD: Duration = Duration::from_secs(3);

/// What is known of a hub's list. It is cheap to clone, although a list may have thousands of entries.
#[derive(Clone, Debug, PartialEq)]
pub enum HubList {
    /// The first fetch has not ended.
    Pending,
    /// The servers, nearest first.
    Servers(Arc<[Listing]>),
    /// Why the hub gave no list. The text names the hub, and says nothing about any server.
    Unavailable(String),
}

/// Fetches a hub's list every few seconds, until it is dropped. None of its methods blocks.
pub struct HubWatch {
    pub hub: HubAddress,
    updates: Receiver<HubList>,
    latest: HubList,
}

impl HubWatch {
    pub fn start(hub: HubAddress) -> Self {
        let (sender, updates) = mpsc::sync_channel(1);
        let watch = Self { hub: hub.clone(), updates, latest: HubList::Pending };
        thread::spawn(move || {
            while sender.send(fetch(&hub)).is_ok() {
                thread::sleep(PERIOD);
            }
        });
        watch
    }

    pub fn list(&mut self) -> &HubList {
        if let Some(latest) = self.updates.try_iter().last() {
            self.latest = latest;
        }
        &self.latest
    }
}

fn fetch(hub: &HubAddress) -> HubList {
    match query_hub(hub) {
        Ok(servers) => {
            let listings = servers.into_iter().map(|(address, answer)| Listing {
                address: address.to_string(),
                answer: Some(Some(answer)),
                ..Listing::default()
            });
            HubList::Servers(listings.collect())
        }
        Err(error) => HubList::Unavailable(error.to_string()),
    }
}
