//! One piece in D minor, in layers. More of them play as tension rises. The ending turns its
//! tune to D major.

use gloam_engine::Wave::{Bell, Noise, Pad, Pluck, Reed, Sine};
use gloam_engine::{Clip, Note};

use super::hz;

const BEAT_SECONDS: f32 = 0.625;
const BEATS_A_BAR: u8 = 8;
const BAR_SECONDS: f32 = BEAT_SECONDS * BEATS_A_BAR as f32;

/// A chord from its root up, and a tune over it as beats and pitches.
struct Bar {
    chord: [i8; 3],
    tune: &'static [(f32, i8)],
}

const BARS: [Bar; 8] = [
    Bar { chord: [0, 7, 15], tune: &[(0.0, 19), (1.5, 24), (2.0, 26), (3.0, 27), (6.0, 26)] },
    Bar { chord: [-4, 3, 12], tune: &[(0.0, 24), (3.0, 20), (4.0, 19)] },
    Bar { chord: [3, 10, 19], tune: &[(0.0, 19), (1.5, 22), (2.0, 27), (3.0, 31), (6.0, 29)] },
    Bar { chord: [-2, 5, 14], tune: &[(0.0, 26), (4.0, 22)] },
    Bar { chord: [0, 7, 15], tune: &[(0.0, 31), (2.0, 29), (3.0, 27), (5.0, 26), (6.0, 24)] },
    Bar { chord: [-7, 0, 8], tune: &[(0.0, 29), (3.0, 24), (4.0, 20)] },
    Bar { chord: [-4, 3, 12], tune: &[(0.0, 20), (1.5, 24), (3.0, 27), (6.0, 24)] },
    Bar { chord: [-5, 2, 11], tune: &[(0.0, 26), (3.0, 23), (4.0, 19)] },
];

const ENDING_BARS: [Bar; 5] = [
    Bar { chord: [0, 7, 16], tune: &[(0.0, 19), (1.5, 24), (2.0, 26), (3.0, 28), (6.0, 26)] },
    Bar { chord: [-3, 4, 12], tune: &[(0.0, 24), (3.0, 21), (4.0, 19), (6.0, 24)] },
    Bar { chord: [-7, 0, 9], tune: &[(0.0, 29), (1.5, 28), (2.0, 29), (3.0, 33), (6.0, 31)] },
    Bar { chord: [-5, 2, 11], tune: &[(0.0, 31), (2.0, 29), (3.0, 28), (4.0, 26), (6.0, 35)] },
    Bar { chord: [0, 7, 16], tune: &[(0.0, 36), (2.0, 31), (3.0, 28), (4.0, 24)] },
];
pub const ENDING_SECONDS: f32 = ENDING_BARS.len() as f32 * BAR_SECONDS;

/// The ending's music, in which a reed sings the tune and the harp rests for the last bar.
pub fn ending() -> Vec<Note> {
    let mut notes = Vec::new();
    for (number, bar) in ENDING_BARS.iter().enumerate() {
        let harp = if number + 1 < ENDING_BARS.len() { bar.pulse() } else { Vec::new() };
        let played = [bar.dusk(), bar.song(), harp].concat();
        notes.extend(played.iter().map(|note| note.delayed(number as f32 * BAR_SECONDS)));
    }
    notes
}

#[derive(Clone, Copy)]
pub enum Stem {
    /// Slow chords and a bell.
    Dusk,
    /// A walking bass and a harp.
    Pulse,
    /// Drums, and a figure four times as fast.
    Chase,
}

impl Stem {
    pub const ALL: [Self; 3] = [Self::Dusk, Self::Pulse, Self::Chase];

    pub fn level(self, tension: f32) -> f32 {
        match self {
            Self::Dusk => 1.0 - 0.3 * tension,
            Self::Pulse => (tension * 2.0).min(1.0),
            Self::Chase => (tension * 2.0 - 1.0).max(0.0),
        }
    }

    pub fn synthesise(self) -> Clip {
        let mut notes = Vec::new();
        for (number, bar) in (0u8..).zip(&BARS) {
            let played = match self {
                Self::Dusk => bar.dusk(),
                Self::Pulse => bar.pulse(),
                Self::Chase => bar.chase(),
            };
            notes.extend(played.iter().map(|note| note.delayed(f32::from(number) * BAR_SECONDS)));
        }
        Clip::looping(&notes, BARS.len() as f32 * BAR_SECONDS)
    }
}

impl Bar {
    fn dusk(&self) -> Vec<Note> {
        let chord = self.chord.iter().zip([0.0, -0.5, 0.5]).map(|(&pitch, pan)| {
            Pad.note(hz(pitch), BAR_SECONDS * 1.6, 0.04).swelling(0.25).panned(pan)
        });
        let tune = (self.tune.iter())
            .map(|&(beat, pitch)| Bell.note(hz(pitch), 2.6, 0.045).delayed(beat * BEAT_SECONDS));
        chord.chain(tune).collect()
    }

    fn song(&self) -> Vec<Note> {
        let sing = |&(beat, pitch): &(f32, i8)| {
            Reed.note(hz(pitch - 12), 1.8, 0.07).swelling(0.08).delayed(beat * BEAT_SECONDS)
        };
        self.tune.iter().map(sing).collect()
    }

    fn pulse(&self) -> Vec<Note> {
        every(2, |step| {
            let pitch = self.chord[[0, 1, 2, 1][step % 4]] + 12;
            let harp = Pluck.note(hz(pitch), 0.5, 0.035).panned([-0.4, 0.4][step % 2]);
            let is_stressed = [0, 3, 6].contains(&(step % 8));
            [Some(harp), is_stressed.then(|| Pluck.note(hz(self.chord[0] - 12), 0.8, 0.11))]
        })
    }

    fn chase(&self) -> Vec<Note> {
        every(4, |step| {
            let pitch = self.chord[0] + [12, 12, 19, 12, 24, 12, 19, 13][step % 8];
            let drum = match step % 8 {
                0 | 3 | 6 => Sine.note(130.0, 0.22, 0.24).gliding_to(42.0),
                4 => Noise.note(5000.0, 0.16, 0.13).gliding_to(2000.0),
                _ => Noise.note(14_000.0, 0.04, 0.04).panned(0.3),
            };
            [Some(Reed.note(hz(pitch), 0.16, 0.04).panned(-0.2)), Some(drum)]
        })
    }
}

/// A bar of even steps, this many to the beat.
fn every(steps_a_beat: u8, play: impl Fn(usize) -> [Option<Note>; 2]) -> Vec<Note> {
    let at_step = |step: u8| {
        let seconds = f32::from(step) / f32::from(steps_a_beat) * BEAT_SECONDS;
        play(step.into()).into_iter().flatten().map(move |note| note.delayed(seconds))
    };
    (0..BEATS_A_BAR * steps_a_beat).flat_map(at_step).collect()
}
