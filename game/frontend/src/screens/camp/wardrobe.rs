//! The wardrobe, where a player chooses their tamer's colour, hat and lantern.

use egui::{Align2, Color32, Painter, Rect, Ui, Vec2, vec2};
use gloam_rules::taming::{CampAction, Cosmetic, CosmeticLook, CosmeticSlot};

use super::{CampCommand, CampView};
use crate::art::emblem::Emblem;
use crate::art::tamer::{Tamer, TamerLook};
use crate::screens::components;
use crate::screens::theme::{self, AMBER, Card, GAP, MUTED, PARCHMENT, Pen, body, bold, display};

const PREVIEW_WIDTH: f32 = 330.0;
const COMPACT_PREVIEW_HEIGHT: f32 = 130.0;
const CARD_HEIGHT: f32 = 72.0;
const LEAST_CARD_WIDTH: f32 = 230.0;

impl<'a> CampView<'a> {
    pub(super) fn wardrobe(&mut self, ui: &mut Ui) {
        let page = ui.available_rect_before_wrap();
        let mut focused = None;
        let preview = if theme::is_compact(ui) {
            let (_, preview) = ui.allocate_space(vec2(page.width(), COMPACT_PREVIEW_HEIGHT));
            // This preview scrolls out of sight, so it tries nothing on.
            self.cosmetic_cards(ui);
            preview
        } else {
            let (preview, list) = page.split_left_right_at_x(page.left() + PREVIEW_WIDTH);
            let list = list.with_min_x(list.left() + GAP);
            let mut list = theme::region(ui, "list", list, *ui.layout());
            theme::scrolling(&mut list, |ui| focused = self.cosmetic_cards(ui));
            preview
        };
        self.outfit_preview(ui, preview, focused);
    }

    fn worn_look(&self) -> TamerLook {
        TamerLook::of(&self.profile.outfit, self.rules.content)
    }

