//! The links, settings and lengths of time that a seed chooses among.

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::{SeededRng, Tuning};
use gloam_server::Config;
use rand::RngExt;

pub(super) const GOOD_LINK: &str = "broadband";
pub(super) const DEAD_LINK: &str = "loss=100%";
pub(super) const LINKS: [&str; 12] = [
    GOOD_LINK,
    "lan",
    "mobile",
    "satellite",
    "lte",
    "wifi,dup=10%,reorder=20%",
    "rtt=80ms,rate=48kbit",
    "rtt=80ms,stall=5s/7s",
    "rtt=80ms,outage=3s/5s",
    DEAD_LINK,
    "up.loss=100%",
    "down.loss=100%",
];

/// What holds on every server for a whole run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub grace: Duration,
    pub has_long_rounds: bool,
}

impl Pace {
    /// Short rounds give many results. Long ones outlast the grace, which in turn outlasts most faults.
    pub fn choose(dice: &mut SeededRng) -> Self {
        let has_long_rounds = dice.random();
        let grace_ms = if has_long_rounds { 45_000..70_000 } else { 0..20_000 };
        Self { grace: duration(grace_ms, dice), has_long_rounds }
    }
}

/// Small caves keep a seed cheap.
static SHORT_ROUNDS: LazyLock<Config> = LazyLock::new(|| small_caves(10));
static LONG_ROUNDS: LazyLock<Config> = LazyLock::new(|| small_caves(240));

fn small_caves(round_seconds: u32) -> Config {
    let tuning = Tuning::default().with_round_seconds(round_seconds);
    let tuning = tuning.and_then(|tuning| tuning.with_map_tiles(32));
    Config { tuning: Arc::new(tuning.expect("both are in bounds")), ..Config::new(0) }
}

/// Settings under which everyone can play.
pub(super) fn open_config(pace: Pace, dice: &mut SeededRng) -> Config {
    let mut config = Config {
        seed: dice.random(),
        grace: pace.grace,
        countdown: duration(0..1500, dice),
        fill: dice.random_range(0..3),
        password: pick(&[None, None, Some("moth".to_owned()), Some("wick".to_owned())], dice),
        ..Config::clone(if pace.has_long_rounds { &LONG_ROUNDS } else { &SHORT_ROUNDS })
    };
    config.first_tick.0 = u32::MAX - dice.random_range(0..900);
    let tuning = Arc::make_mut(&mut config.tuning);
    tuning.movement.walk_px_per_s += pick(&[0, 40], dice);
    tuning.taming.camp.team_size = dice.random_range(1..=4);
    if dice.random() {
        let content = Arc::make_mut(&mut config.content);
        let key = format!("from-a-pack-{}", dice.random_range(0..3)).as_str().into();
        content
            .species
            .insert(0, gloam_rules::taming::Species { key, ..content.species[0].clone() });
    }
    config
}

pub(super) fn any_config(pace: Pace, dice: &mut SeededRng) -> Config {
    Config {
        modes: pick(&[&Mode::ALL[..], &Mode::ALL, &[Mode::Extraction], &[Mode::Robots]], dice)
            .into(),
        min_players: pick(&[1, 1, 3], dice),
        max_rooms: pick(&[1, 256], dice),
        ..open_config(pace, dice)
    }
}

pub(super) fn link(spec: &str) -> LinkSpec {
    spec.parse().expect("the links of this file are valid")
}

pub(super) fn duration(range_ms: Range<u64>, dice: &mut SeededRng) -> Duration {
    Duration::from_millis(dice.random_range(range_ms))
}

pub(super) fn pick<T: Clone>(choices: &[T], dice: &mut SeededRng) -> T {
    choices[dice.random_range(0..choices.len())].clone()
}
