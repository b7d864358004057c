//! The pane that describes one monster or species.

use egui::{Rect, RichText, Sense, Ui, Vec2, vec2};
use gloam_rules::taming::{Monster, Species, Stats};

use super::CampView;
use crate::screens::components;
use crate::screens::portraits::PortraitStyle;
use crate::screens::theme::{
    self, AMBER, MUTED, PARCHMENT, Pen, SKY, VIOLET, body, bold, display, icons,
};

impl CampView<'_> {
    pub(super) fn monster_details(&mut self, ui: &mut Ui, monster: &Monster) {
        let content = self.rules.content;
        let species = content.species_of(&monster.species);
        theme::scrolling_text(ui, |ui| {
            self.species_header(ui, species, monster.name(content));
            let row = take_row(ui, 18.0);
            Pen::new(bold(15.0), PARCHMENT).write(
                ui.painter(),
                row.left_center(),
                format!("Level {}", monster.level),
            );
            if let Some(needed) = self.rules.tuning.rewards.xp_for_next_level(monster.level) {
                let xp = format!("{} / {needed} XP", monster.xp);
                let xp = Pen::new(body(14.0), MUTED).leftward().write(
                    ui.painter(),
                    row.right_center(),
                    xp,
                );
                let bar = row.shrink2(vec2(68.0, 6.0)).with_max_x(xp.left() - 10.0);
                theme::bar(ui.painter(), bar, components::share(monster.xp, needed), VIOLET);
            }
            stats(ui, monster.stats(content));
            self.moves(ui, species);
            lore(ui, species);
        });
    }

    pub(super) fn species_header(&mut self, ui: &mut Ui, species: &Species, name: &str) {
        let row = take_row(ui, 88.0);
        let painter = ui.painter();
        let picture = Rect::from_min_size(row.min - vec2(6.0, 8.0), Vec2::splat(100.0));
        self.portraits.living(painter, species, picture, PortraitStyle::PLAIN);
        let line = |down: f32| row.min + vec2(104.0, down);
        Pen::new(display(24.0), PARCHMENT).within(row.width() - 104.0).write(
            painter,
            line(20.0),
            name,
        );
        icons::at(painter, line(47.0) + vec2(7.0, 0.0), 7.0).element(species.element);
        let kind = format!(
            "{} {}",
            species.element.name(),
            if name == species.name { "" } else { &species.name }
        );
        Pen::new(body(15.0), theme::element_colour(species.element)).write(
            painter,
            line(47.0) + vec2(20.0, 0.0),
            kind,
        );
        let rarity = Pen::new(body(15.0), MUTED).write(painter, line(70.0), "Rarity");
        icons::at(painter, rarity.right_center() + vec2(14.0, 0.0), 6.0).pips(
            species.rarity,
            Species::MAX_RARITY,
            AMBER,
        );
    }

    pub(super) fn moves(&self, ui: &mut Ui, species: &Species) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let entry = |ui: &mut Ui, name: &str, aside: String, summary: String| {
                let row = take_row(ui, 19.0);

                let painter = ui.painter();
                let start = row.left_center() + vec2(22.0, 0.0);
                Pen::new(bold(15.0), PARCHMENT)
                    .within(row.width() - 100.0)
                    .write(painter, start, name);
                Pen::new(body(14.0), SKY).leftward().write(painter, row.right_center(), aside);
                let summary = painter.layout(summary, body(13.0), MUTED, row.width() - 22.0);
                let below = take_row(ui, summary.size().y);
                ui.painter().galley(below.min + vec2(22.0, -2.0), summary, MUTED);
                row
            };
            if let Some(innate) = species.innate {
                let row = entry(
                    ui,
                    &innate.name(),
                    "trait".to_owned(),
                    innate.describe(&self.rules.tuning.traits),
                );
                ui.painter().add(theme::gem(row.left_center() + vec2(7.0, 0.0), 6.0, AMBER));
            }
            for known in species.moves.iter().map(|key| self.rules.content.move_of(key)) {
                let summary = components::move_summary(
                    known,
                    &format!("force {}", known.force),
                    species.innate,
                    self.rules,
                );
                let row = entry(ui, &known.name, format!("{} energy", known.energy), summary);
                icons::at(ui.painter(), row.left_center() + vec2(7.0, 0.0), 7.0)
                    .element(known.element);
                ui.interact(row, ui.scope_id().with(&known.key), Sense::hover())
                    .on_hover_text(&known.description);
            }
        });
    }
}

pub fn lore(ui: &mut Ui, species: &Species) {
    ui.label(RichText::new(&species.lore).font(body(14.0)).color(MUTED).italics());
}

pub fn stats(ui: &mut Ui, stats: Stats) {
    let named = stats.named();
    let row = take_row(ui, 46.0);
    let painter = ui.painter();
    painter.rect_filled(row, 8.0, theme::INK.gamma_multiply(0.6));
    for (index, (name, value)) in named.into_iter().enumerate() {
        let at = |down| {
            row.shrink2(vec2(2.0, 0.0))
                .lerp_inside(vec2((index as f32 + 0.5) / named.len() as f32, down))
        };
        Pen::new(bold(17.0), PARCHMENT).centred().write(painter, at(0.34), value);
        Pen::new(body(11.0), MUTED).centred().write(painter, at(0.73), name);
    }
}

fn take_row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}
