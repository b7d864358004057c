//! The seven stats, and how they grow. Integers only, so every platform agrees.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// One `T` for each stat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatSet<T> {
    pub health: T,
    pub strength: T,
    pub defence: T,
    pub speed: T,
    pub power: T,
    pub energy: T,
    pub luck: T,
}

/// A monster's stats at its level.
pub type Stats = StatSet<u16>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stat {
    Health,
    Strength,
    Defence,
    Speed,
    Power,
    Energy,
    Luck,
}

impl Stat {
    pub const ALL: [Self; 7] = [
        Self::Health,
        Self::Strength,
        Self::Defence,
        Self::Speed,
        Self::Power,
        Self::Energy,
        Self::Luck,
    ];

    /// The stat's name in sentences and in content files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Health => "health",
            Self::Strength => "strength",
            Self::Defence => "defence",
            Self::Speed => "speed",
            Self::Power => "power",
            Self::Energy => "energy",
            Self::Luck => "luck",
        }
    }
}

impl<T: Copy> StatSet<T> {
    pub fn get(&self, stat: Stat) -> T {
        match stat {
            Stat::Health => self.health,
            Stat::Strength => self.strength,
            Stat::Defence => self.defence,
            Stat::Speed => self.speed,
            Stat::Power => self.power,
            Stat::Energy => self.energy,
            Stat::Luck => self.luck,
        }
    }

    pub fn named(&self) -> [(&'static str, T); 7] {
        Stat::ALL.map(|stat| (stat.name(), self.get(stat)))
    }

    pub fn map<U>(&self, change: impl Fn(Stat, T) -> U) -> StatSet<U> {
        let [health, strength, defence, speed, power, energy, luck] =
            Stat::ALL.map(|stat| change(stat, self.get(stat)));
        StatSet { health, strength, defence, speed, power, energy, luck }
    }
}

impl StatSet<Curve> {
    pub fn at(&self, level: u8) -> Stats {
        self.map(|_, curve| curve.at(level))
    }
}

/// A stat as a function of the level: `floor(base + a × level^b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curve {
    pub base: u16,
    pub a: Hundredths,
    pub b: Hundredths,
}

/// Powers are worked out in fixed point with this many binary places.
const PLACES: u32 = 48;
const ONE: u128 = 1 << PLACES;
/// Binary places of the exponent that are taken into account.
const EXPONENT_PLACES: u32 = 40;
/// Is added before rounding down, so that a whole result such as 32^0.8 is not lost to truncation.
const ROUNDING_MARGIN: u128 = ONE >> 20;

impl Curve {
    /// The steepest exponent that content may use.
    pub const MAX_B: Hundredths = Hundredths(200);

    pub fn at(self, level: u8) -> u16 {
        let growth = u128::from(self.a.0) * power(level, self.b.min(Self::MAX_B)) / 100;
        let stat = u128::from(self.base) + ((growth + ROUNDING_MARGIN) >> PLACES);
        u16::try_from(stat).unwrap_or(u16::MAX)
    }
}

/// `level^exponent` in fixed point. Each binary place of the exponent's fraction stands for one
/// more square root of the level.
fn power(level: u8, exponent: Hundredths) -> u128 {
    let mut result = u128::from(level).pow(u32::from(exponent.0 / 100)) * ONE;
    let mut root = u128::from(level) * ONE;
    let mut fraction = exponent.0 % 100;
    for _ in 0..EXPONENT_PLACES {
        if fraction == 0 {
            break;
        }
        root = (root << PLACES).isqrt();
        fraction *= 2;
        if fraction >= 100 {
            fraction -= 100;
            result = (result * root) >> PLACES;
        }
    }
    result
}

/// A number with two decimal places: `1.25` in a file, 125 in memory and on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hundredths(pub u16);

impl fmt::Display for Hundredths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

impl Serialize for Hundredths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_f64(f64::from(self.0) / 100.0)
        } else {
            serializer.serialize_u16(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Hundredths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u16::deserialize(deserializer).map(Self);
        }
        let number = f64::deserialize(deserializer)?;
        let hundredths = (number * 100.0).round() as u16;
        if f64::from(hundredths) / 100.0 != number {
            let expected = "a number from 0 to 655 with at most two decimal places";
            return Err(D::Error::custom(format!("expected {expected}, not {number}")));
        }
        Ok(Self(hundredths))
    }
}
