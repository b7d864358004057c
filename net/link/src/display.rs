//! Prints a link's settings as text that parses back to the same link.

use std::fmt;

use crate::link_spec::LinkSpec;
use crate::packet_log::PacketLog;
use crate::path_spec::{PathSpec, Periodic, SETTING_NAMES};
use crate::presets::PRESETS;
use crate::trace::{self, Trace};

/// Prints the link in the fewest words. It starts from a preset if that is shorter.
impl fmt::Display for LinkSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shortest = self.changes_from(&PathSpec::PERFECT);
        for (name, preset) in PRESETS {
            let mut words = self.changes_from(&preset.up);
            if words.is_empty() || words.len() + 1 < shortest.len() {
                words.insert(0, name.to_owned());
                shortest = words;
            }
        }
        if let Some(seed) = self.seed {
            shortest.push(format!("seed={seed}"));
        }
        formatter.pad(&shortest.join(","))
    }
}

impl LinkSpec {
    /// Returns the settings that turn a link with `base` in both directions into this link.
    fn changes_from(&self, base: &PathSpec) -> Vec<String> {
        let base_values = printed_values(base);
        let up_values = printed_values(&self.up);
        let down_values = printed_values(&self.down);
        let mut words = Vec::new();
        for (index, name) in SETTING_NAMES.into_iter().enumerate() {
            let mut add_if_changed = |prefix: &str, value: &str| {
                if value != base_values[index] {
                    words.push(format!("{prefix}{name}={value}"));
                }
            };
            let up = &up_values[index];
            let down = &down_values[index];
            if let Some(value) = value_for_both(name, up, down) {
                add_if_changed("", value);
            } else {
                add_if_changed("up.", up);
                add_if_changed("down.", down);
            }
        }
        words
    }
}

/// Returns the value of a setting without a prefix that gives the two directions these values.
fn value_for_both<'a>(setting_name: &str, up: &'a str, down: &str) -> Option<&'a str> {
    if setting_name == "trace" && up != "none" {
        // Without a prefix, `trace=STEM` means the pair `STEM.up` and `STEM.down`.
        let stem = up.strip_suffix(".up")?;
        return (down == trace::file_of_pair(stem, "down")).then_some(stem);
    }
    (up == down).then_some(up)
}

/// Returns a path's values as text, in the order of [`SETTING_NAMES`].
fn printed_values(path: &PathSpec) -> [String; SETTING_NAMES.len()] {
    let periodic = |Periodic { length_ms, period_ms }| format!("{length_ms}ms/{period_ms}ms");
    [
        format!("{}ms", path.rtt_ms),
        format!("{}ms", path.jitter_ms),
        format!("{}%", path.loss_pct),
        format!("{}", path.burst),
        format!("{}%", path.dup_pct),
        format!("{}%", path.reorder_pct),
        path.rate_kbit.map_or("none".to_owned(), |kbit| format!("{kbit}kbit")),
        path.trace.as_ref().map_or("none", Trace::file).to_owned(),
        path.queue_ms.map_or("none".to_owned(), |ms| format!("{ms}ms")),
        path.outage.map_or("none".to_owned(), periodic),
        path.stall.map_or("none".to_owned(), periodic),
        if path.overtakes { "on" } else { "off" }.to_owned(),
        format!("{}%", path.shortcut_pct),
        path.limit_packets.map_or("none".to_owned(), |packets| packets.to_string()),
        path.replay.as_ref().map_or("none", PacketLog::file).to_owned(),
    ]
}
