//! Tests of a hub between real NATs, which are made with nftables.

use std::process::{Child, Stdio};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::internet::Access::{self, Cone, Double, Ipv6Firewall, Open, Symmetric};
use super::internet::{HUB_IPV4, HUB_IPV6, Internet, Site};
use super::on;
use crate::harness::{Ended, Server, admin, eventually, gloamrun, serve, signal};

/// A site with only IPv6 reaches the hub at its other address.
fn hub_for(access: Access) -> &'static str {
    if access == Ipv6Firewall { HUB_IPV6 } else { HUB_IPV4 }
}

struct Game {
    _server: Server,
    folder: TempDir,
    invite: String,
    _site: Site,
}

impl Game {
    fn start(internet: &mut Internet, access: Access, flags: &str) -> Self {
        let site = internet.add(access);
        let folder = tempdir().unwrap();
        let flags = format!("--listen [::]:7733 --password hush --hub {} {flags}", hub_for(access));
        let server =
            Server::spawn(&mut site.computer.inside(&serve(folder.path(), &flags)), Stdio::null());
        let invite = admin(folder.path(), "invite").stdout.trim().to_owned();
        Self { _server: server, folder, invite, _site: site }
    }

    fn route_of(&self, guest: &Site) -> Option<Value> {
        let players = admin(self.folder.path(), "players --json").json();
        let mut players = players.as_array().unwrap().iter();
        players.find(|player| player["address"] == guest.public_ip).map(|row| row["route"].clone())
    }
}

/// A bot that plays until it is dropped.
struct Bot(Option<Child>);

impl Bot {
    fn start(site: &Site, invite: &str) -> Self {
        let mut command = site
            .computer
            .inside(gloamrun("bots --json --seconds 100").env("GLOAMRUN_INVITE", invite));
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()))
    }

    fn report(mut self) -> Value {
        let child = self.0.take().unwrap();
        signal(&child, "INT");
        Ended::from(child.wait_with_output().unwrap()).json()
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = (child.kill(), child.wait());
        }
    }
}

#[test]
fn every_pairing_of_nats_connects_and_those_that_can_be_punched_end_up_direct() {
    let mut internet = Internet::new();
    let folder = tempdir().unwrap();
    let _hub = internet.start_hub(&folder);
    let kinds = [Open, Cone, Symmetric, Double, Ipv6Firewall];
    let sites = kinds.map(|access| internet.add(access));
    for host in kinds {
        let game = Game::start(&mut internet, host, "--countdown 3600");
        let guests = || kinds.into_iter().zip(&sites);
        let _bots = Vec::from_iter(guests().map(|(guest, site)| {
            Bot::start(
                site,
                &game
                    .invite
                    .replace(&format!("@{}", hub_for(host)), &format!("@{}", hub_for(guest))),
            )
        }));
        let expected_route = |guest| {
            let pair = [host, guest];
            let shares_a_version = (host == Ipv6Firewall) == (guest == Ipv6Firewall);
            let can_punch = !pair.contains(&Symmetric) || pair.contains(&Open);
            if shares_a_version && can_punch { "direct" } else { "relayed" }
        };
        let mut shown = Vec::new();
        eventually(|| {
            let routes = Vec::from_iter(sites.iter().map(|site| game.route_of(site)));
            if routes != shown {
                println!("{host:?}: {routes:?}");
                shown = routes;
            }
            shown == kinds.map(|guest| Some(expected_route(guest).into()))
        });
    }
}

#[test]
fn a_relayed_player_outlives_a_restart_of_the_hub_and_can_be_banned_by_address() {
    let mut internet = Internet::new();
    let folder = tempdir().unwrap();
    let hub = internet.start_hub(&folder);
    let game = Game::start(&mut internet, Symmetric, "--countdown 0 --map-tiles 64 --list");
    let guest = internet.add(Symmetric);
    let bot = Bot::start(&guest, &game.invite);
    eventually(|| admin(game.folder.path(), "status --json").json()["rooms"] == 1);
    assert_eq!(game.route_of(&guest).unwrap(), "relayed");

    drop(hub);
    let _hub = internet.start_hub(&folder);
    let list = || on(&guest.computer, &format!("query --hub {HUB_IPV4} --json")).json();
    eventually(|| list()[0]["players"] == 1);
    let listed = list()[0]["address"].as_str().unwrap().to_owned();
    assert_eq!(on(&guest.computer, &format!("query {listed} --json")).json()["players"], 1);
    let report = bot.report();
    assert_eq!((&report["connected"], &report["disconnects"]), (&1.into(), &0.into()));
    // The bot's goodbye can only have come through the new hub.
    eventually(|| game.route_of(&guest).is_none());

    assert_eq!(admin(game.folder.path(), &format!("ban {}", guest.public_ip)).status, Some(0));
    on(&guest.computer, &format!("bots {} --seconds 20", game.invite)).assert_fails(1, "banned");
}
