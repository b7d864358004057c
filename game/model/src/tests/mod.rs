//! The model's tests, and the helpers that they share.

mod fights;
mod forge;
mod judge;
mod limiter;
mod real;
mod services;
mod settings;

use std::sync::LazyLock;

use gloam_mocks::model::{Call, Mock, Response};
use gloam_packs::{PackFile, load_packs};
use gloam_rules::taming::*;
use serde_json::{Value, json};

use crate::*;

const KEY: &str = "sk-test-0123456789";

type Edit = fn(&mut Value);
type Respond = fn(&Call) -> Response;

static CONTENT: LazyLock<Content> = LazyLock::new(Content::built_in);

fn config(url: &str, more: &str) -> JudgeConfig {
    toml::from_str(&format!("url = '{url}'\nmodel = 'mock'\n{more}")).unwrap()
}

fn key() -> ApiKey {
    ApiKey::new(KEY).unwrap()
}
