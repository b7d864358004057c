//! The list of replays, and the controls of one.

use gloam_engine::PadButton;
use gloam_frontend::ReplayPlayer;
use gloam_replay::{Replay, ReplayShelf};

use super::*;

const MATCH: &[u8] = include_bytes!("../../../../replay/src/tests/fixtures/robots-1.gloam");

fn watching() -> ScreenDriver {
    let mut driver = driver();
    driver.watching = Some(ReplayPlayer::new(Replay::read(MATCH).unwrap().into()));
    driver.settle();
    driver
}

impl ScreenDriver {
    fn frame_watched(&self) -> u32 {
        self.watching.as_ref().unwrap().playhead().index()
    }

    /// How many frames of the replay are played in a second.
    fn frames_played(&mut self) -> u32 {
        let before = self.frame_watched();
        self.idle(10).frame_watched() - before
    }
}

#[test]
fn a_replay_plays_at_each_speed_from_a_quarter_to_eight_times() {
    let mut driver = watching();
    driver.press(Key::ArrowDown).press(Key::ArrowDown).press(Key::ArrowDown);
    for wanted in [15, 30, 60, 120, 240, 480, 480] {
        let played = driver.press(Key::Home).frames_played();
        assert!(played.abs_diff(wanted) <= 1, "{played} frames for {wanted}");
        driver.press(Key::ArrowUp);
    }
}

#[test]
fn a_paused_replay_steps_skips_and_finds_its_marks() {
    let mut driver = watching();
    assert_eq!(driver.press(Key::Space).press(Key::Home).frames_played(), 0);
    assert_eq!(driver.press(Key::Period).tap(PadButton::RightTrigger).frame_watched(), 2);
    assert_eq!(driver.press(Key::ArrowRight).press(Key::Comma).frame_watched(), 301);
    let replay = driver.watching.as_ref().unwrap().playhead().replay().clone();
    let mark = replay.marks().iter().find(|mark| mark.frame > 421).unwrap();
    assert_eq!(driver.press(Key::N).frame_watched(), mark.frame - 120);
    assert!(driver.press(Key::F3).sees("Round trip"));
    assert!(driver.press(Key::End).settle().sees("Captures"));
    assert!(driver.press(Key::Space).frame_watched() < 60, "playing on starts it again");
}

#[test]
fn the_list_offers_each_replay_and_says_why_one_cannot_be_played() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = driver();
    let shelf = ReplayShelf::in_data_dir(folder.path());
    std::fs::create_dir_all(&shelf.starred).unwrap();
    let path = shelf.starred.join("Gift.GLOAM");
    std::fs::write(&path, MATCH).unwrap();
    std::fs::write(shelf.starred.join("notes.gloam"), "a shopping list, and no replay").unwrap();
    driver.replays = Some(shelf.page(0));
    assert!(driver.settle().sees("it is not a Gloamrun replay"));
    assert_eq!(driver.click("Gift.GLOAM").command, Some(MenuCommand::Watch(path)));
}

#[test]
fn every_file_of_a_large_shelf_is_on_some_page() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = ReplayShelf::in_data_dir(folder.path());
    std::fs::create_dir_all(&shelf.starred).unwrap();
    for number in 0..230 {
        std::fs::write(shelf.starred.join(format!("{number}.gloam")), "").unwrap();
    }
    let mut driver = driver();
    let mut paths = std::collections::BTreeSet::new();
    driver.command = Some(MenuCommand::ReplayPage(0));
    while let Some(MenuCommand::ReplayPage(index)) = driver.command.take() {
        let page = driver.replays.insert(shelf.page(index));
        paths.extend(page.replays.iter().map(|replay| replay.path.clone()));
        assert!(driver.settle().sees(&format!("Page {} of 5", index + 1)));
        driver.click("Older");
    }
    assert_eq!(paths.len(), 230);
}
