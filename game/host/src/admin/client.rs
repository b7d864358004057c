//! The admin channel, from the side of the command line.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gloam_system::AtomicFile;
use serde::de::DeserializeOwned;

use super::command::{CharacterChange, Command, Export, Response};
use super::handler::export_of;
use super::{
    BanKind, BanRow, CharacterSheet, FOLDER, MAX_COMMAND_BYTES, Order, PlayerRow, StatusReport,
    Whom, receive, send, socket,
};
use gloam_store::acts::ActRow;
use gloam_store::characters::CharacterRow;
use gloam_store::{RestoreError, read_backup};

const TIMEOUT: Duration = Duration::from_secs(60);
/// For a command that copies or rewrites the whole database.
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
    #[error("cannot write the {0} {1}: {2}")]
    Write(&'static str, PathBuf, io::Error),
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

pub fn bans(data_dir: &Path, kind: BanKind) -> Result<Vec<BanRow>, AdminError> {
    ask(data_dir, &Command::Bans(kind))
}

pub fn log(data_dir: &Path, count: u32) -> Result<Vec<ActRow>, AdminError> {
    ask(data_dir, &Command::Log { count })
}

pub fn characters(data_dir: &Path) -> Result<Vec<CharacterRow>, AdminError> {
    let mut all: Vec<CharacterRow> = Vec::new();
    loop {
        let first_id = all.last().map_or(i64::MIN, |last| last.id + 1);
        match ask::<Vec<_>>(data_dir, &Command::Characters { first_id })? {
            page if page.is_empty() => return Ok(all),
            page => all.extend(page),
        }
    }
}

pub fn character(data_dir: &Path, character: Whom) -> Result<CharacterSheet, AdminError> {
    ask(data_dir, &Command::Show { character })
}

/// Says what was done. From a backup, it needs no server.
pub fn export(
    data_dir: &Path,
    backup: Option<&Path>,
    character: Whom,
    file: &Path,
) -> Result<String, AdminError> {
    let mut saved = String::new();
    write_new("export", file, |draft| {
        let Export { character, document } = match backup {
            Some(backup) => read_backup(backup, async |db| export_of(db, &character).await)?
                .map_err(AdminError::Refused)?,
            None => ask(data_dir, &Command::Export { character })?,
        };
        saved = format!("saved {character}, as {}", file.display());
        Ok(draft.write_all(format!("{document:#}\n").as_bytes()))
    })?;
    Ok(saved)
}

pub fn import(data_dir: &Path, file: &Path, replaces: bool) -> Result<String, AdminError> {
    let mut text = String::new();
    let most_bytes = MAX_COMMAND_BYTES - 1024;
    let unreadable = |cause: String| AdminError::Read(file.to_owned(), cause);
    let read = File::open(file).and_then(|it| it.take(most_bytes).read_to_string(&mut text));
    if read.map_err(|error| unreadable(error.to_string()))? as u64 == most_bytes {
        return Err(unreadable("it is larger than 32 MiB".to_owned()));
    }
    let document = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    let document = document.map_err(|error| unreadable(format!("it is not JSON: {error}")))?;
    order(data_dir, Order::Import { document, replaces }, |_| ())
}

/// Says what was done. `progress` is told the share of it that is.
pub fn order(
    data_dir: &Path,
    order: Order,
    progress: impl FnMut(f32),
) -> Result<String, AdminError> {
    let timeout = match order {
        Order::Prune { .. } | Order::Change { change: CharacterChange::Delete, .. } => LONG_TIMEOUT,
        _ => TIMEOUT,
    };
    ask_patiently(data_dir, &Command::Order(order), timeout, progress)
}

pub fn back_up(data_dir: &Path, file: &Path, progress: impl FnMut(f32)) -> Result<(), AdminError> {
    write_new("backup", file, |draft| {
        let name: String = ask_patiently(data_dir, &Command::Backup, LONG_TIMEOUT, progress)?;
        let made = data_dir.join(FOLDER).join(name);
        let copied = File::open(&made).and_then(|mut made| io::copy(&mut made, draft));
        // Otherwise the server removes it when it next starts.
        let _ = fs::remove_file(made);
        Ok(copied.map(drop))
    })?;
    // The backup is good even if the database can no longer note that.
    let _ = ask::<()>(data_dir, &Command::BackedUp);
    Ok(())
}

/// Writes `file` whole or not at all. The caller writes it, since a hardened server can write
/// only in its own folder.
fn write_new(
    what: &'static str,
    file: &Path,
    fill: impl FnOnce(&mut File) -> Result<io::Result<()>, AdminError>,
) -> Result<(), AdminError> {
    if file.exists() {
        return Err(AdminError::Exists(file.to_owned()));
    }
    let cannot_write = |error| AdminError::Write(what, file.to_owned(), error);
    let mut draft = AtomicFile::of_new_file(file).map_err(cannot_write)?;
    fill(draft.file())?.and_then(|()| draft.commit()).map_err(cannot_write)
}

fn ask<T: DeserializeOwned>(data_dir: &Path, command: &Command) -> Result<T, AdminError> {
    ask_patiently(data_dir, command, TIMEOUT, |_| ())
}

fn ask_patiently<T: DeserializeOwned>(
    data_dir: &Path,
    command: &Command,
    timeout: Duration,
    mut progress: impl FnMut(f32),
) -> Result<T, AdminError> {
    let mut exchange = || -> io::Result<_> {
        let mut stream = socket::connect(data_dir, timeout)?;
        send(&mut stream, command)?;
        let mut stream = BufReader::new(stream);
        loop {
            match receive(&mut stream, MAX_REPLY_BYTES)? {
                Response::Progress(share) => progress(share.clamp(0.0, 1.0)),
                Response::Ok(value) => return Ok(Ok(value)),
                Response::Err(refusal) => return Ok(Err(refusal)),
            }
        }
    };
    let folder = data_dir.to_owned();
    let reply = exchange().map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => AdminError::NoServer(folder),
        ErrorKind::PermissionDenied => AdminError::NotYours(folder),
        ErrorKind::WouldBlock | ErrorKind::TimedOut => AdminError::Silent(folder),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => AdminError::Stopped(folder),
        _ => AdminError::Channel(folder, error),
    });
    reply?.map_err(AdminError::Refused)
}
