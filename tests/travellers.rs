//! A solo character in a friend's game, through the real client, server and home.

mod bad_host;
mod evening;
mod faults;
#[cfg(target_os = "linux")]
mod processes;
mod solo_disk;

use std::time::Duration;

use gloam_client::{Client, Run, Stage};
use gloam_protocol::{Mode, Request, Traveller};
use gloam_rules::taming::*;
use gloam_server::Config;

use self::evening::{Evening, GRACE, Hosting, NAME, Person, veteran};

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

#[test]
fn two_players_who_take_turns_to_host_both_find_all_that_they_won_in_solo_play() {
    let people = [1, 2].map(|number| Person::new(number, veteran()));
    let mut won = [Vec::new(), Vec::new()];
    for (host, guest) in [(0, 1), (1, 0)] {
        // The host plays first, from the same saves that their server uses.
        let mut evening = Evening::on_own_server(&people[host], Hosting::ForFriends);
        won[host].push(evening.enter_cave().make_gains().extract());
        people[host].disk.lock().store = evening.net.server().store.clone();

        let mut evening = Evening::at(&people[host], &people[guest], Hosting::ForFriends, 1);
        won[guest].push(evening.bring().enter_cave().make_gains().extract());
        assert_eq!(evening.net.server().store.characters().count(), 1, "the host keeps no guest");
    }
    for (person, reports) in people.iter().zip(won) {
        let profile = Evening::on_own_server(person, Hosting::Solo).profile();
        let earned = reports.iter().map(RunReport::earned).fold(veteran().purse, Purse::plus);
        let caught = reports.iter().flat_map(|report| report.caught.clone());
        assert_eq!(profile.purse, earned);
        assert_eq!(profile.vault, Vec::from_iter(veteran().vault.into_iter().chain(caught)));
        assert_eq!(profile.vault.len(), veteran().vault.len() + 2);
        assert_eq!(profile.journal.runs, veteran().journal.runs + 2);
        assert_eq!(person.disk.lock().store.runs().len(), 2);
    }
}

#[test]
fn a_run_gives_a_traveller_exactly_what_it_gives_a_character_that_the_host_keeps() {
    let ends: [fn(&mut Evening) -> RunReport; 2] = [Evening::extract, Evening::give_up];
    for end in ends {
        let mut kept = Evening::on_own_server(&Person::new(2, veteran()), Hosting::ForFriends);
        let expected = end(kept.enter_cave().make_gains());
        let mut evening = Evening::new(1);
        assert_eq!(end(evening.bring().enter_cave().make_gains()), expected);
        assert_eq!(evening.stored().state.profile, kept.profile());
    }
}

#[test]
fn nothing_is_shown_as_saved_until_the_guest_has_stored_it() {
    let mut evening = Evening::new(1);
    evening.bring().guest.disk.lock().is_full = true;
    evening.client().camp(CampAction::Buy { kind: "copper".into() });
    evening.net.run(secs(5));
    assert!(evening.client().is_waiting() && evening.profile() == veteran());
    evening.guest.disk.lock().is_full = false;
    assert_eq!(evening.settle().profile().chains.len(), veteran().chains.len() + 1);

    evening.enter_cave().guest.disk.lock().is_full = true;
    evening.client().leave_run();
    evening.net.run(secs(5));
    assert_eq!(*evening.client().stage(), Stage::Saving);
    evening.guest.disk.lock().is_full = false;
    assert_eq!(evening.results().end, RunEnd::Disconnect);
}

#[test]
fn a_guest_who_crashes_resumes_the_run_within_the_grace_and_is_defeated_after_it() {
    let mut evening = Evening::new(1);
    evening.bring().enter_cave().make_gains().kill_guest().start_guest();
    evening.wait_for(|client| *client.stage() == Stage::Round);
    assert!(evening.client().is_travelling() && evening.profile() == veteran());

    evening.kill_guest().net.run(GRACE + secs(20));
    // The host repeats the result to each new connection, and it counts once.
    for _ in 0..2 {
        evening.start_guest().kill_guest();
    }
    assert_eq!(evening.start_guest().bring().results().monsters_lost.len(), 4);
    assert_eq!(evening.guest.disk.lock().store.runs().len(), 1);
}

#[test]
fn a_guest_who_quits_a_run_is_defeated_at_once_unless_the_host_has_fallen_silent() {
    for (silence, runs) in [(secs(0), 1), (secs(2), 0)] {
        let mut evening = Evening::new(1);
        evening.bring().enter_cave().make_gains().net.stall_server(silence);
        evening.net.run(silence.saturating_sub(secs(1)));
        evening.quit();
        assert_eq!(evening.guest.disk.lock().store.runs().len(), runs);
        // Returning to a host that lives brings the defeat, or changes nothing.
        evening.net.run(secs(5));
        assert_eq!(evening.start_guest().bring().results().loot.gold, 7);
        assert_eq!(evening.guest.disk.lock().store.runs().len(), 1);
    }
}

