//! A moderator's desk: the list of reports, a search, and the form for acting on one player.

use egui::{Color32, RichText, ScrollArea, Ui};
use gloam_protocol::{
    Desk, Measure, ModeratorOrder, ModeratorRequest, OfflinePlayer, PlayerId, Request, plain_line,
};

use crate::controls::InputAction;
use crate::screens::party::{describe, person_row, row_button};
use crate::screens::theme::{self, Button, DANGER, GAP, MUTED, TextField, body};

const WIDTH: f32 = 780.0;
const LIST_HEIGHT: f32 = 330.0;
const LENGTHS: [(Option<u32>, &str); 6] = [
    (Some(10), "10 minutes"),
    (Some(60), "An hour"),
    (Some(24 * 60), "A day"),
    (Some(7 * 24 * 60), "A week"),
    (Some(30 * 24 * 60), "A month"),
    (None, "For good"),
];
/// A mute must have an end, so "For good" is a century.
const CENTURY_MINUTES: u32 = 100 * 365 * 24 * 60;

#[derive(Default)]
pub struct DeskDialog {
    pub is_open: bool,
    search: String,
    case: Option<ModerationForm>,
}

/// A player in the desk's list.
struct Entry<'a> {
    id: PlayerId,
    name: &'a str,
    about: String,
    colour: Color32,
    /// What the player last said, if they were reported.
    lines: &'a [String],
    is_offline: bool,
}

struct ModerationForm {
    target: PlayerId,
    name: String,
    /// An offline player cannot be followed, kicked or renamed.
    is_offline: bool,
    reason: String,
    new_name: String,
    /// An index into [`LENGTHS`].
    length: usize,
    lacks_reason: bool,
}

impl DeskDialog {
    pub fn open(&mut self, requests: &mut Vec<Request>) {
        self.is_open = true;
        self.case = None;
        self.find(requests);
    }

    pub fn open_form(&mut self, target: PlayerId, name: &str) {
        self.case = Some(ModerationForm::new(target, name, false));
        self.is_open = true;
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        desk: &Desk,
        own_id: Option<PlayerId>,
        requests: &mut Vec<Request>,
    ) {
        let stays =
            theme::wide_dialog(ui, "Moderator’s desk", WIDTH, |ui| match &mut self.case {
                Some(case) => {
                    let order = case.show(ui);
                    let stays = order.is_none();
                    requests.extend(
                        order.map(|order| Request::Moderate(ModeratorRequest::Order(order))),
                    );
                    stays
                }
                None => self.list(ui, desk, own_id, requests),
            });
        self.is_open = stays.unwrap_or(false) && self.is_open;
    }

    fn find(&self, requests: &mut Vec<Request>) {
        let text = plain_line(&self.search).unwrap_or_default();
        requests.push(Request::Moderate(ModeratorRequest::Find(text)));
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        desk: &Desk,
        own_id: Option<PlayerId>,
        requests: &mut Vec<Request>,
    ) -> bool {
        ui.horizontal(|ui| {
            let typing = TextField::new("Part of a name", ui.available_width() - 100.0 - GAP)
                .default(true)
                .show(ui, &mut self.search);
            if Button::new("Find").width(100.0).show(ui) || typing.submitted {
                self.find(requests);
            }
        });
        let area = ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
        theme::scroll_area(ui, area.auto_shrink(false), |ui| {
            ui.vertical(|ui| {
                let mut rows = entries(desk, own_id).peekable();
                if rows.peek().is_none() {
                    theme::note(ui, "There are no reports, and nobody else has such a name.");
                }
                for Entry { id, name, about, colour, lines, is_offline } in rows {
                    person_row(ui, name, (&about, colour), |ui| {
                        if row_button("Moderate").show(ui) {
                            self.case = Some(ModerationForm::new(id, name, is_offline));
                        }
                    });
                    for line in lines {
                        ui.label(RichText::new(format!("    “{line}”")).font(body(15.0)));
                    }
                }
            });
        });
        !Button::new("Close").shortcut(InputAction::Back).width(200.0).show(ui)
    }
}

