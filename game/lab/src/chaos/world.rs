//! The course of one run: faults, healing, and what must then be true.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_netcode::link::LinkSpec;
use gloam_rules::{SeededRng, seeded};
use rand::RngExt;

use super::ChaosTotals;
use super::choices::{GOOD_LINK, duration, open_config, pick};
use super::database::{Database, Health};
use super::machine::{Machine, Restart, Stop};
use super::monkey::Mood;
use super::person::Person;

const STEP: Duration = Duration::from_millis(100);
const TROUBLED_TIME: Duration = Duration::from_secs(25);
/// For each thing that must come true after the healing.
const TIME_LIMIT: Duration = Duration::from_secs(90);

pub(super) struct World {
    pub now: Duration,
    pub dice: SeededRng,
    pub database: Rc<RefCell<Database>>,
    pub machines: Vec<Machine>,
    pub people: Vec<Person>,
    pub history: Vec<String>,
    pub cut_hand_overs: u64,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut dice = seeded(seed);
        let (servers, is_fleet) =
            pick(&[(1, false), (1, false), (2, false), (2, true), (3, true)], &mut dice);
        let database = Database { servers_in_fleet: is_fleet.then_some(0), ..Database::default() };
        let database = Rc::new(RefCell::new(database));
        let machines = (0..servers)
            .map(|place| Machine::new(place, open_config(&mut dice), &database))
            .collect();
        let people = (0..dice.random_range(2..=6))
            .map(|index| Person::new(format!("P{index}"), good_link(), index % servers, &mut dice))
            .collect();
        Self {
            now: Duration::ZERO,
            dice,
            database,
            machines,
            people,
            history: Vec::new(),
            cut_hand_overs: 0,
        }
    }

    pub fn run(&mut self) -> Result<ChaosTotals, String> {
        let longest_gap_ms = self.dice.random_range(400..2500);
        while self.now < TROUBLED_TIME {
            let next_fault = self.now + duration(0..longest_gap_ms, &mut self.dice);
            while self.now < next_fault {
                let sent_on = Vec::from_iter(self.machines.iter().map(Machine::sent_on));
                self.step()?;
                let fault = self.cut_hand_over(&sent_on);
                self.history.extend(fault.map(|fault| format!("{:.1?} {fault}", self.now)));
            }
            let fault = self.inject_fault();
            self.history.push(format!("{:.1?} {fault}", self.now));
        }

        self.heal()?;
        self.people.iter_mut().for_each(|person| person.has_played = false);
        self.run_until("not all play again", |world| world.people.iter().all(|it| it.has_played))?;

        self.people.iter_mut().for_each(|person| person.mood = Mood::Retiring);
        self.run_until("not all get back to camp", |world| {
            world.people.iter().all(|person| person.is_at_rest(&world.machines))
        })?;
        self.people.iter_mut().for_each(|person| person.quit(&mut self.machines));
        self.run_until("a server holds on to someone who has gone", |world| {
            world.machines.iter().all(Machine::is_empty)
        })?;

        let Database { store, ledger, .. } = &*self.database.borrow();
        ledger.check_results(store)?;
        Ok(ChaosTotals {
            faults: self.history.len() as u64,
            restarts: self.machines.iter().map(|machine| machine.restarts).sum(),
            reconnects: self.people.iter().map(|it| it.reconnects(&self.machines)).sum(),
            hand_overs: self.people.iter().map(|it| it.hand_overs).sum(),
            cut_hand_overs: self.cut_hand_overs,
            saves: ledger.saves(),
            results: store.runs().len() as u64,
        })
    }

    fn heal(&mut self) -> Result<(), String> {
        self.database.borrow_mut().health = Health::Up;
        for person in &mut self.people {
            (person.link, person.mood) = (good_link(), Mood::Playing);
            person.game.inspect(|&id| self.machines[person.machine].net.set_link(id, good_link()));
        }
        let are_running = |world: &Self| world.machines.iter().all(Machine::is_running);
        self.run_until("a server never stops", are_running)?;
        for machine in &mut self.machines {
            machine.reload(open_config(&mut self.dice));
            if machine.is_cramped {
                let (linger, downtime, moves, is_cramped) = Default::default();
                machine.restart(Restart {
                    stop: Stop::Interrupt,
                    linger,
                    downtime,
                    moves,
                    is_cramped,
                });
            }
        }
        self.run_until("a server never stops", are_running)
    }

    fn run_until(&mut self, complaint: &str, done: impl Fn(&Self) -> bool) -> Result<(), String> {
        let deadline = self.now + TIME_LIMIT;
        while !done(self) {
            if self.now >= deadline {
                let people = self.people.iter().map(|it| it.describe(&self.machines));
                let all = Vec::from_iter(people.chain(self.machines.iter().map(Machine::describe)));
                return Err(format!("{complaint}\n    {}", all.join("\n    ")));
            }
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), String> {
        self.machines.iter_mut().try_for_each(|machine| machine.run(STEP))?;
        self.now += STEP;
        let ledger = &self.database.borrow().ledger;
        self.people
            .iter_mut()
            .try_for_each(|it| it.update(&mut self.machines, ledger, &mut self.dice))
    }
}

fn good_link() -> LinkSpec {
    GOOD_LINK.parse().expect("it is a preset")
}
