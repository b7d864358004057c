//! A link's settings as text.

use std::str::FromStr;
use std::{fmt, io};

use crate::error::{SETTINGS, SpecError};
use crate::netem;
use crate::packet_log::PacketLog;
use crate::quantity::{DELAY, PACKETS, PERIODIC_TIME, RUN, SHARE, parse_rate_kbit};
use crate::spec::{LinkSpec, NICKNAMES, PRESETS, PathSpec, Periodic};
use crate::trace::Trace;

/// Reads the files that a spec names, since the link model does no I/O itself.
#[derive(Clone, Copy)]
pub struct SpecFiles {
    /// Gives a trace's text.
    pub trace: fn(&str) -> io::Result<String>,
    /// Gives a replay's packets, up and then down.
    pub replay: fn(&str) -> io::Result<[PacketLog; 2]>,
}

impl SpecFiles {
    pub const NONE: Self = Self { trace: no_file, replay: no_file };
}

fn no_file<T>(_: &str) -> io::Result<T> {
    Err(io::Error::other("no file can be read here"))
}

/// For a spec that names no file.
impl FromStr for LinkSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        Self::parse(text, SpecFiles::NONE)
    }
}

impl LinkSpec {
    pub fn parse(text: &str, files: SpecFiles) -> Result<Self, SpecError> {
        let mut spec = None;
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            if let Some((prefix, options)) = netem::split(word) {
                let (path, seed) = netem::parse(options)?;
                let spec = spec.get_or_insert(Self::PERFECT);
                spec.seed = seed.or(spec.seed);
                spec.paths(&prefix).1.into_iter().for_each(|(_, it)| *it = path.clone());
            } else if let Some((setting, value)) = word.split_once('=') {
                spec.get_or_insert(Self::PERFECT).set(setting, value, files)?;
            } else if spec.replace(Self::named(word)?).is_some() {
                return Err(SpecError::LatePreset(word.to_owned()));
            }
        }
        spec.ok_or(SpecError::Empty)
    }

    fn named(word: &str) -> Result<Self, SpecError> {
        let plain = word.to_ascii_lowercase().replace([' ', '-', '_'], "");
        if let Some((_, spec)) = NICKNAMES.into_iter().find(|(name, _)| *name == plain) {
            return spec.parse();
        }
        let preset = PRESETS.into_iter().find(|(name, _)| *name == plain);
        preset.map(|(_, spec)| spec).ok_or_else(|| SpecError::UnknownPreset(word.to_owned()))
    }

    /// A setting's name without its prefix, and the directions that it is for.
    fn paths<'a>(&mut self, lowercase: &'a str) -> (&'a str, Vec<(&'static str, &mut PathSpec)>) {
        let up = ("up", &mut self.up);
        let down = ("down", &mut self.down);
        match lowercase.split_once('.') {
            Some(("up", name)) => (name, vec![up]),
            Some(("down", name)) => (name, vec![down]),
            _ => (lowercase, vec![up, down]),
        }
    }

    /// Changes one setting, such as `down.loss` to `20%`.
    pub fn set(&mut self, setting: &str, value: &str, files: SpecFiles) -> Result<(), SpecError> {
        let setting = setting.trim();
        let value = value.trim();
        let bad_value = |expected| SpecError::BadValue {
            setting: setting.to_owned(),
            value: value.to_owned(),
            expected,
        };
        let lowercase = setting.to_ascii_lowercase();
        if lowercase == "seed" {
            self.seed = Some(value.parse().map_err(|_| bad_value("a whole number, 0 or more"))?);
            return Ok(());
        }
        let (name, paths) = self.paths(&lowercase);
        let is_pair = paths.len() == 2;
        let is_none = value.eq_ignore_ascii_case("none");
        let logs = (name == "replay" && !is_none).then(|| (files.replay)(value)).transpose();
        let logs = logs.map_err(|cause| bad_file(value, cause))?;
        for (direction, path) in paths {
            match name {
                "rtt" | "ping" => path.rtt_ms = DELAY.parse(value).map_err(bad_value)?,
                "jitter" => path.jitter_ms = DELAY.parse(value).map_err(bad_value)?,
                "overtake" => path.overtakes = parse_switch(value).map_err(bad_value)?,
                "loss" | "drop" => path.loss_pct = SHARE.parse(value).map_err(bad_value)?,
                "burst" => path.burst = RUN.parse(value).map_err(bad_value)?,
                "dup" | "duplicate" => path.dup_pct = SHARE.parse(value).map_err(bad_value)?,
                "reorder" => path.reorder_pct = SHARE.parse(value).map_err(bad_value)?,
                "shortcut" => path.shortcut_pct = SHARE.parse(value).map_err(bad_value)?,
                "rate" | "bandwidth" if is_none => path.rate_kbit = None,
                "rate" | "bandwidth" => {
                    path.rate_kbit = Some(parse_rate_kbit(value).map_err(bad_value)?)
                }
                "trace" if is_none => path.trace = None,
                "trace" if is_pair => path.trace = Some(load(&of_pair(value, direction), files)?),
                "trace" => path.trace = Some(load(value, files)?),
                "replay" => {
                    path.replay =
                        logs.as_ref().map(|it| it[usize::from(direction == "down")].clone())
                }
                "queue" if is_none => path.queue_ms = None,
                "queue" => path.queue_ms = Some(DELAY.parse(value).map_err(bad_value)?),
                "limit" if is_none => path.limit_packets = None,
                "limit" => {
                    path.limit_packets = Some(PACKETS.parse(value).map_err(bad_value)? as usize)
                }
                "outage" => path.outage = parse_periodic(value).map_err(bad_value)?,
                "stall" => path.stall = parse_periodic(value).map_err(bad_value)?,
                "delay" | "latency" | "lag" => return Err(SpecError::WhichWay(setting.to_owned())),
                _ => return Err(SpecError::UnknownSetting(setting.to_owned())),
            }
        }
        Ok(())
    }
}

