//! The client's state, and how the server's replies change it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{ClientApp, Incoming, MAX_REQUEST_BYTES, Outgoing};
use gloam_netcode::{Reading, Switches, Tick, View};
use gloam_protocol::{Camp, Extraction, Message, QueueStatus, Reply, Request, VERSION, hello};
use gloam_rules::extraction::{Notice, Sight};
use gloam_rules::taming::{CharacterSummary, Content, Profile, Rules, RunReport};
use gloam_rules::{Input, Map, Tuning};

use crate::live::AnyLive;
use crate::run::{Run, Scene};

/// Readings and notices that nobody collects are dropped, oldest first, past this.
const MAX_UNCOLLECTED: usize = 1024;

/// Where the player is.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stage {
    #[default]
    Connecting,
    Characters,
    Camp,
    Queue(QueueStatus),
    /// A round was announced, and its first snapshot is on the way.
    Loading,
    Round,
    /// The run is over, and the server has not confirmed its result yet.
    Saving,
    Results(Box<RunReport>),
    /// The connection is over, for this reason.
    Closed(String),
}

#[derive(Default)]
pub struct Client {
    pub(crate) stage: Stage,
    pub(crate) camp: Option<Box<Camp>>,
    pub(crate) refusal: Option<String>,
    rulebook: Option<(Arc<Tuning>, Arc<Content>)>,
    characters: Vec<CharacterSummary>,
    run: Option<Run>,
    /// The controls when the round began, since presses are counted from there.
    first_controls: Option<Input>,
    unanswered_requests: u32,
    round_trip: Duration,
    switches: Switches,
    readings: VecDeque<Reading>,
    notices: VecDeque<Notice>,
    outbox: VecDeque<Outgoing>,
}

impl Client {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The server's numbers. These and the content are known from the welcome on.
    pub fn tuning(&self) -> Option<&Arc<Tuning>> {
        self.rulebook.as_ref().map(|(tuning, _)| tuning)
    }

    pub fn content(&self) -> Option<&Arc<Content>> {
        self.rulebook.as_ref().map(|(_, content)| content)
    }

