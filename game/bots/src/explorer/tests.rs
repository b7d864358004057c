//! Tests of the Extraction bot in staged rounds on open ground.

use std::sync::Arc;

use gloam_rules::extraction::{Event, Round, Temper};
use gloam_rules::map::Terrain;
use gloam_rules::taming::{Expedition, Monster, MonsterId, Rules, RunEnd, Wild};
use gloam_rules::{Angle, Biome, Seat};

use super::*;
use crate::Filler;

const BOT: Seat = Seat(0);
const PERSON: Seat = Seat(1);
const LEVEL: u8 = 10;

/// A bot and a person, in an empty cave in which duels may start.
struct Scene {
    tuning: Arc<Tuning>,
    content: Arc<Content>,
    round: Round,
    bot: Bot,
    persons_input: Input,
    has_duelled: bool,
}

impl Scene {
    fn new(personality: Personality, persons_runs: u32) -> Self {
        let mut tuning = Tuning::default();
        tuning.throw.first_duel_ticks = 0;
        let tuning = Arc::new(tuning);
        let content = Arc::new(Content::built_in());
        let map = Arc::new(Map::from_fn(128, 128, |_| (Terrain::Floor, Biome::Stone)));
        let rival = Filler::rival(LEVEL, &tuning, &content, &mut seeded(1));
        let mut persons = rival.profile.clone();
        persons.journal.runs = persons_runs;
        let persons = Expedition::begin(&persons, Rules::new(&tuning, &content));
        let middle = map.middle();
        let mut round =
            Round::new(map, tuning.clone(), content.clone(), 1, vec![rival.expedition, persons]);
        round.stage().clear().place(BOT, middle).place(PERSON, middle + east(600));
        let bot = Bot::with_personality(1, personality);
        Self { tuning, content, round, bot, persons_input: Input::default(), has_duelled: false }
    }

    fn with_catches(mut self, seat: Seat, count: u32) -> Self {
        let catch = |id| Monster::new(MonsterId(100 + id), "puffcap".into(), 1 + id as u8);
        let satchel = (0..count).map(catch).collect();
        self.round.stage().equip(seat, |carried| carried.satchel = satchel);
        self
    }

    fn position(&self, seat: Seat) -> Vec2 {
        self.round.sight(seat).runner.body.position
    }

    /// Plays for this long, or until a duel starts or the bot's run ends.
    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            for event in Vec::from_iter(self.round.drain_events()) {
                if let Event::Notice { seat: BOT, notice } = event {
                    self.has_duelled |= matches!(&notice, Notice::Fight(view) if view.duel);
                    self.bot.notice(&notice);
                }
            }
            if self.has_duelled || self.round.outcome(BOT).is_some() {
                break;
            }
            let observation = Observation {
                map: self.round.map(),
                tuning: &self.tuning,
                content: &self.content,
                briefing: &self.round.briefing(BOT),
                sight: &self.round.sight(BOT),
            };
            let input = self.bot.steer(&observation);
            if let Some(action) = self.bot.act(&observation) {
                self.round.act(BOT, action).unwrap();
            }
            self.round.tick(&[input, self.persons_input]);
        }
        self
    }

    /// Opens the first portal, and puts the bot on its side that faces the middle of the cave.
    /// Returns the portal, and the way from there to the middle.
    fn open_portal(&mut self) -> (Vec2, Angle) {
        self.round.stage().skip_to(self.tuning.round.zone_start_ticks);
        let portal = self.round.sight(BOT).portals[0];
        let inward = (self.round.briefing(BOT).zone.centre - portal).angle();
        self.round.stage().place(BOT, portal + inward.vector(px(900)));
        (portal, inward)
    }
}

fn east(distance_px: i32) -> Vec2 {
    Vec2::from_px(distance_px, 0)
}

#[test]
fn only_a_rival_hunts_and_only_the_full_satchel_of_a_player_who_is_no_newcomer() {
    let is_hunted = |personality, runs, catches| {
        Scene::new(personality, runs).with_catches(PERSON, catches).run(secs(8)).has_duelled
    };
    assert!(is_hunted(Personality::RIVAL, 3, 4));
    assert!(!is_hunted(Personality::RIVAL, 2, 4));
    assert!(!is_hunted(Personality::RIVAL, 3, 3));
    assert!(!is_hunted(Personality::GREEDY, 3, 4));
}

#[test]
fn a_rival_leaves_a_much_weaker_team_alone() {
    let mut scene = Scene::new(Personality::RIVAL, 3).with_catches(PERSON, 4);
    scene.round.stage().equip(PERSON, |carried| {
        for fighter in &mut carried.team {
            fighter.monster.level = LEVEL - 6;
        }
    });
    assert!(!scene.run(secs(8)).has_duelled);
}

