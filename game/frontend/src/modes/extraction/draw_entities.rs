//! Draws every entity that the player can see.

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_engine::Colour;
use gloam_rules::extraction::{Flight, Thing, ThingKind, Threat, Throw};
use gloam_rules::{Seat, TICK_HZ};

use super::sprites::{self, MonsterSprite, chain_colour};
use super::{ExtractionView, landmarks, rivals};
use crate::art::palette::{DANGER, GOOD, PARCHMENT};
use crate::art::tamer::{Tamer, TamerLook};
use crate::coordinates::{angle_of, in_pixels};
use crate::world::WorldPainter;
use crate::world::avatar::{Avatar, NAME_ABOVE_PX, draw_ghosts};

impl ExtractionView {
    pub(super) fn draw_entities(&self, painter: &mut WorldPainter<'_, '_>, shows_ghosts: bool) {
        if !self.is_over {
            self.draw_trail(painter);
        }
        for landmark in &self.survey.landmarks {
            landmarks::draw(painter, landmark, self.position());
        }
        for portal in self.portals() {
            sprites::draw_portal(painter, portal, self.tuning.round.portal_reach_px as f32);
        }
        for seen in &self.scene.things {
            if painter.camera.shows(seen.position_px.into(), 240.0) {
                self.cast_thing(painter, seen);
            }
        }
        if !self.is_over {
            self.cast_viewer(painter);
            self.draw_item_effects(painter);
        }
        if shows_ghosts {
            draw_ghosts(
                painter,
                &self.scene.things,
                self.position(),
                self.scene.server_position_px,
            );
        }
    }

    fn cast_thing(&self, painter: &mut WorldPainter<'_, '_>, seen: &SceneThing<Thing>) {
        let position = seen.position_px.into();
        let velocity_px_per_s = seen.velocity_px_per_s.into();
        match seen.thing.kind {
            ThingKind::Player {
                seat,
                busy,
                level,
                friend_health_pct,
                is_stalled,
                satchel_count,
                ..
            } => {
                let is_rival = self.rival_name(seat).is_some();
                let ink = match friend_health_pct {
                    Some(_) => GOOD,
                    None if is_rival => DANGER.mix(Colour::WHITE, 0.3),
                    None => PARCHMENT,
                };
                let avatar = self.cast_player(painter, seat, position, velocity_px_per_s, ink);
                match avatar {
                    Some(_) if busy => {
                        sprites::draw_clash(painter, position - vec2(0.0, NAME_ABOVE_PX + 24.0));
                    }
                    Some(avatar) if is_stalled => avatar.draw_stall_mark(painter),
                    _ => {}
                }
                rivals::draw_satchel(painter, position, satchel_count);
                if friend_health_pct.is_none() && level > 0 {
                    let title = if is_rival { "Rival · " } else { "" };
                    let threat = Threat::of(level, &self.inventory.team);
                    sprites::draw_tag(
                        painter,
                        format!("{title}Lv {level}{}", sprites::threat_suffix(threat)),
                        position + vec2(0.0, 26.0),
                        sprites::threat_colour(threat),
                    );
                }
            }
            ThingKind::Monster { species, level, mood, has_rare_colouring, .. } => {
                let Some(species) = self.content.get_species(species) else { return };
                let rhythm = (seen.thing.id.0 % 64) as f32 * 0.61;
                let threat = self.threat(seen.thing.id, level);
                let hoard_guardian = self.survey.hoard_guardian(seen.thing.id);
                let guardian = hoard_guardian
                    .and_then(|guard| self.content.guardians.get(usize::from(guard.guardian)));
                MonsterSprite {
                    species,
                    has_rare_colouring,
                    guardian,
                    level,
                    threat,
                    mood,
                    position,
                    velocity_px_per_s,
                    rhythm,
                }
                .draw(painter, self.position());
            }
            ThingKind::Chest => sprites::draw_chest(painter, position),
            ThingKind::Chain { kind, .. } => {
                sprites::draw_chain(
                    painter,
                    position,
                    velocity_px_per_s,
                    chain_colour(self.chain_kind(kind)),
                );
            }
        }
    }

    fn cast_player(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        seat: Seat,
        position: Vec2,
        velocity_px_per_s: Vec2,
        ink: Colour,
    ) -> Option<Avatar> {
        let player = self.roster.get(seat.index())?.as_ref()?;
        let facing = *self.headings.get(seat.index())?;
        let tamer = Tamer { look: self.look_of(seat), uniform: None };
        let avatar = Avatar { position, velocity_px_per_s, facing, tamer, opacity: 1.0 };
        avatar.draw(painter);
        avatar.draw_lantern(painter, false);
        avatar.draw_name(painter, &player.name, player.is_bot, ink);
        Some(avatar)
    }

    fn cast_viewer(&self, painter: &mut WorldPainter<'_, '_>) {
        let runner = &self.scene.sight.runner;
        let avatar = Avatar {
            position: self.position(),
            velocity_px_per_s: in_pixels(runner.body.velocity) * TICK_HZ as f32,
            facing: self.own_heading(),
            tamer: Tamer { look: self.look_of(self.briefing.seat), uniform: None },
            opacity: 1.0,
        };
        avatar.draw(painter);
        avatar.draw_lantern(painter, true);
        if let Some(aim) =
            angle_of(self.round.aim).filter(|_| runner.can_throw() && !self.is_following)
        {
            let throw = Throw { origin: runner.body.position, aim, chain_kind: runner.chain_kind };
            let flight = Flight::launch(throw, &self.round.land.map, &self.content);
            let reach = in_pixels(flight.position(flight.duration_ticks()) - throw.origin);
            let colour = chain_colour(self.chain_kind(runner.chain_kind));
            sprites::draw_aim(painter, avatar.position, avatar.position + reach, colour);
        }
    }

    pub(super) fn look_of(&self, seat: Seat) -> TamerLook {
        let player = self.roster.get(seat.index()).and_then(Option::as_ref);
        player.map_or(TamerLook::PLAIN, |player| TamerLook::in_cave(player, &self.content))
    }

    pub(super) fn own_heading(&self) -> Vec2 {
        self.headings.get(self.briefing.seat.index()).copied().unwrap_or(Vec2::X)
    }
}
