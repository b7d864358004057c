//! Parses numbers with units, such as `150ms`, `5%` and `256kbit`.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::path_spec::MAX_TIME_MS;

/// Describes the values that a seed can have, for error messages.
pub(crate) const EXPECTED_SEED: &str = "a whole number, 0 or more";

/// A kind of number, such as a time or a rate, with the units and the range that it allows.
pub(crate) struct Quantity {
    /// Each unit's suffix in lower case, with its size in the base unit, which `parse` returns.
    pub units: &'static [(&'static str, f64)],
    /// The allowed values, in the base unit.
    pub range: RangeInclusive<f64>,
    /// Describes the allowed values, for error messages.
    pub expected: &'static str,
}

/// A time in milliseconds.
pub(crate) const DELAY: Quantity = Quantity {
    units: &[
        ("us", 1e-3),
        ("usec", 1e-3),
        ("usecs", 1e-3),
        ("ms", 1.0),
        ("msec", 1.0),
        ("msecs", 1.0),
        ("s", 1e3),
        ("sec", 1e3),
        ("secs", 1e3),
        ("min", 60e3),
    ],
    range: 0.0..=60_000.0,
    expected: "a time from 0ms to 60s, such as 150ms",
};
/// The length or the period of a stall or an outage, in milliseconds.
pub(crate) const PERIODIC_TIME: Quantity = Quantity {
    units: DELAY.units,
    range: 0.0..=MAX_TIME_MS,
    expected: "a length and a longer period of at most 3600s, such as 2s/30s",
};
pub(crate) const PERCENTAGE: Quantity = Quantity {
    units: &[("%", 1.0)],
    range: 0.0..=100.0,
    expected: "a share from 0% to 100%, such as 5%",
};
pub(crate) const BURST_LENGTH: Quantity = Quantity {
    units: &[("", 1.0)],
    range: 1.0..=1000.0,
    expected: "a number of packets from 1 to 1000, such as 3",
};
pub(crate) const PACKET_COUNT: Quantity = Quantity {
    units: BURST_LENGTH.units,
    range: 1.0..=1e9,
    expected: "a number of packets, 1 or more, such as 1000",
};
/// A rate in kilobits a second.
pub(crate) const RATE: Quantity = Quantity {
    units: &[("bit", 1e-3), ("kbit", 1.0), ("mbit", 1e3), ("gbit", 1e6)],
    range: 1.0..=1e8,
    expected: "a rate from 1kbit to 100gbit, such as 256kbit",
};

impl Quantity {
    /// Returns the amount in the base unit. The error is [`Self::expected`].
    pub fn parse(&self, text: &str) -> Result<f64, &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let with_unit = self.units.iter().find_map(|(unit, size)| {
            let number: f64 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
            Some(number * size)
        });
        // Zero is the same in every unit, so it needs none.
        let amount = with_unit.or((text == "0").then_some(0.0));
        amount.filter(|amount| self.range.contains(amount)).ok_or(self.expected)
    }
}

/// Parses a [`RATE`], and also spellings such as `750kbps` and `750kb/s`. A capital B before `ps`
/// or `/s` means bytes.
pub(crate) fn parse_rate_kbit(text: &str) -> Result<f64, &'static str> {
    let lowercase = text.to_ascii_lowercase();
    let endings = ["bit/s", "bits/s", "bits", "bps", "b/s"];
    let Some(stem) = endings.into_iter().find_map(|ending| lowercase.strip_suffix(ending)) else {
        return RATE.parse(text);
    };
    let bits_per_unit = if text.ends_with("Bps") || text.ends_with("B/s") { 8.0 } else { 1.0 };
    let any_rate = Quantity { range: 0.0..=f64::MAX, ..RATE };
    let kbit = any_rate.parse(&format!("{stem}bit"))? * bits_per_unit;
    if RATE.range.contains(&kbit) { Ok(kbit) } else { Err(RATE.expected) }
}

/// Parses a time since the start of a test, such as `20s` or `1.5min`. The error describes the
/// values that are allowed.
pub fn parse_moment(text: &str) -> Result<Duration, &'static str> {
    let moment =
        Quantity { range: 0.0..=86_400e3, expected: "a time of up to a day, such as 20s", ..DELAY };
    // `abs` turns the -0 that the range lets through into 0.
    moment.parse(text).map(|ms| Duration::from_secs_f64(ms.abs() / 1e3))
}
