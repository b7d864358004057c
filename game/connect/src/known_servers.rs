//! The file of servers that a player has met, for trust on first use.
//!
//! Each line is `host:port fingerprint`, or `host:port ca` for a server that a certificate
//! authority vouched for. The last line about a server counts. The file only grows, by one whole
//! line at a time, so two running games can share it and a player's comments survive.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gloam_quic::{Proof, ProofStore, ServerTrust};
use gloam_system::{create_private_folder_of, private_options};

use crate::private_files::read_text;
use crate::server_address::ServerAddress;
use crate::trust_error::TrustError;

const FILE_NAME: &str = "known_servers";
/// This is room for about 100,000 servers.
const MAX_FILE_BYTES: u64 = 10 * 1024 * 1024;

/// Returns trust that expects the fingerprint in `address`, or else the proof that the file in
/// `data_dir` remembers. The proof that the server then gives is added to the file.
pub fn load_trust(address: &ServerAddress, data_dir: &Path) -> Result<ServerTrust, TrustError> {
    // Behind a NAT many servers have the same `host:port`, and only the fingerprint names this one.
    if address.hub.is_some() {
        return Ok(address.trust());
    }
    Ok(address.trust().with_store(KnownServer::load(address, data_dir)?))
}

/// Returns the proof that the file's `text` gives for a server. An error is the number of a damaged
/// line, counted from 1.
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
    let proof_without_comment = rest.split('#').next()?.trim();
    Some((address.parse().ok()?, proof_without_comment.parse().ok()?))
}

/// One server's entry in the file.
#[derive(Debug)]
pub(crate) struct KnownServer {
    path: PathBuf,
    server_name: String,
    /// What the file held for the server when it was loaded.
    proof: Option<Proof>,
}

impl KnownServer {
    pub fn load(address: &ServerAddress, data_dir: &Path) -> Result<Self, TrustError> {
        let path = data_dir.join(FILE_NAME);
        let server_name = address.name();
        let text = read_text(&path, MAX_FILE_BYTES).map_err(TrustError::file(&path))?;
        match search(&text.unwrap_or_default(), &server_name) {
            Ok(proof) => Ok(Self { path, server_name, proof }),
            Err(line) => Err(TrustError::DamagedLine { path, line }),
        }
    }

    fn append(&self, proof: Proof) -> io::Result<()> {
        create_private_folder_of(&self.path)?;
        let mut file = private_options().create(true).append(true).open(&self.path)?;
        // An editor may have saved the last line without a line break.
        let lacks_line_break = fs::read(&self.path)?.last().is_some_and(|last| *last != b'\n');
        let line_break = if lacks_line_break { "\n" } else { "" };
        file.write_all(format!("{line_break}{} {proof}\n", self.server_name).as_bytes())
    }
}

impl ProofStore for KnownServer {
    fn remembered(&self) -> Option<Proof> {
        self.proof
    }

    fn remember(&self, proof: Proof) {
        match self.append(proof).map_err(TrustError::file(&self.path)) {
            Ok(()) => tracing::info!("remembered {} as {proof}", self.server_name),
            Err(error) => tracing::warn!("cannot remember this server: {error}"),
        }
    }

    fn location(&self) -> String {
        self.path.display().to_string()
    }
}
