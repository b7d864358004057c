//! Passwords, outages and the host's announcements.

use super::*;

#[test]
fn a_wrong_password_is_asked_for_again_and_never_shown() {
    let mut seat = seat_at(Config { password: Some("glow worm".to_owned()), ..Seat::config() });
    assert!(!seat.type_text("glow moth").sees("glow"));
    assert!(seat.press(Key::Enter).idle(20).sees("That was not it"));
    seat.type_text(" glow worm ").press(Key::Enter).reach(|stage| *stage == Stage::Characters);
}

#[test]
fn a_banner_stays_up_for_as_long_as_the_link_is_down() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().meet("flarefox", u16::MAX);
    assert!(!seat.sees("Reconnecting"));
    seat.link.down.loss_pct = 100.0;
    assert!(seat.idle(20).sees("Reconnecting"));
    assert!(seat.wait_until(|seat| seat.client().is_cut_off()).sees("Reconnecting"));

    seat.link.down.loss_pct = 0.0;
    seat.wait_until(|seat| seat.client().reconnects() == 1).reach(is_round);
    assert!(!seat.sees("Reconnecting") && seat.sees("Flee: "), "back in the same fight");
}

#[test]
fn waiting_for_a_link_can_be_given_up_in_camp_and_in_a_round() {
    for is_in_round in [false, true] {
        let mut seat = seat().in_camp(healed);
        if is_in_round {
            seat.enter_cave();
        }
        seat.link.down.loss_pct = 100.0;
        seat.wait_until(|seat| seat.client().is_cut_off()).settle().press(Key::Escape);
        if is_in_round {
            assert_eq!(seat.wish, None, "a run is not given up by one key");
            seat.click("Leave the round").click("Leave");
        }
        assert_eq!(seat.wish, Some(Wish::Disconnect));
    }
}

#[test]
fn announcements_are_plain_bounded_and_few() {
    let mut seat = seat().in_camp(healed);
    for text in ["one", "two", "<b>three</b>\u{202E}\n", &"four ".repeat(400)] {
        seat.net.server_mut().say(text);
    }
    let shown: Vec<_> = seat.settle().texts.iter().map(|(text, _)| text.trim()).collect();
    assert!(!shown.contains(&"one") && shown.contains(&"two") && shown.contains(&"<b>three</b>"));
    assert!(shown.iter().all(|text| text.chars().count() <= 601) && seat.sees("four four"));
    assert!(!seat.idle(50).sees("two"));
}
