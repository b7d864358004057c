//! Tests of wild monsters and chests, and of the fights that start on contact.

use super::*;
use crate::MAX_SEATS;

fn default_round(seed: u64) -> Round {
    let tuning = Arc::new(Tuning::default());
    Scene::round_on(Map::generate(seed, &tuning), tuning, seed, MAX_SEATS)
}

#[test]
fn a_cave_holds_400_monsters_that_grow_stronger_and_rarer_inward() {
    let round = default_round(1);
    let all = round.wilds.near(round.map().middle(), px(20_000)).map(|(_, creature)| creature);
    let (guardians, all): (Vec<_>, Vec<_>) =
        all.partition(|creature| creature.wild.guardian.is_some());
    assert_eq!((all.len(), guardians.len()), (400, 4));
    let count = |temper| all.iter().filter(|creature| creature.temper == temper).count();
    assert!((115..=165).contains(&count(Temper::Ambusher)));
    assert!((58..=98).contains(&count(Temper::Chaser)));

    let at_depth = |depths: std::ops::RangeInclusive<i32>| -> Vec<Wild> {
        let there = all
            .iter()
            .filter(|creature| depths.contains(&round.layout.depth_pct(creature.position)));
        there.map(|creature| creature.wild).collect()
    };
    let rim = at_depth(0..=0);
    let middle = at_depth(70..=100);
    assert!(rim.iter().all(|wild| (1..=5).contains(&wild.level)));
    assert!(
        middle.iter().all(|wild| wild.level >= 12) && middle.iter().any(|wild| wild.level >= 18)
    );
    let mean_rarity_pct = |wilds: &[Wild]| {
        wilds.iter().map(|wild| usize::from(CONTENT[wild.species].rarity) * 100).sum::<usize>()
            / wilds.len()
    };
    assert!(mean_rarity_pct(&middle) > mean_rarity_pct(&rim) + 100);
}

#[test]
fn a_monster_within_44_px_starts_a_fight_and_acts_first() {
    let mut scene = Scene::centred();
    scene.monster(Temper::Placid, px(44) + 1);
    assert!(!scene.run(5).is_fighting());
    scene.monster(Temper::Placid, -px(44));
    assert!(!scene.run(1).fight(PLAYER).unwrap().you_act_first);
}

#[test]
fn a_fight_holds_its_player_while_the_cave_goes_on() {
    let mut scene = Scene::centred();
    let centre = scene.centre();
    let monster = scene.monster(Temper::Placid, 0);
    let before = scene.sight().runner;
    scene.place(RIVAL, centre).run(1);
    assert_ne!(scene.sight().runner.interruptions, before.interruptions);

    scene.inputs = [Input { heading: Some(Angle::EAST), ..Input::default() }; 3];
    scene.run(secs(1));
    assert_eq!(scene.sight().runner.body.position, centre);
    assert_eq!(scene.mood(monster), Some(Mood::Fighting));
    let rivals_sight = scene.round.sight(RIVAL);
    assert_eq!(rivals_sight.runner.body.position, centre + east(px(200)));
    assert_eq!(
        rivals_sight.things[0].kind,
        ThingKind::Player {
            seat: PLAYER,
            busy: true,
            level: 1,
            friend_health_pct: None,
            is_stalled: false,
            satchel_count: 0,
            is_newcomer: true,
        }
    );
}

#[test]
fn a_hidden_monster_is_unseen_until_it_lunges_from_220_px() {
    let mut scene = Scene::centred();
    let far = scene.monster(Temper::Ambusher, -px(220) - 1);
    let near = scene.monster(Temper::Ambusher, px(220));
    assert_eq!(scene.sight().things, []);
    scene.run(1);
    assert_eq!((scene.mood(far), scene.mood(near)), (None, Some(Mood::Lunging)));
    assert!((201..320).contains(&scene.seen(near).unwrap().velocity.length()));
    assert!(scene.run(secs(1)).is_fighting());
}

