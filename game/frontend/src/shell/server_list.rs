//! The servers that the player last joined, and their favourites: text files of addresses, newest
//! first.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gloam_connect::ServerAddress;

use crate::settings::shared_file::{self, BackgroundWrite};

const MAX_RECENT: usize = 5;
const MAX_FAVOURITES: usize = 32;
const MAX_FILE_BYTES: u64 = 16 * 1024;

pub struct ServerList {
    path: PathBuf,
    longest: usize,
    pub addresses: Vec<String>,
    writing: BackgroundWrite,
}

impl ServerList {
    pub fn recent(data_dir: &Path) -> Self {
        Self::load(data_dir.join("recent_servers.txt"), MAX_RECENT)
    }

    pub fn favourites(data_dir: &Path) -> Self {
        Self::load(data_dir.join("favourite_servers.txt"), MAX_FAVOURITES)
    }

    fn load(path: PathBuf, longest: usize) -> Self {
        Self { addresses: read(&path, longest), path, longest, writing: BackgroundWrite::default() }
    }

    /// Moves an address to the top of the list, without blocking. Call it on each frame while
    /// connected.
    pub fn note(&mut self, address: &str) {
        if self.addresses.first().is_none_or(|newest| newest != address) {
            self.set(address, true);
        }
    }

    /// Adds the address or removes it. Returns false if the list is too full to add it.
    pub fn toggle(&mut self, address: &str) -> bool {
        let is_new = !self.addresses.iter().any(|known| known == address);
        let fits = !is_new || self.addresses.len() < self.longest;
        if fits {
            self.set(address, is_new);
        }
        fits
    }

    /// Puts an address first, or removes it. A new invite to a game replaces the old one. While a
    /// write is running, this does nothing.
    fn set(&mut self, address: &str, is_listed: bool) {
        if self.writing.is_busy() {
            return;
        }
        let path = self.path.clone();
        let address = address.to_owned();
        let longest = self.longest;
        let change = move |addresses: &mut Vec<String>| {
            addresses.retain(|known| without_secret(known) != without_secret(&address));
            addresses.splice(..0, is_listed.then(|| address.clone()));
            addresses.truncate(longest);
        };
        change(&mut self.addresses);
        self.writing.start(move || {
            let written = shared_file::lock_folder_of(&path).and_then(|_lock| {
                let mut stored = read(&path, longest);
                change(&mut stored);
                shared_file::replace_privately(&path, &(stored.join("\n") + "\n"))
            });
            if let Err(error) = written {
                tracing::warn!("cannot save {}: {error}", path.display());
            }
            Ok(())
        });
    }
}

fn without_secret(address: &str) -> &str {
    address.split_once('+').map_or(address, |(address, _)| address)
}

/// The list is only a convenience, so what cannot be read is left out.
fn read(path: &Path, longest: usize) -> Vec<String> {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let addresses = lines.filter(|line| line.parse::<ServerAddress>().is_ok());
    addresses.take(longest).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_edited_file_loads_and_keeps_the_newest_first() {
        let dir = tempfile::tempdir().unwrap();
        let edited = "\u{feff}localhost:7000\r\n\r\n  [::1]:7733 \r\nnot an address\r\n";
        fs::write(dir.path().join("recent_servers.txt"), edited).unwrap();
        let mut recent = ServerList::recent(dir.path());
        assert_eq!(recent.addresses, ["localhost:7000", "[::1]:7733"]);
        recent.note("[::1]:7733");
        drop(recent);
        assert_eq!(ServerList::recent(dir.path()).addresses, ["[::1]:7733", "localhost:7000"]);
    }

    #[cfg(unix)]
    #[test]
    fn an_invite_replaces_the_last_one_and_only_this_user_can_read_it() {
        use std::os::unix::fs::PermissionsExt;

        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("recent_servers.txt");
        let invite = |digit: &str| format!("a:1#{}@hub:1+{}", "0".repeat(64), digit.repeat(32));
        fs::write(&path, invite("1")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        ServerList::recent(dir.path()).note(&invite("2"));
        assert_eq!(ServerList::recent(dir.path()).addresses, [invite("2")]);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0);
    }

    #[test]
    fn a_favourite_is_kept_until_it_is_toggled_again() {
        let dir = tempfile::tempdir().unwrap();
        for address in ["a:1", "b:1", "a:1"] {
            assert!(ServerList::favourites(dir.path()).toggle(address));
        }
        assert_eq!(ServerList::favourites(dir.path()).addresses, ["b:1"]);
    }

    #[test]
    fn two_windows_keep_each_other_s_servers() {
        let dir = tempfile::tempdir().unwrap();
        let mut windows = ["a:1", "b:1"].map(|server| (ServerList::recent(dir.path()), server));
        windows.iter_mut().for_each(|(recent, server)| recent.note(server));
        drop(windows);
        let mut stored = ServerList::recent(dir.path()).addresses;
        stored.sort();
        assert_eq!(stored, ["a:1", "b:1"]);
    }
}
