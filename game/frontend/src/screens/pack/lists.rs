//! The rows of the pack, each with its buttons.

use egui::{Align, Color32, Layout, Rect, RichText, Ui, Vec2, vec2};
use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{Fighter, ItemEffect, ItemKind, Key, Monster, Rules};

use crate::art::emblem::Emblem;
use crate::controls::InputAction;
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::rows::{self, beside_picture, detail_line, name_line};
use crate::screens::theme::{self, AMBER, Button, Card, DANGER, GAP, MUTED, PARCHMENT, Pen, bold};
use crate::screens::{components, monster_text};

const PICTURE_SIDE: f32 = 40.0;
const BUTTON_SIZE: Vec2 = vec2(66.0, 34.0);

pub enum PackChoice {
    Act(Action),
    /// The player wants to use this remedy, and has yet to say on whom.
    Treat(Key),
    Confirm {
        question: String,
        verb: &'static str,
        action: Action,
    },
}

pub struct PackLists<'a> {
    pub portraits: &'a mut Portraits,
    pub inventory: &'a Inventory,
    pub rules: Rules<'a>,
    pub choice: Option<PackChoice>,
}

impl PackLists<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 6.0;
        theme::columns(ui, 2, |ui, column| {
            if column == 0 {
                self.team(ui);
                self.satchel(ui);
            } else {
                self.bag(ui);
            }
        });
        let key = theme::prompt(ui.ctx(), InputAction::Remedy);
        theme::note(
            ui,
            format!(
                "The round goes on meanwhile. {key} uses the best remedy at any time outside a fight."
            ),
        );
    }

    /// Shows a card for each monster of the team, which gives it the remedy.
    pub fn patients(&mut self, ui: &mut Ui, item: &Key) {
        let content = self.rules.content;
        let Some(kind) = content.item_of(item) else { return };
        theme::note(ui, format!("{}: {}.", kind.name, kind.effect.describe()));
        for fighter in &self.inventory.team {
            let name = fighter.monster.name(content);
            let is_helped = fighter.needs(kind.effect);
            let card = Card::new(name).dimmed(!is_helped).default(is_helped);
            let card = card.show(ui, vec2(ui.available_width(), 48.0));
            let left = card.rect.left_center();
            let picture = Rect::from_center_size(left + vec2(28.0, 0.0), Vec2::splat(PICTURE_SIDE));
            let style = PortraitStyle::PLAIN;
            rows::portrait(
                &card.painter,
                self.portraits,
                content,
                &fighter.monster,
                picture,
                style,
            );
            let pen = Pen::new(bold(16.0), PARCHMENT).within(card.rect.width() - 180.0);
            pen.write(&card.painter, left + vec2(58.0, 0.0), name);
            let right = card.rect.right_center() - vec2(12.0, 0.0);
            Pen::new(bold(14.0), MUTED).leftward().write(&card.painter, right, health(fighter));
            if card.pressed {
                let patient = Some(fighter.monster.id);
                self.choice =
                    Some(PackChoice::Act(Action::UseItem { item: item.clone(), patient }));
            }
        }
    }

    fn team(&mut self, ui: &mut Ui) {
        heading(ui, "Team");
        let lead = self.inventory.team.iter().position(Fighter::can_fight);
        for (place, fighter) in self.inventory.team.iter().enumerate() {
            let monster = &fighter.monster;
            let is_lead = lead == Some(place);
            let mut buttons = self.monster_row(ui, monster, |ui| {
                ui.horizontal(|ui| {
                    let (_, room) = ui.allocate_space(vec2(90.0, 16.0));
                    let bar = room.shrink2(vec2(0.0, 5.0));
                    components::health_bar(ui.painter(), bar, fighter.hp(), fighter.stats.health);
                    detail_line(
                        ui,
                        &health(fighter),
                        if fighter.can_fight() { MUTED } else { DANGER },
                    );
                });
            });
            let button = Button::new(if is_lead { "Leads" } else { "Lead" }).selected(is_lead);
            if press(&mut buttons, button.dimmed(!fighter.can_fight())) {
                self.choice = Some(PackChoice::Act(Action::Lead(monster.id)));
            }
        }
    }

    fn satchel(&mut self, ui: &mut Ui) {
        let satchel = &self.inventory.satchel;
        if satchel.is_empty() {
            return;
        }
        let size = self.rules.tuning.growth.satchel_size;
        heading(ui, &format!("Satchel, {} of {size}: safe only once you are out", satchel.len()));
        let content = self.rules.content;
        for monster in satchel {
            let mut buttons = self.monster_row(ui, monster, |ui| {
                detail_line(ui, &monster_text::nature(monster, content), MUTED);
            });
            if press(&mut buttons, Button::dangerous("Let go")) {
                let question = format!("{} goes back to the wild for good.", monster.name(content));
                let action = Action::FreeCatch(monster.id);
                self.choice = Some(PackChoice::Confirm { question, verb: "Let it go", action });
            }
        }
    }

    fn bag(&mut self, ui: &mut Ui) {
        let bag = &self.inventory.bag;
        heading(ui, &format!("Bag, {} of {}", bag.len(), self.rules.tuning.growth.bag_slots));
        if bag.is_empty() {
            theme::note(
                ui,
                "Chests hold remedies, lures and charms. You can also pack some in camp.",
            );
        }
        for kind in bag.iter().filter_map(|item| self.rules.content.item_of(item)) {
            self.item_row(ui, kind);
        }
    }

    fn item_row(&mut self, ui: &mut Ui, kind: &ItemKind) {
        let item = kind.key.clone();
        let usage = match kind.effect {
            ItemEffect::Heal { .. } | ItemEffect::Revive { .. } => {
                Some(PackChoice::Treat(item.clone()))
            }
            ItemEffect::Lure { .. } | ItemEffect::Veil { .. } => {
                Some(PackChoice::Act(Action::UseItem { item: item.clone(), patient: None }))
            }
            ItemEffect::Smoke | ItemEffect::Material | ItemEffect::Charm(_) => None,
        };
        let (picture, mut buttons) = row(ui, 1 + u8::from(usage.is_some()), |ui| {
            name_line(ui, &kind.name, PARCHMENT);
            let later = if kind.effect.works_in_cave() { "" } else { ". Carry it out to use it" };
            detail_line(ui, &format!("{}{later}.", kind.effect.describe()), MUTED);
        });
        self.portraits.emblem(ui.painter(), Emblem::item(kind), picture, Color32::WHITE);
        if usage.is_some() && press(&mut buttons, Button::new("Use")) {
            self.choice = usage;
        }
        if press(&mut buttons, Button::dangerous("Drop")) {
            let question = format!("The {} is lost if you drop it.", kind.name);
            let action = Action::DropItem(item);
            self.choice = Some(PackChoice::Confirm { question, verb: "Drop it", action });
        }
    }

    /// Shows a monster's row, and returns the room for its one button.
    fn monster_row(&mut self, ui: &mut Ui, monster: &Monster, more: impl FnOnce(&mut Ui)) -> Ui {
        let content = self.rules.content;
        let (picture, buttons) = row(ui, 1, |ui| {
            name_line(
                ui,
                &format!("{}, level {}", monster.name(content), monster.level),
                PARCHMENT,
            );
            more(ui);
        });
        rows::portrait(
            ui.painter(),
            self.portraits,
            content,
            monster,
            picture,
            PortraitStyle::PLAIN,
        );
        buttons
    }
}

/// Adds a row, and returns the square for its picture and the room for its buttons.
fn row(ui: &mut Ui, buttons: u8, add_text: impl FnOnce(&mut Ui)) -> (Rect, Ui) {
    let buttons_width = f32::from(buttons) * (BUTTON_SIZE.x + GAP);
    let right = ui.max_rect().right();
    let picture = beside_picture(ui, PICTURE_SIDE, |ui| {
        ui.set_max_width(ui.available_width() - buttons_width - GAP);
        add_text(ui);
    });
    let room = Rect::from_x_y_ranges(right - buttons_width..=right, picture.y_range());
    let name = format!("buttons {}", ui.next_auto_id().value());
    (picture, theme::region(ui, &name, room, Layout::left_to_right(Align::Center)))
}

fn press(ui: &mut Ui, button: Button<'_>) -> bool {
    button.width(BUTTON_SIZE.x).height(BUTTON_SIZE.y).show(ui)
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(bold(17.0)).color(AMBER));
}

fn health(fighter: &Fighter) -> String {
    match fighter.hp() {
        0 => "Fainted".to_owned(),
        hp => format!("{hp} of {} HP", fighter.stats.health),
    }
}
