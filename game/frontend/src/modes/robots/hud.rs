//! Health, ammo, the ability, the kits, the objective and the minimap.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Frame, Quad, TextStyle};
use gloam_rules::robots::{CoreState, Group, Kit, Stance, Team, ThingKind};
use gloam_rules::units::TILE_PX;
use gloam_rules::{Body, TICK_HZ};

use super::{RobotsView, team_colour, team_rgb};
use crate::art::palette::{AMBER, DANGER, INK, MUTED, PARCHMENT};
use crate::art::sketch;
use crate::art::tamer::{Tamer, TamerLook, TamerPose, Uniform};
use crate::coordinates::in_pixels;
use crate::modes::hud::minimap::MapView;
use crate::modes::hud::{Hud, LABEL, MARGIN, SMALL, health_colour};
use crate::world::camera::Camera;

const MINIMAP_RADIUS_PX: f32 = 19.0 * TILE_PX as f32;
const CORNER_PANEL: Vec2 = vec2(220.0, 64.0);

fn ability_name(kit: Kit, stance: Stance) -> &'static str {
    match (kit, stance) {
        (Kit::Striker, _) => "Heavy bolt",
        (Kit::Leaper, _) => "Leap",
        (Kit::Phaser, _) => "Phase",
        (Kit::Shade, Stance::Cloaked) => "Disguise",
        (Kit::Shade, Stance::Disguised) => "Unmask",
        (Kit::Shade, _) => "Cloak",
    }
}

impl RobotsView {
    pub(super) fn draw_hud(&mut self, frame: &mut Frame<'_>, camera: &Camera) {
        let layout = self.round.layout(frame);
        let map_view = self.round.map_view(&layout, MINIMAP_RADIUS_PX);
        self.round.minimap.draw(frame, &map_view, None);
        layout.paint(frame, |hud| {
            self.draw_map_markers(hud, &map_view);
            self.round.pings.draw(hud, camera, &map_view);
            self.feed.draw(hud, self.team());
            self.draw_health(hud);
            self.draw_arms(hud);
            self.draw_scoreboard(hud);
            if self.round.shows_map {
                return;
            }
            self.round.banner.draw(hud);
            if self.sight().winner.is_none() {
                self.draw_objective(hud, camera);
                self.draw_kits(hud);
            }
        });
    }

    fn draw_objective(&self, hud: &mut Hud<'_, '_>, camera: &Camera) {
        if let Some(tick) = self.sight().respawn_tick {
            let centre = hud.size / 2.0;
            let left = self.seconds_until(tick);
            let whole = self.tuning.raider.respawn_ticks as f32 / TICK_HZ as f32;
            hud.dial(centre, 38.0, (1.0 - left / whole).max(0.0), team_colour(self.team()));
            hud.text(&format!("{}", left.ceil()), centre, TextStyle { size: 38.0, ..LABEL });
            let style = TextStyle::centred(Face::Display, 24.0, PARCHMENT);
            let by =
                self.feed.killer.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            hud.text(&format!("Knocked out{by}"), centre + vec2(0.0, 62.0), style);
            return;
        }
        let objective = self.objective();
        let centre = vec2(hud.size.x / 2.0, 33.0);
        let style = TextStyle { size: 17.0, ..LABEL };
        let width = hud.canvas.text_width(&objective.advice, style) + 48.0;
        hud.panel(centre, vec2(width, 34.0), AMBER);
        hud.text(&objective.advice, centre, style);
        for side in [-0.5, 0.5] {
            hud.gem(centre + vec2(side * width, 0.0), 8.0, AMBER);
        }
        if self.raider().carrying {
            hud.centred_key_hint(centre + vec2(0.0, 34.0), &self.keys.drop, "drop it");
        }
        if !self.may_choose_kit() {
            hud.compass(camera, objective.place, &[&objective.label], AMBER);
        }
    }

    fn draw_portrait(&self, hud: &mut Hud<'_, '_>, centre: Vec2, kit: Kit, ring: (f32, Colour)) {
        const SIDE: f32 = 40.0;
        hud.dial(centre, 24.0, ring.0, ring.1);
        // The picture is of the kit, so it shows the kit's own headgear.
        let uniform = Some(Uniform { kit, team_rgb: team_rgb(self.team()) });
        let tamer = Tamer { look: TamerLook::PLAIN, uniform };
        let key = ("kit", tamer);
        let sprite = sketch::picture(hud.canvas, key, move |detail| {
            tamer.picture(TamerPose::STILL, SIDE * detail)
        });
        hud.add(Quad::sprite(sprite, centre, Vec2::splat(SIDE)));
    }

    fn draw_health(&self, hud: &mut Hud<'_, '_>) {
        let centre =
            vec2(MARGIN + CORNER_PANEL.x / 2.0, hud.size.y - MARGIN - CORNER_PANEL.y / 2.0);
        let own = self.raider();
        let points = self.sight().health_points;
        let share = f32::from(points) / f32::from(self.tuning.raider.health_points);
        let colour = health_colour(share);
        hud.panel(centre, CORNER_PANEL, if colour == DANGER { DANGER } else { MUTED });
        self.draw_portrait(hud, centre - vec2(77.0, 0.0), own.kit, (share, colour));
        hud.text(own.kit.name(), centre + vec2(-45.0, -16.0), LABEL.left());
        hud.text(&points.to_string(), centre + vec2(99.0, -16.0), LABEL.right().coloured(colour));
        hud.bar(centre + vec2(27.0, 1.0), vec2(140.0, 10.0), share, colour);
        let stamina = f32::from(own.body.stamina) / f32::from(Body::full_stamina(&self.tuning));
        hud.stamina(centre + vec2(27.0, 18.0), 140.0, stamina);
    }

