//! A round of Extraction, with its bots.

use std::sync::Arc;

use gloam_bots::{Bot, Filler, Observation, party_leader};
use gloam_netcode::{Tick, View};
use gloam_protocol::{
    Controls, Extraction, ModeReply, ModeSetup, ModeSight, Roster, RosterEntry, Synced,
};
use gloam_rules::extraction::{Action, Event, Notice, Round, Sight};
use gloam_rules::taming::{BuiltIn, Expedition, Resolver};
use gloam_rules::{MAX_SEATS, Map, Seat, Vec2, seeded};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::BOT_NAMES;
use crate::Config;
use crate::entrant::{Entrant, Exit};
use crate::rooms::game_mode::{GameEvent, GameMode, Opening, SeatInfo, SharedState};
use crate::rooms::participant::{Participant, seated};
use crate::rooms::seat_steps::SeatSteps;

const RIVAL_NAMES: [&str; MAX_SEATS / 4] = ["Magpie", "Old Snare", "Vesper", "Jackdaw"];

/// Resolves the turns of players' fights.
pub(super) struct Judge(pub Box<dyn Resolver + Send>);

impl Default for Judge {
    fn default() -> Self {
        Self(Box::new(BuiltIn))
    }
}

impl SharedState for Judge {}

pub(super) struct ExtractionMode {
    setting: Extraction,
    round: Round,
    steps: SeatSteps<Extraction>,
    /// This and the next two fields are indexed by seat.
    roster: Vec<RosterEntry>,
    bots: [Option<Box<Bot>>; MAX_SEATS],
    last_notices: [LastNotices; MAX_SEATS],
    /// A buffer in which each seat's sight is built in turn.
    sight: Sight,
}

/// The latest notices of a seat, which are sent again to a player who reconnects.
#[derive(Default)]
struct LastNotices {
    inventory: Option<Notice>,
    survey: Option<Notice>,
    unfinished_fight: Option<Notice>,
}

impl ExtractionMode {
    /// Generates the cave, and seats the entrants and the bots. This may take longer than a tick.
    fn generate(config: &Config, seed: [u8; 32], entrants: &[Entrant]) -> Self {
        let mut seeds = StdRng::from_seed(seed);
        let (terrain_seed, secret_seed) = seeds.random();
        let mut roster = Vec::new();
        let mut expeditions = Vec::new();
        let mut bots: [_; MAX_SEATS] = Default::default();
        let parties = parties_by_seat(entrants, config.fill.into());
        // The bots that players bring sit before those that fill the room.
        let taken = parties.iter().filter(|party| party.index() < entrants.len()).count();
        for (seat, party) in parties.into_iter().enumerate() {
            let number = seat.checked_sub(taken);
            let rival = number.and_then(|number| Filler::rival_index(number, &config.tuning));
            let (name, expedition) = match entrants.get(seat) {
                Some(entrant) => {
                    (entrant.name.as_str(), Expedition::begin(&entrant.profile, config.rules()))
                }
                None => {
                    let make = if rival.is_some() { Filler::rival } else { Filler::new };
                    let level = bot_level(seat, party, entrants);
                    let mut rng = seeded(seeds.random());
                    let filler = make(level, &config.tuning, &config.content, &mut rng);
                    bots[seat] = Some(Box::new(filler.bot));
                    (rival.map_or(BOT_NAMES[seat], |index| RIVAL_NAMES[index]), filler.expedition)
                }
            };
            let is_bot = seat >= entrants.len();
            roster
                .push(RosterEntry { is_rival: rival.is_some(), ..RosterEntry::new(name, is_bot) });
            expeditions.push((party, expedition));
        }
        let cave = entrants.first().and_then(|entrant| entrant.placement.cave);
        let map =
            Arc::new(Map::with_character(terrain_seed, cave, &config.tuning, &config.content));
        let setting =
            Extraction { map, tuning: config.tuning.clone(), content: config.content.clone() };
        let Extraction { map, tuning, content } = setting.clone();
        let round = Round::with_parties(map, tuning, content, secret_seed, expeditions);
        Self {
            setting,
            round,
            steps: SeatSteps::new(),
            roster,
            bots,
            last_notices: Default::default(),
            sight: Sight::default(),
        }
    }

    pub fn round_mut(&mut self) -> &mut Round {
        &mut self.round
    }
}

impl GameMode for ExtractionMode {
    type Input = Controls;
    type Request = Action;
    type Shared = Judge;

    const IS_RUN: bool = true;

    fn check_entry(entrant: &Entrant, config: &Config) -> Result<(), String> {
        entrant.profile.readiness(config.rules()).map(drop).map_err(|refusal| refusal.to_string())
    }

    fn open(
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        _: &Judge,
    ) -> Opening<Self> {
        let config = config.clone();
        let entrants = entrants.to_vec();
        Opening::Slowly(Box::new(move || Self::generate(&config, seed, &entrants)))
    }

    fn roster(&self) -> Roster {
        self.roster.iter().cloned().map(Some).collect()
    }

