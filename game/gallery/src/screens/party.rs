//! The part of the tour that has a friend in it.

use egui::Key;
use gloam_client::{Run, Stage};
use gloam_discovery::{HostingStatus, Listing, PortStatus, ServerStatus, StatusAnswer};
use gloam_engine::KeyCode;
use gloam_frontend::HostedGame;
use gloam_protocol::{ChatChannel, Mode, PartyRequest, Ping, PingMark, Request, Utterance};
use gloam_quic::ClientId;
use gloam_rules::Vec2;
use gloam_rules::extraction::Action;
use gloam_rules::taming::{FightAction, MoveChoice};
use gloam_server::Config;

use super::{OnScreen, PASSWORD, hubs};
use crate::screen_driver::ScreenDriver;

pub fn finding_a_game(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    on_screen(driver.press(Key::H), "host", "Start hosting");
    let modes = Mode::ALL.map(|mode| mode.to_string()).into();
    let status = ServerStatus {
        name: "Ada’s cave".into(),
        players: 3,
        modes,
        password: true,
        ..ServerStatus::of_this_release()
    };
    let newer = ServerStatus {
        name: "The Deep".into(),
        version: "9.0.0".into(),
        protocol: 0,
        ..status.clone()
    };
    let listing = |(address, is_on_lan, status): (&str, _, Option<_>)| Listing {
        address: address.to_owned(),
        is_on_lan,
        answer: Some(status.map(|status| StatusAnswer { status, rtt_ms: 2.0 })),
        is_hub_down: false,
    };
    let listings = [
        ("192.168.1.7:7733", true, Some(status)),
        ("cave.example:7733", false, Some(newer)),
        ("old.example:7733", false, None),
    ];
    driver.press(Key::Escape).listings = Some(listings.map(listing).into());
    on_screen(driver.settle(), "find-games", "Needs another release");
    driver.listings = None;
    driver.settle();
}

pub fn with_a_friend(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.idle(10).press(Key::Escape);
    on_screen(driver.press(Key::Q).press(Key::Q), "camp-records", "1. Wren");
    let friend = driver.add_friend("Ada", Some(PASSWORD.to_owned()));
    let port = "192.168.1.7:7733".parse().ok().map(PortStatus::Refused);
    let status = HostingStatus {
        lan_ip: "192.168.1.7".parse().ok(),
        port,
        guests: vec![Some("Ada".to_owned())],
        ..HostingStatus::default()
    };
    driver.hosted = "localhost".parse().ok().map(|address| HostedGame { address, status });
    on_screen(driver.settle(), "party-hosting", "turn on UPnP");
    driver.close_window();
    on_screen(driver.settle(), "party-stop-hosting", "ends the game for Ada");
    driver.press(Key::Escape);
    hubs::hosting(driver, on_screen);
    driver.hosted = None;
    let own_id = driver.client().social().own_id;
    own_id
        .into_iter()
        .for_each(|id| _ = driver.ask_as(friend, Request::Party(PartyRequest::Invite(id))));
    on_screen(driver, "party-invitation", "Ada asks you");
    driver.press(Key::Y).ask_as(friend, Request::Queue(Mode::Extraction));
    on_screen(driver, "party-camp", "Ada is ready for the cave");
    driver.ask_as(
        friend,
        Request::Say(
            ChatChannel::Party,
            Utterance::Text("Ready when you are! Grüße, <b>Wren</b>".into()),
        ),
    );
    let hebrew = Utterance::Text(
        "שלום לכולם, נפגשים ליד השער (בעוד 2 דקות) ואז נצא יחד מן המערה לפני שהסערה מגיעה אלינו!"
            .into(),
    );
    driver.ask_as(friend, Request::Say(ChatChannel::Party, hebrew));
    on_screen(
        driver.tap_key(KeyCode::KeyT).type_text("One moment").settle(),
        "party-chat",
        "Grüße, <b>Wren</b>",
    );
    driver
        .press(Key::Enter)
        .press(Key::Escape)
        .press(Key::G)
        .press(Key::Enter)
        .wait_for(|stage| *stage == Stage::Round)
        .idle(60);
    in_the_cave(driver, friend, on_screen);

    driver
        .press(Key::Escape)
        .press(Key::B)
        .press(Key::Num1)
        .ask_as(friend, Request::DismissResults);
    on_screen(driver, "queue-party", "Waiting for your party");
    driver.ask_as(friend, Request::Queue(Mode::Robots));
    driver.wait_for(|stage| *stage == Stage::Round).idle(60).input.set(KeyCode::Tab, true);
    on_screen(driver.settle(), "party-scoreboard", "Captures");
    driver.input.set(KeyCode::Tab, false);
    at_the_desk(driver, friend, on_screen);
}

