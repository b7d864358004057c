use std::fs;

use gloam_engine::{KeyCode, PadButton};

use super::*;
use crate::controls::{Action, Slot};

const FORMAT_1: &str = include_str!("format-1.toml");

fn folder_with(contents: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), contents).unwrap();
    folder
}

fn load(contents: &str) -> Settings {
    let (file, message) = SettingsFile::open(folder_with(contents).path());
    assert_eq!(message, None);
    file.settings().clone()
}

#[test]
fn format_1_opens_and_survives_saving() {
    let settings = load(FORMAT_1);
    assert_eq!((settings.quality, settings.text_scale_pct), (Quality::Low, 120));
    assert_eq!((settings.shake, settings.music_volume_pct, settings.learned.len()), (false, 0, 6));
    assert_eq!(settings.bindings.get(Action::Up, Slot::First), Some(KeyCode::KeyI.into()));
    assert_eq!(settings.bindings.get(Action::Primary, Slot::Pad), Some(PadButton::South.into()));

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
    assert_eq!(partial.of(Action::Map).collect::<Vec<_>>(), [KeyCode::KeyW.into()]);
    assert_eq!(partial.of(Action::Up).next(), Some(KeyCode::ArrowUp.into()));
}

#[test]
fn a_damaged_file_is_kept_aside_and_nothing_else_is_touched() {
    let too_long = "#".repeat(70_000);
    let damaged: [(&[u8], &str); 9] = [
        (b"", "no format number"),
        (b"format = 2", "format 2"),
        (b"format = 1\nvsync = ", "line 2"),
        (b"format = 1\nvsync = 3", "vsync"),
        (b"format = 1\nvolume = 3", "volume"),
        (b"format = 1\ntext_scale_pct = 0", "text_scale_pct must be from 80 to 130"),
        (b"format = 1\nbindings.up = ['Escape']", "\"Escape\" cannot be bound"),
        (b"\xff\x00\xfe", "UTF-8"),
        (too_long.as_bytes(), "65536 bytes"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("identity.key"), "secret").unwrap();
    for (number, (contents, cause)) in (1..).zip(damaged) {
        fs::write(path("settings.toml"), contents).unwrap();
        let (mut file, message) = SettingsFile::open(folder.path());
        let (message, aside) = (message.unwrap(), format!("settings.damaged-{number}.toml"));
        assert!(message.contains(cause) && message.contains(&aside), "{message}");
        assert_eq!(file.settings(), &Settings::default());
        file.save(&Settings { shake: false, ..Settings::default() }).unwrap();
        assert_eq!(fs::read(path(&aside)).unwrap(), contents);
    }
    assert_eq!(fs::read(path("identity.key")).unwrap(), b"secret");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), damaged.len() + 2);
}
