//! The wall clock, and the forms in which a Unix time is shown. All of them are in UTC.

use std::time::UNIX_EPOCH;

use time::OffsetDateTime;

/// The present Unix time.
pub fn now_s() -> i64 {
    now_ms() / 1000
}

pub(crate) fn now_ms() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// Formats a time for hosts and their scripts, such as `2027-01-31T23:59:59Z`.
pub fn rfc3339(unix_s: i64) -> String {
    let (date, clock) = date_and_clock(unix_s, "-", ":");
    format!("{date}T{clock}Z")
}

/// Formats a time for players, such as `2027-01-31 23:59:59 UTC`.
pub(crate) fn for_players(unix_s: i64) -> String {
    let (date, clock) = date_and_clock(unix_s, "-", ":");
    format!("{date} {clock} UTC")
}

/// Formats a time for a file's name, such as `20270131-235959`.
pub(crate) fn for_file_name(unix_s: i64) -> String {
    let (date, clock) = date_and_clock(unix_s, "", "");
    format!("{date}-{clock}")
}

/// A time that is out of range, which only a damaged row can hold, is shown as the start of 1970.
fn date_and_clock(unix_s: i64, dash: &str, colon: &str) -> (String, String) {
    let time = OffsetDateTime::from_unix_timestamp(unix_s).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    let (year, month, day) = time.to_calendar_date();
    let (hour, minute, second) = time.to_hms();
    let date = format!("{year}{dash}{:02}{dash}{day:02}", u8::from(month));
    let clock = format!("{hour:02}{colon}{minute:02}{colon}{second:02}");
    (date, clock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_shown_in_each_form() {
        let unix_s = 1_801_439_999;
        assert_eq!(rfc3339(unix_s), "2027-01-31T23:59:59Z");
        assert_eq!(for_players(unix_s), "2027-01-31 23:59:59 UTC");
        assert_eq!(for_file_name(unix_s), "20270131-235959");
    }
}
