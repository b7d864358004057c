//! Bringing a solo character into a friend's game, and the host's switch for that.

use std::time::Duration;

use gloam_client::Client;
use gloam_engine::PadButton;
use gloam_netcode::transport::Identity;
use gloam_protocol::{HomeAnswer, HomeLink, HomeRequest};
use gloam_server::storage::MemoryStore;
use gloam_server::{GuestPolicy, TravellerHome};

use super::*;

struct MemoryHome {
    home: TravellerHome,
    store: MemoryStore,
}

impl HomeLink for MemoryHome {
    fn ask(&mut self, now: Duration, request: HomeRequest) {
        self.home.ask(request);
        while let Some(request) = self.home.poll_store() {
            self.home.handle_store(now, self.store.serve(request));
        }
    }

    fn poll(&mut self, _: Duration) -> Option<Result<HomeAnswer, String>> {
        self.home.poll_answer()
    }
}

/// A guest at the list of characters, with a "Wren" in solo play and another that the host keeps.
fn guest() -> ScreenDriver {
    let mut driver = driver();
    let server = driver.net.server_mut();
    server.set_guest_policy(GuestPolicy {
        is_open_to_internet: false,
        host_player: Identity([1; 32]),
        own_networks: ["0.0.0.0/0", "::/0"].map(|all| all.parse().unwrap()).into(),
        routers: Vec::new(),
    });
    server.accept_travellers();
    let home =
        MemoryHome { home: TravellerHome::new(Identity([2; 32]), 1), store: Default::default() };
    driver.id = driver.net.add_client(Client::new().with_home(Box::new(home)), driver.link.clone());
    driver
        .settle()
        .settle()
        .type_text("Wren")
        .press(Key::Enter)
        .reach(|stage| *stage == Stage::Camp);
    assert!(driver.client().is_travelling(), "a new tamer is a solo one");
    let id = driver.id;
    driver.net.client_mut(id).leave_character();
    driver.settle().net.client_mut(id).play_as("Wren");
    driver.settle().net.client_mut(id).leave_character();
    driver.settle().settle();
    driver
}

#[test]
fn solo_tamers_are_listed_and_marked_beside_the_host_s_and_chosen_by_keys_or_gamepad() {
    let by_keys: fn(&mut ScreenDriver, bool) = |driver, is_second| {
        if is_second {
            driver.press(Key::ArrowDown);
        }
        driver.press(Key::Enter);
    };
    let by_gamepad: fn(&mut ScreenDriver, bool) = |driver, is_second| {
        if is_second {
            driver.tap(PadButton::Down);
        }
        driver.tap(PadButton::South);
    };
    for choose in [by_keys, by_gamepad] {
        for is_second in [false, true] {
            let mut driver = guest();
            assert!(driver.place_of("Your solo tamer").y < driver.place_of("Kept on the host").y);
            choose(&mut driver, is_second);
            driver.reach(|stage| *stage == Stage::Camp);
            assert_eq!(driver.client().is_travelling(), !is_second);
        }
    }
}

#[test]
fn a_host_accepts_solo_tamers_unless_they_switch_that_off() {
    for is_switched in [false, true] {
        let mut driver = driver();
        driver.recent_servers = Some(Vec::new());
        driver.settle().press(Key::H);
        if is_switched {
            driver.click("Friends bring their solo tamers");
        }
        let Some(MenuCommand::Host(hosting)) = &driver.click("Start hosting").command else {
            panic!("no game is hosted");
        };
        assert_eq!(hosting.accepts_travellers, !is_switched);
    }
}
