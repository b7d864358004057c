//! Tests of what a party shares in the cave, and what it does not.

use super::*;
use crate::units::TILE_SUBPIXELS;

const FRIEND: Seat = THIRD;

/// A scene in which the player and the third seat are a party, and the rival is alone.
fn with_a_friend() -> Scene {
    let mut scene = Scene::centred();
    scene.round.players[FRIEND.index()].party = PLAYER;
    scene
}

#[test]
fn a_party_shares_one_spawn_and_spawns_stay_24_tiles_apart() {
    let tuning = Arc::new(Tuning::default());
    let rules = Rules::new(&tuning, &CONTENT);
    let entrant = Expedition::begin(&Profile::new(rules, &mut seeded(0)), rules);
    let parties = [0, 0, 0, 0, 4, 5, 5, 7, 7, 7, 10, 11].map(Seat);
    for seed in 0..4 {
        let map = Arc::new(Map::generate(seed, &tuning));
        let entrants = parties.map(|party| (party, entrant.clone())).into();
        let round = Round::with_parties(map, tuning.clone(), CONTENT.clone(), seed, entrants);
        for (one, other) in round.seats().flat_map(|one| (0..one.0).map(move |n| (one, Seat(n)))) {
            let [here, there] = [one, other].map(|seat| round.players[seat.index()].position());
            if round.are_friends(one, other) {
                assert!(here != there && here.tile() == there.tile());
            } else {
                assert!(
                    here.tile().centre().distance(there.tile().centre()) >= 24 * TILE_SUBPIXELS
                );
            }
        }
    }
}

#[test]
fn friends_see_each_other_and_their_health_at_any_distance_and_strangers_neither() {
    let mut scene = with_a_friend();
    scene.round.stage().equip(FRIEND, |expedition| {
        expedition.team[0].monster.wounds = expedition.team[0].stats.health
    });
    let far = scene.outside();
    let near = scene.centre() + east(px(100));
    let health = |scene: &Scene, seat: Seat| match scene.seen(seat.into())?.kind {
        ThingKind::Player { friend_health_pct, .. } => Some(friend_health_pct),
        _ => None,
    };
    scene.place(FRIEND, far).place(RIVAL, far).run(1);
    assert!(
        matches!(health(&scene, FRIEND), Some(Some(60..90))) && health(&scene, RIVAL).is_none()
    );
    assert_eq!(health(scene.place(RIVAL, near).run(1), RIVAL), Some(None));
    scene.round.leave(FRIEND);
    assert_eq!((health(&scene, FRIEND), scene.sight().players_left), (None, 2));
}

#[test]
fn a_chain_passes_through_a_friend_and_a_duel_names_its_opponent() {
    let mut scene = with_a_friend();
    scene.round.stage().skip_to(Tuning::default().throw.first_duel_ticks);
    let centre = scene.centre();
    scene.place(FRIEND, centre + east(px(60))).place(RIVAL, centre + east(px(120)));
    let duel = scene.throw(PLAYER, Angle::EAST).fight(PLAYER).unwrap();
    assert_eq!((duel.duel, duel.other_tamer), (true, Some(RIVAL)));
    assert!(scene.place(FRIEND, centre).run(1).fight(FRIEND).is_none(), "a duel takes no help");
}

#[test]
fn a_friend_who_walks_into_a_wild_fight_joins_it_and_a_stranger_does_not() {
    let mut scene = with_a_friend();
    let monster = scene.monster(Temper::Placid, 0);
    let centre = scene.centre();
    scene.run(2).place(RIVAL, centre).run(2).place(FRIEND, centre).run(1);
    assert!(scene.fight(RIVAL).is_none());
    assert_eq!(scene.fight(FRIEND).unwrap().other_tamer, Some(PLAYER));

    scene.fight_out(&[PLAYER, FRIEND], FightView::sensible_attack);
    let [own, friends] =
        [PLAYER, FRIEND].map(|seat| scene.round.players[seat.index()].expedition.loot.gold);
    assert!(friends > 0 && own - friends <= 1 && scene.seen(monster).is_none());
}

#[test]
fn one_who_has_just_left_a_fight_is_not_drawn_into_a_friend_s() {
    let mut scene = with_a_friend();
    let _ = scene.monster(Temper::Placid, 0);
    let centre = scene.centre();
    scene.round.players[FRIEND.index()].grace_until = scene.round.elapsed_ticks + 10;
    assert!(scene.run(2).place(FRIEND, centre).run(5).fight(FRIEND).is_none());
    assert!(scene.run(6).fight(FRIEND).is_some());
}
