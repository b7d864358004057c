//! Every sound effect, as notes.
//!
//! A menu plays a cue with `theme::play(context, cue)`, and a mode with `Sounds::play`, or with
//! `Sounds::play_from` if the sound has a place.

use gloam_engine::Wave::{Bell, Noise, Pad, Pluck, Reed, Sine};
use gloam_engine::{Note, Wave};

use super::{hz, music};

macro_rules! cues {
    ($($(#[$doc:meta])* $cue:ident => $notes:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Cue {
            $($(#[$doc])* $cue,)*
        }

        impl Cue {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$cue,)*];

            pub(super) fn notes(self) -> Vec<Note> {
                match self {
                    $(Self::$cue => $notes.concat(),)*
                }
            }
        }
    };
}

cues! {
    MenuMove => [tune(Pluck, &[24], 0.025, 0.1)],
    MenuConfirm => [tune(Pluck, &[19, 24], 0.05, 0.16)],
    MenuBack => [tune(Pluck, &[19, 12], 0.05, 0.14)],
    Refused => [tune(Reed, &[1, 0], 0.06, 0.12)],
    Purchase => [tune(Bell, &[34, 39, 43], 0.06, 0.12)],
    Heal => [tune(Sine, &[19, 22, 27, 31, 34], 0.09, 0.14)],
    Countdown => [tune(Bell, &[19], 0.12, 0.18)],

    Encounter => [tune(Reed, &[7, 13, 19], 0.06, 0.16), thud(130.0, 0.3, 0.4)],
    Hit => [thud(190.0, 0.16, 0.5), glide(Noise, 5000.0, 900.0, 0.12, 0.3)],
    CriticalHit => [thud(150.0, 0.3, 0.6), rush(8000.0, 700.0, 0.25), tune(Bell, &[36], 0.1, 0.16)],
    Miss => [rush(2000.0, 6000.0, 0.22)],
    Status => [tune(Sine, &[18, 17, 18, 13], 0.06, 0.15)],
    Faint => [glide(Reed, 440.0, 90.0, 0.6, 0.16)],
    Swap => [glide(Sine, 300.0, 900.0, 0.2, 0.2), rush(1500.0, 5000.0, 0.2)],
    Guard => [tune(Bell, &[12, 19], 0.04, 0.16), thud(220.0, 0.1, 0.25)],
    Blocked => [glide(Bell, 1500.0, 1350.0, 0.35, 0.18), thud(300.0, 0.07, 0.3)],
    Mend => [tune(Sine, &[22, 26, 29], 0.07, 0.14)],
    Drain => [glide(Reed, 620.0, 210.0, 0.3, 0.12), glide(Sine, 240.0, 700.0, 0.45, 0.14)],
    StatRises => [tune(Reed, &[10, 14, 17, 22], 0.05, 0.12)],
    StatFalls => [tune(Reed, &[20, 16, 13, 8], 0.05, 0.12)],
    WindUp => [glide(Reed, 70.0, 330.0, 0.8, 0.2), rush(400.0, 4000.0, 0.8)],
    Unleash => [thud(95.0, 0.55, 0.55), rush(6000.0, 300.0, 0.4)],
    Dart => [rush(3000.0, 9000.0, 0.09), glide(Pluck, 900.0, 1800.0, 0.08, 0.14)],
    Trait => [tune(Bell, &[24, 23, 31], 0.06, 0.13)],
    Roar => [glide(Reed, 150.0, 48.0, 1.1, 0.3), glide(Noise, 1400.0, 160.0, 1.0, 0.3), thud(90.0, 0.5, 0.45)],
    ChainShake => [tune(Bell, &[38, 41, 37], 0.035, 0.1)],
    Caught => [tune(Bell, &[15, 19, 22, 27, 31], 0.09, 0.15), chord(&[3, 10, 19], 1.2)],
    BrokeFree => [tune(Bell, &[41, 35, 30, 23], 0.04, 0.12), thud(160.0, 0.2, 0.35)],
    Fled => [rush(5000.0, 900.0, 0.4), tune(Pluck, &[19, 15, 12], 0.06, 0.12)],
    FightWon => [tune(Pluck, &[15, 19, 22, 27], 0.1, 0.2)],
    LevelUp => [tune(Reed, &[15, 22, 27, 31, 34, 39], 0.07, 0.11), chord(&[3, 15, 22], 1.0)],

    Footstep => [glide(Noise, 1100.0, 300.0, 0.07, 0.09)],
    Splash => [glide(Noise, 4500.0, 1800.0, 0.15, 0.06), glide(Sine, 420.0, 760.0, 0.06, 0.03)],
    Throw => [rush(7000.0, 1500.0, 0.2), tune(Bell, &[40, 43], 0.04, 0.07)],
    Chest => [thud(140.0, 0.1, 0.25), tune(Bell, &[27, 31, 34, 39], 0.07, 0.16)],
    Spring => [tune(Sine, &[27, 34, 31, 39, 36, 43], 0.07, 0.11), glide(Noise, 5000.0, 2200.0, 0.6, 0.07)],
    Beacon => [rush(300.0, 2600.0, 0.7), thud(120.0, 0.3, 0.3), chord(&[0, 7, 16], 1.4)],
    Hoard => [tune(Bell, &[39, 43, 41, 46, 43, 48, 46, 51], 0.05, 0.1), chord(&[3, 15, 19], 1.6)],
    Geode => [tune(Bell, &[36, 42, 47, 54], 0.11, 0.13), chord(&[6, 13], 1.2)],
    Surfacing => [glide(Noise, 120.0, 700.0, 1.3, 0.28), tune(Bell, &[18, 25, 30, 37], 0.2, 0.13)],
    Ambush => [glide(Reed, 130.0, 420.0, 0.3, 0.25), rush(900.0, 3000.0, 0.25)],
    PortalOpens => [tune(Bell, &[17, 24, 31, 38], 0.16, 0.16), chord(&[5, 12, 19], 1.6)],
    Warning => [glide(Reed, 110.0, 82.0, 1.6, 0.25), glide(Noise, 400.0, 90.0, 2.0, 0.3)],
    Heartbeat => [tune(Pluck, &[-13, -17], 0.13, 0.45)],
    Triumph => [tune(Pluck, &[15, 19, 22, 27, 31, 34], 0.12, 0.18), chord(&[3, 10, 19], 2.2)],
    Defeat => [tune(Reed, &[12, 11, 7, 0], 0.22, 0.13), chord(&[-12, 0, 3], 2.0)],

    NewSpecies => [tune(Bell, &[27, 31, 34, 38], 0.08, 0.14), after(0.4, tune(Bell, &[39, 43, 46], 0.14, 0.12)), chord(&[3, 10, 19, 26], 1.8)],
    NewMove => [tune(Pluck, &[17, 24, 29], 0.07, 0.17), after(0.21, tune(Bell, &[36, 41], 0.12, 0.12)), rush(2000.0, 8000.0, 0.3)],
    /// Climbs for 2.4 s, after which `Evolved` should follow.
    Evolving => [climb(2.4), vec![Pad.note(hz(0), 2.7, 0.16).gliding_to(hz(12)).swelling(0.85), Noise.note(300.0, 2.6, 0.14).gliding_to(7000.0).swelling(0.9)]],
    Evolved => [thud(120.0, 0.5, 0.4), tune(Reed, &[12, 19, 24, 28], 0.09, 0.11), after(0.4, tune(Bell, &[36, 40, 43, 48], 0.15, 0.12)), chord(&[0, 7, 16, 24], 2.6)],
    /// A duplicate has raised a monster's potential.
    Bond => [glide(Sine, hz(15), hz(22), 0.5, 0.12), glide(Sine, hz(29), hz(22), 0.5, 0.1), after(0.4, tune(Bell, &[34, 39], 0.16, 0.13)), chord(&[3, 10], 1.4)],
    RemedyUsed => [glide(Sine, 500.0, 1100.0, 0.05, 0.22), after(0.08, tune(Sine, &[24, 27, 31, 36], 0.08, 0.13))],
    LureUsed => [glide(Sine, hz(31), hz(38), 0.25, 0.14), after(0.28, glide(Sine, hz(38), hz(34), 0.5, 0.14)), rush(1200.0, 3500.0, 0.7)],
    SmokeUsed => [thud(240.0, 0.08, 0.35), glide(Noise, 7000.0, 500.0, 0.8, 0.22)],
    VeilUsed => [tune(Bell, &[43, 38, 34, 31, 26], 0.09, 0.09), glide(Pad, hz(19), hz(7), 1.1, 0.12), rush(5000.0, 600.0, 0.9)],
    ItemFound => [tune(Pluck, &[22, 29], 0.06, 0.16), after(0.12, tune(Bell, &[41], 0.14, 0.13))],
    CharmGiven => [glide(Noise, 5000.0, 3000.0, 0.04, 0.14), tune(Bell, &[43, 36, 46], 0.07, 0.1), chord(&[12, 19], 0.7)],
    ContractMet => [thud(170.0, 0.12, 0.4), after(0.1, tune(Pluck, &[19, 24, 24, 31], 0.09, 0.17))],
    Badge => [tune(Reed, &[10, 10, 10, 15], 0.11, 0.12), after(0.5, tune(Bell, &[27, 34, 39, 43], 0.14, 0.14)), after(0.33, thud(110.0, 0.5, 0.35)), after(0.33, chord(&[-9, 3, 10, 19], 2.4))],
    Milestone => [tune(Pluck, &[20, 24, 27, 32, 27, 32, 36], 0.08, 0.15), chord(&[-4, 8, 15], 1.7)],
    CosmeticEarned => [rush(1500.0, 6000.0, 0.25), tune(Bell, &[29, 33, 36, 41, 45], 0.06, 0.11), chord(&[5, 21], 1.1)],
    /// A duel's winner has taken the loser's satchel.
    SatchelTaken => [rush(900.0, 6000.0, 0.16), after(0.12, thud(180.0, 0.15, 0.4)), after(0.16, tune(Bell, &[30, 29, 36], 0.07, 0.12))],
    RivalNear => [tune(Pluck, &[-5, -4, -5, -4], 0.17, 0.26), after(0.5, glide(Reed, hz(18), hz(17), 0.8, 0.08))],
    LastGuardianWakes => [thud(70.0, 1.2, 0.45), after(0.8, thud(70.0, 1.2, 0.4)), glide(Noise, 90.0, 900.0, 3.0, 0.22), tune(Bell, &[0, 6, -1], 0.7, 0.17), after(1.2, glide(Reed, 55.0, 110.0, 2.2, 0.18)), chord(&[-12, -6, 1], 4.0)],
    /// The ending's music. It plays once at the music's volume, and the usual music waits for it.
    Ending => [music::ending()],

    Bolt => [glide(Pluck, 1300.0, 320.0, 0.13, 0.16), glide(Noise, 7000.0, 2000.0, 0.05, 0.08)],
    HeavyBolt => [glide(Reed, 420.0, 80.0, 0.35, 0.24), rush(3000.0, 500.0, 0.3)],
    Blast => [thud(110.0, 0.5, 0.55), glide(Noise, 3000.0, 150.0, 0.6, 0.42)],
    BoltLands => [tune(Pluck, &[36], 0.03, 0.17), thud(260.0, 0.06, 0.2)],
    Deflected => [glide(Bell, 2100.0, 2600.0, 0.18, 0.09)],
    Hurt => [thud(150.0, 0.18, 0.45), glide(Noise, 1600.0, 400.0, 0.12, 0.22)],
    Knockout => [glide(Reed, 330.0, 60.0, 0.5, 0.18), rush(2500.0, 300.0, 0.45)],
    Respawn => [glide(Pad, 220.0, 660.0, 0.5, 0.2)],
    NoAmmo => [glide(Noise, 2600.0, 2000.0, 0.03, 0.2)],
    Leap => [rush(800.0, 5000.0, 0.4), glide(Sine, 180.0, 520.0, 0.25, 0.2)],
    Phase => [glide(Pad, 900.0, 300.0, 0.6, 0.2), tune(Bell, &[36, 43], 0.08, 0.07)],
    Cloak => [rush(6000.0, 700.0, 0.55), glide(Sine, 520.0, 130.0, 0.5, 0.12)],
    Scrap => [tune(Bell, &[20, 26], 0.045, 0.15), glide(Noise, 6000.0, 3000.0, 0.07, 0.1)],
    RobotIdle => [chirps(&[(24, 26), (22, 22), (26, 21)], 0.13)],
    RobotGreets => [chirps(&[(22, 29), (27, 36)], 0.12)],
    RobotAttacked => [chirps(&[(38, 31), (38, 31), (40, 31), (41, 33)], 0.07)],
    RobotDies => [chirps(&[(34, 27), (27, 19), (20, -5)], 0.2), thud(120.0, 0.4, 0.4)],
    WeScore => [tune(Bell, &[31, 36], 0.05, 0.15)],
    TheyScore => [tune(Pluck, &[10, 6], 0.05, 0.16)],
    WeSteal => [glide(Sine, 700.0, 1500.0, 0.11, 0.14)],
    TheySteal => [glide(Reed, 480.0, 300.0, 0.12, 0.13)],
}

fn glide(wave: Wave, from_hz: f32, to_hz: f32, seconds: f32, gain: f32) -> Vec<Note> {
    vec![wave.note(from_hz, seconds, gain).gliding_to(to_hz)]
}

fn thud(from_hz: f32, seconds: f32, gain: f32) -> Vec<Note> {
    glide(Sine, from_hz, from_hz / 3.0, seconds, gain)
}

fn after(seconds: f32, notes: Vec<Note>) -> Vec<Note> {
    notes.iter().map(|note| note.delayed(seconds)).collect()
}

/// A broken chord that rises and quickens.
fn climb(seconds: f32) -> Vec<Note> {
    const STEPS: i8 = 24;
    let note = |step: i8| {
        let pitch = 12 + [0, 7, 12][step as usize % 3] + step / 3 * 2;
        let share = (f32::from(step) / f32::from(STEPS)).powf(0.7);
        Pluck.note(hz(pitch), 0.3, 0.12).delayed(share * seconds)
    };
    (0..STEPS).map(note).collect()
}

/// Air that swells and passes.
fn rush(from_hz: f32, to_hz: f32, seconds: f32) -> Vec<Note> {
    vec![Noise.note(from_hz, seconds, 0.18).gliding_to(to_hz).swelling(0.3)]
}

fn chord(semitones: &[i8], seconds: f32) -> Vec<Note> {
    semitones.iter().map(|&pitch| Pad.note(hz(pitch), seconds, 0.09).swelling(0.25)).collect()
}

/// Pitches one after another, each ringing on under the next few.
fn tune(wave: Wave, semitones: &[i8], beat_seconds: f32, gain: f32) -> Vec<Note> {
    let note = |(beat, &pitch): (u8, &i8)| {
        wave.note(hz(pitch), beat_seconds * 4.0, gain).delayed(f32::from(beat) * beat_seconds)
    };
    (0..).zip(semitones).map(note).collect()
}

/// A robot's syllables, each sliding from one pitch to another.
fn chirps(syllables: &[(i8, i8)], beat_seconds: f32) -> Vec<Note> {
    let note = |(beat, &(from, to)): (u8, &(i8, i8))| {
        let syllable = Reed.note(hz(from), beat_seconds * 1.2, 0.11).gliding_to(hz(to));
        syllable.swelling(0.25).delayed(f32::from(beat) * beat_seconds)
    };
    (0..).zip(syllables).map(note).collect()
}
