//! Tests of reading, saving and merging the settings file.

use std::fs;

use gloam_engine::{KeyCode, PadButton};

use super::*;
use crate::controls::{InputAction, Slot};

const FORMAT_1: &str = include_str!("format-1.toml");

fn folder_with(contents: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), contents).unwrap();
    folder
}

fn load(contents: &str) -> PlayerSettings {
    let (file, message) = SettingsFile::open(folder_with(contents).path());
    assert_eq!(message, None);
    file.settings().clone()
}

#[test]
fn format_1_opens_and_survives_saving() {
    let settings = load(FORMAT_1);
    assert_eq!((settings.quality, settings.text_scale_pct), (Quality::Low, 120));
    assert_eq!(settings.hubs.all(), []);
    assert_eq!((settings.shake, settings.music_volume_pct, settings.learned.len()), (false, 0, 6));
    assert_eq!(settings.bindings.get(InputAction::Up, Slot::First), Some(KeyCode::KeyI.into()));
    assert_eq!(
        settings.bindings.get(InputAction::Primary, Slot::Pad),
        Some(PadButton::South.into())
    );

    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("not made yet");
    SettingsFile::open(&folder).0.save(&settings).unwrap();
    assert_eq!(SettingsFile::open(&folder).0.settings(), &settings);
}

#[test]
fn a_file_edited_by_hand_works_like_a_clean_one() {
    let edited = format!("\u{feff}{}", FORMAT_1.replace('\n', " \r\n").replace("KeyI", "keyi"));
    assert_eq!(load(&edited), load(FORMAT_1));

    let partial = load("format = 1\nbindings.map = ['KeyW']").bindings;
    assert_eq!(partial.of(InputAction::Map).collect::<Vec<_>>(), [KeyCode::KeyW.into()]);
    assert_eq!(partial.of(InputAction::Up).next(), Some(KeyCode::ArrowUp.into()));
}

#[test]
fn a_damaged_file_is_kept_aside_and_nothing_else_is_touched() {
    let too_long = "#".repeat(70_000);
    let damaged: [(&[u8], &str); 12] = [
        (b"format = 1\nhubs = ['a:b']", "is not a port"),
        (b"format = 1\nhubs = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i']", "room for 8"),
        (b"", "no format number"),
        (b"format = 2", "format 2"),
        (b"format = 1\nvsync = ", "line 2"),
        (b"format = 1\nvsync = 3", "vsync"),
        (b"format = 1\nvolume = 3", "volume"),
        (b"format = 1\ntext_scale_pct = 0", "text_scale_pct must be from 80 to 200"),
        (b"format = 1\nbindings.up = ['Fn']", "\"Fn\" cannot be bound"),
        (b"\xff\x00\xfe", "UTF-8"),
        (b"format = 1\na.a.a.a.a.a.a.a.a = 1", "line 2: keys and brackets may nest at most 8"),
        (too_long.as_bytes(), "65536 bytes"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("identity.key"), "secret").unwrap();
    for (number, (contents, cause)) in (1..).zip(damaged) {
        fs::write(path("settings.toml"), contents).unwrap();
        let (mut file, message) = SettingsFile::open(folder.path());
        let message = message.unwrap();
        let aside = format!("settings.damaged-{number}.toml");
        assert!(message.contains(cause) && message.contains(&aside), "{message}");
        assert_eq!(file.settings(), &PlayerSettings::default());
        file.save(&PlayerSettings { shake: false, ..PlayerSettings::default() }).unwrap();
        assert_eq!(fs::read(path(&aside)).unwrap(), contents);
    }
    assert_eq!(fs::read(path("identity.key")).unwrap(), b"secret");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), damaged.len() + 3);
}

type Change = fn(&mut PlayerSettings);

/// Two windows open the folder, each makes its change, and they close in turn.
fn after_two_windows(contents: &str, changes: [Change; 2]) -> PlayerSettings {
    let folder = folder_with(contents);
    for (mut file, change) in changes.map(|change| (SettingsFile::open(folder.path()).0, change)) {
        let mut settings = file.settings().clone();
        change(&mut settings);
        file.save(&settings).unwrap();
    }
    SettingsFile::open(folder.path()).0.settings().clone()
}

