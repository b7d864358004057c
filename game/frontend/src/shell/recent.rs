//! The servers that the player last joined: a text file of addresses, newest first.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use gloam_quic::ServerAddress;

const MAX_SERVERS: usize = 5;
const MAX_FILE_BYTES: u64 = 16 * 1024;

pub struct RecentServers {
    path: PathBuf,
    pub addresses: Vec<String>,
}

impl RecentServers {
    /// The list is only a convenience, so what cannot be read is left out.
    pub fn load(data_dir: &Path) -> Self {
        let path = data_dir.join("recent_servers.txt");
        let mut bytes = Vec::new();
        _ = File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let addresses = lines.filter(|line| line.parse::<ServerAddress>().is_ok());
        Self { path, addresses: addresses.take(MAX_SERVERS).map(str::to_owned).collect() }
    }

    pub fn note(&mut self, address: &str) {
        if self.addresses.first().is_some_and(|newest| newest == address) {
            return;
        }
        self.addresses.retain(|known| known != address);
        self.addresses.insert(0, address.to_owned());
        self.addresses.truncate(MAX_SERVERS);
        if let Err(error) = fs::write(&self.path, self.addresses.join("\n") + "\n") {
            tracing::warn!("cannot save {}: {error}", self.path.display());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_file_loads_and_keeps_the_newest_first() {
        let dir = tempfile::tempdir().unwrap();
        let edited = "\u{feff}localhost:7000\r\n\r\n  [::1]:7733 \r\nnot an address\r\n";
        fs::write(dir.path().join("recent_servers.txt"), edited).unwrap();
        let mut recent = RecentServers::load(dir.path());
        assert_eq!(recent.addresses, ["localhost:7000", "[::1]:7733"]);
        recent.note("[::1]:7733");
        assert_eq!(RecentServers::load(dir.path()).addresses, ["[::1]:7733", "localhost:7000"]);
    }
}
