//! Times as a host writes and reads them.

use std::str::FromStr;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

pub fn now_ms() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

pub fn now_s() -> i64 {
    now_ms() / 1000
}

/// In RFC 3339, such as `2027-01-31T23:59:59Z`.
pub fn date(unix_s: i64) -> String {
    let time = OffsetDateTime::from_unix_timestamp(unix_s).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    let (year, month, day) = time.to_calendar_date();
    let (hour, minute, second) = time.to_hms();
    format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z", month as u8)
}

/// A length of time such as `7d`, `90 minutes` or `1h30m`, of up to 100 years.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(u32);

const DAY_S: u32 = 86_400;
const YEAR_S: u32 = 365 * DAY_S;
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

impl Span {
    /// For how old something must be to be deleted. Months are likelier there than minutes, so `m`
    /// is refused in either letter case.
    pub fn parse_age(typed: &str) -> Result<Self, String> {
        Self::parse(typed, &["M", "m"])
    }

    pub fn seconds(self) -> i64 {
        self.0.into()
    }

    fn parse(typed: &str, ambiguous_units: &[&str]) -> Result<Self, String> {
        let mut rest = typed.trim();
        let mut seconds = 0;
        while !rest.is_empty() {
            let count = take_word(&mut rest, char::is_ascii_digit);
            let count: u32 = count.parse().or(Err(ADVICE))?;
            let unit = take_word(&mut rest, char::is_ascii_alphabetic);
            if ambiguous_units.contains(&unit) {
                return Err(format!(
                    "{count}{unit} could be months or minutes; write {count}mo or {count}min"
                ));
            }
            let unit = unit.to_ascii_lowercase();
            let known = UNITS.iter().find(|(_, spellings)| spellings.contains(&unit.as_str()));
            let (unit_s, _) = known.ok_or(ADVICE)?;
            seconds = count.saturating_mul(*unit_s).saturating_add(seconds);
        }
        (1..=100 * YEAR_S).contains(&seconds).then_some(Self(seconds)).ok_or(ADVICE.to_owned())
    }
}

/// Takes the characters that fit from the start of `rest`, and any spaces after them.
fn take_word<'a>(rest: &mut &'a str, fits: fn(&char) -> bool) -> &'a str {
    let (word, after) = rest.split_at(rest.find(|c| !fits(&c)).unwrap_or(rest.len()));
    *rest = after.trim_start();
    word
}

impl FromStr for Span {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::parse(typed, &["M"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_read_as_people_write_it() {
        for (typed, seconds) in [("7d", 604_800), (" 1H 30 min\r", 5400), ("2 weeks", 1_209_600)] {
            assert_eq!(typed.parse(), Ok(Span(seconds)));
        }
        for typed in ["", "7", "d", "0s", "-1d", "1.5h", "101y", "9999999999d", "7é", "1 2d"] {
            assert!(typed.parse::<Span>().is_err(), "{typed}");
        }
        assert_eq!(date(1_801_439_999), "2027-01-31T23:59:59Z");
    }

    #[test]
    fn months_can_be_written_and_are_never_taken_for_minutes() {
        for typed in ["6mo", "6MO", "6 Months"] {
            assert_eq!(Span::parse_age(typed), Ok(Span(180 * DAY_S)));
        }
        assert_eq!("6m".parse(), Span::parse_age("6min"));
        for refusal in ["6M".parse(), "1y 6 M".parse(), Span::parse_age("6m")] {
            assert!(refusal.unwrap_err().contains("write 6mo or 6min"));
        }
    }
}
