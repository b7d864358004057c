//! Parses a link's text: an optional preset, and then settings, all separated by commas.

use std::str::FromStr;

use crate::link_spec::LinkSpec;
use crate::netem;
use crate::path_spec::{PathSpec, Periodic};
use crate::presets::{ALIASES, PRESETS};
use crate::quantity::{
    BURST_LENGTH, DELAY, EXPECTED_SEED, PACKET_COUNT, PERCENTAGE, PERIODIC_TIME, Quantity,
    parse_rate_kbit,
};
use crate::spec_error::SpecError;
use crate::spec_files::SpecFiles;
use crate::trace::{self, Trace};

/// The directions that a setting applies to.
#[derive(Clone, Copy, PartialEq)]
enum Directions {
    Up,
    Down,
    Both,
}

impl Directions {
    /// Splits an optional `up.` or `down.` from the start of a setting in lower case.
    fn split_prefix(setting: &str) -> (Self, &str) {
        match setting.split_once('.') {
            Some(("up", name)) => (Self::Up, name),
            Some(("down", name)) => (Self::Down, name),
            _ => (Self::Both, setting),
        }
    }

    fn includes_up(self) -> bool {
        self != Self::Down
    }

    fn includes_down(self) -> bool {
        self != Self::Up
    }
}

/// Parses a spec that names no file.
impl FromStr for LinkSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        Self::parse(text, SpecFiles::NONE)
    }
}

impl LinkSpec {
    /// Parses text such as `mobile,down.loss=20%` or `netem:delay 50ms`. Letter case and spaces
    /// around the words do not matter, except in the names of files.
    pub fn parse(text: &str, files: SpecFiles) -> Result<Self, SpecError> {
        let mut spec = None;
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            if let Some(command) = netem::Command::recognise(word) {
                spec.get_or_insert(Self::PERFECT).apply_netem(&command)?;
            } else if let Some((setting, value)) = word.split_once('=') {
                spec.get_or_insert(Self::PERFECT).set(setting, value, files)?;
            } else {
                let preset = Self::named(word)?;
                if spec.is_some() {
                    return Err(SpecError::LatePreset(word.to_owned()));
                }
                spec = Some(preset);
            }
        }
        spec.ok_or(SpecError::Empty)
    }

    /// Changes one setting, such as `down.loss` to `20%`.
    pub fn set(&mut self, setting: &str, value: &str, files: SpecFiles) -> Result<(), SpecError> {
        let assignment = Assignment { setting: setting.trim(), value: value.trim() };
        let lowercase = assignment.setting.to_ascii_lowercase();
        if lowercase == "seed" {
            let seed = assignment.value.parse().map_err(|_| assignment.bad_value(EXPECTED_SEED))?;
            self.seed = Some(seed);
            return Ok(());
        }
        let (directions, name) = Directions::split_prefix(&lowercase);
        match name {
            "trace" if !assignment.is_none() => {
                self.load_traces(directions, assignment.value, files)
            }
            "replay" if !assignment.is_none() => {
                self.load_logs(directions, assignment.value, files)
            }
            _ => self.paths_mut(directions).try_for_each(|path| assignment.apply(name, path)),
        }
    }

    /// Looks up a preset or an alias.
    fn named(word: &str) -> Result<Self, SpecError> {
        let wanted = word.to_ascii_lowercase().replace([' ', '-', '_'], "");
        if let Some((_, text)) = ALIASES.into_iter().find(|(name, _)| *name == wanted) {
            return text.parse();
        }
        match PRESETS.into_iter().find(|(name, _)| *name == wanted) {
            Some((_, preset)) => Ok(preset),
            None => Err(SpecError::UnknownPreset(word.to_owned())),
        }
    }

    fn apply_netem(&mut self, command: &netem::Command) -> Result<(), SpecError> {
        let netem::Settings { path: netem_path, seed } = command.parse()?;
        self.seed = seed.or(self.seed);
        let (directions, _) = Directions::split_prefix(&command.prefix);
        for path in self.paths_mut(directions) {
            path.clone_from(&netem_path);
        }
        Ok(())
    }

    /// For one direction, `file` is the trace itself. For both, it names a pair of files.
    fn load_traces(
        &mut self,
        directions: Directions,
        file: &str,
        files: SpecFiles,
    ) -> Result<(), SpecError> {
        let load = |file: &str| {
            let text = (files.trace)(file).map_err(|cause| bad_file(file, cause))?;
            Trace::parse(file, &text).map_err(|cause| bad_file(file, cause))
        };
        match directions {
            Directions::Up => self.up.trace = Some(load(file)?),
            Directions::Down => self.down.trace = Some(load(file)?),
            Directions::Both => {
                self.up.trace = Some(load(&trace::file_of_pair(file, "up"))?);
                self.down.trace = Some(load(&trace::file_of_pair(file, "down"))?);
            }
        }
        Ok(())
    }

    fn load_logs(
        &mut self,
        directions: Directions,
        file: &str,
        files: SpecFiles,
    ) -> Result<(), SpecError> {
        let [up_log, down_log] = (files.replay)(file).map_err(|cause| bad_file(file, cause))?;
        if directions.includes_up() {
            self.up.replay = Some(up_log);
        }
        if directions.includes_down() {
            self.down.replay = Some(down_log);
        }
        Ok(())
    }

    fn paths_mut(&mut self, directions: Directions) -> impl Iterator<Item = &mut PathSpec> {
        let up = directions.includes_up().then_some(&mut self.up);
        let down = directions.includes_down().then_some(&mut self.down);
        up.into_iter().chain(down)
    }
}

