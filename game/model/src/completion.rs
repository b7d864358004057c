//! Parses an endpoint's response. This module does no I/O.

use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{ApiKey, Failure};

#[derive(Deserialize)]
pub(crate) struct Completion {
    choices: Option<Vec<Choice>>,
    /// OpenRouter sends status 200 before the model starts, and so reports a later failure here or
    /// in a choice.
    error: Option<Value>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    finish_reason: Option<String>,
    #[serde(default)]
    message: Message,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    total_tokens: Option<u32>,
    completion_tokens: Option<u32>,
}

impl Completion {
    pub fn parse(body: &[u8], key: &ApiKey) -> Result<Self, Failure> {
        serde_json::from_slice(body).map_err(|error| Failure::Garbled(key.sanitise_for_log(error)))
    }

    pub fn tokens(&self) -> Option<u32> {
        self.usage.as_ref()?.total_tokens
    }

    pub fn answer_tokens(&self) -> Option<u32> {
        self.usage.as_ref()?.completion_tokens
    }

    pub fn answer<T: DeserializeOwned>(&self, key: &ApiKey) -> Result<T, Failure> {
        let choice = self.choices.iter().flatten().next();
        if let Some(error) = self.error.as_ref().or(choice.and_then(|first| first.error.as_ref())) {
            return Err(late_failure(error, key));
        }
        let Choice { finish_reason, message, .. } =
            choice.ok_or_else(|| Failure::Garbled("it has no choices".to_owned()))?;
        let refused = message.refusal.as_ref().is_some_and(|refusal| !refusal.is_empty());
        match finish_reason.as_deref() {
            Some("length") => return Err(Failure::Truncated),
            Some("error") => return Err(late_failure(&Value::Null, key)),
            reason if refused || reason == Some("content_filter") => return Err(Failure::Refused),
            _ => {}
        }
        // A server that does not enforce the schema lets the model wrap its JSON in other text,
        // and may leave its reasoning, with drafts of the answer, in front.
        let content = message.content.as_deref().unwrap_or_default();
        let content = content.split_once("</think>").map_or(content, |(_, answer)| answer);
        let object = content.find('{').zip(content.rfind('}'));
        let object = object.and_then(|(start, end)| content.get(start..=end)).unwrap_or(content);
        let invalid = |error: serde_json::Error| Failure::Invalid(key.sanitise_for_log(error));
        let answer: Value = serde_json::from_str(object).map_err(invalid)?;
        // Players are shown what the endpoint writes, so an answer that repeats the API key is
        // refused.
        if holds_key(&answer, key) {
            return Err(Failure::Invalid("it holds the key".to_owned()));
        }
        serde_json::from_value(answer).map_err(invalid)
    }
}

/// Extracts the error message from the body of a failed response.
pub(crate) fn error_message_in(body: &[u8], key: &ApiKey) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    reason_in(&body["error"], key)
}

/// OpenRouter's own message may be only "Provider returned error", with the provider's beside it.
fn reason_in(error: &Value, key: &ApiKey) -> String {
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("it gave no reason");
    match error["metadata"]["raw"].as_str() {
        Some(detail) => key.sanitise_for_log(format_args!("{message}: {detail}")),
        None => key.sanitise_for_log(message),
    }
}

/// Converts an error inside a response of status 200. The error's code is the HTTP status that it
/// stands for.
fn late_failure(error: &Value, key: &ApiKey) -> Failure {
    let code = error["code"].as_u64().filter(|code| (400..600).contains(code));
    let status = code.and_then(|code| StatusCode::from_u16(code as u16).ok());
    Failure::of_status(status.unwrap_or(StatusCode::BAD_GATEWAY), reason_in(error, key), None)
}

fn holds_key(value: &Value, key: &ApiKey) -> bool {
    match value {
        Value::String(text) => key.is_in(text),
        Value::Array(items) => items.iter().any(|item| holds_key(item, key)),
        Value::Object(fields) => fields.values().any(|field| holds_key(field, key)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
