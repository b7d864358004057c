//! All that can go wrong.

use std::net::Ipv4Addr;

use gloam_rules::robots::Team;
use rand::RngExt;

use super::choices::{LINKS, any_config, duration, pick};
use super::database::Health;
use super::machine::{Restart, Stop};
use super::monkey::Mood;
use super::world::World;

impl World {
    /// Gives what it did, for the history.
    pub(super) fn inject_fault(&mut self) -> String {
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
        let (downtime, (linger, moves, is_cramped)) =
            (duration(0..8000, &mut self.dice), Default::default());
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

    fn trouble_server(&mut self, index: usize) -> String {
        let (machine, dice) = (&mut self.machines[index], &mut self.dice);
        match dice.random_range(0..10) {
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
            3 if machine.is_running() => {
                let length = duration(0..12_000, dice);
                machine.net.stall_server(length);
                format!("freezes for {length:?}")
            }
            3..8 => {
                machine.reload(any_config(dice));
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
        let (person, dice) = (&mut self.people[index], &mut self.dice);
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
                person.link = spec.parse().expect("these are valid");
                net.set_link(id, person.link.clone());
                format!("link {spec}")
            }
            14 => {
                let length = duration(0..14_000, dice);
                net.stall_client(id, length);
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
                format!("moves to {address}")
            }
            roll => {
                let (crashes, machine) = (roll == 18, dice.random_range(0..self.machines.len()));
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
