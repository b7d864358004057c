//! A match of Robot Destruction. Bots fill the match, and give up their seats to players who join.

mod idlers;
mod leavers;
mod results;
mod teams;

use std::sync::Arc;

use gloam_bots::{RaidBot, RaidObservation};
use gloam_netcode::transport::Identity;
use gloam_netcode::{Tick, View};
use gloam_protocol::robots::{RoomReply, RoomRequest, RoomSetup};
use gloam_protocol::{
    Controls, ModeReply, ModeSetup, ModeSight, Robots, Roster, RosterEntry, Synced,
};
use gloam_rules::robots::{Match, Overview, Sight, Team};
use gloam_rules::{MAX_SEATS, Seat, Vec2};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use self::idlers::Idleness;
use self::leavers::Leavers;
use super::BOT_NAMES;
use crate::Config;
use crate::entrant::{Entrant, Exit, PartyId};
use crate::rooms::game_mode::{GameEvent, GameMode, Opening, SeatInfo};
use crate::rooms::participant::{Participant, occupied, seated};
use crate::rooms::seat_steps::SeatSteps;
use crate::vacancies::Side;

/// How many bots answer a ping. Only the nearest go, so that the team does not abandon its work.
const BOTS_FOR_A_PING: usize = 2;

enum Occupant {
    Person(Person),
    Bot(Box<RaidBot>),
}

struct Person {
    player: Identity,
    name: String,
    party: Option<PartyId>,
    /// This is `None` while the player is disconnected.
    round_trip_ms: Option<u16>,
    may_change_team_at_tick: u32,
    idleness: Idleness,
}

pub(super) struct RobotsMode {
    game: Match,
    setting: Robots,
    steps: SeatSteps<Robots>,
    /// Buffers in which the sights of bots and people are built.
    overview: Overview,
    sight: Sight,
    /// The number of seats that bots fill the match to.
    fill: usize,
    seeds: StdRng,
    /// Who is in each seat.
    occupants: [Option<Occupant>; MAX_SEATS],
    won_at_tick: Option<u32>,
    events: Vec<GameEvent>,
}

impl RobotsMode {
    pub fn match_mut(&mut self) -> &mut Match {
        &mut self.game
    }

    fn bot_seats(&self) -> impl Iterator<Item = Seat> {
        let bots =
            occupied(&self.occupants).filter(|(_, occupant)| matches!(occupant, Occupant::Bot(_)));
        bots.map(|(seat, _)| seat)
    }

    fn person_seats(&self) -> impl Iterator<Item = Seat> {
        let people = occupied(&self.occupants)
            .filter(|(_, occupant)| matches!(occupant, Occupant::Person(_)));
        people.map(|(seat, _)| seat)
    }

    /// Returns the players' seats as a list, for a loop that changes the match.
    fn people(&self) -> Vec<Seat> {
        self.person_seats().collect()
    }

    fn person(&self, seat: Seat) -> Option<&Person> {
        match self.occupants[seat.index()].as_ref()? {
            Occupant::Person(person) => Some(person),
            Occupant::Bot(_) => None,
        }
    }

    fn reply(&mut self, seat: Seat, reply: RoomReply) {
        self.events.push(GameEvent::Reply(seat, reply.into()));
    }
}

impl GameMode for RobotsMode {
    type Input = Controls;
    type Request = RoomRequest;
    type Shared = Leavers;

    const IS_RUN: bool = false;
    const SIDES: usize = Team::BOTH.len();

    fn open(
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        leavers: &Leavers,
    ) -> Opening<Self> {
        let mut seeds = StdRng::from_seed(seed);
        let mut game = Self {
            game: Match::new(config.arena.clone(), config.tuning.clone(), seeds.random()),
            setting: Robots { arena: config.arena.clone(), tuning: config.tuning.clone() },
            steps: SeatSteps::new(),
            overview: Overview::default(),
            sight: Sight::default(),
            fill: config.fill.into(),
            seeds,
            occupants: Default::default(),
            won_at_tick: None,
            events: Vec::new(),
        };
        for entrant in entrants {
            game.seat_person(entrant, leavers);
        }
        game.adjust_bots();
        Opening::Now(game)
    }

    fn sides(&self) -> Vec<Side> {
        if self.won_at_tick.is_some() {
            return Vec::new();
        }
        Team::BOTH.into_iter().map(|team| self.side(team)).collect()
    }

    fn admit(&mut self, entrant: &Entrant, leavers: &Leavers) -> Option<Seat> {
        self.dismiss_bot(Some(Team::BOTH[entrant.placement.side]));
        let seat = self.seat_person(entrant, leavers)?;
        self.on_people_changed();
        Some(seat)
    }

    fn roster(&self) -> Roster {
        let entry = |(occupant, bot_name): (&Option<Occupant>, &str)| match occupant.as_ref()? {
            Occupant::Person(Person { name, .. }) => Some(RosterEntry::new(name, false)),
            Occupant::Bot(_) => Some(RosterEntry::new(bot_name, true)),
        };
        self.occupants.iter().zip(BOT_NAMES).map(entry).collect()
    }

