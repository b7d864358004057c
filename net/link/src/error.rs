//! What can be wrong with a link's text.

use crate::spec::PRESETS;

/// The settings that each direction has.
pub(super) const SETTINGS: [&str; 15] = [
    "rtt", "jitter", "loss", "burst", "dup", "reorder", "rate", "trace", "queue", "outage",
    "stall", "overtake", "shortcut", "limit", "replay",
];

/// Each case quotes the word at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("the link is empty: give a preset ({}) or settings such as rtt=100ms", preset_names())]
    Empty,
    #[error("{0:?} is neither a preset ({names}) nor a setting such as rtt=100ms", names = preset_names())]
    UnknownPreset(String),
    #[error("the preset {0:?} must come first, and only one may be given")]
    LatePreset(String),
    #[error("{0:?} is not a setting: use seed, or one of {names} with an optional up. or down. before it", names = SETTINGS.join(", "))]
    UnknownSetting(String),
    #[error(
        "{0:?} could mean one way or both: give the round trip, such as rtt=100ms for 50 ms each way"
    )]
    WhichWay(String),
    #[error("{value:?} is not a value for {setting}: give {expected}")]
    BadValue { setting: String, value: String, expected: &'static str },
    #[error("cannot use the recording {file:?}: {cause}")]
    BadFile { file: String, cause: String },
    #[error(
        "{0:?} is not one of netem's options: use delay, loss, duplicate, reorder, rate, limit or seed"
    )]
    UnknownNetem(String),
    #[error("netem's {option:?} cannot be simulated: {advice}")]
    Unmodelled { option: String, advice: &'static str },
}

fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}
