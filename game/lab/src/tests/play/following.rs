//! Following a friend's run.

use gloam_client::Stage;
use gloam_netcode::View;
use gloam_protocol::{ChatChannel, Phrase, Utterance};
use gloam_rules::extraction::{Action, Temper};
use gloam_rules::taming::{RunEnd, SpeciesId, Wild};

use super::*;

const ALL: [ClientId; 3] = [FIRST, SECOND, THIRD];

/// Three friends in a cave, of whom the third has given up and follows the first.
fn following(config: Config) -> Sim {
    let mut sim = in_camp(config, 3);
    let friend = sim.player_id(FIRST);
    sim.join_party("ours", &ALL)
        .play(Mode::Extraction, &ALL)
        .ask(THIRD, Request::LeaveRun)
        .ask(THIRD, Request::Follow(friend));
    assert!(sim.client(THIRD).is_following());
    sim
}

fn newest(sim: &mut Sim, id: ClientId) -> (Tick, View) {
    sim.client(id).newest_view().map(|(tick, view)| (tick, view.clone())).unwrap()
}

#[test]
fn a_follower_is_sent_just_what_the_followed_player_is() {
    for seed in 0..6 {
        let mut sim = following(Config { fill: 16, ..config(seed) });
        let mut round = sim.round().stage();
        let hall = round.crowd();
        round.add_monster(
            Wild::new(SpeciesId(0), 1),
            Temper::Ambusher,
            hall + Vec2::from_px(0, 700),
        );
        round.allow_fights();
        let mut compared = 0;
        let mut has_fought = false;
        for step in 0..200 {
            sim.hold(FIRST, walking(Angle((step / 20 * (seed + 40)) as u8)))
                .hold(THIRD, walking(Angle::WEST))
                .run(millis(50));
            let [own, followed] = [THIRD, FIRST].map(|id| newest(&mut sim, id));
            if own.0 == followed.0 {
                let [seen, sent] = [THIRD, FIRST].map(|id| {
                    sim.client(id)
                        .round::<Run>()
                        .map(|run| (run.briefing, run.fight.clone(), run.inventory.clone()))
                });
                assert!(own.1 == followed.1 && seen == sent, "seed {seed}, step {step}");
                compared += 1;
                has_fought = has_fought || seen.unwrap().1.is_some();
            }
        }
        assert!(compared > 150 && has_fought, "seed {seed}: {compared}");
        assert!(newest(&mut sim, THIRD).1 != newest(&mut sim, SECOND).1, "the comparison can fail");
    }
}

#[test]
fn a_follower_steers_nothing_and_is_heard_only_by_the_party() {
    let mut sim = following(config(1));
    let before = sim.position(FIRST);
    sim.hold(THIRD, walking(Angle::EAST))
        .ask(THIRD, Request::in_room(Action::NextChain))
        .assert_refused(THIRD, "only following");
    let say = |channel| Request::Say(channel, Utterance::Phrase(Phrase::Help));
    sim.ask(THIRD, say(ChatChannel::Room))
        .assert_refused(THIRD, "not playing")
        .ask(THIRD, say(ChatChannel::Party));
    assert_eq!((sim.position(FIRST), sim.client(FIRST).social().lines.len()), (before, 1));
    // The network is run directly, since the meters would consume the statistics.
    sim.net.run(secs(5));
    let stats = Vec::from_iter(sim.client(THIRD).take_snapshot_stats());
    let is_lean = stats.iter().all(|snapshot| snapshot.bytes < 16 && snapshot.mismatch.is_none());
    assert!(stats.len() > 140 && is_lean, "{stats:?}");
}

#[test]
fn a_follower_goes_on_with_the_next_friend_and_all_end_on_the_party_s_results() {
    let mut sim = following(config(1));
    let next = sim.seat(SECOND);
    assert_eq!(sim.ask(FIRST, Request::LeaveRun).seat(THIRD), next);
    assert!(
        sim.client(FIRST)
            .social()
            .party
            .as_ref()
            .unwrap()
            .round_ends_in_s
            .is_some_and(|left_s| left_s > 590)
    );
    sim.ask(SECOND, Request::LeaveRun).run(secs(1));
    for id in ALL {
        let client = sim.client(id);
        let runs = client
            .social()
            .party
            .iter()
            .flat_map(|party| &party.members)
            .map(|member| Some(member.last_run?.end));
        assert!(
            runs.eq([Some(RunEnd::Disconnect); 3]) && matches!(client.stage(), Stage::Results(_))
        );
    }
    assert_eq!(sim.net.server().store.runs().len(), 3);
}

#[test]
fn only_a_member_may_follow_and_only_for_as_long_as_they_are_one() {
    let mut sim = following(config(1));
    let friend = sim.player_id(FIRST);
    assert!(!sim.ask(THIRD, Request::Party(PartyRequest::Leave)).client(THIRD).is_following());
    sim.ask(THIRD, Request::Follow(friend)).assert_refused(THIRD, "your party");
    assert!(
        sim.join_party("ours", &[THIRD])
            .ask(THIRD, Request::Follow(friend))
            .client(THIRD)
            .is_following()
    );
}
