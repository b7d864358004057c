//! Plays the mix on the system's default device, whichever that is now.
//!
//! kira's own backend stays silent for good once there has been no device at all.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal;
use kira::backend::{Backend, Renderer};
use parking_lot::Mutex;

use crate::synth::SAMPLE_RATE;

/// A device that asks for no samples in this long is abandoned. Headphones take a second to wake.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Speakers {
    is_playing: Arc<AtomicBool>,
    /// Dropping this sender ends the thread.
    keep_alive: Option<Sender<()>>,
}

impl Speakers {
    pub fn is_playing(&self) -> bool {
        self.is_playing.load(Relaxed)
    }
}

impl Backend for Speakers {
    type Settings = ();
    type Error = io::Error;

    fn setup((): (), _: usize) -> io::Result<(Self, u32)> {
        Ok((Self::default(), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> io::Result<()> {
        let (keep_alive, owner) = mpsc::channel();
        self.keep_alive = Some(keep_alive);
        let mix = Arc::new(Mutex::new(renderer));
        let is_playing = Arc::clone(&self.is_playing);
        let keep = move || keep_playing(&mix, &is_playing, &owner);
        thread::Builder::new().name("speakers".into()).spawn(keep).map(drop)
    }
}

fn keep_playing(mix: &Arc<Mutex<Renderer>>, is_playing: &AtomicBool, owner: &Receiver<()>) {
    let mut output = None;
    let mut is_first_try = true;
    loop {
        // ALSA would print its complaints about a missing device at each try.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        output.take_if(|output: &mut Output| !output.is_in_use());
        if output.is_none() {
            match Output::open(mix) {
                Ok(opened) => output = Some(opened),
                Err(error) if is_first_try || is_playing.load(Relaxed) => {
                    tracing::info!("playing without sound until there is a device: {error}");
                }
                Err(_) => {}
            }
        }
        is_playing.store(output.is_some(), Relaxed);
        is_first_try = false;
        if owner.recv_timeout(CHECK_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

struct Output {
    _stream: cpal::Stream,
    device: Option<cpal::DeviceId>,
    /// Whether the device has asked for samples since the last check.
    has_asked: Arc<AtomicBool>,
}

impl Output {
    fn open(mix: &Arc<Mutex<Renderer>>) -> Result<Self, Box<dyn Error>> {
        let device = cpal::default_host().default_output_device().ok_or("there is none")?;
        let config = device.default_output_config()?.config();
        // Only tracks that the mixer has already started are told of the new sample rate.
        mix.lock().on_start_processing();
        mix.lock().on_change_sample_rate(config.sample_rate);
        let mix = Arc::clone(mix);
        let has_asked = Arc::new(AtomicBool::new(false));
        let asked = Arc::clone(&has_asked);
        let fill = move |samples: &mut [f32], _: &_| {
            // Nothing else takes the lock while a stream exists.
            let mut mix = mix.lock();
            mix.on_start_processing();
            mix.process(samples, config.channels);
            asked.store(true, Relaxed);
        };
        let on_error = |error| tracing::trace!("the sound device says: {error}");
        let stream = device.build_output_stream(config, fill, on_error, None)?;
        stream.play()?;
        Ok(Self { _stream: stream, device: device.id().ok(), has_asked })
    }

    fn is_in_use(&self) -> bool {
        let default = || cpal::default_host().default_output_device()?.id().ok();
        // macOS moves a stream to the new default device by itself, and crackles when it is asked
        // for the default.
        self.has_asked.swap(false, Relaxed)
            && (cfg!(target_os = "macos") || default() == self.device)
    }
}
