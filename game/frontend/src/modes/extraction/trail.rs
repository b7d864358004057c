//! The trail on the ground, and the arrow that names where it leads.

use glam::Vec2;
use gloam_engine::{Colour, Quad};
use gloam_rules::extraction::{TrailContext, TrailTarget, TrailTargetKind};
use gloam_rules::units::TILE_PX;

use super::{ExtractionView, landmarks};
use crate::art::palette::{AMBER, INK, PARCHMENT, PORTAL};
use crate::coordinates::{in_pixels, tile_at};
use crate::modes::hud::{Banner, Hud};
use crate::world::WorldPainter;
use crate::world::camera::Camera;

/// This many tiles of the trail reach past the edge of any window.
const DRAWN_TILES: usize = 16;
const OUT_OF_SIGHT_TILES: usize = 6;
const DOTS_A_TILE: u8 = 3;
/// The trail fades in over this distance from the player, so that it does not cover them.
const CLEARING_PX: f32 = 110.0;

impl ExtractionView {
    /// Continues the search for the trail's path. A live frame searches only a little. With `waits`
    /// the search is finished, since a replay must look the same wherever playback began.
    pub(super) fn find_the_way(&mut self, waits: bool) {
        let sight = &self.scene.sight;
        let survey = &*self.survey;
        let team = &self.inventory.team;
        let trail_context =
            TrailContext { sight, survey, team, briefing: &self.briefing, tuning: &self.tuning };
        let map = &self.round.land.map;
        let here = tile_at(self.round.position);
        if let Some((trail_target, steps)) = self.pathfinder.target_from(here)
            && trail_target.goal == TrailTargetKind::Chest
            && steps > OUT_OF_SIGHT_TILES
            && !survey.sightings.iter().any(|sighting| sighting.position == trail_target.place)
            && !self.round.banner.is_showing()
        {
            let detail = "Another tamer got to that chest first.";
            self.round.banner = Banner::new("The trail turns", detail, AMBER);
        }
        let followed = self.contract_trail.as_mut().filter(|_| survey.mark.is_none());
        let to_contract =
            followed.and_then(|trail| trail.targets(&trail_context, map, &self.content));
        self.pathfinder.aim_at(to_contract.unwrap_or_else(|| trail_context.trail_targets()), map);
        while !self.pathfinder.search(here, map, &self.briefing.depth) && waits {}
    }

    /// The trail's destination, with the walking distance in metres.
    pub(super) fn trail_target(&self) -> Option<(TrailTarget, usize)> {
        self.pathfinder.target_from(tile_at(self.position()))
    }

    pub(super) fn draw_trail(&self, painter: &mut WorldPainter<'_, '_>) {
        let Some((trail_target, steps)) = self.trail_target() else { return };
        let colour = colour_of(trail_target.goal).mix(Colour::WHITE, 0.25);
        let tiles = self.pathfinder.way(tile_at(self.position())).take(DRAWN_TILES);
        let points = Vec::from_iter(tiles.map(|tile| in_pixels(tile.centre())));
        for (index, [before, at, after]) in points.array_windows().enumerate() {
            let start = before.midpoint(*at);
            let end = at.midpoint(*after);
            for share in (0..DOTS_A_TILE).map(|dot| f32::from(dot) / f32::from(DOTS_A_TILE)) {
                let dot: Vec2 = start.lerp(*at, share).lerp(at.lerp(end, share), share);
                // Counted from the far end, so that the ripple does not jump as the player walks.
                let tiles_left = (steps - index) as f32 - share;
                let ripple = (0.5 + 0.5 * (tiles_left * 1.6 + painter.seconds * 5.0).sin()).powi(3);
                let opacity = (dot.distance(self.position()) / CLEARING_PX - 0.3).clamp(0.0, 1.0);
                let light = colour.faded(opacity * (0.5 + 0.5 * ripple));
                painter.lay(Quad::glow(dot, 15.0, light.faded(0.45)));
                // A dark rim keeps the dot visible on sand, which is as bright as the dot.
                painter.lay(Quad::circle(dot, 4.6 + 1.8 * ripple, INK.faded(0.55 * opacity)));
                painter.lay(Quad::circle(dot, 2.6 + 1.8 * ripple, light));
            }
        }
    }

    /// Points to the portal that the trail leads to, which is the nearest on foot. While the trail
    /// leads elsewhere, it points to the portal that is nearest in a straight line.
    pub(super) fn point_to_portal(&self, hud: &mut Hud<'_, '_>, camera: &Camera) {
        let sight = &self.scene.sight;
        let zone = &self.briefing.zone;
        let Some(compass) = sight.compass(zone) else { return };
        let trail =
            self.trail_target().filter(|(target, _)| target.goal == TrailTargetKind::Portal);
        let portal = trail.map_or(compass.portal, |(target, _)| target.place);
        let straight_m = self.position().distance(in_pixels(portal)) / TILE_PX as f32;
        let metres = trail.map_or(straight_m.round() as usize, |(_, metres)| metres);
        let is_in_storm = !zone.contains(sight.zone_radius_px, portal);
        let is_walled_off =
            !self.round.land.map.is_clear_between(sight.runner.body.position, portal);

        let label = format!("Portal · {metres} m");
        let mut lines = vec![label.as_str()];
        lines.extend(is_in_storm.then_some("in the storm"));
        if is_walled_off {
            lines.push(if trail.is_some() {
                "behind rock: follow the trail"
            } else {
                "behind rock"
            });
        }
        hud.compass(camera, in_pixels(portal), &lines, if is_in_storm { AMBER } else { PORTAL });
    }

    /// Labels the trail's destination at the window's edge. A portal has the compass instead.
    pub(super) fn label_trail_target(&self, hud: &mut Hud<'_, '_>, camera: &Camera) {
        let Some((trail_target, metres)) = self.trail_target() else { return };
        let contract = self.followed_contract().filter(|_| self.survey.mark.is_none());
        let task = contract.map(|contract| contract.goal.describe(&self.content));
        let name = match trail_target.goal {
            TrailTargetKind::Portal => return,
            TrailTargetKind::Mark => task.as_deref().unwrap_or("Your mark"),
            TrailTargetKind::Landmark(kind) => kind.name(),
            TrailTargetKind::Chest => "Chest",
        };
        // The arrow is put where the trail leaves the window, so that the two never disagree.
        let way =
            self.pathfinder.way(tile_at(self.position())).map(|tile| in_pixels(tile.centre()));
        let mut unseen = way.skip_while(|&point| camera.shows(point, 0.0));
        if let Some(exit) =
            unseen.next().filter(|_| !camera.shows(in_pixels(trail_target.place), 0.0))
        {
            let label = format!("{name} · {metres} m");
            let mut lines = vec![label.as_str()];
            if let TrailTargetKind::Landmark(kind) = trail_target.goal {
                let is_next_badge = self.survey.has_next_badge(kind);
                lines.push(if is_next_badge {
                    "your next badge"
                } else {
                    landmarks::reward_text(kind)
                });
            }
            hud.compass(camera, exit, &lines, colour_of(trail_target.goal));
        }
    }
}

pub fn colour_of(goal: TrailTargetKind) -> Colour {
    match goal {
        TrailTargetKind::Mark => PARCHMENT,
        TrailTargetKind::Portal => PORTAL,
        TrailTargetKind::Landmark(kind) => landmarks::colour_of(kind),
        TrailTargetKind::Chest => AMBER,
    }
}
