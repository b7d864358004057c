//! The clock, danger, team, chain, storm warning and minimap.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Frame, Quad, TextStyle};
use gloam_rules::extraction::{Phase, Runner, TrailTarget, TrailTargetKind};
use gloam_rules::taming::Fighter;
use gloam_rules::units::TILE_PX;
use gloam_rules::{Body, TICK_HZ};

use super::ExtractionView;
use super::sprites::{chain_colour, chain_links, glow_of};
use crate::art::creature::{self, MonsterLook, Pose};
use crate::art::palette::{AMBER, DANGER, MUTED, PARCHMENT, STORM};
use crate::art::sketch;
use crate::modes::hud::{Hud, LABEL, MARGIN, NAME, SMALL, clock_text, health_colour};
use crate::world::camera::Camera;

const TILE: f32 = TILE_PX as f32;
const MINIMAP_RADIUS_TILES: f32 = 17.0;

/// In the storm, the warning points to a portal if that is at most this much farther than the safe
/// circle.
const PORTAL_DETOUR_M: f32 = 20.0;

impl ExtractionView {
    /// Draws the only parts of the round that stay visible during a fight.
    pub fn draw_clock_and_danger(&self, frame: &mut Frame<'_>) {
        self.round.layout(frame).paint(frame, |hud| {
            self.draw_clock(hud);
            self.draw_danger(hud);
        });
    }

    pub(super) fn draw_hud(&mut self, frame: &mut Frame<'_>, camera: &Camera) {
        let layout = self.round.layout(frame);
        let map_view = self.round.map_view(&layout, MINIMAP_RADIUS_TILES * TILE);
        if !self.in_fight {
            let calm = self.calm();
            self.round.minimap.draw(frame, &map_view, calm);
        }
        let mut pointed_mark = None;
        layout.paint(frame, |hud| {
            self.draw_clock(hud);
            self.draw_danger(hud);
            // The fight's own screen takes the rest of the window.
            if self.in_fight {
                return;
            }
            self.draw_map_markers(hud, &map_view);
            let contracts_height =
                if self.round.shows_map { 0.0 } else { self.draw_contracts(hud) };
            self.draw_friends(hud, camera, &map_view, contracts_height);
            self.round.pings.draw(hud, camera, &map_view);
            let team_width = self.draw_team(hud);
            self.draw_chain(hud);
            let bottom = vec2(hud.size.x / 2.0, hud.size.y - MARGIN);
            let stamina = self.scene.sight.runner.body.stamina;
            hud.stamina(
                bottom - vec2(0.0, 8.0),
                200.0,
                f32::from(stamina) / f32::from(Body::full_stamina(&self.tuning)),
            );
            if !self.round.shows_map {
                self.draw_carried(hud);
                self.draw_item_lines(hud);
                self.round.banner.draw(hud);
                self.point_to_portal(hud, camera);
                self.point_to_hunter(hud, camera);
                self.draw_storm_warning(hud);
                self.label_trail_target(hud, camera);
                self.draw_purse(hud, team_width);
            } else {
                self.draw_legend(hud, &map_view);
                if !self.is_only_watching {
                    pointed_mark = self.point_at_map(hud, camera, &map_view);
                }
            }
        });
        self.pointed_mark = pointed_mark;
    }

    fn draw_clock(&self, hud: &mut Hud<'_, '_>) {
        let until = |ticks: u32| clock_text(ticks as f32 / TICK_HZ as f32 - self.scene.elapsed_s);
        let (phase, colour) = match self.phase() {
            Phase::Exploring => {
                (format!("STORM IN {}", until(self.tuning.round.zone_start_ticks)), AMBER)
            }
            Phase::Closing => ("STORM CLOSING".to_owned(), STORM.mix(Colour::WHITE, 0.35)),
            Phase::LastStretch => {
                ("LAST STRETCH".to_owned(), DANGER.mix(Colour::WHITE, 0.5 * hud.pulse(1.0)))
            }
        };
        let centre = vec2(hud.size.x / 2.0, 39.0);
        let is_urgent = self.phase() == Phase::LastStretch;
        if is_urgent {
            let glow = DANGER.faded(0.2 + 0.4 * hud.pulse(1.0)).additive();
            hud.canvas
                .add_behind(Quad::rect(centre, vec2(220.0, 126.0), glow).rounded(50.0).soft(50.0));
        }
        hud.panel(centre, vec2(150.0, 60.0), colour);
        for side in [-75.0, 75.0] {
            hud.gem(centre + vec2(side, 0.0), 8.0, colour);
        }
        let digits =
            TextStyle::centred(Face::Bold, 32.0, if is_urgent { colour } else { PARCHMENT });
        hud.text(&until(self.tuning.round.length_ticks), centre - vec2(0.0, 8.0), digits);
        hud.text(&phase, centre + vec2(0.0, 17.0), SMALL.coloured(colour));
    }