/// The reports, newest first, and then the players whom the search found.
fn entries(desk: &Desk, own_id: Option<PlayerId>) -> impl Iterator<Item = Entry<'_>> {
    let reported = desk.reports.iter().rev().map(|report| Entry {
        id: report.of,
        name: &report.name,
        about: format!("Reported by {}", report.by_name),
        colour: DANGER,
        lines: &report.lines,
        is_offline: false,
    });
    let online = desk.found.iter().map(|player| {
        let (place, colour) = describe(player.whereabouts);
        let about = place.to_owned();
        Entry { id: player.id, name: &player.name, about, colour, lines: &[], is_offline: false }
    });
    let offline = desk.offline.iter().map(|player| {
        let (about, colour) = describe_offline(player);
        let about = about.to_owned();
        Entry { id: player.id, name: &player.name, about, colour, lines: &[], is_offline: true }
    });
    reported.chain(online.chain(offline).filter(move |entry| Some(entry.id) != own_id))
}

fn describe_offline(player: &OfflinePlayer) -> (&'static str, Color32) {
    match (player.is_banned, player.is_muted) {
        (true, true) => ("Banned and muted", DANGER),
        (true, false) => ("Banned", DANGER),
        (false, true) => ("Offline, and muted", DANGER),
        (false, false) => ("Offline", MUTED),
    }
}

impl ModerationForm {
    fn new(target: PlayerId, name: &str, is_offline: bool) -> Self {
        Self {
            target,
            name: name.to_owned(),
            is_offline,
            reason: String::new(),
            new_name: String::new(),
            length: 0,
            lacks_reason: false,
        }
    }

    fn show(&mut self, ui: &mut Ui) -> Option<ModeratorOrder> {
        ui.label(format!("What you do about {} goes on record, with your reason.", self.name));
        TextField::new("Why", WIDTH).default(true).show(ui, &mut self.reason);
        let width = theme::column_width(ui, LENGTHS.len());
        let mut measure = None;
        ui.horizontal(|ui| {
            for (place, (_, label)) in LENGTHS.iter().enumerate() {
                if Button::new(label).selected(place == self.length).width(width).show(ui) {
                    self.length = place;
                }
            }
        });
        let minutes = LENGTHS[self.length].0;
        ui.horizontal(|ui| {
            for (button, chosen) in [
                (Button::new("Follow"), Measure::Follow),
                (Button::new("Unmute"), Measure::Unmute),
                (Button::new("Unban"), Measure::Unban),
                (
                    Button::dangerous("Mute"),
                    Measure::Mute { minutes: minutes.unwrap_or(CENTURY_MINUTES) },
                ),
                (Button::dangerous("Kick"), Measure::Kick),
                (Button::dangerous("Ban"), Measure::Ban { minutes }),
            ] {
                let is_possible =
                    !(self.is_offline && matches!(chosen, Measure::Follow | Measure::Kick));
                if button.dimmed(!is_possible).width(width).show(ui) && is_possible {
                    measure = Some(chosen);
                }
            }
        });
        if !self.is_offline {
            ui.horizontal(|ui| {
                let typing =
                    TextField::new("Another name for them", ui.available_width() - width - GAP)
                        .show(ui, &mut self.new_name);
                if Button::dangerous("Rename").width(width).show(ui) || typing.submitted {
                    measure = Some(Measure::Rename(self.new_name.clone()));
                }
            });
        }
        let reason = plain_line(&self.reason);
        self.lacks_reason = reason.is_err() && (self.lacks_reason || measure.is_some());
        if self.lacks_reason {
            theme::problem(ui, "Say why first, in at most 200 characters.")
        } else {
            let back = theme::prompt(ui, InputAction::Back);
            theme::note(ui, format!("The length is for a mute or a ban. {back} closes this."))
        }
        Some(ModeratorOrder { target: self.target, measure: measure?, reason: reason.ok()? })
    }
}
