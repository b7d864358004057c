//! Tests of items in the cave, and of the progress of contracts during a round.

use super::*;
use crate::taming::{Element, Find, ItemEffect, Key};

fn item_with(is_wanted: impl Fn(ItemEffect) -> bool) -> Key {
    CONTENT.items.iter().find(|kind| is_wanted(kind.effect)).unwrap().key.clone()
}

impl Scene {
    fn use_item(&mut self, item: &Key) -> &mut Self {
        self.round.stage().equip(PLAYER, |expedition| expedition.bag.push(item.clone()));
        self.round.act(PLAYER, Action::UseItem { item: item.clone(), patient: None }).unwrap();
        self
    }

    fn expedition(&self) -> &Expedition {
        &self.round.players[PLAYER.index()].expedition
    }
}

#[test]
fn a_chest_keeps_an_item_until_the_player_makes_room_and_pays_its_gold_once() {
    let mut scene = Scene::centred();
    let junk = item_with(|effect| effect == ItemEffect::Smoke);
    let prize = item_with(|effect| effect == ItemEffect::Material);
    let slots = scene.round.context.tuning.taming.growth.bag_slots.into();
    let centre = scene.centre();
    let mut stage = scene.round.stage();
    stage.equip(PLAYER, |expedition| expedition.bag = vec![junk.clone(); slots]);
    stage.add_chest_with(vec![Find::Item(prize.clone())], centre);
    let gold = scene.run(5).expedition().loot.gold;
    assert!(gold > 0 && !scene.expedition().bag.contains(&prize));

    scene.round.act(PLAYER, Action::DropItem(junk)).unwrap();
    assert!(scene.run(1).expedition().bag.contains(&prize));
    assert_eq!((scene.expedition().loot.gold, scene.round.chests.len()), (gold, 0));
}

#[test]
fn a_lure_calls_a_wild_monster_of_its_element_without_starting_a_fight() {
    let lure = item_with(|effect| effect == ItemEffect::Lure { element: Some(Element::Water) });
    let mut scene = Scene::centred();
    scene.use_item(&lure).run(secs(1));
    let called =
        Vec::from_iter(scene.sight().things.into_iter().filter_map(|thing| match thing.kind {
            ThingKind::Monster { species, .. } => Some(&CONTENT[species]),
            _ => None,
        }));
    assert_eq!((called.len(), called[0].element, called[0].is_wild()), (1, Element::Water, true));
    assert!(!scene.is_fighting() && scene.expedition().bag.is_empty());
}

#[test]
fn a_veil_keeps_monsters_off_for_its_time() {
    let veil = item_with(|effect| matches!(effect, ItemEffect::Veil { .. }));
    let ItemEffect::Veil { seconds } = CONTENT.item_of(&veil).unwrap().effect else {
        unreachable!()
    };
    let mut scene = Scene::centred();
    scene.use_item(&veil).monster(Temper::Placid, px(10));
    assert!(!scene.run(secs(seconds.into())).is_fighting());
    assert!(scene.run(1).is_fighting());
}

#[test]
fn depth_and_time_are_recorded_for_contracts() {
    let mut scene = Scene::at(secs(299));
    let middle = scene.round.map().middle();
    let feats = &scene.place(PLAYER, middle).run(secs(1)).expedition().feats;
    assert_eq!((feats.deepest_pct, feats.stayed_round_pct), (100, 50));
}
