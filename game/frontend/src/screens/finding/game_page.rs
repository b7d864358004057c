//! The games on the current page. Hubs may list thousands, so they are filtered and sorted only when
//! a list or the filter has changed.

use std::collections::HashSet;

use gloam_discovery::{HubList, Listing};

use super::found_games::FoundGames;
use super::game_filter::GameFilter;

const GAMES_PER_PAGE: usize = 20;

/// Where a game was found. The list has these groups in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameSource {
    Lan,
    Saved,
    Hub,
}

pub struct ListedGame {
    pub listing: Listing,
    pub source: GameSource,
}

#[derive(Default)]
pub struct GamePage {
    pub rows: Vec<ListedGame>,
    /// The page's number, counted from 0.
    pub index: usize,
    pub pages: usize,
    /// How many games the filter leaves out.
    pub hidden: usize,
    /// This field and the two below hold what `rows` was made from.
    listings: Vec<Listing>,
    hub_lists: Vec<HubList>,
    filter: GameFilter,
    is_current: bool,
}

impl GamePage {
    pub fn turn_to(&mut self, index: usize) {
        self.index = index;
        self.is_current = false;
    }

    pub fn update(&mut self, found: &FoundGames<'_>, filter: &GameFilter) {
        if self.filter != *filter {
            self.filter = filter.clone();
            self.turn_to(0);
        }
        let hub_lists = Vec::from_iter(found.hubs.iter().map(|(_, list)| list.clone()));
        let has_same_hub_lists = hub_lists.len() == self.hub_lists.len()
            && hub_lists.iter().zip(&self.hub_lists).all(|(new, old)| new.has_same_servers(old));
        if self.is_current && has_same_hub_lists && self.listings == found.listings {
            return;
        }
        self.listings.clone_from(&found.listings);
        self.hub_lists = hub_lists;
        self.is_current = true;
        self.choose_rows();
    }

    fn choose_rows(&mut self) {
        let own = self.listings.iter().map(|listing| {
            (if listing.is_on_lan { GameSource::Lan } else { GameSource::Saved }, listing)
        });
        // A server that answers under another heading, or at two hubs, is shown once.
        let answering = self.listings.iter().filter(|listing| listing.answered().is_some());
        let mut shown = HashSet::<&str>::from_iter(answering.map(Listing::identity));
        let is_saved =
            |listed: &Listing| self.listings.iter().any(|own| own.address == listed.address);
        let listed = self.hub_lists.iter().flat_map(HubList::servers);
        let listed =
            listed.filter(|listing| !is_saved(listing) && shown.insert(listing.identity()));
        let mut games = Vec::from_iter(own.chain(listed.map(|listing| (GameSource::Hub, listing))));

        let found = games.len();
        games.retain(|(_, listing)| self.filter.lets_through(listing));
        games.sort_by_cached_key(|&(source, listing)| (source, self.filter.order.rank(listing)));
        self.hidden = found - games.len();
        self.pages = games.len().div_ceil(GAMES_PER_PAGE);
        self.index = self.index.min(self.pages.saturating_sub(1));
        let page = games.into_iter().skip(self.index * GAMES_PER_PAGE).take(GAMES_PER_PAGE);
        self.rows =
            page.map(|(source, listing)| ListedGame { listing: listing.clone(), source }).collect();
    }
}
