//! Tests of `gloamrun forge`, against a mock of a model's endpoint.

use std::fs;

use gloam_mocks::model::{Mock, Response};
use serde_json::json;
use tempfile::tempdir;

use crate::harness::{gloamrun, run};

#[test]
fn flags_and_a_judge_s_config_set_the_token_limit_and_the_effort() {
    let judge =
        "max_answer_tokens = 2200\ntoken_limit_field = 'max_tokens'\nreasoning_effort = 'low'";
    for (flags, field, tokens, effort) in [
        ("--url URL --model mock", "max_completion_tokens", 1000, json!(null)),
        ("--config a.toml", "max_tokens", 3000, json!("low")),
        (
            "--config a.toml --max-answer-tokens 700 --token-limit-field max_completion_tokens \
             --reasoning-effort None",
            "max_completion_tokens",
            700,
            json!("none"),
        ),
    ] {
        let folder = tempdir().unwrap();
        let mock = Mock::start(|call| Response::answer(call.design()));
        let config = format!("[judge]\nurl = '{}'\nmodel = 'mock'\n{judge}", mock.url);
        fs::write(folder.path().join("a.toml"), config).unwrap();
        let words = format!("forge --count 1 {}", flags.replace("URL", &mock.url));
        let ended = run(gloamrun(&words).current_dir(&folder));
        assert!(ended.status == Some(0) && ended.stdout.contains("1 new"), "{ended:#?}");
        let body = &mock.calls()[0].body;
        assert_eq!((&body[field], &body["reasoning_effort"]), (&json!(tokens), &effort), "{flags}");
    }
}

#[test]
fn neither_the_pack_nor_its_sheet_replaces_a_file_of_another_kind() {
    let mock = Mock::start(|request| Response::answer(request.design()));
    for name in ["a.toml", "a.png"] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "fill = 16\n").unwrap();
        let words = format!("forge --count 1 --out a.toml --model mock --url {}", mock.url);
        run(gloamrun(&words).current_dir(&folder)).assert_fails(1, name);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "fill = 16\n");
    }
    assert!(mock.calls().is_empty());
}
