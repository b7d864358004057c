//! What the player stands to lose, on the HUD: the bag, the satchel and badges. Each shows only
//! once it holds something.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Quad};
use gloam_rules::TICK_HZ;

use super::ExtractionView;
use super::hud::draw_portrait;
use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::art::palette::{AMBER, INK, MUTED, PARCHMENT, STORM};
use crate::modes::hud::{Hud, LABEL, MARGIN, SMALL};

const WIDTH: f32 = 232.0;
const HEIGHT: f32 = 52.0;
const GAP: f32 = 6.0;
/// The panels stand on top of the chain's panel and its key hint, which are this high.
const CHAIN_HEIGHT: f32 = 92.0;
const SLOT_WIDTH: f32 = 32.0;

impl ExtractionView {
    pub(super) fn draw_carried(&self, hud: &mut Hud<'_, '_>) {
        let mut centre = hud.size - MARGIN - vec2(WIDTH / 2.0, CHAIN_HEIGHT + HEIGHT / 2.0);
        if !self.inventory.bag.is_empty() {
            self.draw_bag(hud, centre);
            centre.y -= HEIGHT + GAP;
        }
        if !self.inventory.satchel.is_empty() {
            self.draw_satchel(hud, centre);
            centre.y -= HEIGHT + GAP;
        }
        self.draw_badges(hud, centre + vec2(WIDTH / 2.0, 8.0));
        self.draw_veil_time(hud);
    }

    fn draw_bag(&self, hud: &mut Hud<'_, '_>, centre: Vec2) {
        let bag = &self.inventory.bag;
        let size = self.tuning.taming.growth.bag_slots.into();
        let slots = draw_holder(hud, centre, Emblem::Bag, bag.len().max(size), MUTED);
        let kinds = bag.iter().filter_map(|item| self.content.item_of(item));
        for (kind, slot) in kinds.zip(slots) {
            hud.emblem(Emblem::item(kind), slot, 28.0);
        }
        let caption = if self.is_only_watching {
            "Bag".to_owned()
        } else {
            format!("{}: pack · {}: best remedy", self.pack_key, self.remedy_key)
        };
        draw_caption(hud, centre, &caption, MUTED);
    }

    fn draw_satchel(&self, hud: &mut Hud<'_, '_>, centre: Vec2) {
        let satchel = &self.inventory.satchel;
        let size = self.tuning.taming.growth.satchel_size.into();
        let slots = draw_holder(hud, centre, Emblem::Satchel, satchel.len().max(size), AMBER);
        for (monster, slot) in satchel.iter().zip(slots) {
            draw_portrait(hud, MonsterLook::of(monster, &self.content), slot - vec2(0.0, 4.0), 1.0);
        }
        let caption = if satchel.len() >= size {
            "Full. Safe only once out"
        } else {
            "Safe only once you are out"
        };
        draw_caption(hud, centre, caption, AMBER);
    }

    /// Draws the badges that are won but not yet carried out, leftward from `right`.
    fn draw_badges(&self, hud: &mut Hud<'_, '_>, right: Vec2) {
        let mut at = right - vec2(SLOT_WIDTH / 2.0, 0.0);
        for guardian in self.inventory.badges.iter().filter_map(|key| self.content.guardian_of(key))
        {
            let emblem = Emblem::badge(guardian, &self.content, true);
            hud.add(Quad::glow(at, 28.0, emblem.colour().faded(0.3 + 0.3 * hud.pulse(0.5))));
            hud.emblem(emblem, at, SLOT_WIDTH);
            at.x -= SLOT_WIDTH;
        }
        if !self.inventory.badges.is_empty() {
            hud.text("Yours once you are out", at + vec2(10.0, 0.0), SMALL.right().coloured(AMBER));
        }
    }

    /// The time for which a veil still hides the player.
    pub(super) fn veil_left_s(&self) -> f32 {
        (self.inventory.veiled_until_tick as f32 / TICK_HZ as f32 - self.scene.elapsed_s).max(0.0)
    }

    fn draw_veil_time(&self, hud: &mut Hud<'_, '_>) {
        let left_s = self.veil_left_s();
        if left_s > 0.0 {
            let centre = vec2(hud.size.x / 2.0, hud.size.y - MARGIN - 34.0);
            hud.panel(centre, vec2(140.0, 26.0), STORM);
            hud.text(&format!("Veiled for {} s", left_s.ceil()), centre, LABEL.coloured(PARCHMENT));
        }
    }
}

/// Draws a panel with its emblem and `count` empty slots, and returns the middle of each slot.
fn draw_holder(
    hud: &mut Hud<'_, '_>,
    centre: Vec2,
    emblem: Emblem,
    count: usize,
    rim: Colour,
) -> Vec<Vec2> {
    hud.panel(centre, vec2(WIDTH, HEIGHT), rim);
    let left = centre - vec2(WIDTH / 2.0, 0.0);
    hud.emblem(emblem, left + vec2(23.0, 0.0), 32.0);
    let step = ((WIDTH - 50.0) / count as f32).min(SLOT_WIDTH + 6.0);
    let slot = |place: usize| left + vec2(44.0 + step * (place as f32 + 0.5), -7.0);
    let slots = Vec::from_iter((0..count).map(slot));
    for &slot in &slots {
        let radius = (step / 2.0 - 1.0).min(14.0);
        hud.add(Quad::circle(slot, radius, INK.faded(0.8)));
        hud.add(Quad::circle(slot, radius, rim.faded(0.3)).outline(1.0));
    }
    slots
}

fn draw_caption(hud: &mut Hud<'_, '_>, centre: Vec2, caption: &str, colour: Colour) {
    let mut style = SMALL.left().coloured(colour);
    style.size *= ((WIDTH - 54.0) / hud.canvas.text_width(caption, style)).min(1.0);
    hud.text(caption, centre + vec2(46.0 - WIDTH / 2.0, 16.0), style);
}
