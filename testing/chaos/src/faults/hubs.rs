//! Gives a run its hubs and NATs, and injects their faults.
//!
//! Each machine has a network of its own, and so a hub of its own. The hubs all fail together, as
//! one would.

use std::time::Duration;

use gloam_quic::{HubPlan, NatKind};
use rand::RngExt;

use crate::choices::{duration, pick};
use crate::hub_faults::{HubFaults, invite_token};
use crate::world::World;

const ROUND_TRIP: Duration = Duration::from_millis(10);
/// Symmetric NATs are chosen most often, so that many players depend on the relay.
const NATS: [NatKind; 4] = [NatKind::Open, NatKind::Cone, NatKind::Symmetric, NatKind::Symmetric];

impl World {
    /// Puts every server and most players behind a NAT, and has those players dial by the hub.
    pub(crate) fn add_hub(&mut self) {
        for machine in &mut self.machines {
            machine
                .net
                .add_hub(HubPlan::new(pick(&NATS, &mut self.rng), ROUND_TRIP), invite_token());
        }
        for person in &mut self.people {
            person.nat = self.rng.random_ratio(3, 4).then(|| pick(&NATS, &mut self.rng));
        }
        let nats = Vec::from_iter(self.people.iter().map(|person| person.nat));
        self.history[0] += &format!(", a hub, and players behind {nats:?}");
        self.hub_faults = Some(HubFaults::default());
    }

    /// Sometimes injects a fault of the hub or a NAT, if the run has a hub.
    pub(crate) fn inject_hub_fault(&mut self) -> Option<String> {
        let faults = self.hub_faults.as_mut()?;
        let networks = self.machines.iter_mut().map(|machine| &mut machine.net);
        let fault = match self.rng.random_range(0..20) {
            0..2 => {
                let downtime =
                    duration(pick(&[0..2000, 2000..20_000], &mut self.rng), &mut self.rng);
                faults.down_until = Some(self.now + downtime);
                networks.for_each(|network| network.stop_hub());
                format!("hub: is killed, for {downtime:?}")
            }
            2 => {
                for network in networks {
                    network.reset_host_nat();
                    for id in Vec::from_iter(network.client_ids()) {
                        network.reset_nat(id);
                    }
                }
                "every NAT forgets its mappings".to_owned()
            }
            3 => {
                faults.is_direct_blocked = !faults.is_direct_blocked;
                networks.for_each(|network| network.block_direct_paths(faults.is_direct_blocked));
                format!("direct paths are blocked: {}", faults.is_direct_blocked)
            }
            _ => return None,
        };
        faults.has_cut_route = true;
        Some(fault)
    }

    /// Starts the hub again if that is due. Returns whether those who dial by it have a fault.
    pub(crate) fn update_hub(&mut self) -> bool {
        let Some(faults) = &mut self.hub_faults else { return false };
        if faults.down_until.take_if(|until| *until <= self.now).is_some() {
            faults.restarts += 1;
            for machine in &mut self.machines {
                machine.net.start_hub();
            }
        }
        std::mem::take(&mut faults.has_cut_route) || faults.down_until.is_some()
    }
}
