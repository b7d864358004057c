//! A walk through every screen, from the title to the end of both modes.

pub mod growth;
pub mod hubs;
mod party;
mod replays;

use std::time::Duration;

use egui::Key;
use glam::UVec2;
use gloam_client::{Raid, Run, Stage};
use gloam_engine::{Error, PadButton, PadEvent};
use gloam_frontend::HeldSeat;
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::taming::{
    Chain, ChainId, Content, Familiarity, Monster, MonsterId, Profile, Purse, Question, Resolver,
    Ruling,
};
use gloam_rules::{TICK_HZ, Tuning};
use gloam_server::Config;
use gloam_server::Reach;

use super::screen_driver::ScreenDriver;
use super::viewer::BAKING_FRAMES;
use super::{PictureSink, quality_for};

pub const PASSWORD: &str = "glow-worm";
const MAX_TRIES_TO_FLEE: u32 = 20;

/// A callback that is given each screen with its name, and some words that the screen should show.
pub type OnScreen<'a> = &'a mut dyn FnMut(&mut ScreenDriver, &str, &str);

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    draw_tour(driver(size)?, size, tour, keep)
}

/// Draws each screen that a tour stops at.
pub fn draw_tour(
    mut driver: ScreenDriver,
    size: UVec2,
    tour: fn(&mut ScreenDriver, OnScreen<'_>),
    keep: PictureSink<'_>,
) -> Result<(), Error> {
    driver.presenter.settings.quality = quality_for(size);
    let mut result = Ok(());
    let mut was_in_round = None;
    let mut was_covered = false;
    tour(&mut driver, &mut |driver, name, _| {
        let draw =
            |driver: &mut ScreenDriver| driver.window.draw(|frame| driver.presenter.draw(frame));
        let is_in_round = driver.client().stage() == &Stage::Round;
        if was_in_round.replace(is_in_round) != Some(is_in_round) {
            (0..BAKING_FRAMES).for_each(|_| _ = draw(driver));
            driver.settle();
        }
        // No ground is baked while a fight covers the cave.
        let is_covered = driver.presenter.screens.covers_cave();
        if std::mem::replace(&mut was_covered, is_covered) && !is_covered {
            (0..BAKING_FRAMES).for_each(|_| _ = draw(driver));
        }
        match draw(driver.finish_portraits()) {
            Ok(picture) => keep(name, picture),
            Err(error) => result = Err(error),
        }
    });
    result
}

/// The driver with which a [`tour`] begins.
pub fn driver(size: UVec2) -> Result<ScreenDriver, Error> {
    let password = Some(PASSWORD.to_owned());
    let countdown = Duration::from_secs(4);
    ScreenDriver::new(size, Config { password, countdown, ..ScreenDriver::config() })
}

pub fn tour(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    way_in(driver, on_screen);
    camp(driver, on_screen);
    let recording = replays::RecordedTour::start(driver);
    first_run(driver, on_screen);
    lost_run(driver, on_screen);
    raid(driver, on_screen);
    if let Some(recording) = recording {
        recording.watch(driver, on_screen);
    }
    party::with_a_friend(driver, on_screen);
    let now = driver.net.now();
    let player = driver.net.server().players()[0].identity;
    driver.net.server_mut().expel(
        now,
        player,
        "The server is closed for the night.",
        Reach::ThisServer,
    );
    on_screen(driver.wait_to_see("Not connected").settle(), "disconnected", "closed for the night");
}

/// Gives a profile a purse, a monster in the vault, a hurt team, and a chain that is sure to catch.
pub fn seasoned(profile: &mut Profile) {
    let content = Content::built_in();
    profile.journal.may_choose_first = false;
    profile.purse = Purse { gold: 200, essence: 50 };
    profile.vault.push(Monster::new(MonsterId(90), "pyrewyrm".into(), 9));
    profile.chains.push(Chain::new(ChainId(91), content.chain_of(&"oath".into())));
    profile.last_id = 91;
    profile.team[1].wounds = 20;
    let lead = &mut profile.team[0];
    lead.xp = Tuning::default()
        .taming
        .rewards
        .xp_for_next_level(lead.level)
        .map_or(0, |needed| needed - 1);
    for species in content.species.iter().step_by(4) {
        profile.bestiary.entry(species.key.clone()).or_insert(Familiarity::Seen);
    }
}

fn way_in(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.link.down.loss_pct = 100.0;
    on_screen(driver.settle(), "connecting", "Opening your cave");
    driver.link = LinkSpec::PERFECT;
    driver.wait_to_see("password").recent_servers =
        Some(vec!["cave.example:7733".to_owned(), "[::1]:7733".to_owned()]);
    on_screen(driver.settle(), "title", "Play solo");
    let address = "cave.example:7733".to_owned();
    driver.held_seat = Some(HeldSeat { mode: Mode::Extraction, address });
    on_screen(driver.settle(), "title-rejoin", "Rejoin your run");
    driver.held_seat = None;
    party::finding_a_game(driver.settle(), on_screen);
    hubs::on_the_title(driver, on_screen);
    on_screen(driver.press(Key::S).press(Key::Num1), "settings-picture", "Vertical sync");
    on_screen(driver.press(Key::Num2), "settings-sound", "Ambience");
    on_screen(driver.press(Key::Num3), "settings-comfort", "Flashes");
    on_screen(driver.press(Key::Num4), "settings-controls", "Move up");
    on_screen(driver.press(Key::Num5), "settings-identity", "another computer");
    driver.press(Key::Escape).recent_servers = None;
    on_screen(driver.settle().type_text(PASSWORD), "password", "has a password");
    on_screen(driver.press(Key::Enter), "naming", "Name your tamer");
    on_screen(driver.type_text("Wren").tap(PadButton::South).settle(), "letters", "Erase");
    driver.input.handle_pad(PadEvent::Unplugged);
    driver.prepare_profile = seasoned;
    on_screen(driver.settle().press(Key::Enter).press(Key::Escape), "characters", "Wren");
    growth::tour(driver, on_screen);
    driver.play_as("Wren");
}

fn camp(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    on_screen(driver.press(Key::Num7), "camp-wardrobe", "Colours");
    let tabs = [
        (Key::Num4, "camp-shop", "Buy for"),
        (Key::N, "camp-shop-supplies", "Moss Salve"),
        (Key::N, "camp-crafting", "next tier"),
        (Key::N, "camp-upgrades", "last for good"),
        (Key::Num3, "camp-healer", "Heal 1 monster"),
        (Key::Num2, "camp-vault", "They are safe here"),
        (Key::Num1, "camp-team", "fight in this order"),
    ];
    for (key, name, words) in tabs {
        on_screen(driver.press(key), name, words);
    }
    on_screen(driver.press(Key::R), "rename", "Save");
    on_screen(
        driver.press(Key::Escape).press(Key::Num2).press(Key::V),
        "exchange",
        "Your team is full",
    );
    on_screen(driver.press(Key::Escape).press(Key::X), "release", "leaves for good");
    on_screen(
        driver.press(Key::Escape).press(Key::Num1).press(Key::G),
        "hurt-team",
        "Heal, then go",
    );
    on_screen(driver.press(Key::Enter), "queue", "Starting in");
}

/// Brings the team to just under its next level, and heals it whatever the last fight did.
fn bring_team_near_a_level(driver: &mut ScreenDriver) {
    let seat = driver.client().round::<Run>().map(|run| run.briefing.seat);
    let Some((seat, round)) = seat.zip(driver.round()) else { return };
    let rewards = Tuning::default().taming.rewards;
    round.stage().equip(seat, |expedition| {
        for monster in expedition.team.iter_mut().map(|fighter| &mut fighter.monster) {
            let needed = rewards.xp_for_next_level(monster.level);
            monster.wounds = 0;
            monster.xp = needed.map_or(0, |xp| xp - 1);
        }
    });
}

fn first_run(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    on_screen(driver.wait_for(|stage| *stage == Stage::Round).idle(60), "hint", "Explore the cave");
    on_screen(driver.press(Key::Escape), "pause", "Next chain");
    driver.press(Key::Escape).link = "wifi".parse().unwrap_or(LinkSpec::PERFECT);
    on_screen(driver.press(Key::F3).idle(60), "net-graph", "Round trip");
    driver.link = LinkSpec::PERFECT;

    on_screen(driver.press(Key::F3).meet("dripfin", u16::MAX), "fight", "Weaken it first");
    driver.presenter.settings.hints = false;
    on_screen(driver.press(Key::X), "fight-team", "Who steps up?");
    on_screen(driver.press(Key::C), "fight-chains", "Which chain?");
    driver.net.server_mut().set_judge(Box::new(SlowJudge::default()));
    on_screen(driver.press(Key::Escape).press(Key::Num1), "fight-judge", "The judge is thinking");
    on_screen(driver.wait_to_see(" loses ").idle(1), "fight-hit", SlowJudge::NARRATION);
    for _ in 0..MAX_TRIES_TO_FLEE {
        if !is_fighting(driver) {
            if let Some(round) = driver.round() {
                round.stage().clear();
            }
            break;
        }
        driver.press(Key::F).idle(15);
    }

    bring_team_near_a_level(driver.idle(50));
    driver.idle(2).meet("flarefox", 1).press(Key::C).strike(Key::Num1);
    on_screen(driver.wait_to_see("chain hold").idle(5), "fight-chained", "Will the chain hold?");
    on_screen(driver.wait_to_see("Caught!").idle(2), "fight-caught", "Caught!");
    on_screen(driver.wait_to_see(" reaches level ").idle(3), "fight-level", " reaches level ");

    driver.idle(20).extract();
    on_screen(driver.wait_to_see("Back to camp").idle(20), "extracted", "Extracted");
}

fn is_fighting(driver: &ScreenDriver) -> bool {
    let fight = driver.client().round::<Run>().and_then(|run| run.fight.as_ref());
    fight.is_some_and(|fight| fight.outcome.is_none())
}

fn lost_run(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.press(Key::G).wait_for(|stage| *stage == Stage::Round).idle(60);
    driver.net.server_mut().say("The server restarts at midnight. Finish your runs!");
    driver.settle().link.down.loss_pct = 100.0;
    on_screen(driver.wait_to_see("has stalled").idle(3), "stalled", "restarts at midnight");
    on_screen(driver.wait_to_see("Reconnecting").idle(3), "reconnecting", "your place is kept");
    driver.link = LinkSpec::PERFECT;
    driver.idle(50).press(Key::Escape).press(Key::ArrowDown).press(Key::ArrowDown);
    on_screen(driver.press(Key::Enter), "leaving", "Leaving is a defeat");
    driver.press(Key::ArrowDown).press(Key::Enter);
    on_screen(driver.wait_to_see("Back to camp").idle(20), "defeated", "Lost in the gloam");
    driver.press(Key::Escape);
}

fn raid(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    on_screen(driver.press(Key::B), "kits", "Choose your kit");
    driver.press(Key::Num3).wait_for(|stage| *stage == Stage::Round);
    on_screen(driver.press(Key::Escape), "pause-robots", "Drop the core");
    let team = driver.client().sight::<Raid>().map(|sight| sight.raider.team).unwrap_or_default();
    let target = Tuning::default().reactor.target_points;
    for game in driver.net.server_mut().staging().matches() {
        game.stage().award(team.other(), target * 3 / 4).award(team, target);
    }
    on_screen(driver.wait_to_see("Play again").settle(), "victory", "Victory");
}

/// Stands in for a language model: it takes a second, and changes nothing but the log.
#[derive(Default)]
struct SlowJudge {
    waited_ticks: u32,
}

impl SlowJudge {
    const NARRATION: &str = "Sparks hiss on wet stone as the two circle, and neither gives ground.";
}

impl Resolver for SlowJudge {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        self.waited_ticks += 1;
        let ruling = Ruling { narration: Some(Self::NARRATION.to_owned()), ..Ruling::default() };
        (self.waited_ticks > TICK_HZ).then_some(ruling)
    }
}
