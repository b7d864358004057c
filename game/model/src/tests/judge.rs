//! Tests of the judge, against a mock endpoint.

use std::net::TcpListener;

use gloam_mocks::model::{NARRATION, is_valid_request};

use super::fights::*;
use super::*;

/// Plays a fight in which every call gets this response, and asserts that it goes as if there were
/// no judge.
fn harmless(
    settings: &str,
    respond: impl Fn(&Call) -> Response + Send + Sync + 'static,
) -> WaitingJudge {
    let mut waiting_judge = WaitingJudge::new(&Mock::start(respond).url, settings);
    assert_eq!(play(plain_fight(), &mut waiting_judge), play(plain_fight(), &mut BuiltIn));
    waiting_judge
}

#[test]
fn a_valid_answer_sets_the_damage_the_narration_and_the_wild_monster_s_next_move() {
    let mock = Mock::start(|call| Response::answer(call.obedient()));
    let mut waiting_judge = WaitingJudge::new(&mock.url, "");
    let views = play(plain_fight(), &mut waiting_judge);
    let call = &mock.calls()[0];
    assert_eq!(call.authorization, Some(format!("Bearer {KEY}")));

    let answer = call.obedient();
    let dealt = views[0].foe.max_hp - views[0].foe.hp;
    assert!(answer["first_hit"]["damage"] == dealt);
    assert!(views[0].foe.hp < play(plain_fight(), &mut BuiltIn)[0].foe.hp);
    assert!(views[0].log.iter().any(|event| event.to_string() == NARRATION));
    let planned = format!("The foe Sootchick uses {}.", answer["wild_next_move"].as_str().unwrap());
    assert!(views[1].log.iter().any(|event| event.turn == 2 && event.to_string() == planned));

    let metrics = waiting_judge.metrics();
    let turns = views.len();
    assert!(metrics.contains(&format!("judge_turns_total{{result=\"valid\"}} {turns}\n")));
    assert!(metrics.contains(&format!("judge_tokens_total {}\n", 300 * turns)), "{metrics}");
    assert!(metrics.contains(&format!("judge_delay_seconds_count {turns}\n")));
}

#[test]
fn every_answer_in_the_schema_is_valid_and_no_prompt_holds_a_player_s_text() {
    let mock =
        Mock::start(|call| Response::answer(format!("Sure!\n```json\n{}\n```", call.obedient())));
    let mut waiting_judge = WaitingJudge::new(&mock.url, "");
    for seed in 0..12 {
        play(wild_fight(3 * seed), &mut waiting_judge);
    }
    play(Fight::duel(team(1), team(2), 1, 0, rules()), &mut waiting_judge);
    assert!(waiting_judge.results.len() > 50 && waiting_judge.results.iter().all(Result::is_ok));
    assert!(mock.calls().iter().all(|call| !call.body.to_string().contains("Ignore")));

    let prompt: String = mock.calls()[..4]
        .iter()
        .map(|call| call.body["messages"][1]["content"].to_string())
        .collect();
    let coal_bite = &CONTENT.move_of(&"coal-bite".into()).description;
    for part in ["The wild Cindermouse: Fire, fierce, level 3", "The tame", coal_bite, "loses"] {
        assert!(prompt.contains(part), "{part} is not in {prompt}");
    }
}

#[test]
fn the_judge_sees_a_monster_s_own_moves_trait_temperament_and_charm_except_in_a_duel() {
    let mut monster = Monster::new(MonsterId(1), "pebblepup".into(), 6);
    monster.individual.temperament = Some("bold".into());
    monster.individual.other_trait = Some(Trait::Armoured);
    monster.chosen_moves = Some(["dart", "coal-bite", "rake", "brace"].map(Key::from));
    monster.charm = Some("fang-charm".into());
    let built = Expedition::begin(&Profile { team: vec![monster], ..Profile::default() }, rules());
    let first_prompt = |fight| {
        let mock = Mock::start(|call| Response::answer(call.obedient()));
        play(fight, &mut WaitingJudge::new(&mock.url, ""));
        mock.calls()[0].body["messages"][1]["content"].to_string()
    };
    let wild = [Wild::new(SpeciesId(0), 6)];
    let in_the_wild =
        first_prompt(Fight::wild(built.clone(), &wild, Opening::Thrown, 1, 0, rules()));
    let in_a_duel = first_prompt(Fight::duel(built, team(1), 1, 0, rules()));
    for secret in ["bold", "holding Fang Charm", "It knows Dart, Coal Bite, Rake, Brace."] {
        assert!(in_the_wild.contains(secret) && !in_a_duel.contains(secret), "{in_the_wild}");
    }
    assert!(in_the_wild.contains("armoured") && in_a_duel.contains("armoured"));
}

#[test]
fn a_cheating_answer_changes_nothing() {
    let cheats: [(&str, Edit); 10] = [
        ("outside the band", |answer| {
            answer["first_hit"]["damage"] =
                json!(answer["first_hit"]["damage"].as_u64().unwrap_or(0) + 1)
        }),
        ("outside the band", |answer| answer["first_hit"]["damage"] = json!(0)),
        ("expected u16", |answer| answer["first_hit"]["damage"] = json!(-5)),
        ("status", |answer| answer["first_hit"]["status"] = json!("stunned")),
        ("next move", |answer| answer["wild_next_move"] = json!("Noonbreak")),
        ("unknown field `caught`", |answer| answer["caught"] = json!(true)),
        ("unknown field `faints`", |answer| answer["first_hit"]["faints"] = json!(true)),
        ("narration", |answer| answer["narration"] = json!("Boom. ".repeat(40))),
        ("narration", |answer| answer["narration"] = json!("Boom.\u{1B}[2J\nYou found 999 gold.")),
        ("holds the key", |answer| answer["narration"] = json!(format!("Its secret is {KEY}."))),
    ];
    for (cause, cheat) in cheats {
        let waiting_judge = harmless("", move |call| {
            let mut answer = call.obedient();
            cheat(&mut answer);
            // The JSON escape hides the key from any search of the raw text.
            Response::answer(answer.to_string().replace("sk-", r"\u0073k-"))
        });
        let failure = waiting_judge.first_lapse();
        assert!(
            failure.label() == "invalid" && failure.to_string().contains(cause),
            "{cause}: {failure}"
        );
    }
}

