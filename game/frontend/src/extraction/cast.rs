//! Puts everything that the player can see on the stage.

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_rules::extraction::{Flight, Thing, ThingKind, Throw};
use gloam_rules::{Seat, TICK_HZ};

use super::ExtractionView;
use super::things::{self, Monster, chain_colour};
use crate::palette::PARCHMENT;
use crate::world::Stage;
use crate::world::camera::{angle_of, in_pixels};
use crate::world::figure::{Figure, NAME_ABOVE_PX, draw_ghosts};

/// Other players' cloaks, by seat. None is the viewer's own red.
const CLOAKS_RGB: [u32; 8] =
    [0x4c9ce0, 0x58b878, 0xd8b048, 0xa070e0, 0x40b8b8, 0xe080b8, 0xc8c8d8, 0x7880e8];

impl ExtractionView {
    pub(super) fn cast(&self, stage: &mut Stage<'_, '_>, shows_ghosts: bool) {
        for portal in self.portals() {
            things::draw_portal(stage, portal, self.tuning.round.portal_reach_px as f32);
        }
        for seen in &self.scene.things {
            if stage.camera.shows(seen.position_px.into(), 240.0) {
                self.cast_thing(stage, seen);
            }
        }
        if !self.is_over {
            self.cast_viewer(stage);
        }
        if shows_ghosts {
            draw_ghosts(stage, &self.scene.things, self.position(), self.scene.server_position_px);
        }
    }

    fn cast_thing(&self, stage: &mut Stage<'_, '_>, seen: &SceneThing<Thing>) {
        let (position, velocity_px_per_s) =
            (seen.position_px.into(), seen.velocity_px_per_s.into());
        match seen.thing.kind {
            ThingKind::Player { seat, busy } => {
                self.cast_player(stage, seat, position, velocity_px_per_s, busy)
            }
            ThingKind::Monster { species, level, mood } => {
                let Some(species) = self.content.get_species(species) else { return };
                let rhythm = (seen.thing.id.0 % 64) as f32 * 0.61;
                Monster { species, level, mood, position, velocity_px_per_s, rhythm }
                    .draw(stage, self.position());
            }
            ThingKind::Chest => things::draw_chest(stage, position),
            ThingKind::Chain { kind, .. } => {
                things::draw_chain(
                    stage,
                    position,
                    velocity_px_per_s,
                    chain_colour(self.chain_kind(kind)),
                );
            }
        }
    }

    fn cast_player(
        &self,
        stage: &mut Stage<'_, '_>,
        seat: Seat,
        position: Vec2,
        velocity_px_per_s: Vec2,
        busy: bool,
    ) {
        let (Some(player), Some(&facing)) =
            (self.roster.get(seat.index()), self.headings.get(seat.index()))
        else {
            return;
        };
        let cloak_rgb = CLOAKS_RGB[seat.index() % CLOAKS_RGB.len()];
        let figure =
            Figure { position, velocity_px_per_s, facing, cloak_rgb, kit: None, opacity: 1.0 };
        figure.draw(stage);
        figure.draw_lantern(stage, false);
        figure.draw_name(stage, &player.name, player.is_bot, PARCHMENT);
        if busy {
            things::draw_clash(stage, position - vec2(0.0, NAME_ABOVE_PX + 24.0));
        }
    }

    fn cast_viewer(&self, stage: &mut Stage<'_, '_>) {
        let runner = &self.scene.sight.runner;
        let figure = Figure {
            position: self.position(),
            velocity_px_per_s: in_pixels(runner.body.velocity) * TICK_HZ as f32,
            facing: self.own_heading(),
            cloak_rgb: Figure::VIEWER_CLOAK_RGB,
            kit: None,
            opacity: 1.0,
        };
        figure.draw(stage);
        figure.draw_lantern(stage, true);
        if let Some(aim) = angle_of(self.show.aim).filter(|_| runner.can_throw()) {
            let throw = Throw { origin: runner.body.position, aim, chain_kind: runner.chain_kind };
            let flight = Flight::launch(throw, &self.show.land.map, &self.content);
            let reach = in_pixels(flight.position(flight.duration_ticks()) - throw.origin);
            let colour = chain_colour(self.chain_kind(runner.chain_kind));
            things::draw_aim(stage, figure.position, figure.position + reach, colour);
        }
    }

    pub(super) fn own_heading(&self) -> Vec2 {
        self.headings.get(self.briefing.seat.index()).copied().unwrap_or(Vec2::X)
    }
}
