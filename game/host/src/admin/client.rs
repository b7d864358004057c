//! The command line's end of the admin channel. Each function connects to the server that runs in
//! `data_dir`, sends a command and waits for the result.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gloam_store::{AuditEntry, BackupReader, CharacterRow, RestoreError, SanctionKind};
use gloam_system::AtomicFile;
use serde::de::DeserializeOwned;

use super::command::{
    CharacterChange, Command, Export, MAX_COMMAND_BYTES, Order, Response, Selector, receive, send,
};
use super::reports::{CharacterSheet, PlayerRow, SanctionRow, StatusReport, describe_character};
use super::{FOLDER, lookup, socket};

/// How long the server may stay silent before a command is given up.
const TIMEOUT: Duration = Duration::from_secs(60);
/// The timeout of a command that copies or rewrites the whole database.
const LONG_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_REPLY_BYTES: u64 = 64 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("no server is running in {0}; start `gloamrun serve`, or give its --data-dir")]
    NoServer(PathBuf),
    #[error("the server in {0} belongs to another user; run this command as that user")]
    NotYours(PathBuf),
    #[error("cannot talk to the server in {0}: {1}")]
    Channel(PathBuf, io::Error),
    #[error("the server in {0} does not answer; it may be suspended or stuck")]
    Silent(PathBuf),
    #[error("the server in {0} stopped before it answered; check whether the command took effect")]
    Stopped(PathBuf),
    #[error("{0}")]
    Refused(String),
    #[error("{0} already exists and was left untouched; name a new file")]
    Exists(PathBuf),
    /// `what` is `backup` or `export`.
    #[error("cannot write the {what} {path}: {cause}")]
    Write { what: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, String),
    #[error(transparent)]
    Backup(#[from] RestoreError),
}

pub fn status(data_dir: &Path) -> Result<StatusReport, AdminError> {
    ask(data_dir, &Command::Status)
}

pub fn players(data_dir: &Path, in_fleet: bool) -> Result<Vec<PlayerRow>, AdminError> {
    ask(data_dir, &Command::Players { in_fleet })
}

/// Returns the server's invite, after replacing it if it `is_new`.
pub fn invite(data_dir: &Path, is_new: bool) -> Result<String, AdminError> {
    ask(data_dir, &Command::Invite { is_new })
}

/// The bans or the mutes that are in force.
pub fn sanctions(data_dir: &Path, kind: SanctionKind) -> Result<Vec<SanctionRow>, AdminError> {
    ask(data_dir, &Command::Sanctions(kind))
}

/// The newest `count` entries of the audit log, oldest first.
pub fn audit_log(data_dir: &Path, count: u32) -> Result<Vec<AuditEntry>, AdminError> {
    ask(data_dir, &Command::Log { count })
}

/// Every stored character, fetched page by page.
pub fn characters(data_dir: &Path) -> Result<Vec<CharacterRow>, AdminError> {
    let mut all: Vec<CharacterRow> = Vec::new();
    loop {
        let first_id = all.last().map_or(i64::MIN, |last| last.id + 1);
        let page: Vec<CharacterRow> = ask(data_dir, &Command::Characters { first_id })?;
        if page.is_empty() {
            return Ok(all);
        }
        all.extend(page);
    }
}

pub fn character(data_dir: &Path, character: Selector) -> Result<CharacterSheet, AdminError> {
    ask(data_dir, &Command::Show { character })
}

/// Exports a character to the new file `file`, and returns a sentence that says so. If `backup` is
/// given, the character is read from that, and no server is needed.
pub fn export(
    data_dir: &Path,
    backup: Option<&Path>,
    character: Selector,
    file: &Path,
) -> Result<String, AdminError> {
    let mut output = OutputFile::create("export", file)?;
    let Export { character, document } = match backup {
        Some(backup) => export_from_backup(backup, &character)?,
        None => ask(data_dir, &Command::Export { character })?,
    };
    let written = output.draft.file().write_all(format!("{document:#}\n").as_bytes());
    output.finish(written)?;
    Ok(format!("saved {character}, as {}", file.display()))
}

fn export_from_backup(backup: &Path, selector: &Selector) -> Result<Export, AdminError> {
    let reader = BackupReader::open(backup)?;
    let all = reader.characters()?;
    let row = lookup::character(selector, &all).map_err(AdminError::Refused)?;
    Ok(Export { character: describe_character(row), document: reader.export(row.id)? })
}

