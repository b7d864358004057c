//! Tests of springs, beacons, hoards and geodes, and of the trail between them.

use super::*;

impl Scene {
    pub(super) fn survey(&self, of: Seat) -> &Survey {
        let mut surveys = self.events.iter().filter_map(|event| match event {
            Event::Notice { seat, notice: Notice::Survey(survey) } if *seat == of => Some(survey),
            _ => None,
        });
        surveys.next_back().unwrap()
    }

    fn with_landmark(kind: LandmarkKind) -> Self {
        let mut scene = Self::new();
        let centre = scene.centre();
        scene.round.stage().add_landmark(kind, centre);
        scene
    }

    /// Moves a player away to the north, and then onto the landmark.
    fn visit(&mut self, seat: Seat) -> &Expedition {
        let centre = self.centre();
        self.place(seat, centre - Vec2::from_px(0, 140)).run(1).place(seat, centre).run(2);
        &self.round.players[seat.index()].expedition
    }

    fn hurt(&mut self, seat: Seat) -> &mut Self {
        let wound = |fighter: &mut Fighter| fighter.monster.wounds = fighter.stats.health - 1;
        self.round.stage().equip(seat, |expedition| expedition.team.iter_mut().for_each(wound));
        self
    }
}

fn default_round(seed: u64) -> Scene {
    let tuning = Arc::new(Tuning::default());
    let round = Scene::round_on(Map::generate(seed, &tuning), tuning, seed, 3);
    Scene { round, inputs: Default::default(), fights: Default::default(), events: Vec::new() }
}

#[test]
fn a_spring_mends_each_player_once_and_is_not_wasted_on_the_fit() {
    let mut scene = Scene::with_landmark(LandmarkKind::Spring);
    scene.visit(PLAYER);
    let mut health_after = |seat| health_pct(&scene.hurt(seat).visit(seat).team) / 10;
    assert_eq!([PLAYER, PLAYER, RIVAL].map(&mut health_after), [6, 0, 6]);
}

#[test]
fn a_beacon_shows_its_lighter_what_is_near_and_not_hidden() {
    let mut scene = Scene::with_landmark(LandmarkKind::Beacon);
    let near = scene.monster(Temper::Placid, px(2700));
    scene.monster(Temper::Placid, px(2900));
    scene.monster(Temper::Ambusher, px(1000));
    scene.visit(PLAYER);
    assert!(scene.survey(PLAYER).sightings.iter().map(|sighting| sighting.id).eq([near]));
    assert!(scene.survey(RIVAL).sightings.is_empty());
}

#[test]
fn a_hoard_opens_once_and_only_after_its_guardian_is_beaten() {
    let guardian = HoardGuardian { id: ThingId(0), guardian: 1, level: 16 };
    let mut scene = Scene::with_landmark(LandmarkKind::Hoard(Some(guardian)));
    assert_eq!(scene.visit(RIVAL).loot.gold, 0);
    let champion = Fighter::new(Monster::new(MonsterId(1), "dawnhart".into(), 50), &CONTENT);
    let before_it = scene.centre() + Vec2::from_px(0, 80);
    scene
        .round
        .stage()
        .equip(PLAYER, |expedition| expedition.team = vec![champion])
        .place(RIVAL, before_it + east(px(900)));
    scene.place(PLAYER, before_it).run(1).fight_out(&[PLAYER], FightView::sensible_attack);
    let won_gold = scene.round.players[0].expedition.loot.gold;
    let opener = scene.visit(PLAYER);
    assert!(opener.loot.gold >= won_gold + 40 + 12 * 16);
    assert_eq!(CONTENT.chain_of(&opener.chains.last().unwrap().chain.kind).tier, 5);
    assert_eq!(scene.visit(RIVAL).loot.gold, 0);
    assert!(scene.survey(THIRD).landmarks[0].is_spent);
}

#[test]
fn a_cave_has_its_landmarks_weak_and_strong_guardians_and_two_geodes_before_the_storm() {
    for seed in 0..3 {
        let mut scene = default_round(seed);
        scene.round.stage().keep_peace();
        let kinds = |scene: &Scene| {
            Vec::from_iter(scene.survey(RIVAL).landmarks.iter().map(|landmark| landmark.kind))
        };
        let level = |kind: &LandmarkKind| {
            if let LandmarkKind::Hoard(guardian) = kind {
                guardian.map(|guardian| guardian.level)
            } else {
                None
            }
        };
        let at_first = kinds(scene.run(1));
        let levels = Vec::from_iter(at_first.iter().filter_map(level));
        let numbers = &scene.round.context.tuning.landmark;
        assert_eq!((at_first.len(), levels.len()), (14, 4));
        assert_eq!(levels[0], numbers.guardian_lowest_level);
        assert_eq!(levels[3], numbers.guardian_highest_level);
        scene.round.stage().skip_to(secs(200));
        assert_eq!(kinds(scene.run(5))[14..], [LandmarkKind::Geode; 2]);
    }
}

