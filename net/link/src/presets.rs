//! Links that can be chosen by name.

use crate::link_spec::LinkSpec;
use crate::path_spec::Periodic;

/// The named links, with those that stall listed last.
pub const PRESETS: [(&str, LinkSpec); 9] = [
    ("none", LinkSpec::PERFECT),
    ("lan", Preset { rtt_ms: 1.0, ..PERFECT }.link()),
    ("broadband", Preset { rtt_ms: 40.0, jitter_ms: 6.0, loss_pct: 0.2, ..PERFECT }.link()),
    (
        "wifi",
        Preset { rtt_ms: 100.0, jitter_ms: 15.0, loss_pct: 2.0, burst: 2.0, ..PERFECT }.link(),
    ),
    ("rough", Preset { rtt_ms: 150.0, jitter_ms: 20.0, loss_pct: 5.0, ..PERFECT }.link()),
    (
        "mobile",
        Preset { rtt_ms: 200.0, jitter_ms: 30.0, loss_pct: 10.0, burst: 3.0, ..PERFECT }.link(),
    ),
    (
        "satellite",
        Preset { rtt_ms: 600.0, jitter_ms: 40.0, loss_pct: 2.0, burst: 2.0, ..PERFECT }.link(),
    ),
    ("lte", Preset { rtt_ms: 60.0, jitter_ms: 30.0, stall: Some(LTE_STALL), ..PERFECT }.link()),
    (
        "starlink",
        Preset {
            rtt_ms: 45.0,
            jitter_ms: 20.0,
            loss_pct: 1.0,
            burst: 2.0,
            stall: Some(STARLINK_STALL),
        }
        .link(),
    ),
];

const LTE_STALL: Periodic = Periodic { length_ms: 500.0, period_ms: 7_000.0 };
const STARLINK_STALL: Periodic = Periodic { length_ms: 150.0, period_ms: 15_000.0 };

/// Names that testers know from other tools, each with the text of its link. The names are in
/// lower case, without spaces or dashes. They are accepted, but never printed.
pub(crate) const ALIASES: [(&str, &str); 12] = [
    ("off", "none"),
    ("cable", "rtt=28ms,down.rate=5mbit,up.rate=1mbit"),
    ("dsl", "rtt=50ms,down.rate=1.5mbit,up.rate=384kbit"),
    ("2g", "rtt=800ms,down.rate=280kbit,up.rate=256kbit"),
    ("edge", "2g"),
    ("3g", "rtt=300ms,down.rate=1.6mbit,up.rate=768kbit"),
    ("slow3g", "rtt=400ms,rate=500kbit"),
    ("fast3g", "slow4g"),
    ("slow4g", "rtt=150ms,down.rate=1.6mbit,up.rate=750kbit"),
    ("fast4g", "rtt=60ms,down.rate=9mbit,up.rate=1.5mbit"),
    ("4g", "lte"),
    ("5g", "rtt=30ms,jitter=10ms,stall=150ms/10s"),
];

/// The settings in which presets differ. They apply to both directions.
struct Preset {
    rtt_ms: f64,
    jitter_ms: f64,
    loss_pct: f64,
    burst: f64,
    stall: Option<Periodic>,
}

const PERFECT: Preset =
    Preset { rtt_ms: 0.0, jitter_ms: 0.0, loss_pct: 0.0, burst: 1.0, stall: None };

impl Preset {
    /// Sets the fields one by one, because a `const fn` can neither clone nor drop a `PathSpec`.
    const fn link(self) -> LinkSpec {
        let mut link = LinkSpec::PERFECT;
        link.up.rtt_ms = self.rtt_ms;
        link.down.rtt_ms = self.rtt_ms;
        link.up.jitter_ms = self.jitter_ms;
        link.down.jitter_ms = self.jitter_ms;
        link.up.loss_pct = self.loss_pct;
        link.down.loss_pct = self.loss_pct;
        link.up.burst = self.burst;
        link.down.burst = self.burst;
        link.up.stall = self.stall;
        link.down.stall = self.stall;
        link
    }
}
