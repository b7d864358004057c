//! Plays a round of Extraction directly on the rules, and notes what each run was like.

use std::sync::Arc;

use gloam_bots::{Bot, Filler, Observation, Personality, party_leader};
use gloam_rules::extraction::{Action, Event, Notice, Round, Sight};
use gloam_rules::taming::{Content, Expedition, Profile, Rules, end_run};
use gloam_rules::{Input, MAX_SEATS, Map, Seat, SeededRng, Tuning};
use rand::RngExt;

use crate::newcomer::Newcomer;
use crate::run_log::RunLog;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayStyle {
    /// The bot that fills a server's rooms.
    Hunter,
    Newcomer,
    /// A newcomer who stands still until a portal opens.
    Hider,
    /// A hunter who leaves the round as soon as it has made a catch.
    Quitter,
    /// The same bot with a chosen personality, which knows the species that its character lacks.
    Collector(Personality),
}

enum Controller {
    Bot(Box<Bot>),
    Newcomer(Box<Newcomer>),
}

/// A player who comes alone, as a person would.
pub struct Person {
    pub style: PlayStyle,
    pub profile: Profile,
}

struct Seated {
    controller: Controller,
    quits: bool,
    /// The first seat of the player's party.
    party: Seat,
    profile: Profile,
    expedition: Expedition,
}

pub struct Simulator {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

impl Simulator {
    pub fn new(tuning: Tuning, content: Content) -> Self {
        Self { tuning: tuning.into(), content: content.into() }
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }

    /// Plays until the people's runs have ended, applies those to their profiles, and returns their
    /// logs. Bots fill the other seats as they do on a server. With no people, it returns the logs
    /// of 16 bots with starters.
    pub fn play(&self, people: &mut [Person], rng: &mut SeededRng) -> Vec<RunLog> {
        let Self { tuning, content } = self;
        let rules = self.rules();
        let mut players = self.seat(people, rng);
        let has_newcomer = people.iter().any(|person| person.profile.journal.is_newcomer(rules));
        let cave = content.roll_cave(tuning, has_newcomer, rng);
        let map = Arc::new(Map::with_character(rng.random(), cave, tuning, content));
        let entrants = players.iter().map(|player| (player.party, player.expedition.clone()));
        let mut round = Round::with_parties(
            map.clone(),
            tuning.clone(),
            content.clone(),
            rng.random(),
            entrants.collect(),
        );

        let logged_seats = if people.is_empty() { MAX_SEATS } else { people.len() };
        let mut logs = Vec::from_iter((0..logged_seats).map(|_| RunLog::default()));
        let mut inputs = [Input::default(); MAX_SEATS];
        let mut sight = Sight::default();
        while logs.iter().any(|log| log.report.is_none()) {
            for event in Vec::from_iter(round.drain_events()) {
                match event {
                    Event::Notice { seat, notice } => {
                        let player = &mut players[seat.index()];
                        player.controller.notice(&notice);
                        if player.quits && is_catch(&notice) {
                            round.leave(seat);
                        }
                        if let Some(log) = logs.get_mut(seat.index()) {
                            log.note(&notice);
                        }
                    }
                    Event::RunEnded { seat, end, expedition } => {
                        if let Some(log) = logs.get_mut(seat.index()) {
                            let profile = &mut players[seat.index()].profile;
                            log.report = Some(end_run(profile, &expedition, end, rules, rng));
                        }
                    }
                }
            }
            for (seat, player) in round.seats().zip(&mut players) {
                if round.outcome(seat).is_some() {
                    continue;
                }
                let mut log = logs.get_mut(seat.index());
                let (input, action) = match &mut player.controller {
                    Controller::Bot(bot) if log.is_none() && round.is_held(seat) => {
                        bot.stand_held()
                    }
                    controller => {
                        round.fill_sight(seat, &mut sight);
                        if let Some(log) = &mut log {
                            log.note_sight(&sight, tuning);
                        }
                        let briefing = &round.briefing(seat);
                        controller.play(&Observation {
                            map: &map,
                            tuning,
                            content,
                            briefing,
                            sight: &sight,
                        })
                    }
                };
                inputs[seat.index()] = input;
                let is_refused = action.is_some_and(|action| round.act(seat, action).is_err());
                if let Some(log) = log {
                    log.refused_actions += u32::from(is_refused);
                }
            }
            round.tick(&inputs);
        }
        for (person, player) in people.iter_mut().zip(players) {
            person.profile = player.profile;
        }
        logs
    }

    fn seat(&self, people: &[Person], rng: &mut SeededRng) -> Vec<Seated> {
        let mut players = Vec::new();
        for (seat, Person { style, profile }) in (0..).map(Seat).zip(people) {
            players.push(Seated {
                controller: Controller::new(*style, profile, &self.content, rng.random()),
                quits: *style == PlayStyle::Quitter,
                party: seat,
                profile: profile.clone(),
                expedition: Expedition::begin(profile, self.rules()),
            });
        }
        let mut levels = people.iter().map(|person| person.profile.team_level()).cycle();
        for number in 0..MAX_SEATS - people.len() {
            let is_rival = Filler::rival_index(number, &self.tuning).is_some();
            let make = if is_rival { Filler::rival } else { Filler::new };
            let Filler { bot, profile, expedition } =
                make(levels.next().unwrap_or(1), &self.tuning, &self.content, rng);
            players.push(Seated {
                controller: Controller::Bot(Box::new(bot)),
                quits: false,
                party: Seat((people.len() + party_leader(number)) as u8),
                profile,
                expedition,
            });
        }
        players
    }
}

impl Controller {
    fn new(style: PlayStyle, profile: &Profile, content: &Content, seed: u64) -> Self {
        match style {
            PlayStyle::Hunter | PlayStyle::Quitter => Self::Bot(Box::new(Bot::new(seed))),
            PlayStyle::Collector(personality) => {
                let mut bot = Bot::with_personality(seed, personality);
                bot.recall_bestiary(profile, content);
                Self::Bot(Box::new(bot))
            }
            PlayStyle::Newcomer | PlayStyle::Hider => {
                Self::Newcomer(Box::new(Newcomer::new(seed, style == PlayStyle::Hider)))
            }
        }
    }

    fn notice(&mut self, notice: &Notice) {
        match self {
            Self::Bot(bot) => bot.notice(notice),
            Self::Newcomer(newcomer) => newcomer.notice(notice),
        }
    }

    fn play(&mut self, observation: &Observation) -> (Input, Option<Action>) {
        match self {
            Self::Bot(bot) => (bot.steer(observation), bot.act(observation)),
            Self::Newcomer(newcomer) => (newcomer.steer(observation), newcomer.act()),
        }
    }
}

fn is_catch(notice: &Notice) -> bool {
    use gloam_rules::taming::Happening::Caught;
    matches!(notice, Notice::Fight(view) if view.log.iter().any(|entry| matches!(entry.happening, Caught(_))))
}