    fn draw_arms(&self, hud: &mut Hud<'_, '_>) {
        let centre = hud.size - MARGIN - CORNER_PANEL / 2.0;
        let own = self.raider();
        hud.panel(centre, CORNER_PANEL, MUTED);
        let share = f32::from(own.ammo) / f32::from(self.tuning.raider.ammo_bolts);
        let colour = if share < 0.2 { DANGER } else { team_colour(own.team) };
        hud.text("Bolts", centre + vec2(-99.0, -16.0), LABEL.left());
        hud.text(&own.ammo.to_string(), centre + vec2(45.0, -16.0), LABEL.right());
        hud.bar(centre + vec2(-27.0, 1.0), vec2(140.0, 10.0), share, colour);

        let is_hidden = matches!(own.stance, Stance::Cloaked | Stance::Disguised);
        let waiting_ticks = if is_hidden { 0.0 } else { f32::from(own.ability_cooldown_ticks) };
        let charge = 1.0 - waiting_ticks / f32::from(own.kit.recharge_ticks(&self.tuning));
        let is_barred = own.carrying && own.kit != Kit::Striker;
        let colour = if charge < 1.0 || is_barred { MUTED } else { AMBER };
        let dial = centre + vec2(77.0, 0.0);
        hud.dial(dial, 24.0, charge, colour);
        if charge < 1.0 {
            let seconds = (waiting_ticks / TICK_HZ as f32).ceil().to_string();
            hud.text(&seconds, dial, TextStyle { size: 20.0, ..LABEL.coloured(MUTED) });
        } else {
            let size = if self.keys.ability.chars().count() > 2 { 11.0 } else { 20.0 };
            hud.text(&self.keys.ability, dial, TextStyle { size, ..LABEL.coloured(colour) });
        }
        let name = ability_name(own.kit, own.stance);
        hud.text(name, centre + vec2(45.0, 19.0), SMALL.right().coloured(colour));
    }

    fn draw_kits(&self, hud: &mut Hud<'_, '_>) {
        const CARD: Vec2 = vec2(350.0, 58.0);
        const ROW: f32 = CARD.y + 7.0;
        if !self.may_choose_kit() {
            return;
        }
        let first = vec2(MARGIN + CARD.x / 2.0, hud.size.y / 2.0 - ROW * 0.9);
        for (row, kit) in (0u8..).zip(Kit::ALL) {
            let is_chosen = kit == self.wanted_kit;
            let centre = first + vec2(if is_chosen { 10.0 } else { 0.0 }, ROW * f32::from(row));
            let colour = if is_chosen { AMBER } else { MUTED.shaded(0.7) };
            let left = centre - vec2(CARD.x / 2.0, 0.0);
            hud.panel(centre, CARD, colour);
            self.draw_portrait(hud, left + vec2(31.0, 0.0), kit, (f32::from(is_chosen), colour));
            let name =
                TextStyle::centred(Face::Display, 18.0, if is_chosen { AMBER } else { PARCHMENT });
            hud.text(kit.name(), left + vec2(62.0, -10.0), name.left());
            hud.text(
                kit.description(),
                left + vec2(62.0, 12.0),
                TextStyle { face: Face::Body, ..SMALL.left() },
            );
            hud.key_hint(left + vec2(CARD.x - 30.0, -11.0), &(row + 1).to_string(), "", 1.0);
        }
        hud.centred_key_hint(first + vec2(0.0, ROW * 3.75), &self.keys.next_kit, "next kit");
    }

    fn draw_map_markers(&self, hud: &mut Hud<'_, '_>, map_view: &MapView) {
        map_view.draw_rim(hud);
        for team in Team::BOTH {
            let base = self.arena.base(team);
            let colour = team_colour(team);
            for group in
                Group::ALL.into_iter().filter(|&group| map_view.shows(in_pixels(base.area(group))))
            {
                let at = map_view.place(in_pixels(base.area(group)));
                hud.text(
                    &group.letter().to_string(),
                    at,
                    SMALL.coloured(colour.mix(Colour::WHITE, 0.6)),
                );
            }
            hud.add(
                Quad::circle(map_view.place(in_pixels(base.capture_point)), 7.0, colour)
                    .outline(2.0),
            );
        }
        for seen in &self.scene.things {
            if let ThingKind::Raider { team, .. } = seen.thing.kind {
                let at = map_view.place(seen.position_px.into());
                if team == self.team() {
                    hud.add(Quad::circle(at, 3.8, INK));
                    hud.add(Quad::circle(at, 2.6, team_colour(team)));
                } else {
                    hud.gem(at, 4.0, team_colour(team));
                }
            }
        }
        for (team, standing) in Team::BOTH.into_iter().zip(&self.sight().standings) {
            if standing.core != CoreState::Absent {
                let swell =
                    if standing.core == CoreState::Home { 0.0 } else { 4.0 * hud.pulse(1.5) };
                let at = map_view.place(in_pixels(standing.core_position));
                hud.gem(at, 7.0 + swell, team_colour(team).mix(Colour::WHITE, 0.4));
            }
        }
        map_view.draw_viewer(hud, self.round.position, self.round.aim);
    }
}
