//! A link in the words of Linux's netem, with the meanings that tc-netem(8) and tc(8) give them.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use crate::error::SpecError;
use crate::quantity::{DELAY, PACKETS, Quantity, RATE, SHARE};
use crate::spec::PathSpec;

const DEFAULT_LIMIT_PACKETS: usize = 1000;

/// Of two directions, so half of what `rtt` takes.
const TIME: Quantity =
    Quantity { range: 0.0..=30_000.0, expected: "a time from 0ms to 30s, such as 50ms", ..DELAY };

/// In tc, `bps` is bytes a second, and a bare number is bits.
const TC_RATE: Quantity = Quantity {
    units: &[
        ("", 1e-3),
        ("bit", 1e-3),
        ("kbit", 1.0),
        ("mbit", 1e3),
        ("gbit", 1e6),
        ("kibit", 1.024),
        ("mibit", 1_048.576),
        ("gibit", 1_073_741.824),
        ("bps", 8e-3),
        ("kbps", 8.0),
        ("mbps", 8e3),
        ("gbps", 8e6),
        ("kibps", 8.192),
        ("mibps", 8_388.608),
        ("gibps", 8_589_934.592),
    ],
    ..RATE
};

/// Splits `up.netem:delay 5ms`, or a whole `tc qdisc add … netem delay 5ms`, into a direction's
/// prefix and the options.
pub(super) fn split(word: &str) -> Option<(String, &str)> {
    let lowercase = word.to_ascii_lowercase();
    let (before, after) = lowercase.split_once("netem")?;
    let is_command = before.split_whitespace().any(|it| it == "qdisc");
    let is_netem = (is_command || ["", "up.", "down."].contains(&before))
        && (after.is_empty() || after.starts_with([':', ' ']));
    let options = word[word.len() - after.len()..].trim_start().trim_start_matches(':');
    is_netem.then(|| (before.to_owned(), options))
}

/// One direction, and the seed if the options give one.
pub(super) fn parse(options: &str) -> Result<(PathSpec, Option<u64>), SpecError> {
    let options = options.to_ascii_lowercase();
    let mut words = Words { option: "", rest: options.split_whitespace().peekable() };
    let mut path = PathSpec { limit_packets: Some(DEFAULT_LIMIT_PACKETS), ..PathSpec::PERFECT };
    let mut seed = None;
    while let Some(option) = words.rest.next() {
        words.option = option;
        match option {
            "delay" | "latency" => {
                path.rtt_ms = 2.0 * words.time_ms()?;
                // netem's jitter reaches that far to either side.
                path.jitter_ms = if words.has_number() { 2.0 * words.time_ms()? } else { 0.0 };
                words.no_correlation()?;
            }
            "distribution" => match words.rest.next() {
                Some("uniform") => {}
                other => {
                    let option = format!("distribution {}", other.unwrap_or_default());
                    return Err(unmodelled(option, "jitter is spread evenly, so leave it out"));
                }
            },
            "loss" | "drop" => (path.loss_pct, path.burst) = words.loss()?,
            "duplicate" => path.dup_pct = words.independent_pct()?,
            "reorder" => path.shortcut_pct = words.independent_pct()?,
            "rate" => {
                path.rate_kbit = Some(words.value(&TC_RATE, "")?);
                // Only `limit` bounds netem's queue.
                path.queue_ms = Some(*DELAY.range.end());
                words.no_more(
                    "overhead",
                    "each packet counts 28 bytes of headers, so leave it out",
                )?;
            }
            "limit" => path.limit_packets = Some(words.value(&PACKETS, "")? as usize),
            "seed" => {
                let value = words.rest.next().unwrap_or_default();
                seed =
                    Some(value.parse().map_err(|_| words.bad(value, "a whole number, 0 or more"))?);
            }
            "corrupt" => {
                return Err(unmodelled(option, "a damaged packet is dropped, so use loss"));
            }
            "gap" => return Err(unmodelled(option, "give reorder a share alone")),
            "slot" => return Err(unmodelled(option, "add a setting such as stall=20ms/25ms")),
            "ecn" => return Err(unmodelled(option, "packets are dropped, never marked")),
            _ => return Err(SpecError::UnknownNetem(option.to_owned())),
        }
    }
    if path.shortcut_pct > 0.0 && path.rtt_ms == 0.0 {
        return Err(unmodelled("reorder", "as in netem, it needs a delay"));
    }
    // With a rate, netem sends each packet after the one before.
    path.overtakes = path.jitter_ms > 0.0 && path.rate_kbit.is_none();
    Ok((path, seed))
}

