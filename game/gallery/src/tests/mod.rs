//! Draws real rounds offscreen, and checks the pictures.

mod pictures;
pub mod reference;
mod replays;
mod robots;
mod screens;

use glam::{UVec2, Vec3, uvec2};
use gloam_client::Run;
use gloam_engine::{Image, KeyCode};
use gloam_protocol::Mode;
use gloam_rules::units::secs;

use crate::{BusyScene, GallerySubject, Viewer};

const SMALL: UVec2 = uvec2(320, 180);

fn viewer(mode: Mode, link: &str, size: UVec2) -> Viewer {
    Viewer::new(mode, link.parse().unwrap(), size).unwrap()
}

fn look(viewer: &mut Viewer) -> Image {
    viewer.settle().unwrap().draw().unwrap()
}

fn mean_colour(image: &Image) -> Vec3 {
    let colours =
        image.pixels.chunks(4).map(|pixel| Vec3::from_array([0, 1, 2].map(|i| pixel[i].into())));
    colours.sum::<Vec3>() / (image.width * image.height) as f32
}

#[test]
fn no_two_biomes_have_the_same_colour() {
    let mut colours: Vec<(String, Vec3)> = Vec::new();
    let mut compare = |biome: &str, picture| {
        let colour = mean_colour(&picture);
        for (other, other_colour) in colours.iter().filter(|_| biome != "border") {
            assert!(colour.distance(*other_colour) > 5.0, "{biome} looks like {other}");
        }
        colours.push((biome.to_owned(), colour));
    };
    GallerySubject::Biomes.draw(SMALL, &mut compare).unwrap();
    assert_eq!(colours.len(), 13);
}

#[test]
fn a_key_moves_the_player_in_the_next_frame_at_any_lag() {
    for link in ["lan", "satellite"] {
        let mut game = viewer(Mode::Extraction, link, SMALL).game;
        let before = game.play(150).position().unwrap();
        game.input.set(KeyCode::KeyD, true);
        assert!(game.play(2).position().unwrap().x > before.x, "on {link}");
    }
}

#[test]
fn no_input_is_late_when_each_frame_takes_200_ms() {
    let mut game = viewer(Mode::Extraction, "rtt=60ms", SMALL).game;
    game.play(150).input.set(KeyCode::KeyD, true);
    for _ in 0..25 {
        game.run_network(10 * crate::OfflineGame::FRAME);
        let stats = Vec::from_iter(game.client().take_snapshot_stats());
        assert!(stats.len() >= 5, "{stats:?}");
        assert!(
            stats.iter().all(|snapshot| snapshot.late_inputs == 0 && snapshot.mismatch.is_none()),
            "{stats:?}"
        );
        game.update();
    }
}

#[test]
fn danger_drains_the_colour() {
    // The ground beside the player, clear of the HUD.
    let colourfulness = |image: Image| {
        let ground = mean_colour(&Image::from_fn(16, 16, |x, y| image.get(152 + x, 92 + y)));
        (ground.max_element() - ground.min_element()) / ground.max_element()
    };
    let mut viewer = viewer(Mode::Extraction, "lan", SMALL);
    viewer.game.stage_round(|mut stage, _| _ = stage.clear());
    let safe = look(&mut viewer);
    viewer.game.stage_round(|mut stage, _| _ = stage.skip_to(secs(540)));
    viewer.game.play_until(|client| client.sight::<Run>().unwrap().danger_permille > 700);
    assert!(colourfulness(look(&mut viewer)) < colourfulness(safe));
}

#[test]
fn a_busy_scene_takes_few_draw_calls_in_any_window() {
    for size in [uvec2(1, 1), uvec2(90, 400), uvec2(504, 216)] {
        for scene in [BusyScene::Crowd, BusyScene::Brawl] {
            let mut viewer = Viewer::of(size, |egui| scene.start(egui)).unwrap();
            viewer.game.input.set(KeyCode::KeyM, size.x == 90);
            let draw_calls = viewer.settle().unwrap().render().unwrap().draw_calls;
            assert!((5..=30).contains(&draw_calls), "{draw_calls} draw calls in {scene:?}");
        }
    }
}

#[test]
fn the_round_goes_on_after_the_device_is_lost() {
    let mut viewer = viewer(Mode::Extraction, "lan", SMALL);
    let before = mean_colour(&look(&mut viewer));
    viewer.window.gpu().lose();
    let after = mean_colour(&look(&mut viewer));
    assert!(before.length() > 30.0 && before.distance(after) < 8.0, "{before} then {after}");
    assert_eq!(viewer.game.client().stage(), &gloam_client::Stage::Round);
}

#[test]
fn shake_and_flashes_show_only_when_they_are_on() {
    let mut viewer = viewer(Mode::Extraction, "lan", SMALL);
    viewer.settle().unwrap().game.stage_round(|mut stage, _| _ = stage.roam().skip_to(secs(300)));
    // The storm's warning shakes and flashes.
    viewer.game.play_until(|client| !client.sight::<Run>().unwrap().portals.is_empty());
    let mut picture_with = |shake, flashes| {
        let settings = viewer.game.settings();
        settings.shake = shake;
        settings.flashes = flashes;
        viewer.game.update();
        viewer.draw().unwrap()
    };
    let calm = picture_with(false, false);
    let shaken = picture_with(true, false);
    let brightness = |picture: &Image| mean_colour(picture).length();
    assert!(brightness(&picture_with(false, true)) > brightness(&calm) * 1.2);
    assert!(shaken != calm && picture_with(false, false) == calm);
}
