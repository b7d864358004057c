//! Numbers with units, as testers write them.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::spec::MAX_TIME_MS;

/// A kind of number with a unit.
pub(super) struct Quantity {
    /// Each unit, in lower case, with its size in the unit that is stored.
    pub units: &'static [(&'static str, f64)],
    pub range: RangeInclusive<f64>,
    pub expected: &'static str,
}

pub(super) const DELAY: Quantity = Quantity {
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
pub(super) const PERIODIC_TIME: Quantity = Quantity {
    units: DELAY.units,
    range: 0.0..=MAX_TIME_MS,
    expected: "a length and a longer period of at most 3600s, such as 2s/30s",
};
pub(super) const SHARE: Quantity = Quantity {
    units: &[("%", 1.0)],
    range: 0.0..=100.0,
    expected: "a share from 0% to 100%, such as 5%",
};
pub(super) const RUN: Quantity = Quantity {
    units: &[("", 1.0)],
    range: 1.0..=1000.0,
    expected: "a number of packets from 1 to 1000, such as 3",
};
pub(super) const PACKETS: Quantity = Quantity {
    units: RUN.units,
    range: 1.0..=1e9,
    expected: "a number of packets, 1 or more, such as 1000",
};
pub(super) const RATE: Quantity = Quantity {
    units: &[("bit", 1e-3), ("kbit", 1.0), ("mbit", 1e3), ("gbit", 1e6)],
    range: 1.0..=1e8,
    expected: "a rate from 1kbit to 100gbit, such as 256kbit",
};

impl Quantity {
    pub fn parse(&self, text: &str) -> Result<f64, &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let with_unit = self.units.iter().find_map(|(unit, size)| {
            let number: f64 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
            Some(number * size)
        });
        // Zero is the same in every unit.
        let amount = with_unit.or((text == "0").then_some(0.0));
        amount.filter(|amount| self.range.contains(amount)).ok_or(self.expected)
    }
}

/// Also takes `750kbps` and `750kb/s`. A capital B before `ps` or `/s` means bytes.
pub(super) fn parse_rate_kbit(text: &str) -> Result<f64, &'static str> {
    let lowercase = text.to_ascii_lowercase();
    let endings = ["bit/s", "bits/s", "bits", "bps", "b/s"];
    let Some(stem) = endings.into_iter().find_map(|it| lowercase.strip_suffix(it)) else {
        return RATE.parse(text);
    };
    let bits = if text.ends_with("Bps") || text.ends_with("B/s") { 8.0 } else { 1.0 };
    let any_rate = Quantity { range: 0.0..=f64::MAX, ..RATE };
    let kbit = any_rate.parse(&format!("{stem}bit"))? * bits;
    if RATE.range.contains(&kbit) { Ok(kbit) } else { Err(RATE.expected) }
}

/// A moment of a test, such as `20s` or `1.5min`.
pub fn parse_moment(text: &str) -> Result<Duration, &'static str> {
    let moment =
        Quantity { range: 0.0..=86_400e3, expected: "a time of up to a day, such as 20s", ..DELAY };
    moment.parse(text).map(|ms| Duration::from_secs_f64(ms.abs() / 1e3))
}
