//! The robots: their bodies, faces, shields and speech.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Image, Quad, TextStyle};
use gloam_rules::robots::{Group, RobotState, Speech, Team};

use super::team_colour;
use crate::art::palette::{AMBER, DANGER, INK, PARCHMENT};
use crate::art::sketch::{Gradient, Sketch};
use crate::world::WorldPainter;

const SHELL: Colour = Colour::hex(0xe8e4dc);
const IRON: Colour = Colour::hex(0x4c5064);
const GLASS: Colour = Colour::hex(0x141828);
pub const SHIELD: Colour = Colour::hex(0xb8a0ff);

pub struct Robot {
    pub team: Team,
    pub group: Group,
    pub state: RobotState,
    pub position: Vec2,
    pub velocity_px_per_s: Vec2,
    pub faces_left: bool,
    /// A phase offset, which keeps neighbours from moving in step.
    pub rhythm: f32,
    pub flash: f32,
}

/// A robot's proportions, in the units of its sketch.
struct Build {
    side_px: f32,
    eyes: Vec2,
    badge: Vec2,
}

fn build_of(group: Group) -> Build {
    match group {
        Group::A => Build { side_px: 70.0, eyes: vec2(55.0, 44.0), badge: vec2(50.0, 66.0) },
        Group::B => Build { side_px: 84.0, eyes: vec2(54.0, 30.0), badge: vec2(50.0, 59.0) },
        Group::C => Build { side_px: 100.0, eyes: vec2(53.0, 30.0), badge: vec2(50.0, 57.0) },
    }
}

impl Robot {
    fn foot(&self) -> Vec2 {
        self.position + vec2(0.0, 20.0)
    }

    pub fn crown(&self) -> Vec2 {
        self.foot() - vec2(0.0, build_of(self.group).side_px + 2.0)
    }

    pub fn draw(&self, painter: &mut WorldPainter<'_, '_>) {
        let Build { side_px, eyes, badge } = build_of(self.group);
        let time = painter.seconds + self.rhythm;
        let foot = self.foot();
        let colour = team_colour(self.team);
        let (wobble, hop_px, tone) = match self.state {
            RobotState::Patrolling => ((time * 4.0).sin() * 0.04, 1.5, 1.0),
            RobotState::Fleeing => ((time * 19.0).sin() * 0.14, 6.0, 1.0),
            RobotState::Dying => ((time * 31.0).sin() * 0.1 + 0.3, 2.0, 0.5),
        };
        let hover_px = if self.group == Group::C { 5.0 + 3.0 * (time * 2.4).sin() } else { 0.0 };
        let pivot = foot - vec2(0.0, hover_px + hop_px * (time * 11.0).sin().abs());
        let lean = wobble + self.velocity_px_per_s.x / 1100.0;
        let mirror = vec2(if self.faces_left { -1.0 } else { 1.0 }, 1.0);
        let place = |in_sketch: Vec2| {
            pivot + ((in_sketch - vec2(50.0, 95.0)) * mirror * side_px / 100.0).rotate_angle(lean)
        };

        painter.shadow(foot, side_px * 0.55);
        painter.light(self.position, 170.0, colour.faded(0.7 * tone));
        if self.group == Group::C {
            let jet = 20.0 + 4.0 * (time * 27.0).sin();
            painter.stand(foot, Quad::glow(place(vec2(50.0, 92.0)), jet * 1.4, colour.shaded(1.6)));
        }
        let is_striding = (time * 6.0).fract() < 0.5;
        let group = self.group;
        let key = ("robot", self.team.index(), group.index());
        let sprite = painter.posed_picture(key, is_striding, move |detail| {
            body(group, colour, is_striding, side_px * detail)
        });
        let body = Quad::sprite(sprite, place(Vec2::splat(50.0)), Vec2::splat(side_px));
        let body = body.rotated(lean).mirrored(self.faces_left);
        painter.stand(foot, body.tinted(Colour::WHITE.shaded(tone)).lit(0.3));
        painter.flash(foot, body, self.flash);
        for side in [-1.0, 1.0] {
            self.draw_eye(painter, place(eyes + vec2(side * 8.0, 0.0)), time);
        }
        let letter = TextStyle::centred(Face::Bold, 13.0, PARCHMENT.shaded(tone));
        painter.stand_text(foot, &self.group.letter().to_string(), place(badge), letter);
        if self.state == RobotState::Dying {
            self.draw_fumes(painter, time);
        }
    }

