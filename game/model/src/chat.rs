//! One call to `POST /chat/completions`, for an answer in JSON.

use std::error::Error;
use std::iter;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode, redirect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::completion::{Completion, complaint_in};
use crate::schema::Schema;
use crate::{ApiKey, Endpoint, Failure, ModelError};

pub(crate) const MAX_RESPONSE_BYTES: usize = 64 * 1024;

pub(crate) struct Prompt {
    pub system: &'static str,
    pub user: String,
    pub schema: Schema,
    pub max_answer_tokens: u32,
}

pub(crate) struct Request {
    body: Vec<u8>,
    /// More than the call can cost: a token of JSON or English is over two bytes on average.
    pub most_tokens: u64,
}

pub(crate) struct Reply<T> {
    pub answer: Result<T, Failure>,
    /// As the endpoint counted them, or else the most that the call can have cost.
    pub tokens: u64,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Value,
    max_completion_tokens: u32,
    response_format: ResponseFormat<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "json_schema", rename_all = "snake_case")]
enum ResponseFormat<'a> {
    JsonSchema { name: &'a str, strict: bool, schema: &'a Schema },
}

pub(crate) struct Chat {
    http: Client,
    endpoint: Endpoint,
    model: String,
    key: ApiKey,
}

impl Chat {
    pub fn new(
        endpoint: &Endpoint,
        model: &str,
        key: ApiKey,
        timeout: Duration,
    ) -> Result<Self, ModelError> {
        // It fails only if another part of the program has already done the same.
        #[allow(deprecated, reason = "ring, which the game already uses, lacks post-quantum keys")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut http = Client::builder().timeout(timeout).redirect(redirect::Policy::none());
        if !endpoint.is_encrypted() {
            // So that a machine with no root certificates can use a local model.
            http = http.tls_certs_only([]);
        }
        if endpoint.is_loopback() {
            http = http.no_proxy();
        } else if !endpoint.is_encrypted() && key.token().is_some() {
            tracing::warn!("the model's key travels unencrypted to {endpoint}; prefer https");
        }
        let http = http.build().map_err(|error| ModelError::Http(root_cause(error)))?;
        Ok(Self { http, endpoint: endpoint.clone(), model: model.trim().to_owned(), key })
    }

    pub fn request(&self, prompt: &Prompt) -> Request {
        let Prompt { system, user, schema, max_answer_tokens } = prompt;
        let body = Body {
            model: &self.model,
            messages: json!([
                { "role": "system", "content": system },
                { "role": "user", "content": user },
            ]),
            max_completion_tokens: *max_answer_tokens,
            response_format: ResponseFormat::JsonSchema { name: "answer", strict: true, schema },
        };
        let body = serde_json::to_vec(&body).expect("every key of a request is a string");
        Request { most_tokens: body.len() as u64 / 2 + u64::from(*max_answer_tokens), body }
    }

    pub async fn send<T: DeserializeOwned>(&self, request: Request) -> Reply<T> {
        match self.complete(request.body).await {
            Ok(completion) => Reply {
                answer: completion.answer(&self.key),
                tokens: completion.tokens().map_or(request.most_tokens, u64::from),
            },
            Err(failure) => {
                let tokens = if failure.may_cost_tokens() { request.most_tokens } else { 0 };
                Reply { answer: Err(failure), tokens }
            }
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
        let message = complaint_in(&body.unwrap_or_default(), &self.key);
        Err(match status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() {
            true => Failure::Busy { status, message, retry_after },
            false => Failure::Rejected { status, message },
        })
    }

    async fn read_body(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(error))? {
            if body.len() + chunk.len() > MAX_RESPONSE_BYTES {
                return Err(Failure::Garbled(format!(
                    "it is over {MAX_RESPONSE_BYTES} bytes long"
                )));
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
