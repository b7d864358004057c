//! The chart that shows what a snapshot's bits are spent on.

use std::fmt::Write;

use gloam_protocol::Mode;

use super::plot::COLOURS;
use crate::tally::{BIT_USES, Tally};

pub(super) fn bit_breakdown(tally: &Tally, mode: Mode) -> String {
    let total_bits = tally.snapshot_bytes * 8;
    let padding = total_bits.saturating_sub(tally.bits.iter().sum());
    let uses = BIT_USES.into_iter().zip(tally.bits).chain([("Padding to a whole byte", padding)]);
    let mut fields = mode.name_bits(&tally.field_bits);
    fields.retain(|&(_, bits)| bits > 0);
    fields.sort_by_key(|&(_, bits)| std::cmp::Reverse(bits));
    let bits = tally.per_snapshot(total_bits as f64);
    let html = format!("<h3>Where a snapshot's {bits:.0} bits go</h3>\n{}", bit_table(tally, uses));
    if fields.is_empty() {
        return html;
    }
    let fields = bit_table(tally, fields.iter().map(|(name, bits)| (name.as_str(), *bits)));
    html + &format!("<details><summary>Field by field</summary>\n{fields}</details>\n")
}

fn bit_table<'a>(tally: &Tally, rows: impl Iterator<Item = (&'a str, u64)>) -> String {
    let total_bits = tally.snapshot_bytes * 8;
    let mut html = String::from("<table class=\"bits\">\n");
    for ((name, bits), colour) in rows.zip(COLOURS.iter().cycle()) {
        let share_pct = 100.0 * bits as f64 / total_bits.max(1) as f64;
        _ = writeln!(
            html,
            "<tr><td>{name}</td><td>{:.1} bits</td><td>{share_pct:.0}%</td>\
             <td><div style=\"width:{share_pct:.1}%;background:{colour}\"></div></td></tr>",
            tally.per_snapshot(bits as f64),
        );
    }
    html + "</table>\n"
}