    fn seat_info(&self, _: Seat) -> SeatInfo {
        let length_ticks = self.setting.tuning.round.length_ticks;
        SeatInfo { team: None, ticks_left: length_ticks.checked_sub(self.round.elapsed_ticks()) }
    }

    fn are_allies(&self, one: Seat, other: Seat) -> bool {
        self.round.are_friends(one, other)
    }

    fn ping(&mut self, by: Seat, place: Vec2) -> Option<Seat> {
        let friends = seated(&mut self.bots).filter(|(seat, _)| self.round.are_friends(by, *seat));
        friends
            .filter_map(|(seat, bot)| bot.answer_ping(place, &self.setting.map).then_some(seat))
            .min()
    }

    fn restart_presses(&mut self, seat: Seat) {
        self.round.restart_presses(seat);
    }

    fn briefing(&self, seat: Seat) -> (ModeSetup, Vec<ModeReply>) {
        let LastNotices { inventory, survey, unfinished_fight } = &self.last_notices[seat.index()];
        let notices =
            inventory.iter().chain(survey).chain(unfinished_fight).cloned().map(ModeReply::from);
        (self.round.briefing(seat).into(), notices.collect())
    }

    fn request(&mut self, seat: Seat, action: Action) -> Result<(), String> {
        self.round.act(seat, action).map_err(|refusal| refusal.to_string())
    }

    fn leave(&mut self, seat: Seat, _: &mut Judge) {
        self.round.leave(seat);
    }

    fn tick(&mut self, people: &mut [Option<Participant<Controls>>], Judge(judge): &mut Judge) {
        self.steps.gather(&self.setting, people, |seat| self.round.idle_input(seat));
        for (seat, bot) in seated(&mut self.bots) {
            let (input, action) = if self.round.is_held(seat) {
                bot.stand_held()
            } else {
                self.round.fill_sight(seat, &mut self.sight);
                let Extraction { map, tuning, content } = &self.setting;
                let briefing = &self.round.briefing(seat);
                let observation =
                    Observation { map, tuning, content, briefing, sight: &self.sight };
                (bot.steer(&observation), bot.act(&observation))
            };
            self.steps.set_bot(seat, input);
            if let Some(Err(refusal)) = action.map(|action| self.round.act(seat, action)) {
                tracing::debug!(%refusal, "a bot's action was refused");
            }
        }
        self.round.advance(
            |seat| self.steps.of(seat),
            &mut **judge,
            |seat| !self.roster[seat.index()].is_bot,
        );
    }

    fn fill_view(&mut self, seat: Seat, tick: Tick, view: &mut View) -> bool {
        self.round.fill_sight(seat, &mut self.sight);
        Extraction::fill_view(&self.sight, tick, view);
        true
    }

    fn last_sight(&self) -> ModeSight<'_> {
        ModeSight::Extraction { game: &self.setting, sight: &self.sight }
    }

    fn take_events(&mut self) -> Vec<GameEvent> {
        let mut events = Vec::new();
        for event in self.round.drain_events() {
            match event {
                Event::Notice { seat, notice } => match &mut self.bots[seat.index()] {
                    Some(bot) => bot.notice(&notice),
                    None => {
                        self.last_notices[seat.index()].note(&notice);
                        events.push(GameEvent::Reply(seat, notice.into()));
                    }
                },
                Event::RunEnded { seat, end, expedition } => {
                    self.bots[seat.index()] = None;
                    events.push(GameEvent::Exit(seat, Exit::RunEnded { end, expedition }));
                }
            }
        }
        events
    }
}

/// Returns a bot's level. A party's bot has the level of the party's first member. The bots that
/// fill the room take the level of each player in turn.
fn bot_level(seat: usize, party: Seat, entrants: &[Entrant]) -> u8 {
    let model = entrants.get(party.index()).or(entrants.get(seat % entrants.len().max(1)));
    model.map_or(1, |entrant| entrant.profile.team_level())
}

/// Returns, for each seat, the first seat of its party. The entrants come first, then the bots that
/// they bring, and then the bots that fill the room to `fill` seats.
fn parties_by_seat(entrants: &[Entrant], fill: usize) -> Vec<Seat> {
    let mut parties = Vec::new();
    let mut companions = Vec::new();
    for party in entrants.chunk_by(Entrant::is_with) {
        let first = parties.len();
        parties.extend(party.iter().map(|_| first));
        companions.extend((0..party[0].placement.bots).map(|_| first));
    }
    parties.append(&mut companions);
    let taken = parties.len();
    parties.extend((0..fill.saturating_sub(taken)).map(|number| taken + party_leader(number)));
    parties.into_iter().map(|seat| Seat(seat as u8)).collect()
}

impl LastNotices {
    fn note(&mut self, notice: &Notice) {
        match notice {
            Notice::Inventory(_) => self.inventory = Some(notice.clone()),
            Notice::Fight(fight) => {
                self.unfinished_fight = fight.outcome.is_none().then(|| notice.clone());
            }
            Notice::Survey(_) => self.survey = Some(notice.clone()),
            Notice::Chest { .. } | Notice::Visited(_) | Notice::UsedItem(_) => {}
        }
    }
}
