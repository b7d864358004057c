//! Tests of what each character of a cave changes.

use std::collections::BTreeSet;

use super::*;

fn cave(key: &str, seed: u64, player: Expedition) -> Scene {
    let mut scene =
        Scene::generated(seed, Tuning::default().with_cave(key), vec![(PLAYER, player)]);
    scene.run(1);
    scene
}

impl Scene {
    fn depths_pct_of(&self, kind: LandmarkKind) -> Vec<i32> {
        let sites = self.round.sites.iter().filter(|site| site.kind == kind);
        sites.map(|site| self.round.layout.depth_pct(site.position)).collect()
    }
}

#[test]
fn every_character_is_drawn_but_a_newcomer_gets_a_plain_cave_and_a_host_can_choose() {
    let drawn = |tuning: Tuning, is_for_newcomer| {
        let roll = |seed| CONTENT.roll_cave(&tuning, is_for_newcomer, &mut seeded(seed));
        BTreeSet::from_iter((0..300).map(|seed| CONTENT.cave(roll(seed)).key.as_str()))
    };
    assert_eq!(drawn(Tuning::default(), false).len(), CONTENT.caves.len());
    assert_eq!(drawn(Tuning::default(), true), ["plain"].into());
    assert_eq!(drawn(Tuning::default().with_cave(" Fog"), true), ["fog"].into());
    assert_eq!(drawn(Tuning::default().with_cave("plain"), false), ["plain"].into());
}

#[test]
fn a_plain_cave_is_the_same_as_one_with_no_character() {
    let plain = cave("plain", 1, veteran(1, 0));
    let tuning = Tuning::default().with_cave("plain");
    assert_eq!(*plain.round.context.tuning, tuning);
    let map = Map::generate(1, &tuning);
    assert!(map.floor().all(|tile| map.biome(tile) == plain.round.map().biome(tile)));
}

#[test]
fn fog_hides_what_is_far_and_keeps_it_from_giving_chase() {
    let [clear, foggy] = ["plain", "fog"].map(|key| {
        let mut scene = cave(key, 1, veteran(1, 0));
        let centre = scene.centre();
        scene.round.stage().clear().place(PLAYER, centre);
        let monsters = [400, 600].map(|distance_px| scene.monster(Temper::Chaser, px(distance_px)));
        scene.run(1);
        monsters.map(|id| scene.mood(id))
    });
    assert_eq!(clear, [Some(Mood::Chasing); 2]);
    assert_eq!(foggy, [Some(Mood::Resting), None]);
}

#[test]
fn a_flood_covers_a_third_of_the_same_floor_and_adds_springs() {
    let [dry, wet] = ["plain", "flood"].map(|key| cave(key, 2, veteran(1, 0)));
    let [dry_map, wet_map] = [&dry, &wet].map(|scene| scene.round.map());
    assert!(dry_map.floor().eq(wet_map.floor()));
    let land =
        Vec::from_iter(dry_map.floor().filter(|&tile| dry_map.biome(tile) != Biome::Shallows));
    let flooded = land.iter().filter(|&&tile| wet_map.biome(tile) == Biome::Shallows).count();
    assert!((28..=42).contains(&(flooded * 100 / land.len())));
    assert_eq!([dry, wet].map(|scene| scene.depths_pct_of(LandmarkKind::Spring).len()), [6, 10]);
}

#[test]
fn about_half_the_monsters_of_a_bloom_or_more_have_its_element() {
    let blooms = CONTENT.caves.iter().filter_map(|cave| Some((&cave.key, cave.bloom?.element)));
    let mut elements = BTreeSet::new();
    for (key, element) in blooms {
        let round = cave(key.as_str(), 3, veteran(1, 0)).round;
        let wilds = round.wilds.near(round.map().middle(), px(20_000));
        let blooming =
            wilds.filter(|(_, creature)| CONTENT[creature.wild.species].element == element);
        assert!((190..320).contains(&blooming.count()), "{key}");
        elements.insert(element);
    }
    assert_eq!(elements.len(), 6);
}

#[test]
fn a_restless_guardian_chases_near_its_post_but_never_a_newcomer() {
    let mut newcomer = veteran(1, 0);
    newcomer.journal.runs = 1;
    let chases = |key, player| {
        let mut scene = cave(key, 4, player);
        let post = scene.post(PLAYER, 0);
        let id = scene.keeper(PLAYER, 0).unwrap().0.id;
        scene.round.stage().keep_peace();
        let is_chased =
            scene.place(PLAYER, post - east(px(160))).run(secs(1)).mood(id) == Some(Mood::Chasing);
        scene.place(PLAYER, post - east(px(680))).run(2);
        assert_eq!(scene.mood(id), Some(Mood::Resting), "it keeps to its territory");
        is_chased
    };
    assert!(chases("restless", veteran(1, 0)));
    assert!(!chases("restless", newcomer) && !chases("plain", veteran(1, 0)));
}

#[test]
fn landmarks_drift_from_cave_to_cave_but_some_springs_stay_shallow() {
    let third_spring_pct = |key, seed| {
        let depths_pct = cave(key, seed, veteran(1, 0)).depths_pct_of(LandmarkKind::Spring);
        assert!(depths_pct[0] <= 24);
        depths_pct[2]
    };
    assert!((0..6).all(|seed| third_spring_pct("plain", seed) <= 24));
    assert!((0..6).any(|seed| third_spring_pct("fire-bloom", seed) > 30));
}

#[test]
fn a_pack_adds_a_character_and_a_mistake_in_it_is_named_with_its_line() {
    let pack = "format = 1\n[[caves]]\nkey = 'mire'\nname = 'Mire'\ndescription = 'Wet and Dim.'\n\
                weight = 5\nsight_pct = 70\nflooded_pct = 60\n";
    let content = CONTENT.with_pack("mire.toml", pack).unwrap();
    let id = content.roll_cave(&Tuning::default().with_cave("mire"), false, &mut seeded(0));
    let mire = content.cave(id);
    assert_eq!(
        (mire.description.as_str(), mire.sight_px(900), mire.hoard_pct),
        ("Wet and Dim.", 630, 100)
    );
    let error = CONTENT.with_pack("mire.toml", &pack.replace("70", "5")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "mire.toml, line 7: \"mire\": sight_pct must be from 30 to 100, not 5"
    );
}