#[test]
fn a_lunge_that_is_outrun_ends_after_a_second() {
    let mut scene = Scene::centred();
    let monster = scene.monster(Temper::Ambusher, px(200));
    scene.inputs[0].heading = Some(Angle::WEST);
    assert_eq!(scene.run(secs(1)).mood(monster), Some(Mood::Lunging));
    assert_eq!(scene.run(1).mood(monster), Some(Mood::Resting));
    assert_eq!(scene.seen(monster).unwrap().velocity, Vec2::ZERO);
}

#[test]
fn the_sensing_upgrade_shows_hidden_monsters_from_farther_away() {
    let mut scene = Scene::centred();
    scene.round.stage().equip(PLAYER, |expedition| expedition.sense_px = 100);
    let near = scene.monster(Temper::Ambusher, px(320));
    let far = scene.monster(Temper::Ambusher, px(320) + 1);
    scene.run(1);
    assert_eq!((scene.mood(near), scene.mood(far)), (Some(Mood::Lurking), None));
}

#[test]
fn a_chaser_follows_from_700_px_at_70_px_a_second() {
    let mut scene = Scene::centred();
    let near = scene.monster(Temper::Chaser, px(700));
    let far = scene.monster(Temper::Chaser, -px(700) - 1);
    scene.run(secs(1));
    assert_eq!(scene.seen(near).unwrap().position, scene.centre() + east(px(630)));
    assert_eq!(scene.mood(far), Some(Mood::Resting));
}

#[test]
fn a_beaten_monster_leaves_the_cave_and_pays() {
    let mut scene = Scene::centred();
    let monster = scene.monster(Temper::Placid, 0);
    scene.run(1).fight_out(&[PLAYER], FightView::sensible_attack);
    assert_eq!(scene.seen(monster), None);
    assert!(!scene.sight().runner.held);
    let Some(Event::Notice { notice: Notice::Inventory(inventory), .. }) = scene.events.last()
    else {
        panic!("a fight ends with the new inventory");
    };
    assert_eq!(inventory.loot, Purse { gold: 9, essence: 4 });
}

#[test]
fn fleeing_gives_four_seconds_free_of_encounters_even_by_chain() {
    let mut scene = Scene::centred();
    scene.monster(Temper::Chaser, px(20));
    scene.run(1).fight_out(&[PLAYER], |_| FightAction::Flee);
    scene.monster(Temper::Placid, -px(40));
    assert!(!scene.throw(PLAYER, Angle::EAST).run(secs(3)).is_fighting());
    assert!(scene.run(1).is_fighting());
}

#[test]
fn a_monster_that_was_fled_from_fights_again_only_if_the_player_comes_back() {
    let mut scene = Scene::centred();
    let centre = scene.centre();
    let monster = scene.monster(Temper::Chaser, px(20));
    scene.run(1).fight_out(&[PLAYER], |_| FightAction::Flee);
    assert!(!scene.run(secs(60)).is_fighting());
    scene.place(PLAYER, centre - east(px(100))).run(secs(5));
    assert_eq!(scene.mood(monster), Some(Mood::Resting));
    assert!(scene.place(PLAYER, centre).run(1).is_fighting());
}

#[test]
fn the_grace_waits_up_to_30_s_for_a_player_to_move_on() {
    for (steps_after_ticks, safe_ticks) in [(secs(10), secs(14)), (secs(99), secs(34))] {
        let mut scene = Scene::centred();
        scene.monster(Temper::Placid, 0);
        scene.run(1).fight_out(&[PLAYER], FightView::sensible_attack);
        scene.monster(Temper::Placid, 0);
        let fight_began = (0..secs(60)).find(|&tick| {
            scene.inputs[0].heading = (tick == steps_after_ticks).then_some(Angle::EAST);
            scene.run(1).is_fighting()
        });
        assert_eq!(fight_began, Some(safe_ticks));
    }
}

#[test]
fn a_monster_returns_to_the_cave_when_its_opponent_leaves() {
    let mut scene = Scene::centred();
    let centre = scene.centre();
    scene.monster(Temper::Placid, 0);
    assert!(scene.place(RIVAL, centre).run(5).fight(RIVAL).is_none());
    scene.round.leave(PLAYER);
    assert!(scene.run(1).fight(RIVAL).is_some());
}

