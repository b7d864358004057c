//! The character's record, and the server's leaderboards.

use egui::{Ui, vec2};
use gloam_protocol::{Leader, Record, Records};

use super::friends::heading;
use crate::screens::components::plain;
use crate::screens::theme::{self, AMBER, MUTED, PARCHMENT, Pen, body, bold};

pub fn show(ui: &mut Ui, records: Option<&Records>) {
    let Some(Records { own, tamers, raiders }) = records else {
        theme::note(ui, "Fetching the records…");
        return;
    };
    theme::scrolling_text(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(40.0, 3.0);
        theme::columns(ui, 3, |ui, column| match column {
            0 => {
                heading(ui, "Your record");
                for (label, count) in lines_of(own) {
                    line(ui, label, &count);
                }
            }
            1 => board(ui, "Best tamers", tamers, |record| {
                format!("{} of {} runs", record.extractions, record.runs)
            }),
            _ => board(ui, "Best raiders", raiders, |record| {
                format!("{} of {} won", record.wins, record.matches)
            }),
        });
    });
}

fn lines_of(own: &Record) -> [(&'static str, String); 8] {
    [
        ("Runs extracted", format!("{} of {}", own.extractions, own.runs)),
        ("Monsters caught", own.catches.to_string()),
        ("Gold earned", own.gold.to_string()),
        ("Matches won", format!("{} of {}", own.wins, own.matches)),
        ("Cores collected", own.cores.to_string()),
        ("Reactor Cores captured", own.captures.to_string()),
        ("Robots destroyed", own.robots.to_string()),
        ("Kills to deaths", format!("{} to {}", own.kills, own.deaths)),
    ]
}

fn board(ui: &mut Ui, title: &str, leaders: &[Leader], score: fn(&Record) -> String) {
    heading(ui, title);
    if leaders.is_empty() {
        ui.label(egui::RichText::new("Nobody yet").color(MUTED));
    }
    for (rank, leader) in (1..=gloam_protocol::LEADERS).zip(leaders) {
        line(ui, &format!("{rank}. {}", plain(&leader.name, 32)), &score(&leader.record));
    }
}

fn line(ui: &mut Ui, label: &str, figure: &str) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), 26.0));
    let figure =
        Pen::new(bold(16.0), AMBER).leftward().write(ui.painter(), row.right_center(), figure);
    let pen = Pen::new(body(16.0), PARCHMENT).within(figure.left() - row.left() - theme::GAP);
    pen.write(ui.painter(), row.left_center(), label);
}
