//! One call to `POST /chat/completions`, for an answer in JSON.

use std::collections::BTreeMap;
use std::error::Error;
use std::iter;
use std::sync::Once;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Response, redirect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::completion::{Completion, error_message_in};
use crate::schema::Schema;
use crate::{AnswerOptions, ApiKey, Endpoint, Failure, ModelError, ReasoningEffort};

const BASE_RESPONSE_BYTES: usize = 64 * 1024;
/// A response may hold the model's reasoning, and OpenRouter's holds it twice.
const RESPONSE_BYTES_PER_TOKEN: usize = 16;

pub(crate) struct Prompt {
    pub system: &'static str,
    pub user: String,
    pub schema: Schema,
}

pub(crate) struct Request {
    body: Vec<u8>,
    /// An upper bound on the call's cost. A token of JSON or English is over two bytes on average.
    pub most_tokens: u64,
}

pub(crate) struct Reply<T> {
    pub answer: Result<T, Failure>,
    /// The tokens that the endpoint reported, or else the most that the call can have cost.
    pub tokens: u64,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Value,
    #[serde(flatten)]
    token_limit: BTreeMap<&'a str, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'a ReasoningEffort>,
    response_format: ResponseFormat<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "json_schema", rename_all = "snake_case")]
enum ResponseFormat<'a> {
    JsonSchema { name: &'a str, strict: bool, schema: &'a Schema },
}

pub(crate) struct ChatClient {
    http: Client,
    endpoint: Endpoint,
    model: String,
    key: ApiKey,
    options: AnswerOptions,
    warned_of_overrun: Once,
}

impl ChatClient {
    pub fn new(
        endpoint: &Endpoint,
        model: &str,
        key: ApiKey,
        options: AnswerOptions,
        timeout: Duration,
    ) -> Result<Self, ModelError> {
        // Installing fails only if another part of the program has already installed a provider.
        #[allow(deprecated, reason = "ring, which the game already uses, lacks post-quantum keys")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut http = Client::builder().timeout(timeout).redirect(redirect::Policy::none());
        if !endpoint.is_encrypted() {
            // No root certificates are loaded, so a machine that has none can still use a local
            // model.
            http = http.tls_certs_only([]);
        }
        if endpoint.is_local() {
            http = http.no_proxy();
        }
        if !endpoint.is_loopback() && !endpoint.is_encrypted() && key.token().is_some() {
            return Err(ModelError::ExposedKey(endpoint.to_string()));
        }
        let http = http.build().map_err(|error| ModelError::Http(root_cause(error)))?;
        let endpoint = endpoint.clone();
        let model = model.trim().to_owned();
        Ok(Self { http, endpoint, model, key, options, warned_of_overrun: Once::new() })
    }

    pub fn request(&self, prompt: &Prompt) -> Request {
        let Prompt { system, user, schema } = prompt;
        let AnswerOptions { max_tokens, token_limit_field, reasoning_effort } = &self.options;
        let body = Body {
            model: &self.model,
            messages: json!([
                { "role": "system", "content": system },
                { "role": "user", "content": user },
            ]),
            token_limit: [(token_limit_field.name(), *max_tokens)].into(),
            reasoning_effort: reasoning_effort.as_ref(),
            response_format: ResponseFormat::JsonSchema { name: "answer", strict: true, schema },
        };
        let body = serde_json::to_vec(&body).expect("every key of a request is a string");
        Request { most_tokens: body.len() as u64 / 2 + u64::from(*max_tokens), body }
    }

    pub async fn send<T: DeserializeOwned>(&self, request: Request) -> Reply<T> {
        match self.complete(request.body).await {
            Ok(completion) => {
                self.warn_of_overrun(&completion);
                let tokens = completion.tokens().map_or(request.most_tokens, u64::from);
                Reply { answer: completion.answer(&self.key), tokens }
            }
            Err(failure) => {
                let tokens = if failure.may_cost_tokens() { request.most_tokens } else { 0 };
                Reply { answer: Err(failure), tokens }
            }
        }
    }

    fn warn_of_overrun(&self, completion: &Completion) {
        let limit = self.options.max_tokens;
        let field = self.options.token_limit_field.name();
        if let Some(tokens) = completion.answer_tokens().filter(|&tokens| tokens > limit) {
            self.warned_of_overrun.call_once(|| {
                tracing::warn!(
                    "the model wrote {tokens} tokens where {field} allowed {limit}; if the \
                     endpoint ignores that field, as Ollama does with max_completion_tokens, \
                     change token_limit_field"
                );
            });
        }
    }

    async fn complete(&self, body: Vec<u8>) -> Result<Completion, Failure> {
        let mut request = self.http.post(self.endpoint.url().clone());
        if let Some(token) = self.key.token() {
            request = request.bearer_auth(token);
        }
        let response = request.header(CONTENT_TYPE, "application/json").body(body).send().await;
        let response = response.map_err(|error| self.broken(error))?;
        let status = response.status();
        let retry_after = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|value| Duration::try_from_secs_f64(value.to_str().ok()?.parse().ok()?).ok());
        let body = self.read_body(response).await;
        if status.is_success() {
            return Completion::parse(&body?, &self.key);
        }
        let message = error_message_in(&body.unwrap_or_default(), &self.key);
        Err(Failure::of_status(status, message, retry_after))
    }

    async fn read_body(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        let most =
            BASE_RESPONSE_BYTES + RESPONSE_BYTES_PER_TOKEN * self.options.max_tokens as usize;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(error))? {
            if body.len() + chunk.len() > most {
                return Err(Failure::Garbled(format!("it is over {most} bytes long")));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    fn broken(&self, error: reqwest::Error) -> Failure {
        match (error.is_timeout(), error.is_connect()) {
            (true, _) => Failure::Late,
            (_, true) => Failure::Unreachable(root_cause(error)),
            _ => Failure::Garbled(root_cause(error)),
        }
    }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().unwrap_or(&error).to_string()
}
