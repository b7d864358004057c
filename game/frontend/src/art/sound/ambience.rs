//! What each biome sounds like: moving air, and small sounds scattered over it.

use gloam_engine::Wave::{Bell, Noise, Pad, Pluck, Reed, Sine};
use gloam_engine::{Clip, Note};
use gloam_rules::Biome;
use gloam_rules::taming::Element;

use super::hz;
use crate::art::atmosphere::Atmosphere;
use crate::art::place_rng::PlaceRng;

const LOOP_SECONDS: f32 = 17.0;
/// The scale that chimes keep to, in semitones, so that they suit the music.
const PENTATONIC: [i8; 5] = [0, 3, 5, 7, 10];

struct Scatter {
    notes: Vec<Note>,
    rng: PlaceRng,
}

pub fn of_biome(biome: Biome) -> Clip {
    let mut mix = Scatter { notes: Vec::new(), rng: PlaceRng::new(biome as u64) };
    match biome {
        Biome::Forest => mix.wind(2400.0, 0.012).calls(6, 2600.0, 1.3, 3).calls(2, 420.0, 0.9, 2),
        Biome::Plains => mix.wind(1300.0, 0.025).crickets(14),
        Biome::Desert => mix.wind(700.0, 0.05).wind(6000.0, 0.008),
        Biome::Tundra => mix.wind(1700.0, 0.04).whistles(5, 760.0),
        Biome::Volcano => mix.wind(130.0, 0.14).crackles(70).bubbles(9, 80.0, 0.1),
        Biome::Swamp => mix.wind(300.0, 0.03).croaks(9).bubbles(12, 220.0, 0.04).crickets(4),
        Biome::Metal => mix.drone(-17).drone(-5).chimes(7, -3).crackles(10),
        Biome::Stone => mix.wind(260.0, 0.07).bubbles(11, 1200.0, 0.045),
        Biome::Mushroom => mix.drone(-9).bubbles(26, 480.0, 0.03),
        Biome::Astral => mix.drone(12).drone(19).whistles(4, 1760.0).chimes(4, 36),
        Biome::Shallows => mix.wind(3600.0, 0.03).bubbles(44, 700.0, 0.018),
        Biome::Crystal => mix.drone(7).chimes(18, 36),
    };
    Clip::looping(&mix.notes, LOOP_SECONDS)
}

pub fn of_atmosphere(atmosphere: Atmosphere) -> Clip {
    let mut mix = Scatter { notes: Vec::new(), rng: PlaceRng::new(atmosphere.rgb().into()) };
    match atmosphere {
        Atmosphere::Fog => mix.wind(420.0, 0.05).drone(-12).whistles(3, 220.0),
        Atmosphere::Flood => mix.wind(5200.0, 0.025).wind(240.0, 0.04).bubbles(60, 1500.0, 0.02),
        Atmosphere::Bloom(element) => match element {
            Element::Neutral => mix.crickets(10),
            Element::Fire => mix.crackles(90),
            Element::Water => mix.bubbles(30, 600.0, 0.03),
            Element::Nature => mix.calls(9, 3000.0, 1.2, 4),
            Element::Dark => mix.drone(-14),
            Element::Light => mix.drone(24),
        }
        .chimes(12, 24),
        Atmosphere::Restless => mix.wind(90.0, 0.08).scatter(4, |rng| {
            let growl = Reed.note(rng.between(58.0, 75.0), 2.2, 0.04).gliding_to(42.0);
            let footfall = Sine.note(70.0, 0.35, 0.12).gliding_to(38.0);
            [vec![growl.swelling(0.3)], repeated(footfall, 3, 0.9)].concat()
        }),
    };
    Clip::looping(&mix.notes, LOOP_SECONDS)
}

pub fn storm() -> Clip {
    let mut mix = Scatter { notes: Vec::new(), rng: PlaceRng::new(0) };
    mix.wind(150.0, 0.22).wind(1400.0, 0.1).whistles(7, 520.0).crackles(40);
    mix.scatter(3, |_| vec![Noise.note(700.0, 3.0, 0.35).gliding_to(60.0)]);
    Clip::looping(&mix.notes, LOOP_SECONDS)
}

impl Scatter {
    /// Plays `sound` once in each of `count` stretches of the loop, from any side.
    fn scatter(&mut self, count: u8, sound: impl Fn(&mut PlaceRng) -> Vec<Note>) -> &mut Self {
        for stretch in (0..count).map(f32::from) {
            let start = (stretch + self.rng.unit() * 0.8) / f32::from(count) * LOOP_SECONDS;
            let pan = self.rng.spread(0.8);
            let notes = sound(&mut self.rng);
            self.notes.extend(notes.iter().map(|note| note.delayed(start).panned(pan)));
        }
        self
    }

    fn wind(&mut self, pitch_hz: f32, gain: f32) -> &mut Self {
        self.scatter(7, |rng| {
            let gust = Noise.note(pitch_hz * rng.between(0.7, 1.3), 7.0, gain);
            vec![gust.gliding_to(pitch_hz * rng.between(0.6, 1.4)).swelling(0.4)]
        })
    }

    fn drone(&mut self, semitones: i8) -> &mut Self {
        self.scatter(4, |_| vec![Pad.note(hz(semitones), 9.0, 0.018).swelling(0.4)])
    }

    fn whistles(&mut self, count: u8, pitch_hz: f32) -> &mut Self {
        self.scatter(count, |rng| {
            let whistle = Pad.note(pitch_hz * rng.between(0.8, 1.2), 3.5, 0.01);
            vec![whistle.gliding_to(pitch_hz * rng.between(0.7, 1.4)).swelling(0.5)]
        })
    }

    fn chimes(&mut self, count: u8, lowest_semitones: i8) -> &mut Self {
        self.scatter(count, |rng| {
            vec![Bell.note(hz(lowest_semitones + PENTATONIC[rng.below(5)]), 2.2, 0.022)]
        })
    }

    fn bubbles(&mut self, count: u8, pitch_hz: f32, gain: f32) -> &mut Self {
        self.scatter(count, |rng| {
            let from_hz = pitch_hz * rng.between(0.7, 1.4);
            vec![Sine.note(from_hz, 0.11, gain).gliding_to(from_hz * 2.1)]
        })
    }

    fn crackles(&mut self, count: u8) -> &mut Self {
        self.scatter(count, |rng| vec![Noise.note(9000.0, 0.02, rng.between(0.02, 0.08))])
    }

    /// Bird calls, in which the pitch of every syllable bends by `bend`.
    fn calls(&mut self, count: u8, pitch_hz: f32, bend: f32, syllables: u8) -> &mut Self {
        self.scatter(count, |rng| {
            let from_hz = pitch_hz * rng.between(0.85, 1.2);
            let seconds = 6.0 / pitch_hz.sqrt();
            let syllable = Sine.note(from_hz, seconds, 0.022).gliding_to(from_hz * bend);
            repeated(syllable.swelling(0.3), syllables, seconds * 1.3)
        })
    }

    fn crickets(&mut self, count: u8) -> &mut Self {
        self.scatter(count, |rng| {
            repeated(Pluck.note(rng.between(4000.0, 4500.0), 0.04, 0.012), 6, 0.055)
        })
    }

    fn croaks(&mut self, count: u8) -> &mut Self {
        self.scatter(count, |rng| {
            repeated(Reed.note(rng.between(130.0, 210.0), 0.04, 0.06), 7, 0.038)
        })
    }
}

fn repeated(note: Note, times: u8, interval_seconds: f32) -> Vec<Note> {
    (0..times).map(|time| note.delayed(f32::from(time) * interval_seconds)).collect()
}
