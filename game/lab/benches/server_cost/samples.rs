//! One figure from each of several runs.

use std::fmt;

/// Prints as the median, followed by the range if the runs differ. The format gives the precision.
pub struct Samples {
    sorted: Vec<f64>,
}

impl Samples {
    /// There must be at least one run.
    pub fn of<R>(runs: &[R], figure: impl Fn(&R) -> f64) -> Self {
        let mut sorted: Vec<f64> = runs.iter().map(figure).collect();
        sorted.sort_by(f64::total_cmp);
        Self { sorted }
    }

    pub fn median(&self) -> f64 {
        let count = self.sorted.len();
        self.sorted[(count - 1) / 2].midpoint(self.sorted[count / 2])
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let digits = formatter.precision().unwrap_or(1);
        let least = format!("{:.digits$}", self.sorted[0]);
        let most = format!("{:.digits$}", self.sorted[self.sorted.len() - 1]);
        write!(formatter, "{:.digits$}", self.median())?;
        if least != most {
            write!(formatter, " ({least} to {most})")?;
        }
        Ok(())
    }
}
