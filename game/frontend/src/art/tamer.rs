//! Draws a tamer in their outfit, and in Robot Destruction also in their team's uniform.

mod hats;
mod lanterns;
mod tamer_look;
#[cfg(test)]
mod tests;
mod uniform;

use gloam_engine::{Colour, Image};
use gloam_rules::robots::Kit;
use gloam_rules::taming::{Content, CosmeticLook, HatShape};

pub use self::lanterns::Lantern;
pub use self::tamer_look::TamerLook;
pub use self::uniform::Uniform;
use super::palette::{AMBER, INK, LEATHER, PARCHMENT};
use super::sheet::{self, SheetCell};
use super::sketch::{Gradient, Sketch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TamerPose {
    pub is_from_behind: bool,
    /// How far the loose part of a hat has swung, from -1 to 1.
    pub sway: i8,
}

impl TamerPose {
    pub const STILL: Self = Self { is_from_behind: false, sway: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tamer {
    pub look: TamerLook,
    pub uniform: Option<Uniform>,
}

impl Tamer {
    /// The sway of the hat at this phase, in radians. A hood is stiff, so it needs one picture.
    pub fn sway(self, phase: f32) -> i8 {
        if self.look.hat == HatShape::Hood { 0 } else { (phase.sin() * 1.3).round() as i8 }
    }

    /// Draws the tamer facing right. The hat is part of the picture, so it costs no second quad.
    pub fn picture(self, pose: TamerPose, side_texels: f32) -> Image {
        let Self { look, uniform } = self;
        // A uniform's colour covers the cloak and the hat, so that a team is never mistaken.
        let cloak = uniform.map_or(look.cloak(), Uniform::colour);
        let scarf_end = if uniform.is_some() { look.cloak() } else { PARCHMENT.shaded(0.8) };
        let mut sketch = Sketch::new(side_texels);
        sketch.shrink(0.92);
        sketch.ink(2.2);
        draw_body(&mut sketch, cloak, scarf_end, pose);
        let is_hooded = look.hat == HatShape::Hood;
        let is_covered = !is_hooded || uniform.is_some_and(Uniform::covers_head);
        draw_head(&mut sketch, cloak, is_covered, pose);
        sketch.ink(2.0);
        if let Some(uniform) = uniform {
            // A raider's hands are full, so the lantern hangs from the belt.
            sketch.inset((68.0, 78.0), 0.26, |sketch| look.lantern.draw(sketch));
            uniform.draw_marks(&mut sketch, is_hooded, pose);
        }
        match uniform {
            Some(uniform) if is_hooded => uniform.draw_headgear(&mut sketch, pose),
            _ => hats::draw(&mut sketch, look.hat, cloak, pose),
        }
        sketch.finish()
    }
}

#[rustfmt::skip]
fn draw_body(sketch: &mut Sketch, cloak: Colour, scarf_end: Colour, pose: TamerPose) {
    if !pose.is_from_behind {
        sketch.blob(&[(18., 48.), (42., 44.), (42., 80.), (16., 80.)], Gradient::shaded(LEATHER));
    }
    let robe = [(38., 42.), (62., 42.), (70., 70.), (75., 92.), (56., 88.), (44., 93.), (20., 90.), (31., 68.)];
    sketch.blob(&robe, Gradient(cloak, cloak.shaded(0.5)));
    sketch.curve([(60., 58.), (70., 64.), (78., 54.)], 9., cloak.shaded(0.85));
    sketch.leaf([(44., 52.), (28., 50.), (14., 62.)], 9., scarf_end);
    sketch.curve([(36., 49.), (50., 60.), (65., 49.)], 8., PARCHMENT);
}

/// Draws the hood, and below it either the face or, from behind, the pack.
#[rustfmt::skip]
fn draw_head(sketch: &mut Sketch, cloak: Colour, is_covered: bool, pose: TamerPose) {
    let tip = if is_covered { (40., 16.) } else { (20., 6.) };
    let hood = [(27., 52.), (27., 24.), tip, tip, (56., 6.), (77., 26.), (74., 53.)];
    sketch.blob(&hood, Gradient(cloak.mix(Colour::WHITE, 0.25), cloak.shaded(0.8)));
    if pose.is_from_behind {
        sketch.blob(&[(32., 54.), (64., 54.), (67., 84.), (29., 84.)], Gradient::shaded(LEATHER));
        sketch.ink(0.);
        sketch.curve([(34., 65.), (48., 73.), (62., 65.)], 2., LEATHER.shaded(0.4));
        sketch.dot((48., 70.), 3., AMBER);
    } else {
        sketch.ink(0.);
        sketch.oval((56., 36.), (15., 12.5), INK);
        for x in [51., 63.] {
            sketch.oval((x, 36.), (2.8, 4.4), Colour::hex(0xffeeb0));
        }
        sketch.curve([(54., 62.), (57., 74.), (55., 87.)], 1.6, cloak.shaded(0.35));
    }
}

/// Every cosmetic of this content on one picture, followed by each hat on each kit.
pub fn tamer_sheet(content: &Content) -> Image {
    const PICTURE_PX: f32 = 104.0;
    let mut cells = Vec::new();
    for cosmetic in &content.cosmetics {
        let look = TamerLook::PLAIN.with(cosmetic.look);
        let picture = match cosmetic.look {
            CosmeticLook::Lantern { .. } => look.lantern.picture(PICTURE_PX),
            _ => Tamer { look, uniform: None }.picture(TamerPose::STILL, PICTURE_PX),
        };
        cells.push(SheetCell { picture, title: cosmetic.name.clone(), light: look.lantern.glow() });
    }
    let hats = content.cosmetics.iter().filter(|one| matches!(one.look, CosmeticLook::Hat(_)));
    for (hat, team_rgb) in hats.zip([0xff7a38, 0x4cb4ff].into_iter().cycle()) {
        for kit in Kit::ALL {
            let uniform = Uniform { kit, team_rgb };
            let tamer = Tamer { look: TamerLook::PLAIN.with(hat.look), uniform: Some(uniform) };
            let picture = tamer.picture(TamerPose::STILL, PICTURE_PX);
            cells.push(SheetCell { picture, title: kit.name().into(), light: uniform.colour() });
        }
    }
    sheet::lay_out(&cells, 128, 12)
}
