//! The two monsters, their plates, and what each event looks like.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Id, Painter, Pos2, Rect, Vec2, vec2};
use gloam_rules::taming::{Content, FightView, Happening, Status, Who};

use super::playback::Playback;
use crate::screens::pieces;
use crate::screens::portraits::{Look, Portraits};
use crate::theme::{
    self, AMBER, DANGER, GOOD, INK, MUTED, PARCHMENT, Pen, SKY, TEAL, VIOLET, body, bold, display,
    icons,
};

const PLATE: Vec2 = vec2(320.0, 92.0);
const LARGEST_SIDE: f32 = 380.0;
/// How long a number or a word hangs over a monster.
const CALLOUT_S: f32 = 1.1;

pub struct Stage<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub playback: &'a Playback,
    pub view: &'a FightView,
    pub content: &'a Content,
    pub now_s: f64,
}

impl Stage<'_> {
    pub fn paint(&self, portraits: &mut Portraits) {
        for who in [Who::Foe, Who::You] {
            self.monster(portraits, who);
            self.plate(who);
        }
        for (event, at_s) in &self.playback.played {
            let age_s = (self.now_s - at_s) as f32;
            if age_s < CALLOUT_S {
                self.callout(self.picture(event.who), &event.happening, age_s / CALLOUT_S);
            }
        }
    }

    /// The space between the monsters.
    pub fn middle(&self) -> Rect {
        let inset = self.picture(Who::You).width().max(PLATE.x);
        self.rect.shrink2(vec2(inset, 0.0))
    }

    fn picture(&self, who: Who) -> Rect {
        let side = (self.rect.height() - PLATE.y + 20.0).min(LARGEST_SIDE);
        let from_middle = (self.rect.width() - side.max(PLATE.x)) / 2.0;
        let feet = self.rect.center_bottom() - vec2(from_middle * facing(who), 0.0);
        Rect::from_center_size(feet - vec2(0.0, side / 2.0), Vec2::splat(side))
    }

    fn monster(&self, portraits: &mut Portraits, who: Who) {
        let (side, home) = (self.playback.side(who), self.picture(who));
        let species = self.content.species_of(&side.species);
        let (mut offset, mut flash) = (Vec2::ZERO, 0.0);
        let mut opacity = if side.gone { 0.0 } else { 1.0 };
        for (event, at_s) in self.playback.played.iter().filter(|(event, _)| event.who == who) {
            let progress = (self.now_s - at_s) as f32 / 0.4;
            if progress >= 1.0 {
                continue;
            }
            let (left, forward) = (1.0 - progress, Vec2::X * facing(who));
            match event.happening {
                Happening::Entered { .. } => {
                    (offset, opacity) = (forward * -120.0 * left * left, progress)
                }
                Happening::Used { .. } => {
                    offset += (forward * 150.0 - Vec2::Y * 24.0) * (progress * PI).sin().powi(2)
                }
                Happening::Hit { .. } | Happening::Suffered { .. } => {
                    offset += forward * ((progress * 28.0).sin() * 12.0 - 22.0) * left;
                    flash = left;
                }
                Happening::BrokeFree => offset.x += (progress * 36.0).sin() * 10.0,
                Happening::Fainted => (offset, opacity) = (Vec2::Y * 50.0 * progress, left),
                Happening::Caught(_) => (flash, opacity) = (left, left),
                Happening::Fled => (offset, opacity) = (forward * -240.0 * progress, left),
                _ => {}
            }
        }
        pieces::glow(
            self.painter,
            home.center(),
            home.size() * 0.62,
            theme::element_colour(species.element).gamma_multiply(0.16),
        );
        pieces::light_pool(self.painter, species, home);
        let look = Look {
            faces_left: who == Who::Foe,
            tint: Color32::WHITE.gamma_multiply(opacity),
            flash,
        };
        portraits.living(self.painter, species, home.translate(offset), look);
    }

    fn plate(&self, who: Who) {
        let (side, painter, picture) = (self.playback.side(who), self.painter, self.picture(who));
        let species = self.content.species_of(&side.species);
        let top = (picture.top() - PLATE.y + 20.0).max(self.rect.top());
        let plate =
            Rect::from_center_size(egui::pos2(picture.center().x, top + PLATE.y / 2.0), PLATE);
        painter.add(theme::panel().inner_margin(0).corner_radius(12).paint(plate));
        let inner = plate.shrink2(vec2(14.0, 0.0));
        let (left, right) = (
            |down: f32| inner.left_top() + vec2(0.0, down),
            |down: f32| inner.right_top() + vec2(0.0, down),
        );

        icons::at(painter, left(22.0) + vec2(9.0, 0.0), 9.0).element(species.element);
        Pen::new(display(21.0), PARCHMENT).within(160.0).write(
            painter,
            left(22.0) + vec2(26.0, 0.0),
            &side.name,
        );
        let kind = format!("{}, level {}", species.element.name(), side.level);
        Pen::new(body(14.0), theme::element_colour(species.element)).leftward().write(
            painter,
            right(23.0),
            kind,
        );

        let health = pieces::share(side.hp, side.max_hp);
        let eased =
            painter.ctx().animate_value_with_time(Id::unique(("health", who as u8)), health, 0.3);
        let bar = Rect::from_min_max(left(43.0), right(55.0) - vec2(88.0, 0.0));
        theme::bar(painter, bar, eased, theme::health_colour(health));
        Pen::new(bold(14.0), PARCHMENT).leftward().write(
            painter,
            right(49.0),
            format!("{} / {} HP", side.hp, side.max_hp),
        );

        match (who, self.view.fighter()) {
            (Who::You, Some(fighter)) => {
                let energy = pieces::share(fighter.energy, fighter.stats.energy);
                theme::bar(
                    painter,
                    Rect::from_min_max(left(69.0), right(76.0) - vec2(88.0, 0.0)),
                    energy,
                    SKY,
                );
                Pen::new(body(14.0), SKY).leftward().write(
                    painter,
                    right(72.0),
                    format!("{} energy", fighter.energy),
                );
            }
            _ => {
                let owner = if self.view.duel { "Your rival’s" } else { "Wild" };
                let words = Pen::new(body(14.0), MUTED);
                words.write(painter, left(72.0), format!("{owner}, rarity {}", species.rarity));
                if self.view.foe.reserves > 0 {
                    words.leftward().write(
                        painter,
                        right(72.0),
                        format!("{} more behind it", self.view.foe.reserves),
                    );
                }
            }
        }
        if let Some(status) = side.status.filter(|_| !side.gone) {
            let tag =
                Rect::from_center_size(plate.center_bottom() + vec2(0.0, 4.0), vec2(92.0, 22.0));
            painter.rect_filled(tag, 11.0, status_colour(status));
            Pen::new(bold(14.0), INK).centred().write(painter, tag.center(), status.adjective());
        }
    }

    fn callout(&self, picture: Rect, happening: &Happening, progress: f32) {
        let (text, colour) = match happening {
            Happening::Hit { damage, critical: true, .. } => {
                (format!("-{damage} critical!"), AMBER)
            }
            Happening::Hit { damage, element_pct: 101.., .. } => {
                (format!("-{damage} strong!"), AMBER)
            }
            Happening::Hit { damage, .. } => (format!("-{damage}"), PARCHMENT),
            Happening::Suffered { status, damage, .. } => {
                (format!("-{damage}"), status_colour(*status))
            }
            Happening::LostTurn(status) => (status.adjective().to_owned(), status_colour(*status)),
            Happening::Missed => ("Missed".to_owned(), MUTED),
            Happening::Caught(_) => ("Caught!".to_owned(), TEAL),
            Happening::BrokeFree => ("Broke free".to_owned(), DANGER),
            Happening::CouldNotFlee => ("No escape".to_owned(), DANGER),
            Happening::Earned { xp, .. } => (format!("+{xp} XP"), VIOLET),
            Happening::LevelledUp(level) => (format!("Level {level}!"), GOOD),
            _ => return,
        };
        let mut painter = self.painter.clone();
        painter.multiply_opacity((3.0 - 3.0 * progress).min(1.0));
        let centre = picture.lerp_inside(vec2(0.5, 0.6));
        match happening {
            Happening::Hit { .. } | Happening::LevelledUp(_) => {
                sparks(&painter, centre, progress * 2.5, colour)
            }
            Happening::Caught(_) => {
                chain_ring(&painter, centre, 150.0 * (1.0 - progress * 2.0).max(0.16), progress)
            }
            Happening::BrokeFree => {
                chain_ring(&painter, centre, 70.0 + 400.0 * (progress - 0.3).powi(2), progress)
            }
            _ => {}
        }
        let at = picture.lerp_inside(vec2(0.5, 0.42 - 0.24 * progress.sqrt()));
        for (nudge, colour) in
            [(vec2(2.0, 3.0), INK), (vec2(-1.5, -1.5), INK), (Vec2::ZERO, colour)]
        {
            Pen::new(bold(38.0), colour).centred().write(&painter, at + nudge, &text);
        }
    }
}

