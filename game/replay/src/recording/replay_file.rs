//! A replay's file while it is being written, and its name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use time::OffsetDateTime;

use super::files::create_unique;
use crate::format::Heading;

const MAX_NAME_CHARS: usize = 24;

/// The file is created together with its first bytes, so that no replay on disk is ever empty.
pub(super) struct ReplayFile {
    stem: String,
    created: Option<(PathBuf, File)>,
}

impl ReplayFile {
    pub fn new(stem: String) -> Self {
        Self { stem, created: None }
    }

    /// The name is like `20261229-214005-robots-Ash`, with the time in UTC. It needs no quoting in
    /// any shell, and is valid on any file system.
    pub fn named_after(heading: &Heading) -> Self {
        let time = OffsetDateTime::from_unix_timestamp(heading.recorded_at_unix_s.cast_signed())
            .unwrap_or(OffsetDateTime::UNIX_EPOCH);
        let (year, month, day) = time.to_calendar_date();
        let month = u8::from(month);
        let (hour, minute, second) = time.to_hms();
        let plain_name: String = heading
            .player
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(MAX_NAME_CHARS)
            .collect();
        let name = if plain_name.is_empty() { "player" } else { &plain_name };
        let mode = &heading.mode;
        Self::new(format!("{year}{month:02}{day:02}-{hour:02}{minute:02}{second:02}-{mode}-{name}"))
    }

    /// Appends `bytes`, and returns the file's path. If the first bytes cannot be written, no file
    /// is left in `folder`.
    pub fn append(&mut self, folder: &Path, bytes: &[u8]) -> io::Result<&Path> {
        match &mut self.created {
            Some((path, file)) => {
                file.write_all(bytes)?;
                Ok(path)
            }
            not_created => {
                let (path, mut file) = create_unique(folder, &self.stem)?;
                if let Err(error) = file.write_all(bytes) {
                    _ = fs::remove_file(&path);
                    return Err(error);
                }
                let (path, _) = not_created.insert((path, file));
                Ok(path)
            }
        }
    }
}
