//! Reads what an endpoint sent. It does no I/O.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{ApiKey, Failure};

#[derive(Deserialize)]
pub(crate) struct Completion {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    finish_reason: Option<String>,
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    total_tokens: Option<u32>,
}

impl Completion {
    pub fn parse(body: &[u8], key: &ApiKey) -> Result<Self, Failure> {
        serde_json::from_slice(body).map_err(|error| Failure::Garbled(key.fit_for_log(error)))
    }

    pub fn tokens(&self) -> Option<u32> {
        self.usage.as_ref()?.total_tokens
    }

    pub fn answer<T: DeserializeOwned>(&self, key: &ApiKey) -> Result<T, Failure> {
        let Choice { finish_reason, message } =
            self.choices.first().ok_or_else(|| Failure::Garbled("it has no choices".to_owned()))?;
        let refused = message.refusal.as_ref().is_some_and(|refusal| !refusal.is_empty());
        match finish_reason.as_deref() {
            Some("length") => return Err(Failure::Truncated),
            reason if refused || reason == Some("content_filter") => return Err(Failure::Refused),
            _ => {}
        }
        // A server that does not enforce the schema lets the model wrap its JSON in other text.
        let content = message.content.as_deref().unwrap_or_default();
        let object = content.find('{').zip(content.rfind('}'));
        let object = object.and_then(|(start, end)| content.get(start..=end)).unwrap_or(content);
        let invalid = |error: serde_json::Error| Failure::Invalid(key.fit_for_log(error));
        let answer: Value = serde_json::from_str(object).map_err(invalid)?;
        // The endpoint knows the key, and players are shown what it writes.
        if holds_key(&answer, key) {
            return Err(Failure::Invalid("it holds the key".to_owned()));
        }
        serde_json::from_value(answer).map_err(invalid)
    }
}

/// The reason in the body of an error.
pub(crate) fn complaint_in(body: &[u8], key: &ApiKey) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let message = body["error"]["message"].as_str().or(body["error"].as_str());
    key.fit_for_log(message.unwrap_or("it gave no reason"))
}

fn holds_key(value: &Value, key: &ApiKey) -> bool {
    match value {
        Value::String(text) => key.is_in(text),
        Value::Array(items) => items.iter().any(|item| holds_key(item, key)),
        Value::Object(fields) => fields.values().any(|field| holds_key(field, key)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
