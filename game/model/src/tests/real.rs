//! Tests the judge against a real model, which `./x test-model` serves.

use std::collections::BTreeMap;

use super::fights::*;
use super::*;

const TURNS: usize = 100;

#[test]
#[ignore = "needs a model at GLOAMRUN_MODEL_URL"]
fn a_real_model_judges_a_hundred_turns() {
    let mut waiting_judge = WaitingJudge::new(&std::env::var("GLOAMRUN_MODEL_URL").unwrap(), "");
    let mut fights = 0;
    while waiting_judge.results.len() < TURNS {
        play(wild_fight(fights), &mut waiting_judge);
        fights += 1;
    }

    let mut counts = BTreeMap::<_, usize>::new();
    for result in &waiting_judge.results {
        *counts
            .entry(result.as_ref().map_or_else(JudgeFailure::label, |_| "valid"))
            .or_default() += 1;
    }
    let turns = waiting_judge.results.len();
    let metrics = waiting_judge.metrics();
    let tokens = metrics.lines().find_map(|line| line.strip_prefix("judge_tokens_total "));
    let tokens: u64 = tokens.unwrap().parse().unwrap();
    waiting_judge.delays.sort();
    let [median, p99] = [50, 99].map(|pct| waiting_judge.delays[(turns * pct).div_ceil(100) - 1]);
    println!("{turns} turns in {fights} fights: {counts:?}");
    println!("delay: median {median:.1?}, p99 {p99:.1?}");
    println!("tokens: {} a turn, {} a fight", tokens / turns as u64, tokens / fights);
    for ruling in waiting_judge.results.iter().flatten().take(5) {
        println!("narration: {:?}", ruling.narration.as_deref().unwrap_or_default());
    }
    assert!(counts.get("valid").is_some_and(|&valid| valid > turns / 2), "{counts:?}");
}
