//! Times as a host writes and reads them.

use std::fmt;
use std::str::FromStr;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

pub(crate) fn now_ms() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

pub(crate) fn now_s() -> i64 {
    now_ms() / 1000
}

/// In RFC 3339, such as `2027-01-31T23:59:59Z`.
pub(crate) fn date(unix_s: i64) -> String {
    let time = OffsetDateTime::from_unix_timestamp(unix_s).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    let ((year, month, day), (hour, minute, second)) = (time.to_calendar_date(), time.to_hms());
    format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z", month as u8)
}

/// A length of time such as `7d`, `90 minutes` or `1h30m`, of up to 100 years.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(u32);

const UNITS: [(u32, &[&str]); 6] = [
    (365 * 86_400, &["y", "year", "years"]),
    (7 * 86_400, &["w", "week", "weeks"]),
    (86_400, &["d", "day", "days"]),
    (3600, &["h", "hr", "hour", "hours"]),
    (60, &["m", "min", "minute", "minutes"]),
    (1, &["s", "sec", "second", "seconds"]),
];

impl Span {
    pub(crate) fn seconds(self) -> i64 {
        self.0.into()
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str =
            "give a whole number and a unit, from 1s to 100y, such as 30m, 12h or 7d";
        let typed = typed.to_lowercase().replace(char::is_whitespace, "");
        let (mut rest, mut seconds) = (typed.as_str(), 0);
        while !rest.is_empty() {
            let (count, after) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).ok_or(ADVICE)?);
            let (unit, after) =
                after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
            let (length, _) = UNITS.iter().find(|it| it.1.contains(&unit)).ok_or(ADVICE)?;
            let part = count.parse::<u32>().ok().and_then(|count| count.checked_mul(*length));
            (seconds, rest) = (part.and_then(|it| it.checked_add(seconds)).ok_or(ADVICE)?, after);
        }
        (1..=100 * UNITS[0].0).contains(&seconds).then_some(Self(seconds)).ok_or(ADVICE)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = UNITS[2..].iter().find(|it| self.0.is_multiple_of(it.0)).unwrap_or(&UNITS[5]);
        write!(f, "{}{}", self.0 / whole.0, whole.1[0])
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
        for typed in ["", "7", "d", "0s", "-1d", "1.5h", "101y", "9999999999d", "7é"] {
            assert!(typed.parse::<Span>().is_err(), "{typed}");
        }
        assert_eq!(
            (Span(604_800).to_string(), date(1_801_439_999)),
            ("7d".into(), "2027-01-31T23:59:59Z".into())
        );
    }
}
