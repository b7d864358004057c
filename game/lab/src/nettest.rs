//! The scenarios of `nettest`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use gloam_bots::{Dodging, party_leader};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_replay::Recorder;
use gloam_rules::{MAX_SEATS, TICK_HZ, Tuning, seeded};
use gloam_server::Config;
use rand::Rng;

use crate::links::Links;
use crate::meter::WARM_UP;
use crate::party_plan::PartyPlan;
use crate::player::Player;
use crate::report::{Report, RunLabel};
use crate::sim::Sim;
use crate::tally::Tally;

/// How long the queue waits for a client that is slow to connect.
const COUNTDOWN: Duration = Duration::from_secs(20);
/// After a round's clock runs out, its results still have to arrive.
const RESULTS_GRACE_S: u32 = 30;
const DEFAULT_SECONDS: u32 = 60;
/// The most points in a plot. Longer runs put several seconds in each point.
pub(crate) const MAX_POINTS: u32 = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    /// One player who walks, sprints and turns in an empty cave.
    Roam,
    /// 16 such players in one hall, with 4 chasers and 8 still things.
    Crowd,
    /// 16 bots in a whole round of Extraction, half of them in pairs.
    Round,
    /// 16 bots in Robot Destruction.
    Robots,
}

impl Scenario {
    pub const ALL: [Self; 4] = [Self::Roam, Self::Crowd, Self::Round, Self::Robots];

    pub fn key(self) -> &'static str {
        match self {
            Self::Roam => "roam",
            Self::Crowd => "crowd",
            Self::Round => "round",
            Self::Robots => "robots",
        }
    }

    pub fn mode(self) -> Mode {
        if self == Self::Robots { Mode::Robots } else { Mode::Extraction }
    }

    pub fn clients(self) -> usize {
        if self == Self::Roam { 1 } else { MAX_SEATS }
    }

    /// Builds the scenario's server and clients, which are about to connect.
    pub fn sim(self, link: LinkSpec, seed: u64) -> Sim {
        self.tuned_sim(&link.into(), seed, Tuning::default(), None)
    }

    fn tuned_sim(self, links: &Links, seed: u64, tuning: Tuning, dodging: Option<Dodging>) -> Sim {
        let countdown = if self == Self::Roam { Duration::ZERO } else { COUNTDOWN };
        // A cave's character would make one run's figures differ from another's.
        let tuning = tuning.with_cave("plain");
        let config = Config { countdown, tuning: tuning.into(), ..Config::new(seed) };
        let mut sim = Sim::new(config).staged(move |round| match self {
            Self::Roam => {
                round.stage().roam();
            }
            Self::Crowd => {
                round.stage().crowd();
            }
            Self::Round | Self::Robots => {}
        });
        let mut seeds = seeded(seed);
        for index in 0..self.clients() {
            let name = format!("Bot {}", index + 1);
            let seed = seeds.next_u64();
            let player = match self {
                Self::Roam => Player::roamer(&name, seed),
                Self::Crowd => Player::crowder(&name, seed),
                Self::Round => Player::bot(&name, seed).in_party(party_of(index)).for_rounds(1),
                Self::Robots => Player::bot(&name, seed).in_mode(Mode::Robots).for_rounds(1),
            };
            sim.add(player.dodging(dodging), links.of(index));
        }
        sim
    }
}

fn party_of(client: usize) -> Option<PartyPlan> {
    let leader = party_leader(client);
    let size = (0..MAX_SEATS).filter(|&other| party_leader(other) == leader).count();
    Some(PartyPlan { code: leader.to_string().parse().ok()?, size }).filter(|_| size > 1)
}

impl FromStr for Scenario {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let known =
            Self::ALL.into_iter().find(|known| known.key().eq_ignore_ascii_case(typed.trim()));
        let names = Self::ALL.map(Self::key).join(", ");
        known.ok_or_else(|| format!("there is no scenario {typed:?}: choose one of {names}"))
    }
}

/// Everything that decides a run. It prints as the command that repeats it.
#[derive(Clone, Debug)]
pub struct Nettest {
    pub scenario: Scenario,
    pub links: Links,
    /// The length of the run from the start of the round. See [`Self::length_s`] for the default.
    pub seconds: Option<u32>,
    pub seed: u64,
    /// Whether the server judges a hit against what the attacker saw.
    pub compensates_lag: bool,
    /// How the bots of `robots` dodge, if they do.
    pub dodging: Option<Dodging>,
}

/// A run that has ended.
pub struct Trial {
    pub test: Nettest,
    pub report: Report,
    pub total: Tally,
    /// Consecutive stretches of the run, each with the second at which it ends.
    pub timeline: Vec<(u32, Tally)>,
    /// Why the figures do not cover every client, if they do not.
    pub failure: Option<String>,
}