#[test]
fn chests_hold_better_chains_toward_the_middle_and_never_the_best() {
    let tiers = |depth_pct| {
        let roll = |seed| CONTENT.roll_chest(Depth::chest_tiers(depth_pct), &mut seeded(seed)).tier;
        Vec::from_iter((0..300).map(roll).map(u32::from))
    };
    let all = [0, 20, 50, 100].map(tiers);
    assert!(
        all.is_sorted_by(|a, b| a.iter().sum::<u32>() < b.iter().sum())
            && !all.concat().contains(&5)
    );
}

#[test]
fn the_trail_is_walkable_and_leads_to_a_landmark_then_a_mark_then_a_portal() {
    for seed in 0..4 {
        let mut scene = default_round(seed);
        let goal = |scene: &mut Scene| {
            let sight = &scene.run(1).sight();
            let survey = scene.survey(PLAYER);
            let round = &scene.round;
            let here = sight.runner.body.position.tile();
            let team = &round.players[0].expedition.team;
            let briefing = &round.briefing(PLAYER);
            let mut pathfinder = Pathfinder::default();
            let tuning = &round.context.tuning;
            pathfinder.aim_at(
                TrailContext { sight, survey, team, briefing, tuning }.trail_targets(),
                round.map(),
            );
            while !pathfinder.search(here, round.map(), &briefing.depth) {}
            let way = Vec::from_iter(pathfinder.way(here).map(Tile::centre));
            let is_open = |[from, to]: &[Vec2; 2]| {
                round.map().is_clear_between(*from, *to) && from.is_within(px(114), *to)
            };
            assert!(way.array_windows().all(is_open));
            pathfinder.target_from(here).unwrap().0.goal
        };
        assert!(matches!(goal(&mut scene), TrailTargetKind::Landmark(_)));
        assert_eq!(goal(scene.hurt(PLAYER)), TrailTargetKind::Landmark(LandmarkKind::Spring));
        assert_eq!(scene.round.act(PLAYER, Action::Mark(Some(Vec2::ZERO))), Err(Refusal::NoWay));
        scene.round.act(PLAYER, Action::Mark(Some(scene.centre()))).unwrap();
        assert_eq!(goal(&mut scene), TrailTargetKind::Mark);
        scene.round.stage().keep_peace().skip_to(secs(300));
        assert_eq!(goal(&mut scene), TrailTargetKind::Portal);
        scene.round.act(PLAYER, Action::Mark(Some(scene.centre()))).unwrap();
        assert_eq!(goal(&mut scene), TrailTargetKind::Mark);
        let centre = scene.centre();
        assert_eq!(goal(scene.place(PLAYER, centre)), TrailTargetKind::Portal);
    }
}

#[test]
fn the_trail_goes_round_a_guardian_that_is_too_strong() {
    let mut scene = Scene::new();
    let post = scene.round.map().middle().tile();
    let [start, end] = [post.offset(-6, 0), post.offset(6, 0)];
    let guardian = HoardGuardian { id: ThingId(99), guardian: 0, level: 9 };
    let nearest_tiles = |scene: &mut Scene, guardian| {
        let position = post.offset(0, -1).centre();
        let hoard = Landmark { kind: LandmarkKind::Hoard(guardian), position, is_spent: false };
        let survey =
            &Survey { landmarks: vec![hoard], mark: Some(end.centre()), ..Survey::default() };
        let sight = &scene.sight();
        let round = &scene.round;
        let team = &round.players[0].expedition.team;
        let briefing = &round.briefing(PLAYER);
        let trail = TrailContext { sight, survey, team, briefing, tuning: &round.context.tuning };
        let mut pathfinder = Pathfinder::default();
        pathfinder.aim_at(trail.trail_targets(), round.map());
        while !pathfinder.search(start, round.map(), &briefing.depth) {}
        assert_eq!(pathfinder.way(start).last(), Some(end));
        let distance = |tile: Tile| tile.centre().distance(post.centre());
        pathfinder.way(start).map(distance).min().unwrap() / crate::units::TILE_SUBPIXELS
    };
    assert!(nearest_tiles(&mut scene, None) < 2);
    assert!(nearest_tiles(&mut scene, Some(guardian)) >= 2);
}

#[test]
fn the_trail_shuns_a_portal_the_more_the_deeper_it_lies_in_the_storm() {
    let mut scene = Scene::at(secs(450));
    let mut sight = scene.run(1).sight();
    let outside = |distance_px| scene.centre() + east(px(sight.zone_radius_px + distance_px));
    let portals = [-100, 400, 2000].map(outside);
    sight.portals = portals.to_vec();
    let context = TrailContext {
        sight: &sight,
        survey: &Default::default(),
        team: &[],
        briefing: &scene.round.briefing(PLAYER),
        tuning: &scene.round.context.tuning,
    };
    let handicaps = context.trail_targets().all.into_iter().map(|target| target.handicap_tiles);
    assert_eq!(Vec::from_iter(handicaps), [0, 40, 160]);
}
