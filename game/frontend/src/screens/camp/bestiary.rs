//! The record of species seen and caught.

use egui::{Color32, Rect, Ui, Vec2, vec2};
use gloam_rules::Tuning;
use gloam_rules::taming::{Familiarity, Species, SpeciesId};

use super::{CampView, PagePart, details, list_and_pane, scrolling};
use crate::screens::theme::{self, Card, GOOD, MUTED, PARCHMENT, Pen, body, bold};

const COLUMNS: usize = 6;

impl CampView<'_> {
    pub(super) fn bestiary(&mut self, ui: &mut Ui) {
        let content = self.rules.content;
        let mut met: Vec<_> = content.all_species().collect();
        met.sort_by_key(|(_, species)| self.familiarity(species).is_none());
        // The host may have removed a pack since the species was selected.
        let chosen = self.camp.species.filter(|&id| content.get_species(id).is_some());
        let Some(chosen) = chosen.or(met.first().map(|(id, _)| *id)) else { return };

        let count = |least| {
            met.iter().filter(|(_, species)| self.familiarity(species) >= Some(least)).count()
        };
        let seen = count(Familiarity::Seen);
        let caught = count(Familiarity::Caught);
        let tally = format!("Of {} species you have met {seen} and caught {caught}.", met.len());
        list_and_pane(ui, |ui, part| match part {
            PagePart::List => {
                theme::note(ui, &tally);
                scrolling(ui, |ui| self.species_cards(ui, &met, chosen));
            }
            PagePart::Pane => {
                theme::scrolling_text(ui, |ui| self.species_details(ui, &content[chosen]))
            }
        });
    }

    fn species_cards(&mut self, ui: &mut Ui, all: &[(SpeciesId, &Species)], chosen: SpeciesId) {
        let size = vec2(theme::cell_width(ui, COLUMNS, 96.0), 132.0);
        ui.horizontal_wrapped(|ui| {
            for &(id, species) in all {
                if self.species_card(ui, species, size, id == chosen) {
                    self.camp.species = Some(id);
                }
            }
        });
    }

    fn familiarity(&self, species: &Species) -> Option<Familiarity> {
        self.profile.bestiary.get(&species.key).copied()
    }

    fn species_card(&mut self, ui: &mut Ui, species: &Species, size: Vec2, selected: bool) -> bool {
        let (name, tint, caption, colour) = match self.familiarity(species) {
            None => ("?", Color32::from_black_alpha(210), "Not met", MUTED),
            Some(Familiarity::Seen) => {
                (species.name.as_str(), Color32::from_gray(190), "Met", MUTED)
            }
            Some(Familiarity::Caught) => (species.name.as_str(), Color32::WHITE, "Caught", GOOD),
        };
        let card = Card::new(name).selected(selected).show(ui, size);
        if ui.is_rect_visible(card.rect) {
            let painter = &card.painter;
            let bottom = card.rect.center_bottom();
            let picture =
                Rect::from_center_size(card.rect.center_top() + vec2(0.0, 46.0), Vec2::splat(92.0));
            self.portraits.still(painter, species, picture, tint);
            Pen::new(bold(14.0), PARCHMENT).centred().within(size.x - 8.0).write(
                painter,
                bottom - vec2(0.0, 32.0),
                name,
            );
            Pen::new(body(13.0), colour).centred().write(
                painter,
                bottom - vec2(0.0, 15.0),
                caption,
            );
        }
        card.pressed
    }

    fn species_details(&mut self, ui: &mut Ui, species: &Species) {
        let familiarity = self.familiarity(species);
        match familiarity {
            None => theme::title(ui, "Not met yet"),
            Some(_) => {
                self.species_header(ui, species, &species.name);
                details::lore(ui, species);
            }
        }
        ui.label(homes(species, self.tuning));
        if familiarity == Some(Familiarity::Caught) {
            theme::note(ui, "At level 1:");
            details::stats(ui, species.stats.at(1));
            self.moves(ui, species);
        } else {
            theme::note(ui, "Catch one to learn its stats and moves.");
        }
    }
}

fn homes(species: &Species, tuning: &Tuning) -> String {
    let names: Vec<&str> =
        species.biomes.iter().map(|&biome| tuning.biomes[biome].name.as_str()).collect();
    format!("Lives in: {}", names.join(", "))
}
