//! Prints how bots fare in Robot Destruction, and fails if the matches miss a target.
//!
//! `cargo run --release -p gloam-bots --example matches [COUNT]` plays 100 unless told.

mod match_record;

use std::process::ExitCode;
use std::sync::Arc;

use gloam_bots::Task;

use gloam_rules::robots::{Arena, Group, Kit, Team};
use gloam_rules::units::secs;

use crate::match_record::MatchRecord;

fn main() -> ExitCode {
    let Ok(count @ 1..) = std::env::args().nth(1).map_or(Ok(100), |count| count.parse()) else {
        eprintln!("error: give the number of matches, such as 100");
        return ExitCode::from(2);
    };
    let arena = Arc::new(Arena::built_in());
    let tuning = Arc::default();
    let mut records: Vec<_> =
        (0..count).map(|seed| MatchRecord::play(seed, &arena, &tuning)).collect();
    records.sort_by_key(|record| record.ticks);
    println!("{count} matches of 16 bots");
    let meets_targets = print_shares(&records);
    print_means(&records);
    if meets_targets { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns whether every share meets its target.
fn print_shares(records: &[MatchRecord]) -> bool {
    let pct = |holds: &dyn Fn(&MatchRecord) -> bool| {
        records.iter().filter(|record| holds(record)).count() * 100 / records.len()
    };
    let ticks = |count: fn(&MatchRecord) -> u32| {
        records.iter().map(|record| count(record) as usize).sum::<usize>()
    };
    let barren_pct =
        (ticks(|record| record.barren_ticks) * 100).div_ceil(ticks(|record| record.ticks));
    let shares = [
        ("ended", pct(&|record| record.winner.is_some()), 100..=100),
        (
            "in 5 to 20 minutes",
            pct(&|record| (secs(300)..=secs(1200)).contains(&record.ticks)),
            51..=100,
        ),
        ("with a core stolen", pct(&|record| record.thefts > 0), 51..=100),
        ("with a core captured", pct(&|record| record.captures > 0), 51..=100),
        ("won by Ember", pct(&|record| record.winner == Some(Team::Ember)), 0..=65),
        ("won by Frost", pct(&|record| record.winner == Some(Team::Frost)), 0..=65),
        ("of the time with no robots", barren_pct, 0..=10),
    ];
    for (name, pct, target) in &shares {
        println!("  {name:<26}{pct:6}%{}", if target.contains(pct) { "" } else { "  MISSED" });
    }
    let minutes = |index: usize| f64::from(records[index].ticks) / f64::from(secs(60));
    let [shortest, median, longest] = [0, records.len() / 2, records.len() - 1].map(minutes);
    println!("  minutes: shortest {shortest:.1}, median {median:.1}, longest {longest:.1}");
    shares.iter().all(|(_, pct, target)| target.contains(pct))
}

fn print_means(records: &[MatchRecord]) {
    let mean = |count: &dyn Fn(&MatchRecord) -> u32| {
        records.iter().map(|record| f64::from(count(record))).sum::<f64>() / records.len() as f64
    };
    let print = |name: &str, mean: f64| println!("  {name:<26}{mean:7.1}");
    println!("In a mean match");
    for group in Group::ALL {
        let destroyed = mean(&|record| record.robots_destroyed[group.index()]);
        print(&format!("{group:?} robots destroyed"), destroyed);
    }
    print("Power Cores dropped", mean(&|record| record.power_cores_dropped));
    print("Power Cores collected", mean(&|record| record.power_cores_collected));
    print("Reactor Cores stolen", mean(&|record| record.thefts));
    print("Reactor Cores captured", mean(&|record| record.captures));
    print("points captured", mean(&|record| record.points_captured));
    print("deaths", mean(&|record| record.deaths));
    for kit in Kit::ALL {
        print(
            &format!("{kit:?} abilities used"),
            mean(&|record| record.abilities_used[kit as usize]),
        );
    }
    println!("Share of a living bot's time, in percent");
    let alive_ticks = mean(&|record| record.task_ticks.iter().sum());
    for task in Task::ALL {
        print(
            &format!("{task:?}"),
            100.0 * mean(&|record| record.task_ticks[task as usize]) / alive_ticks,
        );
    }
    print("stuck at a wall", 100.0 * mean(&|record| record.stuck_ticks) / alive_ticks);
}
