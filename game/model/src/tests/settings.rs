//! Tests of the endpoint's URL, the API key and the judge's settings.

use super::*;

#[test]
fn an_address_works_as_people_type_it() {
    for (typed, endpoint) in [
        ("http://127.0.0.1:8080", "http://127.0.0.1:8080/v1/chat/completions"),
        (" HTTP://LocalHost:8080/v1/ ", "http://localhost:8080/v1/chat/completions"),
        ("http://[::1]/v1/chat/completions/", "http://[::1]/v1/chat/completions"),
        ("https://a.example/ai/v2?version=1", "https://a.example/ai/v2/chat/completions?version=1"),
    ] {
        assert_eq!(typed.parse::<Endpoint>().unwrap().url().as_str(), endpoint);
    }
    let with_secret: Endpoint = "https://a.example/v1?key=hush".parse().unwrap();
    assert!(!format!("{with_secret} {with_secret:?}").contains("hush"));
}

#[test]
fn a_wrong_setting_is_refused_with_its_cause() {
    for (setting, cause) in [
        ("url = 'localhost:8080'", "lacks http://"),
        ("url = 'ftp://localhost'", "must be http or https"),
        ("url = 'http://me:hush@localhost'", "set GLOAMRUN_MODEL_KEY"),
        ("url = 'http://localhost/v1?key=a#hush'", "write %23"),
        ("timeout_seconds = 11", "expected 1 to 10, not 11"),
        ("max_calls = 0", "expected 1 to 256, not 0"),
        ("tokens_per_hour = -1", "not -1"),
        ("max_answer_tokens = 49", "expected 50 to 32000, not 49"),
        ("token_limit_field = 'num_predict'", "max_completion_tokens or max_tokens"),
        ("reasoning_effort = 'very low'", "give one word"),
        ("key = 'hush'", "unknown field `key`"),
    ] {
        let error = toml::from_str::<JudgeConfig>(setting).unwrap_err();
        assert!(error.message().contains(cause) && !error.message().contains("hush"), "{error}");
    }
    assert_eq!(ApiKey::new(" sk-1\r\n").unwrap().token(), Some("sk-1"));
    assert!(ApiKey::new("sk-1\r\nx-injected: 1").is_err());
}

#[test]
fn a_secret_key_never_leaves_this_machine_unencrypted() {
    let config: JudgeConfig = toml::from_str("url = 'http://a.example'\nmodel = 'm'").unwrap();
    let set_up = |key: &str| {
        let key = ApiKey::new(key).unwrap();
        let timeout = std::time::Duration::from_secs(1);
        crate::chat::ChatClient::new(
            &config.url,
            &config.model,
            key,
            config.answer_options(),
            timeout,
        )
    };
    assert!(matches!(set_up("sk-0123456789"), Err(ModelError::ExposedKey(_))));
    assert!(matches!(set_up("hush"), Err(ModelError::ExposedKey(_))));
    assert!(set_up("").is_ok());
}

#[test]
fn a_model_on_this_machine_or_a_private_network_is_not_asked_through_a_proxy() {
    let is_local =
        |host: &str| format!("http://{host}:8080").parse::<Endpoint>().unwrap().is_local();
    let local = ["LocalHost.", "llm.localhost", "0.0.0.0", "[::ffff:127.0.0.1]", "192.168.1.9"];
    assert!(local.into_iter().chain(["[fd00::9]", "tower.local"]).all(is_local));
    assert!(!["203.0.113.7", "localhost.example.org", "[2001:db8::1]"].into_iter().any(is_local));
}
