//! Rows of text as a table.

use std::fmt::Write;

use super::plot::escape;

/// Renders a table whose first row is its heading.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let mut html = String::from("<table class=\"figures\">\n");
    for (index, row) in rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String =
            row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
        _ = writeln!(html, "<tr>{cells}</tr>");
    }
    html + "</table>\n"
}
