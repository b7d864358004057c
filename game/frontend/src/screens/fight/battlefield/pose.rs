//! How a monster moves at each event.

use std::f32::consts::PI;

use egui::{Vec2, vec2};
use gloam_rules::taming::{Happening, MoveEffect};

use super::REACTION_S;
use crate::screens::fight::playback::{PlayedEvent, STRIKE_S};
use crate::screens::portraits::PortraitStyle;

/// A monster's offset from its resting pose, as if it faced right.
pub(super) struct Pose {
    pub forward: f32,
    pub lift: f32,
    pub opacity: f32,
    pub look: PortraitStyle,
}

impl Pose {
    pub fn react(&mut self, played: &PlayedEvent, progress: f32, reach: f32) {
        let left = 1.0 - progress;
        let hop = (progress * PI).sin();
        match played.event.happening {
            Happening::Entered { .. } => {
                self.forward = -150.0 * left * left;
                self.lift = 40.0 * hop * left;
                self.opacity = (progress * 3.0).min(1.0);
            }
            Happening::Used { effect: Some(MoveEffect::Guard), .. } | Happening::WindsUp { .. } => {
                self.forward -= 26.0 * hop;
                self.look.stretch = self.look.stretch * vec2(1.0 + 0.1 * hop, 1.0 - 0.16 * hop);
            }
            Happening::Used { effect: Some(MoveEffect::Heal | MoveEffect::Rally), .. }
            | Happening::Showed(_) => {
                self.lift += 22.0 * hop;
                self.look.stretch = self.look.stretch * vec2(1.0 + 0.05 * hop, 1.0 + 0.14 * hop);
                self.look.flash = 0.4 * hop;
            }
            Happening::Used { effect: Some(MoveEffect::Quick), .. } => {
                let out = (progress * 5.0).min(1.0) * (left * 2.2).min(1.0);
                self.forward += reach * 1.5 * out;
                self.look.stretch = self.look.stretch * vec2(1.0 + 0.3 * out, 1.0 - 0.15 * out);
            }
            Happening::Used { .. } => {
                let thrust = lunge(progress * REACTION_S);
                self.forward += reach * thrust;
                self.lift += 26.0 * thrust.max(0.0);
                self.look.lean += 0.2 * thrust;
                self.look.stretch =
                    self.look.stretch * vec2(1.0 + 0.12 * thrust, 1.0 - 0.08 * thrust.abs());
            }
            Happening::Hit { .. } | Happening::Suffered { .. } | Happening::Stung { .. } => {
                let film = left * left * power(played).max(0.4);
                self.forward += ((progress * 30.0).sin() * 10.0 - 38.0) * film;
                self.look.lean -= 0.18 * film;
                self.look.stretch = self.look.stretch * vec2(1.0 - 0.1 * film, 1.0 + 0.05 * film);
                self.look.flash = left * left;
            }
            Happening::BrokeFree | Happening::LevelledUp(_) => self.lift += 44.0 * hop,
            Happening::LostTurn(_) | Happening::CouldNotFlee => {
                self.forward += (progress * 40.0).sin() * 9.0 * left;
            }
            Happening::Fainted => {
                self.look.stretch = vec2(1.0 + 0.2 * progress, 1.0 - 0.7 * progress * progress);
                self.opacity = (2.0 * left).min(1.0);
            }
            Happening::Caught(_) => {
                self.look.stretch = Vec2::splat(left);
                self.look.flash = left;
                self.lift = 100.0 * progress;
                self.opacity = 1.0;
            }
            Happening::Fled => {
                self.forward = -320.0 * progress;
                self.lift = 30.0 * hop;
                self.opacity = left;
            }
            _ => {}
        }
    }
}

/// How far forward an attacker is. It draws back, reaches 1 as the hit lands, and returns.
fn lunge(age_s: f32) -> f32 {
    let wind_up_s = STRIKE_S * 0.45;
    if age_s < wind_up_s {
        -0.15 * age_s / wind_up_s
    } else if age_s < STRIKE_S {
        egui::remap(age_s, wind_up_s..=STRIKE_S, -0.15..=1.0)
    } else {
        egui::remap(age_s, STRIKE_S..=REACTION_S, 1.0..=0.0)
    }
}

/// The size of a hit's effects: 1 for an ordinary hit, and 0 for an event that is not a hit.
pub(super) fn power(played: &PlayedEvent) -> f32 {
    match played.event.happening {
        Happening::Hit { critical: true, .. } => 1.6,
        Happening::Hit { element_pct: 101.., .. } => 1.3,
        Happening::Hit { element_pct: ..=99, .. } => 0.7,
        Happening::Hit { .. } => 1.0,
        _ => 0.0,
    }
}
