//! The [`Client`], which holds the parts and passes the transport's events to them.

mod recording;
mod replies;
mod requests;
mod travel;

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
use crate::client_frame::ClientFrame;
use crate::client_state::ClientState;
use crate::closed_port_detector::ClosedPortDetector;
use crate::home_queue::HomeQueue;
use crate::intents::Intents;
use crate::kept_content::KeptContent;
use crate::modes::{AnyRound, DynRound, FrameConsumer, ListedMode};
use crate::reconnect::{Reconnector, Redial};
use crate::recording::Recording;
use crate::request_queue::RequestQueue;
use crate::shared_maps::SharedMaps;
use crate::stage::Stage;

/// The sign of a stalled link stays for this long after the stall, so that it does not flicker.
const STALL_SIGN_LINGER: Duration = Duration::from_millis(300);

/// One player's session, from the greeting to the last round. It outlasts lost connections and
/// hand-overs between the servers of a fleet.
///
/// The transport calls [`handle`](ClientApp::handle) for everything that arrives, then
/// [`update`](ClientApp::update), and then drains [`poll`](ClientApp::poll). It does so again no
/// later than [`next_wake`](ClientApp::next_wake). Between those calls, a window calls
/// [`apply`](Self::apply) and [`take_frame`](Self::take_frame) at any rate. A bot or a test may use
/// the finer methods instead.
///
/// Inputs are sent on the client's own clock, whether or not frames are taken. There is a round only
/// in [`Stage::Loading`] and [`Stage::Round`]. When the link is lost, the stage stays as it is until
/// the client has reconnected or given up. [`Stage::Closed`] is final.
#[derive(Default)]
pub struct Client {
    state: ClientState,
    round: Option<AnyRound>,
    password: Option<String>,
    /// The request that puts the player back in their party after a reconnect or a hand-over. A
    /// server that has restarted, or another server, does not know of that party.
    party_to_rejoin: Option<PartyRequest>,
    /// What the player was handed over to do. It is requested once they are in the new server's camp.
    hand_over_purpose: Option<Purpose>,
    kept_content: KeptContent,
    maps: SharedMaps,
    requests: RequestQueue,
    home_queue: HomeQueue,
    reconnector: Reconnector,
    last_snapshot_at: Duration,
    /// When the player's movement last had to wait for the link.
    last_held_at: Option<Duration>,
    path: PathState,
    closed_port: ClosedPortDetector,
    switches: Switches,
    refusal: Option<String>,
    announcements: VecDeque<String>,
    snapshot_stats: VecDeque<SnapshotStats>,
    outbox: VecDeque<ClientAction>,
    /// The latest time that a caller has passed in. An input that `poll` returns is stamped with
    /// it.
    now: Duration,
    recording: Option<Recording>,
    /// The timestamps of datagrams that have yet to fill a batch.
    stamps: Stamps,
    /// Whether the host records, and so wants to be sent those timestamps.
    host_wants_stamps: bool,
}

impl Client {
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the password to send if the server asks for one.
    pub fn with_password(self, password: Option<String>) -> Self {
        Self { password, ..self }
    }

    /// Sets the content that was cached from earlier connections, most recently used first.
    pub fn with_kept_content(self, packed: Vec<PackedContent>) -> Self {
        Self { kept_content: KeptContent::new(packed), ..self }
    }

    /// Makes this client use a cache of maps that other clients use too.
    pub fn share_maps(&mut self, maps: &SharedMaps) {
        self.maps = maps.clone();
    }

    pub fn apply(&mut self, now: Duration, intents: Intents) {
        let Intents { controls, requests, switches, mute, answers_invitation } = intents;
        if let Some((id, name)) = mute {
            self.state.social.toggle_mute(id, name);
        }
        if answers_invitation {
            self.state.social.invitation = None;
        }
        for request in requests {
            self.request(request);
        }
        if let Some(switches) = switches {
            self.set_switches(switches);
        }
        if let Some(controls) = controls {
            self.set_controls(now, controls);
        }
    }

    /// Returns what to show at `now`, with everything that has happened since the last call.
    pub fn take_frame(&mut self, now: Duration) -> ClientFrame {
        ClientFrame {
            refusal: self.refusal.take(),
            announcements: self.announcements.drain(..).collect(),
            snapshot_stats: self.snapshot_stats.drain(..).collect(),
            ..self.frame_for(FrameConsumer::Window, now)
        }
    }

