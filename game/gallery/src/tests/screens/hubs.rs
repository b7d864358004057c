//! Choosing hubs, finding their servers, hosting through one, and pasting an invite.

use egui::Event;
use gloam_discovery::{HubList, Listing, Registration, RouteProblem};
use gloam_engine::PadButton::{Down, East, LeftBumper, Select, South, Start};
use gloam_server::Reach;

use super::*;
use crate::screens::hubs::{HUB, SECRET, hosted_game, invite, public_server};

fn on_the_title() -> ScreenDriver {
    let mut driver = driver();
    driver.recent_servers = Some(Vec::new());
    driver.settle();
    driver
}

impl ScreenDriver {
    fn paste(&mut self, text: &str) -> &mut Self {
        self.frame(vec![Event::Paste(text.to_owned())]).settle()
    }

    fn hubs(&self) -> Vec<String> {
        self.presenter.settings.hubs.clone().into()
    }

    fn find_among(&mut self, servers: Vec<Listing>) -> &mut Self {
        self.listings.get_or_insert_default();
        self.hub_lists = vec![(HUB.parse().unwrap(), HubList::Servers(servers.into()))];
        self.settle()
    }

    /// The names of the listed games, from the top.
    fn caves(&self) -> Vec<&str> {
        let texts = self.painted.iter().map(|label| label.text.as_str());
        texts.filter(|text| text.ends_with(" cave")).collect()
    }
}

#[test]
fn a_hub_is_added_hosted_through_and_removed_by_gamepad() {
    let mut driver = on_the_title();
    driver.tap(Select).tap(LeftBumper).choose("A hub’s address").paste(&invite()).tap(Start);
    assert!(driver.settle().sees("looks like a server's address") && driver.hubs().is_empty());

    let mut driver = on_the_title();
    driver.tap(Select).tap(LeftBumper).choose("A hub’s address").paste("hub.example.org\n");
    assert_eq!(driver.tap(Start).settle().hubs(), [HUB]);

    let host = |driver: &mut ScreenDriver, choices: &[&str]| {
        driver.choose("Host a game");
        choices.iter().for_each(|label| _ = driver.choose(label));
        match driver.tap(Start).command.take() {
            Some(MenuCommand::Host(hosting)) => hosting.hub.map(|hub| hub.to_string()),
            other => panic!("{other:?}"),
        }
    };
    driver.tap(East);
    assert_eq!(host(&mut driver, &[]), None, "a game for the LAN contacts no hub");
    assert_eq!(host(&mut driver, &["Friends on the internet too"]).unwrap(), HUB);
    assert_eq!(host(&mut driver, &["Through a hub"]), None);

    assert!(driver.tap(Select).choose("Remove").sees("You use no hub") && driver.hubs().is_empty());
}

#[test]
fn a_pasted_invite_is_joined_at_once_and_its_secret_is_never_shown() {
    let mut driver = on_the_title();
    let invite = invite();
    let joins = Some(MenuCommand::Connect(invite.clone()));
    let wrapped = format!("{}\n{}", &invite[..50], &invite[50..]);
    for pasted in [&invite, &wrapped, &format!("Come to cave #2: <{invite}> tonight!")] {
        assert_eq!(driver.paste(pasted).command.take(), joins, "{pasted}");
    }
    for (pasted, problem) in [
        ("", "no invite to paste"),
        ("hunter2", "no invite to paste"),
        (&invite[..invite.len() - 1], "cut short"),
        (&invite.replace('+', ""), "cut short"),
    ] {
        assert!(driver.paste(pasted).sees(problem) && driver.command.is_none(), "{pasted}");
        assert!(!driver.sees(&SECRET[..8]) && !driver.sees("hunter2"));
    }

    assert!(!driver.click("An address or").paste(&invite).sees(SECRET) && driver.command.is_none());
    assert_eq!(driver.press(Key::Enter).command.take(), joins);
    driver.recent_servers = Some(vec![invite]);
    assert_eq!(driver.settle().click("game 3fa9 at hub.example.org").command.take(), joins);
    assert!(!driver.sees(SECRET) && driver.sees("An address or"));
}

