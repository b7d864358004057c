use std::f32::consts::TAU;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, Decibels, Panning};

const SAMPLE_RATE: u32 = 32_000;
/// Long enough that a note does not start with a click.
const ATTACK_SECONDS: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub enum Wave {
    Sine,
    /// A sine with odd overtones, like an old games console.
    Reed,
    /// Hiss, which takes a new value at the note's pitch.
    Noise,
}

/// A tone that glides from one pitch to another as it dies away.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub wave: Wave,
    pub start_seconds: f32,
    pub seconds: f32,
    pub from_hz: f32,
    pub to_hz: f32,
    pub gain: f32,
}

/// A sound, ready to play.
pub struct Clip(StaticSoundData);

impl Clip {
    pub fn synthesise(notes: &[Note]) -> Self {
        let index = |seconds: f32| (seconds * SAMPLE_RATE as f32) as usize;
        let ends = notes.iter().map(|note| index(note.start_seconds) + index(note.seconds));
        let mut samples = vec![0.0; ends.max().unwrap_or(0)];
        for note in notes {
            note.add_to(&mut samples[index(note.start_seconds)..][..index(note.seconds)]);
        }
        Self(StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames: samples.into_iter().map(kira::Frame::from_mono).collect(),
            settings: Default::default(),
            slice: None,
        })
    }

    pub fn samples(&self) -> impl Iterator<Item = f32> {
        self.0.frames.iter().map(|frame| frame.left)
    }
}

impl Note {
    fn add_to(&self, samples: &mut [f32]) {
        let mut cycles = 0.0;
        for (index, sample) in samples.iter_mut().enumerate() {
            let seconds = index as f32 / SAMPLE_RATE as f32;
            let progress = seconds / self.seconds;
            cycles +=
                self.from_hz * (self.to_hz / self.from_hz).powf(progress) / SAMPLE_RATE as f32;
            let envelope = (seconds / ATTACK_SECONDS).min(1.0) * (1.0 - progress).powi(2);
            *sample += self.wave.at(cycles) * envelope * self.gain;
        }
    }
}

impl Wave {
    fn at(self, cycles: f32) -> f32 {
        let overtone = |number: f32| (cycles.fract() * number * TAU).sin() / number;
        match self {
            Self::Sine => overtone(1.0),
            Self::Reed => overtone(1.0) + overtone(3.0) + overtone(5.0),
            Self::Noise => {
                let bits = (cycles as u32).wrapping_mul(0x9e37_79b1);
                (bits ^ bits >> 15).wrapping_mul(0x85eb_ca77) as i32 as f32 / i32::MAX as f32
            }
        }
    }
}

/// The speakers, or silence where there are none.
pub struct Audio(Option<AudioManager>);

impl Audio {
    pub fn open() -> Self {
        let manager = AudioManager::new(Default::default());
        Self(manager.inspect_err(|error| tracing::info!("playing without sound: {error}")).ok())
    }

    pub fn silent() -> Self {
        Self(None)
    }

    /// `gain` scales the samples, and `pan` runs from -1 at the left to 1 at the right.
    pub fn play(&mut self, clip: &Clip, gain: f32, pan: f32) {
        if let Some(manager) = self.0.as_mut().filter(|_| gain > 0.0) {
            // This fails only when the mixer is full, and then one more sound is not missed.
            _ = manager.play(clip.0.volume(Decibels(20.0 * gain.log10())).panning(Panning(pan)));
        }
    }
}
