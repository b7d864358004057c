//! A round of any mode: its replica, and the mode's own part.

use std::time::Duration;

use gloam_netcode::transport::PathState;
use gloam_netcode::{
    Follower, FrameStatus, Malformed, Replica, SnapshotStats, Switches, Tick, View,
};
use gloam_protocol::{Controls, ModeReply, ModeRequest, Synced};
use gloam_rules::{Angle, Input};

use super::ClientMode;
use crate::MAX_UNCOLLECTED;
use crate::state::{Stage, Welcome};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Snapshots of later ticks follow.
    pub start: Tick,
    pub is_following: bool,
}

/// Each is given every event once.
#[derive(Clone, Copy)]
pub(crate) enum Viewer {
    Window,
    Tape,
}

pub struct ClientRound<M: ClientMode> {
    pub(crate) mode: M,
    pub(crate) events: Vec<M::Event>,
    /// The same, while the round is recorded.
    taped_events: Option<Vec<M::Event>>,
    game: M::Game,
    entry: Entry,
    path: PathState,
    /// From the first snapshot on.
    replica: Option<Replica<M::Game>>,
    /// The controls when the round began, since presses are counted from there.
    first_controls: Option<Input>,
}

#[derive(Clone)]
pub struct RoundFrame<M: ClientMode> {
    pub(crate) mode: M,
    pub(crate) scene: Option<M::Scene>,
    pub(crate) events: Vec<M::Event>,
}

impl<M: ClientMode> ClientRound<M> {
    pub(super) fn begin(setup: M::Setup, entry: Entry, welcome: &Welcome) -> Result<Self, String> {
        let (mode, game) = M::begin(setup, welcome)?;
        let events = Vec::new();
        let taped_events = None;
        let path = PathState::default();
        Ok(Self {
            mode,
            events,
            taped_events,
            game,
            entry,
            path,
            replica: None,
            first_controls: None,
        })
    }

    /// The newest snapshot, with the player as predicted.
    pub(crate) fn sight(&self) -> Option<<M::Game as Synced>::Sight> {
        let replica = self.replica.as_ref()?;
        let (tick, view) = replica.follower().newest();
        Some(self.game.sight_in(view, tick, replica.predicted().1))
    }

    pub(crate) fn scene(&self, now: Duration) -> Option<M::Scene> {
        Some(self.mode.scene(self.replica.as_ref()?, now))
    }

    pub(super) fn take_frame(&mut self, viewer: Viewer, now: Duration) -> RoundFrame<M> {
        let scene = self.scene(now);
        let events = match viewer {
            Viewer::Window => Some(&mut self.events),
            Viewer::Tape => self.taped_events.as_mut(),
        };
        let events = events.filter(|_| scene.is_some()).map(std::mem::take).unwrap_or_default();
        RoundFrame { mode: self.mode.clone(), scene, events }
    }

    fn change_replica(&mut self, now: Duration, change: impl FnOnce(&mut Replica<M::Game>)) {
        let mut events = Vec::new();
        if let Some(replica) = &mut self.replica {
            change(replica);
            self.mode.follow(replica, now, &mut events);
        }
        self.keep_events(&events);
    }

    fn keep_events(&mut self, events: &[M::Event]) {
        for kept in self.taped_events.iter_mut().chain([&mut self.events]) {
            kept.extend_from_slice(events);
            kept.drain(..kept.len().saturating_sub(MAX_UNCOLLECTED));
        }
    }
}

/// What the client does with a round whatever its mode.
pub(crate) trait DynRound {
    fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed>;
    fn on_reply(&mut self, reply: ModeReply) -> Option<Stage>;
    fn note_pending(&mut self, request: Option<&ModeRequest>);
    fn set_controls(&mut self, now: Duration, input: Input);
    fn aim(&self) -> Angle;
    fn keep_events_for_tape(&mut self);
    /// Of the newest snapshot, or else the round's start.
    fn newest_tick(&self) -> Tick;
    /// Lets go of every control, and presses nothing.
    fn release_controls(&mut self, now: Duration);
    fn configure(&mut self, path: PathState, switches: Switches);
    fn update(&mut self, now: Duration);
    fn poll_datagram(&mut self) -> Option<Vec<u8>>;
    /// This and the rest are `None` until the first snapshot.
    fn next_wake(&self) -> Option<Duration>;
    fn predicted_tick(&self) -> Option<Tick>;
    fn newest_view(&self) -> Option<(Tick, &View)>;
    fn status(&self, now: Duration) -> Option<FrameStatus>;
}

impl<M: ClientMode> DynRound for ClientRound<M> {
    fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed> {
        if let Some(replica) = &mut self.replica {
            let stats = replica.receive(now, datagram);
            self.change_replica(now, |_| {});
            return stats;
        }
        let follower = Follower::join(self.game.clone(), self.entry.start, now, datagram)?;
        self.replica = follower.map(|follower| match self.entry.is_following {
            true => Replica::watching(follower, self.path),
            false => Replica::new(follower, self.path, now),
        });
        Ok(None)
    }

    fn on_reply(&mut self, reply: ModeReply) -> Option<Stage> {
        let mut events = Vec::new();
        let stage = self.mode.on_reply(reply.try_into().ok()?, &mut events);
        self.keep_events(&events);
        stage
    }

    fn note_pending(&mut self, request: Option<&ModeRequest>) {
        if let Ok(request) = request.cloned().map(M::Request::try_from).transpose() {
            self.mode.note_pending(request.as_ref());
        }
    }

    fn set_controls(&mut self, now: Duration, input: Input) {
        let first = *self.first_controls.get_or_insert(input);
        let since_first = Input {
            primary_presses: input.primary_presses.wrapping_sub(first.primary_presses),
            ability_presses: input.ability_presses.wrapping_sub(first.ability_presses),
            drop_presses: input.drop_presses.wrapping_sub(first.drop_presses),
            ..input
        };
        self.change_replica(now, |replica| replica.set_controls(now, Controls(since_first)));
    }

    fn aim(&self) -> Angle {
        self.replica.as_ref().and_then(Replica::controls).unwrap_or_default().0.aim
    }

    fn keep_events_for_tape(&mut self) {
        self.taped_events = Some(Vec::new());
    }

    fn newest_tick(&self) -> Tick {
        self.newest_view().map_or(self.entry.start, |(tick, _)| tick)
    }

    fn release_controls(&mut self, now: Duration) {
        let released = Controls(Input { aim: self.aim(), ..Input::default() });
        self.change_replica(now, |replica| replica.set_controls(now, released));
    }

    fn configure(&mut self, path: PathState, switches: Switches) {
        self.path = path;
        if let Some(replica) = &mut self.replica {
            replica.set_path(path);
            replica.switches = switches;
        }
    }

    fn update(&mut self, now: Duration) {
        self.change_replica(now, |replica| replica.update(now));
    }

    fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        self.replica.as_mut()?.poll_datagram()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.replica.as_ref()?.next_wake()
    }

    fn predicted_tick(&self) -> Option<Tick> {
        Some(self.replica.as_ref()?.predicted().0)
    }

    fn newest_view(&self) -> Option<(Tick, &View)> {
        Some(self.replica.as_ref()?.follower().newest())
    }

    fn status(&self, now: Duration) -> Option<FrameStatus> {
        Some(self.replica.as_ref()?.status(now))
    }
}
