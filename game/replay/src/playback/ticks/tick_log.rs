//! The first pass over a host's records, which decodes all but the sights.

use gloam_client::LinkEnd;
use gloam_netcode::Tick;

use crate::format::link_row::LinkRow;
use crate::format::record::{ByteReader, RecordKind};
use crate::format::row::Row;
use crate::format::sent_things::SentMotion;
use crate::format::{MAX_TICKS, ReplayError};
use crate::playback::link_stamps::LinkStamps;

/// One snapshot that the host sent.
pub(super) struct SentTick<'a> {
    /// Counts from the first tick of the file, as all times in this module do.
    pub ticks: i64,
    pub link: LinkRow,
    /// The player's body after the last step that the server had run.
    pub own_motion: SentMotion,
    /// The rest of the record: the mode's row and the things.
    pub sight: ByteReader<'a>,
}

impl SentTick<'_> {
    /// The tick of that last step. It is earlier than the snapshot's while commands are late.
    pub fn stepped_ticks(&self) -> i64 {
        self.ticks + i64::from(self.link.buffer_depth_ticks.min(0))
    }

    /// The newest tick in any input that had arrived.
    pub fn client_ticks(&self) -> Option<i64> {
        self.link.has_input.then_some(self.ticks + i64::from(self.link.client_lead_ticks))
    }
}

/// A note, with the number of ticks that were recorded before it.
pub(super) struct Note<'a> {
    pub ticks_before: usize,
    pub record: &'a [u8],
}

#[derive(Default)]
pub(super) struct TickLog<'a> {
    /// The server's own number for the first tick, which the stamps use.
    pub first_tick: Tick,
    pub ticks: Vec<SentTick<'a>>,
    pub notes: Vec<Note<'a>>,
    pub stamps: LinkStamps,
    /// The opening records (the heading, the rules and the map or arena) and the stamps, which are
    /// the same in both formats.
    pub shared_records: Vec<u8>,
    pub ending_record: &'a [u8],
    link_row: Row,
}

impl<'a> TickLog<'a> {
    /// Reads up to the ending, or to the place where the records are cut short or damaged.
    pub fn read(records: &'a [u8]) -> Result<Self, ReplayError> {
        let mut log = Self::default();
        let mut bytes = ByteReader::new(records);
        while log.ending_record.is_empty() {
            match log.read_record(&mut bytes) {
                Ok(()) => {}
                Err(ReplayError::TooLarge) => return Err(ReplayError::TooLarge),
                Err(_) => break,
            }
        }
        Ok(log)
    }

    fn read_record(&mut self, bytes: &mut ByteReader<'a>) -> Result<(), ReplayError> {
        let unread = bytes.unread;
        let (kind, body) = bytes.record()?;
        let record = &unread[..unread.len() - bytes.unread.len()];
        match kind {
            RecordKind::Tick => self.read_tick(body)?,
            RecordKind::CommonNote | RecordKind::ModeNote => {
                self.notes.push(Note { ticks_before: self.ticks.len(), record });
            }
            RecordKind::Ending => self.ending_record = record,
            RecordKind::ClientStamps => {
                self.stamps.read(LinkEnd::Client, body)?;
                self.shared_records.extend(record);
            }
            RecordKind::ServerStamps => {
                self.stamps.read(LinkEnd::Server, body)?;
                self.shared_records.extend(record);
            }
            RecordKind::Heading | RecordKind::Rules | RecordKind::Ground => {
                self.shared_records.extend(record);
            }
            RecordKind::Frame | RecordKind::SnapshotStats => {
                return Err(ReplayError::damaged("it has both ticks and frames"));
            }
        }
        Ok(())
    }

    fn read_tick(&mut self, mut body: ByteReader<'a>) -> Result<(), ReplayError> {
        let stored_ticks = body.unsigned()? as u32;
        let mut own_motion = SentMotion::default();
        let mut ticks = 0;
        let mut ticks_since_previous = 0;
        match self.ticks.last() {
            None => self.first_tick = Tick(stored_ticks),
            Some(_) if stored_ticks == 0 => return Err(ReplayError::damaged("a tick is repeated")),
            Some(previous) => {
                own_motion = previous.own_motion;
                ticks = previous.ticks + i64::from(stored_ticks);
                ticks_since_previous = stored_ticks as i32;
            }
        }
        if ticks >= MAX_TICKS.into() {
            return Err(ReplayError::TooLarge);
        }
        let mut link = LinkRow::default();
        self.link_row.read(&mut body)?;
        link.visit(&mut self.link_row.columns());
        own_motion.read_next(&mut body, ticks_since_previous)?;
        self.ticks.push(SentTick { ticks, link, own_motion, sight: body });
        Ok(())
    }
}
