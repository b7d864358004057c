//! The links of a sweep: one setting over several values, or two in a grid.

use std::str::FromStr;

use gloam_link::{LinkSpec, SpecError};

use crate::links::FILES;

const MAX_VALUES: usize = 32;
const MAX_RUNS: usize = 256;

/// One setting of the link and the values to try, such as `loss=0%,5%,10%`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    pub(crate) setting: String,
    pub(crate) values: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SweepError {
    #[error("give one setting and 1 to {MAX_VALUES} values for it, such as loss=0%,5%,10%")]
    Shape,
    #[error("give --sweep at most twice, for two different settings and {MAX_RUNS} runs in all")]
    Grid,
    #[error(transparent)]
    Setting(#[from] SpecError),
}

impl FromStr for Sweep {
    type Err = SweepError;

    fn from_str(text: &str) -> Result<Self, SweepError> {
        let (setting, values) = text.split_once('=').ok_or(SweepError::Shape)?;
        let values = values.split(',').map(str::trim).filter(|value| !value.is_empty());
        let sweep =
            Self { setting: setting.trim().into(), values: values.map(Into::into).collect() };
        if !(1..=MAX_VALUES).contains(&sweep.values.len()) {
            return Err(SweepError::Shape);
        }
        sweep.links(&LinkSpec::PERFECT)?;
        Ok(sweep)
    }
}

impl Sweep {
    /// `base` with each value in turn, under a title such as `loss=5%`.
    pub fn links(&self, base: &LinkSpec) -> Result<Vec<(String, LinkSpec)>, SpecError> {
        let with_value = |value: &String| {
            let mut link = base.clone();
            link.set(&self.setting, value, FILES)?;
            Ok((format!("{}={value}", self.setting), link))
        };
        self.values.iter().map(with_value).collect()
    }

    /// Where each value lies on an axis: at its number if all values share a unit, or else evenly
    /// spaced.
    pub(crate) fn places(&self) -> Vec<f64> {
        let split = |value: &String| {
            let (number, unit) = value.split_at(
                value
                    .find(|letter: char| !letter.is_ascii_digit() && letter != '.')
                    .unwrap_or(value.len()),
            );
            Some((number.parse::<f64>().ok()?, unit.trim().to_ascii_lowercase()))
        };
        let split: Vec<_> =
            self.values.iter().map(split).collect::<Option<_>>().unwrap_or_default();
        let mut units = split.iter().filter(|(number, _)| *number > 0.0).map(|(_, unit)| unit);
        match units.next() {
            Some(first) if units.all(|unit| unit == first) => {
                split.iter().map(|&(number, _)| number).collect()
            }
            _ => (0..self.values.len()).map(|index| index as f64).collect(),
        }
    }
}

/// Up to two sweeps. With two, the second setting changes faster from run to run.
#[derive(Clone, Debug, Default)]
pub struct SweepGrid(pub(crate) Vec<Sweep>);

impl SweepGrid {
    pub fn new(sweeps: Vec<Sweep>) -> Result<Self, SweepError> {
        let fits = match &sweeps[..] {
            [] | [_] => true,
            [a, b] => {
                !a.setting.eq_ignore_ascii_case(&b.setting)
                    && a.values.len() * b.values.len() <= MAX_RUNS
            }
            _ => false,
        };
        fits.then_some(Self(sweeps)).ok_or(SweepError::Grid)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each run's link, under its title.
    pub fn links(&self, base: &LinkSpec) -> Result<Vec<(String, LinkSpec)>, SpecError> {
        let Some(first) = self.0.first() else { return Ok(vec![(base.to_string(), base.clone())]) };
        let Some(second) = self.0.get(1) else { return first.links(base) };
        let mut links = Vec::new();
        for (row, link) in first.links(base)? {
            links.extend(
                second
                    .links(&link)?
                    .into_iter()
                    .map(|(column, link)| (format!("{row},{column}"), link)),
            );
        }
        Ok(links)
    }
}
