//! Quick checks of the program, with far fewer rounds than it plays.

use std::num::NonZero;

use gloam_rules::Tuning;
use gloam_rules::taming::{Content, RunEnd};

use super::*;

const TWO_WORKERS: Workers = Workers(NonZero::new(2).unwrap());

fn simulator(tuning: Tuning) -> Simulator {
    Simulator::new(tuning, Content::built_in())
}

fn short_rounds() -> Tuning {
    Tuning::default().with_round_seconds(60).unwrap().with_map_tiles(48).unwrap()
}

#[test]
fn a_round_is_full_and_an_empty_cave_is_found_out() {
    // The test plays too few rounds to measure these figures.
    const UNSURE: [&str; 2] = ["newcomer_extraction_pct", "quitter_earnings_pct"];
    let missed = |seeds: std::ops::Range<u64>, tuning| {
        let simulator = simulator(tuning);
        let first_runs = design_figures::of_first_runs(&simulator, seeds.clone(), TWO_WORKERS);
        let figures = first_runs.into_iter().chain(design_figures::of_duels(&simulator, seeds));
        let missed = figures.filter(|figure| !figure.is_met()).map(|figure| figure.name);
        Vec::from_iter(missed.filter(|name| !UNSURE.contains(name)))
    };
    assert_eq!(missed(1..7, Tuning::default()), [""; 0]);
    let mut empty = Tuning::default();
    empty.wild.monsters = 0;
    empty.round.chests = 0;
    empty.landmark.geodes = 0;
    assert!(missed(1..2, empty).contains(&"longest_lull_s"));
}

#[test]
fn bots_with_starters_play_the_whole_game_and_extract_from_50_to_80_pct_of_rounds() {
    let tally = RoundTally::of(&simulator(Tuning::default()), 0..8, TWO_WORKERS);
    let extracted_pct = tally.count(RunEnd::Extracted) * 100 / tally.runs();
    assert!((50..=80).contains(&extracted_pct), "{tally:?}");
    assert!(tally.wild_fights > tally.runs(), "{tally:?}");
    assert!(tally.duels > 0 && tally.chests > 0 && tally.catches > 0, "{tally:?}");
    assert!(tally.shared_fights * 10 > tally.wild_fights, "{tally:?}");
    assert_eq!(tally.refused_actions, 0);
}

#[test]
fn most_bots_find_a_portal_in_a_short_round_on_a_small_map() {
    let tally = RoundTally::of(&simulator(short_rounds()), 0..8, TWO_WORKERS);
    assert!(tally.count(RunEnd::Extracted) * 2 > tally.runs(), "{tally:?}");
}

#[test]
fn the_figures_do_not_depend_on_the_number_of_threads() {
    let simulator = simulator(short_rounds());
    let measure = |workers| {
        let figures = design_figures::of_first_runs(&simulator, 0..5, workers);
        figures.map(|figure| figure.to_string())
    };
    assert_eq!(measure(Workers(NonZero::<usize>::MIN)), measure(TWO_WORKERS));
}

#[test]
fn a_career_finds_new_things_and_finishes_contracts_in_its_first_half_hour() {
    let simulator = simulator(Tuning::default());
    let career = Career::to_the_ending(&simulator, 1, HOUR_TICKS / 2);
    let journal = &career.profile_before(career.runs.len()).journal;
    assert!(journal.contracts_finished() > 0, "{journal:?}");
    assert!(career.runs.iter().any(|run| run.has_first));
    assert!(career.runs.iter().all(|run| run.log.refused_actions == 0));
    assert!(career.runs.iter().all(|run| !run.could_buy_best_chain));
    // So short a career misses every target, which shows that each can be missed.
    assert!(career_figures::of_careers(&[career]).iter().all(|figure| !figure.is_met()));
}
