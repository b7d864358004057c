//! Pictures, motion and sound for what a chest gives, and for each item that is used.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Quad, TextStyle};
use gloam_rules::taming::{Find, ItemEffect, Key};

use super::ExtractionView;
use super::sprites::chain_colour;
use crate::art::emblem::Emblem;
use crate::art::palette::{AMBER, GOOD, INK, MUTED, PARCHMENT, STORM};
use crate::art::sound::{Cue, Sounds};
use crate::modes::hud::{Banner, Hud, LABEL};
use crate::world::WorldPainter;

const LINE_S: f32 = 3.0;
/// A further line replaces the oldest.
const MAX_LINES: usize = 3;
/// How long a used item takes to rise from the player and fade.
const USE_S: f32 = 1.3;

/// A line under the player, about something that was found or used.
pub struct ItemLine {
    emblem: Option<Emblem>,
    words: String,
    colour: Colour,
    at_s: f32,
}

/// The item that was used last.
#[derive(Clone, Copy)]
pub struct UsedItem {
    emblem: Emblem,
    at_s: f32,
}

impl ExtractionView {
    pub(super) fn announce_find(&mut self, find: &Find, is_taken: bool, sounds: &mut Sounds) {
        match find {
            Find::Chain(chain) => {
                let kind = self.content.chain_of(chain);
                if is_taken {
                    self.add_line(None, format!("Found: {}", kind.name), chain_colour(kind));
                    sounds.play(Cue::Chest);
                } else {
                    let words = format!("The {} stays: you carry too many chains", kind.name);
                    self.add_line(None, words, MUTED);
                }
            }
            Find::Item(item) => {
                let Some(kind) = self.content.item_of(item) else { return };
                let emblem = Some(Emblem::item(kind));
                if is_taken {
                    self.add_line(emblem, format!("Found: {}", kind.name), PARCHMENT);
                    sounds.play(Cue::ItemFound);
                } else {
                    let key = &self.pack_key;
                    let detail = format!("Press {key} at the chest, and use or drop something.");
                    self.round.banner = Banner::new("Your bag is full", detail, AMBER);
                    let effect = kind.effect.describe();
                    self.add_line(emblem, format!("In the chest: {}. {effect}", kind.name), AMBER);
                    sounds.play(Cue::Refused);
                }
            }
        }
    }

    pub(super) fn announce_use(&mut self, item: &Key, sounds: &mut Sounds) {
        let Some(kind) = self.content.item_of(item) else { return };
        let emblem = Emblem::item(kind);
        let (result, cue, colour, reach_px) = match kind.effect {
            ItemEffect::Heal { .. } => ("heals", Cue::RemedyUsed, GOOD, 90.0),
            ItemEffect::Revive { .. } => ("wakes a monster", Cue::RemedyUsed, AMBER, 130.0),
            ItemEffect::Lure { .. } => {
                ("calls a rare monster", Cue::LureUsed, emblem.colour(), 320.0)
            }
            ItemEffect::Veil { .. } => ("hides you", Cue::VeilUsed, STORM, 110.0),
            ItemEffect::Smoke | ItemEffect::Material | ItemEffect::Charm(_) => return,
        };
        self.add_line(Some(emblem), format!("The {} {result}", kind.name), PARCHMENT);
        self.used_item = Some(UsedItem { emblem, at_s: self.round.seconds });
        self.round.effects.burst(self.position(), reach_px, colour);
        sounds.play(cue);
    }

    fn add_line(&mut self, emblem: Option<Emblem>, words: String, colour: Colour) {
        if self.item_lines.len() == MAX_LINES {
            self.item_lines.remove(0);
        }
        self.item_lines.push(ItemLine { emblem, words, colour, at_s: self.round.seconds });
    }

    pub(super) fn draw_item_lines(&self, hud: &mut Hud<'_, '_>) {
        let age_s = |line: &ItemLine| self.round.seconds - line.at_s;
        let mut centre = hud.size / 2.0 + vec2(0.0, 58.0);
        for line in self.item_lines.iter().filter(|line| age_s(line) < LINE_S) {
            let opacity = (age_s(line).min(LINE_S - age_s(line)) * 5.0).clamp(0.0, 1.0);
            let colour = line.colour.faded(opacity);
            let style = TextStyle { size: 16.0 * hud.text_boost, ..LABEL.left().coloured(colour) };
            let height = style.size + 12.0;
            let indent = if line.emblem.is_some() { height + 4.0 } else { 0.0 };
            let width = indent + hud.canvas.text_width(&line.words, style);
            let plate = Quad::rect(centre, vec2(width + 20.0, height), INK.faded(0.75 * opacity));
            hud.add(plate.rounded(10.0));
            let left = centre - vec2(width / 2.0, 0.0);
            if let Some(emblem) = line.emblem {
                let picture = emblem.quad(hud.canvas, left + vec2(height / 2.0, 0.0), height);
                hud.add(picture.tinted(Colour::WHITE.faded(opacity)));
            }
            hud.text(&line.words, left + vec2(indent, 0.0), style);
            centre.y += height + 3.0;
        }
    }

    /// Draws the item that rises from the player as it is used, and the wisps of a veil.
    pub(super) fn draw_item_effects(&self, painter: &mut WorldPainter<'_, '_>) {
        let here = self.position();
        if let Some(UsedItem { emblem, at_s }) = self.used_item
            && self.round.seconds < at_s + USE_S
        {
            let left = 1.0 - (self.round.seconds - at_s) / USE_S;
            let at = here - vec2(0.0, 84.0 - 50.0 * left.powi(3));
            let opacity = (left * 3.0).min(1.0);
            painter.float(Quad::glow(at, 44.0, emblem.colour().faded(0.6 * opacity)));
            let picture =
                painter.emblem(emblem, at, 40.0).rotated(0.3 * left * (left * 14.0).sin());
            painter.float(picture.tinted(Colour::WHITE.faded(opacity)));
        }
        let thickness = self.veil_left_s().min(1.0);
        if thickness > 0.0 {
            for wisp in 0..6_u8 {
                let turn = self.round.seconds * 1.4 + f32::from(wisp) * std::f32::consts::TAU / 6.0;
                let at = here + Vec2::from_angle(turn) * vec2(28.0, 18.0) - vec2(0.0, 14.0);
                painter.float(Quad::circle(at, 17.0, STORM.faded(0.4 * thickness)).soft(15.0));
            }
        }
    }
}