    /// Shows each slot's choices, and returns the one that has the focus or is under the pointer.
    fn cosmetic_cards(&mut self, ui: &mut Ui) -> Option<&'a Cosmetic> {
        let content = self.rules.content;
        let size = vec2(theme::cell_width(ui, 3, LEAST_CARD_WIDTH), CARD_HEIGHT);
        let mut focused = None;
        let mut pointed = None;
        for slot in CosmeticSlot::ALL {
            let in_slot = |cosmetic: &&Cosmetic| cosmetic.look.slot() == slot;
            let earned = self.profile.earned_cosmetics(content).filter(in_slot).count();
            let choices = content.cosmetics.iter().filter(in_slot);
            theme::note(ui, format!("{}: {earned} of {}", heading(slot), choices.clone().count()));
            ui.horizontal_wrapped(|ui| {
                for cosmetic in choices {
                    let card = self.cosmetic_card(ui, cosmetic, size);
                    if card.has_focus {
                        focused = Some(cosmetic);
                    }
                    if ui.rect_contains_pointer(card.rect) {
                        pointed = Some(cosmetic);
                    }
                }
            });
        }
        pointed.or(focused)
    }

    fn cosmetic_card(&mut self, ui: &mut Ui, cosmetic: &Cosmetic, size: Vec2) -> theme::ShownCard {
        let look = self.worn_look().with(cosmetic.look);
        let is_earned = self.profile.has_unlocked(cosmetic.unlock, self.rules.content);
        let is_worn = is_earned && look == self.worn_look();
        let fill = if is_earned { theme::SLATE } else { theme::INK };
        let card = Card::new(&cosmetic.name).fill(fill).selected(is_worn).show(ui, size);
        if card.pressed {
            let slot = cosmetic.look.slot();
            let wear = CampAction::Wear { slot, cosmetic: Some(cosmetic.key.clone()) };
            self.command = Some(CampCommand::Act(wear));
        }
        if !ui.is_rect_visible(card.rect) {
            return card;
        }

        let painter = &card.painter;
        let middle = card.rect.left_center() + vec2(36.0, 0.0);
        let tint = if is_earned { Color32::WHITE } else { Color32::from_gray(120) };
        if let CosmeticLook::Lantern { .. } = cosmetic.look {
            let picture = Rect::from_center_size(middle, Vec2::splat(52.0));
            self.portraits.lantern(painter, look.lantern, picture, 0.0, tint);
        } else {
            let picture = Rect::from_center_size(middle, Vec2::splat(62.0));
            self.portraits.tamer(painter, Tamer { look, uniform: None }, picture, false, tint);
        }
        if !is_earned {
            let lock = Rect::from_center_size(middle + vec2(18.0, 18.0), Vec2::splat(24.0));
            self.portraits.emblem(painter, Emblem::Lock, lock, Color32::WHITE);
        }
        let (caption, colour) = match (is_worn, is_earned) {
            (true, _) => ("Worn".to_owned(), AMBER),
            (false, true) => ("Yours".to_owned(), MUTED),
            (false, false) => (cosmetic.unlock.describe(), MUTED),
        };
        let left = card.rect.left_top() + vec2(72.0, 0.0);
        let room = size.x - 80.0;
        let name_pen = Pen::new(bold(16.0), PARCHMENT).within(room);
        name_pen.write(painter, left + vec2(0.0, 19.0), &cosmetic.name);
        let caption = painter.layout(caption, body(14.0), colour, room);
        painter.galley(left + vec2(0.0, 48.0 - caption.size().y / 2.0), caption, colour);
        card
    }

    /// Shows the tamer large, trying on the cosmetic that has the focus even if it is locked.
    fn outfit_preview(&mut self, ui: &Ui, rect: Rect, tried: Option<&Cosmetic>) {
        let worn = self.worn_look();
        let look = tried.map_or(worn, |cosmetic| worn.with(cosmetic.look));
        let painter = ui.painter();
        painter.rect_filled(rect, 12.0, theme::SLATE.gamma_multiply(0.6));
        let (stage, words) = if theme::is_compact(ui) {
            rect.split_left_right_at_x(rect.left() + rect.height() * 1.4)
        } else {
            rect.split_top_bottom_at_y(rect.bottom() - 110.0)
        };
        self.moving_tamer(painter, look, stage, ui.input(|input| input.time) as f32);

        let (title, note) = match tried.filter(|_| look != worn) {
            None => ("Your tamer", "Everyone sees you like this.".to_owned()),
            Some(one) if self.profile.has_unlocked(one.unlock, self.rules.content) => {
                (one.name.as_str(), "Choose it to wear it.".to_owned())
            }
            Some(one) => (one.name.as_str(), format!("Locked. {}.", one.unlock.describe())),
        };
        let room = words.width() - 2.0 * GAP;
        let title_pen = Pen::new(display(24.0), AMBER).anchor(Align2::CENTER_BOTTOM).within(room);
        title_pen.write(painter, words.center() - vec2(0.0, 6.0), title);
        let note_pen = Pen::new(body(16.0), PARCHMENT).anchor(Align2::CENTER_TOP).within(room);
        note_pen.write(painter, words.center(), note);
    }

    fn moving_tamer(&mut self, painter: &Painter, look: TamerLook, stage: Rect, now_s: f32) {
        let side = stage.size().min_elem() * 0.8;
        let body =
            Rect::from_center_size(stage.center() - vec2(side * 0.04, 0.0), Vec2::splat(side));
        let [red, green, blue, _] = look.lantern.glow().0.map(|channel| (channel * 255.0) as u8);
        let light = Color32::from_rgb(red, green, blue);
        let feet = body.lerp_inside(vec2(0.5, 0.94));
        components::glow(painter, feet, vec2(0.55, 0.1) * side, light.gamma_multiply(0.45));
        let breath = (now_s * 2.4).sin() * side * 0.015;
        let breathing = body.with_min_y(body.top() - breath).expand2(vec2(-breath / 2.0, 0.0));
        self.portraits.tamer(
            painter,
            Tamer { look, uniform: None },
            breathing,
            true,
            Color32::WHITE,
        );

        let lantern = Rect::from_center_size(body.lerp_inside(vec2(0.78, 0.7)), body.size() * 0.34);
        let halo = Vec2::splat(side * (0.3 + 0.01 * (now_s * 5.0).sin()));
        components::glow(painter, lantern.center(), halo, light.gamma_multiply(0.5));
        let swing = (now_s * 2.4).sin() * 0.16;
        self.portraits.lantern(painter, look.lantern, lantern, swing, Color32::WHITE);
    }
}

fn heading(slot: CosmeticSlot) -> &'static str {
    match slot {
        CosmeticSlot::Colour => "Colours",
        CosmeticSlot::Hat => "Hats",
        CosmeticSlot::Lantern => "Lanterns",
    }
}
