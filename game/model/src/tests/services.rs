//! Tests against mocks of the ways in which real services differ from the reference API, each with
//! the settings that the manual gives.

use std::sync::atomic::AtomicBool;

use super::fights::*;
use super::*;

const MANUAL: &str = include_str!("../../../../docs/model.md");
const REASONING_TOKENS: u64 = 1200;

/// The settings in the row of the manual's table that begins with `service`.
fn settings_for(service: &str) -> String {
    let row = MANUAL.lines().find(|line| line.starts_with(&format!("| {service}"))).unwrap();
    let settings = row.split('`').skip(1).step_by(2).filter(|code| code.contains(" = "));
    settings.filter(|code| !code.starts_with("url")).collect::<Vec<_>>().join("\n")
}

fn good_answer(call: &Call) -> Value {
    if call.obedient().get("lore").is_some() { call.design() } else { call.obedient() }
}

/// Imitates a model whose reasoning counts against the token limit, and which refuses `max_tokens`.
fn openai_reasoner(call: &Call) -> Response {
    match call.body["max_completion_tokens"].as_u64() {
        None => Response::error(400, "", "Unsupported parameter: 'max_tokens'"),
        Some(..=REASONING_TOKENS) => Response::completion(json!(""), Value::Null, "length"),
        Some(_) => Response::answer(good_answer(call)),
    }
}

/// Imitates Ollama, which reads only `max_tokens`, and reasons unless it is told not to.
fn ollama(call: &Call) -> Response {
    match (call.body["max_tokens"].is_u64(), call.body["reasoning_effort"] == "none") {
        (true, true) => Response::answer(good_answer(call)),
        (true, false) => Response::completion(json!(""), Value::Null, "length"),
        (false, _) => Response::error(500, "", "this answer would have had no limit"),
    }
}

fn judged(respond: Respond, settings: &str) -> (WaitingJudge, Mock) {
    let mock = Mock::start(respond);
    let mut waiting_judge = WaitingJudge::new(&mock.url, settings);
    (0..3).for_each(|seed| drop(play(wild_fight(seed), &mut waiting_judge)));
    (waiting_judge, mock)
}

fn forged(respond: Respond, settings: &str) -> (Result<(), ForgeError>, Mock) {
    let mock = Mock::start(respond);
    let folder = tempfile::tempdir().unwrap();
    let config = config(&mock.url, settings);
    let file = PackFile::new(folder.path().join("a.toml"));
    let forge = Forge::open(&config.url, "mock", key(), config.answer_options(), "bells", file);
    (forge.unwrap().add_species(&AtomicBool::new(false), drop).map(drop), mock)
}

#[test]
fn each_service_judges_and_forges_with_the_manual_s_settings() {
    for (service, respond) in
        [("OpenAI, a reasoning", openai_reasoner as Respond), ("Ollama", ollama)]
    {
        let settings = settings_for(service);
        assert!(judged(respond, "").0.results[0].is_err(), "{service}");
        assert!(judged(respond, &settings).0.results.iter().all(Result::is_ok), "{service}");
        forged(respond, &settings).0.unwrap();
    }
}

#[test]
fn a_config_from_before_these_settings_sends_what_it_did() {
    let body = judged(|call| Response::answer(call.obedient()), "").1.calls().remove(0).body;
    assert!(body["max_completion_tokens"] == 200 && body.get("reasoning_effort").is_none());
}

#[test]
fn a_model_that_always_runs_out_of_tokens_is_not_paid_for_each_turn() {
    let (waiting_judge, _) = judged(openai_reasoner, "");
    assert!(
        waiting_judge.results[..3].iter().all(|result| *result == Err(Failure::Truncated.into()))
    );
    assert!(waiting_judge.results.contains(&Err(SkipReason::BackingOff.into())));

    let (result, mock) = forged(openai_reasoner, "");
    assert!(result.unwrap_err().to_string().contains("raise --max-answer-tokens"));
    assert_eq!(mock.calls().len(), 3);
}

#[test]
fn a_refused_setting_is_named() {
    let (waiting_judge, _) = judged(openai_reasoner, "token_limit_field = ' Max_Tokens'");
    assert!(waiting_judge.first_lapse().to_string().contains("check token_limit_field"));
    let dear = config("http://127.0.0.1", "max_answer_tokens = 4000\ntokens_per_hour = 5000");
    assert!(Judge::start(&dear, key()).err().unwrap().to_string().contains("to 5800 or more"));
}

#[test]
fn reasoning_in_front_of_the_answer_is_passed_over_however_long() {
    let respond: Respond = |call| {
        let reasoning = "Perhaps {\"narration\": 1}? ".repeat(4000);
        Response::answer(format!("<think>{reasoning}</think>\n{}", call.obedient()))
    };
    assert!(judged(respond, "max_answer_tokens = 30000").0.results.iter().all(Result::is_ok));
}

#[test]
fn an_error_with_status_200_gives_its_own_message() {
    fn ok(body: Value) -> Response {
        Response::http(200, "", &body.to_string())
    }
    let no_credit: Respond = |_| ok(json!({ "error": { "code": 402, "message": "No credit" } }));
    let faults: [(Respond, &str, &str); 5] = [
        (no_credit, "failed", "No credit; check the account's credit"),
        (
            |_| {
                let metadata = json!({ "raw": format!("{KEY} is\nlimited") });
                ok(json!({ "error": { "code": 429, "message": "Upstream", "metadata": metadata } }))
            },
            "rate_limited",
            "Upstream: [key] is limited",
        ),
        (
            |call| {
                let message = json!({ "content": call.obedient().to_string() });
                let error = json!({ "code": 502, "message": "Cut off" });
                ok(json!({ "choices": [{ "message": message, "error": error }] }))
            },
            "server_error",
            "Cut off",
        ),
        (|_| ok(json!({ "choices": null, "error": "Unloaded" })), "server_error", "Unloaded"),
        (|_| Response::completion(json!(""), Value::Null, "error"), "server_error", "no reason"),
    ];
    for (respond, label, words) in faults {
        let (waiting_judge, _) = judged(respond, "");
        let failure = waiting_judge.first_lapse();
        assert!(failure.label() == label && failure.to_string().contains(words), "{failure}");
    }
    assert!(forged(no_credit, "").0.unwrap_err().to_string().contains("No credit"));
}
