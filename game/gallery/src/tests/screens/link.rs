//! Passwords, outages and the host's announcements.

use super::*;

#[test]
fn a_wrong_password_is_asked_for_again_and_never_shown() {
    let mut driver =
        driver_at(Config { password: Some("glow worm".to_owned()), ..ScreenDriver::config() });
    assert!(!driver.type_text("glow moth").sees("glow"));
    assert!(driver.press(Key::Enter).idle(20).sees("That was not it"));
    driver.type_text(" glow worm ").press(Key::Enter).reach(|stage| *stage == Stage::Characters);
}

#[test]
fn a_banner_stays_up_for_as_long_as_the_link_is_down() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().meet("flarefox", u16::MAX);
    assert!(!driver.sees("Reconnecting"));
    driver.link.down.loss_pct = 100.0;
    assert!(driver.idle(20).sees("Your link has stalled"));
    assert!(driver.wait_until(|driver| driver.client().is_cut_off()).sees("Reconnecting"));

    driver.link.down.loss_pct = 0.0;
    driver.wait_until(|driver| driver.client().reconnects() == 1).reach(is_round);
    assert!(!driver.sees("Reconnecting") && driver.sees("Flee: "), "back in the same fight");
}

#[test]
fn waiting_for_a_link_can_be_given_up_in_camp_and_in_a_round() {
    for is_in_round in [false, true] {
        let mut driver = driver().in_camp(healed);
        if is_in_round {
            driver.enter_cave();
        }
        driver.link.down.loss_pct = 100.0;
        driver.wait_until(|driver| driver.client().is_cut_off()).settle().press(Key::Escape);
        if is_in_round {
            assert_eq!(driver.command, None, "a run is not given up by one key");
            driver.click("Leave the round").click("Leave");
        }
        assert_eq!(driver.command, Some(MenuCommand::Disconnect));
    }
}

#[test]
fn announcements_are_plain_bounded_and_few() {
    let mut driver = driver().in_camp(healed);
    for text in ["one", "two", "<b>three</b>\u{202E}\n", &"four ".repeat(400)] {
        driver.net.server_mut().say(text);
    }
    let shown: Vec<_> = driver.settle().texts.iter().map(|(text, _)| text.trim()).collect();
    assert!(!shown.contains(&"one") && shown.contains(&"two") && shown.contains(&"<b>three</b>"));
    assert!(shown.iter().all(|text| text.chars().count() <= 601) && driver.sees("four four"));
    assert!(!driver.idle(50).sees("two"));
}

#[test]
fn an_announcement_leaves_the_headline_of_a_result_in_view() {
    let mut driver = driver_at(Config { fill: 16, ..ScreenDriver::config() }).in_camp(healed);
    driver.press(Key::B).click("Leaper").reach(is_round);
    let team = driver.client().sight::<Raid>().unwrap().raider.team;
    driver.net.server_mut().staging().matches().last().unwrap().stage().award(team, 300);
    driver.wait_to_see("Play again").net.server_mut().say("The server restarts soon.");
    let clearance =
        driver.settle().place_of("Victory").y - driver.place_of("The server restarts").y;
    assert!(clearance > 60.0, "{clearance}");
}

#[test]
fn enter_on_the_title_rejoins_a_run_that_was_cut_off() {
    let mut driver = driver();
    let address = "localhost:7000".to_owned();
    driver.recent_servers = Some(vec![address.clone()]);
    let seat = gloam_frontend::HeldSeat { mode: Mode::Extraction, address: address.clone() };
    driver.held_seat = Some(seat);
    assert!(driver.settle().sees("Rejoin your run"));
    assert_eq!(driver.press(Key::Enter).command, Some(MenuCommand::Connect(address)));
}

#[test]
fn the_net_graph_leaves_the_top_left_free_and_folds_under_the_menu() {
    let mut driver = driver().in_camp(healed);
    assert!(driver.enter_cave().press(Key::F3).place_of("lan").y > 170.0);
    assert!(!driver.press(Key::Escape).sees("Jitter") && driver.press(Key::Escape).sees("Jitter"));
}
