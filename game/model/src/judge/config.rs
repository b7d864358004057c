//! The `[judge]` table of a server's config.

use serde::{Deserialize, Deserializer, de::Error};

use crate::{AnswerOptions, Endpoint, ReasoningEffort, TokenLimitField};

/// The default token limit, which is enough for a ruling but leaves none for reasoning.
const RULING_TOKENS: u32 = 200;
const FEWEST_TOKENS: u32 = *AnswerOptions::MAX_TOKENS.start();
const MOST_TOKENS: u32 = *AnswerOptions::MAX_TOKENS.end();

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeConfig {
    pub url: Endpoint,
    pub model: String,
    #[serde(default = "default_value::<10>", deserialize_with = "within::<_, 1, 10>")]
    pub timeout_seconds: u32,
    /// The most calls in flight at once.
    #[serde(default = "default_value::<4>", deserialize_with = "within::<_, 1, 256>")]
    pub max_calls: u32,
    #[serde(
        default = "default_value::<500_000>",
        deserialize_with = "within::<_, 2000, 1_000_000_000>"
    )]
    pub tokens_per_hour: u32,
    #[serde(default = "default_value::<RULING_TOKENS>")]
    #[serde(deserialize_with = "within::<_, FEWEST_TOKENS, MOST_TOKENS>")]
    pub max_answer_tokens: u32,
    #[serde(default)]
    pub token_limit_field: TokenLimitField,
    pub reasoning_effort: Option<ReasoningEffort>,
}

impl JudgeConfig {
    pub fn answer_options(&self) -> AnswerOptions {
        AnswerOptions {
            max_tokens: self.max_answer_tokens,
            token_limit_field: self.token_limit_field,
            reasoning_effort: self.reasoning_effort.clone(),
        }
    }

    /// The tokens that the host has allowed beyond what a ruling needs.
    pub fn reasoning_tokens(&self) -> u32 {
        self.max_answer_tokens.saturating_sub(RULING_TOKENS)
    }
}

fn default_value<const VALUE: u32>() -> u32 {
    VALUE
}

fn within<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let number = i64::deserialize(deserializer)?;
    let allowed = u32::try_from(number).ok().filter(|value| (LEAST..=MOST).contains(value));
    allowed.ok_or_else(|| D::Error::custom(format!("expected {LEAST} to {MOST}, not {number}")))
}
