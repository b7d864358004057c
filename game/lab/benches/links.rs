//! Prints the tables of docs/performance.md that compare links. Each cell spans five seeds.
//!
//! Its one argument is a folder of recordings, as pairs of `.up` and `.down` files.

use std::error::Error;
use std::{env, fs};

use gloam_lab::{LinkFor, Links, Nettest, Report, Scenario, parse_link};

const SEEDS: u64 = 5;
const CROWD_S: u32 = 60;
const MATCH_S: u32 = 180;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Column = (&'static str, fn(&Report) -> f64);

const JUMPS: Column = ("Jumps a minute", |it| it.jumps_per_min);
const HELD: Column = ("Held, %", |it| it.held_pct);
const ERROR: Column = ("Others' error, p99 px", |it| it.others_error_px.p99);
const DOWN: Column = ("Down, B/s", |it| it.down_bytes_per_s);
const UP: Column = ("Up, B/s", |it| it.up_bytes_per_s);

const MOVEMENT: [Column; 8] = [
    ("Corrections a minute", |it| it.corrections_per_min),
    JUMPS,
    HELD,
    ("View delay, median ms", |it| it.view_delay_ms.p50),
    ERROR,
    ("Snapshot, B", |it| it.snapshot_bytes),
    DOWN,
    UP,
];
const FIGHTS: [Column; 8] = [
    JUMPS,
    ("Jump, p99 px", |it| it.jump_px.p99),
    HELD,
    ERROR,
    ("Hits confirmed, %", |it| it.hits_confirmed_pct),
    ("Hits unseen, %", |it| it.hits_unseen_pct),
    ("Hit from behind, p99 px", |it| it.hit_behind_px.p99),
    DOWN,
];
const ONE_BAD_LINK: [Column; 3] = [
    ("Jumps a minute of the 15", |it| mean(&it.per_client[1..], |it| it.jumps_per_min)),
    ("Their hits on the one", |it| it.per_client[0].hits_taken.into()),
    ("Confirmed, %", |it| it.per_client[0].hits_taken_confirmed_pct),
];
const HALF_HOLDING: [Column; 2] = [
    ("Kills of each", |it| mean(&it.per_client[..8], |it| it.kills.into())),
    ("Deaths of each", |it| mean(&it.per_client[..8], |it| it.deaths.into())),
];

fn main() -> Outcome<()> {
    let recordings = env::args().skip(1).find(|arg| arg != "--bench").map(recordings_in);
    let recordings = recordings.transpose()?.unwrap_or_default();
    let with_recordings = |specs: &[&str]| {
        Vec::from_iter(specs.iter().map(|&it| it.to_owned()).chain(recordings.clone()))
    };

    let moving = ["lan", "rtt=100ms", "rough", "mobile", "satellite", "rtt=60ms,stall=800ms/10s"];
    let moving = with_recordings(&moving);
    table(Scenario::Roam, None, &moving, &MOVEMENT[..3])?;
    table(Scenario::Crowd, None, &moving, &MOVEMENT)?;
    let fighting = with_recordings(&["lan", "rough", "mobile", "lte", "satellite"]);
    table(Scenario::Robots, None, &fighting, &FIGHTS)?;
    table(Scenario::Robots, Some(1), &with_recordings(&["lan"]), &ONE_BAD_LINK)?;
    let holding = ["lan", "lan,up.stall=300ms/1s", "lan,up.stall=900ms/1s", "lan,stall=900ms/3s"];
    table(Scenario::Robots, Some(8), &holding.map(str::to_owned), &HALF_HOLDING)?;
    let narrowing = [64, 32, 24, 16, 12, 8].map(|kbit| format!("rtt=100ms,rate={kbit}kbit"));
    table(Scenario::Crowd, None, &narrowing, &[DOWN, UP, HELD])
}

fn recordings_in(folder: String) -> Outcome<Vec<String>> {
    let mut specs = Vec::new();
    for entry in fs::read_dir(folder)? {
        if let Some(pair) = entry?.path().to_str().and_then(|path| path.strip_suffix(".up")) {
            specs.push(format!("rtt=40ms,trace={pair}"));
        }
    }
    specs.sort_unstable();
    Ok(specs)
}

/// With `only`, that many clients get the row's link and the rest are on `lan`.
fn table(
    scenario: Scenario,
    only: Option<usize>,
    rows: &[String],
    columns: &[Column],
) -> Outcome<()> {
    let who = only.map_or("all".to_owned(), |count| count.to_string());
    let titles = Vec::from_iter(columns.iter().map(|column| column.0)).join(" | ");
    println!("\n| `{}`, {who} on | {titles} |", scenario.key());
    println!("|{}", " --- |".repeat(1 + columns.len()));
    for spec in rows {
        let link = parse_link(spec)?;
        let links = match only {
            None => link.into(),
            Some(count) => Links {
                common: "lan".parse()?,
                own: (1..=count).map(|client| LinkFor { client, link: link.clone() }).collect(),
                ..Links::default()
            },
        };
        let seconds = Some(if scenario == Scenario::Robots { MATCH_S } else { CROWD_S });
        let mut reports = Vec::new();
        for seed in 1..=SEEDS {
            let links = links.clone();
            let trial =
                Nettest { scenario, links, seconds, seed, compensates_lag: true, dodging: None }
                    .run();
            reports.push(trial.failure.map_or(Ok(trial.report), Err)?);
        }
        let cells = Vec::from_iter(columns.iter().map(|column| span(&reports, column.1)));
        println!(
            "| `{}` | {} |",
            spec.rsplit('/').next().filter(|_| spec.contains("trace")).unwrap_or(spec),
            cells.join(" | ")
        );
    }
    Ok(())
}

fn mean(reports: &[Report], figure: fn(&Report) -> f64) -> f64 {
    reports.iter().map(figure).sum::<f64>() / reports.len() as f64
}

/// The mean, with the least and the most if they differ.
fn span(reports: &[Report], figure: fn(&Report) -> f64) -> String {
    let values = reports.iter().map(figure);
    let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
    let decimals = usize::from(most < 100.0 && most > 0.0) + usize::from(most < 1.0 && most > 0.0);
    let [mean, least, most] =
        [mean(reports, figure), least, most].map(|it| format!("{it:.decimals$}"));
    if least == most { mean } else { format!("{mean} ({least} to {most})") }
}
