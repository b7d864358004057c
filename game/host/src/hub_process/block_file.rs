//! The file in which a hub's owner blocks servers and addresses. A thread watches it for changes.

use std::collections::BTreeSet;
use std::fs;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use gloam_connect::ServerAddress;
use gloam_hub::BlockList;
use gloam_quic::Fingerprint;
use gloam_server::Subject;
use gloam_store::Target;
use gloam_system::create_private_folder;
use ipnet::IpNet;
use parking_lot::Mutex;

use crate::error::HostError;
use crate::settings::{SettingsError, read_settings_file};

const FILE_NAME: &str = "blocked.txt";
const HEADING: &str = "\
# What this hub refuses, one to a line: a server's address as `query --hub` prints it, a
# fingerprint, an IP address or a network. Changes apply within seconds.
";
const CHECK_PERIOD: Duration = Duration::from_secs(1);

/// The thread ends once this has been dropped.
pub(super) struct BlockFile {
    change: Arc<Mutex<Option<BlockList>>>,
}

impl BlockFile {
    /// Creates the file if it is missing, starts the thread, and returns what the file blocks now.
    pub fn watch(data_dir: &Path) -> Result<(Self, BlockList), HostError> {
        let path = data_dir.join(FILE_NAME);
        if !path.exists() {
            let created = create_private_folder(data_dir).and_then(|()| fs::write(&path, HEADING));
            created.map_err(|cause| HostError::CreateFile(path.clone(), cause))?;
        }
        let blocked = load(&path)?;
        let change = Arc::default();
        let watched = Arc::downgrade(&change);
        let first = blocked.clone();
        thread::Builder::new().name("blocks".into()).spawn(move || poll(&path, first, &watched))?;
        Ok((Self { change }, blocked))
    }

    /// Returns the new list, if the file has changed since the last call.
    pub fn take_change(&self) -> Option<BlockList> {
        self.change.lock().take()
    }
}

/// A file that cannot be used is reported once, and leaves the last good list in force.
fn poll(path: &Path, first: BlockList, change: &Weak<Mutex<Option<BlockList>>>) {
    let mut previous = Ok(first);
    loop {
        thread::sleep(CHECK_PERIOD);
        let Some(change) = change.upgrade() else { return };
        let latest = load(path).map_err(|error| error.to_string());
        if latest == previous {
            continue;
        }
        match &latest {
            Ok(blocked) => {
                tracing::info!(file = %path.display(), "the block list has changed");
                *change.lock() = Some(blocked.clone());
            }
            Err(error) => tracing::error!(error, "keeping the old block list"),
        }
        previous = latest;
    }
}

fn load(path: &Path) -> Result<BlockList, SettingsError> {
    let mut keys = BTreeSet::new();
    let mut networks = Vec::new();
    let text = read_settings_file(path)?;
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        // Whatever follows the first word is the owner's note.
        let word = line.split_whitespace().next().filter(|word| !word.starts_with('#'));
        let Some(word) = word else { continue };
        let pinned = word.parse::<ServerAddress>().ok().and_then(|address| address.fingerprint);
        if let Some(Fingerprint(key)) = pinned {
            keys.insert(key);
            continue;
        }
        match word.parse() {
            Ok(Target(Subject::Identity(key))) => _ = keys.insert(key),
            Ok(Target(Subject::Address(address))) => networks.push(network_of(address)),
            Ok(Target(Subject::Network(network))) => networks.push(network),
            Err(_) => {
                let problem = format!("{word:?} is not a fingerprint, an IP address or a network");
                return Err(SettingsError::Line { path: path.into(), line: index + 1, problem });
            }
        }
    }
    Ok(BlockList::new(keys, networks))
}

/// As in a server's bans, an IPv6 address stands for its /64 prefix.
fn network_of(address: IpAddr) -> IpNet {
    let address = address.to_canonical();
    IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc()
}
