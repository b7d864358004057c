//! Checks that outfits differ, and that none changes what a player can tell.

use std::collections::HashSet;

use gloam_protocol::RosterEntry;
use gloam_rules::taming::Outfit;

use super::lanterns::luma;
use super::*;

const SIDE_PX: f32 = 65.0;

fn looks() -> Vec<TamerLook> {
    let content = Content::built_in();
    content.cosmetics.iter().map(|cosmetic| TamerLook::PLAIN.with(cosmetic.look)).collect()
}

#[test]
fn each_look_has_its_own_picture_and_each_hat_moves() {
    let looks = HashSet::<_>::from_iter(looks());
    let mut pictures = HashSet::new();
    for &look in &looks {
        let tamer = Tamer { look, uniform: None };
        let still = tamer.picture(TamerPose::STILL, SIDE_PX);
        let swung = TamerPose { sway: tamer.sway(1.5), ..TamerPose::STILL };
        assert_eq!(tamer.picture(swung, SIDE_PX) == still, look.hat == HatShape::Hood, "{look:?}");
        pictures.insert([still.pixels, look.lantern.picture(22.0).pixels]);
    }
    assert_eq!(pictures.len(), looks.len());
}

#[test]
fn the_plain_look_is_three_cosmetics_that_the_wardrobe_offers() {
    assert_eq!(looks().iter().filter(|&&look| look == TamerLook::PLAIN).count(), 3);
    let removed = Outfit { hat: Some("from-a-removed-pack".into()), ..Outfit::default() };
    assert_eq!(TamerLook::of(&removed, &Content::built_in()), TamerLook::PLAIN);
}

#[test]
fn bots_differ_by_name_and_never_wear_the_crown() {
    let content = Content::built_in();
    let bot =
        |number| TamerLook::in_cave(&RosterEntry::new(&format!("Bot {number}"), true), &content);
    let looks = HashSet::<_>::from_iter((0..100).map(bot));
    assert!(looks.len() > 70, "{}", looks.len());
    assert!(looks.iter().all(|look| look.hat != HatShape::Crown));
}

#[test]
fn every_lantern_lights_the_cave_equally_and_in_every_channel() {
    let light = |hue_deg| Lantern { hue_deg, ..TamerLook::PLAIN.lantern }.light();
    for hue_deg in 0..360 {
        assert!((luma(light(hue_deg)) - luma(light(40))).abs() < 0.001);
        assert!(light(hue_deg).0.iter().all(|&channel| channel > 0.35), "{hue_deg}");
    }
    assert!(light(220).0[2] > light(40).0[2] + 0.2);
}

#[test]
fn a_raider_shows_more_of_the_team_colour_than_of_the_enemys_in_any_outfit() {
    for (look, kit) in looks().into_iter().flat_map(|look| Kit::ALL.map(|kit| (look, kit))) {
        let worst = TamerLook { cloak_hue_deg: 15, ..look };
        let uniform = Some(Uniform { kit, team_rgb: 0x4cb4ff });
        let picture = Tamer { look: worst, uniform }.picture(TamerPose::STILL, SIDE_PX);
        let count = |strong: usize, weak: usize| {
            let leads = |pixel: &&[u8]| pixel[strong].saturating_sub(pixel[weak]) > 80;
            picture.pixels.chunks(4).filter(leads).count()
        };
        assert!(count(2, 0) > count(0, 2), "{look:?} as {kit:?}");
    }
}
