//! Writes and reads records. A record is its kind, its length and that many bytes.
//!
//! Numbers are LEB128 varints, and signed numbers are zigzag-coded first.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ReplayError;

/// The limit for the record of the rules, and for that of the *ground*, which is the map or the
/// arena. The largest cave takes 2 MiB.
const MAX_OPENING_RECORD_BYTES: usize = 8 * 1024 * 1024;
/// The limit for any other record.
const MAX_RECORD_BYTES: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Frame = 0,
    /// What the client measured as a snapshot arrived. It belongs to the next frame.
    SnapshotStats = 1,
    CommonNote = 2,
    ModeNote = 3,
    ClientStamps = 4,
    ServerStamps = 5,
    Heading = 6,
    Rules = 7,
    /// The map or the arena, and the player's seat.
    Ground = 8,
    Ending = 9,
    /// What a host sent in one snapshot. Only format 2 has these, in place of frames.
    Tick = 10,
}

impl RecordKind {
    const ALL: [Self; 11] = [
        Self::Frame,
        Self::SnapshotStats,
        Self::CommonNote,
        Self::ModeNote,
        Self::ClientStamps,
        Self::ServerStamps,
        Self::Heading,
        Self::Rules,
        Self::Ground,
        Self::Ending,
        Self::Tick,
    ];

    fn from_number(number: u128) -> Option<Self> {
        Self::ALL.into_iter().find(|&kind| kind as u128 == number)
    }

    fn max_bytes(self) -> usize {
        match self {
            Self::Rules | Self::Ground => MAX_OPENING_RECORD_BYTES,
            _ => MAX_RECORD_BYTES,
        }
    }
}

#[derive(Default)]
pub struct ByteWriter {
    pub bytes: Vec<u8>,
}

impl ByteWriter {
    pub fn unsigned(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn signed(&mut self, number: i64) {
        let zigzag = (number << 1) ^ (number >> 63);
        self.unsigned(zigzag.cast_unsigned().into());
    }

    /// Adds a record whose body `write_body` writes. A record that is too long for its kind is left
    /// out, so that the rest of the file stays readable.
    pub fn record(&mut self, kind: RecordKind, write_body: impl FnOnce(&mut Self)) {
        let record_start = self.bytes.len();
        self.unsigned(kind as u128);
        let body_start = self.bytes.len();
        write_body(self);
        let body_end = self.bytes.len();
        if body_end - body_start > kind.max_bytes() {
            self.bytes.truncate(record_start);
            return;
        }
        // The length is known only now. It is appended, and then moved in front of the body.
        self.unsigned((body_end - body_start) as u128);
        let length_bytes = self.bytes.len() - body_end;
        self.bytes[body_start..].rotate_right(length_bytes);
    }

    pub fn json_record(&mut self, kind: RecordKind, value: &impl Serialize) {
        self.record(kind, |out| {
            serde_json::to_writer(&mut out.bytes, value).expect("stored maps have text for keys");
        });
    }
}

#[derive(Clone, Copy)]
pub struct ByteReader<'a> {
    pub unread: &'a [u8],
}

impl<'a> ByteReader<'a> {
    pub fn new(unread: &'a [u8]) -> Self {
        Self { unread }
    }

    pub fn unsigned(&mut self) -> Result<u128, ReplayError> {
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let Some(&byte) = self.unread.split_off_first() else { return Err(ReplayError::Empty) };
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(ReplayError::damaged("a number is too long"))
    }

    pub fn signed(&mut self) -> Result<i64, ReplayError> {
        let zigzag = self.unsigned()? as u64;
        Ok((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    /// Reads the next record, and returns its kind and a reader of its body.
    pub fn record(&mut self) -> Result<(RecordKind, Self), ReplayError> {
        let kind = RecordKind::from_number(self.unsigned()?)
            .ok_or_else(|| ReplayError::damaged("a record is of no known kind"))?;
        let length = self.unsigned()?;
        if length > kind.max_bytes() as u128 {
            return Err(ReplayError::damaged("a record is too long"));
        }
        let body = self.unread.split_off(..length as usize).ok_or(ReplayError::Empty)?;
        Ok((kind, Self::new(body)))
    }

    /// Reads the next record, which must be of the `expected` kind, and returns its body.
    pub fn expect_record(&mut self, expected: RecordKind) -> Result<Self, ReplayError> {
        let (kind, body) = self.record()?;
        if kind != expected {
            return Err(ReplayError::damaged("its records are out of order"));
        }
        Ok(body)
    }

    pub fn json<T: DeserializeOwned>(self) -> Result<T, ReplayError> {
        serde_json::from_slice(self.unread).map_err(ReplayError::damaged)
    }
}
