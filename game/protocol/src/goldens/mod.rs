//! Fails when what client and server must agree on has changed, and [`VERSION`] has not.

mod any_value;
mod samples;

use std::collections::BTreeSet;
use std::{env, fs};

use self::samples::{Samples, samples};
use crate::VERSION;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/goldens.txt");
const RENEW: &str = "GLOAMRUN_RENEW_GOLDENS";
const VERSION_NAME: &str = "VERSION";

/// Whether to store what was `found`, or why the test fails. `renew` is the value of [`RENEW`].
fn verdict(stored: &Samples, found: &Samples, renew: Option<&str>) -> Result<bool, String> {
    let names = BTreeSet::from_iter(stored.keys().chain(found.keys()));
    let changed = Vec::from_iter(names.into_iter().filter(|it| stored.get(*it) != found.get(*it)));
    let version = |samples: &Samples| samples.get(VERSION_NAME)?.parse::<u32>().ok();
    match (version(found) > version(stored), renew) {
        _ if changed.is_empty() => Ok(false),
        (true, Some(_)) | (false, Some("unreleased")) => Ok(true),
        (true, None) => Err(format!("VERSION was raised: run this test with {RENEW}=1")),
        (false, _) => Err(format!(
            "the wire has changed: {changed:?}. Raise the second number of the version in \
             Cargo.toml and run this test with {RENEW}=1. If no release speaks this version yet, \
             {RENEW}=unreleased keeps it"
        )),
    }
}

fn parse(text: &str) -> Samples {
    let pairs = text.lines().filter_map(|line| line.split_once(": "));
    pairs.map(|(name, sample)| (name.to_owned(), sample.to_owned())).collect()
}

#[test]
fn the_wire_changes_only_with_the_version() {
    let stored = parse(&fs::read_to_string(FILE).unwrap());
    let mut found = samples();
    found.insert(VERSION_NAME.to_owned(), VERSION.to_string());
    if verdict(&stored, &found, env::var(RENEW).ok().as_deref()).unwrap_or_else(|it| panic!("{it}"))
    {
        let lines = found.iter().map(|(name, sample)| format!("{name}: {sample}\n"));
        fs::write(FILE, String::from_iter(lines)).unwrap();
    }
}

#[test]
fn a_change_fails_and_cannot_be_renewed_until_the_version_is_raised() {
    let stored = parse("VERSION: 9\nmap: 01");
    assert_eq!(verdict(&stored, &stored, Some("1")), Ok(false));
    for found in ["VERSION: 9\nmap: 02", "VERSION: 9", "VERSION: 8\nmap: 02"].map(parse) {
        for renew in [None, Some("1")] {
            assert!(verdict(&stored, &found, renew).unwrap_err().contains("\"map\"]"));
        }
        assert_eq!(verdict(&stored, &found, Some("unreleased")), Ok(true));
    }
    let raised = parse("VERSION: 10\nmap: 02");
    assert!(verdict(&stored, &raised, None).is_err());
    assert_eq!(verdict(&stored, &raised, Some("1")), Ok(true));
}
