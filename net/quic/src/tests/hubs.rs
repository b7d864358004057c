//! Tests of joining by a hub, through models of NATs.

use std::net::IpAddr;
use std::time::Duration;

use gloam_hub::{BlockList, HubRefusal, InviteToken, Registration, RouteProblem};
use gloam_netcode::transport::RouteKind::{self, Direct, Relayed};

use super::TEST_GAME;
use super::support::{Network, assert_contains, link, new_network, secs};
use super::toy_games::{Echo, Probe};
use crate::NatKind::{self, Cone, Firewall, FullCone, Open, Symmetric};
use crate::{ClientId, Credentials, HubPlan, ServerLimits};

const ROUND_TRIP: Duration = Duration::from_millis(40);

fn token(secret: &str) -> InviteToken {
    InviteToken::of_secret(secret.as_bytes())
}

fn with_hub(mut network: Network, host_nat: NatKind) -> Network {
    network.add_hub(HubPlan::new(host_nat, ROUND_TRIP), token("first"));
    network.run(secs(1));
    assert_eq!(network.registration(), Registration::Registered);
    network
}

fn playing(host_nat: NatKind, guest_nat: NatKind) -> (Network, ClientId) {
    let mut network = with_hub(new_network(1), host_nat);
    let guest = network.add_guest(Probe::ticking(100), link("rtt=0ms"), guest_nat);
    network.run(secs(2));
    (network, guest)
}

/// Checks that datagrams flow on the guest's first connection, and that both ends name `route`.
#[track_caller]
fn assert_flows(network: &mut Network, guest: ClientId, route: RouteKind, case: &str) {
    let echoes_before = network.client(guest).echoes.len();
    network.run(secs(1));
    let probe = network.client(guest);
    assert!(probe.echoes.len() >= echoes_before + 29, "{case}: {:?}", probe.close_reason);
    assert_eq!((probe.route, network.server().route), (route, route), "{case}");
    assert_eq!(network.server().joined.len(), 1, "{case}");
}

/// Dials with `token`, and returns the reason if that fails.
fn dial_with(network: &mut Network, token: Option<InviteToken>, nat: NatKind) -> Option<String> {
    let credentials = Credentials::random(&TEST_GAME);
    let guest = network.add_guest_as(Probe::default(), link("rtt=0ms"), nat, credentials, token);
    assert!(network.run_until(secs(15), |network| network.client(guest).has_connected_or_failed()));
    network.client(guest).close_reason.clone()
}

#[test]
fn every_pairing_connects_and_those_that_can_be_punched_end_up_direct() {
    for host in NatKind::ALL {
        for guest in NatKind::ALL {
            let takes_anyone = |nat| matches!(nat, Open | FullCone);
            let has_symmetric = host == Symmetric || guest == Symmetric;
            let can_punch = !has_symmetric || takes_anyone(host) || takes_anyone(guest);
            let (mut network, id) = playing(host, guest);
            let route = if can_punch { Direct } else { Relayed };
            assert_flows(&mut network, id, route, &format!("host {host:?}, guest {guest:?}"));
        }
    }
}

#[test]
fn a_guest_moves_between_routes_without_a_migration() {
    let mut network = with_hub(new_network(1), Cone);
    network.block_direct_paths(true);
    let guest = network.add_guest(Probe::ticking(100), link("rtt=0ms"), Cone);
    for (is_blocked, route) in [(true, Relayed), (false, Direct), (true, Relayed), (false, Direct)]
    {
        network.block_direct_paths(is_blocked);
        network.run(secs(11));
        assert_flows(&mut network, guest, route, "moving");
    }
    assert_eq!(network.server_stats().migrations, 0);
    assert_eq!(network.server().addresses.len(), 1);
}

#[test]
fn losing_the_hub_costs_a_direct_guest_no_packet() {
    let (mut network, guest) = playing(Cone, Cone);
    let echoes_before = network.client(guest).echoes.len();
    network.stop_hub();
    network.run(secs(60));
    assert_eq!(network.client(guest).echoes.len(), echoes_before + 60 * 30);
    assert_eq!(network.registration(), Registration::Failed(RouteProblem::HubSilent));
    network.start_hub();
    network.run(secs(3));
    assert_eq!(network.registration(), Registration::Registered);
    assert_eq!(network.hub().unwrap().stats().guests, 0);
}

#[test]
fn a_relayed_connection_outlives_a_restart_of_the_hub() {
    for downtime_s in [0, 1, 4] {
        let (mut network, guest) = playing(Symmetric, Symmetric);
        network.stop_hub();
        network.run(secs(downtime_s));
        network.start_hub();
        network.run(secs(4));
        assert_flows(&mut network, guest, Relayed, &format!("down for {downtime_s} s"));
    }
}