fn unmodelled(option: impl Into<String>, advice: &'static str) -> SpecError {
    SpecError::Unmodelled { option: option.into(), advice }
}

struct Words<'a> {
    /// The one whose values are being read.
    option: &'a str,
    rest: Peekable<SplitWhitespace<'a>>,
}

impl Words<'_> {
    fn has_number(&mut self) -> bool {
        let begins_number = |letter: char| letter.is_ascii_digit() || ".-".contains(letter);
        self.rest.peek().is_some_and(|word| word.starts_with(begins_number))
    }

    /// A bare number has the `usual_unit`.
    fn value(&mut self, quantity: &Quantity, usual_unit: &str) -> Result<f64, SpecError> {
        let word = self.rest.next().unwrap_or_default();
        let unit = if word.parse::<f64>().is_ok() { usual_unit } else { "" };
        quantity.parse(&format!("{word}{unit}")).map_err(|expected| self.bad(word, expected))
    }

    fn bad(&self, value: &str, expected: &'static str) -> SpecError {
        let setting = format!("netem's {}", self.option);
        SpecError::BadValue { setting, value: value.to_owned(), expected }
    }

    fn time_ms(&mut self) -> Result<f64, SpecError> {
        self.value(&TIME, "us")
    }

    fn pct_or(&mut self, default: f64) -> Result<f64, SpecError> {
        if self.has_number() { self.value(&SHARE, "%") } else { Ok(default) }
    }

    fn independent_pct(&mut self) -> Result<f64, SpecError> {
        let pct = self.value(&SHARE, "%")?;
        self.no_correlation().map(|()| pct)
    }

    fn no_correlation(&mut self) -> Result<(), SpecError> {
        if self.pct_or(0.0)? == 0.0 {
            return Ok(());
        }
        let advice = "leave it out. For runs of losses, use loss gemodel";
        Err(unmodelled(format!("{} correlation", self.option), advice))
    }

    fn no_more(&mut self, what: &str, advice: &'static str) -> Result<(), SpecError> {
        if self.has_number() {
            Err(unmodelled(format!("{} {what}", self.option), advice))
        } else {
            Ok(())
        }
    }

    /// The share, and the mean length of a run.
    fn loss(&mut self) -> Result<(f64, f64), SpecError> {
        const TWO_STATES: &str = "give only the chances to begin and to end a run of losses, \
                                  which may add up to 100% at most";
        let model = self.rest.next_if(|word| ["random", "state", "gemodel"].contains(word));
        let Some(model) = model.filter(|&model| model != "random") else {
            return Ok((self.independent_pct()?, 1.0));
        };
        let begins_pct = self.value(&SHARE, "%")?;
        let ends_pct = self.pct_or(100.0 - begins_pct)?;
        let has_two_states = match model {
            "gemodel" => self.pct_or(100.0)? == 100.0 && self.pct_or(0.0)? == 0.0,
            _ => !self.has_number(),
        };
        if !has_two_states || ends_pct < 0.1 || begins_pct + ends_pct > 100.0 {
            return Err(unmodelled(format!("loss {model}"), TWO_STATES));
        }
        Ok((100.0 * begins_pct / (begins_pct + ends_pct), 100.0 / ends_pct))
    }
}