    /// Sets the controls from `now` on. Their counts of presses need not restart with each round.
    pub fn set_controls(&mut self, now: Duration, input: Input) {
        self.advance_clock(now);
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

    /// The round in progress, if it is of the mode `M`.
    pub fn round<M: ListedMode>(&self) -> Option<&M> {
        Some(&M::round(self.round.as_ref()?)?.mode)
    }

    /// What to draw at `now`. This runs no ticks, so call `set_controls` or `update` first.
    pub fn scene<M: ListedMode>(&self, now: Duration) -> Option<M::Scene> {
        M::round(self.round.as_ref()?)?.scene(now)
    }

    /// The sight of the newest snapshot, with the player's own state as predicted.
    pub fn sight<M: ListedMode>(&self) -> Option<<M::Game as Synced>::Sight> {
        M::round(self.round.as_ref()?)?.sight()
    }

    /// Returns the round's events since the last call or frame.
    pub fn take_events<M: ListedMode>(&mut self) -> Vec<M::Event> {
        match self.round.as_mut().and_then(M::round_mut) {
            Some(round) => std::mem::take(&mut round.events),
            None => Vec::new(),
        }
    }

    /// Returns the netcode's status for a frame drawn at `now`, such as whether the frame is held.
    pub fn frame_status(&self, now: Duration) -> Option<FrameStatus> {
        let status = self.any_round()?.status(now)?;
        Some(FrameStatus { held: status.held || self.is_cut_off(), ..status })
    }

    /// The newest tick that the client has predicted to its end.
    pub fn predicted_tick(&self) -> Option<Tick> {
        self.any_round()?.predicted_tick()
    }

    /// The tick and the view of the newest snapshot.
    pub fn newest_view(&self) -> Option<(Tick, &View)> {
        self.any_round()?.newest_view()
    }

    /// Whether the server or a traveller's home has yet to answer, or the server cannot be reached.
    pub fn is_waiting(&self) -> bool {
        !self.requests.is_idle() || self.home_queue.is_busy() || self.is_cut_off()
    }

    /// Whether the connection has ended, and the client is dialling again.
    pub fn is_cut_off(&self) -> bool {
        self.reconnector.is_cut_off()
    }

    /// How many times the client has recovered from a lost connection.
    pub fn reconnects(&self) -> u32 {
        self.reconnector.reconnects()
    }

    /// Returns why the last refused request was refused, in words for the player.
    pub fn take_refusal(&mut self) -> Option<String> {
        self.refusal.take()
    }

    /// Returns the oldest announcement from the host or the server, which is plain text.
    pub fn take_announcement(&mut self) -> Option<String> {
        self.announcements.pop_front()
    }

    /// Returns one entry for each snapshot since the last call or frame.
    pub fn take_snapshot_stats(&mut self) -> impl Iterator<Item = SnapshotStats> {
        self.snapshot_stats.drain(..)
    }

    /// A frame with the round's events that `consumer` has not had yet.
    fn frame_for(&mut self, consumer: FrameConsumer, now: Duration) -> ClientFrame {
        let was_just_held = self.last_held_at.is_some_and(|at| now < at + STALL_SIGN_LINGER);
        ClientFrame {
            is_waiting: self.is_waiting(),
            reconnecting: self.reconnector.time_left(now),
            is_stalled: self.state.stage == Stage::Round && was_just_held,
            status: self.frame_status(now),
            aim: self.any_round().map_or(Angle::default(), DynRound::aim),
            path: self.path,
            switches: self.switches,
            round: self.round.as_mut().map(|round| round.take_frame(consumer, now)),
            ..ClientFrame::new(now, self.state.clone())
        }
    }

    /// Call this before anything changes at `now`, so that the recording's earlier frames do not show
    /// that change.
    fn advance_clock(&mut self, now: Duration) {
        self.now = now;
        self.record_due_frames(now);
    }

    fn any_round(&self) -> Option<&dyn DynRound> {
        Some(self.round.as_ref()?.get())
    }

    fn any_round_mut(&mut self) -> Option<&mut dyn DynRound> {
        Some(self.round.as_mut()?.get_mut())
    }

    /// The round, unless it belongs to a connection that was lost.
    fn connected_round(&mut self) -> Option<&mut dyn DynRound> {
        if self.is_cut_off() { None } else { self.any_round_mut() }
    }

    /// Gives the round the network path's measurements, and the switches with which a tester turns
    /// parts of the netcode off.
    fn configure_round(&mut self) {
        if let Some(round) = &mut self.round {
            round.get_mut().configure(self.path, self.switches);
        }
    }

    fn announce(&mut self, text: String) {
        push_bounded(&mut self.announcements, MAX_UNCOLLECTED, text);
    }

    /// Moves to a stage that the server has put the player in. This ends any round and any outage.
    fn enter(&mut self, stage: Stage) {
        self.end_recorded_round(&stage);
        self.state.stage = stage;
        self.round = None;
        self.state.is_following = false;
        self.reconnector.on_placed();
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

    /// An error is the reason for closing the connection.
    fn on_message(&mut self, now: Duration, message: &[u8]) -> Result<(), String> {
        let reply = Reply::decode(message).map_err(|error| error.to_string())?;
        self.on_reply(now, reply)
    }

    /// An error is the reason for closing the connection.
    fn on_snapshot(&mut self, now: Duration, datagram: &[u8]) -> Result<(), String> {
        if self.is_cut_off() {
            return Ok(());
        }
        self.last_snapshot_at = now;
        self.stamp_snapshot(now, datagram);
        let Some(round) = self.any_round_mut() else { return Ok(()) };
        let stats = (round.receive(now, datagram))
            .map_err(|error| format!("The server sent a snapshot that cannot be read: {error}."))?;
        if round.predicted_tick().is_none() {
            // The datagram was a stray from an earlier round.
            return Ok(());
        }
        if let Some(stats) = stats {
            push_bounded(&mut self.snapshot_stats, MAX_UNCOLLECTED, stats);
        }
        if let Some(recording) = &mut self.recording {
            recording.on_snapshot(now, stats);
        }
        if self.state.stage == Stage::Loading {
            self.state.stage = Stage::Round;
            self.configure_round();
        }
        Ok(())
    }

    fn on_closed(&mut self, now: Duration, reason: &str, kind: CloseKind) {
        let was_logged_in = self.state.welcome.is_some() && !self.is_cut_off();
        let has_seat =
            (self.round.is_some() && !self.state.is_following) || self.state.stage == Stage::Saving;
        let will_redial = self.reconnector.on_closed(now, reason, kind, has_seat);
        if !will_redial {
            self.end_session(reason.to_owned());
            return;
        }
        if was_logged_in && kind != CloseKind::Lost {
            self.announce(reason.to_owned());
        }
        self.forget_requests();
        if let Some(round) = self.any_round_mut() {
            round.release_controls(now);
        }
    }

    /// A server inside a player's game never restarts, so the client does not try to reconnect.
    fn on_hosts_port_closed(&mut self) {
        self.end_session(HOST_ENDED.to_owned());
        // If that server is running after all, it must keep the player's seat.
        let reason = "the server's port was closed".to_owned();
        self.outbox.push_back(ClientAction::Close { reason, may_return: true });
    }

    /// Drops what was queued for a connection that has ended, or that is being left.
    fn forget_requests(&mut self) {
        self.requests = RequestQueue::default();
        self.home_queue.forget_connection();
        self.host_wants_stamps = false;
        self.outbox.clear();
    }

    fn end_session(&mut self, reason: String) {
        self.reconnector.stop();
        self.enter(Stage::Closed(reason));
        self.forget_requests();
    }

    /// Ends the session, and closes the connection with the same reason.
    fn close(&mut self, reason: String) {
        self.end_session(reason.clone());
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
        self.advance_clock(now);
        if self.closed_port.observe(now, event) && self.state.is_hosted_by_player {
            self.on_hosts_port_closed();
            return;
        }
        let mut outcome = Ok(());
        match event {
            ClientEvent::Connected(_) => self.on_connected(now),
            ClientEvent::Message(message) if self.home_queue.is_busy() => {
                if !self.home_queue.hold_reply(message) {
                    outcome =
                        Err("Your solo saves cannot be written. Is the disk full?".to_owned());
                }
            }
            ClientEvent::Message(message) => outcome = self.on_message(now, message),
            ClientEvent::Datagram(datagram) => outcome = self.on_snapshot(now, datagram),
            ClientEvent::Path(path) => {
                self.path = path;
                self.configure_round();
            }
            ClientEvent::PortRefused => {}
            ClientEvent::Closed { reason, kind } => self.on_closed(now, reason, kind),
        }
        if let Err(reason) = outcome {
            self.close(reason);
        }
    }

    fn update(&mut self, now: Duration) {
        self.advance_clock(now);
        match self.reconnector.poll(now, self.path.round_trip) {
            Some(Redial::Dial(dial)) => {
                self.forget_requests();
                self.outbox.push_back(dial);
            }
            Some(Redial::GiveUp(reason)) => self.close(reason),
            None => {}
        }
        if let Err(reason) = self.poll_home(now) {
            self.close(reason);
        }
        self.requests.update(now);
        if let Some(round) = self.any_round_mut() {
            round.update(now);
        }
        if self.frame_status(now).is_some_and(|status| status.held) {
            self.last_held_at = Some(now);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        if let Some(action) = self.outbox.pop_front() {
            return Some(action);
        }
        if let Some(request) = self.requests.poll() {
            return Some(ClientAction::Message(request.encode()));
        }
        let input = self.connected_round()?.poll_datagram()?;
        self.stamp_input(&input);
        Some(ClientAction::Datagram(input))
    }

    fn next_wake(&self) -> Option<Duration> {
        let redial_or_tick = self.reconnector.next_wake().or_else(|| self.any_round()?.next_wake());
        let home = self.home_queue.next_wake(self.now);
        [redial_or_tick, self.requests.next_wake(), home].into_iter().flatten().min()
    }
}
