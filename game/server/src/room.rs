//! One round and the people and bots in it.

use std::sync::Arc;
use std::time::Duration;

use gloam_bots::{Bot, Percept};
use gloam_netcode::transport::{Identity, Outgoing, PeerId};
use gloam_netcode::{Authority, Tick};
use gloam_protocol::{Controls, Extraction, Player, ROUNDING, Reply, Synced};
use gloam_rules::extraction::{Action, Event, Round, Sight};
use gloam_rules::taming::{Expedition, Profile};
use gloam_rules::{Input, MAX_SEATS, Map, Seat, seeded};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::Config;
use crate::account::Job;
use crate::outbox::Outbox;
use crate::storage::Character;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomId(pub u64);

/// A person on their way into a room.
pub(crate) struct Entrant<'a> {
    pub owner: Identity,
    pub peer: PeerId,
    pub round_trip: Duration,
    pub character: &'a Character,
}

struct Person {
    owner: Identity,
    peer: PeerId,
    link: Authority<Controls>,
}

enum Occupant {
    Person(Box<Person>),
    Bot(Box<Bot>),
    /// Their run is over.
    Gone,
}

pub(crate) struct Room {
    game: Extraction,
    round: Round,
    /// These two are by seat.
    occupants: Vec<Occupant>,
    roster: Vec<Player>,
    /// Reused for each occupant in turn.
    sight: Sight,
}

impl Room {
    pub fn open(config: &Config, seed: [u8; 32], start: Tick, entrants: &[Entrant]) -> Self {
        let mut seeds = StdRng::from_seed(seed);
        let (terrain_seed, secret_seed) = seeds.random();
        let (mut occupants, mut roster, mut expeditions) = (Vec::new(), Vec::new(), Vec::new());
        for &Entrant { owner, peer, round_trip, character } in entrants {
            let link = Authority::new(start, round_trip);
            occupants.push(Occupant::Person(Box::new(Person { owner, peer, link })));
            roster.push(Player { name: character.name.to_string(), is_bot: false });
            expeditions.push(Expedition::begin(&character.state.profile, config.rules()));
        }
        for name in BOT_NAMES.into_iter().take(config.fill.into()).skip(entrants.len()) {
            let profile = Profile::new(config.rules(), &mut seeded(seeds.random()));
            occupants.push(Occupant::Bot(Box::new(Bot::new(seeds.random()))));
            roster.push(Player { name: name.to_owned(), is_bot: true });
            expeditions.push(Expedition::begin(&profile, config.rules()));
        }
        let map = Arc::new(Map::generate(terrain_seed, &config.tuning));
        let game =
            Extraction { map, tuning: config.tuning.clone(), content: config.content.clone() };
        let Extraction { map, tuning, content } = game.clone();
        let round = Round::new(map, tuning, content, secret_seed, expeditions);
        Self { game, round, occupants, roster, sight: Sight::default() }
    }

    pub fn round_mut(&mut self) -> &mut Round {
        &mut self.round
    }

    pub fn is_deserted(&self) -> bool {
        !self.occupants.iter().any(|occupant| matches!(occupant, Occupant::Person(_)))
    }

    pub fn announce(&mut self, start: Tick, outbox: &mut Outbox) {
        for (seat, person) in people(&mut self.occupants) {
            let (briefing, roster) = (self.round.briefing(seat), self.roster.clone());
            outbox.reply(
                person.peer,
                &Reply::ExtractionBegins { start_tick: start.0, briefing, roster },
            );
        }
    }

    pub fn link_mut(&mut self, owner: Identity) -> Option<&mut Authority<Controls>> {
        self.find(owner).map(|(_, person)| &mut person.link)
    }

    pub fn act(&mut self, owner: Identity, action: Action) -> Result<(), String> {
        let Some((seat, _)) = self.find(owner) else { return Ok(()) };
        self.round.act(seat, action).map_err(|refusal| refusal.to_string())
    }

    pub fn leave(&mut self, owner: Identity) {
        if let Some((seat, _)) = self.find(owner) {
            self.round.leave(seat);
        }
    }

    pub fn tick(&mut self) {
        let mut inputs = [Input::default(); MAX_SEATS];
        for (seat, occupant) in (0..).map(Seat).zip(&mut self.occupants) {
            match occupant {
                Occupant::Person(person) => inputs[seat.index()] = person.link.next_input().0,
                Occupant::Bot(bot) => {
                    self.round.fill_sight(seat, &mut self.sight);
                    let Extraction { map, tuning, content } = &self.game;
                    let (briefing, sight) = (&self.round.briefing(seat), &self.sight);
                    let percept = Percept { map, tuning, content, briefing, sight };
                    inputs[seat.index()] = bot.steer(&percept);
                    if let Some(Err(refusal)) =
                        bot.act(&percept).map(|action| self.round.act(seat, action))
                    {
                        tracing::debug!(%refusal, "a bot's action was refused");
                    }
                }
                Occupant::Gone => {}
            }
        }
        self.round.tick(&inputs[..self.occupants.len()]);
    }

    pub fn send_snapshots(&mut self, tick: Tick, outbox: &mut Outbox) {
        for (seat, person) in
            people(&mut self.occupants).filter(|(_, person)| person.link.snapshot_due())
        {
            self.round.fill_sight(seat, &mut self.sight);
            let snapshot = person.link.snapshot(Extraction::view_of(&self.sight, tick), ROUNDING);
            outbox.push(person.peer, Outgoing::Datagram(snapshot));
        }
    }

    /// Passes on the round's events, and gives the runs that have to be saved.
    pub fn report(&mut self, outbox: &mut Outbox) -> Vec<(Identity, Job)> {
        let mut ended = Vec::new();
        for event in self.round.drain_events() {
            match event {
                Event::Notice { seat, notice } => match &mut self.occupants[seat.index()] {
                    Occupant::Person(person) => outbox.reply(person.peer, &Reply::Notice(notice)),
                    Occupant::Bot(bot) => bot.notice(&notice),
                    Occupant::Gone => {}
                },
                Event::RunEnded { seat, end, expedition } => {
                    let occupant =
                        std::mem::replace(&mut self.occupants[seat.index()], Occupant::Gone);
                    if let Occupant::Person(person) = occupant {
                        outbox.reply(person.peer, &Reply::RunOver);
                        ended.push((person.owner, Job::EndRun { end, expedition }));
                    }
                }
            }
        }
        ended
    }

    fn find(&mut self, owner: Identity) -> Option<(Seat, &mut Person)> {
        people(&mut self.occupants).find(|(_, person)| person.owner == owner)
    }
}

fn people(occupants: &mut [Occupant]) -> impl Iterator<Item = (Seat, &mut Person)> {
    (0..).map(Seat).zip(occupants).filter_map(|(seat, occupant)| match occupant {
        Occupant::Person(person) => Some((seat, &mut **person)),
        Occupant::Bot(_) | Occupant::Gone => None,
    })
}

const BOT_NAMES: [&str; MAX_SEATS] = [
    "Tallow", "Wick", "Ember", "Flint", "Soot", "Taper", "Cinder", "Moth", "Tinder", "Glim",
    "Sconce", "Ash", "Spark", "Dusk", "Snuff", "Rush",
];
