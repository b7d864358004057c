//! Draws every entity that the player can see.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, vec2};
use gloam_client::SceneThing;
use gloam_engine::{Colour, Face, Quad, TextStyle};
use gloam_rules::robots::{CoreState, Kit, RobotState, Stance, Team, Thing, ThingKind};
use gloam_rules::{Seat, TICK_HZ};

use super::robot_sprite::Robot;
use super::sprites::{self, HAND};
use super::{RobotsView, bases, team_colour, team_rgb};
use crate::art::palette::{GOOD, INK, PARCHMENT};
use crate::art::tamer::{Tamer, TamerLook, Uniform};
use crate::coordinates::{direction_of, in_pixels};
use crate::modes::hud::{bar_fill, bar_track, health_colour};
use crate::world::WorldPainter;
use crate::world::avatar::{Avatar, NAME_ABOVE_PX, draw_ghosts};

const LEAP_HEIGHT_PX: f32 = 44.0;
const PHASE: Colour = Colour::hex(0xc8a0ff);

/// A player, as this viewer sees them.
struct Raider {
    position: Vec2,
    velocity_px_per_s: Vec2,
    aim: Vec2,
    team: Team,
    kit: Kit,
    look: TamerLook,
    stance: Stance,
    carrying: bool,
    lift_px: f32,
    flash: f32,
}

impl RobotsView {
    pub(super) fn draw_entities(&self, painter: &mut WorldPainter<'_, '_>, shows_ghosts: bool) {
        for team in Team::BOTH {
            let radius_px = self.tuning.reactor.capture_point_px as f32;
            bases::draw(painter, self.arena.base(team), team, radius_px);
        }
        for seen in &self.scene.things {
            if painter.camera.shows(seen.position_px.into(), 200.0) {
                self.cast_thing(painter, seen);
            }
        }
        if self.raider().alive {
            self.cast_viewer(painter);
        }
        if shows_ghosts {
            draw_ghosts(
                painter,
                &self.scene.things,
                self.round.position,
                self.scene.server_position_px,
            );
        }
    }

    fn cast_thing(&self, painter: &mut WorldPainter<'_, '_>, seen: &SceneThing<Thing>) {
        let position = seen.position_px.into();
        let velocity_px_per_s = seen.velocity_px_per_s.into();
        let history = self.history(seen.thing.id);
        let age_seconds = self.round.seconds - history.appeared_seconds;
        let flash = self.hit_flash(history.hurt_seconds);
        match seen.thing.kind {
            ThingKind::Raider {
                seat,
                team,
                kit,
                stance,
                carrying,
                health_pct,
                facing,
                is_stalled,
            } => {
                let lift_px = if stance == Stance::Leaping { LEAP_HEIGHT_PX * 0.8 } else { 0.0 };
                let aim = direction_of(facing);
                let raider = Raider {
                    position,
                    velocity_px_per_s,
                    aim,
                    look: self.look_of(seat),
                    team,
                    kit,
                    stance,
                    carrying: carrying && self.has_left_its_reactor(team.other()),
                    lift_px,
                    flash,
                };
                self.cast_other(painter, &raider, seat, health_pct, is_stalled);
            }
            ThingKind::Robot { team, group, state, shielded, health_pct, speech } => {
                let faces_left = history.faces_left;
                let rhythm = (seen.thing.id.0 % 64) as f32 * 0.61;
                let robot = Robot {
                    team,
                    group,
                    state,
                    position,
                    velocity_px_per_s,
                    faces_left,
                    rhythm,
                    flash,
                };
                robot.draw(painter);
                if shielded {
                    robot.draw_shield(painter);
                }
                if state != RobotState::Dying {
                    draw_health(painter, robot.crown(), 52.0, health_pct);
                    self.cast_healing(painter, &robot);
                }
                if let Some(speech) = speech {
                    let line = history.spoke_tick.wrapping_add(seen.thing.id.0) as usize;
                    robot.draw_speech(
                        painter,
                        speech,
                        line,
                        self.round.seconds - history.spoke_seconds,
                    );
                }
            }
            ThingKind::Bolt { team, heavy, .. } => {
                let trail = velocity_px_per_s * age_seconds.min(0.07);
                sprites::draw_bolt(painter, position, trail, team_colour(team), heavy);
            }
            ThingKind::PowerCore { team, flashing } => {
                let is_dim =
                    flashing && (!self.round.flashes || (painter.seconds * 2.5).fract() < 0.5);
                let opacity = if is_dim { 0.3 } else { 1.0 };
                sprites::draw_power_core(
                    painter,
                    position,
                    team_colour(team),
                    age_seconds,
                    opacity,
                );
            }
            ThingKind::Scrap => sprites::draw_scrap(painter, position),
            ThingKind::ReactorCore { team } => self.cast_reactor_core(painter, team, position),
        }
    }

