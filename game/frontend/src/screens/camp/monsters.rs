//! The team and the vault.

use egui::{Align, Layout, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use gloam_rules::taming::{CampAction, Monster, Shelter};

use super::raising::BUTTON_HEIGHT;
use super::{CampCommand, CampView, Dialog, PagePart, column_width, list_and_pane};
use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::controls::InputAction;
use crate::screens::portraits::PortraitStyle;
use crate::screens::theme::{
    self, Button, Card, EDGE, GAP, MUTED, PARCHMENT, Pen, body, bold, icons,
};
use crate::screens::{components, effects};

impl CampView<'_> {
    pub(super) fn shelter(&mut self, ui: &mut Ui, shelter: Shelter) {
        let monsters = match shelter {
            Shelter::Team => &self.profile.team,
            Shelter::Vault => &self.profile.vault,
        };
        let place =
            monsters.iter().position(|monster| Some(monster.id) == self.camp.monster).unwrap_or(0);
        let Some(chosen) = monsters.get(place) else {
            empty_vault(ui);
            return;
        };
        self.camp.monster = Some(chosen.id);

        let is_last = place + 1 == monsters.len();
        let ways = self.raisings(chosen);
        list_and_pane(ui, |ui, part| match part {
            PagePart::List if theme::is_compact(ui) => {
                ui.horizontal_wrapped(|ui| {
                    self.actions(ui, chosen, shelter, place as u16, is_last)
                });
                if !ways.is_empty() {
                    ui.horizontal_wrapped(|ui| self.raising_buttons(ui, chosen, &ways));
                }
                self.cards(ui, shelter);
            }
            PagePart::List => {
                let list = ui.max_rect();
                let (cards, actions) = list.split_top_bottom_at_y(list.bottom() - 40.0);
                let down = Layout::top_down(Align::Min);
                let cards = cards.with_max_y(cards.bottom() - GAP);
                self.cards(&mut theme::region(ui, "cards", cards, down), shelter);
                let mut actions =
                    theme::region(ui, "actions", actions, Layout::left_to_right(Align::Max));
                self.actions(&mut actions, chosen, shelter, place as u16, is_last);
            }
            PagePart::Pane if theme::is_compact(ui) => self.monster_details(ui, chosen),
            PagePart::Pane => {
                let pane = ui.max_rect();
                let height = ways.len().div_ceil(2) as f32 * (BUTTON_HEIGHT + GAP);
                let (text, buttons) = pane.split_top_bottom_at_y(pane.bottom() - height);
                let down = Layout::top_down(Align::Min);
                self.monster_details(&mut theme::region(ui, "text", text, down), chosen);
                let buttons = buttons.translate(vec2(0.0, GAP));
                theme::region(ui, "raising", buttons, down)
                    .horizontal_wrapped(|ui| self.raising_buttons(ui, chosen, &ways));
            }
        });
    }

    fn cards(&mut self, ui: &mut Ui, shelter: Shelter) {
        match shelter {
            Shelter::Team => self.team_cards(ui),
            Shelter::Vault => self.vault_cards(ui),
        }
    }

    fn team_cards(&mut self, ui: &mut Ui) {
        theme::note(ui, "They fight in this order. Drag one to move it.");
        let places = usize::from(self.rules.tuning.camp.team_size).max(self.profile.team.len());
        let size = vec2(column_width(ui, places), standing_height(ui, 0.0));
        ui.horizontal(|ui| {
            for (place, monster) in (1..).zip(&self.profile.team) {
                let name = monster.name(self.rules.content);
                let card =
                    Card::new(name).selected(self.camp.monster == Some(monster.id)).show(ui, size);
                self.standing_monster(&card.painter, card.rect, monster);
                let corner = card.rect.left_top() + vec2(14.0, 22.0);
                Pen::new(bold(20.0), MUTED).write(&card.painter, corner, place);
                self.news_tag(&card.painter, card.rect.center_top() + vec2(0.0, 22.0), monster);
                self.handle(ui, &card, monster, (Shelter::Team, place - 1));
            }
            for _ in self.profile.team.len()..places {
                let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                ui.painter().rect_stroke(rect, 9.0, (1.0, EDGE), StrokeKind::Inside);
                Pen::new(body(15.0), MUTED).centred().within(size.x - 12.0).write(
                    ui.painter(),
                    rect.center(),
                    "Room for a catch",
                );
            }
        });
    }

    /// Draws a large picture of a monster, with its name, level and health under it.
    pub(super) fn standing_monster(
        &mut self,
        painter: &egui::Painter,
        rect: Rect,
        monster: &Monster,
    ) {
        let content = self.rules.content;
        let species = content.species_of(&monster.species);
        let side = (rect.width() * 1.08).min(rect.height() - 130.0);
        let floor = rect.center().y - 50.0 + side / 2.0;
        let stage = rect.shrink(10.0).with_max_y(floor);
        let picture = effects::pedestal(painter, stage, theme::element_colour(species.element));
        let look = MonsterLook::of(monster, content);
        self.portraits.living(painter, look, picture, PortraitStyle::PLAIN);
        if let Some(charm) = monster.charm.as_ref().and_then(|key| content.item_of(key)) {
            let place =
                Rect::from_center_size(stage.right_bottom() - vec2(14.0, 4.0), Vec2::splat(34.0));
            self.portraits.emblem(painter, Emblem::item(charm), place, egui::Color32::WHITE);
        }
        let line = |down: f32| picture.center_bottom() + vec2(0.0, 20.0 + down);
        Pen::new(bold(19.0), PARCHMENT).centred().within(rect.width() - 12.0).write(
            painter,
            line(16.0),
            monster.name(content),
        );
        let kind = format!("{}, level {}", species.element.name(), monster.level);
        let pen = Pen::new(body(15.0), theme::element_colour(species.element))
            .centred()
            .within(rect.width() - 30.0);
        let kind = pen.write(painter, line(40.0) + vec2(9.0, 0.0), kind);
        icons::at(painter, kind.left_center() - vec2(11.0, 0.0), 7.0).element(species.element);
        let hp = monster.hp(content);
        let max_hp = monster.max_hp(content);
        components::health_bar(
            painter,
            Rect::from_center_size(line(66.0), vec2(rect.width() - 36.0, 8.0)),
            hp,
            max_hp,
        );
        Pen::new(body(14.0), MUTED).centred().write(
            painter,
            line(84.0),
            format!("{hp} / {max_hp} HP"),
        );
    }

    fn actions(
        &mut self,
        ui: &mut Ui,
        chosen: &Monster,
        shelter: Shelter,
        place: u16,
        is_last: bool,
    ) {
        let monster = chosen.id;
        let width = theme::cell_width(ui, 6, 84.0);
        let button = |label, shortcut| Button::new(label).shortcut(shortcut).width(width);
        let steps = [
            ("Earlier", InputAction::Earlier, place.checked_sub(1)),
            ("Later", InputAction::Later, (!is_last).then_some(place + 1)),
        ];
        for (label, shortcut, new_place) in steps {
            if button(label, shortcut).dimmed(new_place.is_none()).show(ui) {
                self.command = new_place.map(|place| {
                    CampCommand::Act(CampAction::Move { monster, to: shelter, place })
                });
            }
        }

        let (label, to, occupants) = match shelter {
            Shelter::Team => ("To vault", Shelter::Vault, self.profile.vault.len()),
            Shelter::Vault => ("To team", Shelter::Team, self.profile.team.len()),
        };
        if to == Shelter::Vault || self.rules.tuning.camp.has_room(to, occupants) {
            self.offer(
                ui,
                button(label, InputAction::Transfer),
                CampAction::Move { monster, to, place: u16::MAX },
            );
        } else if button(label, InputAction::Transfer).show(ui) {
            self.open(ui, Dialog::Exchange(monster));
        }

        if button("Rename", InputAction::Rename).show(ui) {
            let typed = chosen.nickname.as_ref().map(ToString::to_string).unwrap_or_default();
            self.open(ui, Dialog::Rename { monster, typed });
        }
        let (label, is_locked) = if chosen.is_locked { ("Unlock", false) } else { ("Lock", true) };
        self.offer(ui, button(label, InputAction::Lock), CampAction::Lock { monster, is_locked });

        let picked = &self.camp.vault.picked;
        let (monsters, who) = match picked.len() {
            count @ 1.. if shelter == Shelter::Vault => (
                picked.clone(),
                format!(
                    "The {} that you picked will leave",
                    components::counted(count as u32, "monster")
                ),
            ),
            _ => (vec![monster], format!("{} leaves", chosen.name(self.rules.content))),
        };
        let release = Button::dangerous("Release").shortcut(InputAction::Release).width(width);
        let leaving = monsters.iter().filter_map(|&id| self.owned(id));
        let question = match leaving.map(|own| own.release_essence(self.rules)).sum() {
            0u32 => format!("{who} for good. A starter gives no essence."),
            essence => format!("{who} for good, and you get {essence} essence."),
        };
        self.offer_to_confirm(ui, release, "Release", question, CampAction::Release { monsters });
    }
}

/// The height of a large picture of a monster that leaves `reserved` points of the page free.
pub(super) fn standing_height(ui: &Ui, reserved: f32) -> f32 {
    if theme::is_compact(ui) { 230.0 } else { ui.available_height() - reserved }
}

fn empty_vault(ui: &mut Ui) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height().max(0.0) * 0.3);
        theme::title(ui, "The vault is empty");
        ui.label(
            "When your team is full, a catch comes here once you have carried it out of the cave.",
        );
        theme::note(ui, "You can also move a monster here from the team.");
    });
}
