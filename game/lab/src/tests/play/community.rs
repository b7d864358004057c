//! Moderators, lists, idlers and a full server.

use gloam_client::{Raid, Stage};
use gloam_connect::GLOAMRUN;
use gloam_netcode::transport::Identity;
use gloam_protocol::{ChatChannel, Measure, ModeratorOrder, ModeratorRequest, Utterance};
use gloam_quic::Credentials;
use gloam_rules::taming::Likeness;
use gloam_server::Subject;
use gloam_server::storage::{Query, RequestId, StoreRequest};

use super::*;

impl Sim {
    fn identity(&mut self, id: ClientId) -> Identity {
        let wanted = self.player_id(id);
        let players = self.server().players();
        players
            .iter()
            .map(|player| player.identity)
            .find(|&identity| PlayerId::from(identity) == wanted)
            .unwrap()
    }

    fn order(&mut self, by: ClientId, target: PlayerId, measure: Measure) -> &mut Self {
        let order = ModeratorOrder { target, measure, reason: "manners".into() };
        self.ask(by, Request::Moderate(ModeratorRequest::Order(order)))
    }

    fn was_told(&mut self, id: ClientId, words: &str) -> bool {
        std::iter::from_fn(|| self.client(id).take_announcement()).any(|text| text.contains(words))
    }

    fn newcomer(&mut self, seed: u8) -> Option<String> {
        let id = self.net.add_client_as(
            Player::manual(),
            link("lan"),
            Credentials::from_seed(&GLOAMRUN, [seed; 32]),
        );
        self.run(secs(1)).player(id).close_reason().map(str::to_owned)
    }
}

/// A server on which the first player is a moderator, with the second player's id.
fn moderated() -> (Sim, PlayerId) {
    let mut sim = in_camp(config(1), 3);
    let moderators = [sim.identity(FIRST)].into();
    let pest = sim.reload(Config { moderators, countdown: secs(1), ..config(1) }).player_id(SECOND);
    (sim, pest)
}

fn say(text: &str) -> Request {
    Request::Say(ChatChannel::Camp, Utterance::Text(text.to_owned()))
}

#[test]
fn a_report_reaches_the_moderator_whose_acts_are_recorded_with_who_and_why() {
    let (mut sim, pest) = moderated();
    sim.ask(SECOND, say("rude")).ask(THIRD, Request::Report(pest));
    let report = sim.client(FIRST).social().desk.as_ref().unwrap().reports[0].clone();
    assert_eq!((report.of, &report.lines[0][..], &report.by_name[..]), (pest, "rude", "Player 2"));
    assert!(sim.client(THIRD).social().desk.is_none());
    sim.order(THIRD, pest, Measure::Kick).assert_refused(THIRD, "Only a moderator");

    sim.order(FIRST, pest, Measure::Mute { minutes: 10 })
        .ask(SECOND, say("ruder"))
        .assert_refused(SECOND, "muted you for 10");
    sim.order(FIRST, pest, Measure::Unmute).ask(SECOND, say("sorry"));
    assert_eq!(sim.client(THIRD).social().lines.len(), 2);
    sim.order(FIRST, pest, Measure::Rename("Robin".into()));
    assert_eq!(sim.client(SECOND).character_name(), Some("Robin"));
    sim.order(FIRST, pest, Measure::Kick);
    assert!(sim.player(SECOND).close_reason().unwrap().contains("removed you: manners"));
    sim.order(FIRST, pest, Measure::Ban { minutes: None });

    let by = sim.identity(FIRST);
    let acts = sim.net.server().store.actions();
    assert_eq!(
        Vec::from_iter(acts.iter().map(|act| act.measure.key())),
        ["mute", "unmute", "rename", "kick", "ban"]
    );
    assert!(
        acts.iter().all(|act| act.by == by
            && act.reason == "manners"
            && PlayerId::from(act.target) == pest)
    );
}

