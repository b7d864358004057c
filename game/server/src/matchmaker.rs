//! Decides who plays with whom, and when.

mod queue;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, QueueStatus, Reply};

pub(crate) use self::queue::Group;
use self::queue::Queue;
use crate::Config;
use crate::entrant::{Entrant, PartyId};
use crate::vacancies::{RoomId, Vacancies};

pub(crate) const DRAINING: &str = "The server is about to stop, and starts no new rounds.";

/// How a party stands at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Muster {
    pub party: PartyId,
    /// How many members have no seat in a room, and so must all be ready.
    pub unseated: usize,
    /// Whether any has one.
    pub is_playing: bool,
    pub bots: u8,
}

/// Gives that of a player's party, if they have one.
pub(crate) type Musters<'a> = &'a dyn Fn(Identity) -> Option<Muster>;

#[derive(Debug, PartialEq)]
pub(crate) enum MatchmakerEvent {
    Send(Identity, Reply),
    /// These are to have a new room.
    Start(Mode, Vec<Entrant>),
    /// These are to join a room that has begun.
    Backfill(Mode, RoomId, Vec<Entrant>),
    /// The player's queue has closed.
    Dismissed(Identity),
}

/// A queue for each mode.
///
/// Call [`check_open`](Self::check_open) before [`join`](Self::join), and [`serve`](Self::serve) for
/// each mode on each tick. After any call drain [`poll_event`](Self::poll_event).
///
/// Whoever has waited longest goes first. A party goes whole, once all of it is ready, to one side of
/// one room. A player who joins comes out once: by
/// [`leave`](Self::leave), or in one `Start`, `Backfill` or `Dismissed`.
pub(crate) struct Matchmaker {
    config: Arc<Config>,
    queues: [Queue; Mode::ALL.len()],
    is_closed: bool,
    events: VecDeque<MatchmakerEvent>,
}

impl Matchmaker {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            config,
            queues: Mode::ALL.map(Queue::new),
            is_closed: false,
            events: VecDeque::new(),
        }
    }

    pub fn check_open(&self, mode: Mode) -> Result<(), String> {
        if self.is_closed {
            Err(DRAINING.to_owned())
        } else if !self.config.modes.contains(&mode) {
            Err(format!("This server does not offer the mode {mode}."))
        } else {
            Ok(())
        }
    }

    pub fn join(
        &mut self,
        now: Duration,
        mode: Mode,
        entrant: Entrant,
        musters: Musters<'_>,
    ) -> QueueStatus {
        let queue = &mut self.queues[mode as usize];
        queue.join(now, entrant);
        if !queue.is_long() {
            queue.regroup(now, &self.config, musters);
        }
        queue.status_of_newest(now)
    }

    pub fn leave(&mut self, player: Identity) {
        self.queues.iter_mut().for_each(|queue| queue.leave(player));
    }

    /// Those who could go now.
    pub fn groups(&mut self, now: Duration, mode: Mode, musters: Musters<'_>) -> &[Group] {
        self.queues[mode as usize].regroup(now, &self.config, musters);
        self.queues[mode as usize].groups()
    }

    pub fn waiting(&self, mode: Mode) -> usize {
        self.queues[mode as usize].players().count()
    }

    /// No countdown ends before `until`. A full room still starts.
    pub fn hold(&mut self, mode: Mode, until: Duration) {
        let held_until = &mut self.queues[mode as usize].held_until;
        *held_until = until.max(*held_until);
    }

    /// Starts at most one room, so that a tick has a bounded cost.
    pub fn serve(&mut self, now: Duration, mode: Mode, vacancies: Vacancies, musters: Musters<'_>) {
        let queue = &mut self.queues[mode as usize];
        queue.regroup(now, &self.config, musters);
        for (room, sides) in vacancies.running {
            let latecomers = queue.take(sides);
            if !latecomers.is_empty() {
                self.events.push_back(MatchmakerEvent::Backfill(mode, room, latecomers));
            }
        }
        queue.regroup(now, &self.config, musters);
        let entrants = vacancies.new_room.map(|sides| queue.take_if_due(now, sides));
        if let Some(entrants) = entrants.filter(|entrants| !entrants.is_empty()) {
            self.events.push_back(MatchmakerEvent::Start(mode, entrants));
            queue.regroup(now, &self.config, musters);
        }
        let tell = |(player, status)| MatchmakerEvent::Send(player, Reply::Queued(status));
        self.events.extend(queue.take_news(now).into_iter().map(tell));
    }

    pub fn poll_event(&mut self) -> Option<MatchmakerEvent> {
        self.events.pop_front()
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
        for mode in Mode::ALL {
            if !self.config.modes.contains(&mode) {
                self.dismiss(mode, Some(format!("This server no longer offers the mode {mode}.")));
            }
        }
    }

    pub fn reopen(&mut self) {
        self.is_closed = false;
    }

    /// Dismisses everyone, and takes nobody until it is reopened.
    pub fn close(&mut self) {
        self.is_closed = true;
        Mode::ALL.into_iter().for_each(|mode| self.dismiss(mode, None));
    }

    /// Forgets everyone, with no events.
    pub fn shut_down(&mut self) {
        self.queues = Mode::ALL.map(Queue::new);
    }

    fn dismiss(&mut self, mode: Mode, reason: Option<String>) {
        let queue = std::mem::replace(&mut self.queues[mode as usize], Queue::new(mode));
        for player in queue.players() {
            let announcement = reason.clone().map(Reply::Announcement);
            self.events.extend(announcement.map(|reply| MatchmakerEvent::Send(player, reply)));
            self.events.push_back(MatchmakerEvent::Dismissed(player));
        }
    }
}
