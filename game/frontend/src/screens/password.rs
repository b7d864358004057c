//! Asks for the password of a server that has one.

use egui::Ui;
use gloam_client::ClientFrame;
use gloam_protocol::Request;

use super::MenuCommand;
use crate::controls::InputAction;
use crate::screens::theme::{self, Button};

const FIELD_WIDTH: f32 = 340.0;
const ASK_A_FRIEND: &str = "Type its password if it has one, or ask its host for a new invite and \
    paste that on the title screen.";

#[derive(Default)]
pub struct PasswordScreen {
    typed: String,
}

impl PasswordScreen {
    pub fn show(
        &mut self,
        ui: &Ui,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        was_wrong: bool,
    ) -> Option<MenuCommand> {
        let back = theme::centred_panel(ui, "password", 460.0, |ui| {
            let (heading, advice) = if client.is_hosted_by_player() {
                ("This game is private", ASK_A_FRIEND)
            } else {
                ("This server has a password", "Its host can tell you what it is.")
            };
            theme::title(ui, heading);
            if client.is_waiting {
                theme::note(ui, "Waiting for the server to check it…");
            } else if was_wrong {
                theme::problem(ui, format!("That was not it. {advice}"));
            } else {
                theme::note(ui, advice);
            }
            let field = theme::TextField::new("Password", FIELD_WIDTH).secret(true).default(true);
            let submitted = field.show(ui, &mut self.typed).submitted;
            let is_ready = !self.typed.trim().is_empty() && !client.is_waiting;
            let join = Button::primary("Join").default(false).dimmed(!is_ready).width(FIELD_WIDTH);
            if (join.show(ui) || submitted) && is_ready {
                requests.push(Request::Password(std::mem::take(&mut self.typed).trim().to_owned()));
            }
            Button::new("Back to the title").shortcut(InputAction::Back).width(FIELD_WIDTH).show(ui)
        });
        back.then_some(MenuCommand::Disconnect)
    }
}
