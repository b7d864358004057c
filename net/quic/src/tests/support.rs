//! Shorthands for the tests, most of them for those in virtual time.

use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_netcode::transport::ServerAction;

use super::TEST_GAME;
use super::toy_games::{Echo, Probe};
use crate::{ClientId, ServerStats, VirtualNetwork};

pub type Network = VirtualNetwork<Echo, Probe>;

pub fn new_network(seed: u64) -> Network {
    Network::new(&TEST_GAME, Echo::default(), seed)
}

/// Returns a network in which the server has just admitted `probe`, over the link `spec`.
pub fn connected(probe: Probe, spec: &str) -> (Network, ClientId) {
    let mut network = new_network(1);
    let client = network.add_client(probe, link(spec));
    assert!(network.run_until(secs(10), |network| network.server().joined.len() == 1));
    (network, client)
}

/// Returns the reason that the server was given for the last connection that ended.
pub fn last_close_reason(network: &Network) -> Option<&String> {
    network.server().close_reasons.last()
}

/// Returns the refusals that have happened, each with its total.
pub fn refusals(stats: ServerStats) -> Vec<(&'static str, u64)> {
    stats.refusals().filter(|(_, total)| *total > 0).collect()
}

#[track_caller]
pub fn assert_contains(reason: Option<&String>, words: &str) {
    assert!(reason.is_some_and(|reason| reason.contains(words)), "{reason:?} lacks {words:?}");
}

pub fn final_close(reason: &str) -> ServerAction {
    ServerAction::Close { reason: reason.to_owned(), may_return: false }
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn link(spec: &str) -> LinkSpec {
    spec.parse().unwrap()
}
