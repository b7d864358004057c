//! The menu that Escape opens in a round.

use egui::{Ui, vec2};
use gloam_client::{ClientFrame, Raid};
use gloam_protocol::Request;
use gloam_protocol::robots::RoomRequest;

use super::MenuCommand;
use super::modes::{ModeText, describe};
use super::settings::SettingsScreen;
use crate::controls::{InputAction, LocalControls};
use crate::screens::theme::{self, Button, MUTED, Pen, body};

const BUTTON_WIDTH: f32 = 280.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pause {
    #[default]
    Closed,
    Open,
    Confirming,
    /// The player has tried to close the window.
    Quitting,
}

impl Pause {
    pub fn is_open(self) -> bool {
        self != Self::Closed
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        controls: &LocalControls,
        settings: &mut SettingsScreen,
        is_solo: bool,
    ) -> Option<MenuCommand> {
        let mode = describe(client.mode().unwrap_or_default());
        let (question, verb) = if *self == Self::Quitting {
            ("Quit the game?", "Quit")
        } else {
            ("Leave the round?", "Leave")
        };
        let mut leaves = false;
        let next = match *self {
            Self::Closed => theme::pressed(ui, InputAction::Menu).then_some(Self::Open),
            Self::Open => {
                theme::dialog(ui, if is_solo { "Paused" } else { "The round goes on" }, |ui| {
                    if let Some(party) = &client.social().party {
                        theme::note(ui, format!("Your party’s code is {}.", party.code));
                    }
                    let (next, changes_team) =
                        menu(ui, &mode, client.round::<Raid>().is_some(), controls, settings);
                    requests
                        .extend(changes_team.then(|| Request::in_room(RoomRequest::ChangeTeam)));
                    next
                })
            }
            Self::Confirming | Self::Quitting => theme::dialog(ui, question, |ui| {
                ui.label(mode.cost_of_leaving);
                if client.reconnecting.is_some() {
                    ui.label(
                        "But if the server has stopped, the round is void and you lose nothing.",
                    );
                }
                let stay = Button::primary("Keep playing")
                    .shortcut(InputAction::Back)
                    .width(BUTTON_WIDTH)
                    .show(ui);
                leaves = Button::dangerous(verb).width(BUTTON_WIDTH).show(ui);
                if stay || leaves { Self::Closed } else { *self }
            }),
        };
        if std::mem::replace(self, next.unwrap_or_default()) == Self::Quitting && leaves {
            return Some(MenuCommand::Quit);
        }
        if leaves {
            requests.push(Request::LeaveRun);
        }
        // The request cannot get through a link that is down, so the player disconnects instead.
        (leaves && client.reconnecting.is_some()).then_some(MenuCommand::Disconnect)
    }
}

/// Shows the menu. Returns its next state, and whether the player asked to change teams.
fn menu(
    ui: &mut Ui,
    mode: &ModeText,
    has_teams: bool,
    controls: &LocalControls,
    settings: &mut SettingsScreen,
) -> (Pause, bool) {
    ui.spacing_mut().item_spacing.y = 7.0;
    ui.label(mode.goal);
    list_controls(ui, mode, controls);
    theme::rule(ui);
    let resume = Button::primary("Resume").shortcut(InputAction::Back).shortcut(InputAction::Menu);
    let resumes = resume.width(BUTTON_WIDTH).show(ui);
    settings.offer(ui, |button| button.width(BUTTON_WIDTH));
    let changes_team = has_teams && Button::new("Change team").width(BUTTON_WIDTH).show(ui);
    let leaves = Button::dangerous("Leave the round").width(BUTTON_WIDTH).show(ui);
    let next = if leaves {
        Pause::Confirming
    } else if resumes || changes_team {
        Pause::Closed
    } else {
        Pause::Open
    };
    (next, changes_team)
}

/// Lists the mode's controls as they are bound now, on the device in use.
fn list_controls(ui: &mut Ui, mode: &ModeText, controls: &LocalControls) {
    const ROW: f32 = 25.0;
    let movement = controls.movement_label();
    let aim = controls.aim_label();
    let bound = mode.actions.iter().map(|&(action, does)| (controls.label(action), does));
    let all: Vec<_> = [(&*movement, "Move"), (&*aim, "Aim")].into_iter().chain(bound).collect();
    let (_, rect) =
        ui.allocate_space(vec2(ui.available_width(), ROW * all.len().div_ceil(2) as f32));
    let painter = ui.painter();
    for (index, (button, does)) in all.into_iter().enumerate() {
        let column = rect.width() / 2.0 * (index % 2) as f32;
        let seam = rect.min + vec2(column + 104.0, ROW * ((index / 2) as f32 + 0.5));
        theme::key_cap(painter, seam - vec2(theme::cap_width(painter, button), 0.0), button);
        Pen::new(body(15.0), MUTED).within(rect.width() / 2.0 - 113.0).write(
            painter,
            seam + vec2(9.0, 0.0),
            does,
        );
    }
}