fn bad_file(file: &str, cause: impl ToString) -> SpecError {
    SpecError::BadFile { file: file.to_owned(), cause: cause.to_string() }
}

/// One `setting=value`, as it was typed.
struct Assignment<'a> {
    setting: &'a str,
    value: &'a str,
}

impl Assignment<'_> {
    /// Applies a setting that reads no file. `name` is in lower case, and has no prefix.
    fn apply(&self, name: &str, path: &mut PathSpec) -> Result<(), SpecError> {
        match name {
            "rtt" | "ping" => path.rtt_ms = self.number(&DELAY)?,
            "jitter" => path.jitter_ms = self.number(&DELAY)?,
            "overtake" => path.overtakes = self.on_or_off()?,
            "loss" | "drop" => path.loss_pct = self.number(&PERCENTAGE)?,
            "burst" => path.burst = self.number(&BURST_LENGTH)?,
            "dup" | "duplicate" => path.dup_pct = self.number(&PERCENTAGE)?,
            "reorder" => path.reorder_pct = self.number(&PERCENTAGE)?,
            "shortcut" => path.shortcut_pct = self.number(&PERCENTAGE)?,
            "rate" | "bandwidth" if self.is_none() => path.rate_kbit = None,
            "rate" | "bandwidth" => path.rate_kbit = Some(self.rate_kbit()?),
            "queue" if self.is_none() => path.queue_ms = None,
            "queue" => path.queue_ms = Some(self.number(&DELAY)?),
            "limit" if self.is_none() => path.limit_packets = None,
            "limit" => path.limit_packets = Some(self.number(&PACKET_COUNT)? as usize),
            "outage" => path.outage = self.periodic()?,
            "stall" => path.stall = self.periodic()?,
            "trace" if self.is_none() => path.trace = None,
            "replay" if self.is_none() => path.replay = None,
            "delay" | "latency" | "lag" => {
                return Err(SpecError::AmbiguousDelay(self.setting.to_owned()));
            }
            _ => return Err(SpecError::UnknownSetting(self.setting.to_owned())),
        }
        Ok(())
    }

    /// Returns whether the value is the word `none`, which removes a setting.
    fn is_none(&self) -> bool {
        self.value.eq_ignore_ascii_case("none")
    }

    fn number(&self, quantity: &Quantity) -> Result<f64, SpecError> {
        quantity.parse(self.value).map_err(|expected| self.bad_value(expected))
    }

    fn rate_kbit(&self) -> Result<f64, SpecError> {
        parse_rate_kbit(self.value).map_err(|expected| self.bad_value(expected))
    }

    fn on_or_off(&self) -> Result<bool, SpecError> {
        match self.value.to_ascii_lowercase().as_str() {
            "on" | "yes" | "true" => Ok(true),
            "off" | "no" | "false" | "none" => Ok(false),
            _ => Err(self.bad_value("on or off")),
        }
    }

    /// Parses `none`, or a length and a period such as `2s/30s`.
    fn periodic(&self) -> Result<Option<Periodic>, SpecError> {
        if self.is_none() {
            return Ok(None);
        }
        if let Some((length, period)) = self.value.split_once('/')
            && let Ok(length_ms) = PERIODIC_TIME.parse(length)
            && let Ok(period_ms) = PERIODIC_TIME.parse(period)
            && length_ms < period_ms
        {
            return Ok(Some(Periodic { length_ms, period_ms }));
        }
        Err(self.bad_value(PERIODIC_TIME.expected))
    }

    fn bad_value(&self, expected: &'static str) -> SpecError {
        SpecError::BadValue {
            setting: self.setting.to_owned(),
            value: self.value.to_owned(),
            expected,
        }
    }
}
