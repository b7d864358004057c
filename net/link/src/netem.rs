//! Parses the options of Linux's netem, with the meanings that tc-netem(8) and tc(8) give them.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use crate::path_spec::PathSpec;
use crate::quantity::{DELAY, EXPECTED_SEED, PACKET_COUNT, PERCENTAGE, Quantity, RATE};
use crate::spec_error::SpecError;

const DEFAULT_LIMIT_PACKETS: usize = 1000;

/// netem's times are for one direction, so their range is half that of `rtt`.
const ONE_WAY_TIME: Quantity =
    Quantity { range: 0.0..=30_000.0, expected: "a time from 0ms to 30s, such as 50ms", ..DELAY };

/// A rate in tc's units, where `bps` means bytes a second and a bare number means bits a second.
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

/// A word of a link's text that is meant for netem, such as `up.netem:delay 5ms` or a whole
/// `tc qdisc add … netem delay 5ms`.
pub(crate) struct Command {
    /// The text before `netem`, in lower case. `up.` or `down.` here chooses a direction.
    pub prefix: String,
    /// The text after `netem`, in lower case.
    options: String,
}

/// What netem's options say about one direction.
pub(crate) struct Settings {
    pub path: PathSpec,
    pub seed: Option<u64>,
}

impl Command {
    /// Returns `None` if the word is not meant for netem.
    pub fn recognise(word: &str) -> Option<Self> {
        let lowercase = word.to_ascii_lowercase();
        let (before, after) = lowercase.split_once("netem")?;
        let is_tc_command = before.split_whitespace().any(|word| word == "qdisc");
        let starts_well = is_tc_command || ["", "up.", "down."].contains(&before);
        let name_ends_here = after.is_empty() || after.starts_with([':', ' ']);
        if !starts_well || !name_ends_here {
            return None;
        }
        let options = after.trim_start().trim_start_matches(':');
        Some(Self { prefix: before.to_owned(), options: options.to_owned() })
    }

    pub fn parse(&self) -> Result<Settings, SpecError> {
        let mut words = Words { option: "", rest: self.options.split_whitespace().peekable() };
        let mut path = PathSpec { limit_packets: Some(DEFAULT_LIMIT_PACKETS), ..PathSpec::PERFECT };
        let mut seed = None;
        while let Some(option) = words.rest.next() {
            words.option = option;
            match option {
                "delay" | "latency" => {
                    path.rtt_ms = 2.0 * words.time_ms()?;
                    // netem's jitter is the distance to either side, and ours is the whole width.
                    path.jitter_ms =
                        if words.next_is_number() { 2.0 * words.time_ms()? } else { 0.0 };
                    words.refuse_correlation()?;
                }
                "distribution" => match words.rest.next() {
                    Some("uniform") => {}
                    other => {
                        let option = format!("distribution {}", other.unwrap_or_default());
                        return Err(unsupported(
                            option,
                            "jitter is spread evenly, so leave it out",
                        ));
                    }
                },
                "loss" | "drop" => words.read_loss(&mut path)?,
                "duplicate" => path.dup_pct = words.independent_pct()?,
                "reorder" => path.shortcut_pct = words.independent_pct()?,
                "rate" => {
                    path.rate_kbit = Some(words.value(&TC_RATE, "")?);
                    // Only `limit` bounds netem's queue, so a packet may wait as long as possible.
                    path.queue_ms = Some(*DELAY.range.end());
                    words.refuse_number(
                        "overhead",
                        "each packet counts 28 bytes of headers, so leave it out",
                    )?;
                }
                "limit" => path.limit_packets = Some(words.value(&PACKET_COUNT, "")? as usize),
                "seed" => {
                    let value = words.rest.next().unwrap_or_default();
                    seed = Some(value.parse().map_err(|_| words.bad_value(value, EXPECTED_SEED))?);
                }
                "corrupt" => {
                    return Err(unsupported(option, "a damaged packet is dropped, so use loss"));
                }
                "gap" => return Err(unsupported(option, "give reorder a share alone")),
                "slot" => return Err(unsupported(option, "add a setting such as stall=20ms/25ms")),
                "ecn" => return Err(unsupported(option, "packets are dropped, never marked")),
                _ => return Err(SpecError::UnknownNetem(option.to_owned())),
            }
        }
        if path.shortcut_pct > 0.0 && path.rtt_ms == 0.0 {
            return Err(unsupported("reorder", "as in netem, it needs a delay"));
        }
        // With a rate, netem keeps its packets in order.
        path.overtakes = path.jitter_ms > 0.0 && path.rate_kbit.is_none();
        Ok(Settings { path, seed })
    }
}

