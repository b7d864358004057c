//! `settings.toml` in the data folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::mem;
use std::path::{Path, PathBuf};

use gloam_rules::toml_limits::{self, MAX_SETTINGS_TABLES};

use super::PlayerSettings;
use super::merge::merge;
use super::shared_file::{self, BackgroundWrite};

const FORMAT: i64 = 1;
const MAX_BYTES: u64 = 64 * 1024;
const MAX_KEPT_ASIDE: u32 = 100;

/// The settings file. It saves only what this window has changed, so that another window's changes
/// are kept. Dropping it waits until everything is saved.
pub struct SettingsFile {
    path: PathBuf,
    /// This window's settings, as of its last write.
    saved: PlayerSettings,
    latest: PlayerSettings,
    writing: BackgroundWrite,
}

impl SettingsFile {
    /// Reads the settings. A file that cannot be used is renamed, and the returned message tells
    /// the player so.
    pub fn open(data_dir: &Path) -> (Self, Option<String>) {
        let path = data_dir.join("settings.toml");
        let (saved, message) = match read(&path) {
            Ok(saved) => (saved, None),
            Err(_) => {
                // Another window may be moving the same file, or replacing it.
                let _lock = shared_file::lock_folder_of(&path);
                match read_or_keep_aside(&path) {
                    Ok(saved) => (saved, None),
                    Err(Damaged { message, .. }) => (
                        PlayerSettings::default(),
                        Some(format!("{message} The usual ones apply.")),
                    ),
                }
            }
        };
        let writing = BackgroundWrite::default();
        (Self { path, latest: saved.clone(), saved, writing }, message)
    }

    pub fn settings(&self) -> &PlayerSettings {
        &self.latest
    }

    /// Starts saving any change, without blocking. Call it on each frame. An error is a message
    /// about an earlier write.
    pub fn save(&mut self, settings: &PlayerSettings) -> Result<(), String> {
        if self.latest != *settings {
            self.latest = settings.clone();
        }
        if self.writing.is_busy() { Ok(()) } else { self.start_next_write() }
    }

    fn start_next_write(&mut self) -> Result<(), String> {
        let outcome = self.writing.finish();
        if self.latest != self.saved {
            let path = self.path.clone();
            let after = self.latest.clone();
            let before = mem::replace(&mut self.saved, after.clone());
            self.writing.start(move || write_changes(&path, &before, &after));
        }
        outcome
    }
}

impl Drop for SettingsFile {
    fn drop(&mut self) {
        if let Err(message) = self.start_next_write().and(self.writing.finish()) {
            tracing::warn!("{message}");
        }
    }
}

struct Damaged {
    message: String,
    is_in_the_way: bool,
}

fn read_or_keep_aside(path: &Path) -> Result<PlayerSettings, Damaged> {
    read(path).map_err(|cause| {
        let aside = keep_aside(path);
        let fate = match &aside {
            Ok(aside) => format!("The file is kept as {}.", aside.display()),
            Err(error) => {
                format!("{} cannot be moved ({error}), so none are saved.", path.display())
            }
        };
        let message = format!("Your settings could not be read: {cause}. {fate}");
        tracing::warn!("{message}");
        Damaged { message, is_in_the_way: aside.is_err() }
    })
}

fn write_changes(
    path: &Path,
    before: &PlayerSettings,
    after: &PlayerSettings,
) -> Result<(), String> {
    let failed = |error| format!("Cannot save the settings to {}: {error}.", path.display());
    let _lock = shared_file::lock_folder_of(path).map_err(failed)?;
    let (merged, outcome) = match path.exists().then(|| read_or_keep_aside(path)) {
        None => (None, Ok(())),
        Some(Ok(stored)) => (merge(before, after, &stored), Ok(())),
        Some(Err(Damaged { message, is_in_the_way: true })) => return Err(message),
        Some(Err(Damaged { message, .. })) => (None, Err(message)),
    };
    write(path, merged.as_ref().unwrap_or(after)).map_err(failed).and(outcome)
}

fn read(path: &Path) -> Result<PlayerSettings, String> {
    let mut text = String::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(PlayerSettings::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) if bytes as u64 > MAX_BYTES => Err(format!("it is over {MAX_BYTES} bytes long")),
        Ok(_) => parse_settings(&text),
    }
}

pub fn parse_settings(text: &str) -> Result<PlayerSettings, String> {
    let at = |offset: usize, cause: &str| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("line {line}: {cause}")
    };
    toml_limits::check(text, MAX_SETTINGS_TABLES)
        .map_err(|(offset, excess)| at(offset, &excess.to_string()))?;
    let mut table: toml::Table = toml::from_str(text)
        .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
    match table.remove("format").and_then(|format| format.as_integer()) {
        Some(FORMAT) => {}
        Some(other) => {
            return Err(format!("it has format {other}, and this release reads {FORMAT}"));
        }
        None => return Err("it has no format number".to_owned()),
    }
    let settings: PlayerSettings =
        table.try_into().map_err(|error| error.to_string().trim().replace('\n', " "))?;
    settings.check_ranges()?;
    Ok(settings)
}

/// Renames a damaged file, and returns its new path. For a symbolic link, the link stays and its
/// target is renamed.
fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    let path = gloam_system::follow_links(path)?;
    let mut names = (1..=MAX_KEPT_ASIDE).map(|n| path.with_extension(format!("damaged-{n}.toml")));
    let aside = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside)?;
    Ok(aside)
}

fn write(path: &Path, settings: &PlayerSettings) -> io::Result<()> {
    let body = toml::to_string(settings).map_err(io::Error::other)?;
    shared_file::replace(path, &format!("format = {FORMAT}\n{body}"))
}
