//! The Healer, and the shop's shelves of chains, crafting and upgrades.

use std::collections::BTreeMap;

use egui::{Align, Layout, Rect, Sense, Ui, vec2};
use gloam_rules::taming::{CampAction, Chain, ChainKind, Upgrade};
use gloam_rules::units::in_metres;

use super::monsters::standing_height;
use super::{CampCommand, CampView, column_width, scrolling};
use crate::art::palette::chain_rgb;
use crate::controls::InputAction;
use crate::screens::components::{self, counted};
use crate::screens::theme::{self, AMBER, Button, MUTED, PARCHMENT, Pen, SLATE, body, bold, icons};

const SHOP_COLUMNS: usize = 5;

impl CampView<'_> {
    pub(super) fn healer(&mut self, ui: &mut Ui) {
        let hurt = self.profile.monsters().filter(|monster| monster.wounds > 0).count() as u32;
        theme::note(ui, "The Healer asks for nothing, and tends the vault as well as the team.");
        let size = vec2(column_width(ui, self.profile.team.len()), standing_height(ui, 56.0));
        ui.horizontal(|ui| {
            for monster in &self.profile.team {
                let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                self.standing_monster(ui.painter(), rect, monster);
            }
        });
        ui.vertical_centered(|ui| {
            let label = if hurt == 0 {
                "Everyone is well".to_owned()
            } else {
                format!("Heal {}", counted(hurt, "monster"))
            };
            if Button::new(&label)
                .shortcut(InputAction::Heal)
                .dimmed(hurt == 0)
                .width(300.0)
                .show(ui)
                && hurt > 0
            {
                self.command = Some(CampCommand::Act(CampAction::Heal));
            }
        });
    }

    pub(super) fn chains(&mut self, ui: &mut Ui) {
        theme::note(
            ui,
            "A throw starts a fight in your favour. A catch spends a charge, and a chain with none left is gone.",
        );
        let for_sale = Vec::from_iter(
            self.rules.content.chains.iter().filter_map(|kind| Some((kind, kind.gold?))),
        );
        scrolling(ui, |ui| {
            let size = vec2(theme::cell_width(ui, SHOP_COLUMNS, 165.0), 330.0);
            ui.horizontal_wrapped(|ui| {
                for (kind, price) in for_sale {
                    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                    let owned =
                        self.profile.chains.iter().filter(|chain| chain.kind == kind.key).count();
                    display_chain(ui.painter(), rect, kind, owned);
                    // The price stands above the facts, so that a low window shows it unscrolled.
                    let place = rect.shrink(12.0).with_min_y(rect.top() + 152.0);
                    let mut place =
                        theme::region(ui, kind.key.as_str(), place, Layout::top_down(Align::Min));
                    let label =
                        self.lock_label(kind.badges).unwrap_or(format!("Buy for {price} gold"));
                    let buy = CampAction::Buy { kind: kind.key.clone() };
                    self.offer(&mut place, Button::new(&label).width(size.x - 24.0), buy);
                }
            });
        });
    }

    pub(super) fn crafting(&mut self, ui: &mut Ui) {
        theme::note(ui, "Essence lifts one of your chains to the next tier, fully charged.");
        let mut alike: BTreeMap<_, (&Chain, usize)> = BTreeMap::new();
        for chain in &self.profile.chains {
            let tier = self.rules.content.chain_of(&chain.kind).tier;
            alike.entry((tier, &chain.kind, chain.charges)).or_insert((chain, 0)).1 += 1;
        }
        scrolling(ui, |ui| {
            for (chain, count) in alike.into_values() {
                self.chain_row(ui, chain, count);
            }
        });
    }

    fn chain_row(&mut self, ui: &mut Ui, chain: &Chain, count: usize) {
        let kind = self.rules.content.chain_of(&chain.kind);
        let crafting = chain.crafting(self.rules);
        let aside = format!("You have {count}, with {} left", counted(chain.charges, "charge"));
        let text = match crafting {
            Some((lifted, _)) => {
                format!("As {}: {}", lifted.name, abilities(lifted).to_lowercase())
            }
            None => kind.description.clone(),
        };
        let mut buttons = row(ui, &kind.name, &aside, &text, |icon| icon.chain(kind));
        let question = format!("One {} is thrown away, and you get nothing for it.", kind.name);
        let discard = CampAction::Discard { chain: chain.id };
        self.offer_to_confirm(
            &mut buttons,
            Button::dangerous("Discard"),
            "Discard",
            question,
            discard,
        );
        if let Some((lifted, price)) = crafting {
            let label =
                self.lock_label(lifted.badges).unwrap_or(format!("Lift for {price} essence"));
            self.offer(
                &mut buttons,
                Button::new(&label).width(190.0),
                CampAction::Craft { chain: chain.id },
            );
        }
    }

    pub(super) fn upgrades(&mut self, ui: &mut Ui) {
        let camp = &self.rules.tuning.camp;
        theme::note(ui, "Upgrades last for good. No defeat takes them away.");
        scrolling(ui, |ui| {
            for upgrade in Upgrade::ALL {
                let level = self.profile.upgrades.level(upgrade);
                let price = camp.upgrade_price_gold(level);
                let now = (level > 0).then(|| format!("Now: {}.", upgrade.effect(level, camp)));
                let next = price.map(|_| format!("Next: {}.", upgrade.effect(level + 1, camp)));
                let text = [now, next].into_iter().flatten().collect::<Vec<_>>().join("   ");
                let aside = format!("Level {level} of {}", camp.upgrade_levels);
                let mut buttons = row(ui, upgrade.name(), &aside, &text, |icon| match upgrade {
                    Upgrade::Gold => icon.gold(),
                    Upgrade::Essence => icon.essence(),
                    Upgrade::Sense => icon.lantern(),
                });
                let label = price
                    .map_or("Complete".to_owned(), |price| format!("Improve for {price} gold"));
                self.offer(
                    &mut buttons,
                    Button::new(&label).width(210.0),
                    CampAction::Improve { upgrade },
                );
            }
        });
    }
}

