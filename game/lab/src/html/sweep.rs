//! Plots of each figure against the swept setting.

use super::figures::{Figure, PLOTS, value_of};
use super::plot::{Line, XAxis, escape, plot};
use super::table::table;
use crate::nettest::Trial;
use crate::report::rounded;
use crate::sweep::{Sweep, SweepGrid};

/// Returns the section of the page, which is empty if there was no sweep.
pub(super) fn overview(grid: &SweepGrid, trials: &[(String, Trial)]) -> String {
    let (Some(first), second) = (grid.0.first(), grid.0.get(1)) else { return String::new() };
    let columns = second.map_or(1, |second| second.values.len());
    let value = |figure: Figure, row: usize, column: usize| {
        value_of(figure, &trials[row * columns + column].1.total)
    };
    let mut order = Vec::from_iter(first.places().into_iter().enumerate());
    order.sort_by(|a, b| a.1.total_cmp(&b.1));
    let labels = Vec::from_iter(order.iter().map(|&(row, place)| (place, &first.values[row])));
    let line = |name: String, figure: Figure, column: usize| Line {
        name,
        points: order.iter().map(|&(row, place)| (place, value(figure, row, column))).collect(),
    };

    let mut plots = String::new();
    for (title, figures) in PLOTS {
        let Some(second) = second else {
            let lines =
                Vec::from_iter(figures.iter().map(|&(name, figure)| line(name.into(), figure, 0)));
            plots += &plot(title, XAxis::Values(&labels), &lines, &[]);
            continue;
        };
        let lines_of = |&(_, figure): &(&str, Figure)| {
            let names = second.values.iter().map(|value| format!("{}={value}", second.setting));
            Vec::from_iter(names.enumerate().map(|(column, name)| line(name, figure, column)))
        };
        let charts = Vec::from_iter(figures.iter().map(lines_of));
        for (&(name, figure), lines) in figures.iter().zip(&charts) {
            let chart = plot(&format!("{title}: {name}"), XAxis::Values(&labels), lines, &charts);
            let cells = cells(first, second, |row, column| value(figure, row, column));
            plots += &format!("<div class=\"cell\">{chart}{}</div>\n", table(&cells));
        }
    }
    format!(
        "<div class=\"sweep\">\n<h2>Against {}</h2>\n<div class=\"plots\">\n{plots}</div>\n</div>\n",
        escape(&first.setting)
    )
}

/// The table of a two-setting sweep. The first setting runs down, and the second across.
fn cells(
    first: &Sweep,
    second: &Sweep,
    value: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<Vec<String>> {
    let corner = format!("{} \\ {}", first.setting, second.setting);
    let mut rows = vec![Vec::from_iter([corner].into_iter().chain(second.values.iter().cloned()))];
    for (row, name) in first.values.iter().enumerate() {
        let cell = |column| {
            value(row, column).map_or("-".to_owned(), |number| {
                (rounded(number.abs()).copysign(number)).to_string()
            })
        };
        rows.push([name.clone()].into_iter().chain((0..second.values.len()).map(cell)).collect());
    }
    rows
}
