//! A link's settings as text.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::spec::{LinkSpec, MAX_TIME_MS, Outage, PRESETS, PathSpec};

/// What is wrong with a spec. Each case quotes the word at fault.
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
    #[error("{value:?} is not a value for {setting}: give {expected}")]
    BadValue { setting: String, value: String, expected: &'static str },
}

fn preset_names() -> String {
    PRESETS.map(|(name, _)| name).join(", ")
}

/// The settings that each direction has.
const SETTINGS: [&str; 8] = ["rtt", "jitter", "loss", "burst", "dup", "reorder", "rate", "outage"];

impl FromStr for LinkSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut spec = None;
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            if let Some((setting, value)) = word.split_once('=') {
                spec.get_or_insert(Self::PERFECT).set(setting, value)?;
                continue;
            }
            let Some((_, preset)) =
                PRESETS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name))
            else {
                return Err(SpecError::UnknownPreset(word.to_owned()));
            };
            if spec.replace(*preset).is_some() {
                return Err(SpecError::LatePreset(word.to_owned()));
            }
        }
        spec.ok_or(SpecError::Empty)
    }
}

impl LinkSpec {
    /// Changes one setting, such as `down.loss` to `20%`.
    pub fn set(&mut self, setting: &str, value: &str) -> Result<(), SpecError> {
        let (setting, value) = (setting.trim(), value.trim());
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
        let (name, paths) = match lowercase.split_once('.') {
            Some(("up", name)) => (name, vec![&mut self.up]),
            Some(("down", name)) => (name, vec![&mut self.down]),
            _ => (lowercase.as_str(), vec![&mut self.up, &mut self.down]),
        };
        let value = value.to_ascii_lowercase();
        for path in paths {
            match name {
                "rtt" => path.rtt_ms = DELAY.parse(&value).map_err(bad_value)?,
                "jitter" => path.jitter_ms = DELAY.parse(&value).map_err(bad_value)?,
                "loss" => path.loss_pct = SHARE.parse(&value).map_err(bad_value)?,
                "burst" => path.burst = RUN.parse(&value).map_err(bad_value)?,
                "dup" => path.dup_pct = SHARE.parse(&value).map_err(bad_value)?,
                "reorder" => path.reorder_pct = SHARE.parse(&value).map_err(bad_value)?,
                "rate" if value == "none" => path.rate_kbit = None,
                "rate" => path.rate_kbit = Some(RATE.parse(&value).map_err(bad_value)?),
                "outage" if value == "none" => path.outage = None,
                "outage" => path.outage = Some(parse_outage(&value).map_err(bad_value)?),
                _ => return Err(SpecError::UnknownSetting(setting.to_owned())),
            }
        }
        Ok(())
    }
}

/// A kind of number with a unit.
struct Quantity {
    /// Each unit with its size in the unit that is stored.
    units: &'static [(&'static str, f64)],
    range: RangeInclusive<f64>,
    expected: &'static str,
}

const DELAY: Quantity = Quantity {
    units: &[("ms", 1.0), ("s", 1000.0)],
    range: 0.0..=60_000.0,
    expected: "a time from 0ms to 60s, such as 150ms",
};
const OUTAGE_TIME: Quantity = Quantity {
    units: DELAY.units,
    range: 0.0..=MAX_TIME_MS,
    expected: "a length and a longer period of at most 3600s, such as 2s/30s",
};
const SHARE: Quantity = Quantity {
    units: &[("%", 1.0)],
    range: 0.0..=100.0,
    expected: "a share from 0% to 100%, such as 5%",
};
const RUN: Quantity = Quantity {
    units: &[("", 1.0)],
    range: 1.0..=1000.0,
    expected: "a number of packets from 1 to 1000, such as 3",
};
const RATE: Quantity = Quantity {
    units: &[("kbit", 1.0), ("mbit", 1e3), ("gbit", 1e6), ("bit", 1e-3)],
    range: 1.0..=1e8,
    expected: "a rate from 1kbit to 100gbit, such as 256kbit",
};

impl Quantity {
    fn parse(&self, text: &str) -> Result<f64, &'static str> {
        let text = text.trim();
        let with_unit = self.units.iter().find_map(|(unit, size)| {
            let number: f64 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
            Some(number * size)
        });
        // Zero is the same in every unit.
        let amount = with_unit.or((text == "0").then_some(0.0));
        amount.filter(|amount| self.range.contains(amount)).ok_or(self.expected)
    }
}

fn parse_outage(text: &str) -> Result<Outage, &'static str> {
    let (length, period) = text.split_once('/').ok_or(OUTAGE_TIME.expected)?;
    let outage =
        Outage { length_ms: OUTAGE_TIME.parse(length)?, period_ms: OUTAGE_TIME.parse(period)? };
    if outage.length_ms < outage.period_ms { Ok(outage) } else { Err(OUTAGE_TIME.expected) }
}

/// A path's values, in the order of [`SETTINGS`].
fn values(path: &PathSpec) -> [String; 8] {
    let outage = |outage: Outage| format!("{}ms/{}ms", outage.length_ms, outage.period_ms);
    [
        format!("{}ms", path.rtt_ms),
        format!("{}ms", path.jitter_ms),
        format!("{}%", path.loss_pct),
        format!("{}", path.burst),
        format!("{}%", path.dup_pct),
        format!("{}%", path.reorder_pct),
        path.rate_kbit.map_or("none".to_owned(), |kbit| format!("{kbit}kbit")),
        path.outage.map_or("none".to_owned(), outage),
    ]
}

impl LinkSpec {
    /// The settings that turn `base` into this link.
    fn changes_from(&self, base: &PathSpec) -> Vec<String> {
        let (base, up, down) = (values(base), values(&self.up), values(&self.down));
        let mut words = Vec::new();
        for (index, name) in SETTINGS.iter().enumerate() {
            let (up, down) = (&up[index], &down[index]);
            let sides =
                if up == down { vec![("", up)] } else { vec![("up.", up), ("down.", down)] };
            for (prefix, value) in sides {
                if *value != base[index] {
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