/// 1 for the side that faces right.
fn facing(who: Who) -> f32 {
    if who == Who::You { 1.0 } else { -1.0 }
}

fn status_colour(status: Status) -> Color32 {
    match status {
        Status::Burn => DANGER,
        Status::Poison => VIOLET,
        Status::Freeze => SKY,
        Status::Stun => AMBER,
    }
}

fn sparks(painter: &Painter, centre: Pos2, progress: f32, colour: Color32) {
    for spark in (0..14).filter(|_| progress < 1.0) {
        let reach = Vec2::angled(spark as f32 * 2.4) * (90.0 + 25.0 * (spark % 4) as f32);
        let ends = [progress * progress, progress.sqrt()]
            .map(|along| centre + reach * (0.2 + along * 0.8));
        painter.line_segment(ends, (4.0 * (1.0 - progress), colour));
    }
}

fn chain_ring(painter: &Painter, centre: Pos2, radius: f32, progress: f32) {
    const LINKS: u8 = 18;
    pieces::glow(painter, centre, Vec2::splat(radius + 40.0), TEAL.gamma_multiply(0.4));
    for link in 0..LINKS {
        let direction = Vec2::angled(TAU * f32::from(link) / f32::from(LINKS) + progress * 3.0);
        painter.circle_stroke(centre + direction * radius, (radius * 0.19).min(15.0), (3.0, TEAL));
    }
}
