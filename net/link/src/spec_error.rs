//! The errors in a link's text.

use crate::path_spec::SETTING_NAMES;
use crate::presets::PRESETS;

/// Why a link's text cannot be parsed. The message quotes the word at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    /// The text has neither a preset nor a setting.
    #[error("the link is empty: give a preset ({}) or settings such as rtt=100ms", preset_names())]
    Empty,
    /// A word without `=` is not the name of a preset.
    #[error("{0:?} is neither a preset ({names}) nor a setting such as rtt=100ms", names = preset_names())]
    UnknownPreset(String),
    /// A preset follows a setting or another preset.
    #[error("the preset {0:?} must come first, and only one may be given")]
    LatePreset(String),
    /// The word before `=` is not the name of a setting.
    #[error("{0:?} is not a setting: use seed, or one of {names} with an optional up. or down. before it", names = SETTING_NAMES.join(", "))]
    UnknownSetting(String),
    /// The setting is `delay` or the like, which could mean one way or the round trip.
    #[error(
        "{0:?} could mean one way or both: give the round trip, such as rtt=100ms for 50 ms each way"
    )]
    AmbiguousDelay(String),
    /// A setting's value cannot be parsed, or is out of range.
    #[error("{value:?} is not a value for {setting}: give {expected}")]
    BadValue {
        /// The setting, as it was typed.
        setting: String,
        /// The value, as it was typed.
        value: String,
        /// A description of the values that are allowed.
        expected: &'static str,
    },
    /// The file that a `trace` or `replay` setting names cannot be read or parsed.
    #[error("cannot use the recording {file:?}: {cause}")]
    BadFile {
        /// The file's name.
        file: String,
        /// What went wrong.
        cause: String,
    },
    /// A word among the options of netem is not an option.
    #[error(
        "{0:?} is not one of netem's options: use delay, loss, duplicate, reorder, rate, limit or seed"
    )]
    UnknownNetem(String),
    /// An option of netem asks for something that this emulator cannot do.
    #[error("netem's {option:?} cannot be simulated: {advice}")]
    UnsupportedNetem {
        /// The option, or the part of it that is not supported.
        option: String,
        /// What to use instead.
        advice: &'static str,
    },
}

fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}
