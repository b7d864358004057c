//! Shows a gain on a card, which stands where the fight's buttons were and grows upward.

use egui::{Align2, Area, Color32, Id, Rect, RichText, Ui, Vec2, vec2};
use gloam_rules::taming::{Content, Growth, Key, Monster, Shelter, Stat};

use super::gain::{Catch, Gain, LevelGain};
use crate::art::emblem::Emblem;
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::rows::{self, beside_picture, detail_line, name_line};
use crate::screens::theme::{
    self, AMBER, GOOD, MUTED, PARCHMENT, Panel, SKY, TEAL, VIOLET, display,
};
use crate::screens::{effects, monster_text};

const WIDTH: f32 = 720.0;
/// How long the light behind a picture takes to open and fade.
const FLOURISH_S: f32 = 1.6;

pub struct GainCard<'a> {
    pub portraits: &'a mut Portraits,
    pub content: &'a Content,
    /// The time since the card appeared.
    pub age_s: f32,
    pub now_s: f32,
}

impl GainCard<'_> {
    pub fn show(&mut self, ui: &Ui, panel: Rect, gain: &Gain, waits: bool) {
        let lift = theme::window(ui).bottom() - panel.bottom();
        let area = Area::new(Id::unique(("gain", std::mem::discriminant(gain)))).fade_in(false);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -lift)).show(ui.ctx(), |ui| {
            Panel::LARGE.margin(16).column(ui, WIDTH, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                match gain {
                    Gain::Catches { catches, are_spoils } => self.catches(ui, catches, *are_spoils),
                    Gain::Levels(levels) => self.levels(ui, levels),
                    Gain::Badge(guardian) => self.badge(ui, guardian),
                }
                if waits {
                    ui.vertical_centered(|ui| theme::note(ui, "Press anything to go on"));
                }
            });
        });
    }

    fn catches(&mut self, ui: &mut Ui, catches: &[Catch], are_spoils: bool) {
        let words = if are_spoils {
            "You take their satchel"
        } else if catches.iter().any(|catch| catch.is_new_species) {
            "A new species! It is yours now"
        } else {
            "It is yours now"
        };
        headline(ui, words, TEAL);
        for Catch { monster, shelter, .. } in catches {
            let picture = beside_picture(ui, picture_side(catches.len()), |ui| {
                name_line(ui, &monster_text::full_name(monster, self.content), PARCHMENT);
                detail_line(ui, &monster_text::nature(monster, self.content), PARCHMENT);
                if let Some(innate) = monster.individual.other_trait {
                    detail_line(ui, &format!("Unlike most, it is {}.", innate.name()), SKY);
                }
                if monster.individual.has_rare_colouring {
                    detail_line(ui, "It has a rare colouring, which few ever see.", VIOLET);
                }
                let fate = match shelter {
                    Shelter::Team => "It joins your team, and shares its fate.",
                    Shelter::Vault => {
                        "It rides in your satchel, and is safe only once you are out."
                    }
                };
                detail_line(ui, fate, AMBER);
            });
            self.monster(ui, monster, picture, TEAL);
        }
    }

    fn levels(&mut self, ui: &mut Ui, levels: &[LevelGain]) {
        let words = if levels.iter().any(|gain| !gain.new_forms.is_empty()) {
            "Ready to evolve"
        } else if levels.iter().any(|gain| !gain.new_moves.is_empty()) {
            "A new move"
        } else {
            "A new level"
        };
        headline(ui, words, AMBER);
        for LevelGain { growth, new_moves, new_forms } in levels {
            let monster = &growth.monster;
            let picture = beside_picture(ui, picture_side(levels.len()), |ui| {
                let name = monster.name(self.content);
                name_line(ui, &format!("{name} is now level {}", monster.level), PARCHMENT);
                detail_line(ui, &stats_gained(growth, self.content), GOOD);
                if !new_moves.is_empty() {
                    let which = if new_moves.len() == 1 { "it" } else { "them" };
                    let names = new_moves.join(" and ");
                    detail_line(ui, &format!("Learns {names}. Choose {which} in camp."), SKY);
                }
                for form in new_forms {
                    let material = form
                        .evolves_from
                        .as_ref()
                        .and_then(|evolution| self.content.item_of(evolution.material.as_ref()?));
                    let cost = material.map(|kind| format!(", for one {}", kind.name));
                    let cost = cost.unwrap_or_default();
                    detail_line(ui, &format!("Can become {} in camp{cost}.", form.name), VIOLET);
                }
            });
            self.monster(ui, monster, picture, AMBER);
        }
    }

    fn badge(&mut self, ui: &mut Ui, guardian: &Key) {
        let Some(guardian) = self.content.guardian_of(guardian) else { return };
        headline(ui, if guardian.is_last { "The last guardian falls" } else { "A badge" }, AMBER);
        let picture = beside_picture(ui, picture_side(1), |ui| {
            name_line(ui, &format!("You have beaten {}", guardian.name), PARCHMENT);
            if !guardian.is_last {
                detail_line(ui, "Badges open better chains, items and contracts.", MUTED);
            }
            detail_line(ui, "Reach a portal to keep its badge.", AMBER);
        });
        self.flourish(ui, picture, AMBER);
        let landing = (1.0 - self.age_s * 4.0).max(0.0).powi(2);
        let emblem = Emblem::badge(guardian, self.content, true);
        let tint = Color32::WHITE.gamma_multiply(1.0 - landing);
        self.portraits.emblem(
            ui.painter(),
            emblem,
            picture.translate(Vec2::UP * 40.0 * landing),
            tint,
        );
    }

    fn monster(&mut self, ui: &Ui, monster: &Monster, picture: Rect, colour: Color32) {
        self.flourish(ui, picture, colour);
        let hop = effects::swell((self.age_s * 2.5).min(1.0)) * picture.height() * 0.12;
        let style = PortraitStyle { now_s: Some(self.now_s), ..PortraitStyle::PLAIN };
        let picture = picture.translate(Vec2::UP * hop);
        rows::portrait(ui.painter(), self.portraits, self.content, monster, picture, style);
    }

    /// Draws rays that open behind a picture, and then stay faintly.
    fn flourish(&self, ui: &Ui, picture: Rect, colour: Color32) {
        let progress = (self.age_s / FLOURISH_S).min(0.6);
        effects::rays(ui.painter(), picture.center(), picture.width() * 0.7, colour, progress);
    }
}

fn headline(ui: &mut Ui, words: &str, colour: Color32) {
    ui.vertical_centered(|ui| ui.label(RichText::new(words).font(display(30.0)).color(colour)));
}

fn picture_side(rows: usize) -> f32 {
    if rows == 1 { 84.0 } else { 48.0 }
}

/// Lists the stats that rose, as in "+3 health, +1 speed".
fn stats_gained(Growth { monster, old_level }: &Growth, content: &Content) -> String {
    let before = Monster { level: *old_level, ..monster.clone() }.stats(content);
    let after = monster.stats(content);
    let gains = Stat::ALL.into_iter().filter_map(|stat| {
        let gain = after.get(stat).saturating_sub(before.get(stat));
        (gain > 0).then(|| format!("+{gain} {}", stat.name()))
    });
    Vec::from_iter(gains).join(", ")
}
