//! Tests of which guardians a cave holds, and of who can win their badges.

use super::*;

const LAST: u8 = 6;
const EVERY_BADGE: usize = LAST as usize;

impl Scene {
    fn of_players(seed: u64, entrants: Vec<(Seat, Expedition)>) -> Self {
        let mut scene = Self::generated(seed, Tuning::default(), entrants);
        scene.run(1);
        scene
    }

    /// The guardian with this index as a player's map shows it, with its hoard.
    pub(super) fn keeper(&self, seat: Seat, index: u8) -> Option<(HoardGuardian, Landmark)> {
        self.survey(seat).landmarks.iter().find_map(|landmark| match landmark.kind {
            LandmarkKind::Hoard(Some(keeper)) if keeper.guardian == index => {
                Some((keeper, *landmark))
            }
            _ => None,
        })
    }

    pub(super) fn post(&self, seat: Seat, index: u8) -> Vec2 {
        let (keeper, hoard) = self.keeper(seat, index).expect("the guardian stands");
        let mut near = self.round.wilds.near(hoard.position, px(1000));
        near.find(|(_, creature)| creature.id == keeper.id).unwrap().1.position
    }

    fn fight_guardian(&mut self, seat: Seat, index: u8) -> &mut Self {
        let post = self.post(seat, index);
        self.place(seat, post).run(1);
        assert!(self.fight(seat).unwrap().foe.is_guardian);
        self.fight_out(&[seat], FightView::sensible_attack)
    }

    fn has_beaten(&self, seat: Seat, index: u8) -> bool {
        let feats = &self.round.players[seat.index()].expedition.feats;
        feats.guardians_beaten.contains(&CONTENT.guardians[usize::from(index)].key)
    }

    fn wait_for_rising(&mut self) -> &mut Self {
        self.run(self.round.context.tuning.landmark.guardian_rise_ticks + 1)
    }
}

/// A team that beats any guardian.
fn champion(badges: usize) -> Expedition {
    let mut expedition = veteran(50, badges);
    for fighter in &mut expedition.team {
        fighter.stats.strength = 5000;
        fighter.stats.power = 5000;
    }
    expedition
}

#[test]
fn each_guardian_is_stronger_and_deeper_than_the_one_before_under_any_tuning() {
    let ranks = Vec::from_iter((0..=LAST).map(|index| GuardianRank::of(index, &CONTENT)));
    let levels = |text: &str| {
        let tuning: Tuning = toml::from_str(text).unwrap();
        Vec::from_iter(ranks.iter().map(|rank| rank.level(&tuning)))
    };
    assert!(levels("").is_sorted_by(|weaker, stronger| weaker < stronger));
    assert!(
        ranks.is_sorted_by(|outer, inner| outer.depths_pct().end() < inner.depths_pct().start())
    );
    let ends = "[landmark]\nguardian_lowest_level = 5\nguardian_highest_level = 30\nlast_guardian_level = 99";
    assert_eq!(levels(&format!("{ends}\nguardian_curve_pct = 0")), [5, 10, 15, 20, 25, 30, 50]);
    assert_eq!(levels(&format!("{ends}\nguardian_curve_pct = 100")), [5, 6, 9, 14, 21, 30, 50]);
    assert_eq!(levels("landmark.guardian_lowest_level = 100"), [50; 7]);
}

#[test]
fn a_cave_holds_the_next_guardians_of_its_first_seats_at_their_own_levels_and_depths() {
    for seed in 0..20 {
        let badges = (0..16).map(|seat| (seed as usize + seat) % EVERY_BADGE);
        let entrants = (0..).map(Seat).zip(badges.clone().map(|badges| veteran(1, badges)));
        let mut scene = Scene::generated(seed, Tuning::default(), entrants.collect());
        scene.run(1);
        for (seat, next) in (0..4).map(Seat).zip(badges.map(|badges| badges as u8)) {
            assert_eq!(scene.survey(seat).next_guardian, Some(next));
            let (keeper, hoard) = scene.keeper(seat, next).expect("the cave holds it");
            let rank = GuardianRank::of(next, &CONTENT);
            assert_eq!(keeper.level, rank.level(&Tuning::default()));
            let depth_pct = scene.round.layout.depth_pct(hoard.position);
            assert!(depth_pct.abs_diff(*rank.depths_pct().start()) <= 20, "seed {seed}");
        }
    }
}

