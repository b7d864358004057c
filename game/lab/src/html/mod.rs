//! The HTML report of test runs or of a replay: one page, with no script and no outside file.

mod bits;
mod figures;
mod plot;
mod sweep;
mod table;

use std::fmt::Write;

use gloam_link::PacketFate;

use self::bits::bit_breakdown;
use self::figures::{Figure, PLOTS, value_of};
use self::plot::{Line, XAxis, escape, plot};
use self::table::table;
use crate::diagnosis::Diagnosis;
use crate::nettest::{MAX_POINTS, Trial};
use crate::report::rows;
use crate::sweep::SweepGrid;
use crate::tally::{Tally, pct};

type Timeline = [(u32, Tally)];

/// The page for test runs: their figures side by side, each figure against the swept setting, and
/// then each run over time.
pub fn html_page(trials: &[(String, Trial)], grid: &SweepGrid) -> String {
    let timelines = Vec::from_iter(trials.iter().map(|(_, trial)| &trial.timeline[..]));
    let mut runs = sweep::overview(grid, trials);
    for ((title, trial), plots) in trials.iter().zip(plots_over_time(&timelines)) {
        runs += &heading(title, &[("To repeat it", trial.test.to_string())]);
        if let Some(failure) = &trial.failure {
            _ = writeln!(runs, "<p class=\"failure\">{}</p>", escape(failure));
        }
        let clients = (1..)
            .zip(&trial.report.per_client)
            .map(|(number, client)| (format!("{number}"), client));
        _ = write!(
            runs,
            "<div class=\"plots\">\n{plots}</div>\n{}<details><summary>Each client</summary>\n{}</details>\n</section>\n",
            bit_breakdown(&trial.total, trial.test.scenario.mode()),
            table(&rows(&Vec::from_iter(clients))),
        );
    }
    let columns =
        Vec::from_iter(trials.iter().map(|(title, trial)| (title.clone(), &trial.report)));
    page("Gloamrun network test", &table(&rows(&columns)), &runs)
}

/// The page for one replay, which also plots its packets.
pub fn replay_page(diagnosis: &Diagnosis) -> String {
    let Diagnosis { replay, report, link, timeline, total, .. } = diagnosis;
    let mut figures = table(&rows(&[("value".to_owned(), report)]));
    figures.extend(link.as_ref().map(|link| table(&link.rows())));
    let step_ms = replay.link.length_ms.div_ceil(MAX_POINTS).max(1000);
    let of_packets = |title, figure: fn(&[PacketFate]) -> Option<f64>| {
        let line = |(name, packets): (&str, &Vec<PacketFate>)| {
            let stretches = packets.chunk_by(|a, b| a.sent_ms / step_ms == b.sent_ms / step_ms);
            let points = stretches.map(|stretch| {
                (f64::from(stretch[stretch.len() - 1].sent_ms) / 1e3, figure(stretch))
            });
            Line { name: name.to_owned(), points: points.collect() }
        };
        plot(
            title,
            XAxis::Seconds,
            &[("up", &replay.link.up), ("down", &replay.link.down)].map(line),
            &[],
        )
    };
    let run = format!(
        "{}<div class=\"plots\">\n{}{}{}</div>\n{}</section>\n",
        heading(&diagnosis.title(), &diagnosis.commands()),
        of_packets("Slowest packet, ms", |packets| packets
            .iter()
            .filter_map(|packet| packet.delay_ms)
            .max()
            .map(f64::from)),
        of_packets("Packets lost, %", |packets| {
            Some(pct(
                packets.iter().filter(|packet| packet.delay_ms.is_none()).count() as u64,
                packets.len() as u64,
            ))
        }),
        plots_over_time(&[timeline]).concat(),
        bit_breakdown(total, replay.summary.mode),
    );
    page("Gloamrun replay", &format!("<div>{figures}</div>\n"), &run)
}

fn page(title: &str, figures: &str, runs: &str) -> String {
    let style = include_str!("page.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n\
         <h1>{title}</h1>\n<main>\n{figures}<div class=\"runs\">\n{runs}</div>\n</main>\n</html>\n"
    )
}

/// Opens a section.
fn heading(title: &str, commands: &[(&str, String)]) -> String {
    let mut html = format!("<section>\n<h2>{}</h2>\n", escape(title));
    for (what, command) in commands {
        _ = writeln!(html, "<p>{what}: <code>{}</code></p>", escape(command));
    }
    html
}

/// Returns each run's plots. A figure has the same scales in all runs.
fn plots_over_time(timelines: &[&Timeline]) -> Vec<String> {
    let mut runs = vec![String::new(); timelines.len()];
    for (title, figures) in PLOTS {
        let lines_of = |timeline: &&Timeline| {
            let line = |&(name, figure): &(&str, Figure)| Line {
                name: name.to_owned(),
                points: timeline
                    .iter()
                    .map(|(second, tally)| (f64::from(*second), value_of(figure, tally)))
                    .collect(),
            };
            Vec::from_iter(figures.iter().map(line))
        };
        let charts = Vec::from_iter(timelines.iter().map(lines_of));
        for (html, lines) in runs.iter_mut().zip(&charts) {
            *html += &plot(title, XAxis::Seconds, lines, &charts);
        }
    }
    runs
}
