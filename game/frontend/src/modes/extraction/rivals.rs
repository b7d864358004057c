//! What other tamers carry, and the warning when a rival comes for the player's satchel.

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_engine::{Face, TextStyle};
use gloam_rules::Seat;
use gloam_rules::extraction::{Thing, ThingKind};

use super::ExtractionView;
use crate::art::emblem::Emblem;
use crate::art::palette::{AMBER, DANGER};
use crate::art::sound::{Cue, Sounds};
use crate::modes::hud::{Banner, Hud};
use crate::world::WorldPainter;
use crate::world::camera::Camera;

/// A rival is coming for the player if the cosine of its course's angle to them is at least this.
const LEAST_DIRECTNESS: f32 = 0.8;
/// A rival who comes again within this time is not announced again.
const QUIET_S: f32 = 6.0;
/// The arrow stays for this long after the rival has turned away, so that it does not flicker.
const ARROW_S: f32 = 2.0;

/// The rival who was last seen coming for the player.
#[derive(Clone, Copy)]
pub struct Hunter {
    seat: Seat,
    position: Vec2,
    seen_s: f32,
}

impl ExtractionView {
    /// The name of the tamer in a seat, if that tamer is a rival.
    pub(super) fn rival_name(&self, seat: Seat) -> Option<&str> {
        let entry = self.roster.get(seat.index())?.as_ref()?;
        entry.is_rival.then_some(entry.name.as_str())
    }

    pub(super) fn watch_rivals(&mut self, sounds: &mut Sounds) {
        if self.inventory.satchel.is_empty() || self.is_newcomer || self.veil_left_s() > 0.0 {
            return;
        }
        let Some(hunter) = self.scene.things.iter().find_map(|seen| self.as_hunter(seen)) else {
            return;
        };
        let before = self.hunter.replace(hunter);
        if before.is_none_or(|before| hunter.seen_s > before.seen_s + QUIET_S) {
            let name = self.rival_name(hunter.seat).unwrap_or_default();
            let detail = "A rival who wins a duel takes your satchel. Dodge the chain, or fight.";
            self.round.banner = Banner::new(format!("{name} is coming"), detail, DANGER);
            sounds.play_from(Cue::RivalNear, hunter.position - self.position());
        }
    }

    fn as_hunter(&self, seen: &SceneThing<Thing>) -> Option<Hunter> {
        let ThingKind::Player { seat, busy: false, .. } = seen.thing.kind else { return None };
        self.rival_name(seat)?;
        let position = Vec2::from(seen.position_px);
        let course = Vec2::from(seen.velocity_px_per_s).normalize_or_zero();
        let directness = course.dot((self.position() - position).normalize_or_zero());
        (directness >= LEAST_DIRECTNESS).then_some(Hunter {
            seat,
            position,
            seen_s: self.round.seconds,
        })
    }

    pub(super) fn point_to_hunter(&self, hud: &mut Hud<'_, '_>, camera: &Camera) {
        if let Some(hunter) =
            self.hunter.filter(|hunter| self.round.seconds < hunter.seen_s + ARROW_S)
        {
            let name = self.rival_name(hunter.seat).unwrap_or_default();
            hud.compass(camera, hunter.position, &[name, "a rival"], DANGER);
        }
    }
}

/// Draws a satchel at a tamer's side, with the number of catches in it.
pub fn draw_satchel(painter: &mut WorldPainter<'_, '_>, tamer: Vec2, count: u8) {
    if count == 0 {
        return;
    }
    let at = tamer + vec2(30.0, -10.0);
    let picture = painter.emblem(Emblem::Satchel, at, 26.0);
    painter.float(picture);
    let style = TextStyle::centred(Face::Bold, 14.0 * painter.text_scale, AMBER).left();
    painter.label(format!("×{count}"), at + vec2(13.0, 2.0), style);
}