    fn draw_danger(&self, hud: &mut Hud<'_, '_>) {
        if self.phase() == Phase::Exploring {
            return;
        }
        let centre = vec2(hud.size.x / 2.0, 85.0);
        let colour = if self.danger() > 0.0 { DANGER } else { MUTED };
        hud.panel(centre, vec2(290.0, 24.0), colour);
        hud.text("DANGER", centre - vec2(137.0, 0.0), SMALL.left().coloured(colour));
        hud.bar(
            centre + vec2(11.0, 0.0),
            vec2(176.0, 8.0),
            self.danger(),
            STORM.mix(DANGER, self.danger().sqrt()),
        );
        let percent = format!("{}%", self.scene.sight.danger_permille / 10);
        hud.text(&percent, centre + vec2(138.0, 0.0), SMALL.right().coloured(PARCHMENT));
    }

    fn draw_storm_warning(&self, hud: &mut Hud<'_, '_>) {
        let tiles_to = |point: Vec2| self.position().distance(point) / TILE;
        if let Some((centre, radius)) = self.calm().filter(|_| self.is_in_storm()) {
            let at = hud.size / 2.0 + vec2(0.0, 124.0);
            let safety_m = (tiles_to(centre) - radius / TILE).max(1.0);
            let colour = DANGER.mix(Colour::WHITE, 0.3 + 0.4 * hud.pulse(1.5));
            let is_better = |&(trail_target, metres): &(TrailTarget, usize)| {
                trail_target.goal == TrailTargetKind::Portal
                    && metres as f32 <= safety_m + PORTAL_DETOUR_M
            };
            let warning = if let Some((_, metres)) = self.trail_target().filter(is_better) {
                format!("In the storm! A portal is {metres} m along the trail")
            } else {
                let way_out = (centre - self.position()).normalize_or_zero();
                hud.arrow(hud.size / 2.0 + way_out * 84.0, way_out, 26.0, colour);
                format!("In the storm! Safety is {safety_m:.0} m away")
            };
            hud.text(&warning, at, TextStyle::centred(Face::Bold, 20.0 * hud.text_boost, colour));
        }
    }

    /// Draws the gold and essence found in this run, beside the team.
    fn draw_purse(&self, hud: &mut Hud<'_, '_>, team_width: f32) {
        let loot = self.inventory.loot;
        let found =
            [(loot.gold, "gold", AMBER), (loot.essence, "essence", STORM.mix(Colour::WHITE, 0.4))];
        let mut at = vec2(MARGIN + team_width + 18.0, hud.size.y - MARGIN - 30.0);
        for (amount, name, colour) in found.into_iter().filter(|&(amount, ..)| amount > 0) {
            hud.gem(at, 6.0, colour);
            let style = TextStyle { size: 14.0, ..LABEL.left().coloured(colour) };
            at.x += hud.text(&format!("{amount} {name}"), at + vec2(10.0, 0.0), style) + 28.0;
        }
    }

    /// Draws the team on a panel that is wide enough for every name, and returns its width.
    fn draw_team(&self, hud: &mut Hud<'_, '_>) -> f32 {
        const ROW: Vec2 = vec2(196.0, 40.0);
        let names = self.inventory.team.iter().map(|fighter| fighter.monster.name(&self.content));
        let width =
            names.map(|name| hud.canvas.text_width(name, NAME) + 96.0).fold(ROW.x, f32::max);
        let height = ROW.y * self.inventory.team.len() as f32 + 8.0;
        let top_left = vec2(MARGIN, hud.size.y - MARGIN - height);
        hud.panel(top_left + vec2(width, height) / 2.0, vec2(width, height), MUTED);
        for (row, fighter) in (0u8..).zip(&self.inventory.team) {
            self.draw_fighter(
                hud,
                fighter,
                top_left + vec2(0.0, 4.0 + ROW.y * (f32::from(row) + 0.5)),
                width,
            );
        }
        width
    }

