//! The two columns of a run's results.

use egui::{Color32, RichText, Sense, Ui, vec2};
use gloam_rules::Tuning;
use gloam_rules::taming::{
    Chain, Content, CosmeticSlot, Growth, Key, Monster, Purse, RunEnd, RunReport,
};

use crate::art::emblem::Emblem;
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::rows::{self, beside_picture, detail_line, emblem_row, name_line};
use crate::screens::theme::{self, AMBER, DANGER, GOOD, MUTED, PARCHMENT, SKY, TEAL, bold};
use crate::screens::{components, monster_text};

const PICTURE_SIDE: f32 = 44.0;
/// A lost monster is grey, and stands still.
const LOST: PortraitStyle =
    PortraitStyle { tint: Color32::from_gray(110), now_s: Some(1.0), ..PortraitStyle::PLAIN };

pub struct ResultLists<'a> {
    pub portraits: &'a mut Portraits,
    pub content: &'a Content,
    pub tuning: &'a Tuning,
    pub report: &'a RunReport,
}

impl ResultLists<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 6.0;
        theme::columns(ui, 2, |ui, column| match (self.report.end, column) {
            (RunEnd::Extracted, 0) => self.carried_out(ui),
            (RunEnd::Extracted, _) => {
                self.achieved(ui);
                self.grown(ui);
            }
            (_, 0) => self.lost(ui),
            _ => self.kept(ui),
        });
    }

    fn carried_out(&mut self, ui: &mut Ui) {
        let report = self.report;
        heading(ui, "Carried out", GOOD);
        self.earnings(ui);
        if report.loot == Purse::default() {
            theme::note(ui, "Extracting pays more the more that you find.");
        }
        self.chains(ui, "Chains banked", &report.chains_banked);
        self.chains(ui, "A free chain waits in camp", report.free_chain.as_slice());
        for monster in &report.caught {
            let is_new = report.achievements.new_species.contains(&monster.species);
            let news = if is_new { "A new species for your bestiary." } else { "" };
            let nature = monster_text::nature(monster, self.content);
            self.monster(ui, monster, [&nature, news], PortraitStyle::PLAIN);
        }
        self.items(ui, &report.items_banked);
    }

    fn achieved(&mut self, ui: &mut Ui) {
        let content = self.content;
        let earned = &self.report.achievements;
        if [&earned.badges, &earned.contracts, &earned.new_cosmetics]
            .iter()
            .all(|list| list.is_empty())
        {
            return;
        }
        heading(ui, "Earned", AMBER);
        for guardian in earned.badges.iter().filter_map(|key| content.guardian_of(key)) {
            let emblem = Emblem::badge(guardian, content, true);
            let name = format!("The badge of {}", guardian.name);
            emblem_row(ui, self.portraits, emblem, &name, "See what it opens in camp.");
        }
        for contract in earned.contracts.iter().filter_map(|key| content.contract_of(key)) {
            let name = format!("Contract: {}", contract.name);
            let paid = format!("Paid {}.", components::reward(&contract.reward, content));
            emblem_row(ui, self.portraits, Emblem::ContractMet, &name, &paid);
        }
        for cosmetic in earned.new_cosmetics.iter().filter_map(|key| content.cosmetic_of(key)) {
            let what = match cosmetic.look.slot() {
                CosmeticSlot::Colour => "colour",
                CosmeticSlot::Hat => "hat",
                CosmeticSlot::Lantern => "lantern",
            };
            let more = format!("A new {what} for your tamer. Put it on in camp.");
            emblem_row(ui, self.portraits, Emblem::Milestone, &cosmetic.name, &more);
        }
    }

    fn grown(&mut self, ui: &mut Ui) {
        heading(ui, "Your whole team came home", TEAL);
        for Growth { monster, old_level } in &self.report.grown {
            let growth = if monster.level > *old_level {
                format!("Grew from level {old_level}.")
            } else {
                "Gained experience.".to_owned()
            };
            let learned = monster_text::moves_learned(monster, *old_level, self.content).join(", ");
            let news = if learned.is_empty() { learned } else { format!("Learned {learned}.") };
            self.monster(ui, monster, [&growth, &news], PortraitStyle::PLAIN);
        }
    }

    fn lost(&mut self, ui: &mut Ui) {
        let report = self.report;
        heading(ui, "Lost in the gloam", DANGER);
        for monster in &report.monsters_lost {
            let history = monster_text::history(monster, self.content, self.tuning);
            self.monster(ui, monster, [&history, ""], LOST);
        }
        let catches = report.catches_lost.iter().map(|monster| monster.name(self.content));
        names(ui, "From your satchel", catches);
        let items = report.items_lost.iter().filter_map(|item| self.content.item_of(item));
        names(ui, "Items and charms", items.map(|kind| kind.name.as_str()));
        self.chains(ui, "Chains found in this run", &report.chains_lost);
    }

    fn kept(&mut self, ui: &mut Ui) {
        let report = self.report;
        heading(ui, "Kept", GOOD);
        self.earnings(ui);
        theme::note(ui, "Your vault, your purse and the chains that you brought are safe.");
        self.chains(ui, "A free chain waits in camp", report.free_chain.as_slice());
        theme::note(ui, "Your new team");
        let drafted = report.from_vault.iter().map(|monster| (monster, "vault"));
        let starters = report.starters.iter().map(|monster| (monster, "starter"));
        ui.horizontal_wrapped(|ui| {
            for (monster, origin) in drafted.chain(starters) {
                let (rect, _) = ui.allocate_exact_size(vec2(98.0, 116.0), Sense::hover());
                ui.painter().rect_filled(rect, 9.0, theme::SLATE);
                components::monster_tile(
                    ui.painter(),
                    self.portraits,
                    self.content,
                    monster,
                    rect,
                    &format!("Lv {}, {origin}", monster.level),
                    Color32::WHITE,
                );
            }
        });
    }

    fn earnings(&self, ui: &mut Ui) {
        let report = self.report;
        let sources = [
            ("Found in the cave", report.loot),
            ("For extracting (more if late)", report.extraction_bonus),
            ("From upgrades", report.upgrade_bonus),
            ("From contracts", report.achievements.contract_pay),
        ];
        for (source, purse) in sources.into_iter().filter(|(_, purse)| *purse != Purse::default()) {
            let right = ui.max_rect().right() - 30.0;
            let label = ui.horizontal(|ui| ui.label(source)).inner;
            components::earnings(ui.painter(), egui::pos2(right, label.rect.center().y), purse);
        }
    }

    /// Shows a monster with a quiet line and a line of news. Either line may be empty.
    fn monster(
        &mut self,
        ui: &mut Ui,
        monster: &Monster,
        [detail, news]: [&str; 2],
        style: PortraitStyle,
    ) {
        let picture = beside_picture(ui, PICTURE_SIDE, |ui| {
            name_line(ui, &monster_text::full_name(monster, self.content), PARCHMENT);
            detail_line(ui, detail, MUTED);
            detail_line(ui, news, SKY);
        });
        rows::portrait(ui.painter(), self.portraits, self.content, monster, picture, style);
    }

    /// Shows each kind of item once, with its count.
    fn items(&mut self, ui: &mut Ui, items: &[Key]) {
        for kind in &self.content.items {
            let mut name = match items.iter().filter(|item| **item == kind.key).count() {
                0 => continue,
                1 => kind.name.clone(),
                count => format!("{} ×{count}", kind.name),
            };
            if self.report.achievements.new_items.contains(&kind.key) {
                name.push_str(", your first");
            }
            let effect = format!("{}.", kind.effect.describe());
            emblem_row(ui, self.portraits, Emblem::item(kind), &name, &effect);
        }
    }

    fn chains(&self, ui: &mut Ui, label: &str, chains: &[Chain]) {
        names(
            ui,
            label,
            chains.iter().map(|chain| self.content.chain_of(&chain.kind).name.as_str()),
        );
    }
}

fn names<'n>(ui: &mut Ui, label: &str, names: impl Iterator<Item = &'n str>) {
    let names = Vec::from_iter(names);
    if !names.is_empty() {
        ui.vertical(|ui| ui.label(format!("{label}: {}", names.join(", "))));
    }
}

fn heading(ui: &mut Ui, text: &str, colour: Color32) {
    ui.label(RichText::new(text).font(bold(22.0)).color(colour));
}
