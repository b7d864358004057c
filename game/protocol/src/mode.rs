//! The games that a server offers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Extraction,
    Robots,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no mode {0:?}; choose {modes}", modes = Mode::ALL.map(Mode::key).join(" or "))]
pub struct UnknownMode(String);

impl Mode {
    pub const ALL: [Self; 2] = [Self::Extraction, Self::Robots];

    /// Its name on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Extraction => "extraction",
            Self::Robots => "robots",
        }
    }
}

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(typed: &str) -> Result<Self, UnknownMode> {
        let known =
            Self::ALL.into_iter().find(|mode| mode.key().eq_ignore_ascii_case(typed.trim()));
        known.ok_or_else(|| UnknownMode(typed.to_owned()))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}