    fn draw_eye(&self, painter: &mut WorldPainter<'_, '_>, at: Vec2, time: f32) {
        let foot = self.foot();
        let glow = team_colour(self.team).mix(Colour::WHITE, 0.55);
        match self.state {
            RobotState::Patrolling => {
                let height = if time % 3.1 < 0.13 { 2.0 } else { 10.0 };
                painter.stand(foot, Quad::rect(at, vec2(6.0, height), glow).rounded(3.0));
            }
            RobotState::Fleeing => painter.stand(foot, Quad::circle(at, 5.0, AMBER).outline(2.2)),
            RobotState::Dying => {
                for stroke in [vec2(3.0, 3.0), vec2(3.0, -3.0)] {
                    painter.stand(foot, Quad::line(at - stroke, at + stroke, 2.2, DANGER));
                }
            }
        }
    }

    fn draw_fumes(&self, painter: &mut WorldPainter<'_, '_>, time: f32) {
        for puff in (0..4u8).map(f32::from) {
            let age = (time * 1.3 + puff / 4.0).fract();
            let at = self.position + vec2((puff * 2.4).sin() * 14.0, -30.0 - age * 60.0);
            let smoke = IRON.shaded(0.5).faded(0.8 - age * 0.8);
            painter.float(Quad::circle(at, 8.0 + age * 14.0, smoke).soft(7.0));
            let flight = Vec2::from_angle(puff * 1.9 + time.floor()) * age * 50.0;
            painter.spark(self.position + flight - vec2(0.0, 20.0), 1.6, AMBER.faded(1.0 - age));
        }
    }

    pub fn draw_shield(&self, painter: &mut WorldPainter<'_, '_>) {
        let side_px = build_of(self.group).side_px;
        let centre = self.foot() - vec2(0.0, side_px * 0.47);
        let across = side_px * 1.25;
        let sprite = painter.picture("shield", |detail| shield((120.0 * detail) as u32));
        let shimmer = 0.8 + 0.15 * (painter.seconds * 2.5 + self.rhythm).sin() + self.flash;
        let bubble =
            Quad::sprite(sprite, centre, Vec2::splat(across)).rotated(painter.seconds * 0.3);
        painter.stand(self.foot(), bubble.tinted(SHIELD.faded(shimmer).additive()));
        let glint = Quad::circle(centre, across * 0.42, Colour::WHITE.faded(0.6)).outline(2.5);
        painter.stand(self.foot(), glint.arc(-2.7, 0.8));
    }

    /// Draws a speech bubble. `choice` picks among the lines for this kind of speech.
    pub fn draw_speech(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        speech: Speech,
        choice: usize,
        age_seconds: f32,
    ) {
        let lines = lines_for(speech);
        let line = lines[choice % lines.len()];
        let style = TextStyle::centred(Face::Bold, 14.0, PARCHMENT);
        let growth = (age_seconds / 0.1).min(1.0);
        let size = vec2(painter.text_width(line, style) + 16.0, 25.0) * growth;
        let centre = self.crown() - vec2(0.0, 28.0);
        let edge =
            if matches!(speech, Speech::Attacked | Speech::Death) { AMBER } else { PARCHMENT };
        let backing = [(edge, 3.0), (INK, 0.0)].map(|(colour, grown)| {
            let tail = Quad::rect(centre + vec2(0.0, 11.0), Vec2::splat(9.0 + grown), colour);
            [
                tail.pointing(Vec2::ONE),
                Quad::rect(centre, size + grown, colour).rounded(10.0 + grown / 2.0),
            ]
        });
        let lettering = style.coloured(PARCHMENT.faded(growth.floor()));
        painter.bubble(backing.as_flattened(), line, centre, lettering);
    }
}

fn lines_for(speech: Speech) -> [&'static str; 4] {
    match speech {
        Speech::Idle => ["Beep.", "Round and round.", "Is it dusk yet?", "I like this corner."],
        Speech::Greeting => ["Hello!", "Mind the wheels.", "Nice hood.", "Coming through!"],
        Speech::Attacked => ["Ow! Ow!", "I am unarmed!", "Not the paint!", "Help, please!"],
        Speech::Death => ["My cores...", "Tell the others.", "Back in a bit.", "Oh, bolts."],
    }
}

