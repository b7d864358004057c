//! The markers on a cave's minimap and large map.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};
use gloam_rules::extraction::{
    Action, Depth, HoardGuardian, LandmarkKind, ThingId, ThingKind, Threat,
};
use gloam_rules::{Map, Tile};

use super::sprites::{threat_colour, threat_suffix};
use super::{ExtractionView, landmarks, trail};
use crate::art::palette::{AMBER, INK, MUTED, PARCHMENT, PORTAL};
use crate::art::sketch;
use crate::coordinates::{in_pixels, tile_at};
use crate::modes::hud::minimap::MapView;
use crate::modes::hud::{Hud, LABEL, SMALL};
use crate::world::camera::Camera;

/// Each band of depth: its greatest depth, and the colour of its unexplored floor. Each is clearly
/// lighter than the last, so that they differ without their hues.
const BANDS: [(i32, u32); 4] = [(0, 0x263248), (40, 0x4a4478), (70, 0x8a5670), (100, 0xc47458)];
/// A mark that is set this near to a landmark or portal snaps to it. Measured in HUD units.
const SNAP: f32 = 16.0;
const SNAP_TO_FLOOR_TILES: i32 = 4;

pub fn unexplored_colour(depth: &Depth, tile: Tile) -> Colour {
    let depth_pct = depth.pct(tile.centre());
    Colour::hex(BANDS.iter().find(|band| depth_pct <= band.0).map_or(0, |band| band.1))
}

impl ExtractionView {
    pub(super) fn draw_map_markers(&self, hud: &mut Hud<'_, '_>, map_view: &MapView) {
        map_view.draw_rim(hud);
        self.draw_way(hud, map_view);
        for sighting in self
            .survey
            .sightings
            .iter()
            .filter(|sighting| map_view.shows(in_pixels(sighting.position)))
        {
            let at = map_view.place(in_pixels(sighting.position));
            match sighting.level {
                Some(level) => draw_monster(hud, at, self.threat(sighting.id, level)),
                None => hud.add(Quad::rect(at, vec2(6.0, 5.0), AMBER)),
            }
        }
        for seen in &self.scene.things {
            let at = map_view.place(seen.position_px.into());
            match seen.thing.kind {
                ThingKind::Player { .. } => hud.add(Quad::circle(at, 2.6, PARCHMENT)),
                ThingKind::Chest => hud.add(Quad::rect(at, vec2(6.0, 5.0), AMBER)),
                ThingKind::Monster { .. } | ThingKind::Chain { .. } => {}
            }
        }
        for landmark in self
            .survey
            .landmarks
            .iter()
            .filter(|landmark| map_view.shows(in_pixels(landmark.position)))
        {
            let at = map_view.place(in_pixels(landmark.position));
            let is_next_badge = self.survey.has_next_badge(landmark.kind);
            if is_next_badge {
                self.mark_next_badge(hud, at);
            }
            draw_badge(hud, at, landmark.kind, landmark.is_spent && !is_next_badge);
            if let LandmarkKind::Hoard(Some(HoardGuardian { id, level, .. })) = landmark.kind {
                let threat = self.threat(id, level);
                let style = SMALL.coloured(threat_colour(threat));
                let label = format!("Lv {level}{}", threat_suffix(threat));
                let below = at + vec2(0.0, if is_next_badge { 26.0 } else { 20.0 });
                // The deep floor is nearly the colour of a deadly threat, so the label is backed.
                let size = vec2(hud.canvas.text_width(&label, style) + 8.0, 15.0);
                hud.add(Quad::rect(below, size, INK.faded(0.85)).rounded(7.0));
                hud.text(&label, below, style);
            }
        }
        self.portals().for_each(|portal| draw_portal(hud, map_view.place(portal)));
        if let Some(mark) = self.survey.mark {
            hud.gem(map_view.place(in_pixels(mark)), 7.0, PARCHMENT);
        }
        map_view.draw_viewer(hud, self.position(), self.own_heading());
        let biome = &self.tuning.biomes[self.round.biome()].name;
        let below = map_view.centre + vec2(0.0, map_view.radius + 24.0);
        hud.text(biome, below, TextStyle::centred(Face::Display, 17.0, PARCHMENT));
        let players = format!("Tamers left: {}", self.scene.sight.players_left);
        hud.text(&players, below + vec2(0.0, 19.0), SMALL);
    }

