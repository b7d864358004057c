//! Tests of thrown chains.

use super::*;

fn hits_monster_at(offset: Vec2, scene: &mut Scene) -> bool {
    let start = Tile::new(60, 60).centre();
    scene.round.stage().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, start + offset);
    scene.place(PLAYER, start).throw(PLAYER, Angle::EAST).is_fighting()
}

#[test]
fn a_chain_hits_within_36_px_of_its_path_and_the_thrower_acts_first() {
    for (offset, hits) in [
        (Vec2::from_px(100, 36), true),
        (Vec2::new(px(100), px(36) + 1), false),
        (east(px(160 + 36)), true),
        (east(px(160 + 36) + 1), false),
    ] {
        let mut scene = Scene::new();
        assert_eq!(hits_monster_at(offset, &mut scene), hits, "{offset:?}");
        assert!(scene.fight(PLAYER).is_none_or(|view| view.you_act_first));
    }
}

#[test]
fn a_chain_stops_at_a_wall() {
    let wall = |tile: Tile| if tile.x == 61 { Terrain::Rock } else { Terrain::Floor };
    assert!(!hits_monster_at(east(px(160)), &mut Scene::with(Tuning::default(), wall)));
}

#[test]
fn a_chain_passes_through_a_monster_that_its_thrower_cannot_see() {
    let mut scene = Scene::centred();
    scene.monster(Temper::Ambusher, px(300));
    scene.arm(PLAYER, CONTENT.chain_of_tier(5).unwrap());
    assert!(!scene.throw(PLAYER, Angle::EAST).is_fighting());
    scene.round.stage().equip(PLAYER, |expedition| expedition.sense_px = 100);
    assert!(scene.throw(PLAYER, Angle::EAST).is_fighting());
}

#[test]
fn a_client_predicts_its_throws_and_their_flight_exactly() {
    let mut scene = Scene::centred();
    let map = scene.round.map().clone();
    let tuning = Tuning::default();
    let mut predicted = scene.sight().runner;
    let mut flights = Vec::new();
    for tick in 0..secs(4) {
        let primary_presses = (tick / 2) as u8;
        let heading = Some(Angle(primary_presses));
        scene.inputs[0] = Input { heading, aim: Angle(40), primary_presses, ..Input::default() };
        let throw = predicted.step(&scene.inputs[0], Seen::of(&predicted), &map, &tuning);
        flights.extend(throw.map(|throw| (tick, Flight::launch(throw, &map, &CONTENT))));

        let sight = scene.run(1).sight();
        assert_eq!(sight.runner, predicted);
        let flying =
            flights.iter().filter(|(start, flight)| tick - start < flight.duration_ticks());
        let expected = flying.map(|(start, flight)| flight.position(tick - start));
        assert!(sight.things.iter().map(|chain| chain.position).eq(expected));
    }
    let starts: Vec<u32> = flights.iter().map(|(start, _)| *start).collect();
    assert_eq!(starts, [2, 18, 34], "three throws, each after the cooldown");
}

#[test]
fn the_next_chain_comes_to_hand_by_choice_or_when_one_is_spent() {
    let mut scene = Scene::centred();
    let tuning = Tuning::default();
    scene.round.stage().equip(PLAYER, |expedition| {
        expedition.find_chain(CONTENT.chain_of_tier(2).unwrap(), Rules::new(&tuning, &CONTENT));
    });
    for throws_left in [5, 3] {
        scene.round.act(PLAYER, Action::NextChain).unwrap();
        assert_eq!(scene.sight().runner.throws_left, throws_left);
    }
    let unknown = Action::HoldChain(ChainId(999));
    assert_eq!(scene.round.act(PLAYER, unknown), Err(Refusal::NoSuchChain));
    for throws_left in [2, 1, 5] {
        assert_eq!(scene.throw(PLAYER, Angle::EAST).sight().runner.throws_left, throws_left);
    }
}

#[test]
fn an_endless_chain_never_runs_out() {
    let mut scene = Scene::centred();
    scene.arm(PLAYER, special_chain(Special::Endless));
    for _ in 0..30 {
        scene.throw(PLAYER, Angle::WEST);
    }
    scene.monster(Temper::Placid, px(100));
    assert!(scene.throw(PLAYER, Angle::EAST).is_fighting());
}

#[test]
fn a_gathering_chain_draws_in_the_two_nearest_monsters() {
    let mut scene = Scene::centred();
    let monsters = [100, 200, 300, 400].map(|at_px| scene.monster(Temper::Placid, px(at_px)));
    scene.arm(PLAYER, special_chain(Special::Gather)).throw(PLAYER, Angle::EAST);
    let fighting = monsters.map(|id| scene.mood(id) == Some(Mood::Fighting));
    assert_eq!(fighting, [true, true, true, false]);
}

#[test]
fn a_hit_is_judged_against_what_the_thrower_saw_up_to_500_ms_ago() {
    // The rival crosses the line of the throw `late_ticks` before the chain gets there.
    let hits = |late_ticks: i32, view_lag_quarter_ticks| {
        let mut scene = Scene::at(secs(100));
        let centre = scene.centre();
        let start = centre + Vec2::new(px(114), 200 * (late_ticks - 30));
        scene.place(PLAYER, centre).place(RIVAL, start);
        scene.inputs[0].view_lag_quarter_ticks = view_lag_quarter_ticks;
        scene.inputs[1].heading = Some(Angle::SOUTH);
        scene.run(20).throw(PLAYER, Angle::EAST).is_fighting()
    };
    assert!(hits(0, 0));
    assert!(!hits(12, 0));
    assert!(hits(15, 60));
    assert!(!hits(27, 108));
}
