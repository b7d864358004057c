//! A round on the client: the replica, which predicts and interpolates, and the mode's own state.

use std::time::Duration;

use gloam_netcode::transport::PathState;
use gloam_netcode::{
    Follower, FrameStatus, Malformed, Replica, SnapshotStats, Switches, Tick, View,
};
use gloam_protocol::{Controls, ModeReply, ModeRequest, Synced};
use gloam_rules::{Angle, Input};

use super::client_mode::ClientMode;
use crate::MAX_UNCOLLECTED;
use crate::stage::Stage;
use crate::welcome::Welcome;

/// How the player enters a round.
#[derive(Clone, Copy)]
pub(crate) struct RoundEntry {
    /// The round's snapshots are of ticks after this one.
    pub start: Tick,
    /// Whether the player only watches a friend's seat.
    pub is_following: bool,
}

/// Who a frame is built for. Each consumer has its own queue of events, and gets every event once.
#[derive(Clone, Copy)]
pub(crate) enum FrameConsumer {
    Window,
    Recording,
}

pub struct ClientRound<M: ClientMode> {
    pub(crate) mode: M,
    /// The events that the window has yet to take.
    pub(crate) events: Vec<M::Event>,
    /// The events that the recording has yet to take, if the round is being recorded.
    events_to_record: Option<Vec<M::Event>>,
    game: M::Game,
    entry: RoundEntry,
    path: PathState,
    /// It is `None` until the first snapshot.
    replica: Option<Replica<M::Game>>,
    /// The first controls of the round. The server expects presses to be counted from there.
    first_controls: Option<Input>,
}

/// A round's part of one frame.
#[derive(Clone)]
pub struct RoundFrame<M: ClientMode> {
    pub(crate) mode: M,
    pub(crate) scene: Option<M::Scene>,
    pub(crate) events: Vec<M::Event>,
}

impl<M: ClientMode> ClientRound<M> {
    /// An error is the reason for closing the connection.
    pub(super) fn begin(
        setup: M::Setup,
        entry: RoundEntry,
        welcome: &Welcome,
    ) -> Result<Self, String> {
        let (mode, game) = M::begin(setup, welcome)?;
        Ok(Self {
            mode,
            events: Vec::new(),
            events_to_record: None,
            game,
            entry,
            path: PathState::default(),
            replica: None,
            first_controls: None,
        })
    }

    /// The sight of the newest snapshot, with the player's own state as predicted.
    pub(crate) fn sight(&self) -> Option<<M::Game as Synced>::Sight> {
        let replica = self.replica.as_ref()?;
        let (tick, view) = replica.follower().newest();
        let (_, own_state) = replica.predicted();
        Some(self.game.sight_in(view, tick, own_state))
    }

    pub(crate) fn scene(&self, now: Duration) -> Option<M::Scene> {
        Some(self.mode.scene(self.replica.as_ref()?, now))
    }

    /// Events stay queued until there is a scene to show them in.
    pub(super) fn take_frame(&mut self, consumer: FrameConsumer, now: Duration) -> RoundFrame<M> {
        let scene = self.scene(now);
        let queue = match consumer {
            FrameConsumer::Window => Some(&mut self.events),
            FrameConsumer::Recording => self.events_to_record.as_mut(),
        };
        let events = match queue {
            Some(queue) if scene.is_some() => std::mem::take(queue),
            _ => Vec::new(),
        };
        RoundFrame { mode: self.mode.clone(), scene, events }
    }

    /// Applies `change` to the replica, if there is one, and then lets the mode react.
    fn change_replica<R>(
        &mut self,
        now: Duration,
        change: impl FnOnce(&mut Replica<M::Game>) -> R,
    ) -> Option<R> {
        let replica = self.replica.as_mut()?;
        let result = change(replica);
        let mut events = Vec::new();
        self.mode.on_replica_changed(replica, now, &mut events);
        self.queue_events(&events);
        Some(result)
    }

    fn queue_events(&mut self, events: &[M::Event]) {
        for queue in self.events_to_record.iter_mut().chain([&mut self.events]) {
            queue.extend_from_slice(events);
            let excess = queue.len().saturating_sub(MAX_UNCOLLECTED);
            queue.drain(..excess);
        }
    }