#[test]
fn a_connection_outlives_a_nat_that_forgets_its_mappings() {
    for (nat, route) in [(Cone, Direct), (Firewall, Direct), (Symmetric, Relayed)] {
        for (host_forgets, guest_forgets) in [(true, false), (false, true), (true, true)] {
            let (mut network, guest) = playing(nat, nat);
            if host_forgets {
                network.reset_host_nat();
            }
            if guest_forgets {
                network.reset_nat(guest);
            }
            network.run(secs(8));
            let case = format!("{nat:?}, host {host_forgets}, guest {guest_forgets}");
            assert_flows(&mut network, guest, route, &case);
        }
    }
}

#[test]
fn a_guest_finds_a_host_that_has_restarted_at_another_address() {
    let (mut network, guest) = playing(Symmetric, Symmetric);
    network.client_mut(guest).redials_when_lost = true;
    network.move_server();
    network.restart_server(Echo::default());
    network.run(secs(3));
    assert_flows(&mut network, guest, Relayed, "restarted");
}

#[test]
fn an_open_host_is_reached_while_its_hub_is_down_but_only_with_the_token() {
    let mut network = with_hub(new_network(1), Open);
    network.stop_hub();
    assert_eq!(dial_with(&mut network, Some(token("first")), Cone), None);
    assert!(dial_with(&mut network, Some(token("guess")), Cone).is_some());
}

#[test]
fn a_hub_that_is_down_reads_differently_from_a_host_that_is_gone() {
    let mut network = with_hub(new_network(1), Cone);
    network.close_all("stopping");
    network.run(secs(1));
    let reason = dial_with(&mut network, Some(token("first")), Cone);
    assert_contains(reason.as_ref(), "its host has stopped");
    network.stop_hub();
    let reason = dial_with(&mut network, Some(token("first")), Cone);
    assert_contains(reason.as_ref(), "the hub at [2001:db8::1]:7735 does not answer");
}

#[test]
fn only_the_current_token_finds_an_unlisted_host() {
    let mut network = with_hub(new_network(1), Cone);
    network.set_invite_token(token("second"));
    network.run(secs(1));
    for wrong in [None, Some(token("first"))] {
        assert_contains(dial_with(&mut network, wrong, Cone).as_ref(), "does not know that game");
    }
    assert_eq!(network.server_stats().handshakes_started, 0);
    assert_eq!(dial_with(&mut network, Some(token("second")), Cone), None);

    network.server_mut().is_listed = true;
    network.run(secs(5));
    assert_eq!(dial_with(&mut network, None, Cone), None);
}

#[test]
fn a_blocked_host_is_told_so() {
    let (mut network, guest) = playing(Symmetric, Symmetric);
    let key = network.client(guest).server_identity.unwrap();
    let now = network.now();
    network.hub().unwrap().set_blocked(now, BlockList::new([key].into(), Vec::new()));
    network.run(secs(15));
    let refused = RouteProblem::Refused(HubRefusal::Blocked);
    assert_eq!(network.registration(), Registration::Failed(refused));
    assert!(network.client(guest).close_reason.is_some());
}

#[test]
fn limits_see_a_relayed_guest_s_true_address_and_never_loopback() {
    for (address, seen_as) in [("203.0.113.7", "203.0.113.7"), ("127.0.0.1", "0.0.0.0")] {
        let limits = ServerLimits { connections_per_address: 2, ..ServerLimits::default() };
        let mut network =
            with_hub(Network::with_limits(&TEST_GAME, Echo::default(), 1, limits), Symmetric);
        for _ in 0..3 {
            let guest = network.add_guest(Probe::default(), link("rtt=0ms"), Symmetric);
            network.set_address(guest, address.parse().unwrap());
            network.run(secs(1));
        }
        assert_eq!(network.server().addresses, [seen_as.parse::<IpAddr>().unwrap(); 2]);
        assert!(network.client(ClientId(2)).close_reason.is_some());
    }
}

/// The hub and the host here are one impostor, who leads a guest to a server with another key.
#[test]
fn a_hub_cannot_pose_as_a_host() {
    let mut network = with_hub(new_network(1), Symmetric);
    let wanted = Credentials::random(&TEST_GAME).fingerprint();
    let guest = network.add_misled_guest(Probe::default(), wanted);
    network.run(secs(3));
    assert_contains(network.client(guest).close_reason.as_ref(), "does not match the fingerprint");
    assert!(network.hub().unwrap().stats().relayed_packets > 0);
    assert!(network.server().joined.is_empty());
}
