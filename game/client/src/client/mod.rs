//! The client, and its place on the transport.

mod recording;
mod replies;
mod requests;

use std::collections::VecDeque;
use std::ops::Deref;
use std::time::Duration;

use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind, PathState};
use gloam_netcode::{FrameStatus, SnapshotStats, Stamps, Switches, Tick, View, push_bounded};
use gloam_protocol::{
    Greeting, HOST_ENDED, Message, PackedContent, PartyRequest, Purpose, Reply, Synced, VERSION,
    hello,
};
use gloam_rules::{Angle, Input};

use crate::MAX_UNCOLLECTED;
use crate::closed_port::ClosedPortDetector;
use crate::frame::{ClientFrame, Intents};
use crate::kept_content::KeptContent;
use crate::modes::{AnyRound, DynRound, ListedMode, Viewer};
use crate::reconnect::{Reconnector, Redial};
use crate::request_queue::RequestQueue;
use crate::shared_maps::SharedMaps;
use crate::state::{ClientState, Stage};
use crate::tape::Tape;

/// The sign of a stalled link stays for this long after the wait, so that it does not flicker.
const STALL_SIGN_LINGERS: Duration = Duration::from_millis(300);

/// One player's connection to one server, from the greeting to the last round.
///
/// The transport calls [`handle`](ClientApp::handle) for all that arrives, then
/// [`update`](ClientApp::update), then drains [`poll`](ClientApp::poll), and does so again by
/// [`next_wake`](ClientApp::next_wake). Between those, a window calls [`apply`](Self::apply) and
/// [`take_frame`](Self::take_frame) at any rate. A script may use the finer calls instead.
///
/// Inputs are sent on the client's own clock, whether or not frames are taken. There is a round
/// only in [`Stage::Loading`] and [`Stage::Round`]. A lost link changes no stage until the client
/// is back or has given up, and [`Stage::Closed`] is final.
#[derive(Default)]
pub struct Client {
    state: ClientState,
    round: Option<AnyRound>,
    password: Option<String>,
    /// Of the party that a lost connection was in, which a restarted server has forgotten.
    party_to_rejoin: Option<PartyRequest>,
    /// Of a hand-over, until the player is in camp on the other side.
    purpose: Option<Purpose>,
    kept_content: KeptContent,
    maps: SharedMaps,
    requests: RequestQueue,
    reconnector: Reconnector,
    /// When the player's movement last waited for the link.
    held_at: Option<Duration>,
    path: PathState,
    closed_port: ClosedPortDetector,
    switches: Switches,
    refusal: Option<String>,
    announcements: VecDeque<String>,
    snapshot_stats: VecDeque<SnapshotStats>,
    outbox: VecDeque<ClientAction>,
    /// As of the last call that gave the time.
    now: Duration,
    tape: Option<Tape>,
    /// Those that are yet to be passed on.
    stamps: Stamps,
    host_wants_stamps: bool,
}

impl Client {
    pub fn new() -> Self {
        Self::default()
    }

    /// Has this password ready, should the server ask for one.
    pub fn with_password(self, password: Option<String>) -> Self {
        Self { password, ..self }
    }

    /// Has these from earlier visits, the last used first.
    pub fn with_kept_content(self, packed: Vec<PackedContent>) -> Self {
        Self { kept_content: KeptContent::new(packed), ..self }
    }

    pub fn share_maps(&mut self, maps: &SharedMaps) {
        self.maps = maps.clone();
    }

    pub fn apply(&mut self, now: Duration, intents: Intents) {
        let Intents { controls, requests, switches, mute, answers_invitation } = intents;
        mute.into_iter().for_each(|(id, name)| self.state.social.toggle_mute(id, name));
        self.state.social.invitation.take_if(|_| answers_invitation);
        requests.into_iter().for_each(|request| self.request(request));
        switches.into_iter().for_each(|switches| self.set_switches(switches));
        controls.into_iter().for_each(|controls| self.set_controls(now, controls));
    }

    /// What to show at `now`, with all that has happened since the last call.
    pub fn take_frame(&mut self, now: Duration) -> ClientFrame {
        ClientFrame {
            refusal: self.refusal.take(),
            announcements: self.announcements.drain(..).collect(),
            snapshot_stats: self.snapshot_stats.drain(..).collect(),
            ..self.frame_for(Viewer::Window, now)
        }
    }

