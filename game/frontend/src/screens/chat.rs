//! Chat, on any screen from camp on.

mod desk;
mod lines;
mod right_to_left;

use std::collections::BTreeMap;

use egui::{FocusDirection, ScrollArea, Ui};
use gloam_client::{ClientFrame, Intents, Raid, Stage};
use gloam_protocol::{ChatChannel, Phrase, Request, Utterance, plain_line};

use self::desk::DeskDialog;
use super::components::counted;
use super::party::{acknowledging, person_row, row_button};
use crate::art::sound::Cue;
use crate::controls::InputAction;
use crate::screens::theme::{self, Button, DANGER, GAP, MUTED, TextField};

const WIDTH: f32 = 740.0;
const HISTORY_HEIGHT: f32 = 170.0;

#[derive(Default)]
pub struct Chat {
    is_open: bool,
    shows_people: bool,
    /// The channel that the player last chose, which is used whenever it is available.
    chosen_channel: Option<ChatChannel>,
    typed: String,
    problem: Option<String>,
    last_sounded: u64,
    desk: DeskDialog,
}

impl Chat {
    pub fn is_open(&self) -> bool {
        self.is_open || self.desk.is_open
    }

    /// Shows the chat. Call it before the screen's own widgets, which must not act on what is typed
    /// here.
    pub fn show(&mut self, ui: &Ui, client: &ClientFrame, intents: &mut Intents, opens: bool) {
        let newest = client.social().lines.back().map_or(0, |heard| heard.number);
        if newest > self.last_sounded {
            self.last_sounded = newest;
            theme::play(ui.ctx(), Cue::MenuMove);
        }
        let channels = channels(client);
        let social = client.social();
        self.desk.is_open &= social.desk.is_some();
        if let Some(desk) = social.desk.as_ref().filter(|_| self.desk.is_open) {
            self.is_open = false;
            self.desk.show(ui, desk, social.own_id, &mut intents.requests);
            return;
        }
        if opens && !self.is_open && !ui.ctx().text_edit_focused() {
            self.is_open = true;
            self.shows_people = false;
            // A moderator who spectates a stranger has no channel, so the chat key opens the desk.
            if client.is_following() && channels.is_empty() && social.desk.is_some() {
                self.desk.open(&mut intents.requests);
            }
            theme::swallow_keys(ui);
        }
        self.is_open &= !channels.is_empty();
        if !self.is_open {
            lines::show_recent(ui, client);
            return;
        }
        let said = theme::corner_dialog(ui, "chat", WIDTH, |ui| {
            let height = if theme::is_compact(ui) { HISTORY_HEIGHT / 2.0 } else { HISTORY_HEIGHT };
            let area = ScrollArea::vertical()
                .id_salt(self.shows_people)
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink(false)
                .stick_to_bottom(!self.shows_people);
            theme::scroll_area(ui, area, |ui| {
                if self.shows_people {
                    people(ui, client, intents, &mut self.desk)
                } else {
                    history(ui, client)
                }
            });
            let said = self.entry(ui, &channels);
            if let Some(desk) = &social.desk {
                let label =
                    format!("Moderator’s desk · {}", counted(desk.reports.len() as u32, "report"));
                if row_button(&label).show(ui) {
                    self.desk.open(&mut intents.requests);
                }
            }
            said
        });
        // In a round, the chat closes after one message, so that the player gets the controls back.
        let is_done = |said: &Option<_>| said.is_some() && *client.stage() == Stage::Round;
        self.is_open = said.as_ref().is_some_and(|said| !is_done(said));
        intents.requests.extend(said.flatten());
    }

    fn entry(&mut self, ui: &mut Ui, channels: &[ChatChannel]) -> Option<Request> {
        let place =
            channels.iter().position(|&channel| Some(channel) == self.chosen_channel).unwrap_or(0);
        let mut said = None;
        ui.horizontal(|ui| {
            let label = format!("To {}", lines::describe(channels[place]).0.to_lowercase());
            if Button::new(&label).shortcut(InputAction::Channel).width(140.0).show(ui) {
                ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
                self.chosen_channel = Some(channels[(place + 1) % channels.len()]);
            }
            let field =
                TextField::new("Say something", ui.available_width() - 100.0 - GAP).default(true);
            let typing = field.show(ui, &mut self.typed);
            self.problem.take_if(|_| typing.changed);
            if typing.submitted {
                match plain_line(&self.typed) {
                    Ok(line) => {
                        said = Some(Utterance::Text(line));
                        self.typed = String::new();
                    }
                    Err(error) => self.problem = Some(error.to_string()),
                }
            }
            self.shows_people ^=
                Button::new("People").selected(self.shows_people).width(100.0).show(ui);
        });
        if let Some(problem) = &self.problem {
            theme::problem(ui, problem);
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(6.0, 6.0);
            let phrases =
                Phrase::ALL.into_iter().filter(|phrase| row_button(phrase.text()).show(ui));
            said = phrases.last().map(Utterance::Phrase).or(said.take());
        });
        said.map(|said| Request::Say(channels[place], said))
    }
}

/// The channels that the player can speak on now, the likeliest first.
fn channels(client: &ClientFrame) -> Vec<ChatChannel> {
    let party = client.social().friends().next().map(|_| ChatChannel::Party);
    let wider: &[_] = match client.stage() {
        Stage::Camp | Stage::Queue(_) | Stage::Saving | Stage::Results(_) | Stage::MatchOver(_) => {
            &[ChatChannel::Camp]
        }
        Stage::Round if client.is_following() => &[],
        Stage::Round if client.round::<Raid>().is_some() => &[ChatChannel::Team, ChatChannel::Room],
        Stage::Round | Stage::Loading => &[ChatChannel::Room],
        _ => return Vec::new(),
    };
    party.into_iter().chain(wider.iter().copied()).collect()
}

fn history(ui: &mut Ui, client: &ClientFrame) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if client.social().lines.is_empty() {
        let back = theme::prompt(ui, InputAction::Back);
        theme::note(ui, format!("Nobody has said anything yet. {back} closes this."));
    }
    for heard in client.social().lines.iter() {
        ui.label(lines::layout(ui, &heard.line, ui.available_width()));
    }
}

/// Lists everyone whom the player might want to mute or report.
fn people(ui: &mut Ui, client: &ClientFrame, intents: &mut Intents, desk: &mut DeskDialog) {
    let social = client.social();
    let online = social.online.listed.iter().map(|player| (player.id, &player.name));
    let speakers =
        social.lines.iter().filter_map(|heard| Some((heard.line.speaker?, &heard.line.name)));
    let mut known = BTreeMap::from_iter(
        online.chain(speakers).chain(social.muted.iter().map(|(id, name)| (*id, name))),
    );
    known.retain(|&id, _| Some(id) != social.own_id);
    if known.is_empty() {
        theme::note(ui, "Nobody else is here.");
    }
    for (id, name) in known {
        let is_muted = social.muted.contains_key(&id);
        person_row(ui, name, if is_muted { ("Muted", DANGER) } else { ("", MUTED) }, |ui| {
            if social.desk.is_some() && row_button("Moderate").show(ui) {
                desk.open_form(id, name);
            }
            if acknowledging(ui, ["Report", "Reported"], None) {
                intents.requests.push(Request::Report(id));
            }
            if row_button(if is_muted { "Unmute" } else { "Mute" }).show(ui) {
                intents.mute = Some((id, name.clone()));
            }
        });
    }
}