    /// Makes the replica, unless the datagram is a stray from an earlier round.
    fn receive_first_snapshot(&mut self, now: Duration, datagram: &[u8]) -> Result<(), Malformed> {
        if let Some(follower) = Follower::join(self.game.clone(), self.entry.start, now, datagram)?
        {
            self.replica = Some(if self.entry.is_following {
                Replica::watching(follower, self.path)
            } else {
                Replica::new(follower, self.path, now)
            });
        }
        Ok(())
    }
}

/// The methods of a [`ClientRound`] that the client calls without knowing the mode. Those that return
/// an `Option` return `None` until the first snapshot.
pub(crate) trait DynRound {
    /// Takes a snapshot. There are no statistics for the first, nor for a stale one.
    fn receive(
        &mut self,
        now: Duration,
        datagram: &[u8],
    ) -> Result<Option<SnapshotStats>, Malformed>;
    fn set_controls(&mut self, now: Duration, input: Input);
    /// Lets go of every key and button, and keeps the aim.
    fn release_controls(&mut self, now: Duration);
    fn configure(&mut self, path: PathState, switches: Switches);
    fn update(&mut self, now: Duration);
    fn poll_datagram(&mut self) -> Option<Vec<u8>>;
    fn next_wake(&self) -> Option<Duration>;

    /// Returns the player's next stage, if the reply takes them out of the round. A reply of another
    /// mode is ignored.
    fn on_reply(&mut self, reply: ModeReply) -> Option<Stage>;
    fn on_request_queued(&mut self, request: ModeRequest);
    fn on_all_answered(&mut self);
    /// Starts a second queue of events, for [`FrameConsumer::Recording`].
    fn keep_events_for_recording(&mut self);

    fn aim(&self) -> Angle;
    /// The tick of the newest snapshot, or the round's start if there is none yet.
    fn newest_tick(&self) -> Tick;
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
        if let Some(received) = self.change_replica(now, |replica| replica.receive(now, datagram)) {
            return received;
        }
        self.receive_first_snapshot(now, datagram)?;
        Ok(None)
    }

    fn set_controls(&mut self, now: Duration, input: Input) {
        let first = *self.first_controls.get_or_insert(input);
        let controls = Controls(Input {
            primary_presses: input.primary_presses.wrapping_sub(first.primary_presses),
            ability_presses: input.ability_presses.wrapping_sub(first.ability_presses),
            drop_presses: input.drop_presses.wrapping_sub(first.drop_presses),
            ..input
        });
        self.change_replica(now, |replica| replica.set_controls(now, controls));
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

    fn on_reply(&mut self, reply: ModeReply) -> Option<Stage> {
        let reply = M::Reply::try_from(reply).ok()?;
        let mut events = Vec::new();
        let next_stage = self.mode.on_reply(reply, &mut events);
        self.queue_events(&events);
        next_stage
    }

    fn on_request_queued(&mut self, request: ModeRequest) {
        if let Ok(request) = M::Request::try_from(request) {
            self.mode.on_request_queued(&request);
        }
    }

    fn on_all_answered(&mut self) {
        self.mode.on_all_answered();
    }

    fn keep_events_for_recording(&mut self) {
        self.events_to_record = Some(Vec::new());
    }

    fn aim(&self) -> Angle {
        let Controls(input) = self.replica.as_ref().and_then(Replica::controls).unwrap_or_default();
        input.aim
    }

    fn newest_tick(&self) -> Tick {
        self.newest_view().map_or(self.entry.start, |(tick, _)| tick)
    }

    fn predicted_tick(&self) -> Option<Tick> {
        let (tick, _) = self.replica.as_ref()?.predicted();
        Some(tick)
    }

    fn newest_view(&self) -> Option<(Tick, &View)> {
        Some(self.replica.as_ref()?.follower().newest())
    }

    fn status(&self, now: Duration) -> Option<FrameStatus> {
        Some(self.replica.as_ref()?.status(now))
    }
}
