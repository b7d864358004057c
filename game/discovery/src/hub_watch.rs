//! Keeps one hub's list of servers up to date, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use gloam_connect::HubAddress;

use crate::hub_list::query_hub;
use crate::listing::Listing;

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

impl HubList {
    pub fn servers(&self) -> &[Listing] {
        if let Self::Servers(servers) = self { servers } else { &[] }
    }

    /// Whether both have the servers of one fetch, or neither has any. This takes constant time.
    pub fn has_same_servers(&self, other: &Self) -> bool {
        let [own, others] = [self.servers(), other.servers()];
        std::ptr::eq(own, others) || (own.is_empty() && others.is_empty())
    }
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
