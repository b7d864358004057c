//! Records what the mixer plays, and measures it.

use std::time::Duration;

use glam::vec2;
use gloam_engine::Recording;

use super::*;

const FRAME: Duration = Duration::from_millis(50);
/// About 50 dB below full scale.
const AUDIBLE: f32 = 0.003;

fn sounds() -> Sounds {
    Sounds::new(Audio::offline())
}

fn record(sounds: &mut Sounds, frames: u32, mut each_frame: impl FnMut(&mut Sounds)) -> Recording {
    let mut recording = Recording::default();
    for _ in 0..frames {
        each_frame(sounds);
        while sounds.effects.values().any(|effect| effect.clip.is_none()) {
            thread::sleep(Duration::from_millis(1));
            sounds.sound_new_effects();
        }
        sounds.audio.record(FRAME, &mut recording);
    }
    recording
}

fn record_cue(cue: Cue, offset_px: Vec2) -> Vec<f32> {
    let mut sounds = sounds();
    sounds.play_from(cue, offset_px);
    record(&mut sounds, 6, |_| {}).samples
}

fn fade_in(sounds: &mut Sounds, scape: Soundscape) {
    sounds.advance(0.0, scape);
    while sounds.loop_groups.values().any(|playing| playing.synthesising.is_some()) {
        thread::sleep(Duration::from_millis(5));
        sounds.advance(0.0, scape);
    }
    sounds.advance(CROSSFADE_SECONDS, scape);
}

fn loudness<'a>(samples: impl IntoIterator<Item = &'a f32>) -> f32 {
    let squares: Vec<_> = samples.into_iter().map(|sample| sample * sample).collect();
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}

fn all_differ(recordings: &[Vec<f32>]) -> bool {
    recordings.iter().enumerate().all(|(index, recording)| !recordings[..index].contains(recording))
}

#[test]
fn every_cue_is_heard_and_is_its_own() {
    let recordings: Vec<_> = Cue::ALL.iter().map(|&cue| record_cue(cue, Vec2::ZERO)).collect();
    for (cue, samples) in Cue::ALL.iter().zip(&recordings) {
        assert!(loudness(samples) > AUDIBLE, "{cue:?} is at {}", loudness(samples));
    }
    assert!(all_differ(&recordings));
}

#[test]
fn an_effect_comes_from_its_side_and_fades_with_distance() {
    let sides = |x| {
        let samples = record_cue(Cue::Blast, vec2(x, 0.0));
        [0, 1].map(|side| loudness(samples.iter().skip(side).step_by(2)))
    };
    let west = sides(-400.0);
    let east = sides(400.0);
    let far_east = sides(700.0);
    assert!(west[0] > west[1] * 1.5 && east[1] > east[0] * 1.5);
    assert!(far_east[1] < east[1] / 2.0);
    assert_eq!(sides(EARSHOT_PX), [0.0; 2]);
}

#[test]
fn each_biome_has_its_own_ambience_and_the_music_tightens() {
    let mut sounds = sounds();
    let mut listen = |volumes, scape| {
        sounds.set_volumes(volumes);
        fade_in(&mut sounds, scape);
        record(&mut sounds, 50, |_| {}).samples
    };
    let only_ambience = Volumes { music: 0.0, ..Volumes::default() };
    let ambiences = Biome::ALL
        .map(|biome| listen(only_ambience, Soundscape { biome: Some(biome), ..Soundscape::MENUS }));
    assert!(ambiences.iter().all(|samples| loudness(samples) > AUDIBLE) && all_differ(&ambiences));

    let caves = gloam_rules::taming::Content::built_in().caves;
    let atmospheres = Vec::from_iter(caves.iter().filter_map(Atmosphere::of).map(|atmosphere| {
        listen(only_ambience, Soundscape { atmosphere: Some(atmosphere), ..Soundscape::MENUS })
    }));
    assert_eq!(atmospheres.len(), caves.len() - 1, "only the plain cave has no sound of its own");
    assert!(atmospheres.iter().all(|samples| loudness(samples) > AUDIBLE));
    assert!(all_differ(&atmospheres));

    let [calm, tense] = [0.0, 1.0].map(|tension| {
        loudness(&listen(Volumes::default(), Soundscape { tension, ..Soundscape::MENUS }))
    });
    assert!(calm > AUDIBLE && tense > calm * 1.3, "{calm} then {tense}");
}

#[test]
fn a_file_of_everything_at_once_is_neither_silent_nor_clipped() {
    let atmosphere = Some(Atmosphere::Restless);
    let scape = Soundscape { biome: Some(Biome::Volcano), atmosphere, tension: 1.0, storm: 1.0 };
    let peak_in_file = |volume| {
        let mut sounds = sounds();
        sounds.set_volumes(Volumes { effects: volume, music: volume, ambience: volume });
        fade_in(&mut sounds, scape);
        let recording = record(&mut sounds, 30, |sounds| {
            sounds.advance(FRAME.as_secs_f32(), scape);
            Cue::ALL.iter().for_each(|&cue| sounds.play(cue));
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        recording.save_wav(&file).unwrap();
        let samples = hound::WavReader::open(&file).unwrap().into_samples::<i16>();
        samples.map(|sample| sample.unwrap().unsigned_abs()).max().unwrap()
    };
    assert!((8_000..30_000).contains(&peak_in_file(1.0)));
    assert_eq!(peak_in_file(0.0), 0);
}

#[test]
fn the_usual_music_waits_for_the_ending() {
    let mut sounds = sounds();
    let level = |sounds: &Sounds| sounds.loop_groups[&LoopGroup::Music].loops[0].1;
    fade_in(&mut sounds, Soundscape::MENUS);
    sounds.play(Cue::Ending);
    sounds.advance(CROSSFADE_SECONDS, Soundscape::MENUS);
    assert_eq!(level(&sounds), 0.0);
    sounds.advance(music::ENDING_SECONDS, Soundscape::MENUS);
    assert_eq!(level(&sounds), 1.0);
}
