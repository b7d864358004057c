//! The file of servers seen before: one `host:port fingerprint` a line, and the last one counts.
//!
//! It only grows, by one whole line at a time, so two games can share it and comments survive.

use std::fmt;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use gloam_system::{create_private_folder_of, private_options};

use super::files::read_text;
use super::{Proof, TrustError};
use crate::server_address::ServerAddress;

pub(super) const FILE_NAME: &str = "known_servers";
/// Room for about 100,000 servers.
const MAX_FILE_BYTES: u64 = 10 * 1024 * 1024;
/// Stands in place of a fingerprint for a server that an authority has vouched for.
const BY_NAME: &str = "ca";

pub(super) fn find(path: &Path, server_name: &str) -> Result<Option<Proof>, TrustError> {
    let text = read_text(path, MAX_FILE_BYTES).map_err(TrustError::file(path))?;
    search(&text.unwrap_or_default(), server_name)
        .map_err(|line| TrustError::DamagedLine { path: path.to_owned(), line })
}

/// An error is the number of a damaged line.
pub fn search(text: &str, server_name: &str) -> Result<Option<Proof>, usize> {
    let mut found = None;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        // Skipping a damaged line could turn a known server back into a first use.
        let (address, proof) = parse_line(line).ok_or(index + 1)?;
        if address.name() == server_name {
            found = Some(proof);
        }
    }
    Ok(found)
}

fn parse_line(line: &str) -> Option<(ServerAddress, Proof)> {
    let (address, rest) =
        line.split_once(|letter: char| letter.is_whitespace() || letter == '#')?;
    let proof = match rest.split('#').next()?.trim() {
        word if word.eq_ignore_ascii_case(BY_NAME) => Proof::Name,
        digits => Proof::Key(digits.parse().ok()?),
    };
    Some((address.parse().ok()?, proof))
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(fingerprint) => fingerprint.fmt(formatter),
            Self::Name => formatter.write_str(BY_NAME),
        }
    }
}

pub(super) fn append(path: &Path, server_name: &str, proof: Proof) -> Result<(), TrustError> {
    let write = || -> io::Result<()> {
        create_private_folder_of(path)?;
        let mut file = private_options().create(true).append(true).open(path)?;
        // An editor may have left the last line unended.
        let unended = fs::read(path)?.last().is_some_and(|last| *last != b'\n');
        let line = format!("{}{server_name} {proof}\n", if unended { "\n" } else { "" });
        file.write_all(line.as_bytes())
    };
    write().map_err(TrustError::file(path))
}
