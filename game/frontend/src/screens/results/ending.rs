//! The ending, which is shown before the results of the run that beat the last guardian.

use egui::{Color32, Id, LayerId, Order, Rect, RichText, Ui, Vec2, vec2};
use gloam_rules::Tuning;
use gloam_rules::taming::{Content, Monster, Profile};

use crate::art::emblem::Emblem;
use crate::art::sound::Cue;
use crate::screens::components::{self, counted};
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::rows::{self, detail_line, name_line};
use crate::screens::theme::{self, AMBER, Button, INK, MUTED, PARCHMENT, TEAL, display};
use crate::screens::{effects, monster_text};

const WIDTH: f32 = 900.0;
/// The dawn takes this long to fill the window.
const DAWN_S: f32 = 2.0;
/// The badges, and then the monsters, appear one after another at this interval.
const BEAT_S: f32 = 0.3;
/// The dawn is shown alone for this long, which also keeps a stray key from skipping the ending.
const PRELUDE_S: f32 = 3.5;

#[derive(Default)]
pub struct EndingScreen {
    began_s: Option<f32>,
    is_over: bool,
}

impl EndingScreen {
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        profile: &Profile,
        content: &Content,
        tuning: &Tuning,
        now_s: f32,
    ) {
        if self.began_s.is_none() {
            theme::play(ui.ctx(), Cue::Ending);
        }
        let dawn_age_s = now_s - *self.began_s.get_or_insert(now_s);
        paint_dawn(ui, dawn_age_s);
        let age_s = dawn_age_s - PRELUDE_S;
        if age_s < 0.0 {
            return;
        }
        self.is_over = theme::centred_panel(ui, "ending", WIDTH, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.label(RichText::new("The gloam lifts").font(display(46.0)).color(AMBER));
            ui.label(
                "The last guardian sleeps, and for one morning there is daylight in the cave.",
            );
            badges(ui, portraits, content, age_s);
            theme::rule(ui);
            let badges_s = content.guardians.len() as f32 * BEAT_S;
            theme::columns(ui, profile.team.len().max(1), |ui, place| {
                let Some(monster) = profile.team.get(place) else { return };
                ui.multiply_opacity(arrival(age_s - badges_s, place));
                let history = monster_text::history(monster, content, tuning);
                ui.vertical_centered(|ui| companion(ui, portraits, content, monster, &history));
            });
            theme::rule(ui);
            ui.label(career(profile));
            let more = "The cave is still there, and harder contracts now wait in camp.";
            ui.label(RichText::new(more).color(TEAL));
            Button::primary("Go on").width(240.0).show(ui)
        });
    }
}

/// How far the thing at this place in a row has faded in, from 0 to 1.
fn arrival(age_s: f32, place: usize) -> f32 {
    (age_s / BEAT_S - place as f32).clamp(0.0, 1.0)
}

fn paint_dawn(ui: &Ui, age_s: f32) {
    let window = theme::window(ui);
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Background, Id::unique("dawn")));
    let risen = (age_s / DAWN_S).min(1.0);
    let sky = [Color32::from_rgb(0xff, 0xc8, 0x78), Color32::from_rgb(0x4a, 0x28, 0x68)];
    painter.add(theme::shaded(window, 0.0, sky.map(|colour| colour.gamma_multiply(0.9 * risen))));
    let light = PARCHMENT.gamma_multiply(risen);
    let sway = 0.5 + 0.04 * (age_s * 0.4).sin();
    effects::rays(&painter, window.center_top(), window.width(), light, sway);
    for third in 0..3_u8 {
        let width = window.width() / 3.0;
        let corner = window.min + vec2(width * f32::from(third), 0.0);
        let strip = Rect::from_min_size(corner, vec2(width, window.height()));
        effects::motes(&painter, strip, light, age_s + f32::from(third) * 7.0);
    }
}

fn badges(ui: &mut Ui, portraits: &mut Portraits, content: &Content, age_s: f32) {
    let count = content.guardians.len() as f32;
    let side = (ui.available_width() / count).min(58.0);
    let (_, row) = ui.allocate_space(vec2(side * count, side));
    for (place, guardian) in content.guardians.iter().enumerate() {
        let arrived = arrival(age_s, place);
        let corner = row.min + vec2(side * place as f32, -20.0 * (1.0 - arrived));
        let picture = Rect::from_min_size(corner, Vec2::splat(side)).shrink(2.0);
        let tint = Color32::WHITE.gamma_multiply(arrived);
        portraits.emblem(ui.painter(), Emblem::badge(guardian, content, true), picture, tint);
    }
}

fn companion(
    ui: &mut Ui,
    portraits: &mut Portraits,
    content: &Content,
    monster: &Monster,
    history: &str,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let side = (theme::window(ui).height() * 0.19).clamp(80.0, 160.0);
    let (_, picture) = ui.allocate_space(Vec2::splat(side));
    let light = AMBER.lerp_to_gamma(INK, 0.3).gamma_multiply(0.5);
    components::glow(ui.painter(), picture.center(), picture.size() * 0.7, light);
    rows::portrait(ui.painter(), portraits, content, monster, picture, PortraitStyle::PLAIN);
    name_line(ui, &monster_text::full_name(monster, content), PARCHMENT);
    detail_line(ui, history, MUTED);
}

fn career(profile: &Profile) -> String {
    let runs = counted(profile.journal.runs, "run");
    let contracts = counted(profile.journal.contracts_finished(), "contract");
    format!(
        "It took you {runs} and {contracts}, and you tamed {} species.",
        profile.species_owned()
    )
}
