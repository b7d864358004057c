//! Chat and following, where they meet the other screens.

use gloam_engine::KeyCode;
use gloam_frontend::{InputAction, Slot};
use gloam_protocol::{Measure, ModeratorOrder, ModeratorRequest, PartyRequest, Request};

use super::*;

#[test]
fn an_invitation_waits_for_the_chat_to_close() {
    let mut driver = driver().in_camp(healed);
    let friend = driver.add_friend("Ada", None);
    let own_id = driver.client().social().own_id;
    driver
        .tap_key(KeyCode::KeyT)
        .ask_as(friend, Request::Party(PartyRequest::Invite(own_id.unwrap())));
    assert!(driver.press(Key::Y).client().social().party.is_none());
    assert!(driver.press(Key::Escape).sees("Ada asks you"));
}

#[test]
fn chat_stays_open_while_a_round_begins() {
    let mut driver = driver().in_camp(healed);
    driver.link = "rtt=400ms".parse().unwrap();
    driver.press(Key::G).tap_key(KeyCode::KeyT).reach(is_round);
    assert!(driver.holds_controls() && driver.sees("To all"));
}

#[test]
fn enter_can_open_the_chat_in_a_round_and_still_works_the_menus() {
    let mut driver = driver().in_camp(healed);
    driver.presenter.settings.bindings.bind(InputAction::Chat, Slot::First, KeyCode::Enter.into());
    assert!(!driver.tap_key(KeyCode::Enter).holds_controls());
    assert!(driver.enter_cave().tap_key(KeyCode::Enter).sees("To all"));
}

#[test]
fn the_follow_bar_leaves_both_scores_of_a_match_in_view() {
    /// The scores' panels and the margin under them.
    const SCORES_HEIGHT: f32 = 96.0;
    const HALF_BAR_HEIGHT: f32 = 30.0;
    const WINDOW_BOTTOM: f32 = 720.0;
    let mut driver = driver().in_camp(healed);
    let friend = driver.add_friend("Ada", None);
    let moderators = driver.net.server().players().iter().map(|player| player.identity).collect();
    let now = driver.net.now();
    driver.net.server_mut().reload(now, Config { moderators, ..ScreenDriver::config() });
    driver.ask_as(friend, Request::Queue(Mode::Robots)).idle(30);
    let target = driver.net.client(friend).social().own_id.unwrap();
    let order = ModeratorOrder { target, measure: Measure::Follow, reason: "a report".into() };
    let follow = Request::Moderate(ModeratorRequest::Order(order));
    assert!(driver.ask_as(driver.id, follow).idle(10).client().is_following());
    let bar_bottom = driver.find("Stop").unwrap().y + HALF_BAR_HEIGHT;
    assert!(bar_bottom < WINDOW_BOTTOM - SCORES_HEIGHT, "{bar_bottom}");
}

#[test]
fn a_follower_whose_link_is_lost_can_give_up() {
    let mut driver = driver().in_camp(healed);
    let friend = driver.add_friend("Ada", None);
    let join = Request::Party(PartyRequest::Join("ours".parse().unwrap()));
    driver.ask_as(friend, join).ask_as(friend, Request::Queue(Mode::Extraction)).idle(30);
    driver.press(Key::F).click("A party’s code").type_text("ours").press(Key::Enter);
    assert!(driver.click("Follow").idle(10).client().is_following());
    driver.link.down.loss_pct = 100.0;
    driver.wait_to_see("Give up").press(Key::Escape);
    assert_eq!(driver.command, Some(MenuCommand::Disconnect));
}

#[test]
fn a_shared_fight_shows_that_the_friend_s_link_is_lost() {
    let mut driver = driver().in_camp(healed);
    let friend = driver.add_friend("Ada", None);
    let join = Request::Party(PartyRequest::Join("ours".parse().unwrap()));
    let own = driver.id;
    driver.ask_as(friend, join.clone()).ask_as(own, join);
    driver.ask_as(friend, Request::Queue(Mode::Extraction));
    driver.ask_as(own, Request::Queue(Mode::Extraction)).reach(is_round);
    let here = driver.client().sight::<gloam_client::Run>().unwrap().runner.body.position;
    driver
        .round()
        .unwrap()
        .stage()
        .place(gloam_rules::Seat(0), here)
        .place(gloam_rules::Seat(1), here);
    assert!(driver.meet("dripfin", u16::MAX).sees("Choosing…"));

    let mut link = gloam_link::LinkSpec::PERFECT;
    link.up.loss_pct = 100.0;
    driver.net.set_link(friend, link);
    assert!(driver.idle(20).press(Key::Num1).sees("Ada has lost their link"));
    for _ in 0..10 {
        assert!(driver.idle(10).sees("Link lost"));
    }
}
