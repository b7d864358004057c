//! Draws the monsters of a fight, and animates its events.

mod callout;
mod plate;
mod pose;

use std::f32::consts::PI;

use egui::{Color32, Painter, Rect, Vec2, pos2, vec2};
use gloam_rules::taming::{FightView, Happening, MoveEffect, Rules, Who};

use self::callout::{place_of, words_for};
use self::pose::{Pose, power};
use super::cavern;
use super::other_tamer::OtherTamer;
use super::playback::{Playback, PlayedEvent, STRIKE_S, STRUGGLE_S};
use crate::art::creature::{GROUND, MonsterLook};
use crate::art::emblem::Emblem;
use crate::screens::portraits::{PortraitStyle, Portraits};
use crate::screens::theme::{self, AMBER, GOOD, Pen, TEAL, VIOLET, bold};
use crate::screens::{components, effects, move_effects};
use crate::settings::PlayerSettings;

const LARGEST_SIDE: f32 = 400.0;
/// Beside a friend's monster, the player's monster is drawn at this share of its usual size.
const SHARED_SIZE: f32 = 0.66;
const GUARDIAN_SIZE: f32 = 1.2;
/// How far above the battlefield's lower edge a picture ends, which leaves room for its dais.
const PICTURE_MARGIN: f32 = 26.0;
/// How long a monster takes to react to an event.
const REACTION_S: f32 = 0.5;
/// How long a number or a word hangs over a monster.
const CALLOUT_S: f32 = 1.2;
/// A thrown chain is in the air for this share of the catch's animation.
const CHAIN_FLIGHT: f32 = 0.25;

pub struct Battlefield<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub playback: &'a Playback,
    pub view: &'a FightView,
    pub rules: Rules<'a>,
    pub settings: &'a PlayerSettings,
    pub other: OtherTamer<'a>,
    pub now_s: f32,
}

