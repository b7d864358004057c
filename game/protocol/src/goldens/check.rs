//! Compares this build's samples of the wire format with the *goldens*, which are the samples stored
//! in `goldens.txt`. It rewrites that file on request, if the version was raised or is unreleased.

use std::collections::BTreeSet;
use std::{env, fs};

use super::samples::{Samples, samples};
use crate::VERSION;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/goldens.txt");
const RENEW: &str = "GLOAMRUN_RENEW_GOLDENS";
const VERSION_NAME: &str = "VERSION";

#[derive(Debug, PartialEq)]
enum Outcome {
    Unchanged,
    Renew,
}

/// Decides what the test does. An error says why it fails. `renew` is the value of the environment
/// variable [`RENEW`].
fn compare(stored: &Samples, found: &Samples, renew: Option<&str>) -> Result<Outcome, String> {
    let names = BTreeSet::from_iter(stored.keys().chain(found.keys()));
    let changed =
        Vec::from_iter(names.into_iter().filter(|&name| stored.get(name) != found.get(name)));
    if changed.is_empty() {
        return Ok(Outcome::Unchanged);
    }
    let version = |samples: &Samples| samples.get(VERSION_NAME)?.parse::<u32>().ok();
    if version(found) > version(stored) {
        return match renew {
            Some(_) => Ok(Outcome::Renew),
            None => Err(format!("VERSION was raised: run this test with {RENEW}=1")),
        };
    }
    if renew == Some("unreleased") {
        return Ok(Outcome::Renew);
    }
    Err(format!(
        "the wire has changed: {changed:?}. Raise the second number of the version in \
         Cargo.toml and run this test with {RENEW}=1. If no release speaks this version yet, \
         {RENEW}=unreleased keeps it"
    ))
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
    match compare(&stored, &found, env::var(RENEW).ok().as_deref()) {
        Ok(Outcome::Unchanged) => {}
        Ok(Outcome::Renew) => {
            let lines = found.iter().map(|(name, sample)| format!("{name}: {sample}\n"));
            fs::write(FILE, String::from_iter(lines)).unwrap();
        }
        Err(failure) => panic!("{failure}"),
    }
}

#[test]
fn a_change_fails_and_cannot_be_renewed_until_the_version_is_raised() {
    let stored = parse("VERSION: 9\nmap: 01");
    assert_eq!(compare(&stored, &stored, Some("1")), Ok(Outcome::Unchanged));
    for found in ["VERSION: 9\nmap: 02", "VERSION: 9", "VERSION: 8\nmap: 02"].map(parse) {
        for renew in [None, Some("1")] {
            assert!(compare(&stored, &found, renew).unwrap_err().contains("\"map\"]"));
        }
        assert_eq!(compare(&stored, &found, Some("unreleased")), Ok(Outcome::Renew));
    }
    let raised = parse("VERSION: 10\nmap: 02");
    assert!(compare(&stored, &raised, None).is_err());
    assert_eq!(compare(&stored, &raised, Some("1")), Ok(Outcome::Renew));
}