    fn frame_for(&mut self, viewer: Viewer, now: Duration) -> ClientFrame {
        ClientFrame {
            is_waiting: self.is_waiting(),
            reconnecting: self.reconnector.time_left(now),
            is_stalled: self.state.stage == Stage::Round
                && self.held_at.is_some_and(|at| now < at + STALL_SIGN_LINGERS),
            status: self.frame_status(now),
            aim: self.round.as_ref().map_or(Angle::default(), |round| round.get().aim()),
            path: self.path,
            switches: self.switches,
            round: self.round.as_mut().map(|round| round.take_frame(viewer, now)),
            ..ClientFrame::new(now, self.state.clone())
        }
    }

    /// Takes the controls as they are from `now` on. Counts of presses may run on from round to
    /// round.
    pub fn set_controls(&mut self, now: Duration, input: Input) {
        self.roll_tape(now);
        if self.state.stage == Stage::Round
            && let Some(round) = self.connected_round()
        {
            round.set_controls(now, input);
        }
    }

    pub fn switches(&self) -> Switches {
        self.switches
    }

    pub fn set_switches(&mut self, switches: Switches) {
        self.switches = switches;
        self.configure_round();
    }

    /// The round in progress, if it is of this mode.
    pub fn round<M: ListedMode>(&self) -> Option<&M> {
        Some(&M::round(self.round.as_ref()?)?.mode)
    }

    /// What to draw at `now`. Drawing changes nothing, so set the controls or update first.
    pub fn scene<M: ListedMode>(&self, now: Duration) -> Option<M::Scene> {
        M::round(self.round.as_ref()?)?.scene(now)
    }

    /// The newest snapshot, with the player as predicted.
    pub fn sight<M: ListedMode>(&self) -> Option<<M::Game as Synced>::Sight> {
        M::round(self.round.as_ref()?)?.sight()
    }

    pub fn take_events<M: ListedMode>(&mut self) -> Vec<M::Event> {
        let round = self.round.as_mut().and_then(M::round_mut);
        round.map(|round| std::mem::take(&mut round.events)).unwrap_or_default()
    }

    /// What the link does to a frame drawn at `now`.
    pub fn frame_status(&self, now: Duration) -> Option<FrameStatus> {
        let status = self.round.as_ref()?.get().status(now)?;
        Some(FrameStatus { held: status.held || self.is_cut_off(), ..status })
    }

    pub fn predicted_tick(&self) -> Option<Tick> {
        self.round.as_ref()?.get().predicted_tick()
    }

    /// The newest snapshot, as it was decoded.
    pub fn newest_view(&self) -> Option<(Tick, &View)> {
        self.round.as_ref()?.get().newest_view()
    }

    /// Whether the server has yet to answer a request.
    pub fn is_waiting(&self) -> bool {
        !self.requests.is_idle() || self.is_cut_off()
    }

    /// Whether the link has dropped and the client is dialling again.
    pub fn is_cut_off(&self) -> bool {
        self.reconnector.is_cut_off()
    }

    /// How often the client has come back by itself.
    pub fn reconnects(&self) -> u32 {
        self.reconnector.reconnects()
    }

    /// Why a request was refused, in plain words.
    pub fn take_refusal(&mut self) -> Option<String> {
        self.refusal.take()
    }

    /// Plain text from the host or the server.
    pub fn take_announcement(&mut self) -> Option<String> {
        self.announcements.pop_front()
    }

    /// One for each snapshot since the last call.
    pub fn take_snapshot_stats(&mut self) -> impl Iterator<Item = SnapshotStats> {
        self.snapshot_stats.drain(..)
    }

    fn any_round(&mut self) -> Option<&mut dyn DynRound> {
        Some(self.round.as_mut()?.get_mut())
    }

    /// The round, unless it belongs to a connection that was lost.
    fn connected_round(&mut self) -> Option<&mut dyn DynRound> {
        let is_connected = !self.is_cut_off();
        self.any_round().filter(|_| is_connected)
    }

    fn configure_round(&mut self) {
        let path = self.path;
        let switches = self.switches;
        if let Some(round) = self.any_round() {
            round.configure(path, switches);
        }
    }

    fn announce(&mut self, text: String) {
        push_bounded(&mut self.announcements, MAX_UNCOLLECTED, text);
    }

    fn enter(&mut self, stage: Stage) {
        self.end_take(&stage);
        self.state.stage = stage;
        self.round = None;
        self.state.is_following = false;
        self.reconnector.on_back();
    }

    fn on_connected(&mut self, now: Duration) {
        self.reconnector.on_connected(now);
        if let Some(party) = self.state.social.party.take() {
            self.party_to_rejoin.get_or_insert(PartyRequest::Join(party.code.clone()));
        }
        self.state.social.desk = None;
        let greeting = Greeting {
            kept_content: self.kept_content.hashes(),
            failed_hand_overs: self.reconnector.failed_hand_overs(now),
        };
        self.outbox.push_back(ClientAction::Message(hello(VERSION, &greeting)));
    }

