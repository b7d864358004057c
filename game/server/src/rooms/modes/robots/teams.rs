//! Keeps parties on one side, and evens the sides with bots.

use gloam_bots::RaidBot;
use gloam_rules::robots::{Kit, Team};
use gloam_rules::units::secs;
use gloam_rules::{MAX_SEATS, Seat};
use rand::RngExt;

use super::leavers::Leavers;
use super::{Occupant, Person, RobotsMode};
use crate::entrant::Entrant;
use crate::rooms::game_mode::GameEvent;
use crate::vacancies::Side;

const TEAM_SEATS: usize = MAX_SEATS / 2;
const TEAM_CHANGE_PERIOD_S: u32 = 60;

impl RobotsMode {
    /// Describes a team for the matchmaker. A bot's seat counts as free.
    pub(super) fn side(&self, team: Team) -> Side {
        let people = Vec::from_iter(self.people_on(team).filter_map(|seat| self.person(seat)));
        let parties = people.iter().filter_map(|person| person.party).collect();
        Side { free_seats: TEAM_SEATS.saturating_sub(people.len()), parties }
    }

    pub(super) fn seat_person(&mut self, entrant: &Entrant, leavers: &Leavers) -> Option<Seat> {
        let Entrant { player, placement, .. } = *entrant;
        let seat = self.game.join_team(Kit::default(), Team::BOTH[placement.side])?;
        let name = entrant.name.to_string();
        let party = placement.party;
        let person = Person {
            player,
            name,
            party,
            round_trip_ms: None,
            may_change_team_at_tick: 0,
            idleness: Default::default(),
        };
        self.occupants[seat.index()] = Some(Occupant::Person(person));
        self.game.delay_spawn(seat, leavers.ticks_left(player));
        if party.is_some() {
            self.game.anchor(seat);
        }
        Some(seat)
    }

    /// Moves a player and their party to the other team. Only bots are moved to even the teams
    /// again.
    pub(super) fn change_team(&mut self, seat: Seat) -> Result<(), &'static str> {
        let (Some(person), Some(team)) = (self.person(seat), self.game.team_of(seat)) else {
            return Ok(());
        };
        let is_in_same_party = |other| {
            person.party.is_some()
                && self.person(other).is_some_and(|other| other.party == person.party)
        };
        let movers = Vec::from_iter(
            self.person_seats().filter(|&other| other == seat || is_in_same_party(other)),
        );
        let now = self.game.elapsed_ticks();
        if self.won_at_tick.is_some() {
            return Err("The match is over.");
        } else if now < person.may_change_team_at_tick {
            return Err("You can change teams once a minute.");
        } else if self.side(team.other()).free_seats < movers.len() {
            return Err("The other team has no room for you.");
        }
        for seat in movers {
            self.game.change_team(seat, team.other());
            if let Some(Occupant::Person(person)) = &mut self.occupants[seat.index()] {
                person.may_change_team_at_tick = now + secs(TEAM_CHANGE_PERIOD_S);
            }
        }
        for seat in Vec::from_iter(self.people_on(team.other())) {
            self.game.anchor(seat);
        }
        self.on_people_changed();
        Ok(())
    }

    pub(super) fn vacate(&mut self, seat: Seat) {
        self.game.leave(seat);
        self.occupants[seat.index()] = None;
    }

    /// Removes one bot. It prefers the team `from`, then the larger team, then the team with more
    /// bots, and then a bot that carries nothing.
    pub(super) fn dismiss_bot(&mut self, from: Option<Team>) {
        let priority = |&seat: &Seat| {
            let raider = self.game.sight(seat)?.raider;
            let people = self.people_on(raider.team).count();
            let bots = self.bots_on(raider.team).count();
            Some((from == Some(raider.team), people + bots, bots, !raider.carrying))
        };
        if let Some(seat) = self.bot_seats().max_by_key(priority) {
            self.vacate(seat);
        }
    }

    /// Adds or removes bots, so that the match has the host's number of players and two even teams
    /// without splitting a party.
    pub(super) fn adjust_bots(&mut self) {
        let people = self.people().len();
        let anchored = Team::BOTH.map(|team| self.game.anchored_on(team));
        let team_size = anchored.into_iter().fold(self.fill.max(people).div_ceil(2), usize::max);
        let wanted = 2 * team_size.min(TEAM_SEATS) - people;
        while self.bot_seats().count() > wanted {
            self.dismiss_bot(None);
        }
        for _ in self.bot_seats().count()..wanted {
            let bot = RaidBot::new(self.seeds.random());
            let Some(seat) = self.game.join(bot.kit()) else { break };
            self.occupants[seat.index()] = Some(Occupant::Bot(Box::new(bot)));
        }
    }

    pub(super) fn on_people_changed(&mut self) {
        self.adjust_bots();
        self.events.push(GameEvent::RosterChanged);
    }

    fn people_on(&self, team: Team) -> impl Iterator<Item = Seat> {
        self.person_seats().filter(move |&seat| self.game.team_of(seat) == Some(team))
    }

    fn bots_on(&self, team: Team) -> impl Iterator<Item = Seat> {
        self.bot_seats().filter(move |&seat| self.game.team_of(seat) == Some(team))
    }
}
