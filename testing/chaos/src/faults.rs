//! Injects the faults of a run. Each function returns what it did, as a line for the history.

mod hubs;

use std::net::Ipv4Addr;

use gloam_client::Run;
use gloam_rules::robots::Team;
use rand::RngExt;

use crate::choices::{LINKS, any_config, duration, link, pick};
use crate::database::Health;
use crate::monkey::Behaviour;
use crate::restart::{Restart, Stop};
use crate::world::World;

impl World {
    /// Injects one random fault into a server, the database, the hub or a player.
    pub(crate) fn inject_fault(&mut self) -> String {
        if let Some(fault) = self.inject_hub_fault() {
            return fault;
        }
        if self.rng.random_ratio(1, 8)
            && let Some(fault) = self.cut_off_redirected_player()
        {
            return fault;
        }
        match self.rng.random_range(0..100) {
            0..25 => {
                let index = self.rng.random_range(0..self.machines.len());
                format!("server {index}: {}", self.inject_server_fault(index))
            }
            25..35 => {
                use Health::{Down, LosingAnswers, Slow, Up};
                let health = pick(&[Up, Up, Up, Slow, Down, LosingAnswers], &mut self.rng);
                self.database.borrow_mut().health = health;
                format!("database: {health:?}")
            }
            _ => {
                let index = self.rng.random_range(0..self.people.len());
                let fault = self.inject_person_fault(index);
                format!("{}: {fault}", self.people[index].name)
            }
        }
    }

    /// Sometimes kills the sender or the receiver of a hand-over that is under way.
    /// `redirects_before` holds each server's count of redirects from before the last step.
    pub(crate) fn cut_hand_over(&mut self, redirects_before: &[u64]) -> Option<String> {
        let sender = self
            .machines
            .iter()
            .zip(redirects_before)
            .position(|(machine, before)| machine.redirects() > *before);
        let receiver = self.people.iter().find_map(|person| person.ticket);
        if sender.is_none() && receiver.is_none() {
            return None;
        }
        let (end, index) = match self.rng.random_range(0..6) {
            0 => ("sender", sender?),
            1 => ("receiver", receiver?),
            _ => return None,
        };
        let downtime = duration(0..8000, &mut self.rng);
        self.machines[index].restart(Restart::plain(Stop::Kill, downtime));
        self.cut_hand_overs += 1;
        Some(format!("server {index}: is killed as the {end} of a hand-over, for {downtime:?}"))
    }

    /// Cuts a player off from a run on a server that they were redirected to, for so long that their
    /// client dials again. The other faults would seldom combine into this case by chance.
    fn cut_off_redirected_player(&mut self) -> Option<String> {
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

    fn inject_server_fault(&mut self, index: usize) -> String {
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
                machine.drain_limit = self.timing.drain_limit(rng);
                machine.reload(any_config(self.timing, rng));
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

    fn inject_person_fault(&mut self, index: usize) -> String {
        let person = &mut self.people[index];
        let rng = &mut self.rng;
        let Some(id) = person.game else { return "is away".to_owned() };
        let net = &mut self.machines[person.machine].net;
        match rng.random_range(0..20) {
            0..8 => {
                use Behaviour::{Idle, Mashing, Playing, Scrolling};
                person.behaviour =
                    pick(&[Playing, Idle, Mashing, Mashing, Scrolling, Scrolling], rng);
                format!("{:?}", person.behaviour)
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
                person.fault_spell.note_fault(self.now);
                format!("moves to {address}")
            }
            roll => {
                let crashes = roll == 18;
                let machine = rng.random_range(0..self.known_machines);
                if crashes {
                    person.crash(&mut self.machines);
                } else {
                    person.quit(&mut self.machines);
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
