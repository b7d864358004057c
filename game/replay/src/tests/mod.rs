//! Files of each released format, whole and harmed. Never record a fixture again.

use std::io::Write;
use std::sync::Arc;

use gloam_client::{ClientFrame, Raid, Run};

use crate::format::MAGIC;
use crate::{MAX_FILE_BYTES, MarkKind, Playhead, Replay, ReplayError};

const RUN: &[u8] = include_bytes!("fixtures/extraction-1.gloam");
const MATCH: &[u8] = include_bytes!("fixtures/robots-1.gloam");
const HEADER_BYTES: usize = MAGIC.len() + 2;

fn open(file: &[u8]) -> Arc<Replay> {
    Replay::read(file).unwrap().into()
}

/// The player's, and then those of all in view.
fn places_px(frame: &ClientFrame) -> Vec<[f32; 2]> {
    let run = frame
        .scene::<Run>()
        .map(|it| (it.position_px, it.things.iter().map(|it| it.position_px).collect()));
    let raid = frame
        .scene::<Raid>()
        .map(|it| (it.position_px, it.things.iter().map(|it| it.position_px).collect()));
    run.or(raid).map_or(Vec::new(), |(own, others)| [vec![own], others].concat())
}

fn describe(file: &[u8]) -> String {
    let replay = open(file);
    let mut playhead = Playhead::new(replay.clone());
    let mut sum_px = 0.0;
    let mut fights = 0;
    while playhead.advance() {
        let frame = playhead.frame();
        sum_px += places_px(&frame).as_flattened().iter().map(|px| f64::from(*px)).sum::<f64>();
        fights += u32::from(frame.round::<Run>().is_some_and(|run| run.fight.is_some()));
    }
    use MarkKind::*;
    let count = |kind| replay.marks().iter().filter(|mark| mark.kind == kind).count();
    let marks = [Fight, Catch, Theft, Death, Stall, Jump].map(count);
    let packets = [&replay.link.up, &replay.link.down].map(|packets| {
        let delays_ms = Vec::from_iter(packets.iter().filter_map(|it| it.delay_ms));
        (packets.len(), delays_ms.len(), delays_ms.iter().sum::<u32>())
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
fn format_1_opens_whole() {
    let wanted = [
        "Bot 4 Extracted in 2744 frames, 2140 in fights; places sum to 17513824; \
         marks [2, 1, 0, 0, 0, 0]; [(1318, 1299, 64710), (1317, 1301, 65818)]",
        "Bot 1 Defeat in 1966 frames, 0 in fights; places sum to 69750951; \
         marks [0, 0, 0, 2, 4, 0]; [(958, 933, 43813), (956, 939, 43569)]",
    ];
    assert_eq!([describe(RUN), describe(MATCH)], wanted);
}

#[test]
fn a_seek_gives_the_frame_that_playing_does() {
    for replay in [RUN, MATCH].map(open) {
        let [mut playing, mut seeking] = [(); 2].map(|()| Playhead::new(replay.clone()));
        while playing.advance() {
            if matches!(playing.index() % 600, 0 | 1 | 311 | 599) {
                seeking.seek(playing.index());
                assert_eq!(places_px(&seeking.frame()), places_px(&playing.frame()));
            }
        }
    }
}

#[test]
fn a_file_cut_short_anywhere_plays_up_to_there() {
    let whole = open(MATCH);
    let mut frames_before = 0;
    for length in (0..30).chain((30..MATCH.len()).step_by(997)).chain([MATCH.len() - 1]) {
        let replay = match Replay::read(&MATCH[..length]) {
            Err(ReplayError::Empty) if frames_before == 0 => continue,
            read => Arc::new(read.unwrap()),
        };
        assert!(replay.summary.ending.is_none() && replay.frames() >= frames_before);
        frames_before = replay.frames();
        let [cut, uncut] = [replay, whole.clone()].map(|replay| {
            let mut playhead = Playhead::new(replay);
            playhead.seek(frames_before - 1);
            places_px(&playhead.frame())
        });
        assert_eq!(cut, uncut);
    }
    assert_eq!(frames_before, whole.summary.recorded_frames);
}

#[test]
fn a_file_that_cannot_be_played_says_why() {
    let mut bomb = flate2::write::ZlibEncoder::new(
        MATCH[..HEADER_BYTES].to_vec(),
        flate2::Compression::fast(),
    );
    bomb.write_all(&vec![0; MAX_FILE_BYTES as usize + 1]).unwrap();
    let cases = [
        (b"PK, or any other kind of file".to_vec(), "not a Gloamrun replay"),
        ([MAGIC, &[0, 2], &MATCH[HEADER_BYTES..]].concat(), "format 2, and this release"),
        (bomb.finish().unwrap(), "more than 64 MiB"),
    ];
    for (file, words) in cases {
        let refusal = Replay::read(&file[..]).err().unwrap().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