#[test]
fn two_windows_keep_each_other_s_changes() {
    let changes: [Change; 8] = [
        |settings| settings.hubs.add("new.example".parse().unwrap()).unwrap(),
        |settings| settings.hubs.remove(&"old.example".parse().unwrap()),
        |settings| settings.shake = false,
        |settings| settings.music_volume_pct = 10,
        |settings| _ = settings.learned.insert(Lesson::Throw),
        |settings| _ = settings.learned.remove(&Lesson::Move),
        |settings| settings.bindings.bind(InputAction::Map, Slot::First, KeyCode::KeyK.into()),
        |settings| settings.bindings.bind(InputAction::Drop, Slot::First, KeyCode::KeyW.into()),
    ];
    let contents = "format = 1\nlearned = ['move']\nhubs = ['old.example']";
    for pair in changes.iter().flat_map(|&first| changes.map(|second| [first, second])) {
        let mut both = load(contents);
        pair.iter().for_each(|change| change(&mut both));
        assert_eq!(after_two_windows(contents, pair), both);
    }
}

#[test]
fn where_two_windows_disagree_the_later_wins() {
    let stored = after_two_windows(
        "format = 1",
        [
            |settings| {
                settings.text_scale_pct = 90;
                settings.bindings.bind(InputAction::Drop, Slot::Second, KeyCode::KeyK.into());
            },
            |settings| {
                settings.text_scale_pct = 120;
                settings.bindings.bind(InputAction::Map, Slot::Second, KeyCode::KeyK.into());
            },
        ],
    );
    let second_key = |action| stored.bindings.get(action, Slot::Second);
    assert_eq!(stored.text_scale_pct, 120);
    assert_eq!(
        [InputAction::Map, InputAction::Drop].map(second_key),
        [Some(KeyCode::KeyK.into()), None]
    );
}

#[test]
fn a_frame_does_not_wait_for_another_window_and_its_last_change_is_saved() {
    let folder = folder_with("format = 1");
    let mut file = SettingsFile::open(folder.path()).0;
    let lock = shared_file::lock_folder_of(&folder.path().join("settings.toml")).unwrap();
    for music_volume_pct in 0..=50 {
        file.save(&PlayerSettings { music_volume_pct, ..PlayerSettings::default() }).unwrap();
    }
    drop((lock, file));
    assert_eq!(SettingsFile::open(folder.path()).0.settings().music_volume_pct, 50);
}

#[test]
fn a_file_damaged_while_the_game_runs_is_kept_aside_too() {
    let folder = folder_with(FORMAT_1);
    let mut file = SettingsFile::open(folder.path()).0;
    fs::write(folder.path().join("settings.toml"), "format = 2").unwrap();
    let changed = PlayerSettings { shake: true, ..file.settings().clone() };
    file.save(&changed).unwrap();
    drop(file);
    assert_eq!(fs::read(folder.path().join("settings.damaged-1.toml")).unwrap(), b"format = 2");
    assert_eq!(SettingsFile::open(folder.path()).0.settings(), &changed);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_settings_survives_a_change_and_damage() {
    for contents in [FORMAT_1, "damaged"] {
        let dotfiles = folder_with(contents);
        let data_dir = tempfile::tempdir().unwrap();
        let link = data_dir.path().join("settings.toml");
        std::os::unix::fs::symlink(dotfiles.path().join("settings.toml"), &link).unwrap();
        let (mut file, _) = SettingsFile::open(data_dir.path());
        let changed = PlayerSettings { music_volume_pct: 35, ..file.settings().clone() };
        file.save(&changed).unwrap();
        drop(file);
        assert!(link.is_symlink());
        assert_eq!(SettingsFile::open(dotfiles.path()).0.settings(), &changed);
    }
}
