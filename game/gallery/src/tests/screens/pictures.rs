//! How the screens look: in any window, and against reference pictures.

use glam::{UVec2, uvec2};
use gloam_engine::Image;

use crate::screens::{driver, tour};
use crate::tests::reference::{TOLERATED_SHARE, assert_matches, differing_share, reference};

const GUARDED: [&str; 8] = [
    "title",
    "characters",
    "settings-sound",
    "camp-team",
    "camp-shop",
    "fight",
    "extracted",
    "victory",
];
const DRAWN: UVec2 = uvec2(1024, 576);
#[test]
fn the_main_screens_look_like_their_references() {
    let mut compared = 0;
    tour(&mut driver(DRAWN).unwrap(), &mut |driver, screen, _| {
        if !GUARDED.contains(&screen) {
            return;
        }
        let picture = driver.finish_portraits().window.draw(|_| {}).unwrap();
        assert_matches(screen, &picture);
        compared += 1;
    });
    assert_eq!(compared, GUARDED.len());
}

#[test]
fn the_tolerance_forgives_a_shade_and_not_a_missing_button() {
    let camp = Image::load_png(reference("camp-team")).unwrap();
    let changed = |change: &dyn Fn(u32, u32) -> [u8; 4]| {
        differing_share(&camp, &Image::from_fn(camp.width, camp.height, change))
    };
    assert_eq!(changed(&|x, y| camp.get(x, y).map(|channel| channel.saturating_add(6))), 0.0);
    let is_on_the_lit_button = |x, y| x > camp.width * 3 / 4 && y > camp.height * 7 / 8;
    let without = |x, y| {
        if is_on_the_lit_button(x, y) { camp.get(camp.width / 2, y) } else { camp.get(x, y) }
    };
    assert!(changed(&without) > TOLERATED_SHARE);
}

#[test]
fn every_screen_shows_all_its_words_in_any_window() {
    let windows = [(2520, 1080, 100), (640, 400, 100)];
    for (width, height, text_scale_pct) in windows {
        let mut driver = driver(uvec2(width, height)).unwrap();
        driver.presenter.settings.text_scale_pct = text_scale_pct;
        tour(&mut driver, &mut |driver, screen, words| {
            assert!(driver.sees(words), "no {words:?} on {screen} at {width}: {:?}", driver.texts);
            assert_eq!(driver.overflow(), [""; 0], "on {screen} at {width}");
        });
    }
}

#[test]
fn no_screen_fails_in_a_window_of_one_pixel() {
    let mut last = String::new();
    let mut driver = driver(uvec2(1, 1)).unwrap();
    tour(&mut driver, &mut |driver, screen, _| {
        driver.window.draw(|_| {}).unwrap();
        last = format!("{screen} as {:?}", driver.client().character_name());
    });
    assert_eq!(last, "disconnected as Some(\"Wren\")");
}
