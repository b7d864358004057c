//! Network tests, the bot swarm, the proxy and their reports.

mod condition;
mod diagnosis;
mod histogram;
mod hit_ledger;
mod html;
mod links;
mod meter;
mod nettest;
mod own_paths;
mod party_plan;
mod player;
mod proxy;
mod raid_pilot;
mod report;
mod screen;
mod screen_audit;
mod sim;
mod swarm;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;

pub use condition::{Condition, ConditionError};
pub use diagnosis::Diagnosis;
pub use gloam_bots::Dodging;
pub use gloam_quic::ClientId;
pub use histogram::Histogram;
pub use html::{html_page, replay_page};
pub use links::{LinkChange, LinkFor, LinkSchedule, Links, LinksError, parse_link};
pub use nettest::{Nettest, Scenario, Trial};
pub use party_plan::PartyPlan;
pub use player::Player;
pub use proxy::{Proxy, ProxyError, ProxyTotals};
pub use report::{Median, Outcomes, Percentiles, Report, RunLabel, Sizes, table};
pub use sim::{MemoryServer, Sim};
pub use swarm::{Swarm, SwarmError, SwarmResult};
pub use sweep::{Sweep, SweepError, SweepGrid};
pub use tally::{HazardTally, Tally};
