//! A measured value with its target.

use std::fmt;
use std::ops::RangeInclusive;

#[derive(Debug, PartialEq)]
pub struct Figure {
    pub name: &'static str,
    pub value: f64,
    pub target: RangeInclusive<f64>,
    /// What the value was worked out from, for a reader.
    pub detail: String,
}

impl Figure {
    pub fn new(name: &'static str, value: f64, target: RangeInclusive<f64>) -> Self {
        Self { name, value, target, detail: String::new() }
    }

    /// The median of some values, with their range as its detail. It is NaN if there are none.
    pub fn median(
        name: &'static str,
        values: impl Iterator<Item = f64>,
        target: RangeInclusive<f64>,
    ) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let [lowest, median, highest] = [0, values.len() / 2, values.len().saturating_sub(1)]
            .map(|place| values.get(place).copied().unwrap_or(f64::NAN));
        let detail = format!("{} values, from {lowest:.1} to {highest:.1}", values.len());
        Self { name, value: median, target, detail }
    }

    pub fn is_met(&self) -> bool {
        self.target.contains(&self.value)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, target, detail } = self;
        let target = match (target.start(), target.end()) {
            (lowest, &f64::INFINITY) => format!("at least {lowest}"),
            (lowest, highest) => format!("{lowest} to {highest}"),
        };
        let verdict = if self.is_met() { "" } else { "MISSED" };
        write!(f, "{name:<26}{value:6.1}  {target:<14}{verdict:<8}{detail}")
    }
}
