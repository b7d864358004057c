//! `settings.toml` in the data folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Settings;

const FORMAT: i64 = 1;
const MAX_BYTES: u64 = 64 * 1024;
const MAX_KEPT_ASIDE: u32 = 100;

pub struct SettingsFile {
    /// None if a file that could not be read is still in the way.
    path: Option<PathBuf>,
    saved: Settings,
}

impl SettingsFile {
    /// A file that cannot be used is renamed, and the message for the player says so.
    pub fn open(data_dir: &Path) -> (Self, Option<String>) {
        let path = data_dir.join("settings.toml");
        let cause = match read(&path) {
            Ok(saved) => return (Self { path: Some(path), saved }, None),
            Err(cause) => cause,
        };
        let (fate, path) = match keep_aside(&path) {
            Ok(aside) => (format!("The file is kept as {}.", aside.display()), Some(path)),
            Err(error) => {
                (format!("{} cannot be moved ({error}), so none are saved.", path.display()), None)
            }
        };
        let message =
            format!("Your settings could not be read: {cause}. The usual ones apply. {fate}");
        tracing::warn!("{message}");
        (Self { path, saved: Settings::default() }, Some(message))
    }

    pub fn settings(&self) -> &Settings {
        &self.saved
    }

    /// Writes them if they have changed. An error is a message for the player.
    pub fn save(&mut self, settings: &Settings) -> Result<(), String> {
        let Some(path) = self.path.as_ref().filter(|_| *settings != self.saved) else {
            return Ok(());
        };
        self.saved = settings.clone();
        write(path, settings)
            .map_err(|error| format!("Cannot save the settings to {}: {error}.", path.display()))
    }
}

fn read(path: &Path) -> Result<Settings, String> {
    let mut text = String::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Settings::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) if bytes as u64 > MAX_BYTES => Err(format!("it is over {MAX_BYTES} bytes long")),
        Ok(_) => parse_settings(&text),
    }
}

pub fn parse_settings(text: &str) -> Result<Settings, String> {
    let mut table: toml::Table = toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        format!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
    })?;
    match table.remove("format").and_then(|format| format.as_integer()) {
        Some(FORMAT) => {}
        Some(other) => {
            return Err(format!("it has format {other}, and this release reads {FORMAT}"));
        }
        None => return Err("it has no format number".to_owned()),
    }
    let settings: Settings =
        table.try_into().map_err(|error| error.to_string().trim().replace('\n', " "))?;
    settings.check_ranges()?;
    Ok(settings)
}

fn keep_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=MAX_KEPT_ASIDE).map(|n| path.with_extension(format!("damaged-{n}.toml")));
    let aside = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside)?;
    Ok(aside)
}

/// The old file stays whole until the new one is.
fn write(path: &Path, settings: &Settings) -> io::Result<()> {
    let body = toml::to_string(settings).map_err(io::Error::other)?;
    let draft = path.with_extension("toml.new");
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&draft, format!("format = {FORMAT}\n{body}"))?;
    fs::rename(draft, path)
}