    pub fn rules(&self) -> Option<Rules<'_>> {
        self.rulebook.as_ref().map(|(tuning, content)| Rules::new(tuning, content))
    }

    pub fn characters(&self) -> &[CharacterSummary] {
        &self.characters
    }

    pub fn character_name(&self) -> Option<&str> {
        self.camp.as_ref().map(|camp| camp.name.as_str())
    }

    /// As the server last saved it.
    pub fn profile(&self) -> Option<&Profile> {
        self.camp.as_ref().map(|camp| &camp.profile)
    }

    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// Whether the server has yet to answer a request.
    pub fn is_waiting(&self) -> bool {
        self.unanswered_requests > 0
    }

    /// Why a request was refused, in plain words.
    pub fn take_refusal(&mut self) -> Option<String> {
        self.refusal.take()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// One for each snapshot since the last call.
    pub fn take_readings(&mut self) -> impl Iterator<Item = Reading> {
        self.readings.drain(..)
    }

    pub fn switches(&self) -> Switches {
        self.switches
    }

    pub fn set_switches(&mut self, switches: Switches) {
        self.switches = switches;
        self.configure_round();
    }

    /// Takes the controls as they are from `now` on. Counts of presses may run on from round to
    /// round, and the view's lag is filled in here.
    pub fn set_controls(&mut self, now: Duration, input: Input) {
        if self.stage == Stage::Round {
            let first = *self.first_controls.get_or_insert(input);
            let primary_presses = input.primary_presses.wrapping_sub(first.primary_presses);
            if let Some(live) = self.live_mut() {
                live.set_controls(now, Input { primary_presses, ..input });
            }
        }
    }

    /// What to draw at `now`, in a round of Extraction.
    pub fn scene(&mut self, now: Duration) -> Option<Scene> {
        self.run.as_mut()?.scene(now)
    }

    /// The newest snapshot of a round of Extraction, with the player as predicted.
    pub fn sight(&self) -> Option<Sight> {
        self.run.as_ref()?.live.sight()
    }

    pub fn predicted_tick(&self) -> Option<Tick> {
        self.live()?.predicted_tick()
    }

    /// The newest snapshot, as it was decoded.
    pub fn newest_view(&self) -> Option<(Tick, &View)> {
        self.live()?.newest_view()
    }

    pub fn request(&mut self, request: &Request) {
        let message = request.encode();
        if message.len() > MAX_REQUEST_BYTES {
            self.refusal = Some("That text is too long to send.".to_owned());
        } else if self.rulebook.is_some() && !matches!(self.stage, Stage::Closed(_)) {
            self.unanswered_requests += 1;
            self.outbox.push_back(Outgoing::Message(message));
        }
    }

    fn live(&self) -> Option<&dyn AnyLive> {
        Some(&self.run.as_ref()?.live)
    }

    fn live_mut(&mut self) -> Option<&mut dyn AnyLive> {
        Some(&mut self.run.as_mut()?.live)
    }

    fn configure_round(&mut self) {
        let (round_trip, switches) = (self.round_trip, self.switches);
        if let Some(live) = self.live_mut() {
            live.configure(round_trip, switches);
        }
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.run = None;
        self.first_controls = None;
    }

    /// An error is a reason to close the connection.
    fn on_reply(&mut self, reply: Reply) -> Result<(), String> {
        match reply {
            Reply::Welcome { tuning, content } => {
                tuning
                    .validate()
                    .map_err(|error| format!("The server's tuning is invalid: {error}"))?;
                content
                    .validate()
                    .map_err(|error| format!("The server's content is invalid: {error}"))?;
                self.rulebook = Some((tuning, content));
            }
            Reply::Done => self.unanswered_requests = self.unanswered_requests.saturating_sub(1),
            Reply::Refused { reason } => {
                self.refusal = Some(reason);
                return self.on_reply(Reply::Done);
            }
            Reply::Characters(characters) => {
                (self.characters, self.camp) = (characters, None);
                self.enter(Stage::Characters);
            }
            Reply::Camp(camp) => {
                self.enter(
                    camp.unseen_report.clone().map(Box::new).map_or(Stage::Camp, Stage::Results),
                );
                self.camp = Some(camp);
            }
            Reply::Queued(status) => self.enter(Stage::Queue(status)),
            Reply::ExtractionBegins { start_tick, briefing, roster } => {
                let (tuning, content) =
                    self.rulebook.clone().ok_or("The server began a round before its welcome.")?;
                let map = Arc::new(Map::generate(briefing.terrain_seed, &tuning));
                let game = Extraction { map, tuning, content };
                self.enter(Stage::Loading);
                self.notices.clear();
                self.run = Some(Run::new(game, Tick(start_tick), briefing, roster));
                self.configure_round();
            }
            Reply::Notice(notice) => {
                if let Some(run) = &mut self.run {
                    run.note(&notice);
                    push_uncollected(&mut self.notices, notice);
                }
            }
            Reply::RunOver => self.enter(Stage::Saving),
        }
        Ok(())
    }

    fn on_snapshot(&mut self, now: Duration, datagram: &[u8]) -> Result<(), String> {
        let Some(live) = self.live_mut() else { return Ok(()) };
        let reading = (live.receive(now, datagram))
            .map_err(|error| format!("The server sent a snapshot that cannot be read: {error}."))?;
        let joined = live.predicted_tick().is_some();
        if let Some(reading) = reading {
            push_uncollected(&mut self.readings, reading);
        }
        if joined && self.stage == Stage::Loading {
            self.stage = Stage::Round;
            self.configure_round();
        }
        Ok(())
    }

    fn end(&mut self, reason: String) {
        self.enter(Stage::Closed(reason));
        self.unanswered_requests = 0;
    }
}

impl ClientApp for Client {
    fn handle(&mut self, now: Duration, event: Incoming<'_>) {
        if matches!(self.stage, Stage::Closed(_)) {
            return;
        }
        let handled = match event {
            Incoming::Connected(_) => {
                self.outbox.push_back(Outgoing::Message(hello(VERSION)));
                Ok(())
            }
            Incoming::Message(bytes) => Reply::decode(bytes)
                .map_err(|error| error.to_string())
                .and_then(|reply| self.on_reply(reply)),
            Incoming::Datagram(bytes) => self.on_snapshot(now, bytes),
            Incoming::RoundTrip(round_trip) => {
                self.round_trip = round_trip;
                self.configure_round();
                Ok(())
            }
            Incoming::Address(_) => Ok(()),
            Incoming::Closed { reason, .. } => return self.end(reason.to_owned()),
        };
        if let Err(reason) = handled {
            self.end(reason.clone());
            self.outbox.push_back(Outgoing::Close { reason });
        }
    }

    fn update(&mut self, now: Duration) {
        if let Some(live) = self.live_mut() {
            live.update(now);
        }
    }

    fn poll(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front().or_else(|| self.live_mut()?.poll_datagram().map(Outgoing::Datagram))
    }

    fn next_wake(&self) -> Option<Duration> {
        self.live()?.next_wake()
    }
}

fn push_uncollected<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_UNCOLLECTED {
        queue.pop_front();
    }
    queue.push_back(item);
}