#[test]
fn a_moderator_finds_a_player_who_is_offline_and_bans_and_unbans_them() {
    let (mut sim, _) = moderated();
    let credentials = Credentials::from_seed(&GLOAMRUN, [1; 32]);
    let pest = PlayerId::from(credentials.fingerprint().0);
    let owner = credentials.fingerprint().0;
    let name = "Wren".parse().unwrap();
    let query = Query::Open { owner, name, starting_profile: Box::default() };
    sim.net.server_mut().store.serve(StoreRequest { id: RequestId(0), query });
    let find = |sim: &mut Sim, text: &str| {
        sim.ask(FIRST, Request::Moderate(ModeratorRequest::Find(text.into())));
        let offline = &sim.client(FIRST).social().desk.as_ref().unwrap().offline;
        Vec::from_iter(offline.iter().map(|player| (player.id, player.is_banned)))
    };
    assert_eq!(find(&mut sim, "Player"), [], "those are online");
    assert_eq!(find(&mut sim, "WRE"), [(pest, false)]);
    assert!(sim.order(FIRST, pest, Measure::Ban { minutes: None }).was_told(FIRST, "ban Wren #"));

    assert_eq!(find(&mut sim, ""), [(pest, true)]);
    sim.order(FIRST, pest, Measure::Ban { minutes: Some(10) });
    assert!(sim.was_told(FIRST, "lasts longer"));
    assert_eq!(sim.newcomer(1).as_deref(), Some("You are banned from this server."));
    assert!(sim.order(FIRST, pest, Measure::Unban).was_told(FIRST, "on record: unban"));
    assert_eq!(sim.newcomer(1), None);
}

#[test]
fn a_shorter_mute_leaves_a_longer_one_in_force() {
    let (mut sim, pest) = moderated();
    sim.order(FIRST, pest, Measure::Mute { minutes: 600 });
    assert!(sim.order(FIRST, pest, Measure::Mute { minutes: 10 }).was_told(FIRST, "lasts longer"));
    sim.ask(SECOND, say("rude")).assert_refused(SECOND, "muted you for 10 hours");
}

#[test]
fn a_kick_works_in_an_outage_and_is_recorded_after_it_but_never_without_a_reason() {
    let (mut sim, pest) = moderated();
    let order = ModeratorOrder { target: pest, measure: Measure::Kick, reason: " ".into() };
    sim.ask(FIRST, Request::Moderate(ModeratorRequest::Order(order)))
        .assert_refused(FIRST, "Give a reason");
    sim.net.server_mut().store_error =
        Some(gloam_server::storage::StoreError::Unavailable { cause: String::new() });
    assert!(sim.order(FIRST, pest, Measure::Kick).player(SECOND).close_reason().is_some());
    sim.net.server_mut().store_error = None;
    assert_eq!(sim.run(secs(2)).net.server().store.actions().len(), 1);
}

#[test]
fn a_moderator_finds_follows_and_renames_a_stranger_in_either_mode() {
    for mode in Mode::ALL {
        let (mut sim, pest) = moderated();
        sim.play(mode, &[SECOND, THIRD])
            .ask(FIRST, Request::Moderate(ModeratorRequest::Find("YER 1".into())));
        assert_eq!(
            Vec::from_iter(
                sim.client(FIRST)
                    .social()
                    .desk
                    .as_ref()
                    .unwrap()
                    .found
                    .iter()
                    .map(|player| player.id)
            ),
            [pest]
        );
        sim.order(FIRST, pest, Measure::Follow).hold(SECOND, walking(Angle::EAST)).run(secs(3));
        let client = sim.client(FIRST);
        assert!(
            client.is_following()
                && *client.stage() == Stage::Round
                && client.round::<Raid>().is_some() == (mode == Mode::Robots)
        );
        sim.order(FIRST, pest, Measure::Rename("Robin".into()));
        assert!(sim.client(THIRD).roster().iter().flatten().any(|player| player.name == "Robin"));
        assert_eq!(
            sim.order(FIRST, pest, Measure::Kick).run(secs(1)).client(FIRST).stage(),
            &Stage::Camp
        );
    }
}

