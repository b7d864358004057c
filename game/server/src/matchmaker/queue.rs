//! Players who wait for a room of one mode.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, QueueStatus};
use gloam_rules::MAX_SEATS;

use super::{Muster, Musters};
use crate::Config;
use crate::entrant::{Entrant, Placement};
use crate::vacancies::Side;

/// A long line changes on every tick, and those far back in it hear of that only this often.
const BACK_OF_LINE_NEWS_PERIOD: Duration = Duration::from_secs(2);

pub(super) struct Queue {
    mode: Mode,
    /// Longest wait first.
    waiting: Vec<Waiter>,
    /// Those who could go now, as of the last [`regroup`](Self::regroup), in the same order.
    groups: Vec<Group>,
    /// Set while there are enough for a room.
    starts_at: Option<Duration>,
    /// When bots make up the number, while there are too few.
    gives_up_at: Option<Duration>,
    /// For players who may be on their way from another server.
    pub held_until: Duration,
    /// What those waiting were last told.
    announced: Option<QueueStatus>,
}

struct Waiter {
    entrant: Entrant,
    awaits_party: bool,
    /// Whether they have heard of that.
    is_told: bool,
    /// Set if the line has changed since they last heard of it.
    has_old_news: bool,
    told_at: Duration,
}

/// One who is alone, or all of a party who have no seat.
pub(crate) struct Group {
    pub players: Vec<Identity>,
    pub muster: Option<Muster>,
}

impl Group {
    pub fn seats(&self) -> usize {
        self.players.len() + self.muster.map_or(0, |muster| usize::from(muster.bots))
    }

    /// Such a group goes only where the rest of its party is.
    pub fn is_rejoining(&self) -> bool {
        self.muster.is_some_and(|muster| muster.is_playing)
    }
}

impl Queue {
    pub fn new(mode: Mode) -> Self {
        let (waiting, groups, starts_at, gives_up_at, held_until, announced) = Default::default();
        Self { mode, waiting, groups, starts_at, gives_up_at, held_until, announced }
    }

    pub fn players(&self) -> impl Iterator<Item = Identity> {
        self.waiting.iter().map(|waiter| waiter.entrant.player)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// Whether so many wait that one more changes nothing for the others.
    pub fn is_long(&self) -> bool {
        self.in_line().nth(2 * MAX_SEATS).is_some()
    }

    pub fn join(&mut self, now: Duration, entrant: Entrant) {
        let awaits_party = false;
        let is_told = true;
        let has_old_news = false;
        self.waiting.push(Waiter { entrant, awaits_party, is_told, has_old_news, told_at: now });
    }

    pub fn leave(&mut self, player: Identity) {
        self.waiting.retain(|waiter| waiter.entrant.player != player);
    }

    /// Works out afresh who may go, so nothing that happened to a party can leave it stuck.
    pub fn regroup(&mut self, now: Duration, config: &Config, musters: Musters<'_>) {
        let mut groups = Vec::new();
        let mut places = BTreeMap::new();
        for player in self.players() {
            let muster = musters(player);
            let place =
                muster.map_or(groups.len(), |it| *places.entry(it.party).or_insert(groups.len()));
            if place == groups.len() {
                groups.push(Group { players: Vec::new(), muster });
            }
            groups[place].players.push(player);
        }
        groups.retain(|group| group.muster.is_none_or(|it| it.unseated == group.players.len()));

        let for_a_new_room = groups.iter().filter(|group| !group.is_rejoining());
        let in_line = BTreeSet::from_iter(for_a_new_room.flat_map(|group| &group.players));
        for waiter in &mut self.waiting {
            let awaits_party = !in_line.contains(&waiter.entrant.player);
            waiter.is_told &=
                std::mem::replace(&mut waiter.awaits_party, awaits_party) == awaits_party;
        }
        let has_enough = in_line.len() >= config.min_players.max(1).into();
        self.starts_at = has_enough.then(|| self.starts_at.unwrap_or(now + config.countdown));
        let patience = config.queue_patience.filter(|_| !has_enough && !in_line.is_empty());
        self.gives_up_at = patience.map(|it| self.gives_up_at.unwrap_or(now + it));
        self.groups = groups;
    }

    /// The groups that have waited longest, of those that fit a room with these sides.
    pub fn take(&mut self, mut sides: Vec<Side>) -> Vec<Entrant> {
        let mut taken = Vec::new();
        self.groups.retain(|group| {
            let (party, bots) = group.muster.map_or((None, 0), |it| (Some(it.party), it.bots));
            let belongs = !group.is_rejoining() || sides.iter().any(|side| side.holds(party));
            let Some(side) =
                belongs.then(|| Side::reserve(&mut sides, party, group.seats())).flatten()
            else {
                return true;
            };
            let members =
                self.waiting.extract_if(.., |it| group.players.contains(&it.entrant.player));
            let placement = Placement { party, bots, side };
            taken.extend(members.map(|waiter| Entrant { placement, ..waiter.entrant }));
            false
        });
        taken
    }

    /// The players of a room that is due to open.
    pub fn take_if_due(&mut self, now: Duration, sides: Vec<Side>) -> Vec<Entrant> {
        if self.in_line().count() < MAX_SEATS && self.due_at().is_none_or(|at| now < at) {
            return Vec::new();
        }
        self.starts_at = None;
        self.gives_up_at = None;
        self.take(sides)
    }

    /// The status of each for whom it has changed since it was last taken.
    pub fn take_news(&mut self, now: Duration) -> Vec<(Identity, QueueStatus)> {
        let status = self.status(now, false);
        let is_new = self.announced.as_ref() != Some(&status);
        let untold = self.waiting.iter_mut().enumerate().filter_map(|(place, waiter)| {
            waiter.has_old_news |= is_new;
            let is_due = place < 2 * MAX_SEATS || now >= waiter.told_at + BACK_OF_LINE_NEWS_PERIOD;
            (!waiter.is_told || (waiter.has_old_news && is_due)).then(|| {
                waiter.is_told = true;
                waiter.has_old_news = false;
                waiter.told_at = now;
                let own = QueueStatus { awaits_party: waiter.awaits_party, ..status.clone() };
                (waiter.entrant.player, own)
            })
        });
        let news = untold.collect();
        self.announced = Some(status);
        news
    }

    pub fn status_of_newest(&self, now: Duration) -> QueueStatus {
        self.status(now, self.waiting.last().is_some_and(|waiter| waiter.awaits_party))
    }

    fn due_at(&self) -> Option<Duration> {
        self.starts_at.or(self.gives_up_at).map(|at| at.max(self.held_until))
    }

    fn in_line(&self) -> impl Iterator<Item = &Entrant> {
        self.waiting.iter().filter(|waiter| !waiter.awaits_party).map(|waiter| &waiter.entrant)
    }

    fn status(&self, now: Duration, awaits_party: bool) -> QueueStatus {
        let left = self.due_at().and_then(|at| at.checked_sub(now));
        QueueStatus {
            mode: self.mode,
            waiting: self
                .in_line()
                .take(MAX_SEATS)
                .map(|entrant| entrant.name.to_string())
                .collect(),
            awaits_party,
            capacity: MAX_SEATS as u8,
            starts_in_s: left.map(|left| left.as_secs_f64().ceil() as u32),
        }
    }
}