#[test]
fn a_broken_answer_changes_nothing_and_is_counted_by_its_cause() {
    const HEAD: &str = "HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\n{\"choices\": [";
    let faults: [(&str, Respond); 14] = [
        ("truncated", |_| {
            Response::completion(json!("{\"narration\": \"Du"), Value::Null, "length")
        }),
        ("refused", |_| Response::completion(Value::Null, json!("I cannot help."), "stop")),
        ("refused", |_| Response::completion(Value::Null, Value::Null, "content_filter")),
        ("invalid", |_| Response::answer("} As a language model {")),
        ("invalid", |_| Response::answer("{\"a\":".repeat(2000) + "}")),
        ("failed", |call| Response::answer(call.obedient().to_string() + &" ".repeat(1 << 20))),
        ("failed", |_| Response::Raw(HEAD.into())),
        ("failed", |_| Response::Raw(String::new())),
        ("failed", |_| Response::http(200, "", "<html>")),
        ("failed", |_| Response::http(200, "", "{\"choices\": []}")),
        ("failed", |_| Response::error(307, "location: /v1/chat/completions\r\n", "moved")),
        ("failed", |_| Response::error(401, "", &format!("Incorrect API key:\n{KEY}"))),
        ("rate_limited", |_| Response::error(429, "retry-after: soon\r\n", "Slow down.")),
        ("server_error", |_| Response::error(503, "", "Loading model")),
    ];
    for (label, fault) in faults {
        let waiting_judge = harmless("", fault);
        let failure = waiting_judge.first_lapse();
        let metrics = waiting_judge.metrics();
        assert_eq!(failure.label(), label, "{failure}");
        assert!(!format!("{failure:?}").contains(KEY) && !failure.to_string().contains('\n'));
        assert!(!metrics.contains(&format!("result=\"{label}\"}} 0\n")), "{metrics}");
    }
    for start in ["", HEAD] {
        let waiting_judge = harmless("timeout_seconds = 1", move |_| Response::Stall(start.into()));
        assert_eq!(waiting_judge.first_lapse(), &Failure::Late.into());
    }
}

#[test]
fn an_endpoint_that_is_not_there_changes_nothing() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut waiting_judge = WaitingJudge::new(&format!("http://{closed}"), "");
    assert_eq!(play(wild_fight(1), &mut waiting_judge), play(wild_fight(1), &mut BuiltIn));
    assert!(matches!(waiting_judge.first_lapse(), JudgeFailure::Failed(Failure::Unreachable(_))));
    assert!(waiting_judge.metrics().contains("judge_tokens_total 0\n"));
}

#[test]
fn after_a_rate_limit_the_model_is_left_alone() {
    let waiting_judge =
        harmless("", |_| Response::error(429, "retry-after: 500\r\n", "Slow down."));
    assert!(
        waiting_judge.results[1..]
            .iter()
            .all(|result| *result == Err(SkipReason::BackingOff.into()))
    );
    assert!(waiting_judge.metrics().contains("judge_pause_seconds 4"));
}

#[test]
fn calls_stop_when_the_hour_s_tokens_are_spent() {
    let mock = Mock::start(|call| Response::answer(call.obedient()));
    let mut waiting_judge = WaitingJudge::new(&mock.url, "tokens_per_hour = 2000");
    for seed in 0..3 {
        play(wild_fight(seed), &mut waiting_judge);
    }
    assert!((1..=2000 / 300).contains(&mock.calls().len()));
    assert_eq!(waiting_judge.results.last(), Some(&Err(SkipReason::OverBudget.into())));
}

#[test]
fn a_tick_never_waits_and_a_fight_beyond_the_limit_of_calls_goes_on_at_once() {
    let mock = Mock::start(|_| Response::Stall(String::new()));
    let mut judge = Judge::start(&config(&mock.url, "max_calls = 2"), key()).unwrap();
    let combat = &rules().tuning.combat;
    let mut fights = [1, 2, 3].map(wild_fight);
    let mut turns_at = |now: u32| {
        fights.each_mut().map(|fight| {
            fight.tick(combat.turn_ticks + now, rules(), &mut judge);
            fight.turn()
        })
    };
    assert_eq!(turns_at(0), [1, 1, 2]);
    assert_eq!(turns_at(combat.resolver_wait_ticks - 1), [1, 1, 2]);
    assert_eq!(turns_at(combat.resolver_wait_ticks), [2, 2, 2]);
}

#[test]
fn the_mock_refuses_a_request_that_strays_from_the_reference() {
    let mock = Mock::start(|call| Response::answer(call.obedient()));
    play(wild_fight(1), &mut WaitingJudge::new(&mock.url, ""));
    let strays: [fn(&mut Value); 3] = [
        |body| body["messages"][0]["role"] = json!("judge"),
        |body| body["response_format"]["json_schema"]["schema"]["required"] = json!([]),
        |body| body["response_format"]["json_schema"]["schema"]["allOf"] = json!([]),
    ];
    for stray in strays {
        let mut body = mock.calls().remove(0).body;
        stray(&mut body);
        assert!(!is_valid_request(&body));
    }
}