/// Shows the moderator's desk. The friend has been removed when this returns.
fn at_the_desk(driver: &mut ScreenDriver, friend: ClientId, on_screen: OnScreen<'_>) {
    let now = driver.net.now();
    let players = driver.net.server().players();
    let own = players
        .iter()
        .filter(|player| player.name.as_deref() == Some("Wren"))
        .map(|player| player.identity);
    driver
        .net
        .server_mut()
        .reload(now, Config { moderators: own.collect(), ..ScreenDriver::config() });
    let pest = driver.net.client(friend).social().own_id;
    driver.ask_as(
        friend,
        Request::Say(ChatChannel::Room, Utterance::Text("Buy gold, cheap!".into())),
    );
    if let Some(pest) = pest {
        driver.ask_as(driver.id, Request::Report(pest));
    }
    driver.tap_key(KeyCode::KeyT).settle().click_if_shown("Moderator’s desk · 1 report");
    on_screen(driver.settle(), "moderator-desk", "Reported by Wren");
    on_screen(
        driver.click_if_shown("Moderate").settle().type_text("Advertising"),
        "moderator-order",
        "goes on record",
    );
    driver.click_if_shown("Ban").wait_to_see("on record: ban");
    driver.tap_key(KeyCode::KeyT).settle().click_if_shown("Moderator’s desk · 1 report");
    on_screen(driver.wait_to_see("Banned").settle(), "moderator-offline", "Banned");
    driver.click_if_shown("Moderate").settle().type_text("A mistake");
    driver.click_if_shown("Unban").wait_to_see("on record: unban");
}

fn in_the_cave(driver: &mut ScreenDriver, friend: ClientId, on_screen: OnScreen<'_>) {
    let here =
        driver.client().sight::<Run>().map_or(Vec2::ZERO, |sight| sight.runner.body.position);
    let ping = Ping { mark: PingMark::Place, position: here + Vec2::from_px(260, -150) };
    driver.ask_as(friend, Request::Say(ChatChannel::Team, Utterance::Ping(ping)));
    driver.input.set(KeyCode::KeyV, true);
    on_screen(driver.settle(), "party-phrases", "Follow me");
    driver.input.set(KeyCode::KeyV, false);
    // A step toward the friend puts them within reach of the fight.
    driver.input.set(KeyCode::KeyD, true);
    driver.idle(1).input.set(KeyCode::KeyD, false);
    driver.settle();
    driver.meet("dripfin", u16::MAX).idle(70);
    let attack = Action::Fight { turn: 1, action: FightAction::Attack(MoveChoice::Known(0)) };
    on_screen(driver.ask_as(friend, Request::in_room(attack)), "party-fight", "Will use ");

    on_screen(driver.press(Key::Escape), "party-pause", "Your party’s code is");
    driver
        .press(Key::ArrowDown)
        .press(Key::ArrowDown)
        .press(Key::Enter)
        .press(Key::ArrowDown)
        .press(Key::Enter);
    on_screen(driver.wait_to_see("Back to camp").idle(20), "party-results", "In the cave, ");
    on_screen(driver.press(Key::W).idle(10), "party-following", "Following");
    driver.ask_as(friend, Request::LeaveRun);
    driver.wait_to_see("Back to camp").idle(10);
}
