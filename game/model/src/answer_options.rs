//! The options of a request that limit an answer's length and the model's reasoning.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerOptions {
    /// The most tokens in an answer. A model's reasoning counts toward this limit.
    pub max_tokens: u32,
    pub token_limit_field: TokenLimitField,
    /// With `None` the field is not sent, since a model that does not reason may refuse it.
    pub reasoning_effort: Option<ReasoningEffort>,
}

impl AnswerOptions {
    pub const MAX_TOKENS: RangeInclusive<u32> = 50..=32_000;
}

/// The name of the field in which the token limit is sent. No one name works with every service.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum TokenLimitField {
    /// The current name, which Ollama ignores.
    #[default]
    MaxCompletionTokens,
    /// The older name, which OpenAI's reasoning models refuse.
    MaxTokens,
}

impl TokenLimitField {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::MaxCompletionTokens => "max_completion_tokens",
            Self::MaxTokens => "max_tokens",
        }
    }
}

impl FromStr for TokenLimitField {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let mut fields = [Self::MaxCompletionTokens, Self::MaxTokens].into_iter();
        (fields.find(|field| field.name().eq_ignore_ascii_case(typed.trim())))
            .ok_or("choose max_completion_tokens or max_tokens")
    }
}

impl TryFrom<String> for TokenLimitField {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        typed.parse()
    }
}

/// A single word, such as `low`. Each service accepts different words, so only the endpoint can
/// validate it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ReasoningEffort(String);

impl FromStr for ReasoningEffort {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let word = typed.trim().to_ascii_lowercase();
        let is_word =
            (1..=16).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_lowercase());
        is_word.then_some(Self(word)).ok_or("give one word, such as none, minimal, low or high")
    }
}

impl TryFrom<String> for ReasoningEffort {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        typed.parse()
    }
}