    fn on_snapshot(&mut self, now: Duration, datagram: &[u8]) -> Result<(), String> {
        if !self.is_cut_off() {
            self.stamp_snapshot(now, datagram);
        }
        let Some(round) = self.connected_round() else { return Ok(()) };
        let stats = (round.receive(now, datagram))
            .map_err(|error| format!("The server sent a snapshot that cannot be read: {error}."))?;
        let joined = round.predicted_tick().is_some();
        if let Some(stats) = stats {
            push_bounded(&mut self.snapshot_stats, MAX_UNCOLLECTED, stats);
        }
        if joined {
            self.tape_snapshot(now, stats);
        }
        if joined && self.state.stage == Stage::Loading {
            self.state.stage = Stage::Round;
            self.configure_round();
        }
        Ok(())
    }

    fn on_closed(&mut self, now: Duration, reason: &str, kind: CloseKind) {
        let was_playing = self.state.welcome.is_some() && !self.is_cut_off();
        let is_in_room =
            (self.round.is_some() && !self.state.is_following) || self.state.stage == Stage::Saving;
        if !self.reconnector.on_closed(now, reason, kind, is_in_room) {
            return self.end(reason.to_owned());
        }
        if was_playing && kind != CloseKind::Lost {
            self.announce(reason.to_owned());
        }
        self.forget_requests();
        if let Some(round) = self.any_round() {
            round.release_controls(now);
        }
    }

    /// Requests on a connection that has ended will never be answered.
    fn forget_requests(&mut self) {
        self.requests = RequestQueue::default();
        self.host_wants_stamps = false;
        self.outbox.clear();
    }

    fn end(&mut self, reason: String) {
        self.reconnector.stop();
        self.enter(Stage::Closed(reason));
        self.forget_requests();
    }

    fn close(&mut self, reason: String) {
        self.end(reason.clone());
        self.outbox.push_back(ClientAction::Close { reason, may_return: false });
    }
}

impl Deref for Client {
    type Target = ClientState;

    fn deref(&self) -> &ClientState {
        &self.state
    }
}

impl ClientApp for Client {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        if matches!(self.state.stage, Stage::Closed(_)) {
            return;
        }
        self.roll_tape(now);
        if self.closed_port.observe(now, event) && self.state.is_hosted_by_player {
            self.end(HOST_ENDED.to_owned());
            // Should the game run after all, this goodbye must not give the seat up.
            let reason = "the server's port was closed".to_owned();
            self.outbox.push_back(ClientAction::Close { reason, may_return: true });
            return;
        }
        let handled = match event {
            ClientEvent::Connected(_) => return self.on_connected(now),
            ClientEvent::Message(bytes) => Reply::decode(bytes)
                .map_err(|error| error.to_string())
                .and_then(|reply| self.on_reply(now, reply)),
            ClientEvent::Datagram(bytes) => self.on_snapshot(now, bytes),
            ClientEvent::Path(path) => {
                self.path = path;
                self.configure_round();
                Ok(())
            }
            ClientEvent::PortRefused => Ok(()),
            ClientEvent::Closed { reason, kind } => return self.on_closed(now, reason, kind),
        };
        if let Err(reason) = handled {
            self.close(reason);
        }
    }

    fn update(&mut self, now: Duration) {
        self.roll_tape(now);
        match self.reconnector.poll(now, self.path.round_trip) {
            Some(Redial::Dial(dial)) => {
                self.forget_requests();
                self.outbox.push_back(dial);
            }
            Some(Redial::GiveUp(reason)) => self.close(reason),
            None => {}
        }
        self.requests.update(now);
        if let Some(round) = self.any_round() {
            round.update(now);
        }
        if self.frame_status(now).is_some_and(|status| status.held) {
            self.held_at = Some(now);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        (self.outbox.pop_front())
            .or_else(|| Some(ClientAction::Message(self.requests.poll()?.encode())))
            .or_else(|| {
                let datagram = self.connected_round()?.poll_datagram()?;
                self.stamp_input(&datagram);
                Some(ClientAction::Datagram(datagram))
            })
    }

    fn next_wake(&self) -> Option<Duration> {
        let link = self.reconnector.next_wake().or_else(|| self.round.as_ref()?.get().next_wake());
        link.into_iter().chain(self.requests.next_wake()).min()
    }
}
