//! Tests of when a chain that hits a player starts a duel, and of a duel's results.

use super::*;

impl Scene {
    /// Has the player throw at the rival, 100 px to the east, and returns whether a duel starts.
    fn challenge_at(&mut self, position: Vec2) -> bool {
        self.place(PLAYER, position).place(RIVAL, position + east(px(100)));
        self.throw(PLAYER, Angle::EAST).fight(RIVAL).is_some()
    }

    fn challenge(&mut self) -> bool {
        self.challenge_at(self.centre())
    }
}

#[test]
fn the_thrower_acts_first_and_the_rivals_choice_stays_secret() {
    let mut scene = Scene::at(secs(60));
    assert!(scene.challenge());
    assert!(scene.fight(PLAYER).unwrap().you_act_first);
    scene.events.clear();
    scene.round.act(RIVAL, Action::Fight { turn: 1, action: FightAction::Flee }).unwrap();
    let told = &scene.run(5).events;
    assert!(matches!(told[..], [Event::Notice { seat: RIVAL, .. }]), "{told:?}");
}

#[test]
fn no_duel_starts_in_the_first_minute() {
    for (now, duels) in [(secs(60) - 1, false), (secs(60), true)] {
        let mut scene = Scene::at(now - 1);
        let centre = scene.centre();
        scene.inputs[0].primary_presses = 1;
        assert_eq!(scene.place(PLAYER, centre).place(RIVAL, centre).run(1).is_fighting(), duels);
    }
}

#[test]
fn no_duel_starts_near_a_portal_or_outside_the_circle() {
    let portal = Scene::at(secs(420)).sight().portals[4];
    assert!(!Scene::at(secs(420)).challenge_at(portal + east(px(300))));
    assert!(Scene::at(secs(420)).challenge_at(portal + east(px(300) + 1)));
    let mut scene = Scene::at(secs(420));
    assert!(!scene.challenge_at(Tile::new(1, 1).centre()));
}

#[test]
fn a_host_can_turn_duels_off() {
    let mut tuning = Tuning::default();
    tuning.throw.duels = false;
    let mut scene = Scene::with(tuning, |_| Terrain::Floor);
    scene.round.stage().skip_to(secs(100));
    assert!(!scene.challenge());
}

#[test]
fn a_duel_is_followed_by_a_truce_and_never_by_a_rematch() {
    let mut scene = Scene::at(secs(60));
    scene.challenge();
    scene.fight_out(&[PLAYER, RIVAL], |_| FightAction::Flee).run(secs(5));
    let behind_rival = scene.centre() + east(px(200));
    assert!(scene.place(THIRD, behind_rival).throw(THIRD, Angle::WEST).fight(RIVAL).is_none());
    assert!(!scene.run(secs(30)).place(THIRD, Tile::new(1, 1).centre()).challenge());
    assert!(scene.place(THIRD, behind_rival).throw(THIRD, Angle::WEST).fight(RIVAL).is_some());
}

#[test]
fn the_winner_takes_the_chains_that_the_loser_found() {
    let mut scene = Scene::at(secs(60));
    let prize = CONTENT.chain_of_tier(4).unwrap();
    scene.arm(RIVAL, prize).round.stage().equip(RIVAL, |expedition| {
        expedition.team.truncate(1);
        expedition.team[0].monster.wounds = expedition.team[0].stats.health - 1;
    });
    scene.challenge();
    scene.fight_out(&[PLAYER, RIVAL], FightView::sensible_attack);
    assert_eq!((scene.outcome(), scene.round.outcome(RIVAL)), (None, Some(RunEnd::Wipe)));
    let chains = |seat: Seat| &scene.round.players[seat.index()].expedition.chains;
    assert!(chains(PLAYER).iter().any(|carried| carried.chain.kind == prize.key && carried.found));
    assert!(chains(RIVAL).is_empty());
}
