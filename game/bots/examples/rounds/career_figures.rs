//! The figures by which growth over many runs is judged. `docs/balance.md` explains them.

use gloam_rules::taming::Content;

use crate::career::{Career, CareerRun, HOUR_TICKS};
use crate::figure::Figure;

/// A career that has not reached its goal by this time counts as this long.
pub const LONGEST_TO_ENDING_TICKS: u32 = 30 * HOUR_TICKS;
pub const LONGEST_TO_LEVEL_20_TICKS: u32 = 10 * HOUR_TICKS;
const EARLY_RUNS: usize = 40;

pub fn of_starters(careers: &[Career]) -> Figure {
    Figure::median(
        "hours_to_level_20",
        careers.iter().map(|career| hours(career.ticks())),
        3.0..=8.0,
    )
}

pub fn of_careers(careers: &[Career]) -> [Figure; 3] {
    let firsts = |has_first: fn(&CareerRun) -> bool| {
        let shares_pct = careers.iter().map(|career| {
            let count = career.runs.iter().take(EARLY_RUNS).filter(|run| has_first(run)).count();
            100.0 * count as f64 / EARLY_RUNS as f64
        });
        Figure::median("runs_with_a_first_pct", shares_pct, 80.0..=100.0)
    };
    let mut all_firsts = firsts(|run| run.has_first);
    let without_moves_pct = firsts(|run| run.has_first_besides_a_move).value;
    all_firsts.detail += &format!("; {without_moves_pct:.1} without moves");
    let to_ending = |career: &Career| hours(career.ticks());
    let to_best_chain = |career: &Career| hours(career.ticks_until(|run| run.could_buy_best_chain));
    [
        all_firsts,
        Figure::median("hours_to_ending", careers.iter().map(to_ending), 10.0..=25.0),
        Figure::median(
            "hours_to_best_chain",
            careers.iter().map(to_best_chain),
            4.0..=f64::INFINITY,
        ),
    ]
}

/// One line that tells how a career went.
pub fn summary(career: &Career, content: &Content) -> String {
    let runs = &career.runs;
    let defeats = runs.iter().filter(|run| !run.log.has_extracted()).count();
    let duels: u32 = runs.iter().map(|run| run.log.duels).sum();
    let badges = |run: &CareerRun| run.profile.journal.badge_count(content);
    let badge_hours = (1..=runs.last().map_or(0, badges))
        .map(|count| format!("{:.1}", hours(career.ticks_until(|run| badges(run) >= count))));
    format!(
        "seed {}: {} runs, {defeats} defeats, {duels} duels, longest setback {:.1} h, badges at {} h",
        career.seed,
        runs.len(),
        hours(longest_setback_ticks(career)),
        Vec::from_iter(badge_hours).join(", "),
    )
}

/// One line that tells how a run of a career went.
pub fn run_summary(run: &CareerRun, content: &Content) -> String {
    let CareerRun { log, profile, .. } = run;
    let end = log.report.as_ref().map_or("", |report| report.end.key());
    let earned_gold = log.report.as_ref().map_or(0, |report| report.earned().gold);
    let levels = Vec::from_iter(profile.team.iter().map(|monster| monster.level));
    format!(
        "{:5.2} h {end:<9} {:2} fights {} duels {earned_gold:5} gold {:5}; then {} badges, {:2} \
         species, {:2} contracts, {:5} gold, levels {levels:?}",
        hours(run.ended_at_tick),
        log.wild_fights,
        log.duels,
        if run.has_first { "first" } else { "" },
        profile.journal.badge_count(content),
        profile.species_owned(),
        profile.journal.contracts_finished(),
        profile.purse.gold,
    )
}

/// The longest time for which the team stayed below the highest level that it had reached.
fn longest_setback_ticks(career: &Career) -> u32 {
    let mut peak_level = 0;
    let mut at_peak_tick = 0;
    let mut longest_ticks = 0;
    for run in &career.runs {
        longest_ticks = longest_ticks.max(run.ended_at_tick - at_peak_tick);
        if run.profile.team_level() >= peak_level {
            peak_level = run.profile.team_level();
            at_peak_tick = run.ended_at_tick;
        }
    }
    longest_ticks
}

fn hours(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(HOUR_TICKS)
}
