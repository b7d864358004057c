//! The pack: the team, the bag and the satchel, which a player works on between fights.

mod lists;
mod remedy;

use egui::Ui;
use gloam_client::{ClientFrame, Run};
use gloam_protocol::Request;
use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{Key, Rules};

use self::lists::{PackChoice, PackLists};
use super::portraits::Portraits;
use super::toast::{ToastKind, Toasts};
use crate::controls::InputAction;
use crate::screens::theme::{self, Button};

const WIDTH: f32 = 880.0;
const BUTTON_WIDTH: f32 = 280.0;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum PackPanel {
    #[default]
    Closed,
    Open,
    /// Asks which monster gets this remedy.
    Treating(Key),
    /// Asks before an action that cannot be undone.
    Confirming {
        question: String,
        verb: &'static str,
        action: Action,
    },
}

impl PackPanel {
    pub fn is_open(&self) -> bool {
        *self != Self::Closed
    }

    /// Shows the pack if it is open, and handles its keys. Call it only outside a fight.
    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        toasts: &mut Toasts,
    ) {
        let inventory = client.round::<Run>().and_then(|run| run.inventory.as_ref());
        let (Some(inventory), Some(rules)) = (inventory, client.rules()) else { return };
        let mut lists = PackLists { portraits, inventory, rules, choice: None };
        let mut wants_remedy = false;
        let stays = match &*self {
            Self::Closed => {
                wants_remedy = theme::pressed(ui, InputAction::Remedy);
                if theme::pressed(ui, InputAction::Pack) {
                    *self = Self::Open;
                }
                Some(true)
            }
            Self::Open => theme::wide_dialog(ui, "Your pack", WIDTH, |ui| {
                wants_remedy = theme::pressed(ui, InputAction::Remedy);
                lists.show(ui);
                let close = Button::new("Back to the cave").shortcut(InputAction::Pack);
                !close.default(true).width(BUTTON_WIDTH).show(ui)
            }),
            Self::Treating(item) => theme::dialog(ui, "Who gets it?", |ui| {
                lists.patients(ui, item);
                !Button::new("Nobody").shortcut(InputAction::Back).width(BUTTON_WIDTH).show(ui)
            }),
            Self::Confirming { question, verb, action } => theme::dialog(ui, "Make room", |ui| {
                ui.label(question);
                let keep = Button::primary("Keep it").shortcut(InputAction::Back);
                let keeps = keep.width(BUTTON_WIDTH).show(ui);
                if Button::dangerous(verb).width(BUTTON_WIDTH).show(ui) {
                    lists.choice = Some(PackChoice::Act(action.clone()));
                }
                !keeps
            }),
        };
        if stays != Some(true) {
            *self = if *self == Self::Open { Self::Closed } else { Self::Open };
        }
        if let Some(choice) = lists.choice {
            *self = Self::after(choice, requests);
        }
        // Until the server has answered, a second press would choose from a bag that is out of date.
        if wants_remedy && !client.is_waiting {
            use_best_remedy(inventory, rules, requests, toasts);
        }
    }

    /// Carries out a choice, and returns what the pack shows next.
    fn after(choice: PackChoice, requests: &mut Vec<Request>) -> Self {
        match choice {
            PackChoice::Act(action) => {
                // A lure or a veil works in the cave, which the player then needs to see.
                let closes = matches!(action, Action::UseItem { patient: None, .. });
                requests.push(Request::in_room(action));
                if closes { Self::Closed } else { Self::Open }
            }
            PackChoice::Treat(item) => Self::Treating(item),
            PackChoice::Confirm { question, verb, action } => {
                Self::Confirming { question, verb, action }
            }
        }
    }
}

fn use_best_remedy(
    inventory: &Inventory,
    rules: Rules,
    requests: &mut Vec<Request>,
    toasts: &mut Toasts,
) {
    match remedy::best(inventory, rules.content) {
        Ok(action) => requests.push(Request::in_room(action)),
        Err(reason) => toasts.say(ToastKind::Problem, reason),
    }
}