#[test]
fn a_run_is_void_if_its_host_dies_or_never_answers_again() {
    let mut evening = Evening::new(1);
    evening.bring().enter_cave().make_gains().kill_host();
    evening.wait_for(|client| *client.stage() == Stage::Camp);
    assert!(evening.client().is_travelling() && evening.profile() == veteran());

    evening.enter_cave().make_gains().net.stall_server(secs(1000));
    evening.wait_for(|client| matches!(client.stage(), Stage::Closed(_))).quit();
    assert_eq!(Evening::on_own_server(&evening.guest, Hosting::Solo).profile(), veteran());
}

#[test]
fn a_run_is_void_once_its_character_has_been_played_at_home() {
    let mut evening = Evening::new(1);
    evening.bring().enter_cave().make_gains().kill_guest();
    let solo = Evening::on_own_server(&evening.guest, Hosting::Solo);
    evening.guest.disk.lock().store = solo.net.server().store.clone();
    evening.start_guest().wait_for(|client| *client.stage() == Stage::Characters).settle();
    assert_eq!(evening.bring().profile(), veteran());
}

#[test]
fn a_match_counts_once_in_the_journal_and_touches_nothing_else() {
    let mut kept = Evening::on_own_server(&Person::new(2, veteran()), Hosting::ForFriends);
    let mut brought = Evening::new(1);
    for evening in [&mut kept, brought.bring()] {
        evening.client().queue(Mode::Robots);
        evening.wait_for(|client| *client.stage() == Stage::Round);
        let now = evening.net.now();
        evening.net.server_mut().server.drain(now, Duration::ZERO);
        evening.wait_for(|client| matches!(client.stage(), Stage::MatchOver(_))).net.run(secs(1));
        let mut expected = veteran();
        expected.journal.count_match(false);
        assert_eq!(evening.profile(), expected);
    }
    brought.kill_guest().start_guest().bring().client().request(Request::Records);
    assert_eq!(brought.settle().client().social().records.as_ref().unwrap().own.matches, 1);
}

#[test]
fn a_dedicated_server_and_a_host_who_has_said_no_accept_no_traveller() {
    for hosting in [Hosting::Dedicated, Hosting::WithoutTravellers] {
        let guest = Person::new(2, veteran());
        let mut evening = Evening::at(&Person::new(1, veteran()), &guest, hosting, 1);
        assert!(evening.client().solo_characters().is_none());
        let traveller = Traveller { name: NAME.parse().unwrap(), profile: veteran(), trip: None };
        for part in traveller.parts().unwrap() {
            evening.client().request(Request::Bring(part));
        }
        assert!(evening.settle().client().take_refusal().unwrap().contains("does not accept"));
        assert_eq!(*evening.client().stage(), Stage::Characters);
    }
}

#[test]
fn a_host_refuses_a_character_that_an_import_would_refuse_or_that_has_a_forbidden_name() {
    let mut doubled = veteran();
    doubled.vault.push(doubled.team[0].clone());
    let mut rude = veteran();
    rude.team[0].nickname = "Grub".parse().ok();
    for (profile, words) in [(doubled, "have one id"), (rude, "does not allow")] {
        let guest = Person::new(2, profile);
        let mut evening = Evening::at(&Person::new(1, veteran()), &guest, Hosting::ForFriends, 1);
        let now = evening.net.now();
        let server = &mut evening.net.server_mut().server;
        let forbidden_words = vec![Likeness::of("grub").letters_only()];
        server.reload(now, Config { forbidden_words, ..server.config().clone() });
        assert!(evening.bring().client().take_refusal().unwrap().contains(words));
        assert_eq!(*evening.client().stage(), Stage::Characters);
    }
}

#[test]
fn a_character_that_the_host_keeps_stays_playable_beside_a_solo_one_of_its_name() {
    let mut evening = Evening::new(1);
    evening.client().play_as(NAME);
    assert!(!evening.settle().client().is_travelling() && evening.profile() != veteran());
    evening.enter_cave().give_up();
    assert_eq!(evening.stored().revision, 0);

    evening.client().leave_character();
    let client: &Client = evening.settle().client();
    assert_eq!([client.characters().len(), client.solo_characters().unwrap().len()], [1, 1]);
    assert!(matches!(client.play_request(NAME.to_uppercase()), Request::PlayAs { .. }));
    assert!(matches!(client.play_request("New".to_owned()), Request::PlayAsTraveller { .. }));
    assert_eq!(evening.bring().profile(), veteran());
}

#[test]
fn the_largest_character_of_solo_play_can_be_brought() {
    let content = Content::built_in();
    let mut profile = veteran();
    let mut grown = profile.team[0].clone();
    grown.nickname = "🦊".repeat(Name::MAX_CHARS).parse().ok();
    grown.chosen_moves = Some(content.species[0].moves.clone());
    grown.history.guardians_beaten = content.guardians.iter().map(|one| one.key.clone()).collect();
    profile.vault = (100..200).map(|id| Monster { id: MonsterId(id), ..grown.clone() }).collect();
    profile.last_id = 200;
    let guest = Person::new(2, profile.clone());
    let mut evening = Evening::at(&Person::new(1, veteran()), &guest, Hosting::ForFriends, 1);
    assert!(evening.bring().enter_cave().client().round::<Run>().is_some());
    assert_eq!(evening.profile(), profile);
}
