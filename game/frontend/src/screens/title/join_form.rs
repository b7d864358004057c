//! The title's field for an address or an invite, and its button to paste one.

use egui::Ui;
use gloam_connect::ServerAddress;

use crate::controls::InputAction;
use crate::screens::theme::{self, Button, GAP, TextField};

const BUTTON_WIDTH: f32 = 110.0;
/// A longer clipboard is not searched for an invite.
const MAX_PASTED_BYTES: usize = 4096;

#[derive(Default)]
pub struct JoinForm {
    typed: String,
    problem: Option<String>,
}

impl JoinForm {
    /// Returns the server that the player chose to join.
    pub fn show(&mut self, ui: &mut Ui) -> Option<ServerAddress> {
        let mut chosen = theme::pasted(ui).map(|text| find_invite(&text).map_err(str::to_owned));
        ui.horizontal(|ui| {
            let width = ui.available_width() - BUTTON_WIDTH - GAP;
            // An invite is hidden like a password, since the screen may be shared or recorded.
            let field =
                TextField::new("An address or an invite", width).secret(self.typed.contains('+'));
            let typing = field.show(ui, &mut self.typed);
            self.problem.take_if(|_| typing.changed);
            if self.typed.is_empty() {
                if Button::new("Paste")
                    .shortcut(InputAction::PasteInvite)
                    .width(BUTTON_WIDTH)
                    .show(ui)
                {
                    theme::ask_to_paste(ui);
                }
            } else if Button::new("Join").width(BUTTON_WIDTH).show(ui) || typing.submitted {
                chosen = Some(self.parse_typed());
            }
        });
        if let Some(chosen) = &chosen {
            self.problem = chosen.as_ref().err().cloned();
        }
        if let Some(problem) = &self.problem {
            theme::problem(ui, problem);
        }
        let address = chosen?.ok()?;
        if address.secret.is_some() {
            self.typed.clear();
        }
        Some(address)
    }

    fn parse_typed(&self) -> Result<ServerAddress, String> {
        if self.typed.contains('+') && self.typed.contains('#') {
            return find_invite(&self.typed).map_err(str::to_owned);
        }
        self.typed.parse::<ServerAddress>().map_err(|error| error.to_string())
    }
}

/// Finds an address that has a fingerprint in pasted text, which may be a whole message. Any word
/// would pass for a host's name, so nothing else is dialled. An error never quotes the text.
fn find_invite(pasted: &str) -> Result<ServerAddress, &'static str> {
    if pasted.len() > MAX_PASTED_BYTES || !pasted.contains('#') {
        return Err("There is no invite to paste. Copy your friend’s invite first.");
    }
    let candidates = [pasted].into_iter().chain(pasted.split_whitespace());
    let mut addresses = candidates.filter_map(|text| text.parse::<ServerAddress>().ok());
    let pinned = addresses.find(|address| address.fingerprint.is_some());
    pinned.ok_or("That invite is cut short or changed. Copy all of it again.")
}
