//! Drives the screens with keys and clicks, and checks what the server made of them.

mod hands;
mod hints;
mod link;
mod pad;
mod pictures;
mod settings;

use egui::{Key, vec2};
use gloam_client::Stage;
use gloam_netcode::link::PRESETS;
use gloam_protocol::Mode;
use gloam_rules::robots::Kit;
use gloam_rules::taming::{Content, FightOutcome, MonsterId, Profile, Purse, RunEnd};
use gloam_server::Config;

use super::Wish;
use crate::gallery::screens::seasoned;
use crate::gallery::seat::Seat;

fn seat() -> Seat {
    seat_at(Seat::config())
}

fn seat_at(config: Config) -> Seat {
    let mut seat = Seat::new(glam::uvec2(1280, 720), config).unwrap();
    seat.settle();
    seat
}

fn healed(profile: &mut Profile) {
    seasoned(profile);
    profile.team[1].wounds = 0;
}

fn is_round(stage: &Stage) -> bool {
    *stage == Stage::Round
}

fn is_results(stage: &Stage) -> bool {
    matches!(stage, Stage::Results(_))
}

#[test]
fn the_title_explains_a_bad_address_and_remembers_good_ones() {
    let mut seat = seat();
    seat.recent_servers = Some(vec!["cave.example:7733".to_owned()]);
    assert_eq!(seat.settle().press(Key::Enter).wish.take(), Some(Wish::PlaySolo));

    seat.press(Key::Tab).type_text("cave.example:port").press(Key::Enter);
    let problem = "cave.example:port".parse::<gloam_quic::ServerAddress>().unwrap_err();
    assert!(seat.sees(&problem.to_string()));
    assert_eq!(seat.wish, None);

    seat.click("cave.example:7733");
    assert_eq!(seat.wish, Some(Wish::Connect("cave.example:7733".to_owned())));
}

#[test]
fn a_bad_name_is_explained_and_makes_no_character() {
    let mut seat = seat();
    seat.type_text(&"x".repeat(33)).press(Key::Enter);
    assert!(seat.sees("at most 32 characters"));
    assert_eq!(seat.client().stage(), &Stage::Characters);
}

#[test]
fn the_keyboard_alone_arranges_the_team() {
    let mut seat = seat().in_camp(seasoned);
    let first = seat.profile().team[0].id;
    seat.press(Key::R).type_text("<b>Ember</b> 1").press(Key::Enter).press(Key::D);
    let moved = &seat.profile().team[1];
    assert_eq!((moved.id, moved.nickname.as_ref().unwrap().as_str()), (first, "<b>Ember</b> 1"));

    seat.press(Key::Num2).press(Key::V).press(Key::Tab).press(Key::Enter);
    assert_eq!((seat.profile().team[1].id, seat.profile().vault[0].id), (MonsterId(90), first));

    seat.press(Key::X).press(Key::Enter);
    assert_eq!(seat.profile().vault.len(), 1, "Enter keeps the monster");
    seat.press(Key::X).press(Key::Escape);
    assert_eq!(seat.client().stage(), &Stage::Camp, "Escape closes only the dialog");
    seat.press(Key::X).press(Key::ArrowDown).press(Key::Enter);
    assert_eq!(seat.profile().vault.len(), 0);
}

#[test]
fn the_mouse_alone_heals_and_trades() {
    let mut seat = seat().in_camp(seasoned);
    seat.click("Healer").click("Heal 1 monster");
    assert_eq!(seat.profile().team[1].wounds, 0);
    seat.click("Shop").click("Buy for 850 gold");
    assert!(seat.sees("You need 650 more gold"));
    seat.click("Buy for 70 gold").click("Upgrades").click("Improve for 120 gold");
    seat.click("Crafting").click("Lift for 40 essence");
    let kinds: Vec<_> = seat.profile().chains.iter().map(|chain| chain.kind.as_str()).collect();
    assert_eq!(kinds, ["copper", "oath", "copper"]);
    assert_eq!(seat.profile().purse, Purse { gold: 10, essence: 10 });
}

#[test]
fn a_hurt_team_is_warned_and_healed_only_when_asked() {
    let mut seat = seat().in_camp(seasoned);
    seat.press(Key::Enter).click("Go hurt");
    assert!(matches!(seat.client().stage(), Stage::Queue(_)));
    assert_eq!(seat.press(Key::Escape).profile().team[1].wounds, 20);
    seat.press(Key::Enter).press(Key::Enter);
    assert!(matches!(seat.client().stage(), Stage::Queue(_)));
    assert_eq!(seat.profile().team[1].wounds, 0);
}

