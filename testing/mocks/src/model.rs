//! A mock of a language model's chat endpoint, on loopback. It follows OpenAI's reference for
//! `POST /v1/chat/completions`, and refuses any request that departs from that reference.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Map, Value, json};

pub const TOKENS_PER_CALL: u64 = 300;
/// The value of every free-text field in an answer.
pub const NARRATION: &str = "Dust sifts down as the two collide.";

/// A valid request that the mock has received.
#[derive(Clone)]
pub struct Call {
    /// How many calls came before this one.
    pub number: usize,
    pub authorization: Option<String>,
    pub body: Value,
}

impl Call {
    /// Returns an answer that fits the call's schema, with the highest value of each range and the last
    /// value of each enum.
    pub fn obedient(&self) -> Value {
        value_fitting(&self.body["response_format"]["json_schema"]["schema"])
    }

    /// Returns a design of a species that the forge accepts. Its name depends on the call's number.
    pub fn design(&self) -> Value {
        let mut design = self.obedient();
        let letter = char::from(b'a' + self.number as u8 % 26);
        design["name"] = json!(format!("Bogbell{letter}"));
        design["element"] = json!("neutral");
        design["trait"] = Value::Null;
        design["own_move"] = json!({
            "name": "Mire Peal", "description": NARRATION, "kind": "strength", "effect": "none",
        });
        design["light_move"] = json!("Bump");
        design["medium_move"] = json!("Rake");
        design["heavy_move"] = json!("Echo Burst");
        design
    }
}

fn value_fitting(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "object" => {
            let fields = schema["properties"].as_object().unwrap().iter();
            fields
                .map(|(name, field)| (name.clone(), value_fitting(field)))
                .collect::<Map<_, _>>()
                .into()
        }
        "array" => json!([value_fitting(&schema["items"])]),
        "integer" => schema["maximum"].clone(),
        _ => schema["enum"].as_array().map_or(json!(NARRATION), |all| all.last().unwrap().clone()),
    }
}

pub enum Response {
    /// The mock sends these bytes, and closes the connection.
    Raw(String),
    /// The mock sends these bytes, and then nothing until the caller gives up.
    Stall(String),
}

impl Response {
    pub fn http(status: u16, headers: &str, body: &str) -> Self {
        Self::Raw(format!(
            "HTTP/1.1 {status} \r\ncontent-type: application/json\r\nconnection: close\r\n\
             {headers}content-length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    pub fn answer(content: impl ToString) -> Self {
        Self::completion(json!(content.to_string()), Value::Null, "stop")
    }

    pub fn completion(content: Value, refusal: Value, finish_reason: &str) -> Self {
        let body = json!({
            "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "mock",
            "choices": [{
                "index": 0, "finish_reason": finish_reason, "logprobs": null,
                "message": { "role": "assistant", "content": content, "refusal": refusal },
            }],
            "usage": { "prompt_tokens": 250, "completion_tokens": 50, "total_tokens": TOKENS_PER_CALL },
        });
        Self::http(200, "", &body.to_string())
    }

    pub fn error(status: u16, headers: &str, message: &str) -> Self {
        let error = json!({ "message": message, "type": "error", "param": null, "code": null });
        Self::http(status, headers, &json!({ "error": error }).to_string())
    }
}

/// A running endpoint. Its threads last until the test process ends.
pub struct Mock {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Mock {
    /// Listens on a free port, and answers each valid request with what `respond` returns.
    pub fn start(respond: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let calls = Arc::<Mutex<_>>::default();
        let respond = Arc::new(respond);
        let mock = Self { url, calls: calls.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let calls = calls.clone();
                let respond = respond.clone();
                thread::spawn(move || serve(stream, &calls, &*respond));
            }
        });
        mock
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

/// Answers one request. Returns `None` if the request cannot be read or the caller has gone.
fn serve(
    mut stream: TcpStream,
    calls: &Mutex<Vec<Call>>,
    respond: &dyn Fn(&Call) -> Response,
) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("content-length: ")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let body: Value = serde_json::from_slice(&body).ok()?;
    let is_chat = head[0] == "POST /v1/chat/completions HTTP/1.1";
    let response = if !is_chat || header("content-type: ") != Some("application/json") {
        Response::error(404, "", "no such route")
    } else if !is_valid_request(&body) {
        Response::error(400, "", "the request strays from the reference")
    } else {
        let authorization = header("authorization: ").map(str::to_owned);
        let call = {
            let mut calls = calls.lock().unwrap();
            let call = Call { number: calls.len(), authorization, body };
            calls.push(call.clone());
            call
        };
        respond(&call)
    };
    let (Response::Raw(bytes) | Response::Stall(bytes)) = &response;
    stream.write_all(bytes.as_bytes()).ok()?;
    if let Response::Stall(_) = response {
        stream.read_exact(&mut [0]).ok()?;
    }
    Some(())
}

/// Whether a request's body has only what the reference allows, and all that it requires.
pub fn is_valid_request(body: &Value) -> bool {
    let is_message = |message: &Value| {
        has_only(message, &["role", "content"])
            && ["system", "user", "assistant"].iter().any(|role| message["role"] == *role)
            && message["content"].is_string()
    };
    let format = &body["response_format"]["json_schema"];
    let is_name = |name: &str| {
        name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let limits = ["max_completion_tokens", "max_tokens"];
    let others = ["model", "messages", "reasoning_effort", "response_format"];
    has_only(body, &[&limits[..], &others].concat())
        && limits.iter().filter(|limit| body[limit].is_u64()).count() == 1
        && body.get("reasoning_effort").is_none_or(Value::is_string)
        && body["model"].is_string()
        && body["messages"].as_array().is_some_and(|messages| messages.iter().all(is_message))
        && body["response_format"]["type"] == "json_schema"
        && format["name"].as_str().is_some_and(is_name)
        && format["strict"] == true
        && format["schema"]["type"] == "object"
        && is_strict(&format["schema"])
}

/// Whether OpenAI's strict mode accepts a schema. That mode allows few keywords, and only objects
/// that require all their fields and forbid any others.
fn is_strict(schema: &Value) -> bool {
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (Some("object"), Some(fields)) => {
            let required =
                |name| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            has_only(schema, &["type", "properties", "required", "additionalProperties"])
                && schema["additionalProperties"] == false
                && fields.iter().all(|(name, field)| required(name) && is_strict(field))
        }
        (Some("array"), _) => {
            has_only(schema, &["type", "items", "minItems", "maxItems"])
                && is_strict(&schema["items"])
        }
        (Some("integer"), _) => has_only(schema, &["type", "minimum", "maximum"]),
        (Some("string"), _) => {
            has_only(schema, &["type", "enum", "pattern"]) && schema["enum"] != json!([])
        }
        _ => false,
    }
}

fn has_only(object: &Value, keys: &[&str]) -> bool {
    object.as_object().is_some_and(|fields| fields.keys().all(|key| keys.contains(&key.as_str())))
}
