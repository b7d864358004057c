//! The camp's tabs. Each shows only once there is something to do in it.

use egui::Ui;
use gloam_client::ClientFrame;
use gloam_rules::taming::Shelter;

use super::{CampView, records};
use crate::screens::theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    #[default]
    Team,
    Vault,
    Healer,
    Shop,
    Bag,
    Goals,
    Bestiary,
    Records,
    Wardrobe,
}

const TABS: [(Tab, &str); 9] = [
    (Tab::Team, "Team"),
    (Tab::Vault, "Vault"),
    (Tab::Healer, "Healer"),
    (Tab::Shop, "Shop"),
    (Tab::Bag, "Bag"),
    (Tab::Goals, "Goals"),
    (Tab::Bestiary, "Bestiary"),
    (Tab::Records, "Records"),
    (Tab::Wardrobe, "Wardrobe"),
];

impl CampView<'_> {
    pub(super) fn tabs(&mut self, ui: &mut Ui, client: &ClientFrame) {
        let mut tabs = Vec::from_iter(TABS.into_iter().filter(|(tab, _)| self.is_useful(*tab)));
        if self.profile.unclaimed_milestones(self.rules.content).next().is_some()
            && let Some((_, name)) = tabs.iter_mut().find(|(tab, _)| *tab == Tab::Bestiary)
        {
            *name = "Bestiary •";
        }
        let mut tab = if self.is_useful(self.camp.tab) { self.camp.tab } else { Tab::default() };
        theme::tabbed_page(ui, &mut tab, &tabs, |ui, tab| self.page(ui, tab, client));
        self.camp.tab = tab;
    }

    fn is_useful(&self, tab: Tab) -> bool {
        let profile = self.profile;
        match tab {
            Tab::Vault => self.has_played() || !profile.vault.is_empty(),
            Tab::Healer => self.has_played() || profile.monsters().any(|own| own.wounds > 0),
            Tab::Shop => self.has_use_for_shop(),
            Tab::Bag => !profile.stash.0.is_empty() || !profile.bag.is_empty(),
            Tab::Goals => self.has_played(),
            Tab::Team | Tab::Bestiary | Tab::Records | Tab::Wardrobe => true,
        }
    }

    fn page(&mut self, ui: &mut Ui, tab: Tab, client: &ClientFrame) {
        match tab {
            Tab::Team => self.shelter(ui, Shelter::Team),
            Tab::Vault => self.shelter(ui, Shelter::Vault),
            Tab::Healer => self.healer(ui),
            Tab::Shop => self.shop(ui),
            Tab::Bag => self.supplies(ui),
            Tab::Goals => self.goals(ui),
            Tab::Bestiary => self.bestiary(ui),
            Tab::Records => records::show(ui, client.social().records.as_deref()),
            Tab::Wardrobe => self.wardrobe(ui),
        }
    }
}