#[test]
fn a_new_name_may_not_hold_a_forbidden_word_in_any_disguise_and_an_old_one_still_opens() {
    let mut sim = in_camp(config(1), 1);
    let forbidden_words = ["Player", "toad"].map(|word| Likeness::of(word).letters_only()).into();
    sim.reload(Config { forbidden_words, ..config(1) }).ask(FIRST, Request::LeaveCharacter);
    for name in ["Big TOADs", "t.o a-d", "T0AD", "t\u{43E}\u{200B}ad", "töad"] {
        sim.ask(FIRST, Request::PlayAs { name: name.into() })
            .assert_refused(FIRST, "does not allow");
    }
    for name in ["Road", "Player 0"] {
        assert_eq!(
            sim.ask(FIRST, Request::PlayAs { name: name.into() }).client(FIRST).character_name(),
            Some(name)
        );
    }
}

#[test]
fn only_those_on_the_list_join_and_no_more_than_there_are_places() {
    let identity = |seed| Credentials::from_seed(&GLOAMRUN, [seed; 32]).fingerprint().0;
    let allowed = Some([1, 2].map(identity).map(Subject::Identity).into_iter().collect());
    let mut sim = Sim::new(Config {
        allowed,
        max_players: Some(1),
        moderators: [identity(4)].into(),
        ..config(1)
    });
    assert!(sim.newcomer(3).unwrap().contains(&identity(3).to_string()));
    assert_eq!(
        [1, 2, 1, 4].map(|seed| sim.newcomer(seed).map(|reason| reason.contains("is full"))),
        [None, Some(true), None, None]
    );
}

#[test]
fn at_capacity_no_room_opens_and_no_newcomer_joins_but_a_seat_is_given_back() {
    let mut sim = in_camp(config(1), 2);
    sim.play(Mode::Extraction, &[FIRST]).server().set_load(0.7);
    assert!(matches!(
        sim.play(Mode::Extraction, &[SECOND]).client(SECOND).stage(),
        Stage::Queue(_)
    ));
    assert!(sim.newcomer(1).unwrap().contains("is full"));
    sim.net.set_link(FIRST, link("loss=100%"));
    sim.run(secs(15)).net.set_link(FIRST, link("lan"));
    assert_eq!(sim.run(secs(8)).client(FIRST).reconnects(), 1);
    sim.server().set_load(0.69);
    assert_eq!(sim.run(secs(1)).client(SECOND).stage(), &Stage::Round);
    assert!(sim.newcomer(2).unwrap().contains("is full"));
    sim.server().set_load(0.64);
    assert_eq!(sim.newcomer(3), None);
}

#[test]
fn an_idler_is_warned_and_then_gives_up_their_place() {
    let mut sim = in_camp(Config { idle_limit: Some(secs(40)), ..config(1) }, 3);
    assert!(!sim.play(Mode::Extraction, &[THIRD]).run(secs(15)).was_told(FIRST, "still there"));
    assert!(sim.run(secs(3)).was_told(FIRST, "still there"));
    sim.ask(SECOND, say("here")).run(secs(17));
    assert_eq!(sim.server().status().players, 3);
    assert!(sim.run(secs(3)).player(FIRST).close_reason().unwrap().contains("idle"));
    assert_eq!(sim.server().status().players, 2);
}

#[test]
fn a_queue_that_never_fills_starts_with_bots() {
    for mode in Mode::ALL {
        let mut sim =
            in_camp(Config { min_players: 4, queue_patience: Some(secs(10)), ..config(1) }, 1);
        assert!(matches!(
            sim.play(mode, &[FIRST]).run(secs(7)).client(FIRST).stage(),
            Stage::Queue(_)
        ));
        assert_eq!(
            sim.run(secs(2))
                .client(FIRST)
                .roster()
                .iter()
                .flatten()
                .filter(|player| player.is_bot)
                .count(),
            3
        );
    }
}
