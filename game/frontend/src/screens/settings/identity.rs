//! The settings page that shows the player's identity, and exports or imports its key. The shell
//! does the file work.

use std::path::PathBuf;

use egui::{RichText, Ui};

use crate::screens::party::acknowledging;
use crate::screens::theme::{self, Button, GAP, GOOD, TextField, body};

const BUTTON_WIDTH: f32 = 130.0;

pub enum KeyTask {
    Show,
    Export(PathBuf),
    Import(PathBuf),
}

#[derive(Default)]
pub struct IdentityPage {
    /// The task that the shell should start next.
    pub task: Option<KeyTask>,
    /// The identity's fingerprint. The shell fills in this and `outcome`.
    pub identity: Option<String>,
    pub outcome: Option<Result<String, String>>,
    pub file: String,
    has_asked: bool,
}

impl IdentityPage {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.has_asked, true) {
            self.task = Some(KeyTask::Show);
        }
        ui.label("Servers know you by this. Give it to a host who is to let you in, or to make you a moderator.");
        ui.horizontal(|ui| {
            let identity = self.identity.as_deref().unwrap_or("…");
            if acknowledging(ui, ["Copy", "Copied"], None) {
                ui.ctx().copy_text(identity.to_owned());
            }
            ui.label(RichText::new(identity).font(body(15.0)));
        });
        theme::rule(ui);
        ui.label("To play your characters on another computer, export your key here and import it there. Whoever has that file can play them, so keep it to yourself.");
        ui.horizontal(|ui| {
            let width = ui.available_width() - 2.0 * (BUTTON_WIDTH + GAP);
            TextField::new("The key’s file", width).show(ui, &mut self.file);
            // A file manager copies a path with quotes around it.
            let file = || PathBuf::from(self.file.trim().trim_matches('"'));
            if Button::new("Export").width(BUTTON_WIDTH).show(ui) {
                self.task = Some(KeyTask::Export(file()));
            }
            if Button::new("Import").width(BUTTON_WIDTH).show(ui) {
                self.task = Some(KeyTask::Import(file()));
            }
        });
        match &self.outcome {
            Some(Ok(news)) => {
                ui.label(RichText::new(news).color(GOOD));
            }
            Some(Err(problem)) => theme::problem(ui, problem),
            None => theme::note(
                ui,
                "An import keeps the key that it replaces. Solo saves stay on their computer.",
            ),
        }
    }
}
