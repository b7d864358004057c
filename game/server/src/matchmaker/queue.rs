//! Players who wait for a room of one mode.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, QueueStatus};
use gloam_rules::MAX_SEATS;

use super::ReadinessOf;
use super::group::Group;
use super::next_cave::NextCave;
use crate::Config;
use crate::entrant::{Entrant, Placement};
use crate::vacancies::Side;

/// A long queue changes on every tick. Players far back in it are sent its status only this often.
const BACK_OF_QUEUE_UPDATE_PERIOD: Duration = Duration::from_secs(2);

pub(super) struct Queue {
    mode: Mode,
    /// The queued players, longest wait first.
    waiting: Vec<Waiter>,
    /// The groups that were ready at the last [`regroup`](Self::regroup), longest wait first.
    groups: Vec<Group>,
    /// When the countdown ends. It is set while enough players are ready for a room.
    starts_at: Option<Duration>,
    /// When the queue stops waiting and bots make up the number. It is set while too few are ready.
    gives_up_at: Option<Duration>,
    /// No countdown ends before this time, because players may be coming from another server.
    pub held_until: Duration,
    /// The queue's status at the last [`take_status_updates`](Self::take_status_updates).
    announced: Option<QueueStatus>,
    next_cave: NextCave,
}

struct Waiter {
    entrant: Entrant,
    /// Whether the player must wait for their party, and so does not count towards a new room.
    awaits_party: bool,
    /// Whether the next room has a place for the player, so that its cave will be theirs.
    is_next: bool,
    /// Whether the player has been sent the present values of `awaits_party` and `is_next`.
    is_told: bool,
    /// Whether the queue's status has changed since the player was last sent it.
    has_stale_status: bool,
    told_at: Duration,
}

impl Queue {
    pub fn new(mode: Mode, config: &Config) -> Self {
        Self {
            mode,
            waiting: Vec::new(),
            groups: Vec::new(),
            starts_at: None,
            gives_up_at: None,
            held_until: Duration::ZERO,
            announced: None,
            next_cave: NextCave::new(config),
        }
    }

