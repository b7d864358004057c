//! A player: a hooded traveller with a lantern.

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_engine::{Colour, Face, Image, Quad, TextStyle};
use gloam_rules::robots::Kit;

use super::WorldPainter;
use crate::art::palette::{AMBER, INK, MUTED, PARCHMENT};
use crate::art::sketch::{Gradient, Sketch};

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
    pub cloak_rgb: u32,
    /// The kit, which decides the headgear.
    pub kit: Option<Kit>,
    pub opacity: f32,
}

impl Avatar {
    pub const VIEWER_CLOAK_RGB: u32 = 0xe0563c;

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

        let from_behind = self.facing.normalize_or_zero().y < -0.75;
        let cloak = Colour::hex(self.cloak_rgb);
        let kit = self.kit;
        let sprite = painter.posed_picture(
            ("traveller", self.cloak_rgb, kit.map(Kit::name)),
            from_behind,
            move |detail| traveller(cloak, kit, from_behind, HEIGHT_PX * detail),
        );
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
        let sprite = painter.picture("lantern", |detail| lantern(22.0 * detail));
        let picture = Quad::sprite(sprite, centre, Vec2::splat(22.0)).rotated(swing);
        painter.stand(self.foot(), picture.tinted(Colour::WHITE.faded(self.opacity)));
        painter.float(Quad::glow(centre, 44.0, AMBER.faded(0.6 * self.opacity)));
        if !is_viewer {
            painter.light(self.position, 240.0, AMBER.faded(0.8 * self.opacity));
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

/// Draws the picture of a player, facing right.
pub fn traveller(cloak: Colour, kit: Option<Kit>, from_behind: bool, side_texels: f32) -> Image {
    let leather = Colour::hex(0x8a5c3c);
    let mut sketch = Sketch::new(side_texels);
    sketch.shrink(0.92);
    sketch.ink(2.2);
    if !from_behind {
        sketch.blob(
            &[(18.0, 48.0), (42.0, 44.0), (42.0, 80.0), (16.0, 80.0)],
            Gradient::shaded(leather),
        );
    }
    let robe = [
        (38.0, 42.0),
        (62.0, 42.0),
        (70.0, 70.0),
        (75.0, 92.0),
        (56.0, 88.0),
        (44.0, 93.0),
        (20.0, 90.0),
        (31.0, 68.0),
    ];
    sketch.blob(&robe, Gradient(cloak, cloak.shaded(0.5)));
    sketch.curve([(60.0, 58.0), (70.0, 64.0), (78.0, 54.0)], 9.0, cloak.shaded(0.85));
    sketch.leaf([(44.0, 52.0), (28.0, 50.0), (14.0, 62.0)], 9.0, PARCHMENT.shaded(0.8));
    sketch.curve([(36.0, 49.0), (50.0, 60.0), (65.0, 49.0)], 8.0, PARCHMENT);
    let is_under_a_hat = matches!(kit, Some(Kit::Striker | Kit::Phaser));
    let tip = if is_under_a_hat { (40.0, 16.0) } else { (20.0, 6.0) };
    let hood = [(27.0, 52.0), (27.0, 24.0), tip, tip, (56.0, 6.0), (77.0, 26.0), (74.0, 53.0)];
    sketch.blob(&hood, Gradient(cloak.mix(Colour::WHITE, 0.25), cloak.shaded(0.8)));
    if from_behind {
        sketch.blob(
            &[(32.0, 54.0), (64.0, 54.0), (67.0, 84.0), (29.0, 84.0)],
            Gradient::shaded(leather),
        );
        sketch.ink(0.0);
        sketch.curve([(34.0, 65.0), (48.0, 73.0), (62.0, 65.0)], 2.0, leather.shaded(0.4));
        sketch.dot((48.0, 70.0), 3.0, AMBER);
    } else {
        sketch.ink(0.0);
        sketch.oval((56.0, 36.0), (15.0, 12.5), INK);
        for x in [51.0, 63.0] {
            sketch.oval((x, 36.0), (2.8, 4.4), Colour::hex(0xffeeb0));
        }
        sketch.curve([(54.0, 62.0), (57.0, 74.0), (55.0, 87.0)], 1.6, cloak.shaded(0.35));
    }
    if let Some(kit) = kit {
        headgear(&mut sketch, kit, cloak, from_behind);
    }
    sketch.finish()
}

/// Gives each kit its own outline.
fn headgear(sketch: &mut Sketch, kit: Kit, cloak: Colour, from_behind: bool) {
    const STEEL: Colour = Colour::hex(0xb8c0d0);
    sketch.ink(2.0);
    match kit {
        Kit::Striker => {
            sketch.leaf([(34.0, 22.0), (14.0, 22.0), (14.0, 3.0)], 10.0, PARCHMENT);
            sketch.leaf([(68.0, 22.0), (88.0, 22.0), (86.0, 3.0)], 10.0, PARCHMENT);
            let helm = [(23.0, 30.0), (23.0, 30.0), (26.0, 4.0), (76.0, 4.0), (79.0, 28.0)];
            sketch.blob(&[&helm[..], &[(79.0, 28.0)]].concat(), Gradient::shaded(STEEL));
            sketch.oval((32.0, 57.0), (12.0, 8.0), Gradient::shaded(STEEL));
        }
        Kit::Leaper => {
            for (bend, tip) in [((12.0, 40.0), (3.0, 22.0)), ((14.0, 54.0), (3.0, 44.0))] {
                sketch.leaf([(34.0, 58.0), bend, tip], 11.0, Gradient::shaded(PARCHMENT));
            }
            sketch.line((28.0, 21.0), (72.0, 19.0), 4.0, Colour::hex(0x5c3c28));
            for x in [49.0, 66.0].into_iter().filter(|_| !from_behind) {
                sketch.dot((x, 18.0), 7.0, Gradient(Colour::WHITE, Colour::hex(0x70e0c0)));
            }
        }
        Kit::Phaser => {
            let brim = [(8.0, 28.0), (8.0, 28.0), (50.0, -2.0), (50.0, -2.0), (94.0, 27.0)];
            let hat = [&brim[..], &[(94.0, 27.0), (50.0, 33.0)]].concat();
            sketch.blob(&hat, Gradient(cloak.mix(Colour::WHITE, 0.7), cloak.shaded(0.8)));
            sketch.star((52.0, 17.0), 4, (8.0, 4.0), Colour::hex(0xd8b0ff));
        }
        Kit::Shade => {
            for x in [36.0, 66.0] {
                let ear = [(x - 9.0, 20.0), (x + (x - 50.0) * 0.4, 2.0), (x + 9.0, 20.0)];
                sketch.polygon(&ear, cloak.shaded(0.55));
            }
            if !from_behind {
                let mask = [(38.0, 22.0), (76.0, 22.0), (74.0, 44.0), (59.0, 56.0), (40.0, 44.0)];
                sketch.blob(&mask, Gradient(Colour::WHITE, PARCHMENT.shaded(0.8)));
                sketch.ink(0.0);
                sketch.line((46.0, 33.0), (53.0, 37.0), 3.5, INK);
                sketch.line((69.0, 33.0), (62.0, 37.0), 3.5, INK);
            }
        }
    }
}

fn lantern(side_texels: f32) -> Image {
    let brass = Colour::hex(0x7a5428);
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(4.0);
    sketch.curve([(38.0, 28.0), (50.0, -8.0), (62.0, 28.0)], 4.0, brass);
    sketch.blob(
        &[(30.0, 30.0), (70.0, 30.0), (80.0, 88.0), (20.0, 88.0)],
        Gradient(AMBER, Colour::hex(0xffe9a8)),
    );
    sketch.line((34.0, 30.0), (66.0, 30.0), 9.0, brass);
    sketch.line((32.0, 88.0), (68.0, 88.0), 8.0, brass);
    sketch.ink(0.0);
    sketch.oval((50.0, 62.0), (11.0, 16.0), Colour::WHITE);
    sketch.finish()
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
