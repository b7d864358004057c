//! The `[judge]` table of a server's config.

use serde::{Deserialize, Deserializer, de::Error};

use crate::Endpoint;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeConfig {
    pub url: Endpoint,
    pub model: String,
    #[serde(default = "usually::<10>", deserialize_with = "within::<_, 1, 10>")]
    pub timeout_seconds: u32,
    /// Calls in flight at once.
    #[serde(default = "usually::<4>", deserialize_with = "within::<_, 1, 256>")]
    pub max_calls: u32,
    #[serde(default = "usually::<500_000>", deserialize_with = "within::<_, 2000, 1_000_000_000>")]
    pub tokens_per_hour: u32,
}

fn usually<const VALUE: u32>() -> u32 {
    VALUE
}

fn within<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let number = i64::deserialize(deserializer)?;
    let allowed = u32::try_from(number).ok().filter(|it| (LEAST..=MOST).contains(it));
    allowed.ok_or_else(|| D::Error::custom(format!("expected {LEAST} to {MOST}, not {number}")))
}
