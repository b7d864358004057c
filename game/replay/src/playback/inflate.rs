//! Checks a file's magic and format, and decompresses its records.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::ZlibDecoder;

use crate::format::{FRAMES_FORMAT, MAGIC, MAX_FILE_BYTES, ReplayError, TICKS_FORMAT};

pub(super) struct Inflated {
    /// As many of the records' bytes as could be decompressed.
    pub records: Vec<u8>,
    /// False if the file was cut short, or if a checksum was wrong.
    pub is_whole: bool,
}

pub(super) fn inflate(file: impl Read) -> Result<Inflated, ReplayError> {
    let mut file = BufReader::new(file.take(MAX_FILE_BYTES));
    let format = read_format(&mut file)?;
    if format != FRAMES_FORMAT && format != TICKS_FORMAT {
        return Err(ReplayError::Newer(format));
    }
    let mut records = Vec::new();
    let mut is_whole = inflate_stream(&mut file, &mut records)?;
    while format == TICKS_FORMAT && is_whole && !file.fill_buf()?.is_empty() {
        is_whole = inflate_stream(&mut file, &mut records)?;
    }
    Ok(Inflated { records, is_whole })
}

/// Appends what one zlib stream holds to `records`. Returns whether the stream was whole.
fn inflate_stream(file: impl BufRead, records: &mut Vec<u8>) -> Result<bool, ReplayError> {
    let allowed_bytes = MAX_FILE_BYTES - records.len() as u64;
    let outcome = ZlibDecoder::new(file).take(allowed_bytes + 1).read_to_end(records);
    if records.len() as u64 > MAX_FILE_BYTES {
        return Err(ReplayError::TooLarge);
    }
    match outcome {
        Ok(_) => Ok(true),
        Err(error)
            if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidInput) =>
        {
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

/// Reads the magic, and the number of the format after it.
fn read_format(file: &mut impl Read) -> Result<u16, ReplayError> {
    let mut header = Vec::new();
    file.take(MAGIC.len() as u64 + 2).read_to_end(&mut header)?;
    match header.strip_prefix(MAGIC) {
        Some(&[high, low]) => Ok(u16::from_be_bytes([high, low])),
        Some(_) => Err(ReplayError::Empty),
        None if MAGIC.starts_with(&header) => Err(ReplayError::Empty),
        None => Err(ReplayError::NotAReplay),
    }
}
