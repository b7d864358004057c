//! The menu that Escape opens in a round.

use egui::{Key, Ui};
use gloam_client::Client;
use gloam_protocol::Mode;

use crate::theme::{self, Button};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pause {
    #[default]
    Closed,
    Open,
    Confirming,
}

impl Pause {
    pub fn is_open(self) -> bool {
        self != Self::Closed
    }

    pub fn show(&mut self, ui: &Ui, client: &mut Client) {
        let mode = if client.raid().is_some() { Mode::Robots } else { Mode::Extraction };
        let mode = super::camp::describe(mode);
        let next = match *self {
            Self::Closed => theme::pressed(ui, Key::Escape).then_some(Self::Open),
            Self::Open => theme::dialog(ui, "The round goes on", |ui| {
                ui.label(mode.goal);
                theme::note(ui, mode.controls);
                let resume = Button::primary("Resume").key(Key::Escape).width(280.0).show(ui);
                match Button::dangerous("Leave the round").width(280.0).show(ui) {
                    true => Self::Confirming,
                    false if resume => Self::Closed,
                    false => Self::Open,
                }
            }),
            Self::Confirming => theme::dialog(ui, "Leave the round?", |ui| {
                ui.label(mode.cost_of_leaving);
                let stay = Button::primary("Keep playing").key(Key::Escape).width(280.0).show(ui);
                let leave = Button::dangerous("Leave").width(280.0).show(ui);
                if leave {
                    client.leave_run();
                }
                if stay || leave { Self::Closed } else { Self::Confirming }
            }),
        };
        *self = next.unwrap_or_default();
    }
}