/// One direction's file of a pair, which a shell's completion may have named by either file.
fn of_pair(path: &str, direction: &str) -> String {
    let stem = [".up", ".down", "."].into_iter().find_map(|ending| path.strip_suffix(ending));
    format!("{}.{direction}", stem.unwrap_or(path))
}

fn load(file: &str, files: SpecFiles) -> Result<Trace, SpecError> {
    let text = (files.trace)(file).map_err(|cause| bad_file(file, cause))?;
    Trace::parse(file, &text).map_err(|cause| bad_file(file, cause))
}

fn bad_file(file: &str, cause: impl ToString) -> SpecError {
    SpecError::BadFile { file: file.to_owned(), cause: cause.to_string() }
}

fn parse_switch(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "yes" | "true" => Ok(true),
        "off" | "no" | "false" | "none" => Ok(false),
        _ => Err("on or off"),
    }
}

fn parse_periodic(text: &str) -> Result<Option<Periodic>, &'static str> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let (length, period) = text.split_once('/').ok_or(PERIODIC_TIME.expected)?;
    let length_ms = PERIODIC_TIME.parse(length)?;
    let period_ms = PERIODIC_TIME.parse(period)?;
    let periodic = Periodic { length_ms, period_ms };
    if length_ms < period_ms { Ok(Some(periodic)) } else { Err(PERIODIC_TIME.expected) }
}

/// A path's values, in the order of [`SETTINGS`].
fn values(path: &PathSpec) -> [String; SETTINGS.len()] {
    let periodic = |it: Periodic| format!("{}ms/{}ms", it.length_ms, it.period_ms);
    [
        format!("{}ms", path.rtt_ms),
        format!("{}ms", path.jitter_ms),
        format!("{}%", path.loss_pct),
        format!("{}", path.burst),
        format!("{}%", path.dup_pct),
        format!("{}%", path.reorder_pct),
        path.rate_kbit.map_or("none".to_owned(), |kbit| format!("{kbit}kbit")),
        path.trace.as_ref().map_or("none", Trace::file).to_owned(),
        path.queue_ms.map_or("none".to_owned(), |ms| format!("{ms}ms")),
        path.outage.map_or("none".to_owned(), periodic),
        path.stall.map_or("none".to_owned(), periodic),
        if path.overtakes { "on" } else { "off" }.to_owned(),
        format!("{}%", path.shortcut_pct),
        path.limit_packets.map_or("none".to_owned(), |packets| packets.to_string()),
        path.replay.as_ref().map_or("none", PacketLog::file).to_owned(),
    ]
}

impl LinkSpec {
    /// The settings that turn `base` into this link.
    fn changes_from(&self, base: &PathSpec) -> Vec<String> {
        let base = values(base);
        let up = values(&self.up);
        let down = values(&self.down);
        let mut words = Vec::new();
        for (index, name) in SETTINGS.iter().enumerate() {
            let up = &up[index];
            let down = &down[index];
            let shared = match up.strip_suffix(".up").filter(|_| *name == "trace") {
                Some(stem) => (*down == of_pair(stem, "down")).then_some(stem),
                None => (up == down && (*name != "trace" || up == "none")).then_some(up.as_str()),
            };
            let sides = shared.map_or(vec![("up.", &**up), ("down.", down)], |it| vec![("", it)]);
            for (prefix, value) in sides {
                if value != base[index] {
                    words.push(format!("{prefix}{name}={value}"));
                }
            }
        }
        words
    }
}

/// Prints the fewest words that parse back to the same link.
impl fmt::Display for LinkSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shortest = self.changes_from(&PathSpec::PERFECT);
        for (name, preset) in PRESETS {
            let mut words = self.changes_from(&preset.up);
            if words.is_empty() || words.len() + 1 < shortest.len() {
                words.insert(0, name.to_owned());
                shortest = words;
            }
        }
        shortest.extend(self.seed.map(|seed| format!("seed={seed}")));
        formatter.pad(&shortest.join(","))
    }
}