impl Battlefield<'_> {
    pub fn paint_cavern(&self, window: Rect) {
        let lights = [Who::You, Who::Foe].map(|who| self.colour(who));
        cavern::paint(self.painter, window, self.body(Who::You).bottom() - 70.0, lights);
    }

    pub fn paint(&self, portraits: &mut Portraits) {
        let all = [Who::Foe, Who::Ally, Who::You]
            .into_iter()
            .filter(|&who| who != Who::Ally || self.playback.has_ally);
        all.clone().for_each(|who| self.ground(who));
        self.recent(CALLOUT_S).for_each(|(played, age_s)| self.halo(played, age_s / CALLOUT_S));
        self.chain(false);
        all.for_each(|who| self.monster(portraits, who));
        self.chain(true);
        for who in [Who::Foe, Who::You] {
            let top = (self.corner(who).top() - plate::SIZE.y + 20.0).max(self.rect.top());
            let centre = pos2(self.corner(who).center().x, top + plate::SIZE.y / 2.0);
            let rect = Rect::from_center_size(centre, plate::SIZE);
            self.plate(who, rect);
            if who == Who::You && self.playback.has_ally {
                self.ally_plate(rect.left_bottom() + vec2(0.0, 18.0));
            }
        }
        self.recent(CALLOUT_S).for_each(|(played, age_s)| self.effect(played, age_s));
        for (played, age_s) in self.recent(CALLOUT_S) {
            self.smoke(portraits, played, age_s / CALLOUT_S);
        }
        self.recent(CALLOUT_S).for_each(|(played, age_s)| self.callout(played, age_s / CALLOUT_S));
    }

    /// The space between the monsters.
    pub fn middle(&self) -> Rect {
        let inset = self.corner(Who::You).width().max(plate::SIZE.x);
        self.rect.shrink2(vec2(inset, 0.0))
    }

    /// The events of the last `span_s`, each with its age.
    fn recent(&self, span_s: f32) -> impl Iterator<Item = (&PlayedEvent, f32)> {
        let aged = self.playback.played.iter().map(|played| (played, self.now_s - played.at_s));
        aged.filter(move |(_, age_s)| *age_s < span_s)
    }

    /// Where a monster's picture is at rest.
    fn home(&self, who: Who) -> Rect {
        let corner = self.corner(who);
        if who == Who::Foe || !self.playback.has_ally {
            return corner;
        }
        let side = corner.width() * SHARED_SIZE;
        let aside = if who == Who::You { vec2(0.42, 0.0) } else { vec2(-0.36, -0.06) };
        Rect::from_center_size(
            corner.center_bottom() + (aside - vec2(0.0, 0.5)) * side,
            Vec2::splat(side),
        )
    }

    /// The area of one side, which friends share.
    fn corner(&self, who: Who) -> Rect {
        let side = (self.rect.height() - plate::SIZE.y - PICTURE_MARGIN + 30.0).min(LARGEST_SIDE);
        let from_middle = (self.rect.width() - side.max(plate::SIZE.x)) / 2.0;
        let bottom = self.rect.center_bottom() - vec2(from_middle * facing(who), PICTURE_MARGIN);
        Rect::from_center_size(bottom - vec2(0.0, side / 2.0), Vec2::splat(side))
    }

    /// The part of the picture that a monster of any size fills.
    fn body(&self, who: Who) -> Rect {
        let home = self.home(who).translate(self.jolt());
        Rect::from_min_max(home.lerp_inside(vec2(0.22, 0.36)), home.lerp_inside(vec2(0.78, GROUND)))
    }

    fn jolt(&self) -> Vec2 {
        let blows = self.recent(0.3).filter(|_| self.settings.shake);
        let size: f32 =
            blows.map(|(played, age_s)| power(played) * 7.0 * (1.0 - age_s / 0.3)).sum();
        vec2((self.now_s * 71.0).sin(), (self.now_s * 53.0).cos() * 0.6) * size
    }

    fn colour(&self, who: Who) -> Color32 {
        let species = self.rules.content.species_of(&self.playback.side(who).species);
        theme::element_colour(species.element)
    }

    fn ground(&self, who: Who) {
        let home = self.home(who);
        let colour = self.colour(who);
        let feet = self.body(who).center_bottom() - vec2(0.0, 6.0);
        effects::shaft(
            self.painter,
            feet,
            home.size() * vec2(1.15, 1.1),
            colour.gamma_multiply(0.4),
        );
        effects::dais(self.painter, feet, home.width() * 0.86, colour, self.now_s * facing(who));
        effects::motes(
            self.painter,
            home.with_max_y(feet.y),
            colour,
            self.now_s + f32::from(who as u8) * 9.0,
        );
    }

    fn monster(&self, portraits: &mut Portraits, who: Who) {
        let side = self.playback.side(who);
        let mut pose = Pose {
            forward: 0.0,
            lift: 0.0,
            opacity: f32::from(!side.gone),
            look: PortraitStyle::PLAIN,
        };
        let reach = self.middle().width() * 0.55;
        for (played, age_s) in self.recent(REACTION_S).filter(|(played, _)| played.event.who == who)
        {
            pose.react(played, age_s / REACTION_S, reach);
        }
        if let Some(held) = self.struggle().filter(|_| who == Who::Foe) {
            let tug = (held * 3.0 * PI).sin().powi(2) * f32::from(held > 0.0);
            pose.look.lean += (self.now_s * 30.0).sin() * 0.09 * tug;
            pose.look.stretch.x *= 1.0 - 0.1 * held.max(0.0);
        }
        let look = PortraitStyle {
            now_s: Some(self.now_s),
            faces_left: who == Who::Foe,
            tint: Color32::WHITE.gamma_multiply(pose.opacity),
            flash: if self.settings.flashes { pose.look.flash } else { 0.0 },
            lean: pose.look.lean * facing(who),
            ..pose.look
        };
        let shift = vec2(pose.forward * facing(who), -pose.lift) + self.jolt();
        let body = self.body(who);
        let home = self.home(who);
        let shadow = Color32::from_black_alpha(190).gamma_multiply(pose.opacity);
        let under = body.center_bottom() + vec2(shift.x, -4.0);
        components::glow(self.painter, under, body.size() * vec2(0.6, 0.11), shadow);
        let species = self.rules.content.species_of(&side.species);
        if side.modifiers.winding_up.is_some() && !side.gone {
            move_effects::gathering(self.painter, body, self.colour(who), self.now_s);
        }
        let is_guardian = who == Who::Foe && self.view.foe.is_guardian;
        let look = PortraitStyle {
            stretch: look.stretch * if is_guardian { GUARDIAN_SIZE } else { 1.0 },
            ..look
        };
        let monster = MonsterLook::new(species, side.has_rare_colouring);
        portraits.living(self.painter, monster, home.translate(shift), look);
        if side.modifiers.is_guarding && !side.gone {
            let is_block = |other: &PlayedEvent| {
                other.event.who == who && other.event.happening == Happening::Blocked
            };
            let block = self.recent(REACTION_S).find(|(played, _)| is_block(played));
            let flash = block.map_or(0.0, |(_, age_s)| 1.0 - age_s / REACTION_S);
            move_effects::shield(self.painter, body, facing(who), flash, self.now_s);
        }
        if let Some(status) = side.status.filter(|_| !side.gone) {
            effects::affliction(self.painter, body.translate(shift), status, self.now_s);
        }
    }

    /// The progress of a catch's animation, up to 1. It is below zero while the chain is still in
    /// the air.
    fn struggle(&self) -> Option<f32> {
        let progress = (self.now_s - self.playback.chained_at_s?) / STRUGGLE_S;
        Some((progress.min(1.0) - CHAIN_FLIGHT) / (1.0 - CHAIN_FLIGHT))
    }

    fn chain(&self, is_near_half: bool) {
        let (Some(held), body) = (self.struggle(), self.body(Who::Foe)) else { return };
        if held >= 0.0 {
            let radius = body.width() * (0.5 + 0.3 * (1.0 - held).powi(3));
            effects::chain_loop(self.painter, body.center(), radius, held * 3.0, is_near_half);
        } else if is_near_half {
            let flown = 1.0 + held * (1.0 - CHAIN_FLIGHT) / CHAIN_FLIGHT;
            effects::chain_throw(
                self.painter,
                [self.body(self.playback.thrower()).center(), body.center()],
                flown,
            );
        }
    }

    /// Draws the light behind a monster.
    fn halo(&self, played: &PlayedEvent, progress: f32) {
        let colour = match played.event.happening {
            Happening::Caught(_) => TEAL,
            Happening::LevelledUp(_) => AMBER,
            Happening::Showed(_) => self.colour(played.event.who),
            _ => return,
        };
        let body = self.body(played.event.who);
        effects::rays(self.painter, body.center(), body.width() * 1.6, colour, progress);
    }

    fn effect(&self, played: &PlayedEvent, age_s: f32) {
        let painter = self.painter;
        let who = played.event.who;
        let body = self.body(who);
        let progress = age_s / CALLOUT_S;
        let path = [body.center(), self.body(played.event.other).center()];
        let colour = theme::element_colour(played.element);
        match played.event.happening {
            Happening::Used { effect: Some(effect), .. } if !effect.strikes() => {}
            Happening::Used { effect: Some(MoveEffect::Quick), .. } if age_s < REACTION_S => {
                move_effects::streaks(painter, path, colour, age_s / REACTION_S);
            }
            Happening::Healed { .. } => move_effects::mending(painter, body, progress),
            Happening::Shifted(shift) if shift.is_up => {
                effects::ascent(painter, body, AMBER, progress)
            }
            Happening::Shifted(_) => move_effects::descent(painter, body, VIOLET, progress),
            Happening::Used { element, .. } if age_s < STRIKE_S => {
                effects::comet(painter, path, element, (age_s / STRIKE_S).powi(2));
            }
            Happening::Hit { .. } if age_s < REACTION_S => {
                effects::impact(
                    painter,
                    body.center(),
                    played.element,
                    power(played),
                    age_s / REACTION_S,
                );
            }
            Happening::Caught(_) => {
                let radius = body.width() * (0.5 - 1.2 * progress).max(0.2);
                for is_near_half in [false, true] {
                    effects::chain_loop(painter, body.center(), radius, 3.0 + age_s, is_near_half);
                }
            }
            Happening::BrokeFree => effects::chain_burst(painter, body.center(), progress),
            Happening::LevelledUp(_) => effects::ascent(painter, body, GOOD, progress),
            _ => {}
        }
        match (&played.event.happening, played.effect) {
            (Happening::Hit { .. }, Some(MoveEffect::Drain)) => {
                move_effects::siphon(painter, path, colour, progress)
            }
            (Happening::Hit { .. }, Some(MoveEffect::Charge)) => {
                move_effects::shockwave(painter, body.center(), colour, progress);
            }
            _ => {}
        }
    }

    /// Draws the item that a side has spent to get away, in a spreading cloud.
    fn smoke(&self, portraits: &mut Portraits, played: &PlayedEvent, progress: f32) {
        let Happening::SpentItem(name) = &played.event.happening else { return };
        let body = self.body(played.event.who);
        let grey = Color32::from_gray(190).gamma_multiply(effects::swell(progress.sqrt()));
        for puff in 0..10 {
            let spread =
                vec2(effects::scatter(puff), effects::scatter(puff * 3)) - Vec2::splat(0.5);
            let centre = body.center() + spread * body.size() * 1.6 * progress.sqrt();
            components::glow(self.painter, centre, Vec2::splat(body.width() * 0.55), grey);
        }
        if let Some(kind) = self.rules.content.items.iter().find(|kind| kind.name == *name) {
            let centre = body.center() - vec2(0.0, 70.0 * progress.sqrt());
            let picture = Rect::from_center_size(centre, Vec2::splat(64.0));
            let tint = Color32::WHITE.gamma_multiply((3.0 - 3.0 * progress).min(1.0));
            portraits.emblem(self.painter, Emblem::item(kind), picture, tint);
        }
    }

    fn callout(&self, played: &PlayedEvent, progress: f32) {
        let Some((text, colour, size)) = words_for(&played.event.happening) else { return };
        let mut painter = self.painter.clone();
        painter.multiply_opacity((4.0 - 4.0 * progress).min(1.0));
        let who = place_of(&played.event);
        let body = self.body(who);
        let is_newer_callout = |other: &PlayedEvent| {
            place_of(&other.event) == who
                && other.event.number > played.event.number
                && words_for(&other.event.happening).is_some()
        };
        let newer = self.recent(CALLOUT_S).filter(|(other, _)| is_newer_callout(other));
        let pushed_up: f32 = newer.map(|(_, age_s)| 48.0 * (age_s * 12.0).min(1.0)).sum();
        // The text is moved toward the middle, so that it does not cover the face.
        let aside = facing(who) * (body.width() * 0.6 + text.len() as f32 * size * 0.22);
        let at = body.center_top() + vec2(aside, 50.0 - 50.0 * progress.sqrt() - pushed_up);
        let pop = 1.0 + 0.5 * (1.0 - progress * 8.0).max(0.0);
        Pen::new(bold(size), colour).shout(&painter, at, &text, pop);
    }
}

/// Returns 1 for the side that faces right, and -1 for the foe.
fn facing(who: Who) -> f32 {
    if who == Who::Foe { -1.0 } else { 1.0 }
}
