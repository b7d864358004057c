//! Effects, ambience and music, all synthesised from notes.

mod ambience;
mod cues;
mod music;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::thread::{self, JoinHandle};

use glam::Vec2;
use gloam_engine::{Audio, Clip, FrameWorker, Loop, Pace};
use gloam_rules::Biome;

pub use self::cues::Cue;
use self::music::Stem;
use crate::art::atmosphere::Atmosphere;
use crate::settings::PlayerSettings;

/// Nothing is heard from farther away.
const EARSHOT_PX: f32 = 900.0;
/// A sound this far to one side is panned all the way.
const FULL_PAN_PX: f32 = 600.0;
/// A cue is not repeated within this time unless it is louder, so that a crowd's sounds do not
/// merge into a buzz.
const SHORTEST_REPEAT_SECONDS: f32 = 0.05;
const CROSSFADE_SECONDS: f32 = 2.0;

/// The volume of each kind of sound, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    pub effects: f32,
    pub music: f32,
    pub ambience: f32,
}

impl Volumes {
    fn of(self, cue: Cue) -> f32 {
        if cue == Cue::Ending { self.music } else { self.effects }
    }
}

impl Default for Volumes {
    fn default() -> Self {
        Self { effects: 1.0, music: 1.0, ambience: 1.0 }
    }
}

impl From<&PlayerSettings> for Volumes {
    fn from(settings: &PlayerSettings) -> Self {
        let share = |pct: u8| f32::from(pct) * f32::from(settings.master_volume_pct) / 10_000.0;
        Self {
            effects: share(settings.effects_volume_pct),
            music: share(settings.music_volume_pct),
            ambience: share(settings.ambience_volume_pct),
        }
    }
}

/// The state that chooses the music and the ambience.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soundscape {
    pub biome: Option<Biome>,
    /// The cave's character, which is heard over the biome.
    pub atmosphere: Option<Atmosphere>,
    /// The intensity of the music, from 0 at rest to 1 in the last stretch.
    pub tension: f32,
    /// How loudly the storm howls, from 0 to 1.
    pub storm: f32,
}

impl Soundscape {
    pub const MENUS: Self = Self { biome: None, atmosphere: None, tension: 0.0, storm: 0.0 };
}

/// A group of background loops that start together, and so stay in step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LoopGroup {
    Music,
    Ambience(Biome),
    Atmosphere(Atmosphere),
    Storm,
}

impl LoopGroup {
    fn synthesise(self) -> Vec<Clip> {
        match self {
            Self::Music => Stem::ALL.map(Stem::synthesise).into(),
            Self::Ambience(biome) => vec![ambience::of_biome(biome)],
            Self::Atmosphere(atmosphere) => vec![ambience::of_atmosphere(atmosphere)],
            Self::Storm => vec![ambience::storm()],
        }
    }

    /// The level that the group's loop with this index should fade to.
    fn level(self, index: usize, scape: Soundscape) -> f32 {
        match self {
            Self::Music => Stem::ALL[index].level(scape.tension),
            Self::Ambience(biome) => f32::from(scape.biome == Some(biome)),
            Self::Atmosphere(atmosphere) => f32::from(scape.atmosphere == Some(atmosphere)),
            Self::Storm => scape.storm,
        }
    }
}

/// A group of loops that is playing. Synthesising one takes longer than a frame, so a thread does
/// it.
struct Playing {
    synthesising: Option<JoinHandle<Vec<Clip>>>,
    /// Each loop, with its current level.
    loops: Vec<(Loop, f32)>,
}

#[derive(Default)]
struct Effect {
    /// `None` until the clip has been synthesised, which starts when the effect is first played.
    clip: Option<Clip>,
    played_seconds: f32,
    /// The gain, pan and pitch with which the effect was last played.
    played: PlayParams,
}

#[derive(Clone, Copy, Default)]
struct PlayParams {
    gain: f32,
    pan: f32,
    pitch: f32,
}

impl Effect {
    fn sound(&self, audio: &mut Audio, volume: f32) {
        let PlayParams { gain, pan, pitch } = self.played;
        if let Some(clip) = &self.clip {
            audio.play(clip, gain * volume, pan, pitch);
        }
    }
}

pub struct Sounds {
    /// Effects are skipped while this is set, as when a replay plays too fast to be heard.
    pub skips_cues: bool,
    audio: Audio,
    volumes: Volumes,
    effects: HashMap<Cue, Effect>,
    synthesiser: FrameWorker<Cue, Clip>,
    loop_groups: HashMap<LoopGroup, Playing>,
    seconds: f32,
    /// The usual music is silent until this time, while the ending's music plays.
    music_resumes_seconds: f32,
}

