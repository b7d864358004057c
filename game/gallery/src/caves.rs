//! Pictures of each character of a cave, of its announcement, and of the guardians on the map.

use glam::UVec2;
use gloam_client::{Run, Stage};
use gloam_engine::{Error, KeyCode};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::taming::{Content, Profile};
use gloam_rules::{Tuning, Vec2};
use gloam_server::Config;

use super::scenes::enter_glade;
use super::screen_driver::ScreenDriver;
use super::{OfflineGame, PictureSink, Viewer};

/// By this frame the opening banner has given way to the next badge's.
const BADGE_BANNER_FRAMES: u32 = 410;

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    for cave in Content::built_in().caves {
        let mut viewer = enter(cave.key.as_str(), |profile| with_badges(profile, 2), size)?;
        enter_glade(&mut viewer.game);
        keep(cave.key.as_str(), viewer.settle()?.draw()?);
    }

    let mut viewer = enter("restless", |profile| with_badges(profile, 2), size)?;
    viewer.game.play(BADGE_BANNER_FRAMES);
    keep("next-badge", viewer.settle()?.draw()?);
    viewer.game.input.set(KeyCode::KeyM, true);
    keep("next-badge-on-the-map", viewer.settle()?.draw()?);

    let mut viewer = enter("flood", |profile| with_badges(profile, usize::MAX), size)?;
    let hoard = viewer.game.client().round::<Run>().and_then(|run| {
        let mut landmarks = run.survey.landmarks.iter();
        landmarks.find(|landmark| run.survey.has_next_badge(landmark.kind)).copied()
    });
    viewer.game.play(BADGE_BANNER_FRAMES);
    if let Some(hoard) = hoard {
        let beside = hoard.position + Vec2::from_px(-160, 0);
        viewer.game.stage_round(|mut stage, seat| _ = stage.place(seat, beside));
        viewer.game.play(10);
    }
    keep("last-guardian", viewer.settle()?.draw()?);
    viewer.game.input.set(KeyCode::KeyM, true);
    keep("last-guardian-on-the-map", viewer.settle()?.draw()?);

    let mut driver = queue_for("fog", size)?;
    keep("queue", driver.window.draw(|frame| driver.presenter.draw(frame))?);
    Ok(())
}

/// A player who is looking at the queue for a cave of this character.
fn queue_for(cave: &str, size: UVec2) -> Result<ScreenDriver, Error> {
    let config = ScreenDriver::config();
    let tuning = Tuning::clone(&config.tuning).with_cave(cave).into();
    let mut driver = ScreenDriver::new(size, Config { tuning, ..config })?;
    let id = driver.id;
    driver.wait_for(|stage| *stage == Stage::Characters).net.client_mut(id).play_as("Wren");
    driver.wait_for(|stage| *stage == Stage::Camp).net.client_mut(id).queue(Mode::Extraction);
    driver.wait_for(|stage| matches!(stage, Stage::Queue(_))).finish_portraits();
    Ok(driver)
}

fn enter(cave: &str, prepare_profile: fn(&mut Profile), size: UVec2) -> Result<Viewer, Error> {
    let tuning = Tuning::default().with_cave(cave).into();
    let config = Config { tuning, fill: 2, ..OfflineGame::config() };
    let mut viewer = Viewer::of(size, |egui| {
        OfflineGame::in_camp_as(prepare_profile, config, LinkSpec::PERFECT, egui)
            .enter(Mode::Extraction)
    })?;
    viewer.game.play(5).stage_round(|mut stage, _| _ = stage.keep_peace());
    Ok(viewer)
}

fn with_badges(profile: &mut Profile, count: usize) {
    let ranked = Content::built_in().guardians.into_iter().filter(|guardian| !guardian.is_last);
    profile.journal.badges = ranked.take(count).map(|guardian| guardian.key).collect();
    profile.journal.runs = 20;
}

#[test]
fn the_queue_describes_a_cave_unless_it_is_a_newcomers_plain_one() {
    let size = UVec2::new(960, 540);
    let foggy = queue_for("fog", size).unwrap();
    assert!(foggy.sees("This cave: Fog") && foggy.sees("You see half as far"));
    let plain = queue_for("plain", size).unwrap();
    assert!(plain.sees("Starting in") && !plain.sees("This cave"));
}
