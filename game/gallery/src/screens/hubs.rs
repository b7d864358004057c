//! The part of the tour that uses a hub.

use egui::Key;
use gloam_connect::HubAddress;
use gloam_discovery::{
    HostingStatus, HubList, HubStatus, Listing, PortStatus, Registration, RouteProblem,
    ServerStatus, StatusAnswer,
};
use gloam_frontend::HostedGame;
use gloam_protocol::Mode;

use super::OnScreen;
use crate::screen_driver::ScreenDriver;

pub const HUB: &str = "hub.example.org:7735";
pub const SECRET: &str = "00112233445566778899aabbccddeeff";

pub fn invite() -> String {
    format!("192.168.1.7:7733#{}@{HUB}+{SECRET}", "3fa9".repeat(16))
}

/// A server as a hub lists it. Each `number` has a key of its own.
pub fn public_server(number: usize, name: &str, players: usize, rtt_ms: f64) -> Listing {
    let status = ServerStatus {
        name: name.to_owned(),
        players,
        max_players: 64,
        modes: Mode::ALL.map(|mode| mode.to_string()).into(),
        ..ServerStatus::of_this_release()
    };
    Listing {
        address: format!("203.0.113.{}:7733#{number:064x}@{HUB}", number % 250 + 1),
        answer: Some(Some(StatusAnswer { status, rtt_ms })),
        ..Listing::default()
    }
}

/// A game whose router is behind a carrier's NAT.
pub fn hosted_game(registration: Registration) -> Option<HostedGame> {
    let status = HostingStatus {
        lan_ip: "192.168.1.7".parse().ok(),
        port: Some(PortStatus::BehindAnotherNat),
        hub: Some(HubStatus { hub: HUB.parse().ok()?, registration }),
        ..HostingStatus::default()
    };
    Some(HostedGame { address: invite().parse().ok()?, status })
}

/// Begins and ends on the title screen.
pub fn on_the_title(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    let hubs =
        [HUB, "play.a-community-with-a-long-name.example:7735"].map(str::parse::<HubAddress>);
    let [Ok(hub), Ok(silent_hub)] = hubs else { return };
    let settings = driver.presenter.settings.clone();
    for hub in [&hub, &silent_hub] {
        _ = driver.presenter.settings.hubs.add(hub.clone());
    }
    on_screen(driver.press(Key::S).press(Key::Num6), "settings-hubs", "run no hub");
    driver.press(Key::Escape).press(Key::H).click_if_shown("Friends on the internet too");
    on_screen(driver, "host-by-hub", "Through a hub");
    driver.press(Key::Escape);

    let servers = [
        public_server(1, "Bartholomew’s Cave of the Gloams", 64, 138.0),
        public_server(2, "Friday cave", 12, 31.0),
    ];
    let cause = format!("the hub at {silent_hub} {}", RouteProblem::HubSilent);
    driver.hub_lists =
        vec![(hub, HubList::Servers(servers.into())), (silent_hub, HubList::Unavailable(cause))];
    let recent =
        Listing { address: invite(), answer: Some(None), is_hub_down: true, is_on_lan: false };
    driver.listings = Some(vec![recent]);
    on_screen(driver.settle(), "find-games-hubs", "Its hub is down");
    driver.hub_lists.clear();
    driver.listings = None;
    driver.presenter.settings = settings;
    driver.settle();
}

/// Begins and ends on the camp's page of friends.
pub fn hosting(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.hosted = hosted_game(Registration::Failed(RouteProblem::HubSilent));
    on_screen(driver.settle(), "party-hub-down", "keeps asking");
    driver.hosted = hosted_game(Registration::Registered);
    on_screen(driver.settle(), "party-hub", "can join from anywhere");
}
