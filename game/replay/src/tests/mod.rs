//! Opens committed files of each format, whole and damaged. Never record a fixture again: each one
//! stands for the files that users have.

mod stored_json;

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use gloam_client::{ClientFrame, Raid, Run};

use crate::format::MAGIC;
use crate::{MAX_FILE_BYTES, MarkKind, Playhead, Replay, ReplayError};

/// Format 1, as a player recorded it.
const RUN: &[u8] = include_bytes!("fixtures/extraction-1.gloam");
const MATCH: &[u8] = include_bytes!("fixtures/robots-1.gloam");
/// Format 1, as a host of release 0.1 recorded it.
const OLD_HOSTS_RUN: &[u8] = include_bytes!("fixtures/extraction-1-host.gloam");
const OLD_HOSTS_MATCH: &[u8] = include_bytes!("fixtures/robots-1-host.gloam");
/// Format 2, which only a host records.
const HOSTS_RUN: &[u8] = include_bytes!("fixtures/extraction-2.gloam");
const HOSTS_MATCH: &[u8] = include_bytes!("fixtures/robots-2.gloam");

const HEADER_BYTES: usize = MAGIC.len() + 2;

fn open(file: &[u8]) -> Arc<Replay> {
    Replay::read(file).unwrap().into()
}

/// The player's position, and then that of each thing in view.
fn positions_px(frame: &ClientFrame) -> Vec<[f32; 2]> {
    let mut positions = Vec::new();
    if let Some(scene) = frame.scene::<Run>() {
        positions.push(scene.position_px);
        positions.extend(scene.things.iter().map(|thing| thing.position_px));
    }
    if let Some(scene) = frame.scene::<Raid>() {
        positions.push(scene.position_px);
        positions.extend(scene.things.iter().map(|thing| thing.position_px));
    }
    positions
}

fn positions_px_at(replay: &Arc<Replay>, index: u32) -> Vec<[f32; 2]> {
    let mut playhead = Playhead::new(replay.clone());
    playhead.seek(index);
    positions_px(&playhead.frame())
}

/// Plays a file, and sums it up in one line. Each direction of the link is given as its packets,
/// those that arrived, and the sum of their delays.
fn describe(file: &[u8]) -> String {
    use MarkKind::*;

    let replay = open(file);
    let mut playhead = Playhead::new(replay.clone());
    let mut sum_px = 0.0;
    let mut fights = 0;
    while playhead.advance() {
        let frame = playhead.frame();
        sum_px += positions_px(&frame).as_flattened().iter().map(|px| f64::from(*px)).sum::<f64>();
        fights += u32::from(frame.round::<Run>().is_some_and(|run| run.fight.is_some()));
    }
    let count = |kind| replay.marks().iter().filter(|mark| mark.kind == kind).count();
    let marks = [Fight, Catch, Theft, Death, Stall, Jump].map(count);
    let packets = [&replay.link.up, &replay.link.down].map(|fates| {
        let delays_ms: Vec<_> = fates.iter().filter_map(|fate| fate.delay_ms).collect();
        (fates.len(), delays_ms.len(), delays_ms.iter().sum::<u32>())
    });
    let summary = &replay.summary;
    format!(
        "{} {} in {} frames, {fights} in fights; places sum to {sum_px:.0}; marks {marks:?}; {packets:?}",
        summary.heading.player,
        summary.ending.as_ref().unwrap().words(),
        summary.recorded_frames,
    )
}

#[test]
fn a_players_files_of_format_1_open_whole() {
    let expected = [
        "Bot 4 Extracted in 2744 frames, 2140 in fights; places sum to 17513824; \
         marks [2, 1, 0, 0, 0, 0]; [(1318, 1299, 64710), (1317, 1301, 65818)]",
        "Bot 1 Defeat in 1966 frames, 0 in fights; places sum to 69750951; \
         marks [0, 0, 0, 2, 4, 0]; [(958, 933, 43813), (956, 939, 43569)]",
    ];
    assert_eq!([RUN, MATCH].map(describe), expected);
}