/// Imports the character in an exported file, and returns a sentence that says what was done.
pub fn import(data_dir: &Path, file: &Path, replaces: bool) -> Result<String, AdminError> {
    // The limit leaves room for the JSON of the command that carries the file.
    const MAX_FILE_BYTES: u64 = MAX_COMMAND_BYTES - 1024;
    const BYTE_ORDER_MARK: char = '\u{feff}';
    let unreadable = |cause: String| AdminError::Read(file.to_owned(), cause);
    let text = File::open(file)
        .and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES)))
        .map_err(|error| unreadable(error.to_string()))?;
    if text.len() as u64 == MAX_FILE_BYTES {
        return Err(unreadable("it is larger than 32 MiB".to_owned()));
    }
    let document = serde_json::from_str(text.trim_start_matches(BYTE_ORDER_MARK))
        .map_err(|error| unreadable(format!("it is not JSON: {error}")))?;
    order(data_dir, Order::Import { document, replaces }, |_| ())
}

/// Has the server carry out `order`, and returns a sentence that says what was done. `progress` is
/// called with the fraction that is done.
pub fn order(
    data_dir: &Path,
    order: Order,
    progress: impl FnMut(f32),
) -> Result<String, AdminError> {
    let timeout = match order {
        Order::Prune { .. } | Order::Change { change: CharacterChange::Delete, .. } => LONG_TIMEOUT,
        _ => TIMEOUT,
    };
    ask_with_progress(data_dir, &Command::Order(order), timeout, progress)
}

/// Saves a backup as the new file `file`. `progress` is called with the fraction that is done.
pub fn back_up(data_dir: &Path, file: &Path, progress: impl FnMut(f32)) -> Result<(), AdminError> {
    let mut output = OutputFile::create("backup", file)?;
    let name: String = ask_with_progress(data_dir, &Command::Backup, LONG_TIMEOUT, progress)?;
    let servers_copy = data_dir.join(FOLDER).join(name);
    let copied =
        File::open(&servers_copy).and_then(|mut source| io::copy(&mut source, output.draft.file()));
    // If this fails, the server removes its copy when it next starts.
    let _ = fs::remove_file(servers_copy);
    output.finish(copied.map(drop))?;
    // The backup is good even if the database can no longer store the time of it.
    let _ = ask::<()>(data_dir, &Command::BackedUp);
    Ok(())
}

/// A new file that is written whole or not at all. The command line writes it, because a hardened
/// server can write only in its data folder. It is created before the server is asked, so that a
/// bad path fails at once.
struct OutputFile<'a> {
    /// `backup` or `export`, for errors.
    what: &'static str,
    path: &'a Path,
    draft: AtomicFile,
}

impl<'a> OutputFile<'a> {
    fn create(what: &'static str, path: &'a Path) -> Result<Self, AdminError> {
        if path.exists() {
            return Err(AdminError::Exists(path.to_owned()));
        }
        match AtomicFile::of_new_file(path) {
            Ok(draft) => Ok(Self { what, path, draft }),
            Err(cause) => Err(AdminError::Write { what, path: path.to_owned(), cause }),
        }
    }

    /// Gives the file its name, unless `written`, the result of filling the draft, is an error.
    fn finish(self, written: io::Result<()>) -> Result<(), AdminError> {
        let Self { what, path, draft } = self;
        written.and_then(|()| draft.commit()).map_err(|cause| AdminError::Write {
            what,
            path: path.to_owned(),
            cause,
        })
    }
}

fn ask<T: DeserializeOwned>(data_dir: &Path, command: &Command) -> Result<T, AdminError> {
    ask_with_progress(data_dir, command, TIMEOUT, |_| ())
}

fn ask_with_progress<T: DeserializeOwned>(
    data_dir: &Path,
    command: &Command,
    timeout: Duration,
    mut progress: impl FnMut(f32),
) -> Result<T, AdminError> {
    let failed = |error| channel_error(data_dir, error);
    let mut stream = socket::connect(data_dir, timeout).map_err(failed)?;
    send(&mut stream, command).map_err(failed)?;
    let mut stream = BufReader::new(stream);
    loop {
        match receive(&mut stream, MAX_REPLY_BYTES).map_err(failed)? {
            Response::Progress(fraction) => progress(fraction.clamp(0.0, 1.0)),
            Response::Ok(value) => return Ok(value),
            Response::Err(refusal) => return Err(AdminError::Refused(refusal)),
        }
    }
}

/// Says what a failure of the socket means for the host.
fn channel_error(data_dir: &Path, error: io::Error) -> AdminError {
    let folder = data_dir.to_owned();
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => AdminError::NoServer(folder),
        ErrorKind::PermissionDenied => AdminError::NotYours(folder),
        ErrorKind::WouldBlock | ErrorKind::TimedOut => AdminError::Silent(folder),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => AdminError::Stopped(folder),
        _ => AdminError::Channel(folder, error),
    }
}
