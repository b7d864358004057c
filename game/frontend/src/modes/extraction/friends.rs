//! The party on the HUD: a list, markers on the map, and arrows at the window's edge.

use glam::{Vec2, vec2};
use gloam_engine::Quad;
use gloam_rules::extraction::ThingKind;
use gloam_rules::units::TILE_PX;

use super::ExtractionView;
use crate::art::palette::{AMBER, GOOD, INK};
use crate::modes::hud::minimap::MapView;
use crate::modes::hud::{Hud, MARGIN, NAME, SMALL, health_colour};
use crate::world::camera::Camera;

const ROW: Vec2 = vec2(196.0, 40.0);

impl ExtractionView {
    /// Draws the party in the top left corner, from `top` down.
    pub(super) fn draw_friends(
        &self,
        hud: &mut Hud<'_, '_>,
        camera: &Camera,
        map_view: &MapView,
        top: f32,
    ) {
        let friends = self.scene.things.iter().filter_map(|seen| match seen.thing.kind {
            ThingKind::Player { seat, busy, friend_health_pct: Some(health_pct), .. } => {
                let name = &self.roster.get(seat.index())?.as_ref()?.name;
                Some((name, Vec2::from(seen.position_px), busy, f32::from(health_pct) / 100.0))
            }
            _ => None,
        });
        for (row, (name, place, is_fighting, health)) in (0u8..).zip(friends) {
            let distance = format!("{:.0} m", self.position().distance(place) / TILE_PX as f32);
            let (state, colour) =
                if is_fighting { ("fighting", AMBER) } else { (&*distance, GOOD) };

            let size = ROW.max(vec2(hud.canvas.text_width(name, NAME) + 80.0, 0.0));
            let centre = MARGIN + size / 2.0 + vec2(0.0, top + (ROW.y + 6.0) * f32::from(row));
            let side = size.x / 2.0 - 12.0;
            hud.panel(centre, size, colour);
            hud.text(name, centre + vec2(-side, -7.0), NAME);
            hud.text(state, centre + vec2(side, -7.0), SMALL.right().coloured(colour));
            hud.bar(centre + vec2(0.0, 10.0), vec2(2.0 * side, 6.0), health, health_colour(health));

            hud.add(Quad::circle(map_view.place(place), 6.0, INK));
            hud.add(Quad::circle(map_view.place(place), 4.4, colour));
            let health = format!("{:.0}% · {state}", health * 100.0);
            hud.compass(camera, place, &[name, &health], colour);
        }
    }
}
