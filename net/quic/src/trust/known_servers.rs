//! The file of servers seen before: one `host:port fingerprint` a line, and the last one counts.
//!
//! It only grows, by one whole line at a time, so two games can share it and comments survive.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use super::credentials::{create_private_folder, read_text};
use super::{Fingerprint, TrustError};
use crate::address::ServerAddress;

pub(super) const FILE_NAME: &str = "known_servers";
/// Room for about 100,000 servers.
const MAX_FILE_BYTES: u64 = 10 * 1024 * 1024;

pub(super) fn find(path: &Path, server_name: &str) -> Result<Option<Fingerprint>, TrustError> {
    let text = read_text(path, MAX_FILE_BYTES)?.unwrap_or_default();
    let mut found = None;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        // Skipping a damaged line could turn a known server back into a first use.
        let (address, fingerprint) = parse_line(line)
            .ok_or_else(|| TrustError::DamagedLine { path: path.to_owned(), line: index + 1 })?;
        if address.name() == server_name {
            found = Some(fingerprint);
        }
    }
    Ok(found)
}

fn parse_line(line: &str) -> Option<(ServerAddress, Fingerprint)> {
    let (address, rest) =
        line.split_once(|letter: char| letter.is_whitespace() || letter == '#')?;
    Some((address.parse().ok()?, rest.split('#').next()?.parse().ok()?))
}

pub(super) fn append(path: &Path, server_name: &str, key: Fingerprint) -> Result<(), TrustError> {
    let write = || -> io::Result<()> {
        create_private_folder(path)?;
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        // An editor may have left the last line unended.
        let unended = fs::read(path)?.last().is_some_and(|last| *last != b'\n');
        let line = format!("{}{server_name} {key}\n", if unended { "\n" } else { "" });
        file.write_all(line.as_bytes())
    };
    write().map_err(TrustError::file(path))
}
