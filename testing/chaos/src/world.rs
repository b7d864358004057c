//! The course of one run: faults, healing, and what must then be true.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_rules::{SeededRng, seeded};
use gloam_server::Config;
use rand::RngExt;

use crate::ChaosTotals;
use crate::choices::{GOOD_LINK, Pace, duration, link, open_config, pick};
use crate::database::{Database, Health};
use crate::machine::Machine;
use crate::monkey::Mood;
use crate::person::Person;
use crate::restart::{Restart, Stop};
use crate::setup::Setup;

const STEP: Duration = Duration::from_millis(100);
const TROUBLED_TIME: Duration = Duration::from_secs(25);
/// For each thing that must come true after the healing, beyond the wait for a kept seat.
const TIME_LIMIT: Duration = Duration::from_secs(90);

pub(crate) struct World {
    pub now: Duration,
    pub rng: SeededRng,
    pub database: Rc<RefCell<Database>>,
    pub pace: Pace,
    pub is_fleet: bool,
    pub machines: Vec<Machine>,
    /// How many of the machines, from the first, have an address that people know and can join.
    pub known_machines: usize,
    pub people: Vec<Person>,
    pub history: Vec<String>,
    pub cut_hand_overs: u64,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let (servers, is_fleet) =
            pick(&[(1, false), (1, false), (2, false), (2, true), (3, true), (3, true)], &mut rng);
        let setups = if is_fleet {
            Setup::choose_for_fleet(servers, &mut rng)
        } else {
            vec![Setup::Ordinary; servers]
        };
        let pace = Pace::choose(&mut rng);
        let people = rng.random_range(2..=6);
        Self::with(&setups, is_fleet, pace, people, rng)
    }

    /// The people take the known machines in turn.
    pub fn with(
        setups: &[Setup],
        is_fleet: bool,
        pace: Pace,
        people: usize,
        mut rng: SeededRng,
    ) -> Self {
        let known_machines = setups.iter().take_while(|setup| setup.admits_players()).count();
        let database = Rc::default();
        let machines = setups.iter().enumerate().map(|(place, &setup)| {
            let fleet_address = is_fleet.then(|| place.to_string());
            let config = open_config(pace, &mut rng);
            Machine::new(setup, fleet_address, config, pace.drain_limit(&mut rng), &database)
        });
        let machines = machines.collect();
        let people = (0..people).map(|index| {
            Person::new(format!("P{index}"), link(GOOD_LINK), index % known_machines, &mut rng)
        });
        let people = people.collect();
        Self {
            now: Duration::ZERO,
            rng,
            database,
            pace,
            is_fleet,
            machines,
            known_machines,
            people,
            history: vec![format!("{setups:?}, fleet: {is_fleet}, {pace:?}")],
            cut_hand_overs: 0,
        }
    }

    pub fn run(&mut self) -> Result<ChaosTotals, String> {
        let longest_gap_ms = self.rng.random_range(400..2500);
        while self.now < TROUBLED_TIME {
            let next_fault = self.now + duration(0..longest_gap_ms, &mut self.rng);
            while self.now < next_fault {
                let sent_on = Vec::from_iter(self.machines.iter().map(Machine::redirects));
                self.step()?;
                let fault = self.cut_hand_over(&sent_on);
                self.history.extend(fault.map(|fault| format!("{:.1?} {fault}", self.now)));
            }
            let fault = self.inject_fault();
            self.history.push(format!("{:.1?} {fault}", self.now));
        }

        self.heal()?;
        self.run_until("a run goes on without its player", |world| world.absentees().is_empty())?;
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
            faults: self.history.len() as u64 - 1,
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
            person.link = link(GOOD_LINK);
            person.mood = Mood::Playing;
        }
        let are_running = |world: &Self| world.machines.iter().all(Machine::is_serving);
        self.run_until("a server never stops", are_running)?;
        // Those whom a small server sends on must know the password of another.
        let password = self.machines[0].password().cloned();
        for machine in &mut self.machines {
            let config = open_config(self.pace, &mut self.rng);
            machine.reload(Config { password: password.clone(), ..config });
            if machine.is_cramped {
                machine.restart(Restart::plain(Stop::Interrupt, Duration::ZERO));
            }
        }
        self.run_until("a server never stops", are_running)
    }

    pub fn run_until(
        &mut self,
        complaint: &str,
        done: impl Fn(&Self) -> bool,
    ) -> Result<(), String> {
        let deadline = self.now + self.pace.grace + TIME_LIMIT;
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

    pub fn step(&mut self) -> Result<(), String> {
        self.machines.iter_mut().try_for_each(|machine| machine.run_turn(STEP))?;
        self.now += STEP;
        if self.database.borrow().health == Health::Down {
            self.database.borrow_mut().leases.pause(STEP);
        }
        self.note_faults();
        self.check_disconnects()?;
        self.check_absentees()?;
        let ledger = &self.database.borrow().ledger;
        let mut people = self.people.iter_mut();
        people.try_for_each(|person| person.update(&mut self.machines, ledger, &mut self.rng))
    }
}