    fn draw_fighter(&self, hud: &mut Hud<'_, '_>, fighter: &Fighter, left: Vec2, width: f32) {
        let health = f32::from(fighter.hp()) / f32::from(fighter.stats.health.max(1));
        let opacity = if fighter.can_fight() { 1.0 } else { 0.35 };
        let look = MonsterLook::of(&fighter.monster, &self.content);
        hud.dial(left + vec2(25.0, 0.0), 17.0, 0.0, glow_of(look));
        draw_portrait(hud, look, left + vec2(25.0, -4.0), opacity);

        let name = fighter.monster.name(&self.content);
        hud.text(name, left + vec2(48.0, -8.0), NAME.coloured(PARCHMENT.faded(opacity)));
        hud.text(
            &format!("Lv {}", fighter.monster.level),
            left + vec2(width - 8.0, -8.0),
            SMALL.right(),
        );
        let colour = health_colour(health);
        hud.bar(left + vec2(width / 2.0 + 5.0, 9.0), vec2(width - 92.0, 6.0), health, colour);
        hud.text(
            &fighter.hp().to_string(),
            left + vec2(width - 8.0, 9.0),
            SMALL.right().coloured(colour),
        );
    }

    fn draw_chain(&self, hud: &mut Hud<'_, '_>) {
        const SIZE: Vec2 = vec2(232.0, 62.0);
        let centre = hud.size - MARGIN - SIZE / 2.0;
        let left = centre - vec2(SIZE.x / 2.0, 0.0);
        let Some(held) = self
            .inventory
            .chains
            .iter()
            .find(|carried| Some(carried.chain.id) == self.inventory.in_hand)
        else {
            hud.panel(centre, SIZE, MUTED);
            hud.text("No chain. Look for a chest.", centre, LABEL.coloured(MUTED));
            return;
        };
        let kind = self.content.chain_of(&held.chain.kind);
        let runner = &self.scene.sight.runner;
        let colour = if runner.throws_left > 0 { chain_colour(kind) } else { MUTED.shaded(0.6) };
        hud.panel(centre, SIZE, colour);
        let icon = left + vec2(32.0, 0.0);
        hud.dial(icon, 22.0, f32::from(runner.throws_left) / f32::from(kind.throws.max(1)), colour);
        chain_links(icon + vec2(-8.0, 8.0), icon + vec2(8.0, -8.0), 3, colour)
            .for_each(|link| hud.add(link));
        hud.text(&kind.name, left + vec2(60.0, -11.0), TextStyle { size: 17.0, ..LABEL.left() });
        let throws = match runner.throws_left {
            Runner::ENDLESS_THROWS => "Endless throws".to_owned(),
            left => counted(left, "throw"),
        };
        let supply = format!("{throws} · {}", counted(held.chain.charges, "charge"));
        hud.text(
            &supply,
            left + vec2(60.0, 11.0),
            TextStyle { size: 13.0, ..SMALL.left().coloured(colour) },
        );
        if self.inventory.chains.len() > 1 {
            let action = format!("next of {} chains", self.inventory.chains.len());
            let above = centre - vec2(0.0, SIZE.y / 2.0 + 16.0);
            hud.centred_key_hint(above, &self.next_chain_key, &action);
        }
    }
}

pub(super) fn draw_portrait(hud: &mut Hud<'_, '_>, look: MonsterLook, centre: Vec2, opacity: f32) {
    const SIDE: f32 = 44.0;
    let portrait = sketch::picture(hud.canvas, ("portrait", look), move |detail| {
        creature::picture(look, (SIDE * detail) as u32, Pose::Stand)
    });
    hud.add(Quad::sprite(portrait, centre, Vec2::splat(SIDE)).tinted(Colour::WHITE.faded(opacity)));
}

fn counted(count: u8, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
