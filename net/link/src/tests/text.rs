//! Tests of parsing and printing a link's text.

use proptest::prelude::*;

use super::helpers::{FILES, any_path, seeded_cases, spec};
use crate::presets::ALIASES;
use crate::{LinkSpec, PathSpec, SpecError};

#[test]
fn a_trace_prints_as_it_was_given() {
    for text in ["rtt=40ms,trace=Drive", "down.trace=Drive.up", "lte,up.trace=Drive.down"] {
        assert_eq!(spec(text).to_string(), text);
    }
    assert_eq!(spec("trace=Drive.up"), spec("TRACE = Drive"));
}

#[test]
fn a_bad_trace_names_its_file_and_line() {
    for (file, cause) in
        [("backward", "line 2"), ("words", "line 3"), ("blank", "no time"), ("gone", "not found")]
    {
        let error = LinkSpec::parse(&format!("up.trace={file}"), FILES).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(cause), "{error}");
    }
}

#[test]
fn presets_have_their_published_values() {
    for (name, settings) in [
        ("lan", "rtt=1ms"),
        ("broadband", "rtt=40ms,jitter=6ms,loss=0.2%"),
        ("wifi", "rtt=100ms,jitter=15ms,loss=2%,burst=2"),
        ("rough", "rtt=150ms,jitter=20ms,loss=5%"),
        ("mobile", "rtt=200ms,jitter=30ms,loss=10%,burst=3"),
        ("satellite", "rtt=600ms,jitter=40ms,loss=2%,burst=2"),
        ("lte", "rtt=60ms,jitter=30ms,stall=500ms/7s"),
        ("starlink", "rtt=45ms,jitter=20ms,loss=1%,burst=2,stall=150ms/15s"),
    ] {
        assert_eq!(spec(name), spec(settings));
        assert_eq!(spec(settings).to_string(), name);
    }
    assert_eq!(spec("mobile,down.loss=20%").to_string(), "mobile,down.loss=20%");
}

#[test]
fn case_spaces_and_units_are_forgiven() {
    assert_eq!(
        spec(" WiFi , Down.Loss = 20 %, RTT=0.3 S, rate=2Mbit, outage=2s / 30s, jitter=0,\r\n"),
        spec("wifi,down.loss=20%,rtt=300ms,rate=2000kbit,outage=2000ms/30s,jitter=0ms"),
    );
}

#[test]
fn a_bad_spec_names_the_word_at_fault() {
    for (text, word) in [
        ("wiffi", "wiffi"),
        ("loss=1%,wifi", "wifi"),
        ("lan,rough", "rough"),
        ("wifi,los=5%", "los"),
        ("left.loss=5%", "left.loss"),
        ("up.seed=1", "up.seed"),
        ("rtt=100", "100"),
        ("rtt=-5ms", "-5ms"),
        ("rtt=NaNms", "NaNms"),
        ("jitter=61s", "61s"),
        ("loss=101%", "101%"),
        ("loss=0.05", "0.05"),
        ("burst=0", "0"),
        ("rate=0kbit", "0kbit"),
        ("outage=2s", "2s"),
        ("outage=30s/2s", "30s/2s"),
        ("seed=-1", "-1"),
    ] {
        let error = text.parse::<LinkSpec>().unwrap_err().to_string();
        assert!(error.contains(&format!("{word:?}")), "{text}: {error}");
    }
    assert_eq!(" , ".parse::<LinkSpec>(), Err(SpecError::Empty));
}

#[test]
fn the_usual_spellings_work() {
    for (typed, plain) in [
        ("rate=750kbps", "rate=750kbit"),
        ("bandwidth=1.5 Mbps", "rate=1500kbit"),
        ("rate=2Mbit/s", "rate=2mbit"),
        ("rate=100kB/s", "rate=800kbit"),
        ("ping=0.1 sec,drop=1%", "rtt=100ms,loss=1%"),
        ("Wi-Fi", "wifi"),
        ("Slow 3G,loss=1%", "rtt=400ms,rate=500kbit,loss=1%"),
        ("4G", "lte"),
    ] {
        assert_eq!(spec(typed), spec(plain), "{typed}");
    }
    assert!(ALIASES.iter().all(|(name, _)| name.parse::<LinkSpec>().is_ok()));
    let error = "latency=50ms".parse::<LinkSpec>().unwrap_err().to_string();
    assert!(error.contains("one way or both"), "{error}");
}

fn valid_path() -> impl Strategy<Value = PathSpec> {
    any_path(prop_oneof![Just(0.0), Just(2.0), 0.0..100.0])
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn printing_round_trips(up in valid_path(), down in valid_path(), seed: Option<u64>) {
        let link = LinkSpec { up, down, seed };
        prop_assert_eq!(link.to_string().parse(), Ok(link));
    }
}