fn unsupported(option: impl Into<String>, advice: &'static str) -> SpecError {
    SpecError::UnsupportedNetem { option: option.into(), advice }
}

/// The words of netem's options that have not been read yet.
struct Words<'a> {
    /// The option whose values are being read, for error messages.
    option: &'a str,
    rest: Peekable<SplitWhitespace<'a>>,
}

impl Words<'_> {
    fn next_is_number(&mut self) -> bool {
        let begins_number = |letter: char| letter.is_ascii_digit() || ".-".contains(letter);
        self.rest.peek().is_some_and(|word| word.starts_with(begins_number))
    }

    /// Reads a quantity. A number without a unit has the `default_unit`.
    fn value(&mut self, quantity: &Quantity, default_unit: &str) -> Result<f64, SpecError> {
        let word = self.rest.next().unwrap_or_default();
        let unit = if word.parse::<f64>().is_ok() { default_unit } else { "" };
        quantity.parse(&format!("{word}{unit}")).map_err(|expected| self.bad_value(word, expected))
    }

    fn bad_value(&self, value: &str, expected: &'static str) -> SpecError {
        let setting = format!("netem's {}", self.option);
        SpecError::BadValue { setting, value: value.to_owned(), expected }
    }

    fn time_ms(&mut self) -> Result<f64, SpecError> {
        self.value(&ONE_WAY_TIME, "us")
    }

    /// Reads a percentage if a number comes next, and otherwise returns `default`.
    fn pct_or(&mut self, default: f64) -> Result<f64, SpecError> {
        if self.next_is_number() { self.value(&PERCENTAGE, "%") } else { Ok(default) }
    }

    /// Reads a percentage, and refuses a correlation after it.
    fn independent_pct(&mut self) -> Result<f64, SpecError> {
        let pct = self.value(&PERCENTAGE, "%")?;
        self.refuse_correlation()?;
        Ok(pct)
    }

    /// Reads the optional correlation that can follow a value. Only 0% is supported.
    fn refuse_correlation(&mut self) -> Result<(), SpecError> {
        if self.pct_or(0.0)? == 0.0 {
            return Ok(());
        }
        let advice = "leave it out. For runs of losses, use loss gemodel";
        Err(unsupported(format!("{} correlation", self.option), advice))
    }

    /// Fails if a number comes next. `what` says what that number would mean to netem.
    fn refuse_number(&mut self, what: &str, advice: &'static str) -> Result<(), SpecError> {
        if self.next_is_number() {
            Err(unsupported(format!("{} {what}", self.option), advice))
        } else {
            Ok(())
        }
    }

    /// Reads a loss model, and sets the path's share of losses and its mean burst length. netem's
    /// Markov models are supported only where they reduce to two states: all lost, and none lost.
    fn read_loss(&mut self, path: &mut PathSpec) -> Result<(), SpecError> {
        const ADVICE: &str = "give only the chances to begin and to end a run of losses, \
                                  which may add up to 100% at most";
        let model = self.rest.next_if(|word| ["random", "state", "gemodel"].contains(word));
        let Some(model) = model.filter(|&model| model != "random") else {
            path.loss_pct = self.independent_pct()?;
            path.burst = 1.0;
            return Ok(());
        };
        let begins_pct = self.value(&PERCENTAGE, "%")?;
        let ends_pct = self.pct_or(100.0 - begins_pct)?;
        let has_two_states = match model {
            // The next two numbers are the loss in the bad state and in the good state.
            "gemodel" => self.pct_or(100.0)? == 100.0 && self.pct_or(0.0)? == 0.0,
            _ => !self.next_is_number(),
        };
        if !has_two_states || ends_pct < 0.1 || begins_pct + ends_pct > 100.0 {
            return Err(unsupported(format!("loss {model}"), ADVICE));
        }
        path.loss_pct = 100.0 * begins_pct / (begins_pct + ends_pct);
        path.burst = 100.0 / ends_pct;
        Ok(())
    }
}
