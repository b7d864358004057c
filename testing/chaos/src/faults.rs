//! All that can go wrong.

use std::net::Ipv4Addr;

use gloam_client::Run;
use gloam_rules::robots::Team;
use rand::RngExt;

use super::choices::{LINKS, any_config, duration, link, pick};
use super::database::Health;
use super::machine::{Restart, Stop};
use super::monkey::Mood;
use super::world::World;

impl World {
    /// Gives what it did, for the history.
    pub(super) fn inject_fault(&mut self) -> String {
        if self.dice.random_ratio(1, 8)
            && let Some(fault) = self.strand_traveller()
        {
            return fault;
        }
        match self.dice.random_range(0..100) {
            0..25 => {
                let index = self.dice.random_range(0..self.machines.len());
                format!("server {index}: {}", self.trouble_server(index))
            }
            25..35 => {
                use Health::{Down, LosingAnswers, Slow, Up};
                let health = pick(&[Up, Up, Up, Slow, Down, LosingAnswers], &mut self.dice);
                self.database.borrow_mut().health = health;
                format!("database: {health:?}")
            }
            _ => {
                let index = self.dice.random_range(0..self.people.len());
                let fault = self.trouble_person(index);
                format!("{}: {fault}", self.people[index].name)
            }
        }
    }

    /// Now and then kills one end of a hand-over that is under way. `sent_on` is each server's count
    /// as it was before the last step.
    pub(super) fn cut_hand_over(&mut self, sent_on: &[u64]) -> Option<String> {
        let sender =
            self.machines.iter().zip(sent_on).position(|(it, before)| it.sent_on() > *before);
        let receiver = self.people.iter().find_map(|person| person.ticket);
        let (end, index) = match sender.or(receiver).map(|_| self.dice.random_range(0..6))? {
            0 => ("sender", sender?),
            1 => ("receiver", receiver?),
            _ => return None,
        };
        let downtime = duration(0..8000, &mut self.dice);
        let (linger, moves, is_cramped) = Default::default();
        self.machines[index].restart(Restart {
            stop: Stop::Kill,
            linger,
            downtime,
            moves,
            is_cramped,
        });
        self.cut_hand_overs += 1;
        Some(format!("server {index}: is killed as the {end} of a hand-over, for {downtime:?}"))
    }

    /// Parts a player from a run that is on another server than the one that they typed, for long
    /// enough that their game dials again. Seeds would seldom come to that by chance.
    fn strand_traveller(&mut self) -> Option<String> {
        let person = self.people.iter_mut().find(|person| {
            person.monkey(&self.machines).is_some_and(|monkey| {
                let client = monkey.client();
                monkey.home != person.machine
                    && client.round::<Run>().is_some()
                    && !client.is_cut_off()
            })
        })?;
        let machine = &mut self.machines[person.machine];
        if machine.is_troubled() {
            return None;
        }
        let length = duration(13_000..25_000, &mut self.dice);
        if self.dice.random() {
            machine.freeze(length);
            return Some(format!(
                "server {}: freezes under {} for {length:?}",
                person.machine, person.name
            ));
        }
        machine.blocked_until = self.now + length;
        self.database.borrow_mut().health = Health::Down;
        Some(format!(
            "server {}: is cut off from {} for {length:?}, and the database is down",
            person.machine, person.name
        ))
    }

    fn trouble_server(&mut self, index: usize) -> String {
        let machine = &mut self.machines[index];
        let dice = &mut self.dice;
        match dice.random_range(0..13) {
            0..3 => {
                let drain = Stop::Drain(duration(0..8000, dice));
                let restart = Restart {
                    stop: pick(&[Stop::Kill, Stop::Interrupt, drain, drain], dice),
                    linger: duration(0..2000, dice),
                    downtime: duration(0..4000, dice),
                    moves: dice.random_ratio(1, 5),
                    is_cramped: dice.random_ratio(1, 5),
                };
                machine.restart(restart);
                format!("{restart:?}")
            }
            3..5 if machine.is_running() => {
                // A connection times out after 10 s, and a lease after 30 s.
                let length =
                    duration(pick(&[0..10_000, 10_000..20_000, 20_000..40_000], dice), dice);
                machine.freeze(length);
                format!("freezes for {length:?}")
            }
            3..5 => {
                machine.cancel_drain();
                "cancels any drain".to_owned()
            }
            5 => {
                let length = duration(0..20_000, dice);
                machine.blocked_until = self.now + length;
                format!("is cut off from players for {length:?}")
            }
            6..11 => {
                machine.reload(any_config(self.pace, dice));
                "reloads".to_owned()
            }
            _ => {
                for game in
                    machine.server().into_iter().flat_map(|server| server.staging().matches())
                {
                    game.stage().award(Team::Frost, 300);
                }
                "its matches are won".to_owned()
            }
        }
    }

    fn trouble_person(&mut self, index: usize) -> String {
        let person = &mut self.people[index];
        let dice = &mut self.dice;
        let Some(id) = person.game else { return "is away".to_owned() };
        let net = &mut self.machines[person.machine].net;
        match dice.random_range(0..20) {
            0..8 => {
                use Mood::{Idle, Mashing, Playing, Wheeling};
                person.mood = pick(&[Playing, Idle, Mashing, Mashing, Wheeling, Wheeling], dice);
                format!("{:?}", person.mood)
            }
            8..14 => {
                let spec = pick(&LINKS, dice);
                person.link = link(spec);
                format!("link {spec}")
            }
            14 => {
                let length = duration(0..14_000, dice);
                net.stall_client(id, length);
                person.frozen_until = self.now + length;
                format!("freezes for {length:?}")
            }
            15 => {
                let rate = dice.random_range(0.98..1.02);
                net.skew_clock(id, rate);
                format!("clock at {rate:.3}")
            }
            16..18 => {
                let address = Ipv4Addr::new(192, 0, 2, dice.random_range(1..4));
                net.set_address(id, address.into());
                person.trouble.note_fault(self.now);
                format!("moves to {address}")
            }
            roll => {
                let crashes = roll == 18;
                let machine = dice.random_range(0..self.known_machines);
                match crashes {
                    true => person.crash(&mut self.machines),
                    false => person.quit(&mut self.machines),
                }
                person.relaunch(self.now, machine);
                format!(
                    "{}, then joins server {machine}",
                    if crashes { "crashes" } else { "quits" }
                )
            }
        }
    }
}
