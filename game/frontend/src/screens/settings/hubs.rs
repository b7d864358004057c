//! The settings page on which the player adds and removes hubs.

use egui::{Label, Ui};
use gloam_connect::HubAddress;

use crate::screens::party::row_button;
use crate::screens::theme::{self, Button, GAP, TextField};
use crate::settings::ChosenHubs;

const BUTTON_WIDTH: f32 = 130.0;

#[derive(Default)]
pub struct HubsPage {
    typed: String,
    problem: Option<String>,
}

impl HubsPage {
    pub fn show(&mut self, ui: &mut Ui, hubs: &mut ChosenHubs) {
        ui.label(
            "A hub lists public servers under Find games, and lets you host from behind any router. \
             It sees your address, but cannot read your games.",
        );
        theme::note(
            ui,
            "Gloamrun’s makers run no hub, so ask your community for the address of theirs. You need \
             none to play solo, on your own network, or with a friend’s invite.",
        );
        ui.horizontal(|ui| self.form(ui, hubs));
        if let Some(problem) = &self.problem {
            theme::problem(ui, problem);
        }
        theme::rule(ui);
        if hubs.all().is_empty() {
            theme::note(ui, "You use no hub.");
        }
        for hub in hubs.all().to_vec() {
            if hub_row(ui, "Remove", &hub.to_string()) {
                hubs.remove(&hub);
                self.problem = None;
            }
        }
        if let Some(hub) = hubs.on_offer()
            && hub_row(ui, "Use it", &format!("This copy of the game suggests {hub}."))
        {
            self.note_outcome(hubs.add(hub));
        }
    }

    fn form(&mut self, ui: &mut Ui, hubs: &mut ChosenHubs) {
        let field = TextField::new("A hub’s address", ui.available_width() - BUTTON_WIDTH - GAP);
        let typing = field.show(ui, &mut self.typed);
        self.problem.take_if(|_| typing.changed);
        // The field is no default, since it would then take the keys that change the tab.
        if Button::new("Add").default(true).width(BUTTON_WIDTH).show(ui) || typing.submitted {
            let outcome = match self.typed.parse::<HubAddress>() {
                _ if self.typed.trim().is_empty() => Err("type the hub’s address first".to_owned()),
                Ok(hub) => hubs.add(hub),
                Err(error) => Err(error.to_string()),
            };
            if outcome.is_ok() {
                self.typed.clear();
            }
            self.note_outcome(outcome);
        }
    }

    fn note_outcome(&mut self, outcome: Result<(), String>) {
        self.problem = outcome.err().map(|cause| format!("No hub was added: {cause}."));
    }
}

/// Shows a text with a button beside it, and returns whether the button was pressed.
fn hub_row(ui: &mut Ui, label: &str, text: &str) -> bool {
    let row = |ui: &mut Ui| {
        ui.scope(|ui| {
            ui.set_width(ui.available_width() - BUTTON_WIDTH - GAP);
            ui.add(Label::new(text).wrap());
        });
        row_button(label).width(BUTTON_WIDTH).show(ui)
    };
    ui.push_id(text, |ui| ui.horizontal(row).inner).inner
}
