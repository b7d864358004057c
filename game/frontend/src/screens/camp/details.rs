//! The pane that describes one monster or species.

use egui::{Color32, Rect, RichText, Sense, Ui, Vec2, vec2};
use gloam_rules::taming::{Key, Monster, Species, Stats, Trait};

use super::CampView;
use super::move_draft::lessons_ahead;
use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::screens::portraits::PortraitStyle;
use crate::screens::theme::{
    self, AMBER, GOOD, MUTED, PARCHMENT, Pen, SKY, VIOLET, body, bold, display, icons,
};
use crate::screens::{components, monster_text};

impl CampView<'_> {
    pub(super) fn monster_details(&mut self, ui: &mut Ui, monster: &Monster) {
        let content = self.rules.content;
        let species = content.species_of(&monster.species);
        theme::scrolling_text(ui, |ui| {
            let has_rare_colouring = monster.individual.has_rare_colouring;
            self.species_header(ui, species, monster.name(content), has_rare_colouring);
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
            ui.label(
                RichText::new(monster_text::history(monster, content, self.tuning))
                    .font(body(14.0)),
            );
            stats(ui, monster.stats(content), None);
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                self.nature(ui, monster);
                self.moves(ui, monster.moves(content), monster.innate(content));
            });
            if let Some(lesson) = lessons_ahead(monster, content).first() {
                let name = &content.move_of(&lesson.known).name;
                theme::note(ui, format!("Learns {name} at level {}.", lesson.level));
            }
            lore(ui, species);
        });
    }

    pub(super) fn species_header(
        &mut self,
        ui: &mut Ui,
        species: &Species,
        name: &str,
        has_rare_colouring: bool,
    ) {
        let row = take_row(ui, 88.0);
        let painter = ui.painter();
        let picture = Rect::from_min_size(row.min - vec2(6.0, 8.0), Vec2::splat(100.0));
        let look = MonsterLook::new(species, has_rare_colouring);
        self.portraits.living(painter, look, picture, PortraitStyle::PLAIN);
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
        if has_rare_colouring {
            let end = row.right_top() + vec2(0.0, 70.0);
            Pen::new(bold(13.0), AMBER).leftward().write(painter, end, "Rare colouring");
        }
    }

    /// Shows a monster's temperament, potential and charm.
    fn nature(&mut self, ui: &mut Ui, monster: &Monster) {
        let content = self.rules.content;
        if let Some(own) = monster.temperament(content) {
            let (more, less) = (own.raises.name(), own.lowers.name());
            let shift = format!("{0}% more {more}, {0}% less {less}", own.pct);
            let icon = entry(ui, &own.name, "temperament", shift);
            self.portraits.emblem(ui.painter(), Emblem::temperament(own), icon, Color32::WHITE);
        }
        if let potential_pct @ 1.. = monster.individual.potential_pct {
            let most =
                format!("{potential_pct}% of {}%", self.rules.tuning.growth.highest_potential_pct);
            let icon =
                entry(ui, "Potential", &most, format!("{potential_pct}% more of every stat"));
            icons::at(ui.painter(), icon.center(), 7.0).arrow(true, GOOD);
        }
        if let Some(kind) = monster.charm.as_ref().and_then(|key| content.item_of(key)) {
            let icon = entry(ui, &kind.name, "charm", kind.effect.describe());
            self.portraits.emblem(ui.painter(), Emblem::item(kind), icon, Color32::WHITE);
        }
    }

    pub(super) fn moves(&self, ui: &mut Ui, moves: &[Key], innate: Option<Trait>) {
        if let Some(innate) = innate {
            let about = innate.describe(&self.rules.tuning.traits);
            let icon = entry(ui, &innate.name(), "trait", about);
            ui.painter().add(theme::gem(icon.center(), 6.0, AMBER));
        }
        for known in moves.iter().map(|key| self.rules.content.move_of(key)) {
            let force = format!("force {}", known.force);
            let summary = components::move_summary(known, &force, innate, self.rules);
            let icon = entry(ui, &known.name, &format!("{} energy", known.energy), summary);
            icons::at(ui.painter(), icon.center(), 7.0).element(known.element);
            let row = icon.with_max_x(ui.max_rect().right());
            ui.interact(row, ui.scope_id().with(&known.key), Sense::hover())
                .on_hover_text(&known.description);
        }
    }
}

/// Writes a name with a line under it, and returns the place for its icon.
fn entry(ui: &mut Ui, name: &str, aside: &str, summary: String) -> Rect {
    let row = take_row(ui, 19.0);
    let painter = ui.painter();
    let start = row.left_center() + vec2(22.0, 0.0);
    Pen::new(bold(15.0), PARCHMENT).within(row.width() - 115.0).write(painter, start, name);
    Pen::new(body(14.0), SKY).leftward().write(painter, row.right_center(), aside);
    let summary = painter.layout(summary, body(13.0), MUTED, row.width() - 22.0);
    let below = take_row(ui, summary.size().y);
    ui.painter().galley(below.min + vec2(22.0, -2.0), summary, MUTED);
    Rect::from_center_size(row.left_center() + vec2(8.0, 0.0), Vec2::splat(20.0))
}

pub fn lore(ui: &mut Ui, species: &Species) {
    ui.label(RichText::new(&species.lore).font(body(14.0)).color(MUTED).italics());
}

/// Shows the seven stats, each with its change since `before` if that is given.
pub fn stats(ui: &mut Ui, stats: Stats, before: Option<Stats>) {
    let named = stats.named();
    let row = take_row(ui, 46.0);
    let painter = ui.painter();
    painter.rect_filled(row, 8.0, theme::INK.gamma_multiply(0.6));
    for (index, (name, value)) in named.into_iter().enumerate() {
        let at = |down| {
            row.shrink2(vec2(2.0, 0.0))
                .lerp_inside(vec2((index as f32 + 0.5) / named.len() as f32, down))
        };
        let figure = Pen::new(bold(17.0), PARCHMENT).centred().write(painter, at(0.34), value);
        let change = before.map_or(0, |old| i32::from(value) - i32::from(old.named()[index].1));
        if change != 0 {
            let beside = figure.right_center() + vec2(3.0, 0.0);
            let colour = if change > 0 { GOOD } else { MUTED };
            Pen::new(bold(13.0), colour).write(painter, beside, format!("{change:+}"));
        }
        Pen::new(body(11.0), MUTED).centred().write(painter, at(0.73), name);
    }
}

fn take_row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}
