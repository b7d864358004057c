//! All that can go wrong.

use std::net::Ipv4Addr;

use gloam_client::Run;
use gloam_rules::robots::Team;
use rand::RngExt;

use crate::choices::{LINKS, any_config, duration, link, pick};
use crate::database::Health;
use crate::monkey::Mood;
use crate::restart::{Restart, Stop};
use crate::world::World;

impl World {
    /// Gives what it did, for the history.
    pub(crate) fn inject_fault(&mut self) -> String {
        if self.rng.random_ratio(1, 8)
            && let Some(fault) = self.strand_traveller()
        {
            return fault;
        }
        match self.rng.random_range(0..100) {
            0..25 => {
                let index = self.rng.random_range(0..self.machines.len());
                format!("server {index}: {}", self.trouble_server(index))
            }
            25..35 => {
                use Health::{Down, LosingAnswers, Slow, Up};
                let health = pick(&[Up, Up, Up, Slow, Down, LosingAnswers], &mut self.rng);
                self.database.borrow_mut().health = health;
                format!("database: {health:?}")
            }
            _ => {
                let index = self.rng.random_range(0..self.people.len());
                let fault = self.trouble_person(index);
                format!("{}: {fault}", self.people[index].name)
            }
        }
    }

    /// Now and then kills one end of a hand-over that is under way. `sent_on` is each server's count
    /// as it was before the last step.
    pub(crate) fn cut_hand_over(&mut self, sent_on: &[u64]) -> Option<String> {
        let sender =
            self.machines.iter().zip(sent_on).position(|(it, before)| it.redirects() > *before);
        let receiver = self.people.iter().find_map(|person| person.ticket);
        let (end, index) = match sender.or(receiver).map(|_| self.rng.random_range(0..6))? {
            0 => ("sender", sender?),
            1 => ("receiver", receiver?),
            _ => return None,
        };
        let downtime = duration(0..8000, &mut self.rng);
        self.machines[index].restart(Restart::plain(Stop::Kill, downtime));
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
        if machine.has_fault() {
            return None;
        }
        let length = duration(13_000..25_000, &mut self.rng);
        if self.rng.random() {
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
        let is_only_server = self.machines.len() == 1;
        let machine = &mut self.machines[index];
        let rng = &mut self.rng;
        match rng.random_range(0..13) {
            0..3 => {
                let admin_drain = Stop::AdminDrain { limit: duration(0..8000, rng) };
                let mut stops = vec![Stop::Kill, Stop::Interrupt, Stop::Terminate, admin_drain];
                // Only a SQLite database is a file that can be lost, and servers cannot share one.
                if is_only_server {
                    stops.push(Stop::TerminateAfterLoss);
                }
                let restart = Restart {
                    stop: pick(&stops, rng),
                    downtime: duration(0..4000, rng),
                    moves: rng.random_ratio(1, 5),
                    is_cramped: rng.random_ratio(1, 5),
                };
                machine.restart(restart);
                format!("{restart:?}")
            }
            3..5 if machine.is_serving() => {
                // A connection times out after 10 s, and a lease after 30 s.
                let length = duration(pick(&[0..10_000, 10_000..20_000, 20_000..40_000], rng), rng);
                machine.freeze(length);
                format!("freezes for {length:?}")
            }
            3..5 => {
                machine.cancel_drain();
                "cancels any drain".to_owned()
            }
            5 => {
                let length = duration(0..20_000, rng);
                machine.blocked_until = self.now + length;
                format!("is cut off from players for {length:?}")
            }
            6..11 => {
                machine.drain_limit = self.pace.drain_limit(rng);
                machine.reload(any_config(self.pace, rng));
                "reloads".to_owned()
            }
            _ => {
                if let Some(lifecycle) = machine.admin() {
                    for game in lifecycle.server.staging().matches() {
                        game.stage().award(Team::Frost, 300);
                    }
                }
                "its matches are won".to_owned()
            }
        }
    }

    fn trouble_person(&mut self, index: usize) -> String {
        let person = &mut self.people[index];
        let rng = &mut self.rng;
        let Some(id) = person.game else { return "is away".to_owned() };
        let net = &mut self.machines[person.machine].net;
        match rng.random_range(0..20) {
            0..8 => {
                use Mood::{Idle, Mashing, Playing, Wheeling};
                person.mood = pick(&[Playing, Idle, Mashing, Mashing, Wheeling, Wheeling], rng);
                format!("{:?}", person.mood)
            }
            8..14 => {
                let spec = pick(&LINKS, rng);
                person.link = link(spec);
                format!("link {spec}")
            }
            14 => {
                let length = duration(0..14_000, rng);
                net.stall_client(id, length);
                person.frozen_until = self.now + length;
                format!("freezes for {length:?}")
            }
            15 => {
                let rate = rng.random_range(0.98..1.02);
                net.skew_clock(id, rate);
                format!("clock at {rate:.3}")
            }
            16..18 => {
                let address = Ipv4Addr::new(192, 0, 2, rng.random_range(1..4));
                net.set_address(id, address.into());
                person.trouble.note_fault(self.now);
                format!("moves to {address}")
            }
            roll => {
                let crashes = roll == 18;
                let machine = rng.random_range(0..self.known_machines);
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
