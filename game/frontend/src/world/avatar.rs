//! A player: a tamer who walks, and swings a lantern.

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_engine::{Colour, Face, Quad, TextStyle};

use super::WorldPainter;
use crate::art::palette::{AMBER, INK, MUTED};
use crate::art::tamer::{Tamer, TamerPose};

const HEIGHT_PX: f32 = 65.0;
/// The feet are drawn this far south of the body's centre.
const FOOT_PX: f32 = 8.0;
/// Where a name goes, above the body's centre.
pub const NAME_ABOVE_PX: f32 = 63.0;

#[derive(Clone, Copy)]
pub struct Avatar {
    pub position: Vec2,
    pub velocity_px_per_s: Vec2,
    pub facing: Vec2,
    pub tamer: Tamer,
    pub opacity: f32,
}

impl Avatar {
    pub fn foot(&self) -> Vec2 {
        self.position + vec2(0.0, FOOT_PX)
    }

    pub fn draw(&self, painter: &mut WorldPainter<'_, '_>) {
        self.draw_posed(painter, 0.0, 0.0);
    }

    /// Draws the player `lift_px` above the ground, and whitened by `flash`, from 0 to 1.
    pub fn draw_posed(&self, painter: &mut WorldPainter<'_, '_>, lift_px: f32, flash: f32) {
        let foot = self.foot();
        let sole = foot - vec2(0.0, lift_px);
        let pace = (self.velocity_px_per_s.length() / 200.0).min(1.0);
        let stride = (painter.seconds * 15.0).sin() * pace;
        let tint = Colour::WHITE.faded(self.opacity);
        painter.shadow(foot, 30.0 * self.opacity);
        for side in [-1.0, 1.0] {
            let step = self.velocity_px_per_s.normalize_or_zero() * vec2(6.0, 3.0) * stride * side;
            let boot = Quad::rect(
                sole + vec2(side * 5.0, -3.0) + step,
                vec2(8.0, 8.0),
                INK.faded(self.opacity),
            );
            painter.stand(foot, boot.rounded(3.5));
        }

        let tamer = self.tamer;
        let sway_phase = painter.seconds * if pace > 0.1 { 15.0 } else { 2.4 };
        let is_from_behind = self.facing.normalize_or_zero().y < -0.75;
        let pose = TamerPose { is_from_behind, sway: tamer.sway(sway_phase) };
        let draw = move |detail| tamer.picture(pose, HEIGHT_PX * detail);
        let sprite = painter.posed_picture(tamer, pose, draw);
        let breath = (painter.seconds * 2.4).sin() * 0.015;
        let size = vec2(1.0 - breath, 1.0 + breath) * HEIGHT_PX;
        let centre = sole - vec2(0.0, size.y * 0.47 + stride.abs() * 2.5);
        let lean = self.velocity_px_per_s.x.clamp(-320.0, 320.0) / 2200.0;
        let body = Quad::sprite(sprite, centre, size).rotated(lean).mirrored(self.facing.x < 0.0);
        painter.stand(foot, body.tinted(tint).lit(0.35));
        painter.flash(foot, body, flash);
    }

    /// Only the viewer's lantern casts shadows; the others' make a plain pool of light.
    pub fn draw_lantern(&self, painter: &mut WorldPainter<'_, '_>, is_viewer: bool) {
        let side = if self.facing.x < 0.0 { -1.0 } else { 1.0 };
        let pace = (self.velocity_px_per_s.length() / 200.0).min(1.0);
        let swing = (painter.seconds * 7.5).sin() * (0.05 + 0.3 * pace);
        let hand = self.foot() + vec2(side * 18.0, -27.0);
        let centre = hand + vec2(0.0, 10.0).rotate_angle(swing);
        let lantern = self.tamer.look.lantern;
        let sprite = painter.picture(lantern, move |detail| lantern.picture(22.0 * detail));
        let picture = Quad::sprite(sprite, centre, Vec2::splat(22.0)).rotated(swing);
        painter.stand(self.foot(), picture.tinted(Colour::WHITE.faded(self.opacity)));
        painter.float(Quad::glow(centre, 44.0, lantern.glow().faded(0.6 * self.opacity)));
        if !is_viewer {
            painter.light(
                self.position,
                240.0,
                lantern.glow().mix(AMBER, 0.4).faded(0.8 * self.opacity),
            );
        }
    }

    pub fn draw_name(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        name: &str,
        is_bot: bool,
        colour: Colour,
    ) {
        let scale = painter.text_scale;
        let tag_size = vec2(27.0, 13.0) * scale;
        let style = TextStyle::centred(Face::Bold, 14.0 * scale, colour);
        let mut at = self.position - vec2(0.0, NAME_ABOVE_PX);
        let width = painter.text_width(name, style);
        if !painter.claim_tag(at, vec2(width + tag_size.x * f32::from(is_bot), tag_size.y)) {
            return;
        }
        if is_bot {
            at.x -= tag_size.x / 2.0;
            let tag = at + vec2((width + tag_size.x) / 2.0 + 1.0, 0.0);
            painter.float(Quad::rect(tag, tag_size, INK.faded(0.75)).rounded(4.0));
            painter.label("BOT", tag, TextStyle::centred(Face::Bold, 10.0 * scale, MUTED));
        }
        painter.label(name, at, style);
    }

    /// Draws the badge that shows that the player's link has stalled, which is why they glide or
    /// stand still.
    pub fn draw_stall_mark(&self, painter: &mut WorldPainter<'_, '_>) {
        let centre = self.position - vec2(0.0, NAME_ABOVE_PX + 28.0);
        painter.float(Quad::rect(centre, vec2(76.0, 17.0), INK.faded(0.85)).rounded(5.0));
        // The bars of a signal meter, of which only the first is lit.
        for (bar, colour) in [(0.0, AMBER), (1.0, MUTED.faded(0.5)), (2.0, MUTED.faded(0.5))] {
            let height = 4.0 + 3.0 * bar;
            let middle = centre + vec2(4.5 * bar - 31.0, 5.0 - height / 2.0);
            painter.float(Quad::rect(middle, vec2(3.0, height), colour));
        }
        let style = TextStyle::centred(Face::Bold, 11.0, AMBER);
        painter.label("STALLED", centre + vec2(8.0, 0.0), style);
    }
}

/// Draws the net graph's ghosts: a ring where the newest snapshot has each thing, tied to where the
/// thing is drawn.
pub fn draw_ghosts<T>(
    painter: &mut WorldPainter<'_, '_>,
    things: &[SceneThing<T>],
    viewer: Vec2,
    viewer_on_server_px: [f32; 2],
) {
    let others = things.iter().filter_map(|seen| Some((seen.position_px.into(), seen.newest_px?)));
    for (drawn, newest) in others.chain([(viewer, viewer_on_server_px)]) {
        painter.float(Quad::line(drawn, newest.into(), 1.5, Colour::WHITE.faded(0.6)));
        painter.float(Quad::circle(newest.into(), 13.0, Colour::WHITE.faded(0.8)).outline(2.0));
    }
}