    /// A thief may carry a core that is still charging, and is then drawn over its Reactor.
    fn has_left_its_reactor(&self, owner: Team) -> bool {
        self.sight().standings[owner.index()].core != CoreState::Charging
    }

    /// A disguised Shade is sent with the seat of the player whom it impersonates, so it wears
    /// that player's outfit too.
    fn look_of(&self, seat: Seat) -> TamerLook {
        let player = self.roster.get(seat.index()).and_then(Option::as_ref);
        player.map_or(TamerLook::PLAIN, |player| TamerLook::of(&player.outfit, &self.content))
    }

    fn cast_other(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        raider: &Raider,
        seat: Seat,
        health_pct: u8,
        is_stalled: bool,
    ) {
        let colour = team_colour(raider.team);
        let foot = raider.position + vec2(0.0, 6.0);
        // An enemy's ring has spikes, so that sides are not told by colour alone.
        painter.lay(Quad::circle(foot, 20.0, colour.faded(0.8)).outline(2.2));
        for spike in (0..4u8).filter(|_| raider.team != self.team()) {
            let out = Vec2::from_angle(f32::from(spike) * FRAC_PI_2 + painter.seconds);
            let thorn = Quad::rect(foot + out * 22.0, Vec2::splat(8.0), colour);
            painter.lay(thorn.pointing(out + out.perp()));
        }
        painter.light(raider.position, 150.0, colour.mix(Colour::WHITE, 0.5).faded(0.6));
        let avatar = raider.draw(painter);
        if is_stalled {
            avatar.draw_stall_mark(painter);
        }
        let mut health_above_px = NAME_ABOVE_PX - 2.0;
        if let Some(Some(player)) = self.roster.get(seat.index())
            && (!player.is_bot || self.is_aimed_at(raider.position))
        {
            health_above_px += 15.0;
            avatar.draw_name(painter, &player.name, player.is_bot, colour.mix(Colour::WHITE, 0.55));
        }
        draw_health(painter, raider.position - vec2(0.0, health_above_px), 38.0, health_pct);
    }

    /// Whether the player aims at this place. Bots' names are shown only then, to keep a melee
    /// legible.
    fn is_aimed_at(&self, place: Vec2) -> bool {
        const SLACK_PX: f32 = 36.0;
        let way = place - self.round.position;
        way.dot(self.round.aim) > SLACK_PX && way.perp_dot(self.round.aim).abs() < SLACK_PX
    }

    fn cast_viewer(&self, painter: &mut WorldPainter<'_, '_>) {
        let own = self.raider();
        let flight = f32::from(own.stance_ticks) / f32::from(self.tuning.raider.leap_ticks);
        let is_leaping = own.stance == Stance::Leaping;
        let raider = Raider {
            position: self.round.position,
            velocity_px_per_s: in_pixels(own.body.velocity) * TICK_HZ as f32,
            aim: self.round.aim,
            team: own.team,
            kit: own.kit,
            look: self.look_of(self.seat),
            stance: own.stance,
            carrying: own.carrying && self.has_left_its_reactor(own.team.other()),
            lift_px: if is_leaping { (flight * PI).sin() * LEAP_HEIGHT_PX } else { 0.0 },
            flash: self.hit_flash(self.hurt_seconds),
        };
        painter.lay(Quad::circle(raider.position + vec2(0.0, 6.0), 22.0, PARCHMENT).outline(2.5));
        for dot in (3..9u8).map(f32::from) {
            let at = raider.position + HAND + raider.aim * dot * 22.0;
            painter.lay(Quad::circle(at, 2.0, PARCHMENT.faded(0.8 - dot * 0.08)));
        }
        raider.draw(painter);
    }

    /// Motes drift from a robot to a hurt viewer whom it heals.
    fn cast_healing(&self, painter: &mut WorldPainter<'_, '_>, robot: &Robot) {
        let own = self.raider();
        let viewer = self.round.position;
        let is_friend = robot.team == own.team || own.stance == Stance::Disguised;
        let is_hurt = own.alive && self.sight().health_points < self.tuning.raider.health_points;
        let is_near = robot.position.distance(viewer) <= self.tuning.robot.heal_friends_px as f32;
        for mote in (0..6u8).filter(|_| is_friend && is_hurt && is_near) {
            let share = (painter.seconds * 0.9 + f32::from(mote) / 6.0).fract();
            let arch = vec2(0.0, -20.0 - 22.0 * (share * PI).sin());
            painter.spark(robot.position.lerp(viewer, share) + arch, 2.2, GOOD);
        }
    }

