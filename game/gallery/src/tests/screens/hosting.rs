//! The question before a host ends their game, and what its guests are shown.

use gloam_discovery::HostingStatus;
use gloam_frontend::HostedGame;

use super::*;

fn host_for(driver: &mut ScreenDriver, guests: &[Option<&str>]) {
    let guests = guests.iter().map(|name| name.map(str::to_owned)).collect();
    let status = HostingStatus { guests, ..HostingStatus::default() };
    driver.hosted = Some(HostedGame { address: "localhost".parse().unwrap(), status });
}

#[test]
fn a_host_who_closes_the_window_is_asked_in_camp_and_in_a_round_and_told_who_is_there() {
    for is_in_round in [false, true] {
        let mut driver = driver().in_camp(healed);
        if is_in_round {
            driver.enter_cave();
        }
        host_for(&mut driver, &[Some("Ada"), None, Some("Bea")]);
        assert!(!driver.close_window());
        assert!(driver.settle().sees("for Ada, Bea and one more friend."));
        assert!(driver.sees("yours too") && !driver.sees("defeat") && driver.holds_controls());
        assert!(!driver.press(Key::Escape).sees("Stop hosting") && driver.command.is_none());

        assert!(!driver.close_window());
        assert_eq!(driver.settle().click("Quit").command, Some(MenuCommand::Quit));
    }
}

#[test]
fn a_host_is_asked_on_any_way_back_to_the_title_unless_nobody_is_there() {
    let mut driver = driver().in_camp(healed);
    host_for(&mut driver, &[]);
    assert!(driver.close_window());

    host_for(&mut driver, &[Some("Ada")]);
    driver.link.down.loss_pct = 100.0;
    driver.wait_to_see("Give up").settle().click("Give up");
    assert!(driver.sees("ends the game for Ada.") && driver.command.is_none());
    driver.press(Key::ArrowDown).press(Key::Enter);
    assert_eq!(driver.command, Some(MenuCommand::Disconnect));
}

#[test]
fn a_player_never_reads_a_system_s_error_code() {
    let mut driver = driver().in_camp(healed);
    driver.presenter.screens.warn("Cannot save: Permission denied (os error 13).".to_owned());
    assert!(driver.settle().sees("Cannot save: Permission denied."));
    driver.net.close_all("Refused (os error 111): try again");
    assert!(driver.idle(10).sees("Refused: try again") && !driver.sees("os error"));
}

#[test]
fn a_host_is_not_told_that_they_play_solo() {
    let mut driver = driver();
    assert!(driver.sees("Solo play"));
    let address = "localhost".parse().unwrap();
    driver.hosted = Some(gloam_frontend::HostedGame { address, status: Default::default() });
    assert!(driver.settle().sees("You are hosting") && !driver.sees("Solo play"));
}
