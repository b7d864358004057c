//! The shop's shelves, and the items on them.

use egui::Ui;
use gloam_rules::taming::{CampAction, ItemEffect, ItemKind, Purse};

use super::info_card::{InfoCard, card_grid};
use super::{CampCommand, CampView};
use crate::controls::InputAction;
use crate::screens::components::counted;
use crate::screens::theme::{self, Button};

const COLUMNS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    Chains,
    Supplies,
    Charms,
    Crafting,
    Upgrades,
}

impl CampView<'_> {
    pub(super) fn shop(&mut self, ui: &mut Ui) {
        self.shelf_buttons(ui);
        let shelf = self.camp.shelf;
        ui.push_id(shelf as u8, |ui| match shelf {
            Shelf::Chains => self.chains(ui),
            Shelf::Supplies => {
                theme::note(ui, "What works in the cave goes into your bag, while it has room.");
                self.items(ui, |effect| effect.charm().is_none());
            }
            Shelf::Charms => {
                theme::note(ui, "Each monster can hold one charm. Give it from the Bag tab.");
                self.items(ui, |effect| effect.charm().is_some());
            }
            Shelf::Crafting => self.crafting(ui),
            Shelf::Upgrades => self.upgrades(ui),
        });
    }

    /// Whether the player has anything to spend, or has had the chance to earn it.
    pub(super) fn has_use_for_shop(&self) -> bool {
        self.has_played() || self.profile.purse != Purse::default()
    }

    fn shelf_buttons(&mut self, ui: &mut Ui) {
        let is_open_charm = |kind: &ItemKind| {
            kind.effect.charm().is_some() && self.sells_now(kind.gold, kind.badges)
        };
        let mut shelves = vec![(Shelf::Chains, "Chains"), (Shelf::Supplies, "Supplies")];
        if self.rules.content.items.iter().any(is_open_charm) {
            shelves.push((Shelf::Charms, "Charms"));
        }
        shelves.extend([(Shelf::Crafting, "Crafting"), (Shelf::Upgrades, "Upgrades")]);
        let place = shelves.iter().position(|(shelf, _)| *shelf == self.camp.shelf).unwrap_or(0);
        let width = theme::column_width(ui, shelves.len()).min(150.0);
        ui.horizontal(|ui| {
            for (index, &(shelf, name)) in shelves.iter().enumerate() {
                let is_next = index == (place + 1) % shelves.len();
                let button = Button::new(name).shortcut(is_next.then_some(InputAction::NextShelf));
                if button.selected(index == place).width(width).height(30.0).show(ui) {
                    self.camp.shelf = shelf;
                }
            }
        });
    }

    fn sells_now(&self, gold: Option<u32>, badges: u8) -> bool {
        gold.is_some() && self.lock_label(badges).is_none()
    }

    /// What to show in place of a price, if the player has too few badges.
    pub(super) fn lock_label(&self, badges: u8) -> Option<String> {
        let is_locked = badges > self.profile.journal.badge_count(self.rules.content);
        is_locked.then(|| format!("Needs {}", counted(badges, "badge")))
    }

    fn items(&mut self, ui: &mut Ui, is_on_shelf: fn(ItemEffect) -> bool) {
        let items = self.rules.content.items.iter().filter(|kind| is_on_shelf(kind.effect));
        let mut for_sale = Vec::from_iter(items.filter_map(|kind| Some((kind, kind.gold?))));
        for_sale.sort_by_key(|(kind, _)| kind.badges);
        let cards = Vec::from_iter(for_sale.iter().map(|&(kind, gold)| self.ware(kind, gold)));
        theme::scrolling(ui, |ui| {
            if let Some(index) = card_grid(ui, self.portraits, &cards, COLUMNS) {
                let item = for_sale[index].0.key.clone();
                self.command = Some(CampCommand::Act(CampAction::BuyItem { item }));
            }
        });
    }

    fn ware(&self, kind: &ItemKind, gold: u32) -> InfoCard {
        let lock = self.lock_label(kind.badges);
        let is_dimmed = lock.is_some() || gold > self.profile.purse.gold;
        let status = match lock {
            Some(lock) => format!("{lock} · {gold} gold"),
            None => format!("Buy for {gold} gold"),
        };
        let mut card = InfoCard { is_dimmed, ..InfoCard::of_item(kind, status) };
        if kind.effect == ItemEffect::Material {
            card.text = self.material_use(kind);
        }
        let packed = self.profile.bag.iter().filter(|key| **key == kind.key).count() as u32;
        if let owned @ 1.. = self.profile.stash.count(&kind.key).saturating_add(packed) {
            card.name += &format!(" ×{owned}");
        }
        card
    }
}
