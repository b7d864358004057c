//! A walk through what a run shows of growth: the HUD, the pack, the moments after a fight, both
//! results and the ending.

use egui::Key;
use glam::UVec2;
use gloam_client::{Run, Stage};
use gloam_engine::{Error, KeyCode};
use gloam_protocol::Request;
use gloam_rules::extraction::{Action, Temper};
use gloam_rules::taming::{
    Birth, Content, Expedition, Find, History, Individual, Monster, MonsterId, Name, Origin,
    Profile, Wild,
};
use gloam_rules::units::secs;
use gloam_rules::{Biome, Tuning};

use super::PictureSink;
use super::screen_driver::ScreenDriver;
use super::screens::{self, OnScreen};

const PROMPT: &str = "Press anything to go on";
const MAX_TRIES: u32 = 40;
const BAG: [&str; 4] = ["moss-salve", "honey-lure", "gloam-veil", "smoke-pod"];

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    screens::draw_tour(ScreenDriver::new(size, ScreenDriver::config())?, size, tour, keep)
}

pub fn tour(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.presenter.settings.hints = false;
    driver.prepare_profile = veteran;
    driver.settle().type_text("Wren").press(Key::Enter).press(Key::G);
    driver.wait_for(|stage| *stage == Stage::Round).idle(70);
    moments(driver, on_screen);
    pack(driver, on_screen);
    ending(driver, on_screen);
    defeat(driver, on_screen);
}

/// Gives a profile a past, a bag, and a team that is about to learn moves and to evolve.
pub fn veteran(profile: &mut Profile) {
    screens::seasoned(profile);
    let content = Content::built_in();
    let rewards = Tuning::default().taming.rewards;
    profile.journal.runs = 94;
    profile.journal.may_choose_first = false;
    profile.bag = BAG.map(Into::into).into();
    let names = ["Ember", "Puddle", "Sir Twig"];
    for (place, monster) in profile.team.iter_mut().enumerate() {
        let evolution = content.evolutions_of(&monster.species).next().filter(|_| place == 0);
        let lesson = content.species_of(&monster.species).learns.iter().find(|one| one.level > 5);
        let next_level = evolution.map(|(_, evolution)| evolution.level);
        monster.level = next_level.or(lesson.map(|lesson| lesson.level)).unwrap_or(10) - 1;
        monster.xp = rewards.xp_for_next_level(monster.level).map_or(0, |needed| needed - 1);
        monster.wounds = 0;
        monster.nickname = names.get(place).and_then(|name| Name::new(name).ok());
        let beaten = content.guardians.iter().take(3 - place.min(3));
        let caught = Origin::Caught { biome: Biome::ALL[place], level: 3 };
        monster.history = History {
            origin: if place == 0 { Origin::Chosen } else { caught },
            runs_survived: 61 / (1 + place as u32),
            guardians_beaten: beaten.map(|guardian| guardian.key.clone()).collect(),
        };
    }
}

impl ScreenDriver {
    /// Changes what the player carries.
    pub fn equip(&mut self, change: impl FnOnce(&mut Expedition)) -> &mut Self {
        let seat = self.client().round::<Run>().map(|run| run.briefing.seat);
        if let Some((seat, round)) = seat.zip(self.round()) {
            round.stage().equip(seat, change);
        }
        self.settle()
    }

    /// Puts a chest at the player's feet.
    pub fn find_chest(&mut self, finds: Vec<Find>) -> &mut Self {
        let here = self.client().sight::<Run>().map(|sight| sight.runner.body.position);
        if let Some((here, round)) = here.zip(self.round()) {
            round.stage().add_chest_with(finds, here);
        }
        self.settle()
    }

    /// Walks into a monster that has one point of health left.
    fn meet_weakened(&mut self, wild: Wild) -> &mut Self {
        let seat = self.client().round::<Run>().map(|run| run.briefing.seat);
        let here = self.client().sight::<Run>().map(|sight| sight.runner.body.position);
        if let Some(((seat, here), round)) = seat.zip(here).zip(self.round()) {
            let wounds = Content::built_in()[wild.species].stats.health.at(wild.level) - 1;
            let mut stage = round.stage();
            stage.place(seat, here).add_monster(Wild { wounds, ..wild }, Temper::Placid, here);
        }
        self.wait_to_see("Flee: ").idle(15)
    }

