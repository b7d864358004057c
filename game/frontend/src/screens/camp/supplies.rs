//! The bag that goes into the cave, and the stash that stays in camp.

use egui::Ui;
use gloam_rules::taming::{CampAction, ItemEffect, ItemKind};

use super::friends::heading;
use super::info_card::{InfoCard, card_grid};
use super::{CampCommand, CampView, Dialog};
use crate::screens::components::{self, counted};
use crate::screens::theme;

const COLUMNS: usize = 4;

impl<'a> CampView<'a> {
    pub(super) fn supplies(&mut self, ui: &mut Ui) {
        theme::scrolling(ui, |ui| {
            self.bag(ui);
            self.stash(ui);
        });
    }

    fn bag(&mut self, ui: &mut Ui) {
        let bag = &self.profile.bag;
        let slots = self.rules.tuning.growth.bag_slots;
        heading(ui, &format!("Your bag · {} of {slots}", bag.len()));
        theme::note(ui, format!("Leave room for what you find. {}", self.stakes()));
        let cards = Vec::from_iter(bag.iter().map(|key| self.item_card(key, "Unpack".to_owned())));
        if let Some(index) = card_grid(ui, self.portraits, &cards, COLUMNS) {
            self.command = Some(CampCommand::Act(CampAction::Unpack { item: bag[index].clone() }));
        }
    }

    /// A sentence that lists what a defeat would take.
    pub(super) fn stakes(&self) -> String {
        let charms = self.profile.team.iter().filter(|monster| monster.charm.is_some()).count();
        let items = self.profile.bag.len();
        let mut lost = vec!["your team".to_owned()];
        lost.extend((charms > 0).then(|| counted(charms as u32, "charm")));
        lost.extend((items > 0).then(|| format!("{} in your bag", counted(items as u32, "item"))));
        format!("A defeat takes {}.", components::listed(&lost))
    }

    fn stash(&mut self, ui: &mut Ui) {
        heading(ui, "Your stash");
        let kinds = Vec::from_iter(self.stashed());
        let note = match kinds.len() {
            0 => "It is empty. Chests, contracts and the shop have more.",
            _ => "It stays in camp, where no defeat reaches it.",
        };
        theme::note(ui, note);
        let cards = Vec::from_iter(kinds.iter().map(|kind| self.stash_card(kind)));
        let Some(index) = card_grid(ui, self.portraits, &cards, COLUMNS) else { return };
        let item = kinds[index].key.clone();
        if kinds[index].effect.works_in_cave() {
            self.command = Some(CampCommand::Act(CampAction::Pack { item }));
        } else {
            self.open(ui, Dialog::Holder(item));
        }
    }

    /// The kinds of item that the stash holds, in the order of the content.
    pub(super) fn stashed(&self) -> impl Iterator<Item = &'a ItemKind> + use<'a> {
        let stash = &self.profile.stash;
        self.rules.content.items.iter().filter(move |kind| stash.count(&kind.key) > 0)
    }

    fn stash_card(&self, kind: &ItemKind) -> InfoCard {
        let count = self.profile.stash.count(&kind.key);
        let card = |verb: &str| InfoCard::of_item(kind, format!("{verb} · you have {count}"));
        match kind.effect {
            ItemEffect::Charm(_) => card("Give it"),
            ItemEffect::Material => {
                InfoCard { text: self.material_use(kind), ..card("Material") }.only_shown()
            }
            _ => card("Pack"),
        }
    }

    /// Names the species that a material evolves, as far as the player has met them.
    pub(super) fn material_use(&self, kind: &ItemKind) -> String {
        let content = self.rules.content;
        let evolutions = content.species.iter().filter_map(|form| form.evolves_from.as_ref());
        let users = evolutions.filter(|needs| needs.material.as_ref() == Some(&kind.key));
        let met = users.filter(|needs| self.profile.bestiary.contains_key(&needs.species));
        let names =
            Vec::from_iter(met.map(|needs| content.species_of(&needs.species).name.clone()));
        match names.len() {
            0 => format!("{}.", kind.effect.describe()),
            _ => format!("Lets {} evolve.", components::listed(&names)),
        }
    }
}