    pub(super) fn threat(&self, id: ThingId, level: u8) -> Threat {
        self.survey.threat(id, level, &self.inventory.team)
    }

    fn draw_way(&self, hud: &mut Hud<'_, '_>, map_view: &MapView) {
        const MAX_DOTS: usize = 256;
        let Some((trail_target, steps)) = self.trail_target() else { return };
        let every = if self.round.shows_map { 3 } else { 1 };
        let way = self.pathfinder.way(tile_at(self.position())).skip(steps % every).step_by(every);
        let points = way.take(MAX_DOTS).map(|tile| in_pixels(tile.centre()));
        for point in points.filter(|&point| map_view.shows(point)) {
            hud.add(Quad::circle(map_view.place(point), 1.4, trail::colour_of(trail_target.goal)));
        }
    }

    pub(super) fn draw_legend(&self, hud: &mut Hud<'_, '_>, map_view: &MapView) {
        const SIZE: Vec2 = vec2(226.0, 372.0);
        self.draw_cave_panel(hud, map_view);
        let centre = vec2(
            (map_view.centre.x + map_view.radius + 24.0 + SIZE.x / 2.0)
                .min(hud.size.x - SIZE.x / 2.0 - 8.0),
            map_view.centre.y - 30.0,
        );
        hud.panel(centre, SIZE, MUTED);
        let mut at = centre - SIZE / 2.0 + vec2(24.0, 26.0);
        let guardian = HoardGuardian { id: ThingId(0), guardian: 0, level: 0 };
        let hoard = LandmarkKind::Hoard(Some(guardian));
        for kind in [LandmarkKind::Spring, LandmarkKind::Beacon, hoard, LandmarkKind::Geode] {
            draw_badge(hud, at, kind, false);
            hud.text(kind.name(), at + vec2(22.0, -8.0), LABEL.left());
            hud.text(landmarks::reward_text(kind), at + vec2(22.0, 8.0), SMALL.left());
            at.y += 38.0;
        }
        draw_portal(hud, at);
        hud.text("Portal", at + vec2(22.0, -8.0), LABEL.left());
        hud.text(
            "the way out, once the storm comes",
            at + vec2(22.0, 8.0),
            TextStyle { size: 11.0, ..SMALL.left() },
        );
        at.y += 32.0;
        let mut shallowest_pct = 0;
        for (deepest_pct, rgb) in BANDS {
            let [least, most] = [shallowest_pct, deepest_pct]
                .map(|depth_pct| Depth::levels(depth_pct, &self.tuning.wild));
            hud.add(Quad::rect(at, vec2(20.0, 13.0), Colour::hex(rgb).shaded(0.85)).rounded(3.0));
            let levels = format!("Monsters of level {} to {}", least.start(), most.end());
            hud.text(&levels, at + vec2(22.0, 0.0), SMALL.left());
            at.y += 19.0;
            shallowest_pct = deepest_pct;
        }
        for (threat, name) in
            [(Threat::Fair, "fair"), (Threat::Hard, "hard"), (Threat::Deadly, "deadly")]
        {
            let mark = at + vec2(60.0 * f32::from(threat as u8), 0.0);
            draw_monster(hud, mark, threat);
            hud.text(name, mark + vec2(10.0, 0.0), SMALL.left());
        }
        at.y += 17.0;
        if let Some(keys) = &self.cursor_keys {
            hud.key_hint(at + vec2(-10.0, 8.0), keys, "point", 1.0);
            at.y += 18.0;
        }
        if !self.is_only_watching {
            let action = if self.survey.mark.is_some() {
                "move or clear the mark"
            } else {
                "lead the trail there"
            };
            hud.key_hint(at + vec2(-10.0, 14.0), &self.mark_key, action, 1.0);
        }
    }

    /// Highlights the place that the player points at on the large map, and returns the action that
    /// a click there would send.
    pub(super) fn point_at_map(
        &self,
        hud: &mut Hud<'_, '_>,
        camera: &Camera,
        map_view: &MapView,
    ) -> Option<Action> {
        let pointer = hud.size / 2.0 + self.pointed_px / camera.size * hud.size;
        let is_near =
            |place: &gloam_rules::Vec2| map_view.place(in_pixels(*place)).distance(pointer) < SNAP;
        let known = self.survey.landmarks.iter().map(|landmark| landmark.position);
        let mut known = self
            .survey
            .mark
            .into_iter()
            .chain(known)
            .chain(self.scene.sight.portals.iter().copied());
        let place = known
            .find(is_near)
            .or_else(|| floor_near(&self.round.land.map, map_view.point_at(pointer)))?;
        hud.add(Quad::circle(map_view.place(in_pixels(place)), 15.0, PARCHMENT).outline(2.0));
        Some(Action::Mark(Some(place).filter(|&place| Some(place) != self.survey.mark)))
    }
}

