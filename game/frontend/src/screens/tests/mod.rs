//! Drives the screens with keys and clicks, and checks what the server made of them.

mod seat;

use egui::{Key, vec2};
use gloam_client::Stage;
use gloam_netcode::link::PRESETS;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{
    Chain, ChainId, Content, FightOutcome, Monster, MonsterId, Profile, Purse, RunEnd, Wild,
};

use super::Wish;
use seat::Seat;

fn seat() -> Seat {
    Seat::new(1280, 720)
}

/// A purse, a monster in the vault, a hurt team, and a chain that is sure to catch.
fn seasoned(profile: &mut Profile) {
    profile.purse = Purse { gold: 200, essence: 50 };
    profile.vault.push(Monster::new(MonsterId(90), "pyrewyrm".into(), 9));
    profile.chains.push(Chain::new(ChainId(91), Content::built_in().chain_of(&"oath".into())));
    profile.team[1].wounds = 20;
    profile.last_id = 91;
}

fn healed(profile: &mut Profile) {
    seasoned(profile);
    profile.team[1].wounds = 0;
}

/// Walks into a Flarefox with this much health left.
fn meet_flarefox(seat: &mut Seat, hp: u16) {
    let content = Content::built_in();
    let species = content.species_id(&"flarefox".into()).unwrap();
    let wounds = content[species].stats.health.at(2).saturating_sub(hp);
    let here = seat.client().sight().unwrap().runner.body.position;
    seat.round().stage().add_monster(Wild { species, level: 2, wounds }, Temper::Placid, here);
    seat.idle(8);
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
    meet_flarefox(seat.enter_empty_cave(), 1);
    assert!(seat.screens.holds_controls() && seat.sees("Catch: up to 100%"));
    seat.press(Key::C).press(Key::Num1);
    let fight = seat.client().run().unwrap().fight.as_ref().unwrap();
    assert_eq!(fight.outcome, Some(FightOutcome::Won));
    assert!(!seat.idle(20).screens.holds_controls());

    seat.press(Key::Escape).click("Leave the round").press(Key::ArrowDown).press(Key::Enter);
    let Stage::Results(report) = seat.wait_for(is_results).client().stage() else { panic!() };
    assert_eq!(report.end, RunEnd::Disconnect);
    assert!(seat.sees("Your new team, from the vault"));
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
    seat.enter_empty_cave().press(Key::Escape).click("Leave the round").click("Leave");
    seat.wait_for(is_results).click("Heal, queue again");
    assert!(matches!(seat.client().stage(), Stage::Queue(_)));
    assert_eq!(seat.profile().team[0].wounds, 0);
}

#[test]
fn number_keys_attack_and_swap() {
    let mut seat = seat().in_camp(healed);
    meet_flarefox(seat.enter_empty_cave(), u16::MAX);
    let content = Content::built_in();
    let lead = content.species_of(&seat.profile().team[0].species);
    seat.press(Key::Num3).idle(8);
    assert!(seat.sees(&format!("{} uses {}", lead.name, content.move_of(&lead.moves[2]).name)));
    seat.press(Key::X).press(Key::Num4);
    assert_eq!(seat.client().run().unwrap().fight.as_ref().unwrap().active, 3);
}

#[test]
fn the_net_graph_changes_the_link_and_never_takes_the_keyboard() {
    let mut seat = seat().in_camp(healed);
    seat.enter_empty_cave().press(Key::F3).click("rough").click("Prediction").click("Ghosts");
    assert_eq!(seat.link, PRESETS[4].1);
    assert!(!seat.client().switches().prediction && seat.screens.net_graph.shows_ghosts());
    seat.click_at(seat.place_of("Add loss down") + vec2(130.0, 0.0));
    assert!(seat.link.down.loss_pct > 10.0 && seat.link.up.loss_pct == 5.0);

    seat.press(Key::Tab).press(Key::ArrowDown);
    assert!(!seat.window.egui().egui_wants_keyboard_input() && !seat.screens.holds_controls());
    assert!(!seat.press(Key::F3).sees("Net graph"));
}

/// Goes through every screen, and calls `look` on each.
fn tour(mut seat: Seat, mut look: impl FnMut(&mut Seat, &str)) {
    seat.recent_servers = Some(vec!["cave.example:7733".to_owned(), "[::1]:7733".to_owned()]);
    look(seat.settle(), "title");
    seat.recent_servers = None;
    look(seat.settle(), "naming");
    let mut seat = seat.in_camp(seasoned);
    look(seat.press(Key::Escape), "characters");
    seat.press(Key::Enter);
    for key in [Key::Num7, Key::Num6, Key::Num5, Key::Num4, Key::Num3, Key::Num2, Key::Num1] {
        look(seat.press(key), &format!("camp-{}", key.name()));
    }
    look(seat.press(Key::G), "hurt");
    seat.net.server_mut().set_staging(Box::new(|round| _ = round.stage().clear()));
    look(seat.press(Key::Enter), "queue");
    seat.wait_for(|stage| *stage == Stage::Round);
    look(seat.press(Key::F3).click("wifi").idle(30), "net-graph");
    meet_flarefox(seat.press(Key::F3), u16::MAX);
    look(seat.press(Key::Num1), "fight");
    look(seat.press(Key::C), "fight-chains");
    look(seat.press(Key::X), "fight-team");
    look(seat.press(Key::Escape).press(Key::Escape), "pause");
    seat.click("Leave the round").click("Leave");
    look(seat.wait_for(is_results), "results");
}

#[test]
fn every_screen_fits_a_small_window() {
    tour(Seat::new(640, 400), |seat, screen| assert_eq!(seat.overflow(), [""; 0], "on {screen}"));
}

#[test]
#[ignore = "writes pictures to look at"]
fn gallery() {
    for (width, height) in [(1280, 720), (800, 480)] {
        tour(Seat::new(width, height), |seat, screen| {
            while seat.screens.portraits.is_drawing() {
                std::thread::yield_now();
                seat.screens.portraits.collect(seat.window.egui());
            }
            let picture = seat.idle(1).window.draw(|_| {}).unwrap();
            let path = std::env::temp_dir().join(format!("gloamrun-{width}-{screen}.png"));
            picture.save_png(path).unwrap();
        });
    }
}