#[test]
fn a_guardian_rises_again_only_for_those_who_lack_its_badge_and_its_hoard_pays_once() {
    let entrants = vec![(PLAYER, champion(0)), (RIVAL, champion(0)), (THIRD, champion(1))];
    let mut scene = Scene::of_players(1, entrants);
    let hoard = scene.keeper(PLAYER, 0).unwrap().1.position;
    let post = scene.post(PLAYER, 0);
    scene.fight_guardian(RIVAL, 0).place(RIVAL, hoard).run(2);
    assert!(scene.keeper(PLAYER, 0).is_none() && !scene.has_beaten(PLAYER, 0));

    scene.wait_for_rising();
    let (risen, landmark) = scene.keeper(PLAYER, 0).unwrap();
    assert!(landmark.is_spent && scene.survey(PLAYER).has_next_badge(landmark.kind));
    for seat in [RIVAL, THIRD] {
        scene.place(seat, post).run(secs(5));
        assert!(scene.keeper(seat, 0).is_none() && scene.fight(seat).is_none());
        assert!(scene.round.sight(seat).things.iter().all(|thing| thing.id != risen.id));
    }

    let gold = scene.fight_guardian(PLAYER, 0).round.players[0].expedition.loot.gold;
    assert!(scene.has_beaten(PLAYER, 0) && !scene.has_beaten(THIRD, 0));
    assert_eq!(scene.survey(PLAYER).next_guardian, Some(1));
    assert!(scene.place(PLAYER, hoard).wait_for_rising().keeper(PLAYER, 0).is_none());
    assert_eq!(scene.round.players[0].expedition.loot.gold, gold);
}

#[test]
fn a_party_shares_a_badge_with_those_who_are_near_even_in_another_fight() {
    let party = [PLAYER, PLAYER, PLAYER].map(|party| (party, champion(0)));
    let mut scene = Scene::of_players(1, party.into());
    let near = scene.round.beside(scene.post(PLAYER, 0), Angle::NORTH, 240);
    scene.round.stage().place(RIVAL, near).add_monster(
        Wild::new(SpeciesId(0), 1),
        Temper::Placid,
        near,
    );
    assert!(scene.run(1).fight(RIVAL).is_some());
    scene.fight_guardian(PLAYER, 0).fight_out(&[RIVAL], FightView::sensible_attack);
    assert_eq!([PLAYER, RIVAL, THIRD].map(|seat| scene.has_beaten(seat, 0)), [true, true, false]);
    scene.wait_for_rising();
    assert_eq!([RIVAL, THIRD].map(|seat| scene.keeper(seat, 0).is_some()), [false, true]);
}

#[test]
fn the_trail_leads_a_player_with_every_badge_to_the_last_guardian() {
    let scene = Scene::of_players(1, vec![(PLAYER, champion(EVERY_BADGE))]);
    let context = TrailContext {
        sight: &scene.sight(),
        survey: scene.survey(PLAYER),
        team: &scene.round.players[0].expedition.team,
        briefing: &scene.round.briefing(PLAYER),
        tuning: &scene.round.context.tuning,
    };
    let places = context.trail_targets().all.into_iter().map(|target| target.place);
    assert_eq!(Vec::from_iter(places), [scene.keeper(PLAYER, LAST).unwrap().1.position]);
}

