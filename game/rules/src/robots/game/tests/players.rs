//! Tests of what happens to the players of a match.

use super::*;

fn team_sizes(game: &Match) -> [usize; 2] {
    Team::BOTH.map(|team| game.members().filter(|member| member.raider.team == team).count())
}

#[test]
fn sixteen_players_make_two_teams_of_eight_and_no_more_fit() {
    let mut scene = Scene::with([Kit::Striker; MAX_SEATS]);
    assert_eq!((scene.game.join(Kit::Shade), team_sizes(&scene.game)), (None, [8, 8]));
    scene.game.leave(Seat(5));
    assert_eq!(scene.game.join(Kit::Shade), Some(Seat(5)));
    assert_eq!(team_sizes(&scene.game), [8, 8]);
}

#[test]
fn a_team_two_short_is_given_a_player() {
    let mut scene = Scene::new();
    scene.game.leave(FOE);
    assert_eq!(team_sizes(&scene.run(1).game), [2, 1]);
    scene.game.leave(OTHER_FOE);
    assert_eq!(team_sizes(&scene.run(1).game), [1, 1]);
    assert!(scene.game.members().all(|member| member.raider.is_in_spawn_room(&scene.game.arena)));
}

#[test]
fn a_dead_player_returns_after_8_s() {
    let mut scene = Scene::new();
    scene.place(PLAYER, FIELD).kill(PLAYER).walk(PLAYER, Some(Angle::EAST));
    assert!(!scene.run(secs(8) - 1).raider(PLAYER).alive);
    assert_eq!(scene.position(PLAYER), FIELD);
    assert!(scene.run(1).raider(PLAYER).is_in_spawn_room(&scene.game.arena));
    assert_eq!(scene.health(PLAYER), 120);
}

#[test]
fn a_leaver_owes_a_respawn_or_a_recharge_whichever_is_longer() {
    let mut scene = Scene::playing(Kit::Phaser);
    assert_eq!(scene.game.reentry_ticks(PLAYER), 0);
    assert_eq!(scene.place(PLAYER, FIELD).game.reentry_ticks(PLAYER), secs(8));
    assert_eq!(scene.use_ability(PLAYER).run(secs(4)).game.reentry_ticks(PLAYER), secs(10));
    assert_eq!(scene.kill(PLAYER).run(secs(3)).game.reentry_ticks(PLAYER), secs(5));
}

#[test]
fn a_dead_player_who_changes_sides_stays_dead() {
    let mut scene = Scene::new();
    scene.game.leave(FOE);
    scene.game.leave(OTHER_FOE);
    for seat in Vec::from_iter(scene.game.members().map(|member| member.seat)) {
        scene.place(seat, FIELD).kill(seat);
    }
    assert_eq!(team_sizes(&scene.run(secs(8) - 1).game), [1, 1]);
    assert!(scene.game.members().all(|member| !member.raider.alive));
    assert!(scene.run(1).game.members().all(|member| member.raider.alive));
}

#[test]
fn a_spawn_room_refills_its_team_and_keeps_enemies_and_their_bolts_out() {
    let mut scene = Scene::playing(Kit::Leaper);
    let room = Tile::new(58, 14).centre();
    let door = Tile::new(56, 14).centre();
    scene.place(FOE, FIELD).fire(FOE, Angle::SOUTH).hurt(FOE, 50).run(1);
    assert_eq!((scene.health(FOE), scene.raider(FOE).ammo), (70, 59));
    scene.place(FOE, room).run(1);
    assert_eq!((scene.health(FOE), scene.raider(FOE).ammo), (120, 60));

    scene.place(PLAYER, door).fire(PLAYER, Angle::EAST).use_ability(PLAYER);
    scene.walk(PLAYER, Some(Angle::EAST)).run(secs(2));
    assert_eq!((scene.position(PLAYER).tile().x, scene.sight(PLAYER).hits_landed), (57, 0));
}

#[test]
fn a_new_kit_is_taken_up_in_the_spawn_room() {
    let mut scene = Scene::new();
    let room = scene.position(PLAYER);
    scene.place(PLAYER, FIELD).game.choose_kit(PLAYER, Kit::Shade);
    assert_eq!(scene.run(1).raider(PLAYER).kit, Kit::Striker);
    assert_eq!(scene.place(PLAYER, room).run(1).raider(PLAYER).kit, Kit::Shade);
}

#[test]
fn a_leap_clears_a_chasm_and_an_enemy() {
    let mut scene = Scene::playing(Kit::Leaper);
    let brink = Tile::new(7, 14).centre();
    scene.place(PLAYER, brink).walk(PLAYER, Some(Angle::EAST)).run(secs(1));
    assert_eq!(scene.position(PLAYER).tile().x, 7);

    scene.place(PLAYER, brink).walk(PLAYER, None).place(FOE, Tile::new(10, 14).centre());
    assert_eq!(scene.use_ability(PLAYER).raider(PLAYER).stance, Stance::Leaping);
    assert_eq!(scene.run(secs(1)).position(PLAYER), east_of(brink, 396));
}

#[test]
fn a_leap_that_would_end_in_a_chasm_is_cut_short() {
    let mut scene = Scene::playing(Kit::Leaper);
    scene.place(PLAYER, Tile::new(4, 14).centre()).use_ability(PLAYER).run(secs(1));
    assert_eq!(scene.position(PLAYER).tile().x, 7);
}

#[test]
fn a_phaser_is_unhurt_and_unable_to_fire_for_3_s() {
    let mut scene = Scene::playing(Kit::Phaser);
    scene.place(PLAYER, FIELD).place(FOE, east_of(FIELD, -60)).use_ability(PLAYER);
    scene.input(PLAYER).primary_held = true;
    scene.input(FOE).primary_held = true;
    scene.run(secs(3) - 1);
    assert_eq!((scene.health(PLAYER), scene.raider(PLAYER).ammo), (120, 60));
    assert_eq!(scene.run(1).raider(PLAYER).ammo, 59);
    assert!(scene.run(secs(1)).health(PLAYER) < 120);
}

#[test]
fn firing_ends_a_cloak_and_a_disguise() {
    for (presses, stance) in [(1, Stance::Cloaked), (2, Stance::Disguised)] {
        let mut scene = Scene::playing(Kit::Shade);
        (0..presses).for_each(|_| _ = scene.use_ability(PLAYER));
        assert_eq!(scene.run(secs(5)).raider(PLAYER).stance, stance);
        assert_eq!(scene.fire(PLAYER, Angle::EAST).raider(PLAYER).stance, Stance::Plain);
    }
}

#[test]
fn an_ability_is_ready_again_on_the_tick_that_it_has_recharged() {
    for kit in Kit::ALL {
        let mut scene = Scene::playing(kit);
        let ticks = kit.recharge_ticks(&Tuning::default());
        scene.place(PLAYER, FIELD).use_ability(PLAYER).run(u32::from(ticks) - 2);
        assert_eq!(scene.use_ability(PLAYER).raider(PLAYER).ability_cooldown_ticks, 1);
        assert_eq!(scene.use_ability(PLAYER).raider(PLAYER).ability_cooldown_ticks, ticks);
    }
}
