//! The vault's cards, and the controls that filter, sort, select and drag them.

use egui::{Color32, Id, LayerId, Order as Layer, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use gloam_rules::taming::{CampAction, Monster, MonsterId, Shelter, VaultOrder};

use super::{CampCommand, CampView, scrolling};
use crate::art::creature::MonsterLook;
use crate::controls::InputAction;
use crate::screens::components;
use crate::screens::theme::{self, AMBER, Button, Card, DANGER, INK, ShownCard, TEAL, TextField};

const COLUMNS: usize = 6;
const ORDERS: [(VaultOrder, &str); 4] = [
    (VaultOrder::Level, "Level"),
    (VaultOrder::Rarity, "Rarity"),
    (VaultOrder::Element, "Element"),
    (VaultOrder::Name, "Name"),
];

#[derive(Default)]
pub struct VaultPage {
    filter: String,
    /// The monsters that are selected to be released together.
    pub picked: Vec<MonsterId>,
    dragged: Option<MonsterId>,
}

impl CampView<'_> {
    pub(super) fn vault_cards(&mut self, ui: &mut Ui) {
        let vault = &self.profile.vault;
        let content = self.rules.content;
        let room = self.rules.tuning.camp.vault_size;
        let count = vault.len();
        theme::note(
            ui,
            format!(
                "{count} of {room}. They are safe here. Those without a lock refill a lost team, in this order."
            ),
        );
        self.camp
            .vault
            .picked
            .retain(|id| vault.iter().any(|monster| monster.id == *id && !monster.is_locked));
        ui.horizontal_wrapped(|ui| self.vault_tools(ui));
        let wanted = self.camp.vault.filter.trim().to_lowercase();
        let is_wanted = |monster: &Monster| {
            let species = content.species_of(&monster.species);
            let words = [monster.name(content), &species.name, species.element.name()];
            words.iter().any(|word| word.to_lowercase().contains(&wanted))
        };
        scrolling(ui, |ui| {
            let size = vec2(theme::cell_width(ui, COLUMNS, 96.0), 132.0);
            ui.horizontal_wrapped(|ui| {
                for (place, monster) in (0..).zip(vault).filter(|(_, monster)| is_wanted(monster)) {
                    let mut card = Card::new(monster.name(content))
                        .selected(self.camp.monster == Some(monster.id));
                    let is_picked = self.camp.vault.picked.contains(&monster.id);
                    if is_picked {
                        card = card.fill(DANGER.lerp_to_gamma(INK, 0.6));
                    }
                    let card = card.show(ui, size);
                    if ui.is_rect_visible(card.rect) {
                        let hurt = if monster.wounds > 0 { ", hurt" } else { "" };
                        let caption = format!("Level {}{hurt}", monster.level);
                        let painter = &card.painter;
                        let rect = card.rect;
                        components::monster_tile(
                            painter,
                            self.portraits,
                            content,
                            monster,
                            rect,
                            &caption,
                            Color32::WHITE,
                        );
                        // The tag keeps clear of a lock or a tick.
                        let down = if monster.is_locked || is_picked { 80.0 } else { 14.0 };
                        self.news_tag(painter, rect.center_top() + vec2(0.0, down), monster);
                    }
                    if is_picked {
                        tick(&card.painter, card.rect.left_top() + vec2(16.0, 18.0));
                    }
                    if card.pressed
                        && ui.input(|input| input.modifiers.command || input.modifiers.shift)
                    {
                        self.pick(monster.id);
                    }
                    self.handle(ui, &card, monster, (Shelter::Vault, place));
                }
            });
        });
    }

    fn vault_tools(&mut self, ui: &mut Ui) {
        TextField::new("Name or element", 170.0).show(ui, &mut self.camp.vault.filter);
        theme::note(ui, "Sort");
        for (order, label) in ORDERS {
            self.offer(ui, Button::new(label), CampAction::SortVault(order));
        }
        let label = match self.camp.vault.picked.len() {
            0 => "Pick".to_owned(),
            count => format!("Pick: {count}"),
        };
        if Button::new(&label).shortcut(InputAction::Pick).show(ui)
            && let Some(id) = self.camp.monster
        {
            self.pick(id);
        }
    }

    fn pick(&mut self, id: MonsterId) {
        let picked = &mut self.camp.vault.picked;
        if picked.extract_if(.., |other| *other == id).count() == 0 {
            picked.push(id);
        }
    }

    /// Handles selecting, dragging and dropping on a monster's card, and draws its lock.
    pub(super) fn handle(
        &mut self,
        ui: &Ui,
        card: &ShownCard,
        monster: &Monster,
        (to, place): (Shelter, u16),
    ) {
        if card.pressed {
            self.camp.monster = Some(monster.id);
        }
        if monster.is_locked {
            padlock(&card.painter, card.rect.right_top() + vec2(-16.0, 20.0));
        }
        let pointer = ui.input(|input| input.pointer.clone());
        let rect = card.rect.intersect(ui.clip_rect());
        let dragged = &mut self.camp.vault.dragged;
        dragged.take_if(|_| !pointer.any_down() && !pointer.any_released());
        let began_here = pointer.press_origin().is_some_and(|at| rect.contains(at));
        if began_here && pointer.is_decidedly_dragging() && self.camp.dialog.is_none() {
            dragged.get_or_insert(monster.id);
        }
        let (Some(dragged), Some(at)) = (*dragged, pointer.latest_pos()) else { return };
        if dragged == monster.id {
            let above = ui.ctx().layer_painter(LayerId::new(Layer::Tooltip, Id::unique("dragged")));
            self.portraits.still(
                &above,
                MonsterLook::of(monster, self.rules.content),
                Rect::from_center_size(at, Vec2::splat(96.0)),
                Color32::WHITE,
            );
        } else if rect.contains(at) {
            card.painter.rect_stroke(card.rect, 9.0, Stroke::new(3.0, TEAL), StrokeKind::Inside);
            if pointer.any_released() {
                self.command =
                    Some(CampCommand::Act(CampAction::Move { monster: dragged, to, place }));
            }
        }
    }
}

fn tick(painter: &egui::Painter, centre: egui::Pos2) {
    let corners = [vec2(-7.0, 0.0), vec2(-2.0, 6.0), vec2(8.0, -7.0)];
    painter.line(corners.map(|corner| centre + corner).into(), (3.0, theme::PARCHMENT));
}

fn padlock(painter: &egui::Painter, centre: egui::Pos2) {
    painter.circle_stroke(centre - vec2(0.0, 5.0), 4.5, (2.0, AMBER));
    painter.rect_filled(
        Rect::from_center_size(centre + vec2(0.0, 1.0), vec2(14.0, 11.0)),
        2.0,
        AMBER,
    );
    painter.circle_filled(centre + vec2(0.0, 1.0), 1.8, INK);
}
