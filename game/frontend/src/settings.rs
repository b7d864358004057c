//! What the player has chosen about picture, sound, controls and hubs.

mod chosen_hubs;
mod file;
mod merge;
pub mod shared_file;
#[cfg(test)]
mod tests;
mod turn_timer;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use self::chosen_hubs::ChosenHubs;
pub use self::file::{SettingsFile, parse_settings};
pub use self::turn_timer::TurnTimer;
use crate::controls::{Bindings, Hold};

const MIN_FPS: u16 = 10;
pub const VOLUME_PCT: RangeInclusive<u8> = 0..=100;

pub const TEXT_SCALE_PCT: RangeInclusive<u8> = 80..=200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Low on a software renderer, and otherwise high.
    #[default]
    Auto,
    Low,
    High,
}

/// Something that a first run teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lesson {
    Move,
    Throw,
    Weaken,
    Catch,
    Zone,
    Portal,
    Trail,
    Hurt,
    Flee,
    Threat,
    Satchel,
    Item,
    Contract,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerSettings {
    pub quality: Quality,
    pub vsync: bool,
    pub full_screen: bool,
    /// The frame rate limit, or 0 for none.
    pub max_fps: u16,
    pub slow_when_unfocused: bool,
    /// The name of the GPU to draw with, or empty for the fastest.
    pub gpu: String,
    pub master_volume_pct: u8,
    pub effects_volume_pct: u8,
    pub music_volume_pct: u8,
    pub ambience_volume_pct: u8,
    pub text_scale_pct: u8,
    pub shake: bool,
    pub flashes: bool,
    pub hints: bool,
    pub turn_timer: TurnTimer,
    pub record_replays: bool,
    pub chat_in_replays: bool,
    pub hubs: ChosenHubs,
    /// The lessons whose hints are no longer shown.
    pub learned: BTreeSet<Lesson>,
    /// The controls that a press switches on and off, so that they need not be held.
    pub toggles: BTreeSet<Hold>,
    pub bindings: Bindings,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            quality: Quality::Auto,
            vsync: true,
            full_screen: false,
            max_fps: 0,
            slow_when_unfocused: true,
            gpu: String::new(),
            master_volume_pct: 80,
            effects_volume_pct: 100,
            music_volume_pct: 70,
            ambience_volume_pct: 70,
            text_scale_pct: 100,
            shake: true,
            flashes: true,
            hints: true,
            turn_timer: TurnTimer::Usual,
            record_replays: true,
            chat_in_replays: false,
            hubs: ChosenHubs::default(),
            learned: BTreeSet::new(),
            toggles: BTreeSet::new(),
            bindings: Bindings::default(),
        }
    }
}

impl PlayerSettings {
    pub fn text_scale(&self) -> f32 {
        f32::from(self.text_scale_pct) / 100.0
    }

    fn check_ranges(&self) -> Result<(), String> {
        if (1..MIN_FPS).contains(&self.max_fps) {
            return Err(format!("max_fps must be 0 for no limit, or at least {MIN_FPS}"));
        }
        let ranged = [
            ("master_volume_pct", self.master_volume_pct, VOLUME_PCT),
            ("effects_volume_pct", self.effects_volume_pct, VOLUME_PCT),
            ("music_volume_pct", self.music_volume_pct, VOLUME_PCT),
            ("ambience_volume_pct", self.ambience_volume_pct, VOLUME_PCT),
            ("text_scale_pct", self.text_scale_pct, TEXT_SCALE_PCT),
        ];
        match ranged.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((key, _, range)) => {
                Err(format!("{key} must be from {} to {}", range.start(), range.end()))
            }
            None => Ok(()),
        }
    }
}
