//! A limit on one figure of a report, such as `rtt_ms.p99>260`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use crate::report::Report;

/// Each sign with the orderings that satisfy it. Longer signs come before their own prefixes.
const SIGNS: [(&str, &[Ordering]); 7] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("=", &[Equal]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The figure's index in [`Report::figures`].
    figure: usize,
    sign: (&'static str, &'static [Ordering]),
    limit: f64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConditionError {
    #[error(
        "{0:?} compares nothing: write it like 'corrections_per_min>1', in quotes so that the shell leaves the sign alone"
    )]
    NoSign(String),
    #[error("{0:?} is not a figure: choose one of {names}", names = figure_names().join(", "))]
    UnknownFigure(String),
    #[error("{0:?} is not a number: give the limit without a unit")]
    BadLimit(String),
}

fn figure_names() -> Vec<&'static str> {
    Report::default().figures().into_iter().map(|(name, _)| name).collect()
}

impl FromStr for Condition {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        let (sign, (name, limit)) = SIGNS
            .into_iter()
            .find_map(|sign| Some((sign, text.split_once(sign.0)?)))
            .ok_or_else(|| ConditionError::NoSign(text.to_owned()))?;
        let name = name.trim();
        let limit = limit.trim();
        let figure = (figure_names().iter().position(|known| known.eq_ignore_ascii_case(name)))
            .ok_or_else(|| ConditionError::UnknownFigure(name.to_owned()))?;
        let limit = (limit.parse().ok().filter(|limit: &f64| limit.is_finite()))
            .ok_or_else(|| ConditionError::BadLimit(limit.to_owned()))?;
        Ok(Self { figure, sign, limit })
    }
}

impl Condition {
    /// Describes how the report meets the condition, or returns `None` if it does not.
    pub fn met_by(&self, report: &Report) -> Option<String> {
        let (name, value) = report.figures()[self.figure];
        let (sign, orderings) = self.sign;
        let met = orderings.contains(&value.partial_cmp(&self.limit)?);
        met.then(|| format!("{name} is {value}, which is {sign} {}", self.limit))
    }
}
