//! The name, health, energy and status of a monster in a fight.

use egui::{Color32, Pos2, Rect, Vec2, vec2};
use gloam_rules::taming::{AllyChoice, Species, Who};

use super::Battlefield;
use crate::screens::components;
use crate::screens::theme::{
    self, AMBER, DANGER, INK, MUTED, PARCHMENT, Panel, Pen, SKY, VIOLET, body, bold, display, icons,
};

pub const SIZE: Vec2 = vec2(320.0, 96.0);
/// The width of the numbers beside the bars.
const FIGURES_WIDTH: f32 = 88.0;

impl Battlefield<'_> {
    pub(super) fn plate(&self, who: Who, rect: Rect) {
        let side = self.playback.side(who);
        let painter = self.painter;
        let species = self.rules.content.species_of(&side.species);
        let colour = theme::element_colour(species.element);
        Panel::SMALL.rim(colour.lerp_to_gamma(INK, 0.35)).paint(painter, rect);
        let inner = rect.shrink2(vec2(16.0, 0.0));
        let row = |down: f32, height: f32| {
            Rect::from_center_size(
                inner.center_top() + vec2(0.0, down),
                vec2(inner.width(), height),
            )
        };

        let top = row(23.0, 0.0);
        icons::at(painter, top.left_center() + vec2(9.0, 0.0), 9.0).element(species.element);
        let kind = format!("{}, level {}", species.element.name(), side.level);
        let kind = Pen::new(body(14.0), colour).leftward().write(painter, top.right_center(), kind);
        let name = Pen::new(display(21.0), PARCHMENT).within(kind.left() - top.left() - 32.0);
        name.write(painter, top.left_center() + vec2(26.0, 0.0), &side.name);

        self.health(who, row(48.0, 12.0));
        match who {
            Who::You => self.energy_and_xp_bars(row(66.0, 6.0), row(83.0, 4.0)),
            Who::Foe | Who::Ally => self.owner_and_rarity(species, row(74.0, 0.0)),
        }
        if !side.gone {
            self.tags(who, rect.center_bottom() + vec2(0.0, 6.0));
        }
    }

    pub(super) fn ally_plate(&self, corner: Pos2) {
        let side = self.playback.side(Who::Ally);
        let painter = self.painter;
        if side.gone {
            return;
        }
        let rect = Rect::from_min_size(corner, vec2(SIZE.x, 72.0));
        Panel::SMALL.rim(theme::GOOD.lerp_to_gamma(INK, 0.35)).paint(painter, rect);
        let inner = rect.shrink2(vec2(16.0, 16.0));
        let name = format!("{}’s {}", self.other.name, side.name);
        Pen::new(bold(15.0), PARCHMENT).within(inner.width()).write(
            painter,
            inner.left_top(),
            name,
        );
        self.health(Who::Ally, Rect::from_center_size(inner.center(), vec2(inner.width(), 9.0)));
        let (status, colour) = self.ally_status();
        let pen = Pen::new(bold(14.0), colour).within(inner.width());
        pen.write(painter, inner.left_bottom(), status);
    }

    /// What the friend has chosen for this turn, or why they have not.
    fn ally_status(&self) -> (String, Color32) {
        let chosen = match &self.view.ally_choice {
            Some(AllyChoice::Attack(key)) => {
                format!("use {}", self.rules.content.move_of(key).name)
            }
            Some(AllyChoice::Catch) => "try a catch".to_owned(),
            Some(AllyChoice::Swap) => "swap".to_owned(),
            Some(AllyChoice::Flee) => "try to flee".to_owned(),
            None if self.other.has_lost_link => return ("Link lost".to_owned(), DANGER),
            None if self.view.deadline_tick.is_some() => return ("Choosing…".to_owned(), MUTED),
            None => return (String::new(), MUTED),
        };
        (format!("Will {chosen}"), theme::GOOD)
    }

    /// Draws a health bar. Health that was just lost fades out slowly, and the marks are the
    /// quarters at which a catch gets likelier.
    fn health(&self, who: Who, row: Rect) {
        let side = self.playback.side(who);
        let painter = self.painter;
        let share = components::share(side.hp, side.max_hp);
        let (hp_before, changed_at_s) = side.last_change.unwrap_or((side.hp, 0.0));
        let eased = |seconds: f32| {
            let progress = ((self.now_s - changed_at_s) / seconds).min(1.0);
            egui::lerp(components::share(hp_before, side.max_hp)..=share, progress)
        };
        let bar = without_figures(row);
        theme::bar(painter, bar, eased(0.9), PARCHMENT);
        theme::bar_fill(painter, bar, eased(0.12), theme::health_colour(share));
        for quarter in [0.25, 0.5, 0.75] {
            painter.vline(bar.left() + bar.width() * quarter, bar.y_range(), (1.5, INK));
        }
        let figures = format!("{} / {} HP", side.hp, side.max_hp);
        Pen::new(bold(14.0), PARCHMENT).leftward().write(painter, row.right_center(), figures);
    }

    fn energy_and_xp_bars(&self, energy_row: Rect, xp_row: Rect) {
        let (Some(fighter), painter) = (self.view.fighter(), self.painter) else { return };
        let energy = components::share(fighter.energy, fighter.stats.energy);
        theme::bar(painter, without_figures(energy_row), energy, SKY);
        let figure = format!("{} energy", fighter.energy);
        Pen::new(body(14.0), SKY).leftward().write(painter, energy_row.right_center(), figure);
        if let Some(needed) = self.rules.tuning.rewards.xp_for_next_level(fighter.monster.level) {
            theme::bar(
                painter,
                without_figures(xp_row),
                components::share(fighter.monster.xp, needed),
                VIOLET,
            );
            Pen::new(body(12.0), VIOLET).leftward().write(painter, xp_row.right_center(), "XP");
        }
    }

    fn owner_and_rarity(&self, species: &Species, row: Rect) {
        let pen = Pen::new(body(14.0), MUTED);
        let painter = self.painter;
        let owner = match self.view.foe.reserves {
            0 if self.view.duel => format!("{}’s last", self.other.name),
            0 if self.view.foe.is_guardian => format!("{} guardian", species.name),
            0 => "Wild".to_owned(),
            more if self.view.duel => format!("{}’s, {more} more", self.other.name),
            more => format!("Wild, {more} more behind it"),
        };
        pen.clone().within(row.width() - 112.0).write(painter, row.left_center(), owner);
        let first = row.right_center() - vec2(11.0 * f32::from(Species::MAX_RARITY) - 6.0, 0.0);
        icons::at(painter, first, 5.0).pips(species.rarity, Species::MAX_RARITY, AMBER);
        pen.leftward().write(painter, first - vec2(11.0, 0.0), "Rarity");
    }

    /// Draws a monster's trait, status and stat stages in a row.
    fn tags(&self, who: Who, centre: Pos2) {
        let side = self.playback.side(who);
        let painter = self.painter;
        let stage = |name, stages: i8| {
            (stages != 0)
                .then(|| (format!("{name} {stages:+}"), if stages > 0 { AMBER } else { VIOLET }))
        };
        let innate = match who {
            Who::Foe => self.view.foe.innate.filter(|_| self.view.foe.species == side.species),
            _ => self.rules.content.species_of(&side.species).innate,
        };
        let tags = [
            innate.map(|innate| (innate.name(), MUTED)),
            side.status.map(|status| (status.adjective().to_owned(), theme::status_colour(status))),
            stage("attack", side.modifiers.attack_stages),
            stage("defence", side.modifiers.defence_stages),
        ];
        let pen = Pen::new(bold(13.0), INK).centred();
        let width = |text: &str| pen.width_of(painter, text) + 14.0;
        let mut left =
            centre.x - tags.iter().flatten().map(|(text, _)| width(text) + 4.0).sum::<f32>() / 2.0;
        for (text, colour) in tags.into_iter().flatten() {
            let tag = Rect::from_min_size(
                egui::pos2(left + 2.0, centre.y - 10.0),
                vec2(width(&text), 20.0),
            );
            painter.rect_filled(tag, 10.0, colour);
            pen.write(painter, tag.center(), text);
            left = tag.right() + 2.0;
        }
    }
}

fn without_figures(row: Rect) -> Rect {
    row.with_max_x(row.right() - FIGURES_WIDTH)
}