impl Sounds {
    pub fn new(audio: Audio) -> Self {
        Self {
            skips_cues: false,
            audio,
            volumes: Volumes::default(),
            effects: HashMap::new(),
            synthesiser: FrameWorker::start(Pace::RealTime),
            loop_groups: HashMap::new(),
            seconds: 0.0,
            music_resumes_seconds: 0.0,
        }
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        self.volumes = volumes;
    }

    pub fn play(&mut self, cue: Cue) {
        self.play_from(cue, Vec2::ZERO);
    }

    /// Plays an effect. `offset_px` points from the listener to the source.
    pub fn play_from(&mut self, cue: Cue, offset_px: Vec2) {
        self.play_pitched(cue, offset_px, 1.0);
    }

    /// Plays an effect with every frequency multiplied by `pitch`.
    pub fn play_pitched(&mut self, cue: Cue, offset_px: Vec2, pitch: f32) {
        let (gain, pan) = gain_and_pan(offset_px);

        if self.audio.is_silent() || self.skips_cues {
            return;
        }
        if cue == Cue::Ending {
            if self.seconds < self.music_resumes_seconds {
                return;
            }
            self.music_resumes_seconds = self.seconds + music::ENDING_SECONDS;
        }
        let effect = self.effects.entry(cue).or_default();
        if effect.clip.is_none() {
            self.synthesiser.request(cue, move || Clip::once(&cue.notes()));
        }
        let is_fresh = self.seconds - effect.played_seconds >= SHORTEST_REPEAT_SECONDS;
        if is_fresh || gain > effect.played.gain {
            effect.played_seconds = self.seconds;
            effect.played = PlayParams { gain, pan, pitch };
            effect.sound(&mut self.audio, self.volumes.of(cue));
        }
    }

    /// Plays the effects that have been waiting for their clips.
    fn sound_new_effects(&mut self) {
        while let Some((cue, clip)) = self.synthesiser.take_result() {
            let effect = self.effects.entry(cue).or_default();
            effect.clip = Some(clip);
            effect.sound(&mut self.audio, self.volumes.of(cue));
        }
    }

    /// Fades the background loops toward `scape`. Call it once a frame.
    pub fn advance(&mut self, frame_seconds: f32, scape: Soundscape) {
        self.seconds += frame_seconds;
        if self.audio.is_silent() {
            return;
        }
        self.sound_new_effects();
        let storm = (scape.storm > 0.0).then_some(LoopGroup::Storm);
        let atmosphere = scape.atmosphere.map(LoopGroup::Atmosphere);
        let wanted =
            [Some(LoopGroup::Music), scape.biome.map(LoopGroup::Ambience), atmosphere, storm];
        for group in wanted.into_iter().flatten() {
            self.loop_groups.entry(group).or_insert_with(|| Playing {
                synthesising: Some(thread::spawn(move || group.synthesise())),
                loops: Vec::new(),
            });
        }
        let step = frame_seconds / CROSSFADE_SECONDS;
        let is_music_waiting = self.seconds < self.music_resumes_seconds;
        self.loop_groups.retain(|&group, playing| {
            playing.start_if_ready(&mut self.audio);
            let volume =
                if group == LoopGroup::Music { self.volumes.music } else { self.volumes.ambience };
            for (index, (repeating, level)) in playing.loops.iter_mut().enumerate() {
                let is_waiting = group == LoopGroup::Music && is_music_waiting;
                let target = if is_waiting { 0.0 } else { group.level(index, scape) };
                *level += (target - *level).clamp(-step, step);
                repeating.set_gain(*level * volume);
            }
            wanted.contains(&Some(group)) || playing.loops.iter().any(|&(_, level)| level > 0.0)
        });
    }
}

impl Playing {
    fn start_if_ready(&mut self, audio: &mut Audio) {
        if let Some(thread) = self.synthesising.take_if(|thread| thread.is_finished()) {
            let clips = thread.join().unwrap_or_default();
            self.loops = clips.iter().map_while(|clip| Some((audio.repeat(clip)?, 0.0))).collect();
        }
    }
}

fn gain_and_pan(offset_px: Vec2) -> (f32, f32) {
    let nearness = (1.0 - offset_px.length() / EARSHOT_PX).max(0.0);
    (nearness * nearness, (offset_px.x / FULL_PAN_PX).clamp(-1.0, 1.0) * 0.8)
}

/// The pitch this many semitones above the D below middle C, which is the key of the game.
fn hz(semitones: i8) -> f32 {
    146.83 * (f32::from(semitones) / 12.0).exp2()
}