#[test]
fn a_catch_in_the_vault_outlives_an_abandoned_run() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().meet("flarefox", 1);
    assert!(seat.holds_controls() && seat.sees("Catch: up to 100%"));
    seat.press(Key::C).press(Key::Num1);
    let fight = seat.fight();
    assert_eq!(fight.outcome, Some(FightOutcome::Won));
    assert!(!seat.idle(35).holds_controls());

    seat.press(Key::Escape).click("Leave the round").press(Key::ArrowDown).press(Key::Enter);
    let Stage::Results(report) = seat.reach(is_results).client().stage() else { panic!() };
    assert_eq!(report.end, RunEnd::Disconnect);
    assert!(seat.settle().sees("Your new team, from the vault"));
    assert_eq!(seat.press(Key::Enter).client().stage(), &Stage::Camp);
    let team: Vec<_> = seat.profile().team.iter().map(|it| it.species.as_str()).collect();
    assert_eq!(team, ["pyrewyrm", "flarefox"]);
}

#[test]
fn queueing_again_says_when_it_will_heal() {
    let mut seat = seat().in_camp(|profile| {
        healed(profile);
        profile.vault[0].wounds = 5;
    });
    seat.enter_cave()
        .press(Key::Escape)
        .click("Leave the round")
        .press(Key::ArrowDown)
        .strike(Key::Enter);
    assert!(
        is_results(seat.reach(is_results).press(Key::Enter).client().stage()),
        "too soon to count"
    );
    seat.click("Heal, queue again");
    assert!(matches!(seat.client().stage(), Stage::Queue(_)));
    assert_eq!(seat.profile().team[0].wounds, 0);
}

#[test]
fn number_keys_attack_and_swap() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().meet("flarefox", u16::MAX);
    let content = Content::built_in();
    let lead = content.species_of(&seat.profile().team[0].species);
    seat.press(Key::Num3).idle(20);
    assert!(seat.sees(&format!("{} uses {}", lead.name, content.move_of(&lead.moves[2]).name)));
    seat.press(Key::X).press(Key::Num4);
    assert_eq!(seat.fight().active, 3);
}

#[test]
fn the_net_graph_changes_the_link_and_never_takes_the_keyboard() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().press(Key::F3).click("rough").click("Prediction").click("Ghosts");
    assert_eq!(seat.link, PRESETS[4].1);
    assert!(
        !seat.client().switches().prediction && seat.presenter.screens.net_graph.shows_ghosts()
    );
    seat.click_at(seat.place_of("Add loss down") + vec2(130.0, 0.0));
    assert!(seat.link.down.loss_pct > 10.0 && seat.link.up.loss_pct == 5.0);

    seat.press(Key::Tab).press(Key::ArrowDown);
    assert!(!seat.window.egui().egui_wants_keyboard_input() && !seat.holds_controls());
    assert!(!seat.press(Key::F3).sees("Net graph"));
}

#[test]
fn a_kit_that_is_chosen_in_camp_is_played_in_this_match_and_the_next() {
    let mut seat = seat().in_camp(seasoned);
    seat.press(Key::B).click("Leaper");
    for _ in 0..2 {
        let raider = seat.reach(is_round).idle(5).client().raid_sight().unwrap().raider;
        assert_eq!(raider.kit, Kit::Leaper);
        let game = seat.net.server_mut().matches_mut().last().unwrap();
        game.stage().award(raider.team.other(), 300);
        assert!(seat.wait_to_see("Play again").settle().sees("Defeat"));
        seat.click("Play again");
    }
    assert_eq!(seat.profile().team[1].wounds, 20, "a match leaves the monsters alone");
}

#[test]
fn camp_offers_only_the_server_s_modes() {
    let mut seat = seat_at(Config { modes: vec![Mode::Robots], ..Seat::config() }).in_camp(healed);
    assert!(!seat.sees("Enter the cave"));
    assert!(seat.press(Key::Enter).sees("Choose your kit"));
}

#[test]
fn a_catch_is_not_told_before_the_chain_has_held() {
    let mut seat = seat().in_camp(healed);
    seat.enter_cave().meet("flarefox", 1).press(Key::C).strike(Key::Num1);
    let ended = seat.wait_until(|seat| seat.fight().outcome.is_some()).net.now();
    assert!(!seat.idle(8).sees("is caught") && !seat.sees("It is yours"));
    assert!(seat.sees("Catch: up to 100%"), "the spent chain is still counted");
    assert!(seat.wait_to_see("is caught").sees("It is yours"));
    let closed = seat.wait_until(|seat| !seat.holds_controls()).net.now();
    let grace_s = seat.client().tuning().unwrap().wild.grace_ticks / gloam_rules::TICK_HZ;
    assert!((closed - ended).as_secs() < grace_s.into(), "it closes before monsters may attack");
}
