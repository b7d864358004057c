//! Every sound of the game, as notes to synthesise.

use std::collections::HashMap;

use glam::Vec2;
use gloam_engine::Wave::{Noise, Reed, Sine};
use gloam_engine::{Audio, Clip, Note, Wave};

/// Nothing is heard from farther away.
const EARSHOT_PX: f32 = 900.0;
/// A sound this far to one side is as far over as any.
const FULL_PAN_PX: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Throw,
    Chest,
    Encounter,
    Ambush,
    PortalOpens,
    Warning,
    Heartbeat,
    Triumph,
    Defeat,
}

impl Cue {
    fn notes(self) -> Vec<Note> {
        match self {
            Self::Throw => vec![
                glide(Noise, 7000.0, 1500.0, 0.2, 0.14),
                glide(Sine, 1500.0, 2300.0, 0.16, 0.1),
            ],
            Self::Chest => tune(Sine, &[784.0, 988.0, 1175.0, 1568.0], 0.07, 0.22),
            Self::Encounter => tune(Reed, &[220.0, 311.0, 440.0], 0.06, 0.18),
            Self::Ambush => {
                vec![glide(Reed, 130.0, 420.0, 0.3, 0.25), glide(Noise, 900.0, 3000.0, 0.25, 0.12)]
            }
            Self::PortalOpens => tune(Sine, &[392.0, 587.0, 880.0, 1319.0], 0.16, 0.2),
            Self::Warning => {
                vec![glide(Reed, 110.0, 82.0, 1.6, 0.25), glide(Noise, 400.0, 90.0, 2.0, 0.2)]
            }
            Self::Heartbeat => tune(Sine, &[68.0, 54.0], 0.13, 0.5),
            Self::Triumph => tune(Reed, &[523.0, 659.0, 784.0, 1047.0, 1319.0], 0.12, 0.16),
            Self::Defeat => tune(Reed, &[330.0, 311.0, 247.0, 165.0], 0.22, 0.16),
        }
    }
}

fn glide(wave: Wave, from_hz: f32, to_hz: f32, seconds: f32, gain: f32) -> Note {
    Note { wave, start_seconds: 0.0, seconds, from_hz, to_hz, gain }
}

/// Pitches one after another, each ringing on under the next two.
fn tune(wave: Wave, pitches_hz: &[f32], beat_seconds: f32, gain: f32) -> Vec<Note> {
    let note = |(beat, &hz): (u8, &f32)| Note {
        start_seconds: f32::from(beat) * beat_seconds,
        ..glide(wave, hz, hz, beat_seconds * 3.0, gain)
    };
    (0..).zip(pitches_hz).map(note).collect()
}

pub struct Sounds {
    audio: Audio,
    clips: HashMap<Cue, Clip>,
}

impl Sounds {
    pub fn new(audio: Audio) -> Self {
        Self { audio, clips: HashMap::new() }
    }

    pub fn play(&mut self, cue: Cue) {
        self.play_from(cue, Vec2::ZERO);
    }

    /// `offset_px` leads from the listener to the source.
    pub fn play_from(&mut self, cue: Cue, offset_px: Vec2) {
        let (gain, pan) = gain_and_pan(offset_px);
        tracing::trace!(?cue, gain, pan, "sound");
        let clip = self.clips.entry(cue).or_insert_with(|| Clip::synthesise(&cue.notes()));
        self.audio.play(clip, gain, pan);
    }
}

fn gain_and_pan(offset_px: Vec2) -> (f32, f32) {
    let nearness = (1.0 - offset_px.length() / EARSHOT_PX).max(0.0);
    (nearness * nearness, (offset_px.x / FULL_PAN_PX).clamp(-1.0, 1.0) * 0.8)
}
