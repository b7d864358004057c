//! The table of bindings, and the dialog that waits for a new button.

use egui::{Ui, vec2};
use gloam_engine::{KeyCode, PadButton, PhysicalButton as Pressable};

use crate::controls::{Bindings, InputAction, Slot};
use crate::screens::User;
use crate::screens::theme::{self, Card, MUTED, PARCHMENT, Pen, body, bold};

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
        let stays = theme::dialog(ui, action.describe(), |ui| {
            ui.label(format!("Press {kind}."));
            match &self.refused {
                Some(label) => {
                    theme::problem(ui, format!("{label} has a job of its own. Try another."))
                }
                None => theme::note(
                    ui,
                    "If it is in use, the two swap. Esc or Start keeps the old one.",
                ),
            }
        });
        let cancels = [Pressable::from(KeyCode::Escape), PadButton::Start.into()];
        match user.input.pressed().first().copied() {
            None if stays.is_some() => return,
            Some(button) if slot.fits(button) && Bindings::can_bind(button) => {
                let bindings = &mut user.settings.bindings;
                let loser = InputAction::ALL.into_iter().find(|&other| {
                    other != action && bindings.of(other).any(|bound| bound == button)
                });
                let given = bindings.get(action, slot).map(|old_button| {
                    format!(", and has {} instead", user.input.label(old_button))
                });
                let side_effect = loser.map(|loser| {
                    format!(
                        "“{}” no longer has {}{}.",
                        loser.describe(),
                        user.input.label(button),
                        given.unwrap_or_default()
                    )
                });
                bindings.bind(action, slot, button);
                *self = Self { side_effect, ..Self::default() };
                return;
            }
            Some(button) if slot.fits(button) && !cancels.contains(&button) => {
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
        let size = vec2(theme::column_width(ui, 1 + Slot::ALL.len()), ROW_HEIGHT);
        ui.horizontal(|ui| {
            for heading in ["", "Key", "Other key", "Gamepad"] {
                let (_, rect) = ui.allocate_space(vec2(size.x, 18.0));
                Pen::new(body(14.0), MUTED).centred().write(ui.painter(), rect.center(), heading);
            }
        });
        for action in InputAction::ALL {
            ui.horizontal(|ui| {
                let (_, rect) = ui.allocate_space(size);
                Pen::new(body(17.0), PARCHMENT).write(
                    ui.painter(),
                    rect.left_center(),
                    action.describe(),
                );
                for slot in Slot::ALL {
                    let bound = user
                        .settings
                        .bindings
                        .get(action, slot)
                        .map(|old_button| user.input.label(old_button));
                    let (label, ink) =
                        bound.as_deref().map_or(("none", MUTED), |text| (text, PARCHMENT));
                    let card = Card::new(label)
                        .default(true)
                        .selected(self.waiting == Some((action, slot)));
                    let card = card.show(ui, size);
                    Pen::new(bold(15.0), ink).centred().write(
                        &card.painter,
                        card.rect.center(),
                        label,
                    );
                    if card.pressed {
                        self.waiting = Some((action, slot));
                    }
                }
            });
        }
    }
}
