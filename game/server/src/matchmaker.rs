//! Decides who plays with whom, and when.

mod group;
mod next_cave;
mod party_readiness;
mod queue;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, QueueStatus, Reply};

pub(crate) use self::group::Group;
pub(crate) use self::party_readiness::{PartyReadiness, ReadinessOf};
use self::queue::Queue;
use crate::Config;
use crate::entrant::Entrant;
use crate::room_id::RoomId;
use crate::vacancies::Vacancies;

pub(crate) const DRAINING: &str = "The server is about to stop, and starts no new rounds.";

#[derive(Debug, PartialEq)]
pub(crate) enum MatchmakerEvent {
    Send(Identity, Reply),
    /// A new room is to open for these entrants.
    Start(Mode, Vec<Entrant>),
    /// These entrants are to join a room that is running.
    Backfill(Mode, RoomId, Vec<Entrant>),
    /// The player's queue has closed.
    Dismissed(Identity),
}

/// A queue for each mode.
///
/// Call [`check_open`](Self::check_open) before [`join`](Self::join), and [`serve`](Self::serve) for
/// each mode on each tick. After any call drain [`poll_event`](Self::poll_event).
///
/// The player who has waited longest goes first. A party waits until all its members are in the
/// queue, and then goes to one side of one room. A player who joins comes out exactly once: by
/// [`leave`](Self::leave), or in a `Start`, `Backfill` or `Dismissed` event.
pub(crate) struct Matchmaker {
    config: Arc<Config>,
    queues: [Queue; Mode::ALL.len()],
    is_closed: bool,
    events: VecDeque<MatchmakerEvent>,
}

impl Matchmaker {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            queues: Mode::ALL.map(|mode| Queue::new(mode, &config)),
            config,
            is_closed: false,
            events: VecDeque::new(),
        }
    }

    /// Checks that the mode's queue takes players. An error is the refusal.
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
        readiness_of: ReadinessOf<'_>,
    ) -> QueueStatus {
        let queue = &mut self.queues[mode as usize];
        queue.join(now, entrant);
        if !queue.is_long() {
            queue.regroup(now, &self.config, readiness_of);
        }
        queue.status_of_newest(now)
    }

    pub fn leave(&mut self, player: Identity) {
        for queue in &mut self.queues {
            queue.leave(player);
        }
    }

    /// Returns the groups that are ready to enter a new room, longest wait first.
    pub fn groups_for_new_room(
        &mut self,
        now: Duration,
        mode: Mode,
        readiness_of: ReadinessOf<'_>,
    ) -> Vec<Group> {
        let queue = &mut self.queues[mode as usize];
        queue.regroup(now, &self.config, readiness_of);
        queue.groups().iter().filter(|group| !group.is_rejoining()).cloned().collect()
    }

    pub fn waiting(&self, mode: Mode) -> usize {
        self.queues[mode as usize].players().count()
    }

    /// Keeps the mode's countdown from ending before `until`. A full room still starts at once.
    pub fn hold(&mut self, mode: Mode, until: Duration) {
        let held_until = &mut self.queues[mode as usize].held_until;
        *held_until = until.max(*held_until);
    }

    /// Fills the running rooms from the queue, starts a new room if one is due, and tells the
    /// waiting players of changes. It starts at most one room, so that the cost of a tick is
    /// bounded.
    pub fn serve(
        &mut self,
        now: Duration,
        mode: Mode,
        vacancies: Vacancies,
        readiness_of: ReadinessOf<'_>,
    ) {
        let queue = &mut self.queues[mode as usize];
        queue.regroup(now, &self.config, readiness_of);
        for (room, sides) in vacancies.running {
            let latecomers = queue.take(sides);
            if !latecomers.is_empty() {
                self.events.push_back(MatchmakerEvent::Backfill(mode, room, latecomers));
            }
        }
        queue.regroup(now, &self.config, readiness_of);
        let entrants = vacancies.new_room.map(|sides| queue.take_if_due(now, sides));
        if let Some(entrants) = entrants.filter(|entrants| !entrants.is_empty()) {
            self.events.push_back(MatchmakerEvent::Start(mode, entrants));
            queue.regroup(now, &self.config, readiness_of);
        }
        let tell = |(player, status)| MatchmakerEvent::Send(player, Reply::Queued(status));
        self.events.extend(queue.take_status_updates(now).into_iter().map(tell));
    }

    pub fn poll_event(&mut self) -> Option<MatchmakerEvent> {
        self.events.pop_front()
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
        for mode in Mode::ALL {
            self.queues[mode as usize].reload(&self.config);
            if !self.config.modes.contains(&mode) {
                self.dismiss(mode, Some(format!("This server no longer offers the mode {mode}.")));
            }
        }
    }

    pub fn reopen(&mut self) {
        self.is_closed = false;
    }

    /// Sends every queued player back to camp, and refuses new ones until [`reopen`](Self::reopen).
    pub fn close(&mut self) {
        self.is_closed = true;
        for mode in Mode::ALL {
            self.dismiss(mode, None);
        }
    }

    /// Empties the queues, and reports no events.
    pub fn shut_down(&mut self) {
        self.queues = Mode::ALL.map(|mode| Queue::new(mode, &self.config));
    }

    fn dismiss(&mut self, mode: Mode, reason: Option<String>) {
        let queue =
            std::mem::replace(&mut self.queues[mode as usize], Queue::new(mode, &self.config));
        for player in queue.players() {
            if let Some(reason) = &reason {
                let announcement = Reply::Announcement(reason.clone());
                self.events.push_back(MatchmakerEvent::Send(player, announcement));
            }
            self.events.push_back(MatchmakerEvent::Dismissed(player));
        }
    }
}