#[test]
fn games_are_sorted_filtered_and_shown_once() {
    let mut driver = on_the_title();
    let mut locked = public_server(3, "Amber cave", 5, 90.0);
    let status = &mut locked.answer.as_mut().unwrap().as_mut().unwrap().status;
    status.password = true;
    status.modes = vec![Mode::Robots.to_string()];
    let on_lan = Listing { is_on_lan: true, ..public_server(4, "Home cave", 0, 1.0) };
    let at_hub = Listing { address: on_lan.address.replace("203.", "198."), ..on_lan.clone() };
    driver.listings = Some(vec![on_lan]);
    let far = public_server(1, "Far cave", 30, 200.0);
    driver.find_among(vec![far.clone(), public_server(2, "Near cave", 1, 20.0), locked, at_hub]);
    assert_eq!(driver.caves(), ["Home cave", "Near cave", "Amber cave", "Far cave"]);
    assert!(driver.sees("Password · 5 playing · 90 ms"));
    assert!(driver.sees(&format!("Robot Destruction · {}", env!("CARGO_PKG_VERSION"))));

    assert_eq!(
        driver.choose("Nearest first").caves()[1..],
        ["Far cave", "Amber cave", "Near cave"]
    );
    assert_eq!(driver.tap(South).caves()[1..], ["Amber cave", "Far cave", "Near cave"]);
    assert_eq!(driver.choose("Any mode").caves()[1..], ["Far cave", "Near cave"]);
    assert_eq!(driver.tap(South).caves().len(), 4);
    assert_eq!(driver.choose("Open or not").caves()[1..], ["Far cave", "Near cave"]);
    assert_eq!(driver.choose("Search by name").paste("fAR").tap(Start).caves(), ["Far cave"]);
    assert!(driver.sees("hide 3 games"));
    assert_eq!(driver.choose("Far cave").command, Some(MenuCommand::Connect(far.address)));
}

#[test]
fn thousands_of_games_are_paged_and_an_empty_list_can_still_be_worked_by_gamepad() {
    let mut driver = on_the_title();
    assert!(driver.find_among(Vec::new()).sees("lists no server"));
    assert!(driver.tap(Down).window.egui().memory(|memory| memory.focused().is_some()));

    let server = |number| public_server(number, &format!("{number:04} cave"), 0, 20.0);
    driver.find_among((0..5000).rev().map(server).collect());
    assert_eq!((driver.caves().len(), driver.caves()[0]), (20, "0000 cave"));
    assert!(
        driver.press(Key::PageDown).press(Key::PageDown).press(Key::PageDown).sees("Page 1 of 250")
    );
    driver.click("Next").press(Key::Enter);
    assert_eq!(driver.command, Some(MenuCommand::Connect(server(20).address)));
    assert!(driver.find("0020 cave").is_some(), "the new page is shown from its top");
    assert_eq!(driver.find_among(vec![server(7)]).caves(), ["0007 cave"]);
}

#[test]
fn a_hub_that_is_down_does_not_read_as_a_server_that_is() {
    let mut driver = on_the_title();
    let silent = Listing { address: invite(), answer: Some(None), ..Listing::default() };
    driver.listings = Some(vec![silent.clone()]);
    assert!(driver.settle().sees("No answer") && !driver.sees("hub is down"));
    driver.listings = Some(vec![Listing { is_hub_down: true, ..silent }]);
    assert!(driver.settle().sees("Its hub is down") && !driver.sees("No answer"));
    assert!(!driver.sees(SECRET));
}

#[test]
fn a_host_reads_whether_the_hub_works_and_can_replace_the_invite() {
    let mut driver = driver().in_camp(healed);
    driver.hosted = hosted_game(Registration::Failed(RouteProblem::HubSilent));
    assert!(driver.settle().sees("does not answer") && driver.sees("Host through a hub"));
    assert!(!driver.sees("Internet invite"));

    driver.hosted = hosted_game(Registration::Registered);
    assert!(driver.settle().sees("can join from anywhere") && !driver.sees("no public address"));
    assert!(!driver.sees(SECRET));
    assert_eq!(driver.choose("Replace").command, Some(MenuCommand::ReplaceInvite));
}

#[test]
fn a_refusal_that_is_worded_for_a_terminal_reads_as_a_sentence() {
    let mut driver = driver();
    let now = driver.net.now();
    let player = driver.net.server().players()[0].identity;
    driver.net.server_mut().expel(now, player, "the hub is full", Reach::ThisServer);
    assert!(driver.wait_to_see("Not connected").settle().sees("The hub is full."));
}

#[test]
fn the_net_graph_names_the_route() {
    let mut driver = driver().in_camp(healed);
    assert!(driver.enter_cave().press(Key::F3).sees("Route") && driver.sees("direct"));
}
