//! The team and the vault.

use egui::{Align, Key, Layout, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use gloam_engine::PadButton;
use gloam_rules::taming::{CampAction, Monster, Shelter};

use super::{CampCommand, CampView, Dialog, column_width, list_and_pane};
use crate::art::creature::GROUND;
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

        let (mut list, mut pane) = list_and_pane(ui);
        let (cards, actions) =
            list.max_rect().split_top_bottom_at_y(list.max_rect().bottom() - 40.0 - GAP);
        let mut cards = theme::region(&mut list, "cards", cards, Layout::top_down(Align::Min));
        match shelter {
            Shelter::Team => self.team_cards(&mut cards),
            Shelter::Vault => self.vault_cards(&mut cards),
        }
        let mut actions =
            theme::region(&mut list, "actions", actions, Layout::left_to_right(Align::Max));
        self.actions(&mut actions, chosen, shelter, place as u16, place + 1 == monsters.len());
        self.monster_details(&mut pane, chosen);
    }

    fn team_cards(&mut self, ui: &mut Ui) {
        theme::note(ui, "They fight in this order. Drag one to move it.");
        let places = usize::from(self.rules.tuning.camp.team_size).max(self.profile.team.len());
        let size = vec2(column_width(ui, places), ui.available_height());
        ui.horizontal(|ui| {
            for (place, monster) in (1..).zip(&self.profile.team) {
                let name = monster.name(self.rules.content);
                let card =
                    Card::new(name).selected(self.camp.monster == Some(monster.id)).show(ui, size);
                self.standing_monster(&card.painter, card.rect, monster);
                let corner = card.rect.left_top() + vec2(14.0, 22.0);
                Pen::new(bold(20.0), MUTED).write(&card.painter, corner, place);
                self.handle(ui, &card, monster, (Shelter::Team, place - 1));
            }
            for _ in self.profile.team.len()..places {
                let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                ui.painter().rect_stroke(rect, 9.0, (1.0, EDGE), StrokeKind::Inside);
                Pen::new(body(15.0), MUTED).centred().write(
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
        let picture = Rect::from_center_size(rect.center() - vec2(0.0, 50.0), Vec2::splat(side));
        let colour = theme::element_colour(species.element);
        let now_s = painter.ctx().input(|input| input.time) as f32;
        let feet = picture.lerp_inside(vec2(0.5, GROUND - 0.02));
        let air = rect.shrink(10.0).with_max_y(feet.y);
        effects::shaft(painter, feet, air.size(), colour.gamma_multiply(0.45));
        effects::dais(painter, feet, side * 0.72, colour, now_s);
        effects::motes(painter, air, colour, now_s + rect.left());
        self.portraits.living(painter, species, picture, PortraitStyle::PLAIN);
        let line = |down: f32| picture.center_bottom() + vec2(0.0, 20.0 + down);
        Pen::new(bold(19.0), PARCHMENT).centred().within(rect.width() - 12.0).write(
            painter,
            line(16.0),
            monster.name(content),
        );
        let kind = format!("{}, level {}", species.element.name(), monster.level);
        let pen = Pen::new(body(15.0), theme::element_colour(species.element)).centred();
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
        let width = column_width(ui, 6);
        let button = |label, key| Button::new(label).key(key).width(width);
        let steps = [
            ("Earlier", Key::A, place.checked_sub(1)),
            ("Later", Key::D, (!is_last).then_some(place + 1)),
        ];
        for (label, key, new_place) in steps {
            if button(label, key).dimmed(new_place.is_none()).show(ui) {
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
                button(label, Key::V).pad(PadButton::West),
                CampAction::Move { monster, to, place: u16::MAX },
            );
        } else if button(label, Key::V).pad(PadButton::West).show(ui) {
            self.open(ui, Dialog::Exchange(monster));
        }

        if button("Rename", Key::R).show(ui) {
            let typed = chosen.nickname.as_ref().map(ToString::to_string).unwrap_or_default();
            self.open(ui, Dialog::Rename { monster, typed });
        }
        let (label, is_locked) = if chosen.is_locked { ("Unlock", false) } else { ("Lock", true) };
        self.offer(ui, button(label, Key::L), CampAction::Lock { monster, is_locked });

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
        let release = Button::dangerous("Release").key(Key::X).width(width);
        let question = format!("{who} for good, and you get nothing for it.");
        self.offer_to_confirm(ui, release, "Release", question, CampAction::Release { monsters });
    }
}

fn empty_vault(ui: &mut Ui) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.3);
        theme::title(ui, "The vault is empty");
        ui.label(
            "When your team is full, a catch comes here, and stays safe even if the run is lost.",
        );
        theme::note(ui, "You can also move a monster here from the team.");
    });
}
