//! Temperaments, each of which trades some of one stat for some of another.

use serde::{Deserialize, Serialize};

use super::{Key, Stat};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temperament {
    pub key: Key,
    pub name: String,
    pub raises: Stat,
    pub lowers: Stat,
    /// How far each of the two stats is shifted.
    pub pct: u8,
}

impl Temperament {
    /// The percentage that this temperament adds to a stat, which is negative for the lowered one.
    pub fn shift_pct(&self, stat: Stat) -> i32 {
        let direction = i32::from(stat == self.raises) - i32::from(stat == self.lowers);
        direction * i32::from(self.pct)
    }
}