#[test]
fn a_player_who_sees_a_rival_coming_can_outrun_it() {
    let mut scene = Scene::new(Personality::RIVAL, 3).with_catches(PERSON, 4);
    let start = scene.position(BOT) - east(4400);
    scene.round.stage().place(BOT, start).place(PERSON, start + east(600));
    // The player sprints until out of breath, and walks until rested.
    for second in 0..25 {
        let sprint = second % 7 < 4;
        scene.persons_input = Input { heading: Some(Angle::EAST), sprint, ..Input::default() };
        scene.run(secs(1));
        if second == 5 {
            assert!(scene.position(BOT).x > (start + east(1200)).x, "the rival gives chase");
        }
    }
    assert!(!scene.has_duelled);
}

#[test]
fn a_rival_waits_outside_a_portals_truce_and_challenges_for_a_single_catch() {
    let mut scene = Scene::new(Personality::RIVAL, 3).with_catches(PERSON, 1);
    let (portal, inward) = scene.open_portal();
    scene.round.stage().place(PERSON, portal + inward.vector(px(200)));
    assert!(!scene.run(secs(6)).has_duelled);
    let distance = scene.position(BOT).distance(portal);
    assert!((px(300)..=px(500)).contains(&distance), "{distance}");

    scene.round.stage().place(PERSON, portal + inward.vector(px(1000)));
    assert!(scene.run(secs(6)).has_duelled);
}

#[test]
fn a_bot_revives_heals_and_changes_its_lead() {
    let mut scene = Scene::new(Personality::STEADY, 0);
    scene.round.stage().equip(BOT, |carried| {
        carried.bag = vec!["waking-salt".into(), "moss-salve".into(), "smoke-pod".into()];
        for fighter in &mut carried.team[..3] {
            fighter.monster.wounds = fighter.stats.health;
        }
    });
    let inventory = &scene.run(10).bot.inventory;
    assert_eq!(inventory.bag, ["smoke-pod".into()]);
    assert_eq!(inventory.team.iter().filter(|fighter| fighter.can_fight()).count(), 2);

    scene.round.stage().equip(BOT, |carried| {
        carried.mend_team(100);
        carried.team[0].monster.wounds = carried.team[0].stats.health - 1;
    });
    assert_eq!(scene.run(10).bot.inventory.team[0].monster.wounds, 0);
}

#[test]
fn a_bot_drops_its_cheapest_item_for_a_better_one() {
    let mut scene = Scene::new(Personality::STEADY, 0);
    let place = scene.position(BOT) - east(200);
    scene.round.stage().equip(BOT, |carried| carried.bag = vec!["moss-salve".into(); 6]);
    scene.round.stage().add_chest_with(vec![Find::Item("star-iron".into())], place);
    assert_eq!(scene.run(secs(2)).bot.inventory.bag.last(), Some(&"star-iron".into()));
}

#[test]
fn a_bot_frees_its_weakest_catch_for_a_species_that_it_has_never_owned() {
    let mut scene = Scene::new(Personality::STEADY, 0).with_catches(BOT, 4);
    let mut profile = Profile::default();
    profile.bestiary.insert("puffcap".into(), gloam_rules::taming::Familiarity::Caught);
    scene.bot.recall_bestiary(&profile, &scene.content);
    let wild = Wild::new(scene.content.species_id(&"tinmite".into()).unwrap(), 2);
    let place = scene.position(BOT) - east(800);
    scene.round.stage().add_monster(wild, Temper::Placid, place);
    let satchel = &scene.run(5).bot.inventory.satchel;
    assert_eq!(Vec::from_iter(satchel.iter().map(|catch| catch.level)), [2, 3, 4]);
}

#[test]
fn a_bot_stays_for_a_contract_and_otherwise_takes_the_first_portal() {
    let outcome = |contracts: Vec<Key>| {
        let mut scene = Scene::new(Personality::CAUTIOUS, 0);
        scene.open_portal();
        scene.round.stage().equip(BOT, |carried| carried.contracts = contracts);
        scene.run(secs(8)).round.outcome(BOT)
    };
    assert_eq!(outcome(Vec::new()), Some(RunEnd::Extracted));
    assert_eq!(outcome(vec!["late-lamp".into()]), None);
}

#[test]
fn a_fillers_team_suits_its_level_and_never_wakes_the_last_guardian() {
    let tuning = Tuning::default();
    let content = Content::built_in();
    for level in [1, 12, 30, 50] {
        let Filler { profile, .. } = Filler::new(level, &tuning, &content, &mut seeded(1));
        assert!(!profile.journal.has_every_badge(&content));
        for monster in &profile.team {
            assert_eq!(monster.level, level);
            assert_eq!(monster.chosen_moves.is_some(), level > 1);
            let mut forms = content.evolutions_of(&monster.species);
            assert!(forms.all(|(_, needs)| needs.level > level), "{monster:?}");
        }
    }
}
