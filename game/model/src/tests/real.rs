//! The judge against a real model, which `./x test-model` serves.

use std::collections::BTreeMap;

use super::fights::*;
use super::*;

const TURNS: usize = 100;

#[test]
#[ignore = "needs a model at GLOAMRUN_MODEL_URL"]
fn a_real_model_judges_a_hundred_turns() {
    let mut patient = Patient::new(&std::env::var("GLOAMRUN_MODEL_URL").unwrap(), "");
    let mut fights = 0;
    while patient.results.len() < TURNS {
        play(wild_fight(fights), &mut patient);
        fights += 1;
    }

    let mut counts = BTreeMap::<_, usize>::new();
    for result in &patient.results {
        *counts
            .entry(result.as_ref().map_or_else(JudgeFailure::label, |_| "valid"))
            .or_default() += 1;
    }
    let turns = patient.results.len();
    let metrics = patient.metrics();
    let tokens = metrics.lines().find_map(|line| line.strip_prefix("judge_tokens_total "));
    let tokens: u64 = tokens.unwrap().parse().unwrap();
    patient.delays.sort();
    let [median, p99] = [50, 99].map(|pct| patient.delays[(turns * pct).div_ceil(100) - 1]);
    println!("{turns} turns in {fights} fights: {counts:?}");
    println!("delay: median {median:.1?}, p99 {p99:.1?}");
    println!("tokens: {} a turn, {} a fight", tokens / turns as u64, tokens / fights);
    for ruling in patient.results.iter().flatten().take(5) {
        println!("narration: {:?}", ruling.narration.as_deref().unwrap_or_default());
    }
    assert!(counts.get("valid").is_some_and(|&valid| valid > turns / 2), "{counts:?}");
}