    fn cast_reactor_core(&self, painter: &mut WorldPainter<'_, '_>, team: Team, position: Vec2) {
        let standing = &self.sight().standings[team.index()];
        let colour = team_colour(team);
        let rules = &self.tuning.reactor;
        let is_dropped = standing.core == CoreState::Dropped;
        let lift_px = if is_dropped { 24.0 } else { 84.0 };
        sprites::draw_reactor_core(painter, position, lift_px, 19.0, colour);
        let (share, radius, words) = match standing.core {
            CoreState::Charging => (
                f32::from(standing.core_points) / f32::from(rules.least_points),
                rules.capture_point_px as f32 + 12.0,
                standing.core_points.to_string(),
            ),
            CoreState::Dropped => (
                f32::from(standing.core_return_seconds) * TICK_HZ as f32
                    / rules.return_ticks as f32,
                46.0,
                format!("{} · {} s", standing.core_points, standing.core_return_seconds),
            ),
            _ => return,
        };
        painter.lay(
            Quad::circle(position, radius, PARCHMENT).outline(5.0).arc(-FRAC_PI_2, share * TAU),
        );
        let style = TextStyle::centred(Face::Bold, 20.0, PARCHMENT);
        painter.label(words, position - vec2(0.0, lift_px + 48.0), style);
    }
}

impl Raider {
    fn draw(&self, painter: &mut WorldPainter<'_, '_>) -> Avatar {
        let worn = if self.stance == Stance::Disguised { self.team.other() } else { self.team };
        let avatar = Avatar {
            position: self.position,
            velocity_px_per_s: self.velocity_px_per_s,
            facing: self.aim,
            tamer: Tamer {
                look: self.look,
                uniform: Some(Uniform { kit: self.kit, team_rgb: team_rgb(worn) }),
            },
            opacity: match self.stance {
                Stance::Cloaked => 0.3,
                Stance::Phased => 0.55,
                _ => 1.0,
            },
        };
        avatar.draw_posed(painter, self.lift_px, self.flash);
        let hand = self.position + HAND - vec2(0.0, self.lift_px);
        if self.stance == Stance::Phased {
            painter.float(Quad::glow(hand, 56.0, PHASE.faded(0.7)));
            for half in [0.0, PI] {
                let ring = Quad::circle(hand, 36.0, PHASE).outline(2.5);
                painter.float(ring.arc(painter.seconds * 6.0 + half, 2.0));
            }
        } else {
            self.draw_caster(painter, &avatar, hand, team_colour(worn));
        }
        if self.carrying {
            let colour = team_colour(self.team.other());
            let tether =
                Quad::rect(self.position - vec2(0.0, 60.0), vec2(34.0, 120.0), colour.additive());
            painter
                .stand(avatar.foot() - 1.0, tether.down_to(Colour::CLEAR).rounded(17.0).soft(17.0));
            sprites::draw_reactor_core(painter, self.position, 104.0, 13.0, colour);
        }
        avatar
    }

    /// A brass barrel that turns with the aim, behind the body when it points north.
    fn draw_caster(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        avatar: &Avatar,
        hand: Vec2,
        colour: Colour,
    ) {
        const BRASS: Colour = Colour::hex(0xd8a858);
        let foot = avatar.foot() + vec2(0.0, if self.aim.y < -0.4 { -0.5 } else { 0.5 });
        let width = if self.kit == Kit::Striker { 9.0 } else { 6.5 };
        let along = |px: f32| hand + self.aim * px;
        let parts = [
            (8.0, 29.0, width + 3.5, INK),
            (8.0, 20.0, width, BRASS.shaded(0.6)),
            (19.0, 29.0, width, BRASS),
            (28.0, 30.0, width - 1.5, colour.mix(Colour::WHITE, 0.5)),
        ];
        for (from, to, width, colour) in parts {
            painter.stand(
                foot,
                Quad::line(along(from), along(to), width, colour.faded(avatar.opacity)),
            );
        }
    }
}

/// Draws a health bar, but only over something that is hurt.
fn draw_health(painter: &mut WorldPainter<'_, '_>, centre: Vec2, width: f32, health_pct: u8) {
    if health_pct < 100 {
        let size = vec2(width, 5.0);
        let share = f32::from(health_pct) / 100.0;
        painter.float(bar_track(centre, size));
        painter.float(bar_fill(centre, size, share, health_colour(share)));
    }
}
