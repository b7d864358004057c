//! The real client, with a bot or a script in place of a person.

use std::time::Duration;

use gloam_bots::{Bot, Dodging, Observation, Roamer, camp_action};
use gloam_client::robots::Impact;
use gloam_client::{Client, Raid, Run, Stage};
use gloam_netcode::Tick;
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};
use gloam_protocol::Mode;
use gloam_protocol::robots::MatchResult;
use gloam_rules::extraction::{Sight, ThingKind};
use gloam_rules::taming::RunEnd;
use gloam_rules::{SeededRng, Vec2, robots, seeded};
use rand::Rng;

use crate::hit_ledger::Hit;
use crate::party_plan::{PartyPlan, PingListener};
use crate::raid_pilot::RaidPilot;
use crate::screen::{FrameBatch, Screen};

/// The pause after a refusal, so that a player never repeats a request in a tight loop.
const RETRY: Duration = Duration::from_secs(1);

/// What a player does by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Manual,
    Still,
    Roaming,
    Crowding,
    Playing,
}

/// The bot that steers through one round.
enum Pilot {
    Roamer(Roamer),
    Bot(Box<Bot>),
}

pub struct Player {
    pub client: Client,
    screen: Screen,
    style: Style,
    name: String,
    mode: Mode,
    party: Option<PartyPlan>,
    dodging: Option<Dodging>,
    pings: PingListener,
    rounds_wanted: usize,
    dice: SeededRng,
    pilot: Option<Pilot>,
    raider: Option<Box<RaidPilot>>,
    steered_at: Option<Tick>,
    resting_until: Option<Duration>,
    in_run: bool,
    run_ends: Vec<RunEnd>,
    match_results: Vec<MatchResult>,
}

impl Player {
    /// A player that does only what a test tells its client to do.
    pub fn manual() -> Self {
        Self::new(Style::Manual, "", 0)
    }

    /// A player that gets itself into a round, and then leaves the controls to a test.
    pub fn still(name: &str) -> Self {
        Self::new(Style::Still, name, 0)
    }

    /// A player that walks, sprints and turns about twice a second.
    pub fn roamer(name: &str, seed: u64) -> Self {
        Self::new(Style::Roaming, name, seed)
    }

    /// A player that roams, but keeps near the middle of the players that it first sees.
    pub fn crowder(name: &str, seed: u64) -> Self {
        Self::new(Style::Crowding, name, seed)
    }

    /// A player that plays the whole game: it heals, buys, queues, fights, extracts and queues
    /// again.
    pub fn bot(name: &str, seed: u64) -> Self {
        Self::new(Style::Playing, name, seed)
    }

    fn new(style: Style, name: &str, seed: u64) -> Self {
        Self {
            client: Client::new(),
            screen: Screen::default(),
            style,
            name: name.to_owned(),
            mode: Mode::default(),
            party: None,
            dodging: None,
            pings: PingListener::default(),
            rounds_wanted: usize::MAX,
            dice: seeded(seed),
            pilot: None,
            raider: None,
            steered_at: None,
            resting_until: None,
            in_run: false,
            run_ends: Vec::new(),
            match_results: Vec::new(),
        }
    }

    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    pub fn in_party(self, party: Option<PartyPlan>) -> Self {
        Self { party, ..self }
    }

    pub fn dodging(self, dodging: Option<Dodging>) -> Self {
        Self { dodging, ..self }
    }

    pub fn with_password(self, password: Option<String>) -> Self {
        Self { client: self.client.with_password(password), ..self }
    }

    /// Makes the player stay on the results after this many rounds, instead of queueing again.
    pub fn for_rounds(self, rounds_wanted: usize) -> Self {
        Self { rounds_wanted, ..self }
    }

    /// How each of the player's runs on this connection ended.
    pub fn run_ends(&self) -> &[RunEnd] {
        &self.run_ends
    }

    pub fn match_results(&self) -> &[MatchResult] {
        &self.match_results
    }

    /// Runs and matches that have ended.
    pub fn rounds_played(&self) -> usize {
        self.run_ends.len() + self.match_results.len()
    }

    /// The bolts that have hit another player on this player's screen since the last call.
    pub(crate) fn take_screen_hits(&mut self) -> Vec<Hit> {
        let Some(shooter) = self.client.round::<Raid>().map(|raid| raid.seat) else {
            return Vec::new();
        };
        let as_hit = |impact: Impact| match impact.target?.kind {
            robots::ThingKind::Raider { seat, .. } => {
                Some(Hit { shooter, shot: impact.shot.number, victim: seat })
            }
            _ => None,
        };
        self.client.take_events::<Raid>().into_iter().filter_map(as_hit).collect()
    }

    /// How many sidesteps the player's bot has taken in this match.
    pub(crate) fn sidesteps(&self) -> u32 {
        self.raider.as_ref().map_or(0, |raider| raider.bot.sidesteps())
    }

    /// Makes the player keep whole frames from now on, and not only counts of them.
    pub(crate) fn keep_frames(&mut self) {
        self.screen.keeps_frames = true;
    }

    pub(crate) fn take_frame_batch(&mut self, now: Duration) -> FrameBatch {
        self.screen.draw_until(now, &self.client);
        std::mem::take(&mut self.screen.frame_batch)
    }

    pub fn was_welcomed(&self) -> bool {
        self.client.rules().is_some()
    }

