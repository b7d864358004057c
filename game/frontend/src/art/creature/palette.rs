//! Each element's colours.

use gloam_rules::taming::Element;
use tiny_skia::Color;

use super::MonsterLook;

/// The role of a colour in a creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Coat,
    /// The coat in shadow, for limbs on the far side.
    Far,
    /// Bellies and muzzles.
    Pale,
    /// Wings, shells and crests.
    Accent,
    Bone,
    Glow,
    /// The hot middle of a light.
    Core,
    Ink,
    White,
    Blush,
}

/// Hue in degrees, then saturation and lightness from 0 to 1.
type Hsl = (f32, f32, f32);

pub struct Palette {
    coat: Hsl,
    pale: Hsl,
    accent: Hsl,
    glow: Hsl,
}

impl Palette {
    pub fn of(look: MonsterLook) -> Self {
        let [coat, pale, accent, glow] = if look.has_rare_colouring {
            rare_colours(look.element)
        } else {
            usual_colours(look.element)
        };
        let shift = f32::from(look.genes.hue_shift_deg);
        // Yellow turns sickly within a few degrees, so Light varies in its accents instead.
        let (coat_shift, accent_shift) = match look.element {
            _ if look.has_rare_colouring => (shift * 0.3, shift * 0.5),
            Element::Light => (shift * 0.3, -shift.abs() * 3.0 + shift.min(0.0) * 3.0),
            Element::Neutral => (shift * 0.35, shift * 1.5),
            _ => (shift, shift * 1.5),
        };
        let turned = |(hue, saturation, lightness): Hsl, by: f32| (hue + by, saturation, lightness);
        Self {
            coat: turned(coat, coat_shift),
            pale: turned(pale, coat_shift * 0.5),
            accent: turned(accent, accent_shift),
            glow: turned(glow, coat_shift * 0.5),
        }
    }

    pub fn colour(&self, tone: Tone) -> Color {
        match tone {
            Tone::Coat => rgb(self.coat),
            Tone::Far => mix(rgb(self.coat), self.shadow(), 0.42),
            Tone::Pale => rgb(self.pale),
            Tone::Accent => rgb(self.accent),
            Tone::Bone => mix(Color::from_rgba8(250, 238, 212, 255), rgb(self.pale), 0.3),
            Tone::Glow => rgb(self.glow),
            Tone::Core => mix(rgb(self.glow), Color::WHITE, 0.75),
            Tone::Ink => mix(Color::from_rgba8(16, 9, 30, 255), rgb(self.coat), 0.08),
            Tone::White => Color::WHITE,
            Tone::Blush => Color::from_rgba8(255, 110, 140, 255),
        }
    }

    /// The colour of shadows. They lean toward the violet of the cave, except on a bright coat,
    /// where they are warm.
    pub fn shadow(&self) -> Color {
        if self.coat.2 > 0.8 {
            return Color::from_rgba8(226, 112, 72, 255);
        }
        mix(Color::from_rgba8(44, 16, 84, 255), rgb((self.coat.0, 0.7, 0.25)), 0.35)
    }
}

/// The coat, the pale parts, the accents and the glow.
fn usual_colours(element: Element) -> [Hsl; 4] {
    match element {
        Element::Neutral => {
            [(24., 0.26, 0.57), (36., 0.5, 0.83), (205., 0.25, 0.5), (42., 1., 0.74)]
        }
        Element::Fire => [(14., 0.85, 0.55), (38., 1., 0.8), (350., 0.55, 0.36), (42., 1., 0.6)],
        Element::Water => {
            [(205., 0.72, 0.54), (185., 0.75, 0.85), (228., 0.6, 0.62), (178., 1., 0.7)]
        }
        Element::Nature => {
            [(108., 0.42, 0.48), (68., 0.6, 0.8), (150., 0.5, 0.38), (76., 1., 0.68)]
        }
        Element::Dark => {
            [(264., 0.42, 0.4), (272., 0.5, 0.7), (305., 0.48, 0.38), (305., 1., 0.74)]
        }
        Element::Light => [(44., 1., 0.86), (48., 1., 0.97), (30., 1., 0.72), (44., 1., 0.64)],
    }
}

/// Each rare coat is one that no element usually has, so it is not mistaken for another element.
fn rare_colours(element: Element) -> [Hsl; 4] {
    match element {
        Element::Neutral => {
            [(168., 0.5, 0.68), (150., 0.6, 0.92), (42., 0.8, 0.52), (48., 1., 0.7)]
        }
        Element::Fire => {
            [(228., 0.14, 0.3), (210., 0.35, 0.78), (218., 0.75, 0.5), (194., 1., 0.66)]
        }
        Element::Water => [(332., 0.85, 0.73), (20., 1., 0.92), (36., 0.9, 0.62), (52., 1., 0.76)],
        Element::Nature => [(346., 0.58, 0.4), (38., 0.8, 0.8), (28., 0.85, 0.52), (48., 1., 0.66)],
        Element::Dark => {
            [(215., 0.2, 0.79), (215., 0.4, 0.95), (352., 0.6, 0.45), (356., 1., 0.66)]
        }
        Element::Light => {
            [(226., 0.6, 0.36), (215., 0.65, 0.76), (190., 0.6, 0.4), (48., 1., 0.72)]
        }
    }
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    let channel = |of: fn(&Color) -> f32| of(&from) + (of(&to) - of(&from)) * share;
    opaque([channel(Color::red), channel(Color::green), channel(Color::blue)])
}

pub fn faded(mut colour: Color, opacity: f32) -> Color {
    colour.apply_opacity(opacity);
    colour
}

fn rgb((hue, saturation, lightness): Hsl) -> Color {
    let chroma = saturation * lightness.min(1.0 - lightness);
    opaque([0.0, 8.0, 4.0].map(|phase: f32| {
        let sector = (phase + hue / 30.0).rem_euclid(12.0);
        lightness - chroma * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    }))
}

fn opaque(channels: [f32; 3]) -> Color {
    let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
    Color::from_rgba8(red, green, blue, 255)
}