#[test]
fn the_last_guardian_wakes_at_the_centre_only_for_a_party_with_every_badge() {
    let asleep = Scene::of_players(1, vec![(PLAYER, champion(EVERY_BADGE - 1))]);
    assert!(asleep.keeper(PLAYER, LAST).is_none());

    let entrants =
        vec![(PLAYER, champion(EVERY_BADGE)), (PLAYER, champion(2)), (THIRD, champion(2))];
    let mut scene = Scene::of_players(1, entrants);
    let (keeper, hoard) = scene.keeper(RIVAL, LAST).unwrap();
    assert_eq!(keeper.level, Tuning::default().landmark.last_guardian_level);
    assert!(scene.round.layout.depth_pct(hoard.position) >= 95);
    assert_eq!(scene.survey(THIRD).landmarks.len(), scene.survey(PLAYER).landmarks.len() - 1);
    let post = scene.post(PLAYER, LAST);
    scene.place(THIRD, post).run(1);
    assert!(scene.fight(THIRD).is_none_or(|fight| !fight.foe.is_guardian));

    scene.round.leave(THIRD);
    scene.round.stage().equip(PLAYER, |expedition| expedition.team[3].monster.wounds = 50);
    assert!(scene.fight_guardian(PLAYER, LAST).has_beaten(PLAYER, LAST));
    assert_eq!(health_pct(&scene.round.players[0].expedition.team), 100);
    scene.round.stage().skip_to(secs(300));
    let portal = scene.sight().portals[0];
    assert_eq!(scene.place(PLAYER, portal).run(1).outcome(), Some(RunEnd::Extracted));

    let rematch = Scene::of_players(1, vec![(PLAYER, champion(EVERY_BADGE + 1))]);
    assert_eq!(rematch.keeper(PLAYER, LAST).unwrap().0.level, 50);
}

/// The share of fights against a guardian that one or two of this tamer win.
fn wins_pct(index: u8, tamer: &Expedition, tamers: usize) -> u64 {
    const FIGHTS: u64 = 25;
    let tuning = Tuning::default();
    let rules = Rules::new(&tuning, &CONTENT);
    let guardian_level = GuardianRank::of(index, &CONTENT).level(&tuning);
    let wild = Wild::guardian(index, guardian_level, &CONTENT).unwrap();
    let is_won = |&seed: &u64| {
        let mut fight = Fight::wild(tamer.clone(), &[wild], Opening::Thrown, seed, 0, rules);
        if tamers > 1 {
            fight.join(tamer.clone(), 0, rules);
        }
        // Each turn times out, and so is played with the sensible attack.
        for turn in 1..500 {
            fight.tick(secs(60 * turn), rules, &mut BuiltIn);
        }
        fight.is_over() && fight.survivors().into_iter().all(|survivor| survivor.is_none())
    };
    (0..FIGHTS).filter(is_won).count() as u64 * 100 / FIGHTS
}

/// Gives each monster of the team its last form.
fn evolved(mut tamer: Expedition) -> Expedition {
    for fighter in &mut tamer.team {
        let mut monster = fighter.monster.clone();
        while let Some((form, _)) = CONTENT.evolutions_of(&monster.species).next() {
            monster.species = form.key.clone();
        }
        *fighter = crate::taming::Fighter::new(monster, &CONTENT);
    }
    tamer
}

#[test]
fn the_last_guardian_is_the_hardest_fight_but_two_tamers_or_a_strong_team_win_it() {
    let level = Tuning::default().landmark.last_guardian_level;
    let weak = &veteran(level * 2 / 3, 0);
    assert!((0..LAST).all(|index| wins_pct(LAST, weak, 1) <= wins_pct(index, weak, 1)));
    assert!(wins_pct(LAST, weak, 1) < 30);
    assert!(wins_pct(LAST, &evolved(veteran(level, 0)), 2) >= 80);
    assert!(wins_pct(LAST, &evolved(veteran(50, 0)), 1) >= 60);
}