#[test]
fn danger_runs_on_in_a_fight_and_costs_no_health() {
    let mut scene = Scene::at(secs(420));
    let outside = scene.outside();
    scene.place(PLAYER, outside).run(secs(20));
    scene.round.stage().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, outside);
    assert!(scene.run(secs(10) - 1).is_fighting());
    assert_eq!(scene.run(1).outcome(), Some(RunEnd::Zone));
    let team = &scene.round.players[0].expedition.team;
    assert!(team.iter().all(|fighter| fighter.monster.wounds == 0));
}

#[test]
fn a_team_starts_with_the_health_it_had_and_a_wiped_one_cannot_extract() {
    let tuning = Arc::new(Tuning::default().with_map_tiles(32).unwrap());
    let rules = Rules::new(&tuning, &CONTENT);
    let mut profile = Profile::new(rules, &mut seeded(1));
    profile.team[0].wounds = 7;
    let map = Map::generate(1, &tuning);
    let entrants = vec![Expedition::begin(&profile, rules)];
    let mut round = Round::new(Arc::new(map), tuning.clone(), CONTENT.clone(), 1, entrants);
    let Some(Event::Notice { notice: Notice::Inventory(inventory), .. }) =
        round.drain_events().next()
    else {
        panic!("a round starts with the inventory");
    };
    assert_eq!(inventory.team[0].monster.wounds, 7);

    round.stage().skip_to(secs(300));
    let portal = round.portals.positions()[0];
    round.stage().place(PLAYER, portal).equip(PLAYER, |expedition| {
        expedition.team.iter_mut().for_each(|fighter| fighter.monster.wounds = u16::MAX);
    });
    round.tick(&[]);
    assert_eq!(round.outcome(PLAYER), Some(RunEnd::Wipe));
}

#[test]
fn a_chest_opens_within_40_px_for_one_player() {
    let mut scene = Scene::centred();
    let centre = scene.centre();
    let chain = CONTENT.basic_chain().key.clone();
    scene.round.stage().add_chest(chain.clone(), centre + east(px(40)));
    scene.round.stage().add_chest(chain, centre - east(px(40) + 1));
    scene.place(RIVAL, centre).run(5);
    let found = |player: &player::Player| {
        player.expedition.chains.iter().filter(|carried| carried.found).count()
    };
    assert_eq!(scene.round.players.iter().map(found).collect::<Vec<_>>(), [1, 0, 0]);
    assert_eq!(scene.round.chests.len(), 1);
}

#[test]
fn a_full_bag_leaves_a_chest_shut_and_is_told_once() {
    let mut scene = Scene::centred();
    let tuning = Tuning::default();
    let centre = scene.centre();
    let chain = CONTENT.basic_chain();
    scene.round.stage().add_chest(chain.key.clone(), centre).equip(PLAYER, |expedition| {
        while expedition.find_chain(chain, Rules::new(&tuning, &CONTENT)) {}
    });
    let notice =
        Notice::Chest { find: crate::taming::Find::Chain(chain.key.clone()), taken: false };
    let told = Event::Notice { seat: PLAYER, notice };
    assert_eq!(scene.run(5).events.iter().filter(|&event| *event == told).count(), 1);
    assert_eq!(scene.round.chests.len(), 1);
}

#[test]
fn the_crowd_scenario_has_everything_in_sight_and_no_fights() {
    let mut round = default_round(2);
    round.stage().crowd();
    (0..secs(10)).for_each(|_| round.tick(&[]));
    for sight in round.seats().map(|seat| round.sight(seat)) {
        let is_chasing =
            |thing: &&Thing| matches!(thing.kind, ThingKind::Monster { mood: Mood::Chasing, .. });
        assert_eq!(sight.things.len(), 15 + 4 + 8);
        assert_eq!(sight.things.iter().filter(is_chasing).count(), 4);
        assert!(!sight.runner.held);
    }
}
