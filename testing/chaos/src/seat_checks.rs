//! Checks that a fault which is shorter than the grace costs nobody their seat.

use crate::database::Health;
use crate::leases::Lease;
use crate::machine::Machine;
use crate::world::World;

impl World {
    /// Notes for each person whether a fault holds, and excuses those whom faults have kept away for
    /// the whole grace.
    pub(crate) fn note_faults(&mut self) {
        let is_system_troubled = self.database.borrow().health != Health::Up
            || self.machines[..self.known_machines].iter().any(Machine::has_fault);
        for person in &mut self.people {
            person.note_leaving(&mut self.machines);
            let has_fault = is_system_troubled || person.has_fault(self.now);
            let has_outlasted_grace =
                has_fault && person.trouble.note_fault(self.now) >= self.pace.grace;
            // Outside a fleet, no server sends back a player who has walked away from a run.
            if has_outlasted_grace || (person.has_changed_servers && !self.is_fleet) {
                (0..self.machines.len()).for_each(|machine| person.trouble.excuse(machine));
            }
        }
    }

    /// A run may end as a disconnect only for a player who is excused.
    pub(crate) fn check_disconnects(&mut self) -> Result<(), String> {
        let disconnects = std::mem::take(&mut self.database.borrow_mut().disconnects);
        for (character, lease) in disconnects {
            let machine = self.machine_of(lease);
            let owner = self.people.iter().find(|person| person.owns(character.as_str()));
            if !owner.is_some_and(|owner| owner.trouble.is_excused(machine)) {
                return Err(format!(
                    "a fault shorter than the grace cost {character} their team on server {machine}"
                ));
            }
        }
        Ok(())
    }

    /// Once the faults are over, each player must be back in their run.
    pub(crate) fn check_absentees(&self) -> Result<(), String> {
        for (person, machine) in self.absentees() {
            let person = &self.people[person];
            if person.trouble.has_had_time_to_recover(self.now) {
                let whereabouts = person.describe(&self.machines);
                return Err(format!("server {machine} keeps a seat in vain: {whereabouts}"));
            }
        }
        Ok(())
    }

    /// Each person whose run goes on without them, with the machine that runs it.
    pub(crate) fn absentees(&self) -> Vec<(usize, usize)> {
        let database = self.database.borrow();
        let absentees = database.store.characters().filter_map(|character| {
            let machine = self.machine_of(database.leases.holder(self.now, character)?);
            let index =
                self.people.iter().position(|person| person.owns(character.name.as_str()))?;
            let person = &self.people[index];
            let has_walked_away = person.has_changed_servers && !self.is_fleet;
            let is_absent =
                !has_walked_away && !self.machines[machine].is_connected(person.identity());
            is_absent.then_some((index, machine))
        });
        absentees.collect()
    }

    fn machine_of(&self, lease: Lease) -> usize {
        let machine = self.machines.iter().position(|machine| machine.has_held(lease));
        machine.expect("a machine took out each lease")
    }
}
