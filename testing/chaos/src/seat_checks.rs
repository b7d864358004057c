//! Checks that a fault which is shorter than the grace period costs nobody their seat.

use crate::database::{Health, StoredDisconnect};
use crate::leases::Lease;
use crate::machine::Machine;
use crate::world::World;

/// A person whose run goes on without them. Both fields are indices into the world's lists.
pub(crate) struct Absence {
    person: usize,
    machine: usize,
}

impl World {
    /// Notes for each person whether a fault affects them, and excuses anyone whom faults have kept
    /// away for the whole grace period.
    pub(crate) fn note_faults(&mut self) {
        let hub_has_fault = self.update_hub();
        let system_has_fault = self.database.borrow().health != Health::Up
            || self.machines[..self.known_machines].iter().any(Machine::has_fault);
        for person in &mut self.people {
            person.note_leaving(&mut self.machines);
            let has_fault = system_has_fault
                || person.has_fault(self.now)
                || (hub_has_fault && person.nat.is_some());
            let has_outlasted_grace =
                has_fault && person.fault_spell.note_fault(self.now) >= self.timing.grace;
            // Without a fleet, nothing redirects a player from another server back to their run.
            if has_outlasted_grace || (person.has_changed_servers && !self.is_fleet) {
                for machine in 0..self.machines.len() {
                    person.fault_spell.excuse(machine);
                }
            }
        }
    }

    /// Checks that each run which has ended as a disconnect belongs to a player who is excused.
    pub(crate) fn check_disconnects(&mut self) -> Result<(), String> {
        let disconnects = std::mem::take(&mut self.database.borrow_mut().disconnects);
        for StoredDisconnect { character, lease } in disconnects {
            let machine = self.machine_of(lease);
            let owner = self.people.iter().find(|person| person.owns(character.as_str()));
            if !owner.is_some_and(|owner| owner.fault_spell.is_excused(machine)) {
                return Err(format!(
                    "a fault shorter than the grace cost {character} their team on server {machine}"
                ));
            }
        }
        Ok(())
    }

    /// Checks that each player who has had time to recover from their faults is back in their run.
    pub(crate) fn check_players_have_returned(&self) -> Result<(), String> {
        for Absence { person, machine } in self.players_away_from_runs() {
            let person = &self.people[person];
            if person.fault_spell.has_had_time_to_recover(self.now) {
                let whereabouts = person.describe(&self.machines);
                return Err(format!("server {machine} keeps a seat in vain: {whereabouts}"));
            }
        }
        Ok(())
    }

    pub(crate) fn players_away_from_runs(&self) -> Vec<Absence> {
        let database = self.database.borrow();
        let absences = database.store.characters().filter_map(|character| {
            let machine = self.machine_of(database.leases.holder(self.now, character)?);
            let index =
                self.people.iter().position(|person| person.owns(character.name.as_str()))?;
            let person = &self.people[index];
            let has_walked_away = person.has_changed_servers && !self.is_fleet;
            let is_absent =
                !has_walked_away && !self.machines[machine].is_connected(person.identity());
            is_absent.then_some(Absence { person: index, machine })
        });
        absences.collect()
    }

    fn machine_of(&self, lease: Lease) -> usize {
        let machine = self.machines.iter().position(|machine| machine.has_held(lease));
        machine.expect("a machine took out each lease")
    }
}
