//! The moment in which a monster grows into its next form. It waits for the player.

use egui::{Color32, Painter, Rect, Ui, Vec2, lerp, vec2};
use gloam_rules::taming::{Content, Familiarity, Key, Monster, Profile};

use super::details;
use super::dialogs::BUTTON_WIDTH;
use crate::art::creature::MonsterLook;
use crate::art::sound::Cue;
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::theme::{self, Button};
use crate::screens::{components, effects};

const WIDTH: f32 = 560.0;
/// The growth lasts as long as [`Cue::Evolving`] climbs.
const GROWTH_S: f32 = 2.4;
const BURST_S: f32 = 1.6;
/// The old form starts at this share of the new one's size.
const FIRST_SCALE: f32 = 0.72;

pub struct EvolutionMoment {
    before: Monster,
    into: Key,
    is_new_species: bool,
    /// When the server confirmed the evolution, on egui's clock.
    began_s: Option<f32>,
    has_grown: bool,
}

impl EvolutionMoment {
    /// Prepares the moment, which starts once the profile holds the evolved monster.
    pub fn new(before: &Monster, into: &Key, profile: &Profile) -> Self {
        Self {
            before: before.clone(),
            into: into.clone(),
            is_new_species: profile.bestiary.get(into) != Some(&Familiarity::Caught),
            began_s: None,
            has_grown: false,
        }
    }

    /// Returns whether the player has dismissed the moment.
    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        profile: &Profile,
        content: &Content,
    ) -> bool {
        let is_evolved =
            |monster: &&Monster| monster.id == self.before.id && monster.species == self.into;
        let Some(after) = profile.monsters().find(is_evolved) else { return false };
        let now_s = ui.input(|input| input.time) as f32;
        if self.began_s.is_none() {
            theme::play(ui.ctx(), Cue::Evolving);
        }
        let elapsed_s = now_s - *self.began_s.get_or_insert(now_s);
        if elapsed_s >= GROWTH_S && !std::mem::replace(&mut self.has_grown, true) {
            theme::play(ui.ctx(), Cue::Evolved);
        }
        let is_pressed = theme::wide_dialog(ui, "Evolution", WIDTH, |ui| {
            let height = (theme::window(ui).height() - 330.0).clamp(90.0, 330.0);
            let (_, stage) = ui.allocate_space(vec2(1.3 * height, height));
            let looks = [&self.before, after].map(|monster| MonsterLook::of(monster, content));
            paint_growth(ui.painter(), portraits, stage, looks, elapsed_s);
            self.tell(ui, after, content);
            let label = if self.has_grown { "Continue" } else { "Skip ahead" };
            Button::primary(label).width(BUTTON_WIDTH).show(ui)
        });
        if is_pressed == Some(true) && !self.has_grown {
            self.began_s = Some(now_s - GROWTH_S);
            return false;
        }
        is_pressed != Some(false)
    }

    fn tell(&self, ui: &mut Ui, after: &Monster, content: &Content) {
        let name = self.before.name(content);
        let old_stats = self.before.stats(content);
        if !self.has_grown {
            ui.label(format!("{name} is evolving…"));
            details::stats(ui, old_stats, None);
            theme::note(ui, "It keeps its name, its colouring and its history.");
            return;
        }
        ui.label(format!("{name} has become {}!", content.species_of(&self.into).name));
        details::stats(ui, after.stats(content), Some(old_stats));
        let learned = after.moves_learned_since(&self.before, content);
        let learned = Vec::from_iter(learned.iter().map(|key| content.move_of(key).name.clone()));
        let mut news = Vec::new();
        if !learned.is_empty() {
            news.push(format!("It has learned {}.", components::listed(&learned)));
        }
        if self.is_new_species {
            news.push("It is new to your bestiary.".to_owned());
        }
        theme::note(ui, news.join(" "));
    }
}

/// Both forms swell on the same spot while the old one fades into the new. The light rises and
/// falls once, so nothing flickers.
fn paint_growth(
    painter: &Painter,
    portraits: &mut Portraits,
    stage: Rect,
    [old, new]: [MonsterLook; 2],
    elapsed_s: f32,
) {
    let progress = (elapsed_s / GROWTH_S).min(1.0);
    let burst = ((elapsed_s - GROWTH_S) / BURST_S).clamp(0.0, 1.0);
    let colour = theme::element_colour(new.element);
    let picture = effects::pedestal(painter, stage, colour);
    let light = progress * (1.0 - burst);
    components::glow(painter, picture.center(), picture.size() * 0.7, colour.gamma_multiply(light));
    if progress < 1.0 {
        effects::ascent(painter, picture, colour, (2.0 * progress).fract());
    } else {
        effects::rays(painter, picture.center(), picture.width(), colour, burst);
    }
    let new_share = egui::remap_clamp(progress, 0.35..=0.85, 0.0..=1.0);
    let heave = 0.05 * effects::swell(progress) * (elapsed_s * 9.0).sin();
    let stretch = Vec2::splat(lerp(FIRST_SCALE..=1.0, progress)) + vec2(-heave, heave);
    for (look, share) in [(old, 1.0 - new_share), (new, new_share)] {
        let opacity = (2.0 * share).min(1.0);
        let style = PortraitStyle {
            tint: Color32::WHITE.gamma_multiply(opacity),
            flash: 0.7 * opacity * effects::swell(progress).max(0.0),
            stretch,
            ..PortraitStyle::PLAIN
        };
        portraits.living(painter, look, picture, style);
    }
}
