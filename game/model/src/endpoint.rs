//! The model's URL and the API key.

use std::net::IpAddr;
use std::str::FromStr;
use std::{env, fmt, io};

use gloam_rules::taming::disturbs_text;
use reqwest::Url;
use serde::Deserialize;

const CHAT_PATH: &str = "/chat/completions";
const MAX_LOGGED_CHARS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("{} must hold the key alone, in visible ASCII with no spaces", ApiKey::VARIABLE)]
    Key,
    #[error(
        "the key in {variable} would travel unencrypted to {0}; use https or a tunnel to this \
         machine, or unset it if the model needs none",
        variable = ApiKey::VARIABLE
    )]
    ExposedKey(String),
    #[error("the judge could never afford a call; raise tokens_per_hour to {0} or more")]
    Budget(u32),
    #[error("cannot set up the connection to the model: {0}")]
    Http(String),
    #[error("cannot start the work for the model: {0}")]
    System(#[from] io::Error),
}

/// The address of a chat endpoint.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Endpoint(Url);

impl Endpoint {
    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// Whether the model is on this machine. Servers often print `0.0.0.0` as their address.
    pub(crate) fn is_loopback(&self) -> bool {
        match self.ip() {
            Some(ip) => ip.is_loopback() || ip.is_unspecified(),
            None => self.top_level_domain() == Some("localhost"),
        }
    }

    /// Whether the model is on this machine or a private network, where no HTTP proxy is needed.
    pub(crate) fn is_local(&self) -> bool {
        let is_private = match self.ip() {
            Some(IpAddr::V4(ip)) => ip.is_private() || ip.is_link_local(),
            Some(IpAddr::V6(ip)) => ip.is_unique_local() || ip.is_unicast_link_local(),
            None => self.top_level_domain() == Some("local"),
        };
        is_private || self.is_loopback()
    }

    fn ip(&self) -> Option<IpAddr> {
        let ip: IpAddr = self.0.host_str()?.trim_matches(['[', ']']).parse().ok()?;
        Some(ip.to_canonical())
    }

    fn top_level_domain(&self) -> Option<&str> {
        self.0.domain()?.trim_end_matches('.').rsplit('.').next()
    }
}

/// Accepts a server's address, the base URL of its API, or the endpoint's full URL.
impl FromStr for Endpoint {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let advice =
            "give the model's address as in http://127.0.0.1:8080/v1 or http://[::1]:8080/v1";
        if !typed.contains("://") {
            return Err(format!("the URL lacks http:// or https://; {advice}"));
        }
        let mut url = Url::parse(typed.trim()).map_err(|cause| format!("{cause}; {advice}"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(format!("the URL must be http or https; {advice}"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(format!("the URL cannot hold a password; set {}", ApiKey::VARIABLE));
        }
        if url.fragment().is_some() {
            return Err("what follows # in the URL would never be sent; write %23 for a #".into());
        }
        let path = match url.path().trim_end_matches('/') {
            "" => format!("/v1{CHAT_PATH}"),
            path => format!("{}{CHAT_PATH}", path.strip_suffix(CHAT_PATH).unwrap_or(path)),
        };
        url.set_path(&path);
        Ok(Self(url))
    }
}

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

/// Leaves out the query, where some services put a secret.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The API key, which is empty if none is set. It implements neither `Display` nor `Debug`, so it
/// cannot be logged.
#[derive(Clone, Default)]
pub struct ApiKey(String);

impl ApiKey {
    pub const VARIABLE: &str = "GLOAMRUN_MODEL_KEY";
    /// A shorter key is not treated as a secret. Local servers are often given a word such as
    /// `none`, which an innocent answer may contain.
    const SHORTEST_SECRET_BYTES: usize = 8;

    pub fn from_env() -> Result<Self, ModelError> {
        Self::new(&env::var_os(Self::VARIABLE).unwrap_or_default().to_string_lossy())
    }

    pub fn new(typed: &str) -> Result<Self, ModelError> {
        let key = typed.trim();
        let plain = key.bytes().all(|byte| byte.is_ascii_graphic());
        if plain { Ok(Self(key.to_owned())) } else { Err(ModelError::Key) }
    }

    pub(crate) fn token(&self) -> Option<&str> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    fn is_secret(&self) -> bool {
        self.0.len() >= Self::SHORTEST_SECRET_BYTES
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.is_secret() && text.contains(&self.0)
    }

    /// Makes text from the endpoint safe to log: short, on one line, and without the key.
    pub(crate) fn sanitise_for_log(&self, words: impl fmt::Display) -> String {
        let mut text = words.to_string();
        if self.is_in(&text) {
            text = text.replace(&self.0, "[key]");
        }
        text.chars()
            .take(MAX_LOGGED_CHARS)
            .map(|c| if disturbs_text(c) { ' ' } else { c })
            .collect()
    }
}
