//! Reads the config file, and says where and how it is wrong.
//!
//! An error never quotes a line of the file, since the line may hold a password.

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gloam_rules::toml_limits::{self, MAX_SETTINGS_TABLES};
use gloam_rules::{Tuning, TuningError};
use gloam_store::DatabaseUrl;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{Settings, SettingsError, Text};

const MAX_FILE_BYTES: u64 = 1024 * 1024;
/// A known name is suggested for a mistyped one above this Jaro-Winkler similarity, from 0 to 1.
const SUGGESTION_SIMILARITY: f64 = 0.8;

impl Settings {
    /// Reads a config file. Relative paths in it are taken to start from the file's folder.
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let mut settings = Self::parse(path, &read(path)?)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for named_path in settings.values_mut().into_iter().flat_map(paths_in) {
            *named_path = folder.join(&named_path);
        }
        Ok(settings)
    }

    /// Parses the text of a config file, with no I/O. `path` only names the file in errors.
    pub fn parse(path: &Path, text: &str) -> Result<Self, SettingsError> {
        let written = parse_table(path, text)?;

        // Each biome has different defaults, which serde cannot supply. So the built-in tuning is
        // written as TOML, and fills in whatever the file leaves out.
        let built_in = BTreeMap::from([("tuning", Tuning::default())]);
        let built_in = toml::to_string(&built_in).expect("tuning is tables of text and numbers");
        let built_in = DeTable::parse(&built_in).expect("toml reads what it writes");
        let mut completed = written.clone();
        fill_gaps(completed.get_mut(), built_in.into_inner());

        let settings = Self::deserialize(Deserializer::from(completed))
            .map_err(|error| explain(path, text, &error, is_top_level_key))?;
        if let Err(error) = settings.tuning.validate() {
            let tunable = match &error {
                TuningError::OutOfRange { name, .. } => name.rsplit(' ').next().unwrap_or_default(),
                _ => "",
            };
            let offset = offset_of(written.get_ref(), &format!("tuning.{tunable}"));
            return Err(error_at(path, text, offset, error.to_string()));
        }
        Ok(settings)
    }
}

/// Reads a config file that has no tuning, such as a hub's.
pub(crate) fn load_plain<T: DeserializeOwned>(path: &Path) -> Result<T, SettingsError> {
    let text = read(path)?;
    let settings = T::deserialize(Deserializer::from(parse_table(path, &text)?));
    settings.map_err(|error| explain(path, &text, &error, is_top_level_key_of::<T>))
}

fn parse_table<'a>(path: &Path, text: &'a str) -> Result<Spanned<DeTable<'a>>, SettingsError> {
    toml_limits::check(text, MAX_SETTINGS_TABLES)
        .map_err(|(offset, excess)| error_at(path, text, offset, excess.to_string()))?;
    DeTable::parse(text).map_err(|error| {
        error_at(path, text, start_of(&error), format!("this is not TOML: {}", error.message()))
    })
}

fn explain(
    path: &Path,
    text: &str,
    error: &toml::de::Error,
    is_top_level_key: fn(&str) -> bool,
) -> SettingsError {
    error_at(path, text, start_of(error), with_advice(error.message(), is_top_level_key))
}

fn start_of(error: &toml::de::Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

fn error_at(path: &Path, text: &str, offset: usize, problem: String) -> SettingsError {
    SettingsError::Line { path: path.to_owned(), line: line_at(text.as_bytes(), offset), problem }
}

/// Reads a text file that the settings come from or name, of a limited size.
pub(crate) fn read(path: &Path) -> Result<String, SettingsError> {
    let unreadable = |cause: String| SettingsError::Unreadable { path: path.to_owned(), cause };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(unreadable("it is larger than 1 MiB".to_owned()));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        unreadable(format!("line {line} is not UTF-8; save the file in that encoding"))
    })
}

/// Returns the paths in one setting's value. They are found by the value's type, so a new setting
/// that holds a path needs no change here.
fn paths_in(value: &mut dyn Any) -> &mut [PathBuf] {
    if value.is::<Option<PathBuf>>() {
        return value.downcast_mut().map(Option::as_mut_slice).unwrap_or_default();
    }
    if value.is::<Vec<PathBuf>>() {
        return value.downcast_mut().map(Vec::<PathBuf>::as_mut_slice).unwrap_or_default();
    }
    match value.downcast_mut() {
        Some(Some(Text(DatabaseUrl::Sqlite(path)))) => std::slice::from_mut(path),
        _ => &mut [],
    }
}

/// Adds each key of `defaults` that `table` lacks, at any depth.
fn fill_gaps<'a>(table: &mut DeTable<'a>, defaults: DeTable<'a>) {
    for (key, default) in defaults {
        let Some(value) = table.get_mut(&key).map(Spanned::get_mut) else {
            table.insert(key, default);
            continue;
        };
        if let DeValue::Table(inner) = value
            && let DeValue::Table(inner_defaults) = default.into_inner()
        {
            fill_gaps(inner, inner_defaults);
        }
    }
}

/// Returns the offset of a dotted key in the file. If the file lacks the key, returns the offset of
/// the innermost table on the way to it.
fn offset_of(table: &DeTable<'_>, dotted_key: &str) -> usize {
    let (first, rest) = dotted_key.split_once('.').unwrap_or((dotted_key, ""));
    let Some((key, value)) = table.get_key_value(first) else { return 0 };
    let inner_offset = value.get_ref().as_table().map_or(0, |inner| offset_of(inner, rest));
    inner_offset.max(key.span().start)
}

/// Returns the number, from 1, of the line that holds the byte at `offset`.
fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Rewrites serde's error for an unknown name, which lists every known one, to suggest the name that
/// was probably meant. Other errors are returned as they are.
fn with_advice(message: &str, is_top_level_key: fn(&str) -> bool) -> String {
    let Some(UnknownName { typed, known }) = UnknownName::in_error(message) else {
        return message.to_owned();
    };
    let normalised = typed.to_lowercase().replace(['-', ' '], "_");
    let similarity = |name: &str| strsim::jaro_winkler(&normalised, name);
    let nearest = known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    let advice = if is_top_level_key(typed) {
        "move it above the first [table]".to_owned()
    } else if let Some(name) = nearest.filter(|name| similarity(name) > SUGGESTION_SIMILARITY) {
        format!("did you mean {name:?}?")
    } else {
        format!("choose from {}", known.join(", "))
    };
    format!("{typed:?} is not known here; {advice}")
}

struct UnknownName<'a> {
    typed: &'a str,
    known: Vec<&'a str>,
}

impl<'a> UnknownName<'a> {
    /// Parses serde's "unknown field `typed`, expected one of `a`, `b`", or the same for a variant.
    fn in_error(message: &'a str) -> Option<Self> {
        let (before, list) = message.strip_prefix("unknown ")?.rsplit_once("`, expected ")?;
        let (_, typed) = before.split_once('`')?;
        Some(Self { typed, known: list.split('`').skip(1).step_by(2).collect() })
    }
}

/// Whether a server's config file may have `key` before its first table.
pub(super) fn is_top_level_key(key: &str) -> bool {
    is_top_level_key_of::<Settings>(key)
}

/// serde lists the keys that it accepts only in the error for one that it does not.
fn is_top_level_key_of<T: DeserializeOwned>(key: &str) -> bool {
    let Err(error) = toml::from_str::<T>("no_such_key = 0") else { return false };
    UnknownName::in_error(error.message()).is_some_and(|unknown| unknown.known.contains(&key))
}