fn abilities(kind: &ChainKind) -> String {
    let charges = counted(kind.charges, "charge");
    let throws = counted(kind.throws, "throw");
    let factor = f32::from(kind.catch_pct) / 100.0;
    let rarity = format!("up to rarity {}", kind.max_rarity);
    let reach_m = in_metres(kind.range_px.into());
    format!("Catch chance ×{factor}, {rarity}, {charges}, {throws}, flies {reach_m} m.")
}

fn display_chain(painter: &egui::Painter, rect: Rect, kind: &ChainKind, owned: usize) {
    let [_, red, green, blue] = chain_rgb(kind).to_be_bytes();
    let colour = egui::Color32::from_rgb(red, green, blue);
    let top = rect.center_top();
    painter.rect_filled(rect, 10.0, SLATE.gamma_multiply(0.6));
    components::glow(painter, top + vec2(0.0, 58.0), vec2(84.0, 54.0), colour.gamma_multiply(0.3));
    icons::at(painter, top + vec2(0.0, 58.0), 34.0).chain(kind);
    Pen::new(bold(19.0), colour).centred().within(rect.width() - 12.0).write(
        painter,
        top + vec2(0.0, 116.0),
        &kind.name,
    );
    let owned = if owned > 0 { format!("You have {owned}") } else { String::new() };
    Pen::new(body(14.0), AMBER).centred().write(painter, top + vec2(0.0, 138.0), owned);
    let facts = [
        ("Catch chance", format!("×{}", f32::from(kind.catch_pct) / 100.0)),
        ("Highest rarity", kind.max_rarity.to_string()),
        ("Catches", kind.charges.to_string()),
        ("Throws a run", kind.throws.to_string()),
        ("Flies", format!("{} m", in_metres(kind.range_px.into()))),
    ];
    for (line, (name, value)) in (0u8..).zip(facts) {
        let down = vec2(0.0, 216.0 + 22.0 * f32::from(line));
        Pen::new(body(14.0), MUTED).write(painter, rect.left_top() + down + vec2(16.0, 0.0), name);
        Pen::new(bold(15.0), PARCHMENT).leftward().write(
            painter,
            rect.right_top() + down - vec2(16.0, 0.0),
            value,
        );
    }
}

/// Draws one row of a list of goods, and returns the area for its buttons, which fill it from the
/// right.
fn row(ui: &mut Ui, name: &str, aside: &str, text: &str, icon: impl FnOnce(icons::Icon)) -> Ui {
    const BUTTONS_WIDTH: f32 = 310.0;
    // In a compact window the text goes under the buttons.
    let is_compact = theme::is_compact(ui);
    let (_, rect) =
        ui.allocate_space(vec2(ui.available_width(), if is_compact { 96.0 } else { 68.0 }));
    let top = rect.with_max_y(rect.top() + 68.0);
    let painter = ui.painter();
    let left = top.left_center();
    painter.rect_filled(rect, 10.0, SLATE.gamma_multiply(0.6));
    icon(icons::at(painter, left + vec2(38.0, 0.0), 20.0));
    let room = rect.width() - 76.0 - BUTTONS_WIDTH - 10.0;
    let name =
        Pen::new(bold(19.0), PARCHMENT).within(room).write(painter, left + vec2(76.0, -12.0), name);
    let [aside_pen, text_pen] = [AMBER, MUTED].map(|colour| Pen::new(body(14.0), colour));
    let second_line = left + vec2(76.0, 14.0);
    if is_compact {
        aside_pen.within(room).write(painter, second_line, aside);
        text_pen.within(rect.width() - 28.0).write(painter, left + vec2(14.0, 42.0), text);
    } else {
        aside_pen.write(painter, name.right_center() + vec2(14.0, 1.0), aside);
        text_pen.within(room).write(painter, second_line, text);
    }
    let buttons: Rect = top.shrink(14.0);
    ui.new_child(
        egui::UiBuilder::new().max_rect(buttons).layout(Layout::right_to_left(Align::Center)),
    )
}
