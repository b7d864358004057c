//! A language model as combat judge and monster maker, through an OpenAI-compatible chat endpoint.
//!
//! The model is never trusted: the rules check each of its answers, and the game is whole without
//! it.

mod answer_options;
mod chat;
mod completion;
mod endpoint;
mod failure;
mod forge;
mod judge;
mod schema;
#[cfg(test)]
mod tests;

pub use answer_options::{AnswerOptions, ReasoningEffort, TokenLimitField};
pub use endpoint::{ApiKey, Endpoint, ModelError};
pub use failure::Failure;
pub use forge::{FailedTry, Forge, ForgeError, species_in};
pub use judge::{Judge, JudgeConfig, JudgeFailure, SkipReason, ruling_in};