fn floor_near(map: &Map, point: Vec2) -> Option<gloam_rules::Vec2> {
    let tile = tile_at(point);
    let span = || -SNAP_TO_FLOOR_TILES..=SNAP_TO_FLOOR_TILES;
    let offsets = span().flat_map(|dy| span().map(move |dx| (dx, dy)));
    let floor = offsets.filter(|&(dx, dy)| map.is_walkable(tile.offset(dx, dy)));
    floor.min_by_key(|(dx, dy)| dx * dx + dy * dy).map(|(dx, dy)| tile.offset(dx, dy).centre())
}

/// Draws a monster's mark, whose shape tells its threat: a dot, a ring or a cross.
fn draw_monster(hud: &mut Hud<'_, '_>, at: Vec2, threat: Threat) {
    let colour = threat_colour(threat);
    hud.add(Quad::circle(at, if threat == Threat::Fair { 2.8 } else { 4.6 }, INK));
    match threat {
        Threat::Fair => hud.add(Quad::circle(at, 1.8, colour)),
        Threat::Hard => hud.add(Quad::circle(at, 3.4, colour).outline(1.4)),
        Threat::Deadly => {
            for arm in [vec2(2.8, 2.8), vec2(2.8, -2.8)] {
                hud.add(Quad::line(at - arm, at + arm, 1.6, colour));
            }
        }
    }
}

fn draw_portal(hud: &mut Hud<'_, '_>, at: Vec2) {
    hud.add(Quad::circle(at, 7.0, INK));
    hud.add(Quad::circle(at, 5.0 + hud.pulse(1.0), PORTAL).outline(2.5));
}

fn draw_badge(hud: &mut Hud<'_, '_>, at: Vec2, kind: LandmarkKind, is_spent: bool) {
    const SIDE: f32 = 24.0;
    let opacity = if is_spent { 0.35 } else { 1.0 };
    let colour = landmarks::colour_of(kind).faded(opacity);
    if kind == LandmarkKind::Geode && !is_spent {
        hud.add(Quad::glow(at, 24.0 + 8.0 * hud.pulse(1.0), colour.faded(0.7)));
    }
    hud.add(Quad::circle(at, 12.5, INK.faded(opacity)));
    hud.add(Quad::circle(at, 12.5, colour).outline(1.6));
    let sprite = sketch::picture(hud.canvas, ("badge", kind.name()), move |detail| {
        landmarks::picture(kind, false, SIDE * detail)
    });
    let picture = Quad::sprite(sprite, at - vec2(0.0, 2.5), Vec2::splat(SIDE));
    hud.add(picture.tinted(Colour::WHITE.faded(opacity)));
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// The CIE lightness of a colour to a deuteranope, by the simulation of Viénot, Brettel and Mollon.
    fn lightness_without_green_cones(rgb: u32) -> f32 {
        let [_, channels @ ..] = rgb.to_be_bytes();
        let linear = Vec3::from(channels.map(|channel| (f32::from(channel) / 255.0).powf(2.2)));
        let yellow = linear.dot(Vec3::new(0.29275, 0.70725, 0.0));
        let blue = linear.dot(Vec3::new(-0.02234, 0.02234, 1.0));
        116.0 * (0.9278 * yellow + 0.0722 * blue).cbrt() - 16.0
    }

    #[test]
    fn a_deuteranope_sees_each_depth_lighter_than_the_last() {
        let are_distinct = |colours: [u32; 4]| {
            let lightness = colours.map(lightness_without_green_cones);
            lightness.windows(2).all(|pair| pair[1] - pair[0] > 10.0)
        };
        assert!(are_distinct(BANDS.map(|(_, rgb)| rgb)));
        assert!(
            !are_distinct([0x3c4658, 0x4c4064, 0x633a60, 0x803444]),
            "these differ only in hue"
        );
    }
}
