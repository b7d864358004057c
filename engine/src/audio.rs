//! Mixes clips for the speakers, or for a recording.

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::effect::Effect;
use kira::effect::reverb::ReverbBuilder;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, Decibels, Frame, Mix, Panning, Tween};

use crate::Clip;
use crate::speakers::Speakers;
use crate::synth::SAMPLE_RATE;

/// The limiter keeps every sample below this level, however much plays at once.
const CEILING: f32 = 0.9;
const LIMITER_RELEASE_SECONDS: f32 = 0.3;
/// Past this many at once, a new sound is left out.
const MAX_SOUNDS: usize = 96;

/// The mixer, which plays to the speakers, to a recording, or nowhere.
pub struct Audio {
    track: Option<TrackHandle>,
    speakers: Option<AudioManager<Speakers>>,
    offline: Option<AudioManager<OfflineBackend>>,
}

impl Audio {
    /// Opens the speakers. The mixer is silent for as long as there is no sound device.
    pub fn open() -> Self {
        let speakers = AudioManager::new(Default::default());
        let mut speakers =
            speakers.inspect_err(|error| tracing::info!("playing without sound: {error}")).ok();
        Self { track: speakers.as_mut().and_then(main_track), speakers, offline: None }
    }

    pub fn silent() -> Self {
        Self { track: None, speakers: None, offline: None }
    }

    /// A mixer without a device, which advances only when [`Self::record`] is called.
    pub fn offline() -> Self {
        let Ok(mut offline) = AudioManager::new(Default::default());
        Self { track: main_track(&mut offline), speakers: None, offline: Some(offline) }
    }

    pub fn is_silent(&mut self) -> bool {
        self.track.is_none()
            || self.speakers.as_mut().is_some_and(|manager| !manager.backend_mut().is_playing())
    }

    /// Plays a clip once. `pan` runs from -1 at the left to 1 at the right, and `pitch` multiplies
    /// every frequency.
    pub fn play(&mut self, clip: &Clip, gain: f32, pan: f32, pitch: f32) {
        if let Some(track) = self.track.as_mut().filter(|_| gain > 0.0) {
            let sound = clip.0.volume(decibels(gain)).panning(Panning(pan));
            _ = track.play(sound.playback_rate(f64::from(pitch)));
        }
    }

    /// Starts looping a clip, at zero gain.
    pub fn repeat(&mut self, clip: &Clip) -> Option<Loop> {
        let sound = clip.0.loop_region(..).volume(Decibels::SILENCE);
        Some(Loop { handle: self.track.as_mut()?.play(sound).ok()?, gain: 0.0 })
    }

    /// Mixes the next `length` of sound and appends it to a recording. It does nothing unless the
    /// mixer is offline.
    pub fn record(&mut self, length: Duration, recording: &mut Recording) {
        let Some(OfflineBackend(Some(renderer))) =
            self.offline.as_mut().map(AudioManager::backend_mut)
        else {
            return;
        };
        let first = recording.samples.len();
        let frames = (length.as_secs_f32() * SAMPLE_RATE as f32) as usize;
        recording.samples.resize(first + 2 * frames, 0.0);
        renderer.on_start_processing();
        renderer.process(&mut recording.samples[first..], 2);
    }
}

fn main_track<B: Backend>(manager: &mut AudioManager<B>) -> Option<TrackHandle> {
    let echo = ReverbBuilder::new().feedback(0.82).damping(0.5).mix(Mix(0.06));
    let track = TrackBuilder::new().sound_capacity(MAX_SOUNDS).with_effect(echo);
    manager.add_sub_track(track.with_built_effect(Box::new(Limiter { peak: 0.0 }))).ok()
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// A clip that repeats until this is dropped.
pub struct Loop {
    handle: StaticSoundHandle,
    gain: f32,
}

impl Loop {
    /// Fades to this gain in a twentieth of a second.
    pub fn set_gain(&mut self, gain: f32) {
        if std::mem::replace(&mut self.gain, gain) != gain {
            let glide = Tween { duration: Duration::from_millis(50), ..Tween::default() };
            self.handle.set_volume(decibels(gain), glide);
        }
    }
}

impl Drop for Loop {
    fn drop(&mut self) {
        self.handle.stop(Tween::default());
    }
}

/// A peak limiter, which lowers the gain at once when a sample would pass the ceiling, and raises
/// it again slowly.
struct Limiter {
    peak: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], frame_seconds: f64, _: &kira::info::Info<'_>) {
        let release = 1.0 - frame_seconds as f32 / LIMITER_RELEASE_SECONDS;
        for frame in frames {
            let loudest = frame.left.abs().max(frame.right.abs());
            self.peak = (self.peak * release).max(loudest).max(CEILING);
            *frame *= CEILING / self.peak;
        }
    }
}

struct OfflineBackend(Option<Renderer>);

impl Backend for OfflineBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[derive(Default)]
pub struct Recording {
    /// Interleaved left and right samples, from -1 to 1.
    pub samples: Vec<f32>,
}

impl Recording {
    pub fn save_wav(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let write = || {
            let mut file = hound::WavWriter::create(path, format)?;
            for sample in &self.samples {
                file.write_sample((sample * f32::from(i16::MAX)) as i16)?;
            }
            file.finalize()
        };
        write().map_err(std::io::Error::other)
    }
}
