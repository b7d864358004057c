//! The record of species seen and caught, with their lines and the rewards for owning them.

use egui::{Color32, Rect, Ui, Vec2, vec2};
use gloam_rules::Tuning;
use gloam_rules::taming::{CampAction, Familiarity, Species, SpeciesId};

use super::info_card::SILHOUETTE;
use super::raising::requirements;
use super::{CampView, PagePart, details, list_and_pane, scrolling};
use crate::art::emblem::Emblem;
use crate::controls::InputAction;
use crate::screens::components;
use crate::screens::theme::{self, Button, Card, GOOD, MUTED, PARCHMENT, Pen, body, bold};

const COLUMNS: usize = 6;

impl CampView<'_> {
    pub(super) fn bestiary(&mut self, ui: &mut Ui) {
        let content = self.rules.content;
        let mut met = Vec::from_iter(content.all_species().filter(|(_, kind)| kind.can_be_owned()));
        // A line stays together, in the place of its first form.
        met.sort_by_cached_key(|&(_, species)| {
            let first = content.forms_of(&species.key).last().unwrap_or(species);
            let step = content.forms_of(&species.key).count();
            (self.familiarity(first).is_none(), content.species_id(&first.key), step)
        });
        // The host may have removed a pack since the species was selected.
        let chosen = self.camp.species.filter(|&id| content.get_species(id).is_some());
        let Some(chosen) = chosen.or(met.first().map(|(id, _)| *id)) else { return };

        let count = |least| {
            met.iter().filter(|(_, species)| self.familiarity(species) >= Some(least)).count()
        };
        let seen = count(Familiarity::Seen);
        let caught = count(Familiarity::Caught);
        let tally = format!("Of {} species you have met {seen} and owned {caught}.", met.len());
        list_and_pane(ui, |ui, part| match part {
            PagePart::List => {
                theme::note(ui, &tally);
                self.milestone(ui);
                scrolling(ui, |ui| self.species_cards(ui, &met, chosen));
            }
            PagePart::Pane => {
                theme::scrolling_text(ui, |ui| self.species_details(ui, &content[chosen]))
            }
        });
    }

    /// Offers the reward that is due, or else says what the next one takes.
    fn milestone(&mut self, ui: &mut Ui) {
        let content = self.rules.content;
        if let Some(due) = self.profile.unclaimed_milestones(content).next() {
            let reward = components::reward(&due.reward, content);
            let label = format!("Claim {reward}, for {} species", due.species);
            let claim = CampAction::ClaimMilestone { milestone: due.key.clone() };
            ui.horizontal(|ui| {
                self.portraits.emblem_widget(ui, Emblem::Milestone, 40.0);
                let button = Button::primary(&label).default(false).shortcut(InputAction::Claim);
                self.offer(ui, button.width(ui.available_width()), claim);
            });
            return;
        }
        let owned = self.profile.species_owned();
        let ahead = content.milestones.iter().filter(|next| usize::from(next.species) > owned);
        if let Some(next) = ahead.min_by_key(|next| next.species) {
            let reward = components::reward(&next.reward, content);
            theme::note(ui, format!("Own {} species to earn {reward}.", next.species));
        }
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
            None => ("?", SILHOUETTE, "Not met", MUTED),
            Some(Familiarity::Seen) => {
                (species.name.as_str(), Color32::from_gray(190), "Met", MUTED)
            }
            Some(Familiarity::Caught) => (species.name.as_str(), Color32::WHITE, "Owned", GOOD),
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
                self.species_header(ui, species, &species.name, false);
                details::lore(ui, species);
            }
        }
        if species.is_wild() {
            ui.label(homes(species, self.tuning));
        }
        self.line(ui, species);
        if familiarity == Some(Familiarity::Caught) {
            theme::note(ui, "At level 1:");
            details::stats(ui, species.stats.at(1), None);
            ui.spacing_mut().item_spacing.y = 1.0;
            self.moves(ui, &species.moves, species.innate);
        } else {
            theme::note(ui, "Own one to learn its stats and moves.");
        }
    }

    /// Says what a species evolves from, and what it evolves into once the player has met it.
    fn line(&self, ui: &mut Ui, species: &Species) {
        let content = self.rules.content;
        let name = |form: &Species| match self.familiarity(form) {
            Some(_) => form.name.clone(),
            None => "an unknown form".to_owned(),
        };
        if let Some(needs) = &species.evolves_from {
            let earlier = name(content.species_of(&needs.species));
            ui.label(format!(
                "Evolves from {earlier}. That takes {}.",
                requirements(needs, content)
            ));
        }
        if self.familiarity(species).is_some() {
            for (form, needs) in content.evolutions_of(&species.key) {
                let needs = requirements(needs, content);
                ui.label(format!("Evolves into {}. That takes {needs}.", name(form)));
            }
        }
    }
}

fn homes(species: &Species, tuning: &Tuning) -> String {
    let names: Vec<&str> =
        species.biomes.iter().map(|&biome| tuning.biomes[biome].name.as_str()).collect();
    format!("Lives in: {}", names.join(", "))
}
