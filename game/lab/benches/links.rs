//! Prints the tables of docs/performance.md that compare links. Each cell spans five seeds.
//!
//! Its one argument is a folder of recordings, as pairs of `.up` and `.down` files.

use std::error::Error;
use std::ops::RangeInclusive;
use std::{env, fs, thread};

use gloam_lab::{Dodging, LinkFor, Links, Nettest, Report, Scenario, parse_link};

/// The netcode's constants were chosen on other seeds than these.
const SEEDS: RangeInclusive<u64> = 201..=205;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Column = (&'static str, fn(&Report) -> f64);

const JUMPS: Column = ("Jumps a minute", |report| report.jumps_per_min);
const HELD: Column = ("Held, %", |report| report.held_pct);
const AGE: Column = ("World age, median ms", |report| report.world_age_ms.p50);
const ERROR: Column = ("Others' error, p99 px", |report| report.others_error_px.p99);
const STUTTER: Column = ("Stutter, %", |report| report.others_stutter_pct);
const DODGED: Column = ("Dodged, %", |report| report.hits_dodged_pct);
const PHANTOM: Column = ("Phantom, %", |report| report.hits_phantom_pct);
const DOWN: Column = ("Down, B/s", |report| report.down_bytes_per_s);
const UP: Column = ("Up, B/s", |report| report.up_bytes_per_s);

const MOVEMENT: &[Column] = &[
    ("Corrections a minute", |report| report.corrections_per_min),
    JUMPS,
    HELD,
    AGE,
    ERROR,
    STUTTER,
    ("Snapshot, B", |report| report.snapshot_bytes),
    DOWN,
    UP,
];
const VICTIMS: &[Column] = &[
    AGE,
    DODGED,
    PHANTOM,
    ("Blocked, %", |report| report.hits_phantom_blocked_pct),
    ("Guessed, %", |report| report.hits_phantom_guessed_pct),
    ("Warning, median ms", |report| report.warning_ms.p50),
    ("Hit from behind, p99 px", |report| report.hit_behind_px.p99),
];
const SHOOTERS: &[Column] = &[
    ("Confirmed, %", |report| report.hits_confirmed_pct),
    ("Harmful, %", |report| report.hits_harmful_pct),
    ("Unseen, %", |report| report.hits_unseen_pct),
    ERROR,
    STUTTER,
];
const LINK: &[Column] = &[JUMPS, HELD, DOWN, UP];
const DODGING: &[Column] = &[
    ("Far hits", |report| report.far_hits_taken.into()),
    ("Sidesteps", |report| report.sidesteps.into()),
    DODGED,
    PHANTOM,
];
const FOUR_BAD_LINKS: &[Column] = &[
    ("Jumps a minute", |report| mean(&report.per_client[4..], JUMPS.1)),
    ("Dodged, %", |report| mean(&report.per_client[4..], DODGED.1)),
    ("Phantom, %", |report| mean(&report.per_client[4..], PHANTOM.1)),
    ("Others' error, p99 px", |report| mean(&report.per_client[4..], ERROR.1)),
    ("Stutter, %", |report| mean(&report.per_client[4..], STUTTER.1)),
    ("Confirmed, %", |report| mean(&report.per_client[4..], |one| one.hits_confirmed_pct)),
];
const HALF_HOLDING: &[Column] = &[
    ("Kills of each", |report| mean(&report.per_client[..8], |one| one.kills.into())),
    ("Deaths of each", |report| mean(&report.per_client[..8], |one| one.deaths.into())),
];
const MONSTERS: &[Column] = &[
    ("Monsters dodged, %", |report| report.monsters_dodged_pct),
    ("Monsters phantom, %", |report| report.monsters_phantom_pct),
    ("Chains dodged, %", |report| report.chains_dodged_pct),
];

/// Who plays, in each row of a table.
#[derive(Clone, Copy)]
struct Setup {
    scenario: Scenario,
    seconds: u32,
    /// This many clients get the row's link, and the rest are on `lan`. `None` is all of them.
    on_link: Option<usize>,
    dodging: Option<Dodging>,
}

const MATCH: Setup =
    Setup { scenario: Scenario::Robots, seconds: 180, on_link: None, dodging: None };
const CROWD: Setup = Setup { scenario: Scenario::Crowd, seconds: 60, ..MATCH };
const ROUND: Setup = Setup { scenario: Scenario::Round, seconds: 300, ..MATCH };

fn main() -> Outcome<()> {
    let recordings = env::args().skip(1).find(|arg| arg != "--bench").map(recordings_in);
    let recordings = recordings.transpose()?.unwrap_or_default();
    let recordings = Vec::from_iter(recordings.iter().map(String::as_str));

    let presets = ["lan", "broadband", "wifi", "rough", "mobile"];
    let slow = ["mobile,rtt=300ms", "satellite", "lte"];
    MATCH.print(&[&presets[..], &slow, &recordings].concat(), &[VICTIMS, SHOOTERS, LINK])?;
    let bad = [&["rtt=400ms", "mobile"], &recordings[..]].concat();
    Setup { on_link: Some(4), ..MATCH }.print(&bad, &[FOUR_BAD_LINKS])?;
    for dodging in [Dodging::Seen, Dodging::Random] {
        Setup { dodging: Some(dodging), ..MATCH }.print(&presets, &[DODGING])?;
    }
    let holding = ["lan", "lan,up.stall=300ms/1s", "lan,up.stall=900ms/1s", "lan,stall=900ms/3s"];
    Setup { on_link: Some(8), ..MATCH }.print(&holding, &[HALF_HOLDING])?;
    let moving = ["lan", "rtt=100ms", "rough", "mobile", "satellite", "rtt=60ms,stall=800ms/10s"];
    CROWD.print(&[&moving[..], &recordings].concat(), &[MOVEMENT])?;
    ROUND.print(&["lan", "wifi", "mobile"], &[MONSTERS])?;
    let narrowing = [64, 32, 24, 16, 12, 8].map(|kbit| format!("rtt=100ms,rate={kbit}kbit"));
    CROWD.print(&narrowing.each_ref().map(String::as_str), &[&[DOWN, UP, HELD]])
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

impl Setup {
    /// Runs each link once, and prints a table for each list of columns.
    fn print(self, specs: &[&str], tables: &[&[Column]]) -> Outcome<()> {
        let rows = specs.iter().map(|spec| self.run(spec)).collect::<Outcome<Vec<_>>>()?;
        let who = self.on_link.map_or("all".to_owned(), |count| count.to_string());
        let dodging = self.dodging.map_or(String::new(), |how| format!(", dodge {}", how.key()));
        for columns in tables {
            let titles = Vec::from_iter(columns.iter().map(|column| column.0)).join(" | ");
            println!("\n| `{}`{dodging}, {who} on | {titles} |", self.scenario.key());
            println!("|{}", " --- |".repeat(1 + columns.len()));
            for (spec, reports) in specs.iter().zip(&rows) {
                let recording = spec.rsplit('/').next().filter(|_| spec.contains("trace"));
                let cells = Vec::from_iter(columns.iter().map(|column| span(reports, column.1)));
                println!("| `{}` | {} |", recording.unwrap_or(spec), cells.join(" | "));
            }
        }
        Ok(())
    }

    /// One report for each seed. The seeds run at once, each on a thread.
    fn run(self, spec: &str) -> Outcome<Vec<Report>> {
        let link = parse_link(spec)?;
        let links = match self.on_link {
            None => link.into(),
            Some(count) => Links {
                common: "lan".parse()?,
                own: (1..=count).map(|client| LinkFor { client, link: link.clone() }).collect(),
                ..Links::default()
            },
        };
        let run_seed = |seed| {
            let test = Nettest::new(self.scenario, links.clone(), self.seconds, seed);
            let trial = Nettest { dodging: self.dodging, ..test }.run();
            if let Some(failure) = &trial.failure {
                eprintln!("{failure}, in: {}", trial.test);
            }
            trial.report
        };
        thread::scope(|scope| {
            let runs = Vec::from_iter(SEEDS.map(|seed| scope.spawn(move || run_seed(seed))));
            runs.into_iter().map(|run| run.join().map_err(|_| "a run panicked".into())).collect()
        })
    }
}

fn mean(reports: &[Report], figure: fn(&Report) -> f64) -> f64 {
    reports.iter().map(figure).sum::<f64>() / reports.len() as f64
}

/// The mean, with the least and the most if they differ.
fn span(reports: &[Report], figure: fn(&Report) -> f64) -> String {
    let values = reports.iter().map(figure);
    let least = values.clone().fold(f64::MAX, f64::min);
    let most = values.fold(0.0, f64::max);
    let decimals = usize::from(most < 100.0 && most > 0.0) + usize::from(most < 1.0 && most > 0.0);
    let [mean, least, most] =
        [mean(reports, figure), least, most].map(|value| format!("{value:.decimals$}"));
    if least == most { mean } else { format!("{mean} ({least} to {most})") }
}