#[test]
fn a_hosts_files_of_format_1_open_whole() {
    let expected = [
        "Bot 2 Extracted in 2136 frames, 1932 in fights; places sum to 91312841; \
         marks [1, 1, 0, 0, 0, 0]; [(1016, 1002, 40685), (1016, 1008, 41040)]",
        "Bot 1 Left early in 1293 frames, 0 in fights; places sum to 42861702; \
         marks [1, 0, 0, 0, 2, 0]; [(597, 581, 40162), (596, 583, 41307)]",
    ];
    assert_eq!([OLD_HOSTS_RUN, OLD_HOSTS_MATCH].map(describe), expected);
}

#[test]
fn a_hosts_files_of_format_2_open_whole() {
    let expected = [
        "Bot 2 Extracted in 2141 frames, 1941 in fights; places sum to 98752016; \
         marks [1, 1, 0, 0, 0, 0]; [(1018, 1004, 41670), (1020, 1012, 41708)]",
        "Bot 1 Left early in 1299 frames, 0 in fights; places sum to 43219938; \
         marks [0, 0, 0, 0, 2, 0]; [(598, 581, 41080), (599, 586, 41660)]",
    ];
    assert_eq!([HOSTS_RUN, HOSTS_MATCH].map(describe), expected);
}

#[test]
fn a_seek_gives_the_frame_that_playing_does() {
    for replay in [RUN, MATCH, HOSTS_MATCH].map(open) {
        let mut playing = Playhead::new(replay.clone());
        while playing.advance() {
            if matches!(playing.index() % 600, 0 | 1 | 311 | 599) {
                assert_eq!(
                    positions_px_at(&replay, playing.index()),
                    positions_px(&playing.frame())
                );
            }
        }
    }
}

#[test]
fn a_file_cut_short_anywhere_plays_up_to_there() {
    let whole = open(MATCH);
    let mut frames = 0;
    for length in (0..30).chain((30..MATCH.len()).step_by(997)).chain([MATCH.len() - 1]) {
        let cut = match Replay::read(&MATCH[..length]) {
            Err(ReplayError::Empty) if frames == 0 => continue,
            read => Arc::new(read.unwrap()),
        };
        assert!(cut.summary.ending.is_none() && cut.frames() >= frames);
        frames = cut.frames();
        assert_eq!(positions_px_at(&cut, frames - 1), positions_px_at(&whole, frames - 1));
    }
    assert_eq!(frames, whole.summary.recorded_frames);
}

#[test]
fn a_hosts_file_cut_short_anywhere_plays_up_to_there() {
    let mut frames = 0;
    for length in (0..HOSTS_MATCH.len()).step_by(1999).chain([HOSTS_MATCH.len() - 1]) {
        let cut = match Replay::read(&HOSTS_MATCH[..length]) {
            Err(ReplayError::Empty) if frames == 0 => continue,
            read => read.unwrap(),
        };
        assert!(cut.summary.ending.is_none() && cut.frames() >= frames);
        frames = cut.frames();
    }
    assert_eq!(frames, open(HOSTS_MATCH).summary.recorded_frames);
}

#[test]
fn no_damaged_byte_of_a_hosts_ticks_causes_a_panic() {
    let mut streams = &HOSTS_MATCH[HEADER_BYTES..];
    let mut records = Vec::new();
    ZlibDecoder::new(&mut streams).read_to_end(&mut records).unwrap();
    // The first stream ends with five seconds of ticks and stamps.
    let first_damaged = records.len() - 4000;
    let mut opened = 0;
    for (step, place) in (first_damaged..records.len()).step_by(37).enumerate() {
        let mut damaged = records.clone();
        damaged[place] ^= 1 << (step % 8);
        if let Ok(replay) = Replay::from_records(damaged) {
            let replay = Arc::new(replay);
            positions_px_at(&replay, replay.frames() - 1);
            opened += 1;
        }
    }
    assert!(opened > 50);
}

#[test]
fn a_file_that_cannot_be_played_says_why() {
    let mut zip_bomb = ZlibEncoder::new(MATCH[..HEADER_BYTES].to_vec(), Compression::fast());
    zip_bomb.write_all(&vec![0; MAX_FILE_BYTES as usize + 1]).unwrap();
    let cases = [
        (b"PK, or any other kind of file".to_vec(), "not a Gloamrun replay"),
        ([MAGIC, &[0, 9], &MATCH[HEADER_BYTES..]].concat(), "format 9, and this release"),
        (zip_bomb.finish().unwrap(), "more than 64 MiB"),
    ];
    for (file, expected) in cases {
        let refusal = Replay::read(&file[..]).err().unwrap().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