impl Nettest {
    pub fn new(scenario: Scenario, links: Links, seconds: u32, seed: u64) -> Self {
        Self { scenario, links, seconds: Some(seconds), seed, compensates_lag: true, dodging: None }
    }

    /// The length of the run. The default is the whole round for `round`, or else the length of a
    /// replayed link, or else a minute.
    pub fn length_s(&self) -> u32 {
        let of_replay = self
            .links
            .replay_length()
            .map(|length| (length + WARM_UP).as_secs_f32().round() as u32);
        self.seconds.unwrap_or(match self.scenario {
            Scenario::Round => Tuning::default().round.length_ticks / TICK_HZ + RESULTS_GRACE_S,
            Scenario::Roam | Scenario::Crowd | Scenario::Robots => {
                of_replay.unwrap_or(DEFAULT_SECONDS)
            }
        })
    }

    pub fn run(self) -> Trial {
        self.run_recorded(None)
    }

    pub fn run_recorded(self, recorder: Option<&Recorder>) -> Trial {
        let mut tuning = Tuning::default();
        if !self.compensates_lag {
            tuning.view.max_rewind_ms = 0;
        }
        let mut sim = self.scenario.tuned_sim(&self.links, self.seed, tuning, self.dodging);
        let ids = Vec::from_iter(sim.net.client_ids());
        for (&id, recorder) in ids.iter().flat_map(|id| Some(id).zip(recorder)) {
            sim.client(id).record_to(recorder.blocking_sink());
        }
        let failure = (!sim.compare_screens().join_round()).then(|| {
            let reason = sim.players().find_map(Player::close_reason);
            format!("not every client got into the round: {}", reason.unwrap_or("it took too long"))
        });

        let seconds = self.length_s();
        let start = sim.net.now();
        let mut changes = self.links.changes.clone();
        let is_done = |player: &Player| {
            let finished = matches!(self.scenario, Scenario::Round | Scenario::Robots)
                && player.rounds_played() > 0;
            finished || player.close_reason().is_some()
        };
        let mut totals = vec![Tally::default(); self.scenario.clients()];
        let mut timeline = Vec::new();
        let mut elapsed_s = 0;
        let mut over = false;
        while !over {
            let step_s = seconds.div_ceil(MAX_POINTS).min(seconds - elapsed_s);
            elapsed_s += step_s;
            let step_end = Duration::from_secs(elapsed_s.into());
            while !over
                && let now = sim.net.now() - start
                && now < step_end
            {
                if let Some(link) = changes.take_due(now) {
                    let common = ids.iter().filter(|id| self.links.is_common(id.0));
                    common.for_each(|&id| sim.net.set_link(id, link.clone()));
                }
                let until = changes.next_at().map_or(step_end, |at| at.min(step_end));
                over = sim.run_until(until - now, |sim| sim.players().all(is_done));
            }
            over |= elapsed_s == seconds;
            if over {
                sim.finish();
            }
            let tallies = sim.take_tallies();
            totals.iter_mut().zip(&tallies).for_each(|(total, tally)| total.add(tally));
            timeline.push((elapsed_s, Tally::sum(&tallies)));
        }
        let report = Report {
            run: Some(RunLabel::new(self.scenario.key(), &self.links, self.seed, seconds)),
            ..Report::of_clients(&Vec::from_iter(totals.iter().zip(sim.players())))
        };
        Trial { test: self, report, total: Tally::sum(&totals), timeline, failure }
    }
}

impl fmt::Display for Nettest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, links, seconds, seed, compensates_lag, dodging } = self;
        let lag = shell_word(links.common.to_string());
        write!(formatter, "gloamrun nettest --scenario {} --lag {lag}", scenario.key())?;
        for own in &links.own {
            write!(formatter, " --lag-for {}", shell_word(format!("{}={}", own.client, own.link)))?;
        }
        for change in &links.changes.0 {
            write!(
                formatter,
                " --then {}",
                shell_word(format!("{}s={}", change.at.as_secs_f64(), change.link))
            )?;
        }
        seconds.map_or(Ok(()), |seconds| write!(formatter, " --seconds {seconds}"))?;
        dodging.map_or(Ok(()), |dodging| write!(formatter, " --dodge {}", dodging.key()))?;
        let flag = if *compensates_lag { "" } else { " --no-lag-compensation" };
        write!(formatter, " --seed {seed}{flag}")
    }
}

/// Quotes a word for the shell if it needs that, as a recording's path may.
pub(crate) fn shell_word(word: String) -> String {
    let is_plain =
        word.chars().all(|letter| letter.is_ascii_alphanumeric() || "%,-./=_".contains(letter));
    if is_plain { word } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
