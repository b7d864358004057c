//! The links, settings and lengths of time that a seed chooses among.

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::taming::{Content, Species};
use gloam_rules::{SeededRng, Tuning};
use gloam_server::Config;
use rand::RngExt;

pub(crate) const GOOD_LINK: &str = "broadband";
pub(crate) const DEAD_LINK: &str = "loss=100%";
pub(crate) const LINKS: [&str; 12] = [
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

/// The lengths of time that every server keeps for a whole run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// How long a server keeps the seat of a player whose connection is lost.
    pub grace: Duration,
    pub has_long_rounds: bool,
}

impl Timing {
    /// Short rounds produce many results to save. Long rounds test reconnection: they outlast the grace
    /// period, which in turn outlasts most faults.
    pub fn choose(rng: &mut SeededRng) -> Self {
        let has_long_rounds = rng.random();
        let grace_ms = if has_long_rounds { 45_000..70_000 } else { 0..20_000 };
        Self { grace: duration(grace_ms, rng), has_long_rounds }
    }

    /// Chooses a server's configured limit on a drain. Long rounds always get one, since a drain that
    /// waited for such a round would outlast the run.
    pub fn drain_limit(self, rng: &mut SeededRng) -> Option<Duration> {
        let has_limit = self.has_long_rounds || rng.random();
        has_limit.then_some(duration(0..8000, rng))
    }
}

// Small caves keep a run cheap.
static SHORT_ROUNDS: LazyLock<Config> = LazyLock::new(|| small_caves(10));
static LONG_ROUNDS: LazyLock<Config> = LazyLock::new(|| small_caves(240));

/// The built-in content, and then that content with each of three packs.
pub(crate) static ALL_CONTENTS: LazyLock<[Arc<Content>; 4]> = LazyLock::new(|| {
    [None, Some(0), Some(1), Some(2)].map(|pack: Option<u8>| {
        let mut content = Content::built_in();
        if let Some(pack) = pack {
            let key = format!("from-a-pack-{pack}").as_str().into();
            content.species.insert(0, Species { key, ..content.species[0].clone() });
        }
        Arc::new(content)
    })
});

fn small_caves(round_seconds: u32) -> Config {
    let tuning = Tuning::default().with_round_seconds(round_seconds);
    let tuning = tuning.and_then(|tuning| tuning.with_map_tiles(32));
    Config { tuning: Arc::new(tuning.expect("both are in bounds")), ..Config::new(0) }
}

/// Chooses a config under which everyone can play.
pub(crate) fn open_config(timing: Timing, rng: &mut SeededRng) -> Config {
    let mut config = Config {
        seed: rng.random(),
        grace: timing.grace,
        countdown: duration(0..1500, rng),
        fill: rng.random_range(0..3),
        password: pick(&[None, None, Some("moth".to_owned()), Some("wick".to_owned())], rng),
        ..Config::clone(if timing.has_long_rounds { &LONG_ROUNDS } else { &SHORT_ROUNDS })
    };
    // The tick counter wraps around within the first 30 s.
    config.first_tick.0 = u32::MAX - rng.random_range(0..900);
    let tuning = Arc::make_mut(&mut config.tuning);
    tuning.movement.walk_px_per_s += pick(&[0, 40], rng);
    tuning.taming.camp.team_size = rng.random_range(1..=4);
    if rng.random() {
        config.content = ALL_CONTENTS[rng.random_range(1..4)].clone();
    }
    config
}

/// Chooses a config that may also keep players waiting, or leave out their mode.
pub(crate) fn any_config(timing: Timing, rng: &mut SeededRng) -> Config {
    Config {
        modes: pick(&[&Mode::ALL[..], &Mode::ALL, &[Mode::Extraction], &[Mode::Robots]], rng)
            .into(),
        min_players: pick(&[1, 1, 3], rng),
        max_rooms: pick(&[1, 256], rng),
        ..open_config(timing, rng)
    }
}

pub(crate) fn link(spec: &str) -> LinkSpec {
    spec.parse().expect("the links of this file are valid")
}

pub(crate) fn duration(range_ms: Range<u64>, rng: &mut SeededRng) -> Duration {
    Duration::from_millis(rng.random_range(range_ms))
}

pub(crate) fn pick<T: Clone>(choices: &[T], rng: &mut SeededRng) -> T {
    choices[rng.random_range(0..choices.len())].clone()
}
