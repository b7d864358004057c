//! Who hears what, and the limits on it.

use gloam_client::{Intents, Stage};
use gloam_protocol::{ChatChannel, Phrase, Ping, PingMark, Utterance};
use gloam_rules::units::px;

use super::*;

fn say(channel: ChatChannel, text: &str) -> Request {
    Request::Say(channel, Utterance::Text(text.to_owned()))
}

fn heard(sim: &mut Sim, id: ClientId) -> Vec<String> {
    let text = |said: &Utterance| match said {
        Utterance::Text(text) => text.clone(),
        other => format!("{other:?}"),
    };
    sim.client(id).social().lines.iter().map(|heard| text(&heard.line.said)).collect()
}

#[test]
fn each_channel_reaches_those_in_it_and_nobody_else() {
    let mut sim = in_camp(config(1), 5);
    let ids = [0, 1, 2, 3, 4].map(ClientId);
    sim.join_party("ours", &ids[..1]).play(Mode::Robots, &ids[..3]).join_party("ours", &ids[3..4]);
    for (channel, text) in
        [(ChatChannel::Party, "p"), (ChatChannel::Team, "t"), (ChatChannel::Room, "r")]
    {
        sim.ask(FIRST, say(channel, text));
    }
    sim.ask(FIRST, say(ChatChannel::Camp, "x"))
        .assert_refused(FIRST, "not in camp")
        .ask(ids[4], say(ChatChannel::Camp, " 洞\n窟 "));
    assert_eq!(ids.map(|id| heard(&mut sim, id).concat()), ["ptr", "r", "tr", "p洞 窟", "洞 窟"]);
}

#[test]
fn too_many_lines_are_dropped_with_a_notice_and_cost_no_run() {
    let mut sim = in_camp(config(1), 2);
    sim.play(Mode::Extraction, &[FIRST, SECOND]);
    for line in 0..600 {
        sim.client(FIRST).request(say(ChatChannel::Room, &format!("{line:🦎<200}")));
        sim.run(millis(10));
    }
    sim.run(secs(2)).assert_refused(FIRST, "too much at once");
    assert!((8..=16).contains(&heard(&mut sim, SECOND).len()));
    assert!(
        sim.players().all(|player| *player.client.stage() == Stage::Round && player.client.reconnects() == 0)
    );
    sim.ask(SECOND, say(ChatChannel::Room, &"x".repeat(201))).assert_refused(SECOND, "at most 200");
}

#[test]
fn with_chat_off_set_phrases_still_work() {
    let mut sim = in_camp(Config { chat: false, ..config(1) }, 2);
    sim.ask(FIRST, say(ChatChannel::Camp, "hello")).assert_refused(FIRST, "turned chat off");
    sim.ask(FIRST, Request::Say(ChatChannel::Camp, Utterance::Phrase(Phrase::Thanks)));
    assert_eq!(heard(&mut sim, SECOND), ["Phrase(Thanks)"]);
}

#[test]
fn a_muted_player_s_lines_and_invitations_go_and_a_report_is_counted() {
    let mut sim = in_camp(config(1), 2);
    let [pest, victim] = [FIRST, SECOND].map(|id| sim.player_id(id));
    let mute = Some((pest, "Player 0".to_owned()));
    sim.ask(FIRST, say(ChatChannel::Camp, "one"))
        .client(SECOND)
        .apply(Duration::ZERO, Intents { mute, ..Intents::default() });
    sim.ask(FIRST, say(ChatChannel::Camp, "two"))
        .ask(FIRST, Request::Party(PartyRequest::Invite(victim)));
    assert!(heard(&mut sim, SECOND).is_empty() && sim.client(SECOND).social().invitation.is_none());
    (0..4).for_each(|_| _ = sim.ask(SECOND, Request::Report(pest)));
    assert_eq!(sim.assert_refused(SECOND, "several reports").server().counters().reports, 3);
}

#[test]
fn one_who_takes_another_s_name_is_tagged() {
    let mut sim = in_camp(config(1), 2);
    sim.ask(SECOND, Request::PlayAs { name: "PLAYER 0".into() })
        .run(secs(1))
        .ask(SECOND, say(ChatChannel::Camp, "hi"));
    assert!(sim.client(FIRST).social().lines[0].line.name.starts_with("PLAYER 0 #"));
}

#[test]
fn a_bot_that_is_taken_along_answers_a_ping_and_goes_there() {
    let mut sim = in_camp(Config { fill: 4, ..config(1) }, 1);
    sim.ask(FIRST, Request::Party(PartyRequest::SetBots(1))).play(Mode::Extraction, &[FIRST]);
    let here = sim.position(FIRST);
    let map = sim.round().map().clone();
    let is_a_walk = |place: &Vec2| {
        !place.is_within(px(300), here)
            && place.is_within(px(450), here)
            && map.is_clear_between(here, *place)
    };
    let place = map.floor().map(|tile| tile.centre()).find(is_a_walk).unwrap();
    for position in [Vec2::new(i32::MIN, i32::MAX), place] {
        sim.ask(
            FIRST,
            Request::Say(
                ChatChannel::Team,
                Utterance::Ping(Ping { mark: PingMark::Place, position }),
            ),
        );
    }
    assert_eq!(heard(&mut sim, FIRST)[2..], ["Phrase(OnMyWay)"]);
    assert!((0..200).any(|_| {
        sim.run(millis(50)).round().sight(Seat(1)).runner.body.position.is_within(px(40), place)
    }));
}
