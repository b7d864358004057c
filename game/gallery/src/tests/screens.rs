//! Drives the screens with keys and clicks, and checks what the server made of them.

mod friends;
mod growth;
mod hints;
mod hosting;
mod hubs;
mod keyboard;
mod legibility;
mod link;
mod moments;
mod pack;
mod pad;
mod pictures;
mod replays;
mod runs;
mod settings;
mod steps;
mod travellers;
mod vault;
mod wardrobe;

use egui::{Key, vec2};
use gloam_client::{Raid, Stage};
use gloam_link::PRESETS;
use gloam_protocol::Mode;
use gloam_rules::robots::Kit;
use gloam_rules::taming::{Content, FightOutcome, MonsterId, Profile, Purse, RunEnd};
use gloam_server::Config;

use crate::screen_driver::ScreenDriver;
use crate::screens::seasoned;
use gloam_frontend::MenuCommand;

fn driver() -> ScreenDriver {
    driver_at(ScreenDriver::config())
}

fn driver_at(config: Config) -> ScreenDriver {
    let mut driver = ScreenDriver::new(glam::uvec2(1280, 720), config).unwrap();
    driver.settle();
    driver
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
    let mut driver = driver();
    driver.recent_servers = Some(vec!["cave.example:7733".to_owned()]);
    assert_eq!(driver.settle().press(Key::Enter).command.take(), Some(MenuCommand::PlaySolo));

    driver
        .press(Key::Tab)
        .press(Key::Tab)
        .press(Key::Tab)
        .type_text("cave.example:port")
        .press(Key::Enter);
    let problem = "cave.example:port".parse::<gloam_connect::ServerAddress>().unwrap_err();
    assert!(driver.sees(&problem.to_string()));
    assert_eq!(driver.command, None);

    driver.click("cave.example:7733");
    assert_eq!(driver.command, Some(MenuCommand::Connect("cave.example:7733".to_owned())));
}

#[test]
fn a_bad_name_is_explained_and_makes_no_character() {
    let mut driver = driver();
    driver.type_text(&"x".repeat(33)).press(Key::Enter);
    assert!(driver.sees("at most 32 characters"));
    assert_eq!(driver.client().stage(), &Stage::Characters);
}

#[test]
fn the_keyboard_alone_arranges_the_team() {
    let mut driver = driver().in_camp(seasoned);
    let first = driver.profile().team[0].id;
    driver.press(Key::R).type_text("<b>Ember</b> 1").press(Key::Enter).press(Key::D);
    let moved = &driver.profile().team[1];
    assert_eq!((moved.id, moved.nickname.as_ref().unwrap().as_str()), (first, "<b>Ember</b> 1"));

    driver.press(Key::Num2).press(Key::V).press(Key::Tab).press(Key::Enter);
    assert_eq!((driver.profile().team[1].id, driver.profile().vault[0].id), (MonsterId(90), first));

    driver.press(Key::X).press(Key::Enter);
    assert_eq!(driver.profile().vault.len(), 1, "Enter keeps the monster");
    driver.press(Key::X).press(Key::Escape);
    assert_eq!(driver.client().stage(), &Stage::Camp, "Escape closes only the dialog");
    driver.press(Key::X).press(Key::ArrowDown).press(Key::Enter);
    assert_eq!(driver.profile().vault.len(), 0);
}

#[test]
fn the_mouse_alone_heals_and_trades() {
    let mut driver = driver().in_camp(|profile| {
        seasoned(profile);
        profile.purse.gold = 4080;
    });
    driver.click("Healer").click("Heal 1 monster");
    assert_eq!(driver.profile().team[1].wounds, 0);
    driver.click("Shop").click("Needs 1 badge");
    assert!(driver.sees("Badges still needed: 1"));
    driver.click("Buy for 70 gold").click("Upgrades").click("Improve for 4000 gold");
    driver.click("Crafting").click("Lift for 40 essence");
    let kinds: Vec<_> = driver.profile().chains.iter().map(|chain| chain.kind.as_str()).collect();
    assert_eq!(kinds, ["copper", "oath", "copper"]);
    assert_eq!(driver.profile().purse, Purse { gold: 10, essence: 10 });
}

#[test]
fn a_hurt_team_is_warned_and_healed_only_when_asked() {
    let mut driver = driver().in_camp(seasoned);
    driver.press(Key::Enter).click("Go hurt");
    assert!(matches!(driver.client().stage(), Stage::Queue(_)));
    assert_eq!(driver.press(Key::Escape).profile().team[1].wounds, 20);
    driver.press(Key::Enter).press(Key::Enter);
    assert!(matches!(driver.client().stage(), Stage::Queue(_)));
    assert_eq!(driver.profile().team[1].wounds, 0);
}