/// Draws a robot facing right. Group A is a ball on a wheel, B a crate on treads and C a hovering
/// urn.
fn body(group: Group, colour: Colour, is_striding: bool, side_texels: f32) -> Image {
    let paint = Gradient::shaded(colour);
    let shell = Gradient::shaded(SHELL);
    let iron = Gradient::shaded(IRON);
    let swing = if is_striding { 3.0 } else { -3.0 };
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(2.0);
    match group {
        Group::A => {
            sketch.dot((50.0, 82.0), 13.0, iron);
            sketch.line((44.0, 86.0 + swing), (56.0, 86.0 - swing), 2.0, SHELL.shaded(0.6));
            sketch.curve([(46.0, 24.0), (44.0, 14.0), (38.0 + swing, 9.0)], 2.5, IRON);
            sketch.dot((38.0 + swing, 9.0), 5.0, paint);
            sketch.dot((50.0, 50.0), 29.0, shell);
            sketch.blob(
                &[(20.0, 54.0), (50.0, 60.0), (80.0, 54.0), (72.0, 80.0), (28.0, 80.0)],
                paint,
            );
            sketch.line((45.0, 44.0), (64.0, 44.0), 21.0, GLASS);
            sketch.oval((20.0, 54.0 + swing), (6.0, 9.0), iron);
        }
        Group::B => {
            sketch.line((26.0, 84.0), (74.0, 84.0), 19.0, iron);
            for x in [27.0, 42.0, 58.0, 73.0] {
                sketch.star(
                    (x, 84.0),
                    if is_striding { 5 } else { 6 },
                    (5.5, 4.0),
                    SHELL.shaded(0.6),
                );
            }
            sketch.line((30.0, 20.0), (26.0, 6.0), 2.5, IRON);
            sketch.polygon(&[(25.0, 45.0), (75.0, 45.0), (79.0, 74.0), (21.0, 74.0)], paint);
            sketch.line((37.0, 29.0), (65.0, 29.0), 28.0, shell);
            sketch.line((45.0, 30.0), (63.0, 30.0), 17.0, GLASS);
            for (x, swing) in [(15.0, swing), (85.0, -swing)] {
                sketch.curve(
                    [(50.0 + (x - 50.0) * 0.7, 50.0), (x, 48.0), (x, 62.0 + swing)],
                    6.0,
                    iron,
                );
                sketch.dot((x, 66.0 + swing), 6.5, shell);
            }
        }
        Group::C => {
            sketch.polygon(&[(40.0, 76.0), (60.0, 76.0), (56.0, 89.0), (44.0, 89.0)], iron);
            for side in [-1.0, 1.0] {
                let x = |out: f32| 50.0 + side * out;
                sketch.leaf(
                    [(x(28.0), 42.0), (x(42.0), 52.0), (x(36.0 + swing), 78.0)],
                    11.0,
                    shell,
                );
                sketch.line((x(12.0), 16.0), (x(19.0), 6.0), 3.0, paint);
            }
            sketch.blob(&[(16.0, 38.0), (84.0, 38.0), (66.0, 84.0), (34.0, 84.0)], paint);
            sketch.oval((50.0, 29.0), (22.0, 17.0), shell);
            sketch.line((45.0, 30.0), (61.0, 30.0), 15.0, GLASS);
            sketch.curve([(27.0, 44.0), (50.0, 51.0), (73.0, 44.0)], 3.0, Gradient::shaded(AMBER));
        }
    }
    sketch.ink(0.0);
    sketch.dot(build_of(group).badge.into(), 880.0 / build_of(group).side_px, GLASS);
    sketch.finish()
}

/// A honeycomb on a sphere, bright at the rim.
fn shield(side: u32) -> Image {
    Image::from_fn(side, side, |x, y| {
        let point = (vec2(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        let radius = point.length();
        let bulged = point * (2.2 + 1.2 * radius.powi(4));
        let period = vec2(1.0, 3f32.sqrt());
        let [a, b] = [0.0, 0.5].map(|shift| ((bulged / period + shift).fract_gl() - 0.5) * period);
        let cell = if a.length() < b.length() { a } else { b }.abs();
        let seam = ((cell.x.max(cell.dot(period / 2.0)) - 0.44) / 0.06).max(0.0);
        let brightness = 0.1 + radius.powi(7) * 0.9 + seam * (0.1 + 0.4 * radius * radius);
        [(brightness.min(1.0) * ((1.0 - radius) * 40.0).clamp(0.0, 1.0) * 255.0) as u8; 4]
    })
}
