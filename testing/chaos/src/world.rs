//! Everything in one run, and the course of that run: faults, healing, and the checks that follow.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_rules::{SeededRng, seeded};
use gloam_server::Config;
use rand::RngExt;

use crate::ChaosTotals;
use crate::choices::{GOOD_LINK, Timing, duration, link, open_config, pick};
use crate::database::{Database, Health};
use crate::hub_faults::HubFaults;
use crate::machine::Machine;
use crate::monkey::Behaviour;
use crate::person::Person;
use crate::restart::{Restart, Stop};
use crate::setup::Setup;

/// Each machine runs one turn of this length, and then the checks and the players have their turn.
const STEP: Duration = Duration::from_millis(100);
/// How long faults are injected for.
const FAULTY_TIME: Duration = Duration::from_secs(25);
/// How long each condition that must hold after the healing may take, on top of the grace period.
const TIME_LIMIT: Duration = Duration::from_secs(90);

pub(crate) struct World {
    pub now: Duration,
    pub rng: SeededRng,
    pub database: Rc<RefCell<Database>>,
    pub timing: Timing,
    pub is_fleet: bool,
    pub machines: Vec<Machine>,
    /// How many of the machines, counted from the first, admit players and are dialled by them.
    pub known_machines: usize,
    pub people: Vec<Person>,
    /// A line for the setup, and then one for each fault.
    pub history: Vec<String>,
    pub cut_hand_overs: u64,
    /// `None` in a run without a hub.
    pub hub_faults: Option<HubFaults>,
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
        let timing = Timing::choose(&mut rng);
        let people = rng.random_range(2..=6);
        let mut world = Self::with(&setups, is_fleet, timing, people, rng);
        if seed % 2 == 1 {
            world.add_hub();
        }
        world
    }

    /// Builds a world with a machine for each setup. The people are spread over the known machines.
    pub fn with(
        setups: &[Setup],
        is_fleet: bool,
        timing: Timing,
        people: usize,
        mut rng: SeededRng,
    ) -> Self {
        let known_machines = setups.iter().take_while(|setup| setup.admits_players()).count();
        let database = Rc::default();
        let machines = setups.iter().enumerate().map(|(index, &setup)| {
            let fleet_address = is_fleet.then(|| index.to_string());
            let config = open_config(timing, &mut rng);
            Machine::new(setup, fleet_address, config, timing.drain_limit(&mut rng), &database)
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
            timing,
            is_fleet,
            machines,
            known_machines,
            people,
            history: vec![format!("{setups:?}, fleet: {is_fleet}, {timing:?}")],
            cut_hand_overs: 0,
            hub_faults: None,
        }
    }

    /// Injects faults, heals them, and checks that everyone can play, leave and be forgotten.
    pub fn run(&mut self) -> Result<ChaosTotals, String> {
        let longest_gap_ms = self.rng.random_range(400..2500);
        while self.now < FAULTY_TIME {
            let next_fault = self.now + duration(0..longest_gap_ms, &mut self.rng);
            while self.now < next_fault {
                let redirects_before = Vec::from_iter(self.machines.iter().map(Machine::redirects));
                self.step()?;
                if let Some(fault) = self.cut_hand_over(&redirects_before) {
                    self.history.push(format!("{:.1?} {fault}", self.now));
                }
            }
            let fault = self.inject_fault();
            self.history.push(format!("{:.1?} {fault}", self.now));
        }

        self.heal()?;
        self.run_until("a run goes on without its player", |world| {
            world.players_away_from_runs().is_empty()
        })?;
        for person in &mut self.people {
            person.has_played = false;
        }
        self.run_until("not all play again", |world| {
            world.people.iter().all(|person| person.has_played)
        })?;

        for person in &mut self.people {
            person.behaviour = Behaviour::Leaving;
        }
        self.run_until("not all get back to camp", |world| {
            world.people.iter().all(|person| person.is_idle_in_menus(&world.machines))
        })?;
        for person in &mut self.people {
            person.quit(&mut self.machines);
        }
        self.run_until("a server holds on to someone who has gone", |world| {
            world.machines.iter().all(Machine::is_empty)
        })?;

        let Database { store, ledger, .. } = &*self.database.borrow();
        ledger.check_results(store)?;
        let mut camp_changes = 0;
        for person in &self.people {
            let sent = person.sent_actions.borrow();
            camp_changes += ledger.check_saves(|character| person.owns(character), &sent)?;
        }
        Ok(ChaosTotals {
            faults: self.history.len() as u64 - 1,
            restarts: self.machines.iter().map(|machine| machine.restarts).sum(),
            reconnects: self.people.iter().map(|person| person.reconnects(&self.machines)).sum(),
            hand_overs: self.people.iter().map(|person| person.hand_overs).sum(),
            cut_hand_overs: self.cut_hand_overs,
            hub_restarts: self.hub_faults.as_ref().map_or(0, |faults| faults.restarts),
            saves: ledger.saves(),
            camp_changes,
            results: store.runs().len() as u64,
        })
    }

    /// Ends every fault, and waits until every server runs with a config under which all can play.
    fn heal(&mut self) -> Result<(), String> {
        self.database.borrow_mut().health = Health::Up;
        for person in &mut self.people {
            person.link = link(GOOD_LINK);
            person.behaviour = Behaviour::Playing;
        }
        let all_serve = |world: &Self| world.machines.iter().all(Machine::is_serving);
        self.run_until("a server never stops", all_serve)?;
        // All servers get one password, since a player whom a small server redirects knows only that.
        let password = self.machines[0].password().cloned();
        for machine in &mut self.machines {
            let config = open_config(self.timing, &mut self.rng);
            machine.reload(Config { password: password.clone(), ..config });
            if machine.is_cramped {
                machine.restart(Restart::plain(Stop::Interrupt, Duration::ZERO));
            }
        }
        self.run_until("a server never stops", all_serve)
    }

    /// Steps until `done`, or fails with `complaint` and the state of everyone if that takes too long.
    pub fn run_until(
        &mut self,
        complaint: &str,
        done: impl Fn(&Self) -> bool,
    ) -> Result<(), String> {
        let deadline = self.now + self.timing.grace + TIME_LIMIT;
        while !done(self) {
            if self.now >= deadline {
                let people = self.people.iter().map(|person| person.describe(&self.machines));
                let all = Vec::from_iter(people.chain(self.machines.iter().map(Machine::describe)));
                return Err(format!("{complaint}\n    {}", all.join("\n    ")));
            }
            self.step()?;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), String> {
        for machine in &mut self.machines {
            machine.run_turn(STEP)?;
        }
        self.now += STEP;
        if self.database.borrow().health == Health::Down {
            self.database.borrow_mut().leases.pause(STEP);
        }
        self.note_faults();
        self.check_disconnects()?;
        self.check_players_have_returned()?;
        let ledger = &self.database.borrow().ledger;
        for person in &mut self.people {
            person.update(&mut self.machines, ledger, &mut self.rng)?;
        }
        Ok(())
    }
}
