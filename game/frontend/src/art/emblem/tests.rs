//! Checks that emblems can be told apart without their colours.

use gloam_rules::taming::{ItemEffect, Key};

use super::*;

const SIDE_PX: f32 = 32.0;
/// Two outlines differ if at least this many of their 1024 pixels do.
const FEWEST_DIFFERENT_PIXELS: usize = 16;

fn outline(emblem: Emblem) -> Vec<bool> {
    emblem.picture(SIDE_PX).pixels.chunks(4).map(|pixel| pixel[3] > 127).collect()
}

fn outlines_differ(first: Emblem, second: Emblem) -> bool {
    let pixels = outline(first).into_iter().zip(outline(second));
    pixels.filter(|(one, other)| one != other).count() >= FEWEST_DIFFERENT_PIXELS
}

#[test]
fn each_built_in_item_and_badge_has_its_own_outline() {
    let content = Content::built_in();
    let items = content.items.iter().map(Emblem::item);
    let badges = content.guardians.iter().map(|guardian| Emblem::badge(guardian, &content, true));
    for family in [Vec::from_iter(items), Vec::from_iter(badges)] {
        for (index, &emblem) in family.iter().enumerate() {
            for &earlier in &family[..index] {
                assert!(outlines_differ(emblem, earlier), "{emblem:?} is like {earlier:?}");
            }
        }
    }
    assert!(!outlines_differ(Emblem::Bag, Emblem::Bag));
}

#[test]
fn a_badge_is_far_darker_until_it_is_earned() {
    let content = Content::built_in();
    for guardian in &content.guardians {
        let brightness = |is_earned| {
            let pixels = Emblem::badge(guardian, &content, is_earned).picture(SIDE_PX).pixels;
            pixels.chunks(4).flat_map(|pixel| &pixel[..3]).map(|&byte| u32::from(byte)).sum::<u32>()
        };
        assert!(brightness(true) > brightness(false) * 3 / 2, "{}", guardian.key);
    }
}

#[test]
fn the_materials_of_a_pack_differ_from_each_other() {
    let picture = |key| {
        let model = Content::built_in().items[0].clone();
        let kind = ItemKind { key: Key::from(key), effect: ItemEffect::Material, ..model };
        Emblem::item(&kind).picture(SIDE_PX)
    };
    assert_ne!(picture("frost-tear"), picture("bog-amber"));
    assert_eq!(picture("frost-tear"), picture("frost-tear"));
}
