//! Parses a length of time as a host types it, such as `7d`, `90 minutes` or `1h30m`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const DAY_S: u32 = 86_400;
const YEAR_S: u32 = 365 * DAY_S;
const MAX_S: u32 = 100 * YEAR_S;
/// The seconds in each unit, and the unit's spellings.
const UNITS: [(u32, &[&str]); 7] = [
    (YEAR_S, &["y", "yr", "yrs", "year", "years"]),
    (30 * DAY_S, &["mo", "mos", "month", "months"]),
    (7 * DAY_S, &["w", "week", "weeks"]),
    (DAY_S, &["d", "day", "days"]),
    (3600, &["h", "hr", "hrs", "hour", "hours"]),
    (60, &["m", "min", "mins", "minute", "minutes"]),
    (1, &["s", "sec", "secs", "second", "seconds"]),
];
const ADVICE: &str =
    "give a whole number and a unit, from 1s to 100y, such as 30min, 12h, 7d or 6mo";

/// A length of time from one second to 100 years. A month is 30 days, and a year is 365.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeSpan {
    seconds: u32,
}

impl TimeSpan {
    /// Parses the age past which a prune deletes something. A host who writes `6m` there probably
    /// means months, and minutes would delete nearly everything, so `m` is refused as well as `M`.
    pub fn parse_age(typed: &str) -> Result<Self, String> {
        Self::parse(typed, &["M", "m"])
    }

    pub(super) fn seconds(self) -> i64 {
        self.seconds.into()
    }

    /// Adds up any number of counts with units. Letter case is ignored, except in
    /// `ambiguous_units`, which are refused.
    fn parse(typed: &str, ambiguous_units: &[&str]) -> Result<Self, String> {
        let mut rest = typed.trim();
        let mut seconds = 0;
        while !rest.is_empty() {
            let count: u32 = take_while(&mut rest, char::is_ascii_digit).parse().or(Err(ADVICE))?;
            let unit = take_while(&mut rest, char::is_ascii_alphabetic);
            if ambiguous_units.contains(&unit) {
                return Err(format!(
                    "{count}{unit} could be months or minutes; write {count}mo or {count}min"
                ));
            }
            let unit_s = seconds_in_unit(&unit.to_ascii_lowercase()).ok_or(ADVICE)?;
            seconds = count.saturating_mul(unit_s).saturating_add(seconds);
        }
        if !(1..=MAX_S).contains(&seconds) {
            return Err(ADVICE.to_owned());
        }
        Ok(Self { seconds })
    }
}

/// Reads `m` as minutes, and refuses `M`, which other programs use for months.
impl FromStr for TimeSpan {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::parse(typed, &["M"])
    }
}

fn seconds_in_unit(unit: &str) -> Option<u32> {
    UNITS.into_iter().find(|(_, spellings)| spellings.contains(&unit)).map(|(seconds, _)| seconds)
}

/// Splits the characters that match off the start of `rest`, and skips any spaces after them.
fn take_while<'a>(rest: &mut &'a str, matches: fn(&char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|c| !matches(&c)).unwrap_or(rest.len()));
    *rest = after.trim_start();
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_read_as_people_write_it() {
        for (typed, seconds) in [("7d", 604_800), (" 1H 30 min\r", 5400), ("2 weeks", 1_209_600)] {
            assert_eq!(typed.parse(), Ok(TimeSpan { seconds }));
        }
        for typed in ["", "7", "d", "0s", "-1d", "1.5h", "101y", "9999999999d", "7é", "1 2d"] {
            assert!(typed.parse::<TimeSpan>().is_err(), "{typed}");
        }
    }

    #[test]
    fn months_can_be_written_and_are_never_taken_for_minutes() {
        for typed in ["6mo", "6MO", "6 Months"] {
            assert_eq!(TimeSpan::parse_age(typed), Ok(TimeSpan { seconds: 180 * DAY_S }));
        }
        assert_eq!("6m".parse(), TimeSpan::parse_age("6min"));
        for refusal in ["6M".parse(), "1y 6 M".parse(), TimeSpan::parse_age("6m")] {
            assert!(refusal.unwrap_err().contains("write 6mo or 6min"));
        }
    }
}