#[test]
fn a_catch_in_the_satchel_is_lost_with_an_abandoned_run() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().meet("flarefox", 1);
    assert!(driver.holds_controls() && driver.sees("Catch: up to 100%"));
    driver.press(Key::C).press(Key::Num1);
    let fight = driver.fight();
    assert_eq!(fight.outcome, Some(FightOutcome::Won));
    assert!(!driver.idle(35).press(Key::W).press(Key::W).holds_controls());

    driver.press(Key::Escape).click("Leave the round").press(Key::ArrowDown).press(Key::Enter);
    let Stage::Results(report) = driver.reach(is_results).client().stage() else { panic!() };
    assert_eq!(report.end, RunEnd::Disconnect);
    assert!(driver.settle().sees("Your new team"));
    assert_eq!(driver.press(Key::Enter).client().stage(), &Stage::Camp);
    let team: Vec<_> =
        driver.profile().team.iter().map(|monster| monster.species.as_str()).collect();
    assert_eq!((team[0], team.len(), team.contains(&"flarefox")), ("pyrewyrm", 4, false));
}

#[test]
fn queueing_again_says_when_it_will_heal() {
    let mut driver = driver().in_camp(|profile| {
        healed(profile);
        profile.vault[0].wounds = 5;
    });
    driver
        .enter_cave()
        .press(Key::Escape)
        .click("Leave the round")
        .press(Key::ArrowDown)
        .strike(Key::Enter);
    assert!(
        is_results(driver.reach(is_results).press(Key::Enter).client().stage()),
        "too soon to count"
    );
    driver.click("Heal, queue again");
    assert!(matches!(driver.client().stage(), Stage::Queue(_)));
    assert_eq!(driver.profile().team[0].wounds, 0);
}

#[test]
fn number_keys_attack_and_swap() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().meet("flarefox", u16::MAX);
    let content = Content::built_in();
    let lead = content.species_of(&driver.profile().team[0].species);
    let told = format!("{} uses {}", lead.name, content.move_of(&lead.moves[2]).name);
    assert!(driver.press(Key::Num3).wait_to_see(&told).sees(&told));
    driver.idle(20).press(Key::X).press(Key::Num4);
    assert_eq!(driver.fight().active, 3);
}

#[test]
fn the_net_graph_changes_the_link_and_never_takes_the_keyboard() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().press(Key::F3).click("rough");
    let unit = egui::MouseWheelUnit::Point;
    let delta = vec2(0.0, -1000.0);
    let phase = egui::TouchPhase::Move;
    let modifiers = egui::Modifiers::NONE;
    let source = egui::MouseWheelSource::Wheel;
    driver.frame(vec![egui::Event::MouseWheel { unit, delta, phase, source, modifiers }]).idle(10);
    driver.click("Prediction").click("Ghosts");
    assert_eq!(driver.link, PRESETS[4].1);
    assert!(
        !driver.client().switches().prediction && driver.presenter.screens.net_graph.shows_ghosts()
    );
    driver.click_at(driver.place_of("Add loss down") + vec2(130.0, 0.0));
    assert!(driver.link.down.loss_pct > 10.0 && driver.link.up.loss_pct == 5.0);

    driver.press(Key::F5).press(Key::F8);
    assert!(!driver.client().switches().delta_coding, "the last knob is one step back");
    driver.press(Key::F6).press(Key::F6).press(Key::F8);
    assert_eq!(driver.link, PRESETS[0].1);

    driver.press(Key::Tab).press(Key::ArrowDown);
    assert!(!driver.window.egui().egui_wants_keyboard_input() && !driver.holds_controls());
    assert!(!driver.press(Key::F3).sees("Net graph"));
}

#[test]
fn a_kit_that_is_chosen_in_camp_is_played_in_this_match_and_the_next() {
    let mut driver = driver().in_camp(seasoned);
    driver.press(Key::B).click("Leaper");
    for _ in 0..2 {
        let raider = driver.reach(is_round).idle(5).client().sight::<Raid>().unwrap().raider;
        assert_eq!(raider.kit, Kit::Leaper);
        let game = driver.net.server_mut().staging().matches().last().unwrap();
        game.stage().award(raider.team.other(), 300);
        assert!(driver.wait_to_see("Play again").settle().sees("Defeat"));
        driver.click("Play again");
    }
    assert_eq!(driver.profile().team[1].wounds, 20, "a match leaves the monsters alone");
}

#[test]
fn camp_offers_only_the_server_s_modes() {
    let mut driver =
        driver_at(Config { modes: vec![Mode::Robots], ..ScreenDriver::config() }).in_camp(healed);
    assert!(!driver.sees("Enter the cave"));
    assert!(driver.press(Key::Enter).sees("Choose your kit"));
}

#[test]
fn a_catch_is_not_told_before_the_chain_has_held() {
    let mut driver = driver().in_camp(healed);
    driver.enter_cave().meet("flarefox", 1).press(Key::C).strike(Key::Num1);
    driver.wait_until(|driver| driver.fight().outcome.is_some());
    assert!(!driver.idle(8).sees("is caught") && !driver.sees("It is yours"));
    assert!(driver.sees("Catch: up to 100%"), "the spent chain is still counted");
    assert!(driver.wait_to_see("is caught").idle(1).sees("It is yours"));
}