    pub fn players(&self) -> impl Iterator<Item = Identity> {
        self.waiting.iter().map(|waiter| waiter.entrant.player)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// Whether the queue is so long that one more player changes nothing for the others.
    pub fn is_long(&self) -> bool {
        self.in_line().nth(2 * MAX_SEATS).is_some()
    }

    pub fn join(&mut self, now: Duration, entrant: Entrant) {
        self.waiting.push(Waiter {
            entrant,
            awaits_party: false,
            is_next: false,
            is_told: true,
            has_stale_status: false,
            told_at: now,
        });
    }

    pub fn leave(&mut self, player: Identity) {
        self.waiting.retain(|waiter| waiter.entrant.player != player);
    }

    /// Works out the ready groups and the countdown from scratch, so that no change to a party can
    /// leave its members stuck in the queue.
    pub fn regroup(&mut self, now: Duration, config: &Config, readiness_of: ReadinessOf<'_>) {
        let mut groups = Vec::new();
        let mut index_by_party = BTreeMap::new();
        for player in self.players() {
            let readiness = readiness_of(player);
            let index = match readiness {
                Some(readiness) => *index_by_party.entry(readiness.party).or_insert(groups.len()),
                None => groups.len(),
            };
            if index == groups.len() {
                groups.push(Group { players: Vec::new(), readiness });
            }
            groups[index].players.push(player);
        }
        groups.retain(|group| {
            group.readiness.is_none_or(|readiness| readiness.unseated == group.players.len())
        });

        let for_a_new_room = groups.iter().filter(|group| !group.is_rejoining());
        let in_line = BTreeSet::from_iter(for_a_new_room.flat_map(|group| &group.players));
        let next = players_of_next_room(&groups);
        for waiter in &mut self.waiting {
            let awaits_party = !in_line.contains(&waiter.entrant.player);
            let is_next = next.contains(&waiter.entrant.player);
            if waiter.awaits_party != awaits_party || waiter.is_next != is_next {
                waiter.is_next = is_next;
                waiter.awaits_party = awaits_party;
                waiter.is_told = false;
            }
        }
        let has_enough = in_line.len() >= config.min_players.max(1).into();
        self.starts_at = has_enough.then(|| self.starts_at.unwrap_or(now + config.countdown));
        let patience = config.queue_patience.filter(|_| !has_enough && !in_line.is_empty());
        self.gives_up_at = patience.map(|patience| self.gives_up_at.unwrap_or(now + patience));
        self.groups = groups;
        self.announce_cave(config);
    }

    fn announce_cave(&mut self, config: &Config) {
        let mut next = self.waiting.iter().filter(|waiter| waiter.is_next).peekable();
        if self.mode != Mode::Extraction || next.peek().is_none() {
            self.next_cave.withdraw();
            return;
        }
        let is_newcomer =
            |waiter: &Waiter| waiter.entrant.profile.journal.is_newcomer(config.rules());
        self.next_cave.announce(config, || next.any(is_newcomer));
    }

    /// If the new settings rule out the announced cave, the countdown starts again, so that the
    /// players can read what replaces it.
    pub fn reload(&mut self, config: &Config) {
        if !self.next_cave.reload(config) {
            self.starts_at = None;
            self.gives_up_at = None;
        }
    }

    /// Takes out of the queue the groups that fit a room with these sides, longest wait first.
    pub fn take(&mut self, mut sides: Vec<Side>) -> Vec<Entrant> {
        let mut taken = Vec::new();
        self.groups.retain(|group| {
            let party = group.readiness.map(|readiness| readiness.party);
            let bots = group.readiness.map_or(0, |readiness| readiness.bots);
            if group.is_rejoining() && !sides.iter().any(|side| side.holds(party)) {
                return true;
            }
            let Some(side) = Side::reserve(&mut sides, party, group.seats()) else { return true };
            let members = self
                .waiting
                .extract_if(.., |waiter| group.players.contains(&waiter.entrant.player));
            let placement = Placement { party, bots, side, cave: self.next_cave.id() };
            taken.extend(members.map(|waiter| Entrant { placement, ..waiter.entrant }));
            false
        });
        taken
    }

    /// Takes the entrants for a new room, if the room would be full or the countdown has ended.
    pub fn take_if_due(&mut self, now: Duration, sides: Vec<Side>) -> Vec<Entrant> {
        if self.in_line().count() < MAX_SEATS && self.due_at().is_none_or(|at| now < at) {
            return Vec::new();
        }
        self.starts_at = None;
        self.gives_up_at = None;
        let entrants = self.take(sides);
        self.next_cave.advance();
        entrants
    }

    /// Returns the queue's status for each player who should be sent it now.
    pub fn take_status_updates(&mut self, now: Duration) -> Vec<(Identity, QueueStatus)> {
        let status = self.status(now);
        let is_new = self.announced.as_ref() != Some(&status);
        let mut news = Vec::new();
        for (place, waiter) in self.waiting.iter_mut().enumerate() {
            waiter.has_stale_status |= is_new;
            let is_due =
                place < 2 * MAX_SEATS || now >= waiter.told_at + BACK_OF_QUEUE_UPDATE_PERIOD;
            if !waiter.is_told || (waiter.has_stale_status && is_due) {
                waiter.is_told = true;
                waiter.has_stale_status = false;
                waiter.told_at = now;
                news.push((waiter.entrant.player, waiter.own(&status)));
            }
        }
        self.announced = Some(status);
        news
    }

    pub fn status_of_newest(&self, now: Duration) -> QueueStatus {
        let status = self.status(now);
        self.waiting.last().map(|waiter| waiter.own(&status)).unwrap_or(status)
    }

    fn due_at(&self) -> Option<Duration> {
        self.starts_at.or(self.gives_up_at).map(|at| at.max(self.held_until))
    }

    /// Returns the players who count towards a new room.
    fn in_line(&self) -> impl Iterator<Item = &Entrant> {
        self.waiting.iter().filter(|waiter| !waiter.awaits_party).map(|waiter| &waiter.entrant)
    }

    fn status(&self, now: Duration) -> QueueStatus {
        let left = self.due_at().and_then(|at| at.checked_sub(now));
        QueueStatus {
            mode: self.mode,
            waiting: self
                .in_line()
                .take(MAX_SEATS)
                .map(|entrant| entrant.name.to_string())
                .collect(),
            awaits_party: false,
            capacity: MAX_SEATS as u8,
            starts_in_s: left.map(|left| left.as_secs_f64().ceil() as u32),
            cave: self.next_cave.id(),
        }
    }
}

impl Waiter {
    /// The queue's status as it applies to this player.
    fn own(&self, status: &QueueStatus) -> QueueStatus {
        let cave = status.cave.filter(|_| self.is_next);
        QueueStatus { awaits_party: self.awaits_party, cave, ..status.clone() }
    }
}

/// Returns the players whom a new room would take now, if all its seats were on one side.
fn players_of_next_room(groups: &[Group]) -> Vec<Identity> {
    let mut free_seats = MAX_SEATS;
    let mut players = Vec::new();
    for group in groups.iter().filter(|group| !group.is_rejoining()) {
        if let Some(left) = free_seats.checked_sub(group.seats()) {
            free_seats = left;
            players.extend(&group.players);
        }
    }
    players
}