    /// Why the player can no longer play, if that is so.
    pub fn close_reason(&self) -> Option<&str> {
        match self.client.stage() {
            Stage::Closed(reason) => Some(reason),
            Stage::Password { .. } if self.style == Style::Manual => None,
            Stage::Password { wrong: true } => Some("the password is wrong"),
            Stage::Password { wrong: false } => Some("the server needs a password"),
            _ => None,
        }
    }

    fn note_run_end(&mut self) {
        match *self.client.stage() {
            Stage::Loading | Stage::Round => {
                self.in_run = !self.client.is_following();
                return;
            }
            Stage::Saving => return,
            _ if !self.in_run => return,
            Stage::Results(ref report) => self.run_ends.push(report.end),
            Stage::MatchOver(ref result) => self.match_results.push(MatchResult::clone(result)),
            Stage::Closed(_) => self.run_ends.push(RunEnd::Disconnect),
            // The round was void.
            _ => {}
        }
        self.in_run = false;
        self.pilot = None;
        self.raider = None;
    }

    /// Takes the next step toward a round.
    fn use_menus(&mut self, now: Duration) {
        if let Some(refusal) = self.client.take_refusal() {
            tracing::debug!(self.name, refusal, "a request was refused");
            self.resting_until = Some(now + RETRY);
        }
        self.resting_until.take_if(|until| *until <= now);
        let satisfied = self.rounds_played() >= self.rounds_wanted;
        if satisfied || self.client.is_waiting() || self.resting_until.is_some() {
            return;
        }
        match self.client.stage() {
            Stage::Characters => self.client.play_as(&self.name),
            Stage::Results(_) | Stage::MatchOver(_) => self.client.dismiss_results(),
            Stage::Camp => {
                let known = self.client.profile().zip(self.client.rules());
                match known.and_then(|(profile, rules)| camp_action(profile, rules)) {
                    Some(action) => self.client.camp(action),
                    None => {
                        if self.party.as_mut().is_none_or(|plan| plan.is_met(&mut self.client)) {
                            self.client.queue(self.mode);
                        }
                    }
                }
            }
            _ => {}
        }
    }

    fn answer_pings(&mut self) {
        self.pings.listen(&mut self.client, |client, place| {
            match (&mut self.pilot, &mut self.raider) {
                (Some(Pilot::Bot(bot)), _) => {
                    client.round::<Run>().is_some_and(|run| bot.answer_ping(place, &run.map))
                }
                (_, Some(raider)) => client
                    .round::<Raid>()
                    .is_some_and(|raid| raider.bot.answer_ping(place, raid.arena.map())),
                _ => false,
            }
        });
    }

    fn raid(&mut self, now: Duration) {
        let raider = self.raider.get_or_insert_with(|| {
            Box::new(RaidPilot::joining(&mut self.client, self.dice.next_u64(), self.dodging))
        });
        raider.update(now, &mut self.client);
    }

    /// Sets the controls in Extraction, once a tick.
    fn steer(&mut self, now: Duration) -> Option<()> {
        let tick = self.client.predicted_tick()?;
        if self.steered_at.replace(tick) == Some(tick) {
            return None;
        }
        let sight = self.client.sight::<Run>()?;
        if self.pilot.is_none() {
            self.pilot = self.new_pilot(&sight);
        }
        let (input, action) = match self.pilot.as_mut()? {
            Pilot::Roamer(roamer) => (roamer.steer(sight.runner.body.position), None),
            Pilot::Bot(bot) => {
                for notice in self.client.take_events::<Run>() {
                    bot.notice(&notice);
                }
                let run = self.client.round::<Run>()?;
                let observation = Observation {
                    map: &run.map,
                    tuning: self.client.tuning()?,
                    content: self.client.content()?,
                    briefing: &run.briefing,
                    sight: &sight,
                };
                (bot.steer(&observation), bot.act(&observation))
            }
        };
        self.client.set_controls(now, input);
        self.client.act(action?);
        Some(())
    }

    fn new_pilot(&mut self, sight: &Sight) -> Option<Pilot> {
        let seed = self.dice.next_u64();
        match self.style {
            Style::Manual | Style::Still => None,
            Style::Roaming => Some(Pilot::Roamer(Roamer::new(seed))),
            Style::Crowding => Some(Pilot::Roamer(Roamer::new(seed).leashed_to(middle(sight)))),
            Style::Playing => Some(Pilot::Bot(Box::new(Bot::new(seed)))),
        }
    }
}

/// The mean position of the players in sight, this one included.
fn middle(sight: &Sight) -> Vec2 {
    let others = sight.things.iter().filter(|thing| matches!(thing.kind, ThingKind::Player { .. }));
    let (sum, count) = others.fold((sight.runner.body.position, 1), |(sum, count), other| {
        (sum + other.position, count + 1)
    });
    Vec2::new(sum.x / count, sum.y / count)
}

impl ClientApp for Player {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        self.screen.draw_until(now, &self.client);
        self.client.handle(now, event);
        self.note_run_end();
    }

    fn update(&mut self, now: Duration) {
        self.screen.draw_until(now, &self.client);
        self.client.update(now);
        self.note_run_end();
        if self.style != Style::Manual {
            self.use_menus(now);
            self.answer_pings();
            self.steer(now);
        }
        if self.style == Style::Playing && self.client.round::<Raid>().is_some() {
            self.raid(now);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.client.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.client.next_wake().into_iter().chain(self.resting_until).min()
    }
}
