//! The figures by which the design of a first round, and of a fight, is judged. `docs/balance.md`
//! explains them.

use std::ops::Range;

use gloam_rules::seeded;
use gloam_rules::taming::{Profile, foresight, outfitting};
use gloam_rules::units::secs;

use crate::figure::Figure;
use crate::simulator::{Person, PlayStyle, Simulator};
use crate::workers::Workers;
use crate::worth::earnings;

/// The styles of the players who are measured.
const STYLES: [PlayStyle; 6] = {
    use PlayStyle::*;
    [Newcomer, Newcomer, Hider, Quitter, Hunter, Hunter]
};
/// How many duels are fought, apart from the rounds, for each round that is played.
const DUELS_A_ROUND: u32 = 4;
/// The least time that the results, the queue and its countdown take.
pub const REQUEUE_TICKS: u32 = secs(15);

/// Plays one round of new characters for each seed.
pub fn of_first_runs(simulator: &Simulator, seeds: Range<u64>, workers: Workers) -> [Figure; 5] {
    let rounds = workers.map(seeds, |seed| {
        let mut rng = seeded(seed);
        let mut people = STYLES
            .map(|style| Person { style, profile: Profile::new(simulator.rules(), &mut rng) });
        simulator.play(&mut people, &mut rng)
    });
    let runs_of = |wanted| {
        let runs = rounds.iter().flat_map(|logs| logs.iter().zip(STYLES));
        runs.filter(move |&(_, style)| style == wanted).map(|(log, _)| log)
    };
    let gold_per_tick = |style| {
        let reports = runs_of(style).filter_map(|log| log.report.as_ref());
        let gold: u32 = reports.map(|report| earnings(report, &simulator.content)).sum();
        let ticks: f64 = runs_of(style).map(|log| f64::from(log.ticks + REQUEUE_TICKS)).sum();
        f64::from(gold) / ticks
    };
    let earnings_pct = |style| 100.0 * gold_per_tick(style) / gold_per_tick(PlayStyle::Hunter);
    let newcomers = || runs_of(PlayStyle::Newcomer);
    let extractions = newcomers().filter(|log| log.has_extracted()).count();
    let extraction_pct = 100.0 * extractions as f64 / newcomers().count() as f64;
    let lulls_s = newcomers().map(|log| f64::from(log.longest_lull_ticks) / f64::from(secs(1)));
    let met = newcomers().chain(runs_of(PlayStyle::Hunter)).map(|log| log.met.len() as f64);
    [
        Figure::new("newcomer_extraction_pct", extraction_pct, 60.0..=85.0),
        Figure::median("longest_lull_s", lulls_s, 0.0..=45.0),
        Figure::median("players_met", met, 3.0..=15.0),
        Figure::new("hider_earnings_pct", earnings_pct(PlayStyle::Hider), 0.0..=20.0),
        Figure::new("quitter_earnings_pct", earnings_pct(PlayStyle::Quitter), 0.0..=60.0),
    ]
}

/// Fights a few duels of each kind for each seed.
pub fn of_duels(simulator: &Simulator, seeds: Range<u64>) -> [Figure; 2] {
    let duels = (seeds.end - seeds.start) as u32 * DUELS_A_ROUND;
    let wins_pct = |wins: u32| 100.0 * f64::from(wins) / f64::from(duels);
    let planner_wins = foresight::planner_wins(duels, seeds.start, simulator.rules());
    let built_wins = outfitting::built_team_wins(duels, seeds.start, simulator.rules());
    [
        Figure::new("planner_wins_pct", wins_pct(planner_wins), 70.0..=100.0),
        Figure::new("built_team_wins_pct", wins_pct(built_wins), 65.0..=100.0),
    ]
}