    fn seat_info(&self, seat: Seat) -> SeatInfo {
        let key = |team| if team == Team::Ember { "ember" } else { "frost" };
        SeatInfo { team: self.game.team_of(seat).map(key), ticks_left: None }
    }

    fn are_allies(&self, one: Seat, other: Seat) -> bool {
        self.game.team_of(one) == self.game.team_of(other)
    }

    fn leave_party(&mut self, seat: Seat) {
        if let Some(Occupant::Person(person)) = &mut self.occupants[seat.index()] {
            person.party = None;
        }
    }

    fn ping(&mut self, by: Seat, place: Vec2) -> Option<Seat> {
        let map = self.setting.arena.map_for(self.game.team_of(by)?);
        let mut allies = Vec::from_iter(self.bot_seats().filter(|&bot| self.are_allies(by, bot)));
        if !map.is_walkable(place.tile()) {
            return None;
        }
        allies.sort_by_cached_key(|&bot| {
            Some(self.game.sight(bot)?.raider.body.position.distance(place))
        });
        let answers_ping = |seat: &Seat| match &mut self.occupants[seat.index()] {
            Some(Occupant::Bot(bot)) => bot.answer_ping(place, map),
            _ => false,
        };
        allies.into_iter().filter(answers_ping).take(BOTS_FOR_A_PING).min()
    }

    fn restart_presses(&mut self, seat: Seat) {
        self.game.restart_presses(seat);
    }

    fn briefing(&self, seat: Seat) -> (ModeSetup, Vec<ModeReply>) {
        (RoomSetup { arena: self.game.arena().source().to_owned(), seat }.into(), Vec::new())
    }

    fn request(&mut self, seat: Seat, request: RoomRequest) -> Result<(), String> {
        match request {
            RoomRequest::ChooseKit(kit) => self.game.choose_kit(seat, kit),
            RoomRequest::ChangeTeam => self.change_team(seat)?,
            RoomRequest::Scoreboard => {
                self.reply(seat, RoomReply::Scoreboard(self.scoreboard(seat)))
            }
        }
        Ok(())
    }

    fn leave(&mut self, seat: Seat, leavers: &mut Leavers) {
        let finish = self.won_at_tick.and_then(|_| self.finish(seat));
        let reentry_ticks = self.game.reentry_ticks(seat);
        if finish.is_none()
            && let Some(person) = self.person(seat)
        {
            leavers.add(person.player, reentry_ticks);
        }
        self.events.push(GameEvent::Exit(seat, finish.unwrap_or(Exit::Left)));
        let bots = Vec::from_iter(self.bot_seats());
        self.vacate(seat);
        self.on_people_changed();
        // The bot that replaces the leaver waits as long as they would have. Otherwise a team could
        // gain by leaving.
        let replacement = self.bot_seats().find(|seat| !bots.contains(seat));
        if let Some(replacement) = replacement {
            self.game.delay_spawn(replacement, reentry_ticks);
        }
    }

    fn end_early(&mut self) {
        self.finish_all();
    }

    fn tick(&mut self, people: &mut [Option<Participant<Controls>>], leavers: &mut Leavers) {
        self.steps.gather(&self.setting, people, |seat| self.game.idle_input(seat));
        if self.bot_seats().next().is_some() {
            self.game.fill_overview(&mut self.overview);
        }
        for (seat, occupant) in seated(&mut self.occupants) {
            if let Occupant::Bot(bot) = occupant
                && self.game.fill_sight(&self.overview, seat, &mut self.sight)
            {
                let Robots { arena, tuning } = &self.setting;
                let observation = RaidObservation { arena, tuning, sight: &self.sight };
                self.steps.set_bot(seat, bot.steer(&observation));
            }
        }
        self.game.advance(|seat| self.steps.of(seat));
        for (seat, participant) in seated(people) {
            if let Some(Occupant::Person(person)) = &mut self.occupants[seat.index()] {
                let link = participant.link.as_ref();
                person.round_trip_ms =
                    link.map(|link| link.authority.round_trip().as_millis().min(9999) as u16);
            }
            for news in self.game.news(seat) {
                self.events.push(GameEvent::Reply(seat, RoomReply::News(news).into()));
            }
        }
        self.dismiss_idlers(leavers);

        let now = self.game.elapsed_ticks();
        if self.won_at_tick.is_none() && self.game.winner().is_some() {
            self.won_at_tick = Some(now);
        }
        let celebration_ticks = self.setting.tuning.reactor.celebration_ticks;
        if self.won_at_tick.is_some_and(|won| now == won + celebration_ticks) {
            self.finish_all();
        }
    }

    fn prepare_views(&mut self) {
        self.game.fill_overview(&mut self.overview);
    }

    fn fill_view(&mut self, seat: Seat, tick: Tick, view: &mut View) -> bool {
        let is_seated = self.game.fill_sight(&self.overview, seat, &mut self.sight);
        if is_seated {
            Robots::fill_view(&self.sight, tick, view);
        }
        is_seated
    }

    fn last_sight(&self) -> ModeSight<'_> {
        ModeSight::Robots { game: &self.setting, sight: &self.sight, played: &self.game }
    }

    fn take_events(&mut self) -> Vec<GameEvent> {
        std::mem::take(&mut self.events)
    }
}
