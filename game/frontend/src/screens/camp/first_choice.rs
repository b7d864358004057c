//! A new player's choice of a first monster, which stands in place of the camp's tabs.

use egui::{Ui, Vec2, vec2};
use gloam_protocol::Mode;
use gloam_rules::taming::{CampAction, Key, Species};

use super::dialogs::BUTTON_WIDTH;
use super::{CampView, Dialog, column_width};
use crate::controls::InputAction;
use crate::screens::portraits::PortraitStyle;
use crate::screens::theme::{self, Button, Card, MUTED, PARCHMENT, Pen, body, display};
use crate::screens::{components, effects};

impl CampView<'_> {
    pub(super) fn is_choosing_first(&self) -> bool {
        self.profile.journal.may_choose_first && self.modes.contains(&Mode::Extraction)
    }

    pub(super) fn first_choice(&mut self, ui: &mut Ui) {
        let choices = Vec::from_iter(self.rules.content.first_choices());
        theme::scrolling(ui, |ui| {
            ui.vertical_centered(|ui| theme::title(ui, "Choose your first monster"));
            let height = if theme::is_compact(ui) { 190.0 } else { ui.available_height() - 8.0 };
            let size = vec2(column_width(ui, choices.len()), height);
            ui.horizontal(|ui| {
                for (species, shortcut) in choices.into_iter().zip(InputAction::CHOICES) {
                    if self.candidate(ui, species, shortcut, size) {
                        let species = species.key.clone();
                        self.open(ui, Dialog::NameFirst { species, typed: String::new() });
                    }
                }
            });
        });
    }

    fn candidate(
        &mut self,
        ui: &mut Ui,
        species: &Species,
        shortcut: InputAction,
        size: Vec2,
    ) -> bool {
        let colour = theme::element_colour(species.element);
        let card = Card::new(&species.name).shortcut(shortcut).tinted(colour).default(true);
        let card = card.show(ui, size);
        let painter = &card.painter;
        let has_lore = !theme::is_compact(ui);
        let text_top = card.rect.bottom() - if has_lore { 130.0 } else { 66.0 };
        let stage = card.rect.shrink(10.0).with_max_y(text_top - 8.0);
        let picture = effects::pedestal(painter, stage, colour);
        // The monster that has the focus hops, as if it hoped to be chosen.
        let now_s = ui.input(|input| input.time) as f32;
        let hop = if card.has_focus { (now_s * 5.0).sin().max(0.0) * 0.05 } else { 0.0 };
        let picture = picture.translate(vec2(0.0, -hop * picture.height()));
        self.portraits.living(painter, species, picture, PortraitStyle::PLAIN);

        let line = |down: f32| egui::pos2(card.rect.center().x, text_top + down);
        let room = size.x - 20.0;
        let name = Pen::new(display(26.0), PARCHMENT).centred().within(room);
        name.write(painter, line(16.0), &species.name);
        let element = species.element;
        let kind = match components::strong_against(element, self.rules) {
            Some(foes) => format!("{}, strong against {foes}", element.name()),
            None => element.name().to_owned(),
        };
        Pen::new(body(16.0), colour).centred().within(room).write(painter, line(46.0), kind);
        if has_lore {
            let lore = theme::centred_lines(&species.lore, body(14.0), MUTED, room - 10.0);
            painter.galley(line(64.0), painter.layout_job(lore), MUTED);
        }
        card.pressed
    }

    /// Asks for the first monster's name, and returns whether the player went back.
    pub(super) fn name_first(&mut self, ui: &mut Ui, species: &Key, typed: &mut String) -> bool {
        let chosen = self.rules.content.species_of(species);
        if !theme::is_compact(ui) {
            let (_, stage) = ui.allocate_space(vec2(BUTTON_WIDTH, 170.0));
            let colour = theme::element_colour(chosen.element);
            let picture = effects::pedestal(ui.painter(), stage, colour);
            self.portraits.living(ui.painter(), chosen, picture, PortraitStyle::PLAIN);
        }
        self.name_field(ui, typed, &format!("Take {}", chosen.name), |name| {
            CampAction::ChooseFirst { species: species.clone(), name }
        });
        Button::new("Choose another").shortcut(InputAction::Back).width(BUTTON_WIDTH).show(ui)
    }
}
