//! The `replay` target: plays and diagnoses a replay's records. It skips the zlib layer around them,
//! which a library decodes.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use gloam_lab::{Diagnosis, replay_page};
use gloam_replay::{Playhead, Replay};

use super::accepted;

const FILES: [&[u8]; 3] = [
    include_bytes!("../../../game/replay/src/tests/fixtures/extraction-1.gloam"),
    include_bytes!("../../../game/replay/src/tests/fixtures/robots-1.gloam"),
    include_bytes!("../../../game/replay/src/tests/fixtures/robots-2.gloam"),
];
const HEADER_BYTES: usize = 18;
/// How many bytes of frames a seed has, which is some seconds of play.
const PLAYED_BYTES: usize = 12_000;

/// The decompressed records of one file.
struct Parts {
    /// The three records that come before any frame: the heading, the rules and the map.
    opening: Vec<u8>,
    /// The first frames, or a host's first ticks.
    played: Vec<u8>,
}

static PARTS: LazyLock<[Parts; 3]> = LazyLock::new(|| {
    FILES.map(|file| {
        let mut opening = Vec::new();
        flate2::read::ZlibDecoder::new(&file[HEADER_BYTES..]).read_to_end(&mut opening).unwrap();
        let mut played = opening.split_off((0..3).fold(0, |at, _| record_end(&opening, at)));
        played.truncate(PLAYED_BYTES);
        Parts { opening, played }
    })
});

/// Returns where the record at `start` ends. A record is a tag, a varint length, and that many bytes.
fn record_end(records: &[u8], start: usize) -> usize {
    let length = &records[start + 1..];
    let length = &length[..=length.iter().position(|byte| *byte < 0x80).unwrap()];
    let bytes = length.iter().rev().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f));
    start + 1 + length.len() + bytes
}

/// The input's first byte chooses a valid opening to put before the rest, or none. An opening is most
/// of a short file, so the fuzzer would otherwise seldom change a frame.
pub fn run(input: &[u8]) -> bool {
    let Some((choice, rest)) = input.split_first() else { return false };
    let opening = PARTS.get(usize::from(choice % 4)).map_or(&[][..], |parts| &parts.opening);
    let Some(replay) = accepted(Replay::from_records([opening, rest].concat())) else {
        return false;
    };
    let replay = Arc::new(replay);
    let mut playhead = Playhead::new(replay.clone());
    playhead.seek(replay.frames() / 2);
    playhead.frame_between(0.5);
    replay.trail(playhead.index());
    let diagnosis = Diagnosis::of(replay, "a.gloam");
    assert!(!replay_page(&diagnosis).contains("<script") && !diagnosis.to_string().is_empty());
    let suggested = diagnosis.nearest_spec.as_deref().map(gloam_lab::parse_link);
    assert!(suggested.as_ref().is_none_or(Result::is_ok), "{suggested:?}");
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = (0..).zip(&*PARTS).map(|(choice, Parts { opening, played })| {
        [[&[choice], &played[..]].concat(), [&[3], &opening[..], &played[..]].concat()]
    });
    seeds.flatten().collect()
}
