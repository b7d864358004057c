//! The table of bindings, and the dialog that waits for a new button.

use egui::{Ui, Vec2, vec2};
use gloam_engine::{InputState, KeyCode, PadButton, PhysicalButton};

use crate::controls::{Bindings, InputAction, Slot};
use crate::screens::User;
use crate::screens::theme::{self, AMBER, Card, MUTED, PARCHMENT, Pen, body, bold};

const ROW_HEIGHT: f32 = 31.0;

#[derive(Default)]
pub struct Rebinding {
    /// The binding that the next button press will set.
    waiting: Option<(InputAction, Slot)>,
    /// The last button that was tried, if it cannot be bound.
    refused: Option<String>,
    /// What the last binding did to another action.
    side_effect: Option<String>,
}

impl Rebinding {
    /// Waits for the new button. Call it before the other widgets, which must not act on the button
    /// that is being bound.
    pub fn listen(&mut self, ui: &Ui, user: &mut User<'_>) {
        let Some((action, slot)) = self.waiting else { return };
        theme::swallow_keys(ui);
        let kind =
            if slot == Slot::Pad { "a button on the gamepad" } else { "a key or a mouse button" };
        // Esc and Start cancel, except for an action that has one of them by default.
        let cancels = [PhysicalButton::from(KeyCode::Escape), PadButton::Start.into()];
        let cancels = Vec::from_iter(
            cancels.into_iter().filter(|button| !action.usual_buttons().contains(button)),
        );
        let stays = theme::dialog(ui, action.describe(), |ui| {
            ui.label(format!("Press {kind}."));
            match &self.refused {
                Some(label) => {
                    theme::problem(ui, format!("{label} cannot be used here. Try another."))
                }
                None => {
                    let names =
                        Vec::from_iter(cancels.iter().map(|&button| user.input.label(button)));
                    let way_out = if names.is_empty() {
                        "Its own button".to_owned()
                    } else {
                        names.join(" or ")
                    };
                    theme::note(
                        ui,
                        format!("If it is in use, the two swap. {way_out} keeps the old one."),
                    );
                }
            }
        });
        match user.input.pressed().first().copied() {
            None if stays.is_some() => return,
            Some(button) if cancels.contains(&button) => {}
            Some(button) if slot.fits(button) && Bindings::can_bind(action, button) => {
                let bindings = &mut user.settings.bindings;
                let before = *bindings;
                bindings.bind(action, slot, button);
                let losses = before
                    .rivals(action, button)
                    .into_iter()
                    .map(|loser| describe_loss(loser, button, [&before, bindings], user.input));
                let side_effect = losses.reduce(|first, next| format!("{first} {next}"));
                *self = Self { side_effect, ..Self::default() };
                return;
            }
            Some(button) if slot.fits(button) => {
                self.refused = Some(user.input.label(button));
                return;
            }
            _ => {}
        }
        *self = Self::default();
    }

    pub fn side_effect(&self) -> Option<&str> {
        self.side_effect.as_deref()
    }

    pub fn table(&mut self, ui: &mut Ui, user: &User<'_>) {
        ui.spacing_mut().item_spacing = vec2(8.0, 6.0);
        let fifth = theme::column_width(ui, 2 + Slot::ALL.len());
        let size = vec2(fifth, ROW_HEIGHT);
        let name_size = vec2(2.0 * fifth + 8.0, ROW_HEIGHT);
        for (heading, actions) in InputAction::BY_HEADING {
            ui.horizontal(|ui| {
                let (_, rect) = ui.allocate_space(name_size);
                Pen::new(bold(17.0), AMBER).within(name_size.x).write(
                    ui.painter(),
                    rect.left_center(),
                    heading,
                );
                for column in ["Key", "Other key", "Gamepad"] {
                    let (_, rect) = ui.allocate_space(size);
                    Pen::new(body(14.0), MUTED).centred().write(
                        ui.painter(),
                        rect.center(),
                        column,
                    );
                }
            });
            for &action in *actions {
                ui.horizontal(|ui| {
                    let (_, rect) = ui.allocate_space(name_size);
                    let pen = Pen::new(body(17.0), PARCHMENT).within(name_size.x);
                    pen.write(ui.painter(), rect.left_center(), action.describe());
                    for slot in Slot::ALL {
                        self.cell(ui, user, action, slot, size);
                    }
                });
            }
        }
    }

    fn cell(&mut self, ui: &mut Ui, user: &User<'_>, action: InputAction, slot: Slot, size: Vec2) {
        let bound = user.settings.bindings.get(action, slot).map(|button| user.input.label(button));
        let (label, ink) = bound.as_deref().map_or(("none", MUTED), |text| (text, PARCHMENT));
        let card = Card::new(label).default(true).selected(self.waiting == Some((action, slot)));
        let card = card.show(ui, size);
        let pen = Pen::new(bold(15.0), ink).centred().within(size.x - 8.0);
        pen.write(&card.painter, card.rect.center(), label);
        if card.pressed {
            self.waiting = Some((action, slot));
        }
    }
}

/// Tells the player that an action has lost a button, and what it has in its place.
fn describe_loss(
    loser: InputAction,
    lost: PhysicalButton,
    [before, after]: [&Bindings; 2],
    input: &InputState,
) -> String {
    let given = after.of(loser).find(|&button| !before.has(loser, button));
    let given = given.map(|button| format!(", and has {} instead", input.label(button)));
    format!(
        "“{}” no longer has {}{}.",
        loser.describe(),
        input.label(lost),
        given.unwrap_or_default()
    )
}
