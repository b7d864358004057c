//! A match's scoreboard, which is shown while a key is held and at the end of the match.

use egui::{Align2, Area, Id, Order, Rect, Ui, Vec2, vec2};
use gloam_client::{ClientFrame, Raid};
use gloam_protocol::Request;
use gloam_protocol::robots::{RoomRequest, ScoreRow};
use gloam_rules::robots::{DeedCounts, Team};
use gloam_rules::{MAX_SEATS, Seat};

use super::{User, components};
use crate::modes::robots::team_rgb;
use crate::screens::theme::{self, AMBER, MUTED, PARCHMENT, Panel, Pen, body, bold};

pub const WIDTH: f32 = 900.0;
const ROW_HEIGHT: f32 = 21.0;
const COLUMN_WIDTH: f32 = 52.0;
const COLUMNS: [&str; 6] = ["Cores", "Captures", "Robots", "Kills", "Deaths", "ms"];
const REFRESH_S: f32 = 1.0;

/// The scoreboard during a match. It is requested only while it is shown, so otherwise it costs no
/// traffic.
#[derive(Default)]
pub struct Overlay {
    next_request_s: f32,
}

impl Overlay {
    pub fn show(
        &mut self,
        ui: &Ui,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        user: &User<'_>,
    ) {
        let Some(raid) = client.round::<Raid>().filter(|_| user.controls.shows_scoreboard) else {
            return;
        };
        if user.now_s >= self.next_request_s {
            self.next_request_s = user.now_s + REFRESH_S;
            requests.push(Request::in_room(RoomRequest::Scoreboard));
        }
        let area = Area::new(Id::unique("scoreboard")).order(Order::Foreground).interactable(false);
        area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(ui.ctx(), |ui| {
            Panel::LARGE.column(ui, WIDTH, |ui| table(ui, client, &raid.scoreboard, raid.seat));
        });
    }
}

/// Shows the two teams side by side, or below one another in a compact window. Each has its best player first.
pub fn table(ui: &mut Ui, client: &ClientFrame, rows: &[ScoreRow], own_seat: Seat) {
    let is_compact = theme::is_compact(ui);
    let teams = Team::BOTH.map(|team| {
        let mut rows = Vec::from_iter(rows.iter().filter(|row| row.team == team).take(MAX_SEATS));
        rows.sort_by_key(|row| {
            std::cmp::Reverse((row.counts.captures, row.counts.cores, row.counts.kills))
        });
        rows
    });
    let lines = teams.each_ref().map(|rows| 1 + rows.len());
    let mut allocate =
        |lines: usize| ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT * lines as f32)).1;
    let halves: [Rect; 2] = if is_compact {
        lines.map(allocate)
    } else {
        allocate(lines[0].max(lines[1])).split_left_right_at_fraction(0.5).into()
    };
    for ((team, rows), half) in Team::BOTH.into_iter().zip(teams).zip(halves) {
        let line = |index: usize| {
            let corner = half.min + vec2(6.0, ROW_HEIGHT * index as f32);
            Rect::from_min_size(corner, vec2(half.width() - 12.0, ROW_HEIGHT))
        };
        let colour = components::rgb(team_rgb(team));
        write_line(
            ui,
            line(0),
            [Pen::new(bold(16.0), colour), Pen::new(body(12.0), MUTED)],
            team.name(),
            COLUMNS.map(str::to_owned),
        );
        for (index, row) in (1..).zip(rows) {
            let Some(Some(player)) = client.roster().get(row.seat.index()) else { continue };
            let (ink, shade) = if row.seat == own_seat { (AMBER, 0.3) } else { (PARCHMENT, 0.08) };
            ui.painter().rect_filled(line(index).shrink(1.0), 4.0, colour.gamma_multiply(shade));
            let DeedCounts { cores, captures, robots, kills, deaths } = row.counts;
            let [a, b, c, d, e] =
                [cores, captures, robots, kills, deaths].map(|count| count.to_string());
            let absent = if player.is_bot { "bot" } else { "away" };
            let round_trip = row.round_trip_ms.map_or(absent.to_owned(), |ms| ms.to_string());
            let pens = [bold(14.0), body(14.0)].map(|font| Pen::new(font, ink));
            write_line(ui, line(index), pens, &player.name, [a, b, c, d, e, round_trip]);
        }
    }
}

fn write_line(
    ui: &Ui,
    rect: Rect,
    [name_pen, cell_pen]: [Pen; 2],
    name: &str,
    cells: [String; COLUMNS.len()],
) {
    let name_width = rect.width() - COLUMN_WIDTH * COLUMNS.len() as f32;
    name_pen.within(name_width - 8.0).write(
        ui.painter(),
        rect.left_center() + vec2(6.0, 0.0),
        name,
    );
    for (column, cell) in (0u8..).zip(cells) {
        let centre =
            rect.left_center() + vec2(name_width + COLUMN_WIDTH * (f32::from(column) + 0.5), 0.0);
        cell_pen.clone().centred().write(ui.painter(), centre, cell);
    }
}
