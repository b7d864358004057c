//! Plays a round of Extraction directly on the rules, and notes what each run was like.

use std::collections::BTreeSet;
use std::sync::Arc;

use gloam_rules::extraction::{Event, Notice, Round, Sight, ThingKind};
use gloam_rules::taming::{Content, Expedition, Profile, Rules, RunReport, end_run};
use gloam_rules::{Input, MAX_SEATS, Map, Seat, SeededRng, Tuning};
use rand::RngExt;

use crate::newcomer::{Newcomer, is_on_screen};
use gloam_bots::{Bot, Observation, party_leader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayStyle {
    /// The bot that fills a server's rooms.
    Hunter,
    Newcomer,
    /// A newcomer who stands still until a portal opens.
    Hider,
    /// A hunter who leaves the round as soon as a catch is safe in the vault.
    Quitter,
}

enum Controller {
    Bot(Bot),
    Newcomer(Newcomer),
}

#[derive(Default)]
pub struct RunLog {
    pub ticks: u32,
    pub wild_fights: u32,
    pub shared_fights: u32,
    pub duels: u32,
    pub chests: u32,
    pub refused_actions: u32,
    /// The players from other parties who have been on screen.
    pub met: BTreeSet<Seat>,
    /// The longest time before the storm with no fight, chest, landmark or meeting.
    pub longest_lull_ticks: u32,
    lull_ticks: u32,
    pub report: Option<RunReport>,
}

#[derive(Clone)]
pub struct Simulator {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

impl Simulator {
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning: tuning.into(), content: Content::built_in().into() }
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }

    /// Plays until the runs of the first `awaited` seats have ended. The first seats have `styles`,
    /// and come alone. Hunters fill the other seats, half of them in pairs.
    pub fn play(
        &self,
        styles: &[PlayStyle],
        awaited: usize,
        profiles: &mut [Profile; MAX_SEATS],
        rng: &mut SeededRng,
    ) -> [RunLog; MAX_SEATS] {
        let Self { tuning, content } = self;
        let rules = self.rules();
        let alone = styles.len();
        let style = |seat: usize| styles.get(seat).copied().unwrap_or(PlayStyle::Hunter);
        let mut controllers: [_; MAX_SEATS] = std::array::from_fn(|seat| match style(seat) {
            PlayStyle::Hunter | PlayStyle::Quitter => Controller::Bot(Bot::new(rng.random())),
            other => Controller::Newcomer(Newcomer::new(rng.random(), other == PlayStyle::Hider)),
        });
        let map = Arc::new(Map::generate(rng.random(), tuning));
        let leader = |seat: usize| {
            seat.checked_sub(alone).map_or(seat, |hunter| alone + party_leader(hunter))
        };
        let entrant =
            |(seat, profile)| (Seat(leader(seat) as u8), Expedition::begin(profile, rules));
        let entrants = profiles.iter().enumerate().map(entrant).collect();
        let mut round = Round::with_parties(
            map.clone(),
            tuning.clone(),
            content.clone(),
            rng.random(),
            entrants,
        );

        let mut inputs = [Input::default(); MAX_SEATS];
        let mut sight = Sight::default();
        let mut logs = <[RunLog; MAX_SEATS]>::default();
        while logs[..awaited].iter().any(|log| log.report.is_none()) {
            for ((seat, controller), log) in round.seats().zip(&mut controllers).zip(&mut logs) {
                if round.outcome(seat).is_some() {
                    continue;
                }
                round.fill_sight(seat, &mut sight);
                log.note_sight(&sight, tuning);
                let briefing = &round.briefing(seat);
                let observation =
                    Observation { map: &map, tuning, content, briefing, sight: &sight };
                let action;
                (inputs[seat.index()], action) = match controller {
                    Controller::Bot(bot) => (bot.steer(&observation), bot.act(&observation)),
                    Controller::Newcomer(newcomer) => {
                        (newcomer.steer(&observation), newcomer.act())
                    }
                };
                log.refused_actions +=
                    u32::from(action.is_some_and(|action| round.act(seat, action).is_err()));
            }
            round.tick(&inputs);
            for event in Vec::from_iter(round.drain_events()) {
                match event {
                    Event::Notice { seat, notice } => {
                        logs[seat.index()].note(&notice);
                        match &mut controllers[seat.index()] {
                            Controller::Bot(bot) => bot.notice(&notice),
                            Controller::Newcomer(newcomer) => newcomer.notice(&notice),
                        }
                        if style(seat.index()) == PlayStyle::Quitter && is_catch(&notice) {
                            round.leave(seat);
                        }
                    }
                    Event::RunEnded { seat, end, expedition } => {
                        let profile = &mut profiles[seat.index()];
                        logs[seat.index()].report =
                            Some(end_run(profile, &expedition, end, rules, rng));
                    }
                }
            }
        }
        logs
    }
}

fn is_catch(notice: &Notice) -> bool {
    use gloam_rules::taming::Happening::Caught;
    matches!(notice, Notice::Fight(view) if view.log.iter().any(|entry| matches!(entry.happening, Caught(_))))
}

impl RunLog {
    fn note_sight(&mut self, sight: &Sight, tuning: &Tuning) {
        let eye = sight.runner.body.position;
        let known = self.met.len();
        let on_screen = sight.things.iter().filter(|thing| is_on_screen(thing, eye));
        self.met.extend(on_screen.filter_map(|thing| match thing.kind {
            ThingKind::Player { seat, friend_health_pct: None, .. } => Some(seat),
            _ => None,
        }));
        self.ticks += 1;
        self.lull_ticks =
            if sight.runner.held || self.met.len() > known { 0 } else { self.lull_ticks + 1 };
        if sight.elapsed_ticks < tuning.round.zone_start_ticks {
            self.longest_lull_ticks = self.longest_lull_ticks.max(self.lull_ticks);
        }
    }

    fn note(&mut self, notice: &Notice) {
        match notice {
            Notice::Fight(view) if view.outcome.is_some() && view.duel => self.duels += 1,
            Notice::Fight(view) if view.outcome.is_some() => {
                self.wild_fights += 1;
                self.shared_fights += u32::from(view.ally.is_some());
            }
            Notice::Chest { taken: true, .. } => {
                self.chests += 1;
                self.lull_ticks = 0;
            }
            Notice::Visited(_) => self.lull_ticks = 0,
            _ => {}
        }
    }
}
