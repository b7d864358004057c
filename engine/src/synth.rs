//! Makes sounds from notes.

use std::f32::consts::TAU;

use kira::sound::static_sound::StaticSoundData;
use kira::{Frame, Panning};

pub(crate) const SAMPLE_RATE: u32 = 32_000;
/// Long enough that a note does not start with a click.
const SHORTEST_ATTACK_SECONDS: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub enum Wave {
    Sine,
    /// A sine with odd overtones, like an old games console.
    Reed,
    /// A string, bright at first and then mellow.
    Pluck,
    /// Struck metal or glass, whose overtones are out of tune.
    Bell,
    /// Two voices slightly apart, which beat slowly.
    Pad,
    /// Hiss with little above the note's pitch.
    Noise,
}

/// A tone that swells, then dies away, gliding from one pitch to another.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    wave: Wave,
    start_seconds: f32,
    attack_seconds: f32,
    seconds: f32,
    from_hz: f32,
    to_hz: f32,
    gain: f32,
    pan: f32,
}

impl Wave {
    pub fn note(self, hz: f32, seconds: f32, gain: f32) -> Note {
        Note {
            wave: self,
            start_seconds: 0.0,
            attack_seconds: SHORTEST_ATTACK_SECONDS,
            seconds,
            from_hz: hz,
            to_hz: hz,
            gain,
            pan: 0.0,
        }
    }

    /// The wave's value after this many cycles. `brightness` falls from 1 to 0 as the note dies.
    fn at(self, cycles: f64, brightness: f32) -> f32 {
        let partial = |ratio: f64| ((cycles * ratio).fract() as f32 * TAU).sin();
        let early = brightness.powi(4);
        match self {
            Self::Sine => partial(1.0),
            Self::Reed => partial(1.0) + partial(3.0) / 3.0 + partial(5.0) / 6.0,
            Self::Pluck => partial(1.0) + (partial(2.0) * 0.5 + partial(3.0) * 0.3 * early) * early,
            Self::Bell => partial(1.0) + (partial(2.76) * 0.4 + partial(5.4) * 0.2 * early) * early,
            Self::Pad => (partial(0.998) + partial(1.002)) * 0.5 + partial(2.001) * 0.2,
            Self::Noise => {
                let whole = cycles as u32;
                let within = cycles.fract() as f32;
                hiss(whole) * (1.0 - within) + hiss(whole.wrapping_add(1)) * within
            }
        }
    }
}

fn hiss(index: u32) -> f32 {
    let bits = index.wrapping_mul(0x9e37_79b1);
    (bits ^ bits >> 15).wrapping_mul(0x85eb_ca77) as i32 as f32 / i32::MAX as f32
}

impl Note {
    pub fn gliding_to(self, to_hz: f32) -> Self {
        Self { to_hz, ..self }
    }

    pub fn delayed(self, seconds: f32) -> Self {
        Self { start_seconds: self.start_seconds + seconds, ..self }
    }

    /// Makes the note fade in over this share of its length.
    pub fn swelling(self, share: f32) -> Self {
        Self { attack_seconds: self.seconds * share, ..self }
    }

    /// Pans the note, from -1 at the left to 1 at the right.
    pub fn panned(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Mixes the note into `frames`. What does not fit wraps around to the start.
    fn add_to(&self, frames: &mut [Frame]) {
        let first = frames_in(self.start_seconds);
        let count = frames_in(self.seconds);
        let attack = self.attack_seconds / self.seconds;
        let glide = f64::from(self.to_hz / self.from_hz).powf(1.0 / count as f64);
        let sides = Frame::from_mono(self.gain).panned(Panning(self.pan));
        // Each note starts at its own phase, so that two noise notes do not repeat each other.
        let mut cycles = first as f64;
        let mut step = f64::from(self.from_hz) / f64::from(SAMPLE_RATE);
        for index in 0..count {
            let progress = index as f32 / count as f32;
            let left = ((1.0 - progress) / (1.0 - attack)).min(1.0);
            let envelope = (progress / attack).min(1.0) * left * left;
            frames[(first + index) % frames.len()] +=
                sides * (self.wave.at(cycles, left) * envelope);
            cycles += step;
            step *= glide;
        }
    }
}

fn frames_in(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

/// A sound, ready to play.
pub struct Clip(pub(crate) StaticSoundData);

impl Clip {
    pub fn once(notes: &[Note]) -> Self {
        let ends = notes.iter().map(|note| note.start_seconds + note.seconds);
        Self::looping(notes, ends.fold(0.0, f32::max))
    }

    /// A clip that loops without a seam, since notes that ring past the end continue at the start.
    pub fn looping(notes: &[Note], seconds: f32) -> Self {
        let mut frames = vec![Frame::ZERO; frames_in(seconds).max(1)];
        notes.iter().for_each(|note| note.add_to(&mut frames));
        Self(StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames: frames.into(),
            settings: Default::default(),
            slice: None,
        })
    }
}
