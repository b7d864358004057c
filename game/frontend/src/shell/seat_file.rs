//! A file that names the server on which the player has a seat. It outlives a crash, so that the
//! title screen can offer the way back.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gloam_connect::ServerAddress;

use crate::screens::HeldSeat;
use crate::settings::shared_file::{self, BackgroundWrite};

/// During a round the file is written again this often, so that its age tells how long the player
/// has been away.
const REFRESH: Duration = Duration::from_secs(30);
/// A seat is offered for this long, which is well above a server's usual grace period.
const OFFERED_FOR: Duration = Duration::from_secs(300);
const MAX_FILE_BYTES: u64 = 1024;

pub struct SeatFile {
    path: PathBuf,
    seat: Option<HeldSeat>,
    written_at: SystemTime,
    writing: BackgroundWrite,
}

impl SeatFile {
    pub fn open(data_dir: &Path) -> Self {
        let path = data_dir.join("held_seat.txt");
        let written_at = fs::metadata(&path).and_then(|metadata| metadata.modified());
        let written_at = written_at.unwrap_or(SystemTime::UNIX_EPOCH);
        Self { seat: read(&path), path, written_at, writing: BackgroundWrite::default() }
    }

    /// The seat that a server may still hold.
    pub fn seat(&self) -> Option<&HeldSeat> {
        self.seat.as_ref().filter(|_| self.age() < OFFERED_FOR)
    }

    /// Records the seat without blocking. Call it on each frame of a round.
    pub fn keep(&mut self, seat: HeldSeat) {
        if self.writing.is_busy() || (self.seat.as_ref() == Some(&seat) && self.age() < REFRESH) {
            return;
        }
        let path = self.path.clone();
        let text = format!("{} {}\n", seat.mode, seat.address);
        self.seat = Some(seat);
        self.written_at = SystemTime::now();
        self.writing.start(move || {
            let lock = shared_file::lock_folder_of(&path);
            if let Err(error) = lock.and_then(|_lock| shared_file::replace_privately(&path, &text))
            {
                tracing::warn!("cannot save {}: {error}", path.display());
            }
            Ok(())
        });
    }

    /// Forgets the seat, if it is on the server at `address`.
    pub fn forget(&mut self, address: &str) {
        if self.seat.take_if(|seat| seat.address == address).is_some() {
            let path = self.path.clone();
            let mut earlier_write = std::mem::take(&mut self.writing);
            self.writing.start(move || {
                earlier_write.finish()?;
                fs::remove_file(path).map_err(|error| error.to_string())
            });
        }
    }

    fn age(&self) -> Duration {
        self.written_at.elapsed().unwrap_or_default()
    }
}

/// The file is only a convenience, so one that cannot be read offers nothing.
fn read(path: &Path) -> Option<HeldSeat> {
    let mut text = String::new();
    File::open(path).ok()?.take(MAX_FILE_BYTES).read_to_string(&mut text).ok()?;
    let (mode, address) = text.trim().split_once(' ')?;
    address.parse::<ServerAddress>().ok()?;
    Some(HeldSeat { mode: mode.parse().ok()?, address: address.to_owned() })
}

#[cfg(test)]
mod tests {
    use gloam_protocol::Mode;

    use super::*;

    #[test]
    fn a_seat_is_offered_after_a_restart_until_it_is_stale_or_left() {
        let dir = tempfile::tempdir().unwrap();
        let open = || SeatFile::open(dir.path());
        let seat = HeldSeat { mode: Mode::Extraction, address: "localhost:7000".to_owned() };
        open().keep(seat.clone());
        open().forget("localhost:7001");
        assert_eq!(open().seat(), Some(&seat));

        let file = File::options().write(true).open(&open().path).unwrap();
        file.set_modified(SystemTime::now() - OFFERED_FOR).unwrap();
        drop(file);
        assert_eq!(open().seat(), None);

        let mut window = open();
        window.keep(seat.clone());
        window.forget(&seat.address);
        drop(window);
        assert_eq!(open().seat(), None);
    }
}