    /// Moves the clock on until a portal is open, and puts the player in it.
    pub fn extract(&mut self) -> &mut Self {
        if let Some(round) = self.round() {
            round.stage().skip_to(secs(400));
        }
        let client = self.settle().client();
        let seat = client.round::<Run>().map(|run| run.briefing.seat);
        let portal = client.sight::<Run>().and_then(|sight| sight.portals.first().copied());
        if let Some(((seat, portal), round)) = seat.zip(portal).zip(self.round()) {
            round.stage().place(seat, portal);
        }
        self
    }
}

fn moments(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    let content = Content::built_in();
    let Some(species) = content.species_id(&"flarefox".into()) else { return };
    driver.meet_weakened(Wild {
        birth: Some(Birth { biome: Biome::Volcano, seed: 3, has_rare_colouring: true }),
        ..Wild::new(species, 4)
    });
    driver.press(Key::C).strike(Key::Num1);
    on_screen(driver.wait_to_see(PROMPT).idle(6), "catch", "A new species");
    on_screen(driver.press(Key::Space).settle(), "levels", "is now level");
    driver.press(Key::Space);

    let Some(guardian) = Wild::guardian(0, 1, &content) else { return };
    driver.meet_weakened(guardian);
    for _ in 0..MAX_TRIES {
        if driver.sees("You have beaten") {
            break;
        }
        driver.press(Key::Enter).settle();
    }
    on_screen(driver, "badge", "keep its badge");
    driver.press(Key::Space);
}

fn pack(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    let content = Content::built_in();
    let growth = Tuning::default().taming.growth;
    driver.equip(|expedition| {
        expedition.team[1].monster.wounds = expedition.team[1].stats.health * 2 / 3;
        expedition.bag.resize(usize::from(growth.bag_slots) - 1, "waking-salt".into());
        let temperament = content.temperaments.first().map(|first| first.key.clone());
        let individual = Individual { temperament, potential_pct: 3, ..Individual::default() };
        let places = expedition.satchel.len()..growth.satchel_size.into();
        expedition.satchel.extend(places.map(|place| Monster {
            individual: individual.clone(),
            ..Monster::new(MonsterId(200 + place as u32), content.species[5 + place].key.clone(), 6)
        }));
    });
    driver.input.set(KeyCode::KeyD, true);
    driver.idle(2).input.set(KeyCode::KeyD, false);
    on_screen(driver.settle(), "contract-met", "");
    driver
        .press(Key::N)
        .find_chest(["fang-charm", "ember-stone"].map(|item| Find::Item(item.into())).into());
    on_screen(driver, "chest", "");
    on_screen(driver.idle(50).press(Key::B), "pack", "safe only once you are out");
    on_screen(driver.click_if_shown("Use"), "pack-remedy", "Who gets it?");
    driver.press(Key::Escape).press(Key::Escape);
    driver.meet("dripfin", u16::MAX);
    on_screen(driver, "satchel-full", "Your satchel is full");
    // A pod is spent only by an escape that would have failed.
    for _ in 0..MAX_TRIES {
        driver
            .strike(Key::F)
            .wait_until(|driver| driver.sees("Smoke Pod") || driver.sees("got away"));
        if driver.sees("Smoke Pod") {
            break;
        }
        if let Some(round) = driver.idle(40).round() {
            round.stage().clear();
        }
        driver.equip(|expedition| expedition.mend_team(60)).meet("dripfin", u16::MAX);
    }
    on_screen(driver.idle(3), "smoke", "Smoke Pod");
    driver.idle(40).equip(|expedition| expedition.team[2].monster.wounds = 40);
    on_screen(driver.strike(Key::H).idle(4), "remedy", "");
    driver
        .net
        .client_mut(driver.id)
        .request(Request::in_room(Action::UseItem { item: "gloam-veil".into(), patient: None }));
    on_screen(driver.settle(), "veil", "");
}

fn ending(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    let content = Content::built_in();
    driver.equip(|expedition| {
        let guardians = content.guardians.iter().map(|guardian| guardian.key.clone());
        expedition.feats.guardians_beaten.extend(guardians);
    });
    on_screen(
        driver.extract().wait_to_see("The gloam lifts").idle(50),
        "ending",
        "daylight in the cave",
    );
    on_screen(driver.press(Key::Enter), "extracted", "Carried out");
}

fn defeat(driver: &mut ScreenDriver, on_screen: OnScreen<'_>) {
    driver.press(Key::G).wait_for(|stage| *stage == Stage::Round);
    driver.equip(|expedition| {
        expedition.satchel.push(Monster::new(MonsterId(300), "flarefox".into(), 4));
    });
    on_screen(driver.idle(70), "hud", "");
    driver.net.client_mut(driver.id).request(Request::LeaveRun);
    on_screen(driver.wait_to_see("Back to camp").idle(10), "defeated", "Your first monster");
}
